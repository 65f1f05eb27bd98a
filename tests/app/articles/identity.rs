use std::time::Duration;

use feed_parser::Entry;
use kawaraban::clock::timestamp;

use super::{mark, titled};
use crate::support::world::entry;
use crate::support::{Database, World};

on_both_databases!(
    without_guids_a_new_date_and_title_at_one_link_is_a_new_article,
    an_entry_listed_again_reaches_whoever_subscribed_meanwhile,
    each_article_is_kept_once_whatever_the_publisher_changes,
    an_edited_title_keeps_the_card_and_its_marks,
    a_future_or_missing_date_becomes_the_time_first_seen,
    an_entry_without_a_title_is_named_by_its_text,
);

/// `guid link title`, with `-` for none.
fn item(written: &str) -> Entry {
    let [guid, link, title] = written.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{written}") };
    let url =
        if link.contains("://") { link.parse().ok() } else { entry(link, "").url.filter(|_| link != "-") };
    Entry { guid: (guid != "-").then(|| guid.to_owned()), url, title: title.to_owned(), ..Entry::default() }
}

async fn each_article_is_kept_once_whatever_the_publisher_changes(database: Database) {
    // Why, the documents in turn, and the titles that remain.
    let cases = [
        ("the same document again", "1 a A, 2 b B; 1 a A, 2 b B", "A B"),
        ("an entry listed twice", "1 a A, 1 a A", "A"),
        ("a new GUID, the old one gone", "1 a A; 2 a A; 3 a A", "A"),
        ("a new GUID, the old one still listed", "1 a A; 2 a A, 1 a A", "A A"),
        ("one GUID for different links", "1 a A, 1 b B; 1 c C, 1 a A", "A B C"),
        ("one GUID and title for different links", "1 a A, 1 b A; 1 c A, 1 a A", "A A A"),
        ("one link under stable GUIDs", "2 a B, 1 a A; 3 a C, 2 a B", "A B C"),
        ("one link and title under stable GUIDs", "2 a A, 1 a A; 3 a A, 2 a A", "A A A"),
        ("one GUID and link for all items", "1 a B, 1 a A; 1 a C, 1 a B", "A B C"),
        ("an entry that leaves and returns", "1 a A; 2 b B; 1 a A", "A B"),
        ("a moved link", "1 a A; 1 moved A", "A"),
        ("a move to https with the link as GUID", "x http://n.example:1/a A; y https://n.example:1/a A", "A"),
        ("changing tracking parameters", "- a?utm_medium=1 A; - a?utm_medium=2&fbclid=3 A", "A"),
        ("other parameters", "- a?id=1 A; - a?id=2 A", "A A"),
        ("an edit with no GUID", "- a A; - a B", "B"),
        ("one link and no GUIDs", "- a B, - a A; - a C, - a B", "A B C"),
        ("GUIDs added later", "- a A; 1 a A", "A"),
        ("neither GUID nor link", "- - A; - - B, - - A", "A B"),
        ("changing GUIDs and no link", "1 - A; 2 - A", "A"),
    ];
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    for (number, (why, documents, expected)) in cases.into_iter().enumerate() {
        let feed = world.follow(&alice, &number.to_string()).await;
        for document in documents.split("; ") {
            world.publish(feed, document.split(", ").map(item)).await;
        }
        let mut titles = alice.api.titles(&format!("feed={feed}")).await;
        titles.sort();
        assert_eq!(titles.join(" "), expected, "{why}");
    }
}

async fn an_edited_title_keeps_the_card_and_its_marks(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let feed = world.follow(&alice, "News").await;
    world.publish(feed, [entry("1", "Frist")]).await;
    mark(&alice, "Frist", "read").await;
    mark(&alice, "Frist", "starred").await;
    let mut expected = titled(&alice, "", "Frist").await;

    world.clock.advance(Duration::from_secs(3600));
    let stored = world.publish(feed, [entry("1", "First")]).await;

    expected["title"] = "First".into();
    assert_eq!((stored.added, stored.edited), (0, 1));
    assert_eq!(alice.api.articles("").await, [expected]);
    assert_eq!(alice.api.titles("q=first").await, ["First"]);
    assert!(alice.api.titles("q=frist").await.is_empty());
}

async fn a_future_or_missing_date_becomes_the_time_first_seen(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let (feed, now) = (world.follow(&alice, "News").await, world.clock.now());
    let dated = |name, time| Entry { published: Some(timestamp(time)), ..entry(name, name) };
    let document = [dated("future", now + 86_400), entry("missing", "missing"), dated("past", now - 60)];
    world.publish(feed, document.clone()).await;
    world.clock.advance(Duration::from_secs(200_000));
    world.publish(feed, document).await;

    let dates: Vec<_> =
        alice.api.articles("").await.iter().map(|article| article["published"].clone()).collect();
    assert_eq!(dates, [now, now, now - 60].map(|time| timestamp(time).to_string()));
    assert_eq!(alice.api.titles("").await, ["future", "missing", "past"]);
}

async fn an_entry_without_a_title_is_named_by_its_text(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let note = Entry { content: "<p>A short <b>note</b>.</p>".into(), ..entry("1", "") };
    world.publish(world.follow(&alice, "Notes").await, [note, entry("2", "")]).await;
    assert_eq!(alice.api.titles("").await, ["A short note.", "https://news.example:1/2"]);
}

async fn without_guids_a_new_date_and_title_at_one_link_is_a_new_article(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let feed = world.follow(&alice, "Releases").await;
    for (title, time) in [("One", 1000), ("One, edited", 1000), ("One, edited", 1500), ("Two", 2000)] {
        let published = Some(timestamp(time));
        world.publish(feed, [Entry { guid: None, published, ..entry("download", title) }]).await;
    }
    assert_eq!(alice.api.titles("").await, ["Two", "One, edited"]);
}

async fn an_entry_listed_again_reaches_whoever_subscribed_meanwhile(database: Database) {
    let world = World::new(database).await;
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    let feed = world.follow(&alice, "Front page").await;
    world.publish(feed, [entry("1", "Back again")]).await;
    mark(&alice, "Back again", "read").await;
    world.publish(feed, []).await;
    world.follow(&bob, "Front page").await;
    assert!(bob.api.titles("").await.is_empty());

    world.publish(feed, [entry("1", "Back again")]).await;
    assert_eq!(bob.api.titles("unread=true").await, ["Back again"]);
    assert!(alice.api.titles("unread=true").await.is_empty());
}
