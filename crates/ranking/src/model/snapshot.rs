//! Where a model lies in the Hugging Face cache, which other programs on the machine share.

use std::borrow::Cow;
use std::env;
use std::path::{Path, PathBuf};

/// One revision of a model on the Hugging Face hub.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// As `owner/model`.
    pub name: Cow<'static, str>,
    /// The commit hash.
    pub revision: Cow<'static, str>,
}

impl Snapshot {
    /// The model that scoring is designed around: 50 languages, Apache-2.0.
    pub const RECOMMENDED: Self = Self {
        name: Cow::Borrowed("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
        revision: Cow::Borrowed("e8f8c211226b894fcb81acc59f3b34ba3efd5f42"),
    };

    /// The cache that `HF_HUB_CACHE`, `HF_HOME` or `XDG_CACHE_HOME` names, else `~/.cache/huggingface/hub`.
    pub fn standard_cache() -> PathBuf {
        let named = |variable| env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
        let caches =
            || named("XDG_CACHE_HOME").unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
        let home = || named("HF_HOME").unwrap_or_else(|| caches().join("huggingface"));
        named("HF_HUB_CACHE").unwrap_or_else(|| home().join("hub"))
    }

    /// The folder in `cache` that holds every revision of the model called `name`.
    pub fn repository(cache: &Path, name: &str) -> PathBuf {
        cache.join(format!("models--{}", name.replace('/', "--")))
    }

    /// The folder in `cache` to pass to [`Model::load`](crate::Model::load).
    pub fn folder(&self, cache: &Path) -> PathBuf {
        Self::repository(cache, &self.name).join("snapshots").join(&*self.revision)
    }
}
