//! `Retry-After`, kept in the database so that it binds every command and node, and outlives a restart.

use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;

use super::hosts::{Hosts, Pause, SHORT_PAUSE};
use crate::clock::UnixTime;
use crate::db::{Db, Transaction};
use crate::{Result, from_row, params};

/// How long another process's pause may go unnoticed. A refresh of many feeds reads the table this seldom.
const STALE_AFTER: Duration = Duration::from_secs(1);

from_row!(Pause { host, until });

/// Manners are not worth failing a request for, so a database error here is only logged.
pub(super) struct SharedPauses {
    db: Db,
    read_at: Mutex<Option<Instant>>,
}

impl SharedPauses {
    pub(super) fn new(db: Db) -> Self {
        Self { db, read_at: Mutex::default() }
    }

    pub(super) async fn load_into(&self, hosts: &Hosts, now: UnixTime) {
        let mut read_at = self.read_at.lock().await;
        if read_at.is_some_and(|time| time.elapsed() < STALE_AFTER) {
            return;
        }
        let sql = "SELECT host, ends FROM paused_hosts WHERE ends > ?1";
        match self.db.read(|db| db.all(sql, params![now])).await {
            Ok(pauses) => pauses.iter().for_each(|pause| hosts.pause(pause)),
            Err(error) => tracing::warn!("cannot read which hosts are paused: {error}"),
        }
        *read_at = Some(Instant::now());
    }

    pub(super) async fn save(&self, pause: &Pause, now: UnixTime) {
        let save = |tx: &Transaction| {
            tx.execute("DELETE FROM paused_hosts WHERE ends <= ?1", params![now])?;
            tx.execute(
                "INSERT INTO paused_hosts (host, ends) VALUES (?1, ?2)
                 ON CONFLICT (host) DO UPDATE SET ends = ?2 WHERE paused_hosts.ends < ?2",
                params![pause.host, pause.until],
            )
        };
        let saved: Result<_> = self.db.write(save).await;
        if let Err(error) = saved {
            tracing::warn!("cannot record the pause that {} asked for: {error}", pause.host);
        }
    }
}

/// An SQL condition, given two expressions: a request to `host` at time `now` would be sent.
pub fn is_not_paused(host: &str, now: &str) -> String {
    format!("NOT EXISTS (SELECT 1 FROM paused_hosts WHERE host = {host} AND ends - {SHORT_PAUSE} > {now})")
}
