//! Logs, on standard error.

use std::io::IsTerminal;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[derive(clap::Args)]
#[group(id = "logging")]
#[command(next_help_heading = "Logs")]
pub struct Settings {
    /// How log lines are written
    #[arg(long, value_name = "FORMAT", default_value = "text", hide_short_help = true)]
    log_format: Format,

    /// The least that is logged: error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info", hide_short_help = true)]
    log_level: LevelFilter,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn start(settings: &Settings) {
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
    let lines = match settings.log_format {
        Format::Text => lines.with_ansi(std::io::stderr().is_terminal()).with_target(false).boxed(),
        Format::Json => lines.json().flatten_event(true).boxed(),
    };
    // Libraries stay silent: their lines quote URLs and query parameters, which can hold secrets.
    let ours = ["kawaraban", "login_guard", "safe_fetch"].map(|target| (target, settings.log_level));
    tracing_subscriber::registry().with(lines).with(Targets::new().with_targets(ours)).init();
}
