//! The retry budget, on a clock that the tests move.

use std::time::Duration;

use axum::http::StatusCode;
use kawaraban::clock;
use kawaraban::jobs::schedule::claim_run;
use kawaraban::thumbnails::Thumbnails;

use super::scene::{HOUR, Scene, linking, with_image};
use crate::support::{Database, World, eventually};

on_both_databases!(
    retries_come_six_to_nine_hours_apart_and_three_tries_is_all,
    retries_keep_within_the_articles_first_hour_and_seventh_day,
    a_run_takes_fifty_and_two_nodes_never_try_one_article_twice,
    a_try_that_dies_is_still_counted,
    a_retry_asks_only_for_what_failed,
    a_pause_binds_feeds_and_thumbnails_alike_across_commands,
    retry_after_is_obeyed_by_every_process_and_spends_no_other_articles_try,
);

async fn failing(database: Database, options: &[&str]) -> Scene {
    let scene = Scene::with_options(database, options).await;
    scene.site.answer("/down", StatusCode::BAD_GATEWAY);
    scene
}

/// Shares the database and nothing else.
fn another_node(scene: &Scene) -> Thumbnails {
    let app = &scene.world.app;
    let outbound = scene.web.outbound(&app.settings.outbound, scene.world.clock.clone());
    Thumbnails::new(&app.base, &outbound, &app.settings.thumbnails).unwrap()
}

async fn retries_come_six_to_nine_hours_apart_and_three_tries_is_all(database: Database) {
    let scene = failing(database, &[]).await;
    let (app, links) = (&scene.world.app, ["/down?0", "/down?1", "/down?2", "/down?3"]);
    let mut tries = links.map(|_| Vec::new());
    // The articles arrive at different points between two runs of the job.
    for step in 0..40 {
        if claim_run(&app.base, "retries", app.settings.thumbnails.thumbnail_retry_interval).await.unwrap() {
            scene.retry_after(Duration::from_secs(1)).await;
        }
        scene.publish(links.iter().take(step + 1).map(|link| linking(link))).await;
        scene.fetch().await;
        let sql = "SELECT last_try FROM thumbnails ORDER BY article_id";
        let last_tries: Vec<i64> = app.base.db.read(|db| db.all(sql, kawaraban::params![])).await.unwrap();
        tries.iter_mut().zip(last_tries).for_each(|(tries, last)| tries.push(last));
        let to_next_step = 2700 - u64::from(step % 4 == 0);
        scene.world.clock.advance(Duration::from_secs(to_next_step));
    }
    for (link, mut times) in links.into_iter().zip(tries) {
        times.dedup();
        let waits: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(
            waits.len() == 2 && waits.iter().all(|wait| (6 * clock::HOUR..=9 * clock::HOUR).contains(wait)),
            "{waits:?}"
        );
        assert_eq!(scene.states(link).await, ["exhausted server-error"]);
    }
    assert_eq!(scene.requests("/down"), 3 * links.len());
}

async fn retries_keep_within_the_articles_first_hour_and_seventh_day(database: Database) {
    let scene = failing(database, &["--thumbnail-retry-interval=1m", "--thumbnail-retry-wait=2m"]).await;
    scene.publish([linking("/down")]).await;
    scene.fetch().await;
    assert_eq!(scene.retry_after(HOUR / 2).await, 0);
    assert_eq!(scene.retry_after(HOUR / 2).await, 1);
    assert_eq!(scene.retry_after(7 * 24 * HOUR).await, 0);
    assert_eq!(scene.states("/down").await, ["exhausted server-error"]);
}

async fn a_run_takes_fifty_and_two_nodes_never_try_one_article_twice(database: Database) {
    let scene = failing(database, &[]).await;
    let other = another_node(&scene);
    scene.publish((0..60).map(|number| linking(&format!("/down?{number}")))).await;
    let (here, there) = tokio::join!(scene.fetch(), other.fetch_waiting());
    assert_eq!((here + there.unwrap(), scene.requests("/down")), (60, 60));

    scene.page("/down", &["/red.png"]);
    assert_eq!(scene.retry_after(6 * HOUR).await, 50);
    let (here, there) = tokio::join!(scene.retry_after(Duration::ZERO), other.retry_failed());
    assert_eq!((here + there.unwrap(), scene.requests("/down")), (10, 120));
    assert_eq!(other.counts().await.unwrap().of("stored"), 60);
}

