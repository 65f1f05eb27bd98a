//! The sample site that `kawaraban demo` reads, with one page for each thing that can become of a thumbnail.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use askama::Template;
use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use include_dir::{Dir, include_dir};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use tokio::net::TcpListener;

use crate::http_server;

static PICTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/demo/pictures");

pub struct SampleSite {
    pub address: SocketAddr,
    /// Serves the same pages, on a port that the fetch guard is not told about.
    forbidden: SocketAddr,
    publications: Vec<Publication>,
    opened: Timestamp,
    has_failed: AtomicBool,
}

#[derive(Deserialize)]
struct Publication {
    name: String,
    articles: Vec<Article>,
}

#[derive(Deserialize, Template)]
#[template(path = "sample_page.html")]
struct Article {
    title: String,
    text: Vec<String>,
    /// Its age when the demo starts.
    minutes: i64,
    picture: Option<String>,
    trouble: Option<Trouble>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Trouble {
    FailsOnce,
    Forbidden,
}

#[derive(Template)]
#[template(path = "sample_feed.xml")]
struct Feed<'a> {
    site: &'a SampleSite,
    number: usize,
    publication: &'a Publication,
}

type Found<T> = Result<T, StatusCode>;

impl SampleSite {
    /// Serves on loopback for as long as the process runs.
    pub async fn start() -> anyhow::Result<Arc<Self>> {
        let any_port = (Ipv4Addr::LOCALHOST, 0);
        let listeners = [TcpListener::bind(any_port).await?, TcpListener::bind(any_port).await?];
        let site = Arc::new(Self {
            address: listeners[0].local_addr()?,
            forbidden: listeners[1].local_addr()?,
            publications: serde_json::from_str(include_str!("publications.json"))?,
            opened: Timestamp::now(),
            has_failed: AtomicBool::new(false),
        });
        let router = Router::new()
            .route("/{publication}/feed", get(feed))
            .route("/{publication}/articles/{article}", get(page))
            .route("/pictures/{name}", get(picture))
            .with_state(site.clone());
        for listener in listeners {
            tokio::spawn(http_server::serve(listener, router.clone(), std::future::pending()));
        }
        Ok(site)
    }

    pub fn feeds(&self) -> impl Iterator<Item = String> {
        (0..self.publications.len()).map(|number| format!("http://{}/{number}/feed", self.address))
    }
}

impl Feed<'_> {
    fn link(&self, article: &Article, place: &usize) -> String {
        let host =
            if article.trouble == Some(Trouble::Forbidden) { self.site.forbidden } else { self.site.address };
        format!("http://{host}/{}/articles/{place}", self.number)
    }

    fn date(&self, article: &Article) -> Timestamp {
        self.site.opened - SignedDuration::from_mins(article.minutes)
    }
}

async fn feed(State(site): State<Arc<SampleSite>>, Path(number): Path<usize>) -> Found<impl IntoResponse> {
    let publication = site.publications.get(number).ok_or(StatusCode::NOT_FOUND)?;
    Ok((
        [(header::CONTENT_TYPE, "application/atom+xml")],
        Feed { site: &site, number, publication }.to_string(),
    ))
}

async fn page(
    State(site): State<Arc<SampleSite>>,
    Path((number, place)): Path<(usize, usize)>,
) -> Found<Html<String>> {
    let article = site
        .publications
        .get(number)
        .and_then(|found| found.articles.get(place))
        .ok_or(StatusCode::NOT_FOUND)?;
    if article.trouble == Some(Trouble::FailsOnce) && !site.has_failed.swap(true, Ordering::Relaxed) {
        return Err(StatusCode::SERVICE_UNAVAILABLE);
    }
    Ok(Html(article.to_string()))
}

async fn picture(Path(name): Path<String>) -> Found<impl IntoResponse> {
    let file = PICTURES.get_file(name).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, "image/png")], file.contents()))
}
