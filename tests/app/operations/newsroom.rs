//! Feeds that keep publishing, and a record of what a deployment has acknowledged about them.

use std::collections::BTreeSet;

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use serde_json::{Value, json};

use crate::articles::paging::all_articles;
use crate::support::process::Server;
use crate::support::{Client, Person, Site, eventually};

/// Seconds where the defaults are hours.
pub const HURRIED: [&str; 6] = [
    "--poll-min-interval=1s",
    "--poll-max-interval=1s",
    "--host-rate=1000",
    "--thumbnail-min-age=0s",
    "--thumbnail-retry-interval=1s",
    "--thumbnail-retry-wait=2s",
];

pub struct Newsroom {
    pub site: Site,
    /// Each feed's titles so far.
    feeds: Vec<Vec<String>>,
    followed: BTreeSet<usize>,
    starred: BTreeSet<String>,
}

pub fn api_of(server: &Server, person: &Person) -> Client {
    server.client().with_header("authorization", &format!("Bearer {}", person.token))
}

impl Newsroom {
    pub async fn open(feeds: usize) -> Self {
        let (followed, starred) = Default::default();
        let mut newsroom =
            Self { site: Site::start().await, feeds: vec![Vec::new(); feeds], followed, starred };
        (0..feeds).for_each(|feed| newsroom.publish(feed));
        newsroom
    }

    /// One more article, whose page always fails. The feed answers 304 to whoever has its latest ETag.
    pub fn publish(&mut self, feed: usize) {
        let titles = &mut self.feeds[feed];
        titles.push(format!("{feed}-{}", titles.len()));
        self.site.answer(&format!("/{}", titles[titles.len() - 1]), StatusCode::INTERNAL_SERVER_ERROR);
        let items =
            titles.iter().map(|title| format!("<item><title>{title}</title><link>/{title}</link></item>"));
        let document =
            format!("<rss><channel><title>Feed</title>{}</channel></rss>", items.collect::<String>());
        let tag = format!("\"{}\"", titles.len());
        self.site.handle(&format!("/feed/{feed}"), move |headers: HeaderMap| {
            std::future::ready(match headers.get(header::IF_NONE_MATCH) {
                Some(known) if *known == *tag => StatusCode::NOT_MODIFIED.into_response(),
                _ => ([(header::ETAG, tag.clone())], document.clone()).into_response(),
            })
        });
    }

    /// These return whether the server acknowledged.
    pub async fn follow(&mut self, api: &Client, feed: usize) -> bool {
        let wish = json!({ "url": self.site.url(&format!("/feed/{feed}")) });
        let is_acknowledged = ask(api, "POST", "/api/v1/feeds", wish).await.is_some();
        self.followed.extend(is_acknowledged.then_some(feed));
        is_acknowledged
    }

    pub async fn star_one(&mut self, api: &Client) -> bool {
        let Some(page) = ask(api, "GET", "/api/v1/articles?unread=true&limit=1", Value::Null).await else {
            return false;
        };
        let path = format!("/api/v1/articles/{}", page["articles"][0]["id"]);
        let marked = ask(api, "PATCH", &path, json!({ "starred": true, "read": true })).await;
        marked.is_some_and(|article| self.starred.insert(article["title"].as_str().unwrap().to_owned()))
    }

    pub fn page_requests(&self) -> Vec<usize> {
        self.feeds.iter().flatten().map(|title| self.site.requests(&format!("/{title}")).len()).collect()
    }

    /// Waits, unaided, for every article of every acknowledged feed; then checks that nothing is lost or doubled.
    pub async fn audit(&self, api: &Client) {
        let title = |article: &Value| article["title"].as_str().unwrap().to_owned();
        let articles = eventually("every article has arrived", async || {
            ask(api, "GET", "/readyz", Value::Null).await?;
            let articles = all_articles(api, "limit=200").await;
            let titles: BTreeSet<_> = articles.iter().map(title).collect();
            assert_eq!(titles.len(), articles.len(), "an article was doubled");
            self.followed
                .iter()
                .flat_map(|feed| &self.feeds[*feed])
                .all(|title| titles.contains(title))
                .then_some(articles)
        })
        .await;
        let starred: BTreeSet<_> =
            articles.iter().filter(|article| article["starred"] == true).map(title).collect();
        assert!(!self.starred.is_empty() && starred.is_superset(&self.starred), "a star was lost");
        assert!(self.page_requests().iter().all(|count| *count <= 3), "a thumbnail's budget was exceeded");
    }
}

async fn ask(api: &Client, method: &str, path: &str, body: Value) -> Option<Value> {
    let answer = api.try_send(method, path, Some("application/json"), body.to_string()).await.ok()?;
    (answer.status < 300).then(|| serde_json::from_slice(&answer.body).unwrap_or_default())
}
