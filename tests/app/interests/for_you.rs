use std::time::Duration;

use feed_parser::Entry;
use serde_json::json;

use super::{OTHER_NEWS, add, delete, entries, fitting, reader_of, thumb, without_model};
use crate::support::Database;
use crate::support::world::entry;

on_both_databases!(
    an_interest_shows_what_fits_at_once_and_says_why,
    strictness_widens_and_narrows_the_view,
    a_thumb_teaches_at_once_and_can_be_undone,
    a_thumb_outlives_its_article,
    one_story_from_several_sites_is_one_card,
    arrivals_move_no_card_that_is_already_placed,
    a_bad_or_repeated_interest_adds_nothing,
);

const POSTGRES: &str = "Tuning PostgreSQL for a busy shop";
const MYSQL: &str = "MySQL のトランザクションを理解する";
const SOURDOUGH: &str = "A week of sourdough";
const KEYBOARDS: &str = OTHER_NEWS[2];

async fn an_interest_shows_what_fits_at_once_and_says_why(database: Database) {
    let world = without_model(database).await;
    let (alice, bob) = (
        reader_of(&world, "alice", &[POSTGRES, MYSQL]).await,
        reader_of(&world, "bob", &[POSTGRES, MYSQL]).await,
    );
    let interest = add(&alice, "データベース").await;

    assert_eq!(fitting(&alice).await, [MYSQL, POSTGRES]);
    let cards = alice.api.articles("view=for-you").await;
    let card = cards.iter().find(|card| card["title"] == POSTGRES).unwrap();
    assert_eq!(card["reason"], "データベース: PostgreSQL");
    assert!(card["score"].as_f64().unwrap() > 2.0);
    assert!(fitting(&bob).await.is_empty());

    assert_eq!(delete(&alice, &format!("interests/{}", interest["id"])).await, 204);
    assert!(fitting(&alice).await.is_empty());
    assert!(alice.api.articles("view=latest").await.iter().all(|card| card["reason"].is_null()));
}

async fn strictness_widens_and_narrows_the_view(database: Database) {
    let world = without_model(database).await;
    let titles: Vec<_> = (0..14)
        .map(|words| {
            format!(
                "Sourdough {}",
                (0..words * 2).map(|word| format!("x{words}y{word} ")).collect::<String>()
            )
        })
        .collect();
    let alice = reader_of(&world, "alice", &titles.iter().map(String::as_str).collect::<Vec<_>>()).await;
    add(&alice, "rye sourdough").await;
    let mut counts = Vec::new();
    for strictness in ["strict", "balanced", "relaxed"] {
        alice
            .api
            .send_json("PUT", "/api/v1/strictness", json!({ "strictness": strictness }))
            .await
            .expect(204);
        assert_eq!(alice.api.get("/api/v1/interests").await.json()["strictness"], strictness);
        counts.push(fitting(&alice).await.len());
    }
    assert!(counts.is_sorted_by(|fewer, more| fewer < more), "{counts:?}");
}

async fn a_thumb_teaches_at_once_and_can_be_undone(database: Database) {
    let world = without_model(database).await;
    let similar = "Quiet switches for mechanical keyboards";
    let alice = reader_of(&world, "alice", &[SOURDOUGH, similar]).await;
    add(&alice, "sourdough").await;

    thumb(&alice, KEYBOARDS, "up").await;
    assert_eq!(fitting(&alice).await, [SOURDOUGH, KEYBOARDS, similar]);
    thumb(&alice, KEYBOARDS, "none").await;
    assert_eq!(fitting(&alice).await, [SOURDOUGH]);
    thumb(&alice, SOURDOUGH, "down").await;
    assert!(fitting(&alice).await.is_empty());
    assert_eq!(delete(&alice, "thumbs").await, 204);
    assert_eq!(fitting(&alice).await, [SOURDOUGH]);
}

async fn a_thumb_outlives_its_article(database: Database) {
    let world = without_model(database).await;
    let alice = reader_of(&world, "alice", &[]).await;
    add(&alice, "sourdough").await;
    let liked = thumb(&alice, KEYBOARDS, "up").await;

    world.clock.advance(Duration::from_secs(91 * 24 * 3600));
    assert_eq!(world.app.prune().await.unwrap(), OTHER_NEWS.len());
    let similar = "Quiet switches for mechanical keyboards";
    world.publish(world.follow(&alice, "Later").await, entries(&[similar, POSTGRES, MYSQL])).await;
    world.app.interests.rerank_all().await.unwrap();
    assert_eq!(fitting(&alice).await, [similar]);

    assert_eq!(
        alice.api.get("/api/v1/thumbs").await.json(),
        json!([{ "article": liked, "title": KEYBOARDS, "up": true }])
    );
    assert_eq!(delete(&alice, &format!("thumbs/{liked}")).await, 204);
    assert!(fitting(&alice).await.is_empty());
}

