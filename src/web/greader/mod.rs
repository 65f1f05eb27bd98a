//! The Google Reader API, which most feed apps speak. `docs/google-reader.md` lists what is served.

mod access;
mod items;
mod labels;
mod marks;
mod parameters;
mod private_feed;
mod stream;
mod streams;
mod subscriptions;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{MethodRouter, get, post};

pub use self::private_feed::path as private_feed_path;
use crate::app::App;
use crate::feeds::lists::LARGEST_UPLOAD;

/// How every change is acknowledged.
const OK: &str = "OK";

pub fn routes() -> Router<App> {
    let api = Router::new()
        .route("/token", get_or_post(access::edit_token))
        .route("/user-info", get(access::user_info))
        .route("/tag/list", get(labels::list))
        .route("/rename-tag", post(labels::rename))
        .route("/disable-tag", post(labels::disable))
        .route("/unread-count", get(labels::unread_counts))
        .route("/subscription/list", get(subscriptions::list))
        .route("/subscription/edit", post(subscriptions::edit))
        .route("/subscription/quickadd", post(subscriptions::quick_add))
        .route("/subscription/import", post(subscriptions::import))
        .route("/subscription/export", get(subscriptions::export))
        .route("/stream/items/ids", get_or_post(streams::ids))
        .route("/stream/items/contents", get_or_post(streams::chosen_items))
        .route("/stream/contents", get_or_post(streams::contents))
        .route("/stream/contents/", get_or_post(streams::contents))
        .route("/stream/contents/{*s}", get_or_post(streams::contents))
        .route("/edit-tag", post(marks::edit))
        .route("/mark-all-as-read", post(marks::mark_all_read))
        .layer(DefaultBodyLimit::max(LARGEST_UPLOAD));
    Router::new()
        .route("/accounts/ClientLogin", get_or_post(access::client_login))
        .route("/reader/atom/{*s}", get(streams::atom))
        .route("/reader/for-you/{secret}", get(private_feed::show))
        .nest("/reader/api/0", api)
}

fn get_or_post<T: 'static>(handler: impl axum::handler::Handler<T, App>) -> MethodRouter<App> {
    get(handler.clone()).post(handler)
}
