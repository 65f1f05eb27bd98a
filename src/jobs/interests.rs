//! Downloading the model, embedding articles, and placing them in each person's "For you".

use std::time::{Duration, Instant};

use super::schedule::whenever_there_is_work;
use crate::app::App;

const PAUSE: Duration = Duration::from_secs(2);
/// While articles pour in, ranking rests this many times as long as it worked.
const REST: u32 = 9;
const LONGEST_REST: Duration = Duration::from_secs(15);

pub async fn run(app: App) {
    // Each is its own task, since a ranking blocks the one it runs on.
    let mut jobs = tokio::task::JoinSet::new();
    jobs.spawn(download(app.clone()));
    jobs.spawn(embed(app.clone()));
    jobs.spawn(rank(app));
    jobs.join_all().await;
}

async fn download(app: App) {
    whenever_there_is_work(&app.base, "model", PAUSE, || app.interests.download_requested_model()).await;
}

async fn embed(app: App) {
    let embed = || async {
        if app.interests.embed_waiting().await? > 0 {
            app.base.wake_jobs();
        }
        Ok(())
    };
    whenever_there_is_work(&app.base, "embedding", PAUSE, embed).await;
}

async fn rank(app: App) {
    let rank = || async {
        let start = Instant::now();
        app.interests.rerank_all().await?;
        tokio::time::sleep(LONGEST_REST.min(start.elapsed() * REST)).await;
        Ok(())
    };
    whenever_there_is_work(&app.base, "ranking", PAUSE, rank).await;
}
