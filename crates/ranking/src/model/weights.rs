//! A memory-mapped safetensors file, read as 32-bit floats.

use std::path::Path;

use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device, Result, Tensor, bail};

pub(super) struct Weights(MmapedSafetensors);

impl Weights {
    #[expect(unsafe_code, reason = "mapping the file keeps a 384 MB word table out of the heap")]
    pub fn open(path: &Path) -> Result<Self> {
        // SAFETY: `Model::load` requires that the file is not rewritten while it is in use. A Hugging Face
        // cache names files by their content and only ever replaces them by renaming.
        Ok(Self(unsafe { MmapedSafetensors::new(path) }?))
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        self.0.load(name, &Device::Cpu)?.to_dtype(DType::F32)
    }

    pub fn vector(&self, name: &str) -> Result<Vec<f32>> {
        self.tensor(name)?.to_vec1()
    }

    /// Copies only the given rows of a table.
    pub fn rows(&self, name: &str, rows: impl Iterator<Item = usize>) -> Result<Tensor> {
        let table = self.0.get(name)?;
        let dtype = DType::try_from(table.dtype())?;
        let &[_, width] = table.shape() else { bail!("{name} is not a table") };
        let size = width * dtype.size_in_bytes();
        let (mut bytes, mut count) = (Vec::new(), 0);
        for row in rows {
            let Some(values) = table.data().get(row * size..(row + 1) * size) else {
                bail!("{name} has no row {row}")
            };
            bytes.extend_from_slice(values);
            count += 1;
        }
        Tensor::from_raw_buffer(&bytes, dtype, &[count, width], &Device::Cpu)?.to_dtype(DType::F32)
    }
}