async fn one_story_from_several_sites_is_one_card(database: Database) {
    let world = without_model(database).await;
    let alice = reader_of(&world, "alice", &[]).await;
    add(&alice, "Node.js").await;
    let mut feeds = Vec::new();
    for (site, title) in [
        ("first", "Node.js v22.5.0 released"),
        ("second", "Announcing Node.js 22.5.0"),
        ("third", "Node.js 22.5.0 is out"),
        ("fourth", "Node.js v22.5.1 released"),
    ] {
        feeds.push(world.follow(&alice, site).await);
        let url = format!("https://{site}.example:1/").parse().ok();
        world.publish(feeds[feeds.len() - 1], [Entry { url, ..entry(site, title) }]).await;
        world.app.interests.rerank_all().await.unwrap();
    }
    let stories = async || {
        let cards = alice.api.articles("view=for-you").await;
        let mut sizes: Vec<_> =
            cards.iter().map(|card| 1 + card["also_at"].as_array().unwrap().len()).collect();
        sizes.sort();
        sizes
    };
    assert_eq!(fitting(&alice).await, ["Node.js v22.5.0 released", "Node.js v22.5.1 released"]);
    assert_eq!(stories().await, [1, 3]);

    // The story stays when the card that showed it goes.
    world.unfollow(&alice, feeds[0]).await;
    world.clock.advance(Duration::from_secs(60));
    world.app.interests.rerank_all().await.unwrap();
    assert_eq!(stories().await, [1, 2]);
    alice
        .api
        .send_json("POST", "/api/v1/mutes", json!({ "kind": "site", "text": "second.example" }))
        .await
        .expect(204);
    assert_eq!(fitting(&alice).await, ["Node.js 22.5.0 is out", "Node.js v22.5.1 released"]);
    assert_eq!(delete(&alice, "mutes?kind=site&text=second.example").await, 204);
    assert_eq!(stories().await, [1, 2]);
}

async fn arrivals_move_no_card_that_is_already_placed(database: Database) {
    let world = without_model(database).await;
    let alice = reader_of(&world, "alice", &[]).await;
    let feed = world.follow(&alice, "Busy").await;
    add(&alice, "Rust").await;
    add(&alice, "Python").await;
    let mut before = Vec::new();
    for round in 0..3 {
        let titles =
            (0..60).map(|number| format!("{} tip {round}.{number}", ["Rust", "Python", "Rust"][number % 3]));
        world.publish(feed, titles.map(|title| entry(&title, &title))).await;
        world.app.interests.rerank_all().await.unwrap();
        let after = alice.api.titles("view=for-you").await;
        assert_eq!(after.len(), before.len() + 60);
        assert_eq!(after.iter().filter(|title| before.contains(*title)).cloned().collect::<Vec<_>>(), before);
        assert!(
            ["Rust", "Python"].iter().all(|name| after[..10].iter().any(|title| title.starts_with(name)))
        );
        before = after;
    }
}

async fn a_bad_or_repeated_interest_adds_nothing(database: Database) {
    let world = without_model(database).await;
    let alice = world.person("alice").await;
    assert_eq!(add(&alice, "  Machine\u{3000}learning ").await, add(&alice, "ＭＡＣＨＩＮＥ LEARNING").await);
    for phrase in ["", " ?! ", "a\0b", &"長".repeat(201)] {
        let answer =
            alice.api.send_json("POST", "/api/v1/interests", json!({ "phrase": phrase })).await.expect(400);
        assert_eq!(answer.json()["error"]["code"], "interests-bad-phrase");
    }
    let hundred: Vec<_> = (0..100).map(|number| format!("topic {number}")).collect();
    let answer = alice.browser.post_form("/interests", &[("phrases", &hundred.join(","))]).await.expect(400);
    assert!(answer.text().contains("at most 100 interests") && answer.text().contains("topic 99"));
    let interests = alice.api.get("/api/v1/interests").await.json()["interests"].take();
    assert_eq!(
        (interests.as_array().unwrap().len(), &interests[0]["phrase"]),
        (1, &json!("Machine learning"))
    );
}
