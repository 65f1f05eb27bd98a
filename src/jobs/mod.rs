//! The clock's door: what runs when.
//!
//! A job may be stopped at any await, by shutdown or by a crash, so each records its claim in the
//! database before it works and is safe to run again.

mod feeds;
mod interests;
pub mod schedule;
mod sign_in;
mod thumbnails;

use std::time::Duration;

use crate::app::App;

const PRUNE_INTERVAL: Duration = Duration::from_secs(6 * 3600);

/// Runs every background job until the returned set is dropped or shut down.
pub fn start(app: &App) -> tokio::task::JoinSet<()> {
    let mut jobs = tokio::task::JoinSet::new();
    jobs.spawn(feeds::run(app.clone()));
    jobs.spawn(thumbnails::run(app.clone()));
    jobs.spawn(interests::run(app.clone()));
    jobs.spawn(sign_in::run(app.clone()));
    jobs.spawn(prune(app.clone()));
    jobs
}

async fn prune(app: App) {
    schedule::on_one_node_every(&app.base, "prune", PRUNE_INTERVAL, || app.prune()).await;
}
