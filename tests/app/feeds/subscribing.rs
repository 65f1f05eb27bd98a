//! Following, filing and leaving feeds.

use kawaraban::feeds::Address;
use serde_json::{Value, json};

use super::{Scene, rss};
use crate::support::{Answer, Database};

on_both_databases!(
    a_sites_address_leads_to_its_feeds,
    a_site_that_declares_no_feed_is_tried_at_the_usual_places,
    what_cannot_be_followed_is_refused_with_its_cause_and_leaves_nothing,
    the_charset_in_the_header_is_heeded,
    feeds_are_renamed_and_filed_for_one_person_only,
    nobody_else_can_see_or_change_a_subscription,
    the_commands_add_list_inspect_and_remove,
);

async fn add(scene: &Scene, wish: Value) -> Answer {
    scene.alice.api.send_json("POST", "/api/v1/feeds", wish).await
}

#[test]
fn addresses_are_taken_as_people_type_them() {
    for typed in [
        "https://news.example/feed",
        "\u{3000} https://NEWS.example/feed#top\r\n",
        "<https://news.example/feed>",
        "news.example/feed",
        "news.example:443/feed",
        "//news.example/feed",
        "feed://news.example/feed",
        "feed:https://news.example/feed",
    ] {
        assert_eq!(Address::parse(typed).unwrap().url.as_str(), "https://news.example/feed", "{typed}");
    }
    assert!(Address::parse("https://news.example/").unwrap().fallback.is_none());
    for typed in [
        "",
        "two words",
        "/feed",
        "file:///feed.xml",
        "javascript:alert(1)",
        "https://me:secret@news.example/",
    ] {
        assert!(Address::parse(typed).is_err(), "{typed}");
    }
}

async fn a_sites_address_leads_to_its_feeds(database: Database) {
    let scene = Scene::new(database).await;
    let links = ["dead", "posts", "comments"]
        .map(|name| format!("<link rel=alternate type=application/rss+xml href={name}>"));
    scene.site.put("/blog/", "text/html", format!("<!DOCTYPE html><html><head>{}</head>", links.concat()));
    scene.publish("/blog/posts", &["Post"]);
    scene.publish("/blog/comments", &["Comment"]);
    let typed = format!(" {}/blog/ ", scene.site.address);

    let added = add(&scene, json!({"url": typed})).await.expect(201).json();
    assert_eq!((&added["url"], &added["title"]), (&json!(scene.site.url("/blog/posts")), &json!("News")));
    add(&scene, json!({"url": typed})).await.expect(200);
    assert_eq!(scene.alice.api.titles("").await, ["Post"]);

    add(&scene, json!({"url": typed, "choice": added["others"][0]["url"]})).await.expect(201);
    assert_eq!(scene.alice.api.titles("").await, ["Comment", "Post"]);
}

async fn a_site_that_declares_no_feed_is_tried_at_the_usual_places(database: Database) {
    let scene = Scene::new(database).await;
    scene.site.put("/me", "text/html", "<html><body>Hello");
    scene.publish("/me/index.xml", &["Post"]);
    let added = add(&scene, json!({"url": scene.site.url("/me")})).await.expect(201).json();
    assert_eq!(added["url"], scene.site.url("/me/index.xml"));

    scene.site.put("/blog/post", "text/html", "<html><body>Hello");
    scene.publish("/rss", &["Post"]);
    let added = add(&scene, json!({"url": scene.site.url("/blog/post")})).await.expect(201).json();
    assert_eq!(added["url"], scene.site.url("/rss"));
}

async fn what_cannot_be_followed_is_refused_with_its_cause_and_leaves_nothing(database: Database) {
    let scene = Scene::with_options(database, &["--feeds-per-person=1"]).await;
    scene.follow("/first", &["One"]).await;
    scene.publish("/second", &["Two"]);
    scene.site.put("/page", "text/html", "<html><body>Hello");
    for (url, cause) in [
        (scene.site.url("/missing"), "nothing at this address"),
        (scene.site.url("/page"), "points to no feed"),
        (scene.site.url("/second"), "at most 1 feeds"),
        ("http://127.0.0.1:1/feed".to_owned(), "--allow-destination 127.0.0.1:1"),
    ] {
        let refused = add(&scene, json!({"url": url})).await.expect(400).text();
        assert!(refused.contains(cause), "{refused}");
    }
    assert_eq!((scene.feeds().await.len(), scene.alice.api.titles("").await.len()), (1, 1));
}

async fn the_charset_in_the_header_is_heeded(database: Database) {
    let scene = Scene::new(database).await;
    let bytes = encoding_rs::SHIFT_JIS.encode(&rss(&["①髙"])).0.into_owned();
    scene.site.put("/feed", "text/xml; Charset=\"Shift_JIS\"", bytes);
    scene.follow_as(&scene.alice, "/feed").await;
    assert_eq!(scene.alice.api.titles("").await, ["①髙"]);
}