async fn a_try_that_dies_is_still_counted(database: Database) {
    let scene = Scene::with_options(database, &["--thumbnail-tries=2"]).await;
    scene.site.handle("/hangs", |_| std::future::pending::<()>());
    scene.publish([linking("/hangs")]).await;
    tokio::select! { _ = scene.fetch() => unreachable!(), () = asked(&scene, 1) => {} }
    assert_eq!((scene.fetch().await, scene.retry_after(HOUR).await), (0, 0));
    assert_eq!(scene.states("/hangs").await, ["failed interrupted"]);

    tokio::select! { _ = scene.retry_after(5 * HOUR) => unreachable!(), () = asked(&scene, 2) => {} }
    assert_eq!(scene.retry_after(6 * HOUR).await, 0);
    assert_eq!(scene.states("/hangs").await, ["exhausted interrupted"]);
}

async fn a_retry_asks_only_for_what_failed(database: Database) {
    let scene = failing(database, &[]).await;
    scene.page("/bare", &[]);
    scene.publish([with_image("/bare", "/down?image"), with_image("/down?page", "/lost.png")]).await;
    scene.fetch().await;
    assert_eq!((scene.retry_after(6 * HOUR).await, scene.retry_after(6 * HOUR).await), (2, 2));
    assert_eq!(["/bare", "/lost.png", "/down"].map(|path| scene.requests(path)), [1, 1, 6]);
}

async fn a_pause_binds_feeds_and_thumbnails_alike_across_commands(database: Database) {
    let scene = Scene::new(database).await;
    let (world, site) = (&scene.world, &scene.site);
    let add = |path| world.run(&["feed", "add", "--user=reader", &site.allow(), &site.url(path)]);
    site.answer("/busy", (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]));
    add("/busy");
    world.publish(scene.follow_at(&site.url("/feed")).await, [linking(&site.url("/post"))]).await;

    world.run(&["thumbnails", "fetch", &site.allow()]).success();
    world.run(&["feed", "refresh", "--all", &site.allow()]).success();
    add("/another");
    assert_eq!(["/busy", "/post", "/feed", "/another"].map(|path| scene.requests(path)), [1, 0, 0, 0]);
    assert_eq!(scene.states(&site.url("/post")).await, ["pending"]);
}

async fn asked(scene: &Scene, times: usize) {
    eventually("the request arrives", async || (scene.requests("/hangs") == times).then_some(())).await;
}

async fn retry_after_is_obeyed_by_every_process_and_spends_no_other_articles_try(database: Database) {
    let scene = Scene::new(database).await;
    scene.site.answer("/busy", (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "36000")]));
    scene.publish([linking("/busy")]).await;
    scene.fetch().await;

    scene.publish(["/later", "http://other.example/free"].map(linking)).await;
    scene.world.clock.advance(9 * HOUR);
    let other = another_node(&scene);
    assert_eq!((other.fetch_waiting().await.unwrap(), other.retry_failed().await.unwrap()), (1, 0));
    assert_eq!(scene.states("/later").await, ["pending"]);

    scene.world.clock.advance(HOUR + Duration::from_secs(1));
    assert_eq!((scene.fetch().await, scene.retry_after(Duration::ZERO).await), (1, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_interval_as_long_as_the_wait_stops_start_up() {
    let world = World::new(Database::Sqlite).await;
    let output = world.run(&["thumbnails", "retry", "--thumbnail-retry-interval=6h"]);
    assert!(
        output.code != 0 && output.stderr.contains("must be shorter than --thumbnail-retry-wait"),
        "{output:?}"
    );
}
