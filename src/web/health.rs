//! Routes for machines that watch the server.

use axum::Router;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;

use super::problem::Reply;
use crate::app::App;
use crate::articles::cards;
use crate::metrics;

pub fn routes() -> Router<App> {
    Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready))
}

/// Served on an address of its own, so that it is not public by default.
pub fn metrics_router(app: App) -> Router {
    Router::new().route("/metrics", get(report)).with_state(app)
}

/// Redis is not asked: sign-in works without it.
async fn ready(State(app): State<App>) -> Reply<&'static str> {
    app.base.db.read(cards::last_tick).await?;
    Ok("ok\n")
}

async fn report(State(app): State<App>) -> impl IntoResponse {
    let queues = [
        ("feeds", app.feeds.backlog().await),
        ("thumbnails", app.thumbnails.backlog().await),
        ("ranking", app.interests.backlog().await),
    ];
    // The counters matter most just when the database is down.
    let known: Vec<_> = queues.into_iter().filter_map(|(name, length)| Some((name, length.ok()?))).collect();
    ([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], metrics::report(&known))
}
