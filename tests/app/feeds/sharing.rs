//! Several people, processes and hosts at once.

use std::time::Duration;

use kawaraban::feeds::Scope;
use kawaraban::params;

use super::{Scene, rss};
use crate::support::{Database, Site, eventually};

on_both_databases!(
    a_feed_is_fetched_once_for_all_its_followers,
    processes_that_refresh_together_poll_each_feed_once,
    another_nodes_feeds_are_taken_up_once_its_lease_runs_out,
    a_host_that_hangs_delays_no_other,
    a_server_polls_in_the_background_and_logs_no_address,
);

async fn a_feed_is_fetched_once_for_all_its_followers(database: Database) {
    let scene = Scene::new(database).await;
    let bob = scene.world.person("bob").await;
    scene.follow("/feed", &["One"]).await;
    scene.follow_as(&bob, "/feed").await;
    scene.publish("/feed", &["Two", "One"]);
    assert_eq!(scene.refresh(Scope::All).await.polled, 1);
    for person in [&scene.alice, &bob] {
        assert_eq!(person.api.titles("").await, ["Two", "One"]);
    }
}

async fn processes_that_refresh_together_poll_each_feed_once(database: Database) {
    let scene = Scene::new(database).await;
    let paths: Vec<_> = (0..300).map(|number| format!("/{number}")).collect();
    paths.iter().for_each(|path| scene.publish(path, &[&path[1..]]));
    scene.import(scene.opml(&paths)).await;
    let processes = [(); 3]
        .map(|()| scene.world.command(&["feed", "refresh"]).stdout(std::process::Stdio::null()).spawn());
    for process in processes {
        assert!(tokio::task::block_in_place(|| process.unwrap().wait()).unwrap().success());
        assert!(paths.iter().all(|path| scene.site.requests(path).len() == 1));
    }
}

async fn another_nodes_feeds_are_taken_up_once_its_lease_runs_out(database: Database) {
    let scene = Scene::new(database).await;
    scene.publish("/feed", &["One"]);
    scene.import(scene.opml(["/feed"])).await;
    let lease = scene.world.app.base.db.write(|tx| {
        tx.change(
            "INSERT INTO feed_leases (name, expires) VALUES ('elsewhere', ?1)",
            params![scene.world.clock.now() + 60],
        )?;
        tx.change("UPDATE feeds SET lease = 'elsewhere'", params![])
    });
    lease.await.unwrap();
    assert_eq!(scene.refresh(Scope::Ongoing).await.polled, 0);
    scene.world.clock.advance(Duration::from_secs(60));
    assert_eq!(scene.refresh(Scope::Ongoing).await.new_articles, 1);
}

async fn a_host_that_hangs_delays_no_other(database: Database) {
    let stuck = Site::start_on("127.0.0.2").await;
    let scene = Scene::with_options(database, &[&stuck.allow(), "--fetch-timeout=1h"]).await;
    let outlines = (0..400).map(|number| format!("<outline xmlUrl='{}?{number}'/>", stuck.url("/feed")));
    stuck.handle("/feed", |_| std::future::pending::<()>());
    scene.import(outlines.collect()).await;
    scene.publish("/feed", &["One"]);
    scene.import(scene.opml(["/feed"])).await;

    let feeds = scene.world.app.feeds.clone();
    let refresh = tokio::spawn(async move { feeds.refresh(Scope::Due, drop).await });
    eventually("the other host's feed is stored", async || scene.alice.api.titles("").await.pop()).await;
    assert!(stuck.requests("/feed").len() <= 2);
    refresh.abort();
}

async fn a_server_polls_in_the_background_and_logs_no_address(database: Database) {
    let scene = Scene::new(database).await;
    scene.site.answer("/feed", rss(&["One"]));
    scene.import(scene.opml(["/feed", "/missing/s3cret"])).await;
    let server = scene.world.serve().await;
    eventually("the feed is stored", async || scene.alice.api.titles("").await.pop()).await;
    eventually("the failure is logged", async || server.log().contains("HTTP 404").then_some(())).await;
    assert!(!server.log().contains("s3cret"));
}
