//! `thumbnails`.

use super::{Outcome, print};
use crate::app::{App, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make every first try that is waiting
    Fetch,
    /// Make one retry run over the failed articles that are due
    Retry,
    /// Count the articles in each state
    Status {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Make refused articles pending again, after a change to the fetch policy
    Reopen,
}

pub async fn run(arguments: Arguments, settings: &Settings) -> Outcome {
    let thumbnails = &App::open(settings).await?.thumbnails;
    match arguments.action {
        Action::Fetch => print(format_args!("First tries made: {}", thumbnails.fetch_waiting().await?)),
        Action::Retry => print(format_args!("Retries made: {}", thumbnails.retry_failed().await?)),
        Action::Reopen => print(format_args!("Articles reopened: {}", thumbnails.reopen_refused().await?)),
        Action::Status { json: true } => print(serde_json::to_string(&thumbnails.counts().await?)?),
        Action::Status { json: false } => {
            let lines = thumbnails
                .counts()
                .await?
                .by_state()
                .map(|(state, articles)| format!("{state:<10}{articles:>7}"));
            print(lines.collect::<Vec<_>>().join("\n"))
        }
    }
}
