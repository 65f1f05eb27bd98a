//! Thumbnails, the images in articles, and the admin's page about them.

use askama::Template;
use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};

use crate::app::App;
use crate::db::ArticleId;
use crate::messages::Message;
use crate::thumbnails::MissKind;
use crate::thumbnails::report::{Counts, Site};
use crate::web::page::{Page, redirect_saying, render};
use crate::web::problem::Reply;
use crate::web::viewer::{Admin, Caller};

const SITES_SHOWN: usize = 200;
const KEEP_FOR_A_WEEK: (header::HeaderName, &str) =
    (header::CACHE_CONTROL, "private, max-age=604800, immutable");
/// An SVG that is opened by itself then runs no script, loads nothing, and is not of our origin.
const SANDBOX: (header::HeaderName, &str) = (
    header::CONTENT_SECURITY_POLICY,
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
);

pub fn routes() -> Router<App> {
    Router::new()
        .route("/thumbnails/{article}", get(thumbnail))
        .route("/images/{article}/{signature}", get(body_image))
        .route("/admin/thumbnails", get(report))
        .route("/admin/thumbnails/reopen", post(reopen))
}

#[derive(serde::Deserialize)]
struct Original {
    url: url::Url,
}

#[derive(Template)]
#[template(path = "thumbnails/report.html")]
struct ReportPage {
    page: Page,
    counts: Counts,
    sites: Vec<Site>,
    sites_left_out: usize,
}

async fn thumbnail(State(app): State<App>, Caller(user): Caller, Path(article): Path<ArticleId>) -> Reply {
    let jpeg = app.thumbnails.jpeg(user.id, article).await?;
    Ok(([(header::CONTENT_TYPE, "image/jpeg"), KEEP_FOR_A_WEEK], jpeg).into_response())
}

async fn body_image(
    State(app): State<App>,
    Caller(user): Caller,
    Path((article, signature)): Path<(ArticleId, String)>,
    Query(Original { url }): Query<Original>,
) -> Reply {
    Ok(match app.thumbnails.body_image(user.id, article, &signature, url).await? {
        Ok(image) => ([(header::CONTENT_TYPE, image.content_type), KEEP_FOR_A_WEEK, SANDBOX], image.file)
            .into_response(),
        Err(miss) if miss.kind() == MissKind::Failed => StatusCode::BAD_GATEWAY.into_response(),
        Err(_) => StatusCode::NOT_FOUND.into_response(),
    })
}

async fn report(State(app): State<App>, _: Admin, page: Page) -> Reply {
    let (counts, mut sites) = (app.thumbnails.counts().await?, app.thumbnails.sites().await?);
    let sites_left_out = sites.len().saturating_sub(SITES_SHOWN);
    sites.truncate(SITES_SHOWN);
    render(&ReportPage { page, counts, sites, sites_left_out })
}

async fn reopen(State(app): State<App>, _: Admin) -> Reply {
    let reopened = app.thumbnails.reopen_refused().await?;
    Ok(redirect_saying(
        &app,
        "/admin/thumbnails",
        Message::new("thumbnails-reopened").with("count", reopened),
    ))
}
