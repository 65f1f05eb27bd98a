//! The right to serve sign-ins for a database: shared by nodes that count in Redis, otherwise held by one.
//!
//! Two nodes that each counted alone would double every guessing budget. The seat is a lock that ends
//! with its process, so a node that crashed can start again at once.

use std::fs::{File, TryLockError};
use std::time::Duration;

use anyhow::anyhow;

use crate::base::Base;
use crate::db::{Connection, Db};
use crate::{Result, params};

/// PostgreSQL takes a moment to notice that a killed node's connection has closed.
const TRIES: u32 = 20;
const PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Seat {
    lock: Lock,
    is_shared: bool,
}

enum Lock {
    File(File),
    /// A pool of its own, used by one caller at a time, so always the same connection.
    Advisory(Db),
}

impl Seat {
    pub async fn take(base: &Base) -> Result<Self> {
        let lock = match &base.settings.database_url {
            Some(url) => Lock::Advisory(Db::postgres(url).await?),
            None => Lock::File(File::create(base.data.join("serve.lock"))?),
        };
        let seat = Self { lock, is_shared: base.settings.redis_url.is_some() };
        for _ in 1..TRIES {
            if seat.try_lock().await? {
                return Ok(seat);
            }
            tokio::time::sleep(PAUSE).await;
        }
        seat.keep().await.map(|()| seat)
    }

    pub async fn keep(&self) -> Result<()> {
        if self.try_lock().await? {
            return Ok(());
        }
        Err(anyhow!(
            "another `serve` is using this database. Each would count sign-in attempts alone, which multiplies \
             the guesses allowed: stop it, or give every node the same --redis-url"
        )
        .into())
    }

    async fn try_lock(&self) -> Result<bool> {
        match &self.lock {
            Lock::File(file) => match if self.is_shared { file.try_lock_shared() } else { file.try_lock() } {
                Ok(()) => Ok(true),
                Err(TryLockError::WouldBlock) => Ok(false),
                Err(TryLockError::Error(error)) => Err(error.into()),
            },
            Lock::Advisory(db) => db.read(|db| self.try_advisory_lock(db)).await,
        }
    }

    /// Key 1 is the writers' turn. Keep-alives free the lock of a node whose whole machine has gone.
    fn try_advisory_lock(&self, db: &Connection) -> Result<bool> {
        let mode = if self.is_shared { "_shared" } else { "" };
        let sql = format!(
            "SELECT pg_try_advisory_lock{mode}(2), set_config('tcp_keepalives_idle', '10', FALSE),
                 set_config('tcp_keepalives_interval', '2', FALSE)"
        );
        db.one(&sql, params![])
    }
}
