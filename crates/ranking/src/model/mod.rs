//! A sentence-embedding model of the BERT family, run on the CPU.

mod encoder;
mod kernels;
mod settings;
mod snapshot;
mod tokenizer;
mod weights;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Embedding;
use encoder::Encoder;
use settings::{Settings, json};
pub use snapshot::Snapshot;
use tokenizer::Tokenizer;

/// Tokens read of each text. A headline and the start of its summary say what an article is about, and
/// cost grows with length.
const MAX_TOKENS: usize = 64;

/// Tokens that pass through the layers together: enough to pay for reading the weights, few enough for
/// the activations to stay in cache.
const BATCH_TOKENS: usize = 512;

/// Turns texts into [`Embedding`]s.
///
/// The word table, four fifths of a multilingual model, stays in its memory-mapped file, so only the rows
/// of words that occur are ever read.
pub struct Model {
    tokenizer: Tokenizer,
    encoder: Encoder,
    background: ThreadPool,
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
    /// The model's files do not agree with each other, or its thread could not start.
    #[error("the model failed: {0}")]
    Inference(Cause),
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Model {
    /// The files of a sentence-transformers model that [`Model::load`] reads, relative to its folder.
    pub const FILES: [&str; 4] = [settings::CONFIG, settings::POOLING, TOKENIZER, WEIGHTS];

    /// Loads a BERT or XLM-RoBERTa model with a SentencePiece vocabulary from `folder`, whose files must not
    /// be rewritten while it is in use.
    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        let settings = Settings::read(folder)?;
        let tokenizer = read_file(folder, TOKENIZER, |path| Tokenizer::new(json(path)?))?;
        let encoder = read_file(folder, WEIGHTS, |path| Ok(Encoder::load(path, settings)?))?;
        let background = ThreadPoolBuilder::new().num_threads(1).start_handler(|_| give_way()).build();
        let background = background.map_err(|cause| ModelError::Inference(cause.into()))?;
        Ok(Self { tokenizer, encoder, background })
    }

    /// Embeds each text, in order, on every core. Passing many at once is faster than one at a time.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Embedding>, ModelError> {
        let texts: Vec<_> =
            texts.iter().map(|text| self.tokenizer.encode(text.as_ref(), MAX_TOKENS)).collect();
        let mut rest = &texts[..];
        let batches = std::iter::from_fn(|| {
            let mut tokens = 0;
            let count = rest.iter().take_while(|text| {
                tokens += text.len();
                tokens <= BATCH_TOKENS
            });
            rest.split_off(..count.count()).filter(|batch| !batch.is_empty())
        });
        let vectors: Result<Vec<_>, _> =
            batches.collect::<Vec<_>>().par_iter().map(|batch| self.encoder.encode(batch)).collect();
        let vectors = vectors.map_err(|cause| ModelError::Inference(cause.into()))?;
        Ok(vectors.iter().flatten().map(|vector| Embedding::new(vector)).collect())
    }

    /// As [`Model::embed`], but on one thread, which on Linux yields its core to any other work.
    pub fn embed_in_background(
        &self,
        texts: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<Embedding>, ModelError> {
        self.background.install(|| self.embed(texts))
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

/// Only Linux gives each thread its own priority; elsewhere this would slow the whole process.
#[expect(unsafe_code, reason = "the standard library cannot set a thread's priority")]
fn give_way() {
    if cfg!(target_os = "linux") {
        // SAFETY: `nice` takes a number and touches no memory. If it fails, the priority stays as it was.
        #[cfg(unix)]
        unsafe {
            libc::nice(10)
        };
    }
}
