//! The language model on this node: found, downloaded, and loaded only once someone needs it.

mod download;
mod embedder;
mod manifest;
mod settings;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use ranking::{Model, Snapshot};
use serde::Serialize;
use tokio::sync::OnceCell;
use tokio::task::block_in_place;
use utoipa::ToSchema;

pub use self::download::Progress;
use self::download::{Hub, main_reference};
pub use self::embedder::{Embedder, interests_of};
use self::manifest::Manifest;
pub use self::settings::{Choice, Settings};
use crate::Result;
use crate::clock::{Clock, MINUTE, UnixTime};
use crate::outbound::Outbound;

const RETRY_AFTER: i64 = 15 * MINUTE;

pub struct LanguageModel {
    settings: Settings,
    cache: PathBuf,
    outbound: Outbound,
    embedder: OnceCell<Arc<Embedder>>,
    activity: Mutex<Activity>,
}

#[derive(Default)]
struct Activity {
    downloading: Option<Progress>,
    /// Why the model could not be downloaded or loaded.
    failure: Option<String>,
    /// Its files are here, but would not load.
    is_broken: bool,
    /// The request that a download last ended for, and when.
    last_try: Option<(i64, UnixTime)>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(tag = "state", rename_all = "lowercase")]
#[schema(as = ModelState)]
pub enum State {
    /// Turned off by `--model none`.
    Off,
    Absent,
    Downloading {
        progress: Progress,
    },
    Failed {
        reason: String,
    },
    Ready,
}

impl LanguageModel {
    pub fn new(settings: &Settings, outbound: &Outbound) -> Self {
        Self {
            cache: settings.model_cache.clone().unwrap_or_else(Snapshot::standard_cache),
            settings: settings.clone(),
            outbound: outbound.clone(),
            embedder: OnceCell::new(),
            activity: Mutex::default(),
        }
    }

    /// Its name on the hub, or its folder.
    pub fn name(&self) -> Option<String> {
        match &self.settings.model {
            Choice::None => None,
            Choice::Folder(folder) => Some(folder.display().to_string()),
            Choice::Hub(name) => Some(name.clone()),
        }
    }

    pub fn hub_name(&self) -> Option<&str> {
        if let Choice::Hub(name) = &self.settings.model { Some(name) } else { None }
    }

    /// In bytes, for the models whose files are known beforehand.
    pub fn download_size(&self) -> Option<u64> {
        Some(Manifest::pinned(self.hub_name()?)?.size())
    }

    pub fn state(&self) -> State {
        let is_usable = self.is_usable();
        match &*self.activity() {
            _ if is_usable => State::Ready,
            _ if self.settings.model == Choice::None => State::Off,
            Activity { downloading: Some(progress), .. } => State::Downloading { progress: *progress },
            Activity { failure: Some(reason), .. } => State::Failed { reason: reason.clone() },
            _ => State::Absent,
        }
    }

    pub fn is_usable(&self) -> bool {
        self.embedder.initialized() || !self.activity().is_broken && self.folder().is_some()
    }

    /// Loads the model if need be. `None` if it is not here.
    pub async fn load(&self) -> Result<Option<Arc<Embedder>>> {
        let Some(folder) = self.folder() else { return Ok(self.embedder.get().cloned()) };
        let load = async || block_in_place(|| Embedder::load(&folder).map(Arc::new));
        Ok(Some(self.embedder.get_or_try_init(load).await?.clone()))
    }

    /// As [`Self::load`], but a model that will not load is reported once and then done without.
    pub async fn embedder(&self) -> Option<Arc<Embedder>> {
        if !self.is_usable() {
            return None;
        }
        self.load().await.unwrap_or_else(|error| {
            tracing::error!("ranking by words alone: {error}");
            let mut activity = self.activity();
            (activity.is_broken, activity.failure) = (true, Some(error.to_string()));
            None
        })
    }

    /// Fetches what is missing or damaged, and returns the model's folder.
    pub async fn download(&self, report: impl Fn(Progress) + Sync) -> anyhow::Result<PathBuf> {
        let name =
            self.hub_name().context("--model names no model on the hub, so there is nothing to download")?;
        let url = match (&self.settings.model_hub, std::env::var("HF_ENDPOINT")) {
            (Some(url), _) => url.clone(),
            (None, Ok(url)) if !url.trim().is_empty() => url.parse().context("HF_ENDPOINT must be a URL")?,
            (None, _) => "https://huggingface.co".parse()?,
        };
        let failed = format!("cannot download {name} from {}", url.host_str().unwrap_or_default());
        Hub { outbound: &self.outbound, url, cache: &self.cache }
            .download(name, &report)
            .await
            .context(failed)
    }

    /// Lets the page that asked for a download show it as begun.
    pub(super) fn expect_download(&self) {
        let total = self.download_size().unwrap_or_default();
        if !self.is_usable() {
            self.activity().downloading.get_or_insert(Progress { done: 0, total });
        }
    }

    /// Downloads for an admin's request, unless that was tried a short while ago.
    pub(super) async fn download_for(&self, request: i64, clock: &Clock) -> Result<()> {
        let last_try = self.activity().last_try;
        if last_try.is_some_and(|(tried, at)| tried == request && clock.now() - at < RETRY_AFTER) {
            return Ok(());
        }
        let outcome = self.download(|progress| self.activity().downloading = Some(progress)).await;
        let failure = outcome.as_ref().err().map(|error| format!("{error:#}"));
        let mut activity = self.activity();
        let is_broken = activity.is_broken && failure.is_some();
        *activity =
            Activity { downloading: None, failure, is_broken, last_try: Some((request, clock.now())) };
        Ok(outcome.map(drop)?)
    }

    /// The operator's folder, or the one in the cache if it has every file.
    fn folder(&self) -> Option<PathBuf> {
        let name = match &self.settings.model {
            Choice::None => return None,
            Choice::Folder(folder) => return Some(folder.clone()),
            Choice::Hub(name) => name,
        };
        let snapshot = Manifest::pinned(name).map(|manifest| manifest.snapshot).or_else(|| {
            let revision = std::fs::read_to_string(main_reference(&self.cache, name)).ok()?;
            Some(Snapshot { name: name.clone().into(), revision: revision.into() })
        })?;
        Some(snapshot.folder(&self.cache))
            .filter(|folder| Model::FILES.iter().all(|file| folder.join(file).exists()))
    }

    fn activity(&self) -> MutexGuard<'_, Activity> {
        self.activity.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn megabytes(bytes: u64) -> u64 {
    bytes.div_ceil(1_000_000)
}
