//! Keeps the login guard's counters on disk, so that not even a crash lifts a block, and keeps them this node's.

use std::time::Duration;

use super::schedule::whenever_there_is_work;
use crate::app::App;

const SAVE_INTERVAL: Duration = Duration::from_secs(2);
const SEAT_INTERVAL: Duration = Duration::from_secs(15);

pub async fn run(app: App) {
    tokio::join!(
        whenever_there_is_work(&app.base, "sign-in counters", SAVE_INTERVAL, || app.accounts.save_counts()),
        whenever_there_is_work(&app.base, "sign-in seat", SEAT_INTERVAL, || app.accounts.keep_seat()),
    );
}
