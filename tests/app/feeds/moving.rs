//! Feeds that redirect.

use axum::http::StatusCode;
use kawaraban::feeds::Scope;
use serde_json::json;

use super::{Scene, rss};
use crate::support::{Database, Site};

on_both_databases!(
    only_a_permanent_redirect_to_a_feed_changes_the_address,
    moving_onto_a_known_feed_keeps_each_followers_articles_and_marks_to_themselves,
    a_feed_cannot_pass_its_entries_off_as_anothers_by_redirecting,
    neither_a_redirect_nor_a_pages_link_earns_an_exception,
);

fn redirect(scene: &Scene, path: &str, status: u16, to: &str) {
    scene.site.answer(path, (StatusCode::from_u16(status).unwrap(), [("location", to.to_owned())]));
}

async fn only_a_permanent_redirect_to_a_feed_changes_the_address(database: Database) {
    let scene = Scene::new(database).await;
    scene.follow("/0", &["One"]).await;
    scene.site.put("/parked", "text/html", "<html>For sale");
    for (from, status, to, expected) in [
        ("/0", 302, "/1", "/0"),
        ("/0", 307, "/1", "/0"),
        ("/0", 301, "/parked", "/0"),
        ("/0", 301, "/1", "/1"),
        ("/1", 308, "/2", "/2"),
    ] {
        if to != "/parked" {
            scene.publish(to, &["One"]);
        }
        redirect(&scene, from, status, to);
        scene.refresh(Scope::All).await;
        assert_eq!(scene.feeds().await[0]["url"], scene.site.url(expected), "{status} to {to}");
    }
    assert_eq!(scene.import(scene.opml(["/1"])).await["known"], 1);
    assert_eq!(scene.alice.api.titles("").await, ["One"]);
}

async fn moving_onto_a_known_feed_keeps_each_followers_articles_and_marks_to_themselves(database: Database) {
    let scene = Scene::new(database).await;
    let bob = scene.world.person("bob").await;
    let old = scene.follow("/old", &["Shared", "Planted"]).await;
    scene.publish("/new", &["Fresh", "Shared"]);
    scene.follow_as(&bob, "/new").await;
    scene.alice.api.send_json("PATCH", &old, json!({"title": "Mine", "folder": "Rust"})).await.expect(200);
    scene.alice.api.send("POST", "/api/v1/sweeps", None, "").await.expect(200);

    let shared = format!("/api/v1/articles/{}", scene.alice.api.articles("").await[0]["id"]);
    scene.alice.api.send_json("PATCH", &shared, json!({"starred": true})).await.expect(200);

    redirect(&scene, "/old", 301, "/new");
    scene.refresh(Scope::All).await;
    let [feed] = scene.feeds().await.try_into().unwrap();
    assert_eq!([&feed["url"], &feed["title"], &feed["folder"]], [&*scene.site.url("/new"), "Mine", "Rust"]);
    assert_eq!(scene.alice.api.titles("unread=true").await, ["Fresh"]);
    assert_eq!(bob.api.titles("").await, ["Fresh", "Shared"]);
    scene.world.app.prune().await.unwrap();
    assert_eq!(scene.alice.api.titles("folder=Rust").await, ["Fresh", "Shared", "Planted"]);
    assert_eq!(scene.alice.api.titles("view=starred").await, ["Shared"]);
    assert_eq!(scene.import(scene.opml(["/old"])).await["known"], 1);
}

async fn a_feed_cannot_pass_its_entries_off_as_anothers_by_redirecting(database: Database) {
    let scene = Scene::new(database).await;
    scene.serve("/famous", rss(&["Real"]), "\"same\"");
    scene.serve("/impostor", rss(&["Forged"]), "\"same\"");
    scene.follow_as(&scene.alice, "/impostor").await;
    redirect(&scene, "/impostor", 301, "/famous");
    scene.refresh(Scope::All).await;

    let bob = scene.world.person("bob").await;
    bob.api.send("POST", "/api/v1/opml", None, scene.opml(["/famous"])).await.expect(200);
    assert_eq!(bob.api.titles("").await, ["Real"]);
}

async fn neither_a_redirect_nor_a_pages_link_earns_an_exception(database: Database) {
    let inside = Site::start_on("127.0.0.2").await;
    inside.answer("/feed", rss(&["Private"]));
    let scene = Scene::with_options(database, &[&inside.allow()]).await;
    scene.follow("/feed", &["One"]).await;
    redirect(&scene, "/feed", 301, &inside.url("/feed"));
    assert_eq!(scene.refresh(Scope::All).await.failed, 1);

    let page = format!("<link rel=alternate type=application/rss+xml href={}>", inside.url("/feed"));
    scene.site.put("/", "text/html", page);
    for choice in [None, Some(inside.url("/feed"))] {
        let wish = json!({"url": scene.site.url("/"), "choice": choice});
        let refused = scene.alice.api.send_json("POST", "/api/v1/feeds", wish).await.expect(400);
        assert_eq!(refused.json()["error"]["code"], "feed-refused");
    }
    assert!(inside.requests("/feed").is_empty());
}
