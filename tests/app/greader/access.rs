//! Who gets in, and to what.

use super::{READ, READING_LIST, ReaderApp, STARRED, column, recommend};
use crate::support::world::entry;
use crate::support::{Database, PASSWORD, World};

on_both_databases!(
    only_ones_own_api_token_signs_in,
    another_person_can_neither_read_nor_change_anything,
    the_private_feed_opens_for_you_and_nothing_else_until_it_is_closed,
);

async fn only_ones_own_api_token_signs_in(database: Database) {
    let world = World::new(database).await;
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    let login = async |password: &str| {
        world.visitor().post_form("/accounts/ClientLogin", &[("Email", "alice"), ("Passwd", password)]).await
    };
    assert!(login(&alice.token).await.expect(200).text().contains(&format!("\nAuth={}\n", alice.token)));
    for wrong in [PASSWORD, &bob.token, ""] {
        assert_eq!(login(wrong).await.expect(401).text(), "Error=BadAuthentication\n");
    }
    let app = ReaderApp::new(&world, &alice);
    assert_eq!(app.get("user-info").await["userName"], "alice");
    assert_eq!(app.0.get("/reader/api/0/token").await.text().len(), 57);

    let reads = "token user-info tag/list unread-count subscription/list subscription/export stream/items/ids \
                 stream/items/contents stream/contents stream/contents/feed/1";
    for path in reads.split(' ') {
        alice.browser.get(&format!("/reader/api/0/{path}")).await.expect(401);
    }
    let changes = "rename-tag disable-tag subscription/edit subscription/quickadd subscription/import edit-tag mark-all-as-read";
    for path in changes.split(' ') {
        alice.browser.post_form(&format!("/reader/api/0/{path}"), &[]).await.expect(401);
    }
    alice.browser.get("/reader/atom/feed/1").await.expect(401);
}

async fn another_person_can_neither_read_nor_change_anything(database: Database) {
    let world = World::new(database).await;
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    let feed = world.follow(&alice, "Private").await;
    world.publish(feed, [entry("1", "One")]).await;
    let (owner, other, stream) =
        (ReaderApp::new(&world, &alice), ReaderApp::new(&world, &bob), format!("feed/{feed}"));
    let id = &column(&owner.get("stream/items/ids").await["itemRefs"], "id")[0];

    assert!(other.titles(&format!("user/{}/state/com.google/reading-list", alice.id)).await.is_empty());
    assert!(
        column(&other.post("stream/items/contents", &[("i", id)]).await.json()["items"], "id").is_empty()
    );
    assert!(column(&other.get("subscription/list").await["subscriptions"], "id").is_empty());
    other.0.get(&format!("/reader/atom/{stream}")).await.expect(404);
    other.post("subscription/edit", &[("ac", "unsubscribe"), ("s", &stream)]).await.expect(404);
    other.post("mark-all-as-read", &[("s", &stream)]).await.expect(404);
    other.change("edit-tag", &[("i", id), ("a", READ), ("a", STARRED)]).await;
    assert_eq!(owner.titles(&format!("{READING_LIST}?xt={READ}&xt={STARRED}")).await, ["One"]);
}

async fn the_private_feed_opens_for_you_and_nothing_else_until_it_is_closed(database: Database) {
    let world = World::new(database).await;
    let (alice, visitor) = (world.person("alice").await, world.visitor());
    world
        .publish(world.follow(&alice, "News").await, [entry("1", "Vec<T> &amp; co"), entry("2", "Other")])
        .await;
    recommend(&world, "Vec<T> &amp; co").await;
    let issue = async || {
        alice.api.send("POST", "/api/v1/private-feed", None, "").await.json()["path"]
            .as_str()
            .unwrap()
            .to_owned()
    };

    let (old, path) = (issue().await, issue().await);
    let atom = visitor.get(&path).await.expect(200);
    let [entry] = feed_parser::parse(&atom.body, &"http://localhost/".parse().unwrap(), None)
        .unwrap()
        .entries
        .try_into()
        .unwrap();
    assert_eq!((&*entry.title, entry.url.unwrap().as_str()), ("Vec<T> &amp; co", "https://news.example:1/1"));
    assert!(!atom.text().contains("<category"));

    let secret = path.rsplit('/').next().unwrap();
    visitor
        .with_header("authorization", &format!("Bearer {secret}"))
        .get("/api/v1/articles")
        .await
        .expect(401);
    visitor.get(&old).await.expect(404);
    for (disabled, status) in [(true, 404), (false, 200)] {
        let sql = "UPDATE users SET disabled = ?1";
        world.app.base.db.write(|tx| tx.change(sql, kawaraban::params![disabled])).await.unwrap();
        visitor.get(&path).await.expect(status);
    }
    alice.api.send("DELETE", "/api/v1/private-feed", None, "").await.expect(204);
    visitor.get(&path).await.expect(404);
}
