use std::collections::BTreeSet;

use feed_parser::Entry;
use kawaraban::clock::timestamp;
use kawaraban::params;
use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::{mark, unread};
use crate::support::world::entry;
use crate::support::{Client, Database, Person, World};

on_both_databases!(
    paging_is_exact_while_articles_arrive_and_are_marked,
    mark_all_read_takes_only_what_had_arrived_and_can_be_undone,
    bad_parameters_are_named_and_blank_ones_ignored,
);

async fn next_page(api: &Client, query: &str, cursor: &mut Option<String>) -> Option<Vec<Value>> {
    let page =
        api.get(&format!("/api/v1/articles?{query}&cursor={}", cursor.take()?)).await.expect(200).json();
    *cursor = page["next"].as_str().map(str::to_owned);
    page["articles"].as_array().cloned()
}

pub async fn all_articles(api: &Client, query: &str) -> Vec<Value> {
    let (mut articles, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(page) = next_page(api, query, &mut cursor).await {
        articles.extend(page);
    }
    articles
}

pub async fn all_titles(person: &Person, query: &str) -> Vec<String> {
    all_articles(&person.api, query).await.iter().map(title).collect()
}

fn title(article: &Value) -> String {
    article["title"].as_str().unwrap().to_owned()
}

async fn paging_is_exact_while_articles_arrive_and_are_marked(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let feeds =
        [world.follow(&alice, "A").await, world.follow(&alice, "B").await, world.follow(&alice, "C").await];
    let mut serial = 0;
    // Few dates and few links, so that ties and twins are common.
    let mut arrive = async |chance: &mut TestRng| {
        let entries: Vec<_> = (0..chance.random_range(1..5))
            .map(|_| {
                serial += 1;
                let published = Some(timestamp(world.clock.now() - chance.random_range(0..4)));
                let link = chance.random_range(0..150).to_string();
                Entry { guid: Some(serial.to_string()), published, ..entry(&link, &format!("news {serial}")) }
            })
            .collect();
        world.publish(feeds[chance.random_range(0..3)], entries).await;
        let arrange = world.app.base.db.write(|tx| {
            tx.execute(
                "UPDATE cards SET rank = article_id % 3, starred = TRUE WHERE rank IS NULL",
                params![],
            )?;
            tx.execute(
                "UPDATE subscriptions SET folder = 'Tech' WHERE feed_id > 1 AND folder = ''",
                params![],
            )
        });
        arrange.await.unwrap();
    };
    let views = ["view=latest", "view=for-you", "view=starred", "feed=2", "folder=Tech", "q=news"];
    for (seed, view) in
        (0_u8..).zip(views.iter().flat_map(|view| [format!("{view}&unread=true"), (*view).to_owned()]))
    {
        let mut chance = TestRng::from_seed(RngAlgorithm::XorShift, &[seed + 1; 16]);
        for _ in 0..6 {
            arrive(&mut chance).await;
        }
        let at_first = all_titles(&alice, &format!("{view}&limit=200")).await;
        let query = format!("{view}&limit={}", 2 + at_first.len() / chance.random_range(3..8));
        let (mut seen, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(page) = next_page(&alice.api, &query, &mut cursor).await {
            arrive(&mut chance).await;
            for id in page.iter().map(|article| &article["id"]).take(chance.next_u32() as usize % 3) {
                alice
                    .api
                    .send_json("PATCH", &format!("/api/v1/articles/{id}"), json!({ "read": true }))
                    .await
                    .expect(200);
            }
            seen.extend(page.iter().map(title));
        }
        assert!(!at_first.is_empty(), "{view}");
        assert_eq!(BTreeSet::from_iter(&seen).len(), seen.len(), "{view}: one came twice");
        seen.retain(|title| at_first.contains(title));
        assert_eq!(seen, at_first, "{view}");
        assert_eq!(unread(&alice).await["latest"], all_titles(&alice, "unread=true").await.len(), "{view}");
    }
}

async fn mark_all_read_takes_only_what_had_arrived_and_can_be_undone(database: Database) {
    let world = World::new(database).await;
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    world.publish(world.follow(&bob, "Older").await, [entry("0", "Stored first, followed last")]).await;
    let feed = world.follow(&alice, "News").await;
    world.publish(feed, [entry("2", "Seen"), entry("1", "Read before")]).await;
    mark(&alice, "Read before", "read").await;
    let as_of = alice.api.get("/api/v1/articles").await.json()["as_of"].clone();
    world.publish(feed, [Entry { published: Some(timestamp(0)), ..entry("3", "Backdated") }]).await;
    world.follow(&alice, "Older").await;

    let sweep = alice.api.post_form(&format!("/api/v1/sweeps?as_of={as_of}"), &[]).await.expect(200).json();
    assert_eq!(sweep["count"], 1);
    assert_eq!(alice.api.titles("unread=true").await, ["Stored first, followed last", "Backdated"]);

    let undo = format!("/api/v1/sweeps/{}", sweep["id"]);
    bob.api.send("DELETE", &undo, None, "").await.expect(204);
    assert_eq!(unread(&alice).await["latest"], 2);
    alice.api.send("DELETE", &undo, None, "").await.expect(204);
    assert_eq!(alice.api.titles("unread=true").await, ["Seen", "Stored first, followed last", "Backdated"]);
}

async fn bad_parameters_are_named_and_blank_ones_ignored(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    alice.api.get("/api/v1/articles?view=latest&unread=true&q=&limit=&cursor=").await.expect(200);
    for query in ["limit=0", "limit=201", "limit=x", "cursor=x", "view=all", "unread=1", "feed=x"] {
        let error = alice.api.get(&format!("/api/v1/articles?{query}")).await.expect(400).json();
        assert!(
            error["error"]["message"].as_str().unwrap().contains(query.split('=').next().unwrap()),
            "{error}"
        );
    }
}
