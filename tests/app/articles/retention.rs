use std::time::Duration;

use feed_parser::Entry;
use kawaraban::params;

use super::{mark, unread};
use crate::support::world::entry;
use crate::support::{Database, World};

on_both_databases!(
    articles_go_after_ninety_days_unless_starred,
    a_star_outlives_the_subscription,
    a_pruned_article_is_remembered_while_listed_and_ninety_days_more,
    subscribing_again_after_a_prune_brings_the_articles_back,
);

async fn prune_after(world: &World, days: u64) -> usize {
    world.clock.advance(Duration::from_secs(days * 86_400));
    world.app.prune().await.unwrap()
}

async fn articles_go_after_ninety_days_unless_starred(database: Database) {
    let world = World::new(database).await;
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    world.follow(&bob, "News").await;
    world.publish(world.follow(&alice, "News").await, [entry("1", "Kept"), entry("2", "Passing")]).await;
    mark(&alice, "Kept", "starred").await;

    assert_eq!(prune_after(&world, 89).await, 0);
    assert_eq!(prune_after(&world, 1).await, 1);
    assert_eq!(alice.api.titles("").await, ["Kept"]);
    assert!(alice.api.titles("q=passing").await.is_empty());
    assert!(bob.api.titles("").await.is_empty());
    assert_eq!([&unread(&alice).await["latest"], &unread(&bob).await["latest"]], [1, 0]);
}

async fn a_star_outlives_the_subscription(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let feed = world.follow(&alice, "News").await;
    world.publish(feed, [entry("1", "Kept"), entry("2", "Passing")]).await;
    mark(&alice, "Kept", "starred").await;
    world.unfollow(&alice, feed).await;
    prune_after(&world, 400).await;

    assert!(alice.api.titles("").await.is_empty());
    assert_eq!(alice.api.titles("q=kept").await, ["Kept"]);
    assert_eq!(alice.api.articles("view=starred").await[0]["source"]["name"], "News");

    world.publish(world.follow(&alice, "News").await, [entry("1", "Kept")]).await;
    assert_eq!(alice.api.titles("").await, ["Kept"]);
}

async fn a_pruned_article_is_remembered_while_listed_and_ninety_days_more(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let feed = world.follow(&alice, "News").await;
    world.publish(feed, [entry("1", "Old")]).await;
    assert_eq!(prune_after(&world, 400).await, 1);
    assert_eq!(world.publish(feed, [entry("1", "Old, edited")]).await.added, 0);

    for (days_unlisted, added) in [(89, 0), (90, 1)] {
        world.publish(feed, []).await;
        prune_after(&world, days_unlisted).await;
        assert_eq!(world.publish(feed, [entry("1", "Old, edited")]).await.added, added);
    }
}

async fn subscribing_again_after_a_prune_brings_the_articles_back(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let (feed, document) = (world.follow(&alice, "News").await, [entry("1", "Kept"), entry("2", "Passing")]);
    world.publish(feed, document.clone()).await;
    mark(&alice, "Kept", "starred").await;
    world.unfollow(&alice, feed).await;
    assert_eq!(prune_after(&world, 1).await, 1);
    world.publish(world.follow(&alice, "News").await, document).await;
    assert_eq!(alice.api.titles("").await, ["Passing", "Kept"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn space_is_reused() {
    let world = World::with_options(Database::Sqlite, &["--retention", "1d"]).await;
    let feed = world.follow(&world.person("alice").await, "News").await;
    let mut pages = Vec::new();
    for round in 0..6 {
        let content = || (0..60).map(|_| kawaraban::secret::random_token() + " ").collect();
        world
            .publish(
                feed,
                (0..100).map(|at| Entry { content: content(), ..entry(&format!("{round}-{at}"), "T") }),
            )
            .await;
        assert_eq!(prune_after(&world, 100).await, 100);
        pages.push(world.app.base.db.read(|db| db.one::<i64>("PRAGMA page_count", params![])).await.unwrap());
    }
    assert!(pages[5] < pages[1] * 3 / 2, "{pages:?}");
}