async fn feeds_are_renamed_and_filed_for_one_person_only(database: Database) {
    let scene = Scene::new(database).await;
    let (api, bob) = (&scene.alice.api, scene.world.person("bob").await);
    let (first, second) = (scene.follow("/1", &["One"]).await, scene.follow("/2", &["Two"]).await);
    scene.follow_as(&bob, "/1").await;
    api.send_json("PATCH", &first, json!({"title": " My\0 name ", "folder": "A"})).await.expect(200);
    api.send_json("PATCH", &second, json!({"folder": "B"})).await.expect(200);
    api.send_json("PATCH", &second, json!({"folder": "x".repeat(201)})).await.expect(400);
    assert_eq!(api.get(&first).await.json()["title"], "My name");
    assert_eq!(bob.api.get(&first).await.json()["title"], "News");

    let rename = async |name: &str, new: &str| {
        api.send_json("PATCH", "/api/v1/folders", json!({"name": name, "new_name": new})).await
    };
    rename("A", "B").await.expect(204);
    assert_eq!(api.get("/api/v1/unread").await.json()["folders"], json!([{"name": "B", "unread": 2}]));
    rename("A", "C").await.expect(404);
    rename("B", "").await.expect(204);
    let feed = api.send_json("PATCH", &first, json!({"title": ""})).await.json();
    assert_eq!([&feed["title"], &feed["folder"]], ["News", ""]);
}

async fn nobody_else_can_see_or_change_a_subscription(database: Database) {
    let scene = Scene::new(database).await;
    let (bob, visitor) = (scene.world.person("bob").await, scene.world.visitor());
    let feed = scene.follow("/s3cret", &["One"]).await;
    scene.alice.api.send_json("PATCH", &feed, json!({"folder": "A"})).await.expect(200);
    let before = scene.feeds().await;

    for (method, path, body) in [
        ("GET", feed.clone(), json!({})),
        ("PATCH", feed.clone(), json!({"title": "x"})),
        ("DELETE", feed.clone(), json!({})),
        ("POST", format!("{feed}/refresh"), json!({})),
        ("PATCH", "/api/v1/folders".to_owned(), json!({"name": "A", "new_name": "B"})),
    ] {
        bob.api.send_json(method, &path, body.clone()).await.expect(404);
        visitor.send_json(method, &path, body).await.expect(401);
    }
    let page = feed.replace("/api/v1", "");
    bob.browser.get(&page).await.expect(404);
    for path in [page.clone(), format!("{page}/refresh"), format!("{page}/remove")] {
        bob.browser.post_form(&path, &[("title", "x")]).await.expect(404);
        assert_eq!(visitor.post_form(&path, &[]).await.header("location"), "/login");
    }
    bob.browser.post_form("/feeds/folders", &[("name", "A"), ("new_name", "B")]).await.expect(404);
    for path in
        ["/feeds", "/feeds/export", "/feeds/apps", "/api/v1/feeds", "/api/v1/opml", "/api/v1/opml/progress"]
    {
        assert!(!bob.browser.get(path).await.expect(200).text().contains("s3cret"));
        assert_ne!(visitor.get(path).await.status, 200);
    }
    for path in [
        "/feeds",
        "/feeds/starters",
        "/feeds/import",
        "/feeds/apps",
        "/api/v1/feeds",
        "/api/v1/opml",
        "/api/v1/private-feed",
    ] {
        let refused = visitor.post_form(path, &[]).await;
        assert!(refused.status == 401 || refused.header("location") == "/login");
    }
    assert_eq!(scene.feeds().await, before);
}

async fn the_commands_add_list_inspect_and_remove(database: Database) {
    let scene = Scene::new(database).await;
    let (world, url) = (&scene.world, scene.site.url("/feed"));
    let document = "<rss><channel><title>News</title><item><title>One</title><link>/1</link>\
                    <pubDate>Mon, 28 Dec 2026 18:00:00 JST</pubDate></item></channel></rss>";
    scene.site.answer("/feed", document);
    let file = world.folder.path().join("feed.xml");
    std::fs::write(&file, document).unwrap();
    let entry = json!({"title": "One", "url": scene.site.url("/1"), "published": "2026-12-28T09:00:00Z", "image": null});
    for words in [
        &["feed", "inspect", &url][..],
        &["feed", "inspect", "--file", file.to_str().unwrap(), "--url", &url],
    ] {
        let printed: Value = serde_json::from_str(&world.run(words).success()).unwrap();
        assert_eq!(printed, json!({"title": "News", "entries": [entry]}));
    }

    assert_eq!(
        world.run(&["feed", "add", "--user", "alice", "--folder", "A", &url]).success(),
        "Now following News.\n"
    );
    assert_eq!(world.run(&["feed", "list", "--user", "alice"]).success(), format!("1\tNews\tA\t{url}\t\n"));
    assert_eq!(world.run(&["feed", "add", "--user", "alice", &scene.site.url("/missing")]).code, 1);
    scene.site.answer("/feed", "");
    assert_eq!(
        world.run(&["feed", "refresh", "--all"]).success(),
        "Feeds polled: 1. Failed: 1. New articles: 0.\n"
    );
    world.run(&["feed", "remove", "--user", "alice", "1"]).success();
    assert!(scene.feeds().await.is_empty());
}
