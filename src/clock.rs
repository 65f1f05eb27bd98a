//! The time, as something that tests can move.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use jiff::Timestamp;

/// Seconds since 1970, as the database stores every time.
pub type UnixTime = i64;

pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// The system's time, plus however far [`Clock::advance`] has moved it. Clones move together.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    stopped_at: Option<Timestamp>,
    advanced_millis: Arc<AtomicI64>,
}

impl Clock {
    /// A clock that moves only when told to.
    pub fn stopped() -> Self {
        Self { stopped_at: Some(Timestamp::now()), ..Self::default() }
    }

    pub fn now(&self) -> UnixTime {
        self.now_millis().div_euclid(1000)
    }

    pub fn now_millis(&self) -> i64 {
        let start = self.stopped_at.unwrap_or_else(Timestamp::now);
        start.as_millisecond() + self.advanced_millis.load(Ordering::Relaxed)
    }

    pub fn advance(&self, by: Duration) {
        self.advanced_millis.fetch_add(by.as_millis() as i64, Ordering::Relaxed);
    }
}

/// A stored time as a [`Timestamp`], which prints as RFC 3339 in UTC.
pub fn timestamp(time: UnixTime) -> Timestamp {
    Timestamp::from_second(time).unwrap_or_default()
}

/// Reads a setting such as `90s`, `15m`, `3h` or `7d`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let mend = || "write a length of time such as 90s, 15m, 3h or 7d, of at most 100 years".to_owned();
    let span: jiff::Span = text.trim().parse().map_err(|_| mend())?;
    let length = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).map_err(|_| mend())?;
    Duration::try_from(length).ok().filter(|_| length.as_secs() <= 36_525 * DAY).ok_or_else(mend)
}
