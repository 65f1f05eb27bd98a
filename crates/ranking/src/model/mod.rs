//! A sentence-embedding model of the BERT family, run on the CPU.

mod encoder;
mod kernels;
mod settings;
mod snapshot;
mod weights;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tokenizers::{EncodeOptions, Tokenizer, TruncationParams};

use crate::Embedding;
use encoder::Encoder;
use settings::Settings;
pub use snapshot::Snapshot;

/// Tokens read of each text. A headline and the start of its summary say what an article is about, and
/// cost grows with length.
const MAX_TOKENS: usize = 64;

/// Tokens that pass through the layers together: enough to pay for reading the weights, few enough for
/// the activations to stay in cache.
const BATCH_TOKENS: usize = 512;

/// Turns texts into [`Embedding`]s.
///
/// The word table, four fifths of a multilingual model, stays in its memory-mapped file, so only the rows
/// of words that occur are ever read. Work runs on the current `rayon` pool: call [`Model::embed`] inside a
/// pool of one thread to keep it to one core.
pub struct Model {
    tokenizer: Tokenizer,
    options: EncodeOptions,
    encoder: Encoder,
}

/// Why a model could not be loaded or run.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// One of [`Model::FILES`] is missing, damaged or of a kind that is not supported.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong with it.
        cause: Cause,
    },
    /// The model's files do not agree with each other.
    #[error("the model failed on a text: {0}")]
    Inference(Cause),
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Model {
    /// The files of a sentence-transformers model that [`Model::load`] reads, relative to its folder.
    pub const FILES: [&str; 4] = [settings::CONFIG, settings::POOLING, TOKENIZER, WEIGHTS];

    /// Loads the BERT or XLM-RoBERTa model in `folder`, whose files must not be rewritten while it is in use.
    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        let settings = Settings::read(folder)?;
        let tokenizer = read_file(folder, TOKENIZER, |path| tokenizers::from_file(path))?;
        let encoder = read_file(folder, WEIGHTS, |path| Ok(Encoder::load(path, settings)?))?;
        let truncation = TruncationParams::new(MAX_TOKENS);
        let options = EncodeOptions::default().without_padding().with_truncation(truncation);
        Ok(Self { tokenizer, options, encoder })
    }

    /// Embeds each text, in order. Passing many at once is about twice as fast as one at a time.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Embedding>, ModelError> {
        let texts: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
        self.run(texts).map_err(ModelError::Inference)
    }

    fn run(&self, texts: Vec<&str>) -> Result<Vec<Embedding>, Cause> {
        let encodings = self.tokenizer.encode(texts, &self.options).wait()?;
        let mut batches: Vec<Vec<&[u32]>> = Vec::new();
        let mut room = 0;
        for encoding in &encodings {
            if encoding.len() > room {
                batches.push(Vec::new());
                room = BATCH_TOKENS;
            }
            room -= encoding.len();
            batches.last_mut().into_iter().for_each(|batch| batch.push(encoding.ids()));
        }
        let vectors: Result<Vec<_>, _> = batches.par_iter().map(|batch| self.encoder.encode(batch)).collect();
        Ok(vectors?.iter().flatten().map(|vector| Embedding::new(vector)).collect())
    }
}

const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

fn read_file<T>(
    folder: &Path,
    name: &str,
    read: impl FnOnce(&Path) -> Result<T, Cause>,
) -> Result<T, ModelError> {
    let path = folder.join(name);
    read(&path).map_err(|cause| ModelError::File { path, cause })
}
