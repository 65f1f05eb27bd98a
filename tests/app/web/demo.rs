use serde_json::json;

use crate::support::process::{Server, kawaraban};
use crate::support::world::entry;
use crate::support::{Database, PASSWORD, Site, World, browser, eventually};

#[tokio::test(flavor = "multi_thread")]
async fn the_demo_shows_every_outcome_and_a_days_reading_works_in_a_browser() {
    let folder = tempfile::tempdir().unwrap();
    let mut demo = kawaraban(["demo"]);
    demo.env("TMPDIR", folder.path())
        .env("KAWARABAN_DATA", folder.path().join("real"))
        .env("HF_HOME", "/nonexistent");
    let mut server = Server::start(&mut demo).await;
    let password = server.log().split_once("Password: ").unwrap().1.lines().next().unwrap().to_owned();
    let client = server.client();
    client.post_form("/login", &[("name", "demo"), ("password", &password)]).await.expect(303);

    eventually("every thumbnail is settled", async || {
        let articles = client.articles("").await;
        let count = |state| articles.iter().filter(|article| article["thumbnail_state"] == state).count();
        (["stored", "absent", "refused"].map(count) == [14, 1, 1]).then_some(())
    })
    .await;
    browser::play("reading", json!({ "url": server.url(), "name": "demo", "password": password }));

    assert!(server.stop().success());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0, "the demo leaves nothing behind");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_first_run_leads_from_the_set_up_link_to_for_you_in_a_browser() {
    let site = Site::start().await;
    let titles = [
        "Rust 2027 edition notes",
        "Rustの非同期入門",
        "A garden diary",
        "Tuning a piano",
        "今日の献立",
        "Train times",
    ];
    let items = titles.iter().map(|title| entry(title, title)).map(|entry| {
        format!("<item><title>{}</title><link>{}</link></item>", entry.title, entry.url.unwrap())
    });
    let feed =
        format!("<rss><channel><title>Sample news</title>{}</channel></rss>", items.collect::<String>());
    site.put("/feed", "application/rss+xml", feed);
    site.put("/", "text/html", r#"<link rel="alternate" type="application/rss+xml" href="/feed">"#);

    for language in ["en", "ja"] {
        let world = World::with_options(Database::Sqlite, &[&site.allow()]).await;
        let server = Server::start(world.command(&["serve"]).env("HF_HOME", "/nonexistent")).await;
        let log = server.log();
        let setup = log.split_whitespace().find(|word| word.contains("/setup")).unwrap();
        let given = json!({
            "url": server.url(), "setup": setup, "site": site.url("/"), "language": language,
            "name": "alice", "password": PASSWORD,
        });
        browser::play("first-run", given);
    }
}
