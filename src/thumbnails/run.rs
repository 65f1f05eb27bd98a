//! Working through the articles that are due: newest first, in one lane for each host.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use super::Thumbnails;
use super::ledger::Waiting;
use super::lookup::Lookup;
use crate::Result;
use crate::clock::UnixTime;
use crate::db::ArticleId;
use crate::outbound::REQUESTS_AT_ONCE;

/// A host takes two of these at most, so it takes many slow hosts at once to delay another.
const TRIES_AT_ONCE: usize = 64;
/// How soon a long run takes in the articles that have arrived since it began.
const LOOK_FOR_NEW: Duration = Duration::from_secs(1);

struct Run {
    thumbnails: Thumbnails,
    lookup: Lookup,
    room: Semaphore,
    lanes: Mutex<HashMap<String, Lane>>,
}

#[derive(Default)]
struct Lane {
    waiting: BTreeMap<(UnixTime, ArticleId), Waiting>,
    workers: usize,
}

/// Each returns how many tries it made.
type Workers = JoinSet<Result<usize>>;

impl Thumbnails {
    /// Makes every first try that is waiting. Returns how many.
    pub async fn fetch_waiting(&self) -> Result<usize> {
        let (run, mut workers) = (Run::new(self), Workers::new());
        let (mut newest, mut tries) = (ArticleId(0), 0);
        loop {
            self.enrol().await?;
            let arrived = self.base.db.read(|db| self.untried_after(db, newest)).await?;
            newest = arrived.iter().map(|waiting| waiting.article).fold(newest, Ord::max);
            run.add(arrived, &mut workers);
            if workers.is_empty() {
                return Ok(tries);
            }
            let look_again = Instant::now() + LOOK_FOR_NEW;
            while let Ok(Some(ended)) = timeout_at(look_again, workers.join_next()).await {
                tries += ended.context("a thumbnail worker died")??;
            }
        }
    }

    /// One retry run. Returns how many tries it made.
    pub async fn retry_failed(&self) -> Result<usize> {
        self.expire().await?;
        let mut workers = Workers::new();
        Run::new(self).add(self.base.db.read(|db| self.due_for_retry(db)).await?, &mut workers);
        workers.join_all().await.into_iter().sum()
    }
}

impl Run {
    fn new(thumbnails: &Thumbnails) -> Arc<Self> {
        let (lookup, room) = (Lookup::new(&thumbnails.outbound), Semaphore::new(TRIES_AT_ONCE));
        Arc::new(Self { thumbnails: thumbnails.clone(), lookup, room, lanes: Mutex::default() })
    }

    fn add(self: &Arc<Self>, mut articles: Vec<Waiting>, workers: &mut Workers) {
        articles.sort_unstable_by_key(|waiting| std::cmp::Reverse(waiting.published));
        let mut lanes = self.lanes();
        for waiting in articles {
            let lane = lanes.entry(waiting.first_host.clone()).or_default();
            if lane.workers < REQUESTS_AT_ONCE {
                lane.workers += 1;
                workers.spawn(self.clone().work(waiting.first_host.clone()));
            }
            lane.waiting.insert((waiting.published, waiting.article), waiting);
        }
    }

    async fn work(self: Arc<Self>, host: String) -> Result<usize> {
        let mut tries = 0;
        loop {
            let _room = self.room.acquire().await;
            let Some(waiting) = self.next_at(&host) else { return Ok(tries) };
            // Boxed, since thousands of workers may be waiting for room.
            tries += usize::from(Box::pin(self.try_once(&waiting)).await?);
        }
    }

    fn next_at(&self, host: &str) -> Option<Waiting> {
        let mut lanes = self.lanes();
        let lane = lanes.get_mut(host)?;
        let next = lane.waiting.pop_last();
        lane.workers -= usize::from(next.is_none());
        next.map(|(_, waiting)| waiting)
    }

    /// Returns whether the try was ours to make.
    async fn try_once(&self, waiting: &Waiting) -> Result<bool> {
        let (thumbnails, db) = (&self.thumbnails, &self.thumbnails.base.db);
        let Some(made) = db.write(|tx| thumbnails.begin(tx, waiting)).await? else { return Ok(false) };
        let outcome = self.lookup.picture(made.plan.own_image.as_ref(), made.plan.page.as_ref()).await;
        db.write(|tx| thumbnails.finish(tx, &made, &outcome)).await?;
        Ok(true)
    }

    fn lanes(&self) -> MutexGuard<'_, HashMap<String, Lane>> {
        self.lanes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
