//! Fetching a model from a Hugging Face hub. A file gets its name only once it is whole and checked.

use std::fs::{self, OpenOptions};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ranking::Snapshot;
use safe_fetch::{HeaderValue, Request, StatusCode, Target, header};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use tokio::task::block_in_place;
use tokio::time::timeout;
use url::Url;

use super::manifest::{File, Listed, Manifest};
use crate::outbound::Outbound;

/// A slow line may take hours, but not be silent for longer than this.
const SILENCE: Duration = Duration::from_secs(120);
const DEADLINE: Duration = Duration::from_secs(24 * 3600);

pub(super) struct Hub<'a> {
    pub outbound: &'a Outbound,
    pub url: Url,
    pub cache: &'a Path,
}

/// Bytes of a download.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, utoipa::ToSchema)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

#[derive(serde::Deserialize)]
struct Revision {
    sha: String,
}

impl Hub<'_> {
    /// Checks the files that are here, fetches the others, and returns their folder.
    pub async fn download(&self, name: &str, report: &(impl Fn(Progress) + Sync)) -> Result<PathBuf> {
        let pinned = Manifest::pinned(name);
        let follows_main = pinned.is_none();
        let manifest = match pinned {
            Some(manifest) => manifest,
            None => self.latest(name).await?,
        };
        let (revision, folder) = (&manifest.snapshot.revision, manifest.snapshot.folder(self.cache));
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot make {}: set HF_HOME or --model-cache", folder.display()))?;
        let lock = fs::File::open(&folder)?;
        lock.try_lock().ok().context("another process is downloading it")?;

        let (mut done, total) = (0, manifest.size());
        for file in &manifest.files {
            let (source, path) = (format!("{name}/resolve/{revision}/{}", file.name), folder.join(file.name));
            report(Progress { done, total });
            if !block_in_place(|| is_intact(&path, file)) {
                let report = |bytes| report(Progress { done: done + bytes, total });
                self.fetch(&source, file, &path, &report).await.context(file.name)?;
            }
            done += file.size;
        }
        if follows_main {
            let reference = main_reference(self.cache, name);
            reference.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(reference, revision.as_bytes())?;
        }
        Ok(folder)
    }

    async fn latest(&self, name: &str) -> Result<Manifest> {
        let Revision { sha } = self.ask(&format!("api/models/{name}/revision/main")).await?;
        // It becomes the name of a folder.
        ensure!(
            !sha.is_empty() && sha.chars().all(|digit| digit.is_ascii_hexdigit()),
            "the hub named no revision"
        );
        let listing: Vec<Listed> = self.ask(&format!("api/models/{name}/tree/{sha}?recursive=true")).await?;
        Manifest::from_listing(Snapshot { name: name.to_owned().into(), revision: sha.into() }, &listing)
    }

    /// Goes on from where an earlier try stopped, and tries again for as long as that gains anything.
    async fn fetch(
        &self,
        source: &str,
        file: &File,
        path: &Path,
        report: &(impl Fn(u64) + Sync),
    ) -> Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let partial = path.with_added_extension("incomplete");
        let mut output = OpenOptions::new().create(true).append(true).open(&partial)?;
        while let before = output.metadata()?.len()
            && before < file.size
        {
            let outcome = self.extend(&mut output, source, file.size, report).await;
            if output.metadata()?.len() <= before {
                return outcome.and(Err(anyhow::anyhow!("the hub sent too little of it")));
            }
        }
        if !block_in_place(|| output.sync_all().map(|()| is_intact(&partial, file)))? {
            fs::remove_file(&partial)?;
            anyhow::bail!("its checksum is wrong, so it was thrown away: try again, or use another hub");
        }
        Ok(fs::rename(partial, path)?)
    }

    async fn extend(
        &self,
        output: &mut fs::File,
        source: &str,
        size: u64,
        report: &(impl Fn(u64) + Sync),
    ) -> Result<()> {
        let mut length = output.metadata()?.len();
        let range = HeaderValue::try_from(format!("bytes={length}-"))?;
        let request = self.get(source)?.header(header::RANGE, range).max_body_bytes(size).deadline(DEADLINE);
        let mut response =
            timeout(SILENCE, request.send()).await.context("the hub does not answer")??.error_for_status()?;
        if response.status() != StatusCode::PARTIAL_CONTENT {
            output.set_len(0)?;
            length = 0;
        }
        while let Some(chunk) =
            timeout(SILENCE, response.chunk()).await.context("the hub stopped sending")??
        {
            block_in_place(|| output.write_all(&chunk))?;
            length += chunk.len() as u64;
            report(length.min(size));
        }
        Ok(())
    }

    async fn ask<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let answer = self.get(path)?.send().await?.error_for_status()?.bytes().await?;
        serde_json::from_slice(&answer).context("the answer is not a Hugging Face hub's")
    }

    /// The operator chose the hub, so it may be a mirror at a private address.
    fn get(&self, path: &str) -> Result<Request> {
        let url = format!("{}/{path}", self.url.as_str().trim_end_matches('/')).parse()?;
        Ok(self.outbound.fetcher().get(Target::dangerous_unrestricted(url)))
    }
}

/// The file in which Hugging Face's clients note a model's latest revision.
pub(super) fn main_reference(cache: &Path, name: &str) -> PathBuf {
    Snapshot::repository(cache, name).join("refs/main")
}

fn is_intact(path: &Path, file: &File) -> bool {
    let has_size = fs::metadata(path).is_ok_and(|metadata| metadata.len() == file.size);
    has_size && file.sha256.as_ref().is_none_or(|expected| sha256(path).is_ok_and(|found| found == *expected))
}

fn sha256(path: &Path) -> std::io::Result<String> {
    let (mut reader, mut hash) = (BufReader::with_capacity(1 << 16, fs::File::open(path)?), Sha256::new());
    while let piece @ [_, ..] = reader.fill_buf()? {
        hash.update(piece);
        let length = piece.len();
        reader.consume(length);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
