use feed_parser::Entry;
use kawaraban::articles::mutes::{self, Mute, MuteKind};

use super::{mark, unread};
use crate::support::world::entry;
use crate::support::{Database, World};

on_both_databases!(muted_words_and_sites_are_in_no_view_until_unmuted);

async fn muted_words_and_sites_are_in_no_view_until_unmuted(database: Database) {
    let world = World::new(database).await;
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    let (feed, _) = (world.follow(&alice, "News").await, world.follow(&bob, "News").await);
    let at = |url: &str, title| Entry { url: url.parse().ok(), ..entry(url, title) };
    let before = [entry("1", "生成ＡＩの話"), entry("2", "She said so"), entry("3", "Soon edited")];
    world.publish(feed, before).await;
    mark(&alice, "生成ＡＩの話", "starred").await;

    let typed = [(MuteKind::Word, " Ai "), (MuteKind::Site, "https://www.Loud.example/page")];
    let typed = typed.map(|(kind, text)| Mute { kind, text: text.to_owned() });
    world
        .app
        .base
        .db
        .write(|tx| typed.iter().try_for_each(|mute| mutes::add(tx, alice.id, mute)))
        .await
        .unwrap();
    let after = [
        at("https://blog.loud.example:1/", "Loud"),
        at("https://aloud.example:1/", "Aloud"),
        entry("3", "Now on AI"),
    ];
    world.publish(feed, after).await;

    for view in ["view=latest".to_owned(), format!("feed={feed}")] {
        assert_eq!(alice.api.titles(&view).await, ["Aloud", "She said so"]);
    }
    assert!(alice.api.titles("view=starred").await.is_empty() && alice.api.titles("q=ai").await.is_empty());
    assert_eq!([&unread(&alice).await["latest"], &unread(&bob).await["latest"]], [2, 5]);

    world
        .app
        .base
        .db
        .write(|tx| typed.iter().try_for_each(|mute| mutes::remove(tx, alice.id, mute)))
        .await
        .unwrap();
    assert_eq!(alice.api.titles("").await.len(), 5);
}
