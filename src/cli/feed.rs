use super::Outcome;
use crate::app::Settings;

#[derive(clap::Args)]
pub struct Arguments {}

pub async fn run(_arguments: Arguments, _settings: &Settings) -> Outcome {
    anyhow::bail!("not built yet")
}
