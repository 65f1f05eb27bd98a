//! The pages, in a browser.

use serde_json::json;

use super::Scene;
use crate::support::{Database, PASSWORD, browser};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn feeds_are_managed_in_english_at_a_desk_and_in_japanese_on_a_phone() {
    let scene = Scene::new(Database::Sqlite).await;
    scene.world.person("bob").await;
    let links = ["posts", "notes"]
        .map(|name| format!("<link rel=alternate type=application/rss+xml href={name} title={name}>"));
    scene.site.put("/", "text/html", links.concat());
    for path in ["/posts", "/notes", "/imported"] {
        scene.publish(path, &[&path[1..]]);
    }
    let server = scene.world.serve().await;
    let opml = scene.opml(["/imported", "/missing"]);
    browser::play(
        "feeds",
        json!({"url": server.url(), "password": PASSWORD, "site": scene.site.url("/"), "opml": opml}),
    );
}
