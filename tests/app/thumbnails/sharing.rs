//! What articles share, and what one feed can never do to another.

use axum::http::StatusCode;
use feed_parser::Entry;

use super::scene::{HOUR, Scene, linking, png, url, with_image};
use crate::support::Database;

on_both_databases!(
    a_public_url_in_several_feeds_is_requested_once,
    a_feed_cannot_choose_another_feeds_picture,
    a_picture_on_three_pages_of_a_site_is_its_logo_and_is_stored_once,
);

async fn a_public_url_in_several_feeds_is_requested_once(database: Database) {
    let scene = Scene::new(database).await;
    let carry = async |feed: &str, link: &str| {
        let feed = scene.world.follow(&scene.reader, feed).await;
        scene.world.publish(feed, [Entry { title: "shared".into(), ..linking(link) }]).await;
    };
    scene.site.answer("/post", StatusCode::BAD_GATEWAY);
    carry("first", "/post").await;
    carry("second", "/post?utm_source=second#top").await;
    scene.fetch().await;
    carry("third", "/post").await;
    scene.fetch().await;
    assert_eq!(
        (scene.requests("/post"), scene.states("shared").await),
        (1, vec!["failed server-error".to_owned(); 3])
    );

    scene.page("/post", &["/red.png"]);
    scene.retry_after(6 * HOUR).await;
    carry("fourth", "/post").await;
    scene.fetch().await;
    assert_eq!((scene.requests("/post"), scene.states("shared").await), (2, vec!["stored".to_owned(); 4]));
}

async fn a_feed_cannot_choose_another_feeds_picture(database: Database) {
    let scene = Scene::new(database).await;
    let (world, hostile) = (&scene.world, scene.world.follow(&scene.reader, "hostile").await);
    scene.page("/honest", &[]);
    scene.page("/forged", &["/red.png"]);
    scene.publish([linking("/honest")]).await;
    world.publish(hostile, [linking("/honest")]).await;
    assert_eq!(scene.states("/honest").await, ["pending", "pending"]);

    world.publish(hostile, [Entry { url: Some(url("/forged")), ..linking("/honest") }]).await;
    world.publish(world.follow(&scene.reader, "own image").await, [with_image("/honest", "/red.png")]).await;
    scene.fetch().await;
    assert_eq!(scene.states("/honest").await, ["absent no-image", "stored", "stored"]);
}

async fn a_picture_on_three_pages_of_a_site_is_its_logo_and_is_stored_once(database: Database) {
    let scene = Scene::new(database).await;
    scene.page("/post", &["/red.png"]);
    scene.site.put("/photo.png", "image/png", png(64, 32, [0, 90, 0]));
    let others = [linking("http://other.example/post"), with_image("/unique", "/photo.png")];
    scene.publish(others.into_iter().chain(["/post?1", "/post?2"].map(linking))).await;
    scene.world.publish(scene.world.follow(&scene.reader, "another").await, [linking("/post?0")]).await;
    scene.fetch().await;
    assert_eq!(scene.states("/post?1").await, ["stored"]);

    scene.publish([linking("/post?3")]).await;
    scene.fetch().await;
    for (link, state) in
        [("/post?1", "stored logo"), ("/post?3", "stored logo"), ("/post?0", "stored"), ("/unique", "stored")]
    {
        assert_eq!(scene.states(link).await, [state], "{link}");
    }
    scene.world.app.prune().await.unwrap();
    assert_eq!(scene.pictures().await, 2);

    scene.world.clock.advance(91 * 24 * HOUR);
    scene.world.app.prune().await.unwrap();
    assert_eq!(scene.pictures().await, 0);
}
