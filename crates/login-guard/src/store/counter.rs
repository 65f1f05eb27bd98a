//! One in-process counter: a window and a budget, packed together.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Budget, Forget, Reading, Refund, Rung, Window};
use crate::Millis;

/// In a flood nearly every counter has one entry, which therefore needs no allocation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Counter {
    empty_at: Millis,
    /// When the newest entry expires; zero if there is none.
    newest: Millis,
    #[expect(clippy::box_collection, reason = "the box halves the size of a counter")]
    older: Option<Box<VecDeque<Millis>>>,
}

impl Counter {
    /// Drops the entries that have left the window. The other methods expect this to have been done.
    pub fn expire(&mut self, now: Millis) {
        if let Some(older) = &mut self.older {
            while older.pop_front_if(|expiry| *expiry <= now).is_some() {}
            if !older.is_empty() {
                return;
            }
            self.older = None;
        }
        if self.newest <= now {
            self.newest = 0;
        }
    }

    pub fn read(&self, now: Millis) -> Reading {
        let entries = self.older.as_ref().map_or(0, |older| older.len()) + usize::from(self.newest != 0);
        Reading { entries, debt: self.empty_at.saturating_sub(now) }
    }

    pub fn is_idle(&self, now: Millis) -> bool {
        self.newest.max(self.empty_at) <= now
    }

    pub fn is_over(&self, rung: &Rung, now: Millis) -> bool {
        let Reading { entries, debt } = self.read(now);
        rung.window.is_some_and(|window| entries >= window.limit as usize)
            || rung.budget.is_some_and(|budget| debt > budget.allowance)
    }

    /// How long until the window has room again.
    pub fn wait(&self, window: Window, now: Millis) -> Millis {
        self.entries().nth_back(window.limit as usize - 1).map_or(0, |expiry| expiry.saturating_sub(now))
    }

    /// How much would be forgiven if this counter were dropped.
    pub fn weight(&self, now: Millis) -> Millis {
        self.entries().chain([self.empty_at]).map(|moment| moment.saturating_sub(now)).sum()
    }

    pub fn record(&mut self, window: Window, now: Millis) {
        let previous = std::mem::replace(&mut self.newest, now + window.span);
        if previous != 0 {
            let older = self.older.get_or_insert_default();
            older.push_back(previous);
            while older.len() >= 2 * window.limit as usize {
                older.pop_front();
            }
        }
    }

    pub fn charge(&mut self, budget: Budget, now: Millis) {
        self.empty_at = self.empty_at.max(now) + budget.cost;
    }

    pub fn refund(&mut self, refund: &Refund) {
        self.empty_at = self.empty_at.saturating_sub(refund.credit);
        match (refund.forget, &mut self.older) {
            (Forget::All, _) => (self.newest, self.older) = (0, None),
            (Forget::Entry(expiry), older) if expiry == self.newest => {
                self.newest = older.as_mut().and_then(|older| older.pop_back()).unwrap_or(0);
            }
            (Forget::Entry(expiry), Some(older)) => {
                if let Some(index) = older.iter().rposition(|&entry| entry == expiry) {
                    older.remove(index);
                }
            }
            (Forget::Entry(_), None) => {}
        }
    }

    fn entries(&self) -> impl DoubleEndedIterator<Item = Millis> {
        let older = self.older.iter().flat_map(|older| older.iter().copied());
        older.chain((self.newest != 0).then_some(self.newest))
    }
}
