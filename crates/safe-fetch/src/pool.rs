//! Connections kept for reuse.
//!
//! The cap is on the whole pool, not on each host: a crawl of a thousand hosts would otherwise keep a
//! thousand sockets and their buffers.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::Duration,
};

use tokio::time::Instant;
use url::Origin;

use crate::{Target, connection::Connection, target::Chooser};

const MAX_CONNECTIONS: usize = 48;
const IDLE_TIME: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct Pool(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The least recently used comes first.
    kept: VecDeque<Kept>,
    sweeper: Option<tokio::task::JoinHandle<()>>,
}

struct Kept {
    /// All that a verdict depends on. A connection opened by exception is never lent to a stranger.
    approved_for: (Chooser, Origin),
    connection: Connection,
    expires: Instant,
}

impl Pool {
    pub(crate) fn take(&self, target: &Target) -> Option<Connection> {
        let wanted = (target.chooser(), target.url().origin());
        let kept = &mut lock(&self.0).kept;
        let position =
            kept.iter().rposition(|kept| kept.approved_for == wanted && kept.connection.is_ready())?;
        kept.remove(position).map(|kept| kept.connection)
    }

    /// Takes a connection back as soon as its response has begun. Dropping it lets that response finish.
    pub(crate) fn put(&self, target: &Target, connection: Connection) {
        let approved_for = (target.chooser(), target.url().origin());
        let mut state = lock(&self.0);
        state.kept.retain(|kept| !kept.connection.is_closed());
        if state.kept.len() == MAX_CONNECTIONS {
            state.kept.pop_front();
        }
        state.kept.push_back(Kept { approved_for, connection, expires: Instant::now() + IDLE_TIME });
        state.sweeper.get_or_insert_with(|| tokio::spawn(sweep(Arc::downgrade(&self.0))));
    }
}

/// Closes idle connections, until none is left.
async fn sweep(pool: Weak<Mutex<State>>) {
    while let Some(next) = pool.upgrade().and_then(|state| lock(&state).drop_expired()) {
        tokio::time::sleep_until(next).await;
    }
}

impl State {
    /// Returns when the next connection expires.
    fn drop_expired(&mut self) -> Option<Instant> {
        let now = Instant::now();
        self.kept.retain(|kept| kept.expires > now);
        if self.kept.is_empty() {
            self.sweeper = None;
        }
        self.kept.front().map(|kept| kept.expires)
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
