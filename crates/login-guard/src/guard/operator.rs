//! Looking at counters, clearing them, and carrying them over a restart.

use std::{
    fs,
    io::{self, Write},
    net::IpAddr,
    path::Path,
};

use super::Guard;
use crate::{
    AccountName, StoreError,
    store::{Key, Place, Refund, Scope},
};

/// The pressure on one account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Standing {
    /// The account counter: unrefunded attempts in the current window, up to twice the limit.
    pub attempts: u32,
    /// How much of [`Policy::account_budget`](crate::Policy::account_budget) is used.
    pub budget_used: u32,
}

impl Guard {
    /// Reads an account's counters without changing them.
    pub async fn standing(&self, account: &AccountName) -> Standing {
        let key = Key { scope: Scope::Account, digest: self.0.keys.account(account) };
        let reading = self.0.stores.read(key, self.now()).await;
        Standing {
            attempts: reading.entries.try_into().unwrap_or(u32::MAX),
            budget_used: self.0.ladders.budget_used(reading.debt),
        }
    }

    /// Clears an account's counters, an address's, or with both given, also those of the pair.
    pub async fn unblock(
        &self,
        account: Option<&AccountName>,
        address: Option<IpAddr>,
    ) -> Result<(), StoreError> {
        let keys = &self.0.keys;
        let mut refunds = Vec::new();
        refunds.extend(account.map(|account| Refund::everything(Scope::Account, keys.account(account))));
        refunds.extend(address.map(|address| Refund::everything(Scope::Source, keys.source(address))));
        if let (Some(account), Some(address)) = (account, address) {
            let subject = keys.subject(address, account);
            refunds.push(Refund::everything(Scope::Pair, subject.pair));
            refunds.extend(subject.wide_pair.map(|digest| Refund::everything(Scope::WidePair, digest)));
        }
        self.0.stores.refund(&refunds, Place::Memory, self.now()).await?;
        self.0.stores.refund(&refunds, Place::Redis, self.now()).await
    }

    /// Whether the store that should be counting answers. Sign-in works either way.
    pub async fn health(&self) -> Result<(), StoreError> {
        #[cfg(feature = "redis")]
        if let Some(redis) = &self.0.stores.redis {
            redis.ping(self.now()).await?;
        }
        Ok(())
    }

    /// How many counters are held in the process.
    pub fn counters_in_process(&self) -> usize {
        self.0.stores.memory.len()
    }

    /// Replaces `path` atomically with the in-process counters, readable by its owner alone. This blocks.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let snapshot = self.0.stores.memory.snapshot(self.now())?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut draft = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?;
        draft.write_all(&snapshot)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    }

    /// Takes up the counters that a guard with the same secret saved. A missing file holds none.
    pub fn load(&self, path: &Path) -> io::Result<()> {
        match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            snapshot => self.0.stores.memory.restore(&snapshot?),
        }
    }
}
