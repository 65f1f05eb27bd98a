//! `demo`.

use std::time::Duration;

use super::{Outcome, print, serve};
use crate::accounts::Role;
use crate::app::{App, Settings};
use crate::demo::SampleSite;
use crate::feeds::Wish;
use crate::{http_server, secret};

const NAME: &str = "demo";
const INTERESTS: [&str; 4] = ["Rust", "セキュリティ", "AI", "Databases"];

pub async fn run(settings: &Settings) -> Outcome {
    let listener = http_server::bind(settings.server.listen, "--listen").await?;
    let stop = http_server::termination()?;
    let (site, folder) = (SampleSite::start().await?, tempfile::TempDir::with_prefix("kawaraban-demo-")?);

    let mut settings = settings.clone();
    (settings.base.data, settings.base.database_url, settings.base.redis_url) =
        (Some(folder.path().into()), None, None);
    settings.outbound.allow_destination.push(site.address.to_string().parse()?);
    // Seconds, where a real server waits hours.
    settings.outbound.host_rate = 100;
    settings.thumbnails.thumbnail_min_age = Duration::ZERO;
    settings.thumbnails.thumbnail_retry_interval = Duration::from_secs(2);
    settings.thumbnails.thumbnail_retry_wait = Duration::from_secs(4);

    let app = App::open(&settings).await?;
    app.accounts.begin_serving().await?;
    let password = secret::random_bytes::<6>().map(|byte| format!("{byte:02x}")).concat();
    let user = app.accounts.add(NAME, &password, Role::Admin).await?.id;
    for url in site.feeds() {
        app.feeds.add(user, &Wish { url, ..Wish::default() }).await?;
    }
    app.interests.add_all(user, &INTERESTS).await?;

    let address = serve::address(&app, &listener)?;
    print(format_args!(
        "The demo is at {address}\n\n  Name:     {NAME}\n  Password: {password}\n\n\
         \"For you\" is ranked by sample interests. \"Latest\" also has a page with no picture, one that fails once, and\n\
         one that the fetch guard refuses. Ctrl-C ends the demo and deletes its data."
    ))?;
    serve::until(stop, app, listener).await
}
