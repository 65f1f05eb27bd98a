//! Polling the feeds that are due.

use std::time::Duration;

use super::schedule;
use crate::app::App;
use crate::feeds::Scope;

const PAUSE: Duration = Duration::from_secs(5);

pub async fn run(app: App) {
    schedule::whenever_there_is_work(&app.base, "feeds", PAUSE, || app.feeds.refresh(Scope::Ongoing, drop))
        .await;
}
