//! Taking turns at each host. Hosts share nothing, so a slow one delays no other.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep, sleep_until};
use url::Url;

use crate::clock::{Clock, UnixTime};

pub const REQUESTS_AT_ONCE: usize = 2;

const SECOND: Duration = Duration::from_secs(1);
/// A pause of up to this many seconds is sat out, rather than reported.
pub(super) const SHORT_PAUSE: i64 = 5;

/// A host's wish to be left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pause {
    pub host: String,
    pub until: UnixTime,
}

pub(super) struct Hosts {
    known: Mutex<HashMap<String, Arc<Host>>>,
    per_second: usize,
    clock: Clock,
}

pub(super) struct Turn {
    _permit: OwnedSemaphorePermit,
    _host: Arc<Host>,
}

struct Host {
    turns: Arc<Semaphore>,
    /// When the latest requests began, oldest first.
    starts: tokio::sync::Mutex<VecDeque<Instant>>,
    paused_until: AtomicI64,
}

/// The name under which a URL's requests take turns: all ports of a host are one machine.
pub fn host_of(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_end_matches('.')
}

impl Hosts {
    pub(super) fn new(per_second: u16, clock: Clock) -> Self {
        Self { known: Mutex::default(), per_second: per_second.into(), clock }
    }

    pub(super) async fn turn(&self, name: &str) -> Result<Turn, Pause> {
        let host = self.host(name);
        let permit = host.turns.clone().acquire_owned().await.expect("the semaphore is never closed");
        let mut starts = host.starts.lock().await;
        if let Some(&oldest) = starts.front().filter(|_| starts.len() == self.per_second) {
            if oldest.elapsed() < SECOND {
                sleep_until(oldest + SECOND).await;
            }
            starts.pop_front();
        }
        // Asked last, since the pause may have begun during the waits above.
        let until = host.paused_until.load(Ordering::Relaxed);
        match until - self.clock.now() {
            ..0 => {}
            // The clock counts whole seconds, so one more makes sure that the time is up.
            seconds @ 0..=SHORT_PAUSE => sleep(SECOND * (seconds as u32 + 1)).await,
            _ => return Err(Pause { host: name.to_owned(), until }),
        }
        starts.push_back(Instant::now());
        drop(starts);
        Ok(Turn { _permit: permit, _host: host })
    }

    pub(super) fn pause(&self, pause: &Pause) {
        if pause.until > self.clock.now() {
            self.host(&pause.host).paused_until.fetch_max(pause.until, Ordering::Relaxed);
        }
    }

    fn host(&self, name: &str) -> Arc<Host> {
        let mut known = self.known();
        if let Some(host) = known.get(name) {
            return host.clone();
        }
        // Tidying only when the table would have to grow keeps the cost per request constant.
        if known.len() == known.capacity() {
            let now = self.clock.now();
            known.retain(|_, host| Arc::strong_count(host) > 1 || host.is_worth_remembering(now));
            let kept = known.len();
            known.reserve(kept);
        }
        let turns = Arc::new(Semaphore::new(REQUESTS_AT_ONCE));
        let host = Host { turns, starts: tokio::sync::Mutex::default(), paused_until: AtomicI64::new(0) };
        known.entry(name.to_owned()).or_insert(Arc::new(host)).clone()
    }

    fn known(&self) -> MutexGuard<'_, HashMap<String, Arc<Host>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Host {
    fn is_worth_remembering(&self, now: UnixTime) -> bool {
        let was_just_asked =
            |starts: &VecDeque<Instant>| starts.back().is_some_and(|start| start.elapsed() < SECOND);
        self.paused_until.load(Ordering::Relaxed) >= now
            || self.starts.try_lock().is_ok_and(|starts| was_just_asked(&starts))
    }
}
