//! Following and polling feeds, against sites on loopback.

mod crashes;
mod lists;
mod moving;
mod pages;
mod polling;
mod sharing;
mod subscribing;

use std::time::Duration;

use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use kawaraban::feeds::{Progress, Scope};
use serde_json::{Value, json};

use crate::support::{Database, Person, Site, World};

/// A deployment that may reach one site, and one person in it.
pub struct Scene {
    pub world: World,
    pub site: Site,
    pub alice: Person,
}

impl Scene {
    pub async fn new(database: Database) -> Self {
        Self::with_options(database, &[]).await
    }

    pub async fn with_options(database: Database, options: &[&str]) -> Self {
        let site = Site::start().await;
        let world =
            World::with_options(database, &[&[&*site.allow(), "--host-rate=1000"], options].concat()).await;
        Self { alice: world.person("alice").await, world, site }
    }

    /// Serves a feed with these entries, whose ETag follows them.
    pub fn publish(&self, path: &str, titles: &[&str]) {
        self.serve(
            path,
            rss(titles),
            &format!("\"{}\"", kawaraban::secret::token_digest(&titles.concat())[0]),
        );
    }

    pub fn serve(&self, path: &str, document: String, etag: &str) {
        let etag = etag.to_owned();
        self.site.handle(path, move |headers: HeaderMap| {
            std::future::ready(match headers.get("if-none-match") {
                Some(known) if *known == *etag => StatusCode::NOT_MODIFIED.into_response(),
                _ => ([("etag", etag.clone())], document.clone()).into_response(),
            })
        });
    }

    /// Publishes a feed and has Alice follow it. Returns its path in the API.
    pub async fn follow(&self, path: &str, titles: &[&str]) -> String {
        self.publish(path, titles);
        self.follow_as(&self.alice, path).await
    }

    pub async fn follow_as(&self, person: &Person, path: &str) -> String {
        let added = person.api.send_json("POST", "/api/v1/feeds", json!({"url": self.site.url(path)})).await;
        format!("/api/v1/feeds/{}", added.expect(201).json()["id"])
    }

    pub async fn refresh(&self, scope: Scope) -> Progress {
        self.world.app.feeds.refresh(scope, drop).await.unwrap()
    }

    /// How many feeds are polled once this many minutes have passed.
    pub async fn polled_after(&self, minutes: u64) -> usize {
        self.world.clock.advance(Duration::from_mins(minutes));
        self.refresh(Scope::Due).await.polled
    }

    pub async fn feeds(&self) -> Vec<Value> {
        self.alice.api.get("/api/v1/feeds").await.expect(200).json()["feeds"].as_array().unwrap().clone()
    }

    pub async fn import(&self, opml: String) -> Value {
        self.alice.api.send("POST", "/api/v1/opml", Some("text/x-opml"), opml).await.expect(200).json()
    }

    /// A list of the feeds at these paths of the site.
    pub fn opml(&self, paths: impl IntoIterator<Item: AsRef<str>>) -> String {
        let outlines =
            paths.into_iter().map(|path| format!("<outline xmlUrl='{}'/>", self.site.url(path.as_ref())));
        format!("<opml><body>{}</body></opml>", String::from_iter(outlines))
    }
}

/// The fetch guard refuses the links' port before any look-up.
pub fn rss(titles: &[&str]) -> String {
    let item =
        |title| format!("<item><title>{title}</title><link>https://news.example:1/{title}</link></item>");
    format!(
        "<rss version=\"2.0\"><channel><title>News</title>{}</channel></rss>",
        String::from_iter(titles.iter().map(item))
    )
}
