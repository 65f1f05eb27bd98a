//! What each kind of page and image makes of an article.

use axum::http::StatusCode;
use axum::response::Redirect;
use feed_parser::Entry;
use kawaraban::clock::{DAY, timestamp};

use super::scene::{HOUR, RED, Scene, linking, png, with_image};
use crate::support::Database;

on_both_databases!(
    each_outcome_gets_its_state_and_only_failures_are_asked_again,
    an_article_that_arrives_old_costs_no_page_request,
    an_exception_covers_only_the_feeds_own_origin,
    refused_articles_can_be_reopened_after_the_policy_changes,
);

async fn each_outcome_gets_its_state_and_only_failures_are_asked_again(database: Database) {
    let scene = Scene::new(database).await;
    let site = &scene.site;
    for status in [202, 403, 410, 429, 500] {
        site.answer(&format!("/{status}"), StatusCode::from_u16(status).unwrap());
    }
    site.put("/broken.png", "image/png", png(64, 32, RED)[..60].to_vec());
    site.put("/huge.png", "image/png", [png(64, 32, RED), vec![0; 10 << 20]].concat());
    site.put("/paper", "application/pdf", "%PDF");
    site.put("/challenge", "text/html", "<title>Just a moment...</title>");
    site.answer("/inward", Redirect::temporary("http://nas.lan/"));
    site.answer("/moved", Redirect::permanent("http://other.example/deep/page"));
    site.put("/deep/near.png", "image/png", png(64, 32, [0, 0, 0]));
    scene.page("/deep/page", &["near.png"]);
    scene.page("/good", &["/red.png"]);
    scene.page("/second", &["/broken.png", "http://nas.lan/a.png", "/500", "/red.png"]);
    scene.page("/bare", &[]);
    scene.page("/broken", &["/broken.png", "http://nas.lan/a.png"]);
    scene.page("/huge", &["/huge.png"]);
    scene.page("/private", &["http://nas.lan/a.png"]);
    scene.page("/busy", &["/broken.png", "/500"]);
    let cases = [
        (linking("/good"), "stored"),
        (linking("/moved"), "stored"),
        (linking("/second"), "stored"),
        (with_image("http://b.example/unasked", "/red.png"), "stored"),
        (with_image("http://c.example/good", "/broken.png"), "stored"),
        (Entry { url: None, ..linking("/no-link") }, "absent no-link"),
        (linking("/bare"), "absent no-image"),
        (linking("/broken"), "absent unusable-image"),
        (linking("/huge"), "absent unusable-image"),
        (linking("/paper"), "absent not-html"),
        (linking("/404"), "absent gone"),
        (linking("/410"), "absent gone"),
        (linking("http://nas.lan/"), "refused guard"),
        (linking("/inward"), "refused guard"),
        (linking("/private"), "refused guard"),
        (linking("/202"), "failed turned-away"),
        (linking("/403"), "failed turned-away"),
        (linking("/429"), "failed turned-away"),
        (linking("/challenge"), "failed turned-away"),
        (linking("/500"), "failed server-error"),
        (linking("/busy"), "failed server-error"),
        (linking("http://nowhere.invalid/"), "failed dns"),
    ];
    scene.publish(cases.iter().map(|(entry, _)| entry.clone())).await;
    assert_eq!(scene.world.app.thumbnails.backlog().await.unwrap(), 22);
    scene.fetch().await;
    for (entry, expected) in &cases {
        assert_eq!(scene.states(&entry.title).await, [*expected], "{}", entry.title);
    }
    // Three articles name news.example's picture, and one names c.example's.
    assert_eq!((scene.requests("/unasked"), scene.requests("/red.png")), (0, 2));
    assert!(
        scene.web.dialled.lock().unwrap().iter().all(|address| address.to_string() == "93.184.216.34:80")
    );

    assert_eq!((scene.fetch().await, scene.retry_after(6 * HOUR).await), (0, 7));
    assert_eq!(["/bare", "/private", "/410", "/403"].map(|path| scene.requests(path)), [1, 1, 1, 2]);
}

async fn an_article_that_arrives_old_costs_no_page_request(database: Database) {
    let scene = Scene::new(database).await;
    let aged = |days: i64, entry| Entry {
        published: Some(timestamp(scene.world.clock.now() - days * DAY)),
        ..entry
    };
    let old = [linking("/old"), with_image("/own", "/red.png"), with_image("/lost", "/lost.png")];
    scene.publish(old.map(|entry| aged(8, entry)).into_iter().chain([aged(6, linking("/recent"))])).await;
    scene.fetch().await;
    assert_eq!(["/old", "/own", "/lost", "/recent"].map(|path| scene.requests(path)), [0, 0, 0, 1]);
    assert_eq!(scene.states("/old").await, ["exhausted too-old"]);
    assert_eq!(scene.states("/own").await, ["stored"]);
    assert_eq!(scene.states("/lost").await, ["exhausted gone"]);
}

async fn an_exception_covers_only_the_feeds_own_origin(database: Database) {
    let scene = Scene::with_options(database, &["--allow-destination=192.168.1.0/24:1200"]).await;
    let (own, neighbour) = ("http://hub.lan:1200/post", "http://nas.lan:1200/post");
    scene.page("/post", &["/red.png"]);
    scene
        .world
        .publish(scene.follow_at("http://hub.lan:1200/feed").await, [linking(own), linking(neighbour)])
        .await;
    scene.publish([linking(own)]).await;
    scene.fetch().await;

    // A feed that came to this address by a stranger's redirect was not chosen by anyone.
    let redirected = scene.follow_at("http://hub.lan:1200/moved").await;
    let sql = "UPDATE feeds SET chosen_url = 'http://news.example/feed' WHERE id = ?1";
    scene.world.app.base.db.write(|tx| tx.change(sql, kawaraban::params![redirected])).await.unwrap();
    scene.world.publish(redirected, [linking(own)]).await;
    scene.fetch().await;

    assert_eq!(scene.states(own).await, ["stored", "refused guard", "refused guard"]);
    assert_eq!(scene.states(neighbour).await, ["refused guard"]);
    assert_eq!(scene.requests("/post"), 1);
}

async fn refused_articles_can_be_reopened_after_the_policy_changes(database: Database) {
    let scene = Scene::new(database).await;
    let (world, link) = (&scene.world, scene.site.url("/post"));
    scene.page("/post", &["/red.png"]);
    world.publish(scene.follow_at(&scene.site.url("/feed")).await, [linking(&link)]).await;
    world.run(&["thumbnails", "fetch"]).success();
    world.run(&["thumbnails", "fetch", &scene.site.allow()]).success();
    assert_eq!((scene.states(&link).await, scene.requests("/post")), (vec!["refused guard".to_owned()], 0));

    assert_eq!(world.run(&["thumbnails", "reopen"]).success(), "Articles reopened: 1\n");
    world.run(&["thumbnails", "fetch", &scene.site.allow()]).success();
    assert_eq!(
        world.run(&["thumbnails", "status", "--json"]).success().trim(),
        r#"{"pending":0,"stored":1,"absent":0,"refused":0,"failed":0,"exhausted":0}"#
    );
}
