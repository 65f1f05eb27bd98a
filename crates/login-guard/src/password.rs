//! Argon2id, off the async threads and in bounded lanes.

use std::{
    num::NonZero,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

/// Costs what a real hash does (OWASP's 19 MiB and two passes), and matches no password.
const DUMMY: &str =
    "$argon2id$v=19$m=19456,t=2,p=1$AAAAAAAAAAAAAAAAAAAAAA$AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

/// Strangers cannot fill the lane of known devices, so a flood never delays those.
pub(crate) struct Hashing {
    pub strangers: Lane,
    pub known: Lane,
}

pub(crate) struct Lane {
    slots: Arc<Semaphore>,
    waiting: AtomicUsize,
}

impl Hashing {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { strangers: Lane::new((cores / 2).clamp(1, 4)), known: Lane::new((cores / 2).clamp(1, 2)) }
    }
}

impl Lane {
    fn new(slots: usize) -> Self {
        Self { slots: Arc::new(Semaphore::new(slots)), waiting: AtomicUsize::new(0) }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.load(Relaxed)
    }

    pub async fn hash(&self, password: &str) -> String {
        let password = password.to_owned();
        self.run(move || {
            let hash = Argon2::default().hash_password(password.as_bytes());
            hash.expect("the default parameters hash any password").to_string()
        })
        .await
    }

    /// Runs exactly one hash, whether `stored` is missing, malformed or real.
    pub async fn verify(&self, password: &str, stored: Option<&str>) -> bool {
        let (password, stored) = (password.to_owned(), stored.unwrap_or(DUMMY).to_owned());
        self.run(move || {
            let hash = PasswordHash::new(&stored).or_else(|_| PasswordHash::new(DUMMY));
            hash.is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
        })
        .await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let place = Queued::join(&self.waiting);
        let slot = Arc::clone(&self.slots).acquire_owned().await;
        drop(place);
        // The slot goes with the work, so a client that hangs up does not free it early.
        let task = tokio::task::spawn_blocking(move || (work(), drop(slot)).0);
        match task.await.map_err(tokio::task::JoinError::try_into_panic) {
            Ok(value) => value,
            Err(Ok(panic)) => std::panic::resume_unwind(panic),
            // The runtime is shutting down, and will drop this task too.
            Err(Err(_)) => std::future::pending().await,
        }
    }
}

/// A place in a lane's queue, given up even if the caller is cancelled.
struct Queued<'a>(&'a AtomicUsize);

impl<'a> Queued<'a> {
    fn join(waiting: &'a AtomicUsize) -> Self {
        waiting.fetch_add(1, Relaxed);
        Self(waiting)
    }
}

impl Drop for Queued<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_dummy_costs_what_a_real_hash_does() {
        let real = PasswordHash::new(&Lane::new(1).hash("password").await).unwrap();
        let dummy = PasswordHash::new(DUMMY).unwrap();
        assert_eq!(
            (real.algorithm, real.version, real.params),
            (dummy.algorithm, dummy.version, dummy.params)
        );
    }
}
