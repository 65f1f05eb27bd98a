//! The retry budget.

use std::time::Duration;

use anyhow::ensure;

use crate::clock::{UnixTime, parse_duration};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "thumbnails")]
#[command(next_help_heading = "Thumbnails")]
pub struct Settings {
    /// How often failed thumbnails are looked at; must be shorter than --thumbnail-retry-wait
    #[arg(long, value_name = "TIME", default_value = "3h", value_parser = parse_duration, hide_short_help = true)]
    pub thumbnail_retry_interval: Duration,

    /// The least time between two tries for one article
    #[arg(long, value_name = "TIME", default_value = "6h", value_parser = parse_duration, hide_short_help = true)]
    pub thumbnail_retry_wait: Duration,

    /// The most articles that one retry run takes
    #[arg(long, value_name = "N", default_value_t = 50, hide_short_help = true)]
    pub thumbnail_retry_batch: u32,

    /// The most tries for one article, the first included
    #[arg(long, value_name = "N", default_value_t = 3, hide_short_help = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub thumbnail_tries: u32,

    /// No retry until an article has been stored this long
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = parse_duration, hide_short_help = true)]
    pub thumbnail_min_age: Duration,

    /// No retry once an article has been stored this long, and no page request for one this old on arrival
    #[arg(long, value_name = "TIME", default_value = "7d", value_parser = parse_duration, hide_short_help = true)]
    pub thumbnail_max_age: Duration,
}

impl Settings {
    pub(super) fn check(&self) -> anyhow::Result<()> {
        ensure!(
            !self.thumbnail_retry_interval.is_zero(),
            "--thumbnail-retry-interval must not be zero: write e.g. 3h"
        );
        // A try begins a moment after its run does, so the run one whole wait later finds it not yet due.
        ensure!(
            self.thumbnail_retry_interval < self.thumbnail_retry_wait,
            "--thumbnail-retry-interval must be shorter than --thumbnail-retry-wait, or each run would just miss \
             the articles of the one before and the wait would double: make it half the wait"
        );
        ensure!(
            self.thumbnail_min_age < self.thumbnail_max_age,
            "--thumbnail-min-age must be shorter than --thumbnail-max-age, or nothing would ever be retried"
        );
        Ok(())
    }
}

pub(super) fn before(time: UnixTime, span: Duration) -> UnixTime {
    time - span.as_secs() as i64
}
