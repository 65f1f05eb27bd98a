//! First tries as articles arrive, on every node; retries on one node at a time.

use std::time::Duration;

use super::schedule::{on_one_node_every, whenever_there_is_work};
use crate::app::App;

const PAUSE: Duration = Duration::from_secs(30);

pub async fn run(app: App) {
    let retry_interval = app.settings.thumbnails.thumbnail_retry_interval;
    tokio::join!(
        whenever_there_is_work(&app.base, "thumbnails", PAUSE, || app.thumbnails.fetch_waiting()),
        on_one_node_every(&app.base, "thumbnail retries", retry_interval, || app.thumbnails.retry_failed()),
    );
}
