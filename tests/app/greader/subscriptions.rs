//! Managing feeds and folders from an app.

use serde_json::json;

use super::{ReaderApp, column};
use crate::feeds::Scene;
use crate::support::Database;

on_both_databases!(an_app_subscribes_files_renames_and_unsubscribes);

async fn an_app_subscribes_files_renames_and_unsubscribes(database: Database) {
    let scene = Scene::new(database).await;
    let app = ReaderApp::new(&scene.world, &scene.alice);
    let listed = async || app.get("subscription/list?output=json").await["subscriptions"].clone();
    scene.publish("/1", &["One"]);
    scene.publish("/2", &["Two"]);
    let by_address = format!("feed/{}", scene.site.url("/2"));

    let added = app.post("subscription/quickadd", &[("quickadd", &scene.site.url("/1"))]).await.json();
    assert_eq!([&added["numResults"], &added["streamId"]], [&json!(1), &json!("feed/1")]);
    assert_eq!(
        app.post("subscription/quickadd", &[("quickadd", &scene.site.url("/none"))]).await.json()["numResults"],
        0
    );
    app.change(
        "subscription/edit",
        &[("ac", "subscribe"), ("s", &by_address), ("t", "Second"), ("a", "user/-/label/A/B")],
    )
    .await;
    app.change(
        "subscription/edit",
        &[("ac", "edit"), ("s", "feed/1"), ("t", "First"), ("a", "user/-/label/A/B")],
    )
    .await;
    assert_eq!(column(&listed().await, "title"), ["First", "Second"]);

    app.change("rename-tag", &[("s", "user/-/label/A/B"), ("dest", "user/-/label/技術")]).await;
    app.change("subscription/edit", &[("ac", "edit"), ("s", "feed/1"), ("r", "user/-/label/技術")]).await;
    assert_eq!(app.titles("user/-/label/%E6%8A%80%E8%A1%93").await, ["Two"]);
    assert_eq!(column(&listed().await[1]["categories"], "label"), ["技術"]);
    app.change("disable-tag", &[("s", "user/-/label/技術")]).await;
    assert_eq!(listed().await[1]["categories"], json!([]));

    app.change("subscription/edit", &[("ac", "unsubscribe"), ("s", "feed/1"), ("s", &by_address)]).await;
    app.0.send("POST", "/reader/api/0/subscription/import", None, scene.opml(["/3"])).await.expect(200);
    assert_eq!(column(&listed().await, "url"), [scene.site.url("/3")]);
}
