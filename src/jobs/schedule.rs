//! The two rhythms of background work.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::{sleep, timeout};

use crate::base::Base;
use crate::{Result, params};

const LONGEST_NAP: Duration = Duration::from_secs(60);

/// Runs `work` for ever on this node: at once, whenever [`Base::wake_jobs`] is called, and after each
/// `pause` in case another process left something. The work claims its own rows.
pub async fn whenever_there_is_work<T, F>(base: &Base, name: &str, pause: Duration, work: impl Fn() -> F)
where
    F: Future<Output = Result<T>>,
{
    let mut wake = base.wake.subscribe();
    loop {
        if survive(name, work()).await.is_some() {
            timeout(pause, wake.changed()).await.ok();
        } else {
            sleep(pause).await;
        }
    }
}

/// Runs `work` for ever, once per `interval` across all nodes and restarts.
pub async fn on_one_node_every<T, F>(base: &Base, name: &str, interval: Duration, work: impl Fn() -> F)
where
    F: Future<Output = Result<T>>,
{
    loop {
        if survive(name, claim_run(base, name, interval)).await == Some(true) {
            survive(name, work()).await;
        }
        sleep(LONGEST_NAP.min(interval / 4)).await;
    }
}

/// True for just one caller per `interval`. Runs keep to their beat, however late each is noticed.
pub async fn claim_run(base: &Base, name: &str, interval: Duration) -> Result<bool> {
    let (now, interval) = (base.clock.now(), interval.as_secs().max(1) as i64);
    let claim = "INSERT INTO job_runs (name, started) VALUES (?1, ?2) ON CONFLICT (name)
                 DO UPDATE SET started = CASE WHEN ?2 - job_runs.started - ?3 <= ?4 THEN job_runs.started + ?3 ELSE ?2 END
                 WHERE job_runs.started + ?3 <= ?2";
    let lateness = (LONGEST_NAP.as_secs() as i64).min(interval / 4);
    Ok(base.db.write(|tx| tx.execute(claim, params![name, now, interval, lateness])).await? == 1)
}

/// One bad round must not end a job.
async fn survive<T>(name: &str, work: impl Future<Output = Result<T>>) -> Option<T> {
    let outcome = AssertUnwindSafe(work).catch_unwind().await.ok()?;
    outcome.inspect_err(|error| tracing::error!(job = name, "{error}")).ok()
}
