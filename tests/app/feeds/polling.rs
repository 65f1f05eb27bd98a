//! When a feed is asked, and what comes of each kind of answer.

use axum::http::StatusCode;
use kawaraban::clock::{HOUR, MINUTE, timestamp};
use kawaraban::feeds::Scope;

use super::{Scene, rss};
use crate::support::Database;

on_both_databases!(
    an_unchanged_feed_is_asked_with_its_validators_and_a_changed_one_adds_only_what_is_new,
    the_interval_follows_how_often_the_feed_posts,
    the_interval_is_no_shorter_than_the_publisher_asks,
    failures_back_off_are_told_in_words_and_end_with_a_success,
    retry_after_is_obeyed_by_every_way_of_refreshing,
    a_gone_feed_is_left_alone_until_somebody_asks_for_it,
    a_document_that_cannot_be_read_leaves_the_validators_as_they_were,
    a_feed_that_nobody_follows_is_not_polled_and_comes_back_whole,
);

async fn an_unchanged_feed_is_asked_with_its_validators_and_a_changed_one_adds_only_what_is_new(
    database: Database,
) {
    let scene = Scene::new(database).await;
    let date = "Mon, 28 Dec 2026 09:00:00 GMT";
    scene.site.answer("/feed", ([("etag", "W/\"1\""), ("last-modified", date)], rss(&["One"])));
    scene.follow_as(&scene.alice, "/feed").await;
    scene.site.answer("/feed", StatusCode::NOT_MODIFIED);
    for poll in 1..=2 {
        assert_eq!(scene.refresh(Scope::All).await.failed, 0);
        let asked = &scene.site.requests("/feed")[poll];
        assert_eq!([&asked["if-none-match"], &asked["if-modified-since"]], ["W/\"1\"", date]);
    }
    scene.publish("/feed", &["Two", "One"]);
    assert_eq!(scene.refresh(Scope::All).await.new_articles, 1);
    assert_eq!(scene.alice.api.titles("").await, ["Two", "One"]);
}

async fn the_interval_follows_how_often_the_feed_posts(database: Database) {
    let scene = Scene::new(database).await;
    for (path, gap) in [("/busy", 10 * MINUTE), ("/steady", 8 * HOUR), ("/quiet", 500 * HOUR)] {
        let dates = (1..=20).map(|post| timestamp(scene.world.clock.now() - post * gap));
        let items = String::from_iter(
            dates.map(|date| format!("<item><title>{date}</title><pubDate>{date}</pubDate></item>")),
        );
        scene.serve(path, format!("<rss><channel>{items}</channel></rss>"), "\"1\"");
        scene.follow_as(&scene.alice, path).await;
    }
    let polls = || ["/busy", "/steady", "/quiet"].map(|path| scene.site.requests(path).len() - 1);
    for (minutes, expected) in
        [(14, [0, 0, 0]), (1, [1, 0, 0]), (104, [2, 0, 0]), (1, [2, 1, 0]), (240, [3, 2, 1])]
    {
        scene.polled_after(minutes).await;
        assert_eq!(polls(), expected);
    }
}

async fn the_interval_is_no_shorter_than_the_publisher_asks(database: Database) {
    let scene = Scene::new(database).await;
    scene.site.answer("/ttl", rss(&["a"]).replace("<channel>", "<channel><ttl>600</ttl>"));
    scene
        .site
        .answer("/cached", ([("cache-control", "public, max-age=39600"), ("age", "3600")], rss(&["b"])));
    scene.site.answer("/for-ever", ([("cache-control", "max-age=31536000")], rss(&["c"])));
    for path in ["/ttl", "/cached", "/for-ever"] {
        scene.follow_as(&scene.alice, path).await;
    }
    for (minutes, expected) in [(599, 0), (1, 2), (599, 0), (1, 2), (240, 1)] {
        assert_eq!(scene.polled_after(minutes).await, expected);
    }
}

