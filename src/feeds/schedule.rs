//! How long to wait before the next poll. Every length of time here is in seconds.

use super::Settings;
use crate::clock::{DAY, HOUR, UnixTime};

/// The most that `ttl`, `Cache-Control` or a run of failures can delay a poll.
const LONGEST_WAIT: i64 = DAY;
const RECENT_POSTS: usize = 10;
const POLLS_PER_POST: i64 = 4;

/// The wait that suits a feed whose entries have these dates.
pub fn pace(settings: &Settings, dates: impl IntoIterator<Item = UnixTime>, now: UnixTime) -> i64 {
    let mut ages: Vec<_> = dates.into_iter().map(|date| (now - date).max(0)).collect();
    ages.sort_unstable();
    ages.truncate(RECENT_POSTS);
    bounded(settings, ages.last().map_or(HOUR, |oldest| oldest / ages.len() as i64 / POLLS_PER_POST))
}

/// The pace after a poll that found nothing new.
pub fn slackened(settings: &Settings, pace: i64) -> i64 {
    bounded(settings, pace + pace / 10)
}

/// `asked` is how long the publisher says that the document stays fresh.
pub fn after_success(pace: i64, asked: i64) -> i64 {
    pace.max(asked.min(LONGEST_WAIT))
}

/// Doubles with each failure in a row.
pub fn after_failure(settings: &Settings, failures: i64) -> i64 {
    (bounded(settings, 0) << (failures - 1).clamp(0, 20)).min(LONGEST_WAIT)
}

fn bounded(settings: &Settings, wait: i64) -> i64 {
    wait.clamp(settings.poll_min_interval.as_secs() as i64, settings.poll_max_interval.as_secs() as i64)
}
