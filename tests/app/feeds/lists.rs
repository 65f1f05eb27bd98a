//! OPML and the starter list.

use kawaraban::feeds::Scope;
use serde_json::json;

use super::Scene;
use crate::support::Database;

on_both_databases!(
    an_import_counts_what_it_added_knew_and_skipped_and_fetches_nothing,
    an_export_imports_as_the_same_list,
    starters_are_followed_only_when_ticked,
);

async fn an_import_counts_what_it_added_knew_and_skipped_and_fetches_nothing(database: Database) {
    let scene = Scene::with_options(database, &["--feeds-per-person=2"]).await;
    scene.follow("/known", &["One"]).await;
    scene.publish("/new", &["Two"]);
    let list = r#"<opml><body><outline text="Outer"><outline text="R & D">
        <outline text="Private name" xmlUrl=" SITE/new "/><outline xmlUrl="SITE/new"/></outline></outline>
        <outline xmlUrl="SITE/known"/><outline text="Old" xmlUrl="gopher://news.example/"/><outline text="More" xmlUrl="SITE/more"/>"#;
    let report = scene.import(list.replace("SITE", &scene.site.url(""))).await;
    assert_eq!([&report["added"], &report["known"]], [1, 2]);
    assert_eq!(
        report["skipped"][0],
        json!({"name": "Old", "reason": "Only http and https addresses can be followed."})
    );
    assert_eq!(report["skipped"][1]["name"], "More");
    assert!(scene.site.requests("/new").is_empty());

    let waiting = async || scene.alice.api.get("/api/v1/opml/progress").await.json()["waiting"].clone();
    assert_eq!(waiting().await, 1);
    scene.refresh(Scope::Due).await;
    assert_eq!(waiting().await, 0);
    assert_eq!(scene.alice.api.titles("folder=R+%26+D").await, ["Two"]);

    let bob = scene.world.person("bob").await;
    assert_eq!(bob.api.get(&scene.follow_as(&bob, "/new").await).await.json()["title"], "News");
    scene.alice.api.send("POST", "/api/v1/opml", None, "<html>").await.expect(400);
}

async fn an_export_imports_as_the_same_list(database: Database) {
    let scene = Scene::new(database).await;
    let feed = scene.follow("/1", &["One"]).await;
    scene.follow("/2", &["Two"]).await;
    let markup = "\"/><outline xmlUrl=\"x\"> &amp; 日本";
    scene.alice.api.send_json("PATCH", &feed, json!({"title": markup, "folder": markup})).await.expect(200);
    let exported = scene.world.run(&["feed", "export", "--user", "alice"]).success();
    assert_eq!(scene.alice.browser.get("/feeds/export").await.text(), exported);

    let (bob, file) = (scene.world.person("bob").await, scene.world.folder.path().join("feeds.opml"));
    std::fs::write(&file, format!("\u{feff}{}", exported.replace('\n', "\r\n"))).unwrap();
    let printed = scene.world.run(&["feed", "import", "--user", "bob", file.to_str().unwrap()]).success();
    assert_eq!(printed, "Added 2, already known 0, skipped 0.\n");
    assert_eq!(bob.api.get("/api/v1/feeds").await.json()["feeds"], json!(scene.feeds().await));
}

/// No job runs in this deployment, so the real addresses are never asked.
async fn starters_are_followed_only_when_ticked(database: Database) {
    let scene = Scene::new(database).await;
    let starters = scene.alice.api.get("/api/v1/starter-feeds").await.json();
    assert!(scene.alice.browser.get("/feeds").await.text().contains("Hacker News"));
    assert_eq!(scene.world.app.feeds.backlog().await.unwrap(), 0);

    let ticked = [("url", starters[0]["url"].as_str().unwrap()), ("url", "http://127.0.0.1:1/")];
    scene.alice.browser.post_form("/feeds/starters", &ticked).await.expect(303);
    let [feed] = scene.feeds().await.try_into().unwrap();
    assert_eq!(feed["title"], "ITmedia AI+");
}