async fn failures_back_off_are_told_in_words_and_end_with_a_success(database: Database) {
    let scene = Scene::new(database).await;
    let feed = scene.follow("/feed", &["One"]).await;
    scene.site.answer("/feed", StatusCode::BAD_GATEWAY);
    assert_eq!(scene.refresh(Scope::All).await.failed, 1);
    for wait in [15, 30, 60, 120, 240, 480, 960, 1440, 1440] {
        assert_eq!(
            (scene.polled_after(wait - 1).await, scene.polled_after(1).await),
            (0, 1),
            "{wait} minutes"
        );
    }
    assert_eq!(scene.feeds().await[0]["error"], "The site is having trouble (HTTP 502).");
    let in_japanese = scene.alice.api.with_header("accept-language", "ja").get(&feed).await.json();
    assert_eq!(in_japanese["error"], "サイトで障害が起きています（HTTP 502）。");

    scene.publish("/feed", &["One"]);
    assert_eq!(scene.polled_after(1440).await, 1);
    assert!(scene.feeds().await[0]["error"].is_null());
}

async fn retry_after_is_obeyed_by_every_way_of_refreshing(database: Database) {
    let scene = Scene::new(database).await;
    let feed = scene.follow("/feed", &["One"]).await;
    scene.site.answer("/feed", (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "7200")]));
    scene.refresh(Scope::All).await;

    scene.world.run(&["feed", "refresh", "--all"]).success();
    scene.alice.api.send("POST", &format!("{feed}/refresh"), None, "").await.expect(400);
    assert_eq!(scene.polled_after(119).await, 0);
    assert_eq!(scene.site.requests("/feed").len(), 2);
    assert_eq!(scene.polled_after(2).await, 1);
    assert_eq!(scene.site.requests("/feed").len(), 3);
}

async fn a_gone_feed_is_left_alone_until_somebody_asks_for_it(database: Database) {
    let scene = Scene::new(database).await;
    let feed = scene.follow("/feed", &["One"]).await;
    scene.site.answer("/feed", StatusCode::GONE);
    scene.refresh(Scope::All).await;
    assert_eq!((scene.polled_after(100_000).await, scene.refresh(Scope::All).await.polled), (0, 0));
    assert!(scene.feeds().await[0]["next_check"].is_null());
    assert_eq!(scene.alice.api.titles("").await, ["One"]);

    scene.publish("/feed", &["Two"]);
    scene.alice.api.send("POST", &format!("{feed}/refresh"), None, "").await.expect(200);
    assert_eq!(scene.polled_after(1440).await, 1);
}

async fn a_document_that_cannot_be_read_leaves_the_validators_as_they_were(database: Database) {
    let scene = Scene::new(database).await;
    scene.follow("/feed", &["One"]).await;
    scene.serve("/feed", "<html><body>Back soon".to_owned(), "\"next\"");
    scene.refresh(Scope::All).await;
    assert_eq!(scene.feeds().await[0]["error"], "The document is not an RSS, Atom or JSON feed.");

    let whole = rss(&["Three", "Two", "One"]);
    scene.serve("/feed", whole[..whole.find("Two").unwrap()].to_owned(), "\"next\"");
    assert_eq!(scene.refresh(Scope::All).await.new_articles, 1);
    assert!(scene.feeds().await[0]["error"].as_str().unwrap().contains("breaks off partway"));
    scene.serve("/feed", whole, "\"next\"");
    assert_eq!(scene.refresh(Scope::All).await.new_articles, 1);
    assert_eq!(scene.alice.api.titles("").await.len(), 3);
}

async fn a_feed_that_nobody_follows_is_not_polled_and_comes_back_whole(database: Database) {
    let scene = Scene::new(database).await;
    let feed = scene.follow("/feed", &["Two", "One"]).await;
    let starred = format!("/api/v1/articles/{}", scene.alice.api.articles("").await[0]["id"]);
    scene.alice.api.send_json("PATCH", &starred, serde_json::json!({"starred": true})).await.expect(200);
    scene.alice.api.send("DELETE", &feed, None, "").await.expect(204);
    assert_eq!(scene.refresh(Scope::All).await.polled, 0);
    assert_eq!(scene.world.app.prune().await.unwrap(), 1);

    scene.import(scene.opml(["/feed"])).await;
    scene.refresh(Scope::Due).await;
    assert_eq!(scene.alice.api.titles("").await.len(), 2);
}
