//! With the real model, from the Hugging Face cache.

use super::{OTHER_NEWS, add, entries, fitting, reader_of, thumb};
use crate::support::world::entry;
use crate::support::{Database, World, eventually};

on_both_databases!(the_model_reads_each_article_once_and_finds_it_in_the_other_language);

const ENGLISH: &str = "Baking sourdough bread at home";
const JAPANESE: &str = "天然酵母でパンを焼く";

async fn with_model(database: Database) -> World {
    let world = World::new(database).await;
    assert!(world.app.interests.model.is_usable(), "the model is missing: run `kawaraban model download`");
    world
}

/// What the jobs do. Returns how many articles were embedded.
async fn catch_up(world: &World) -> usize {
    let interests = &world.app.interests;
    interests.rerank_all().await.unwrap();
    let embedded = interests.embed_waiting().await.unwrap();
    interests.rerank_all().await.unwrap();
    assert_eq!(interests.backlog().await.unwrap(), 0);
    embedded
}

async fn the_model_reads_each_article_once_and_finds_it_in_the_other_language(database: Database) {
    let world = with_model(database).await;
    let alice = reader_of(&world, "alice", &[ENGLISH, JAPANESE]).await;
    let bob = reader_of(&world, "bob", &[ENGLISH, JAPANESE]).await;
    assert_eq!(catch_up(&world).await, 0, "nobody has interests yet");

    add(&alice, "baking bread").await;
    assert_eq!(fitting(&alice).await, [ENGLISH], "words work while the model catches up");
    assert_eq!(catch_up(&world).await, 2 + OTHER_NEWS.len());
    assert_eq!(fitting(&alice).await, [ENGLISH, JAPANESE]);
    assert!(!alice.browser.get("/").await.text().contains("matching words only"));

    add(&bob, "天文学と銀河").await;
    assert_eq!(fitting(&bob).await, [OTHER_NEWS[3]]);
    assert_eq!(catch_up(&world).await, 0);

    // An edit is embedded again.
    let feed = world.follow(&bob, "More").await;
    world.publish(feed, [entry("draft", "Untitled draft")]).await;
    assert_eq!(catch_up(&world).await, 1);
    let edited = "Astronomers map the stars of a nearby galaxy";
    world.publish(feed, [entry("draft", edited), entry("other", "Train fares rise in spring")]).await;
    thumb(&bob, "Train fares rise in spring", "down").await;
    assert_eq!(catch_up(&world).await, 2);
    assert_eq!(fitting(&bob).await, [OTHER_NEWS[3], edited]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_ranks_what_another_process_stores() {
    let world = with_model(Database::Sqlite).await;
    let alice = reader_of(&world, "alice", &[]).await;
    let _server = world.serve().await;
    add(&alice, "baking bread").await;
    world.publish(world.follow(&alice, "Kitchen").await, entries(&[JAPANESE])).await;
    eventually("the article is in For you", async || (fitting(&alice).await == [JAPANESE]).then_some(()))
        .await;
}
