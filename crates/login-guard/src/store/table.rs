//! A bounded table of in-process counters.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

use super::{Rung, WhenFull, Window, counter::Counter};
use crate::{Millis, keys::Digest};

/// A sweep reads the whole table, so a flood must not be able to cause one per attempt.
const SWEEP_INTERVAL: Millis = 1000;

pub(super) struct Table {
    pub counters: HashMap<Digest, Counter, BuildHasherDefault<Prehashed>>,
    capacity: usize,
    swept_at: Millis,
    /// The window of the counters here, which a rung that only charges their budgets does not name.
    /// Until one is seen, any entry is taken for a block.
    window: Window,
}

impl Table {
    pub fn new(capacity: usize) -> Self {
        Self { counters: HashMap::default(), capacity, swept_at: 0, window: Window { limit: 1, span: 0 } }
    }

    /// The rung's counter, new if need be; `None` if there is no room for it.
    pub fn counter(&mut self, rung: &Rung, when_full: WhenFull, now: Millis) -> Option<&mut Counter> {
        let digest = rung.key.digest;
        self.window = rung.window.unwrap_or(self.window);
        let is_tight = self.counters.len() >= self.capacity.min(self.counters.capacity());
        if is_tight && !self.counters.contains_key(&digest) {
            self.make_room(rung, when_full, now)?;
        }
        let counter = self.counters.entry(digest).or_default();
        counter.expire(now);
        Some(counter)
    }

    #[cold]
    fn make_room(&mut self, rung: &Rung, when_full: WhenFull, now: Millis) -> Option<()> {
        if now.abs_diff(self.swept_at) >= SWEEP_INTERVAL {
            self.counters.retain(|_, counter| !counter.is_idle(now));
            self.swept_at = now;
        }
        if self.counters.len() < self.capacity {
            return Some(());
        }
        if when_full == WhenFull::Withhold {
            return None;
        }
        self.counters.values_mut().for_each(|counter| counter.expire(now));
        let whole = Rung { window: Some(self.window), ..*rung };
        let harmless = self.counters.iter().filter(|(_, counter)| !counter.is_over(&whole, now));
        let (&lightest, _) = harmless.min_by_key(|(_, counter)| counter.weight(now))?;
        self.counters.remove(&lightest).map(drop)
    }
}

/// Digests are keyed hashes already, so nobody can choose ones that collide.
#[derive(Default)]
pub(super) struct Prehashed(u64);

impl Hasher for Prehashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, digest: u64) {
        self.0 = digest;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
