use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use feed_parser::Entry;
use kawaraban::params;
use serde_json::json;

use crate::support::world::entry;
use crate::support::{Database, World};

on_both_databases!(
    a_backup_restores_whole_into_either_database,
    nothing_is_overwritten_unasked_or_by_a_bad_file,
    a_database_from_a_newer_release_is_refused,
);

async fn a_backup_restores_whole_into_either_database(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let feed = world.follow(&alice, "News").await;
    let kept = (0..600)
        .map(|at| Entry { content: format!("<p>量子暗号 {at}</p>"), ..entry(&at.to_string(), "Kept") });
    world.publish(feed, kept).await;
    alice
        .api
        .send_json("PATCH", "/api/v1/articles/600", json!({ "starred": true, "thumb": "up" }))
        .await
        .expect(200);
    let dropped = world.follow(&alice, "Dropped").await;
    world.publish(dropped, [entry("last", "Has the highest id")]).await;
    world.unfollow(&alice, dropped).await;
    assert_eq!(world.app.prune().await.unwrap(), 1);

    let file = world.folder.path().join("backup");
    for _ in 0..2 {
        world.run(&["backup", file.to_str().unwrap()]).success();
    }
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(&file), mode(&world.app.base.data)], [0o600, 0o700]);

    for target in [Database::Sqlite, Database::Postgres] {
        let restored = World::new(target).await;
        restored.run(&["restore", file.to_str().unwrap()]).success();
        let api = restored.visitor().with_header("authorization", &format!("Bearer {}", alice.token));
        for path in [
            "articles?limit=200",
            "articles?view=starred",
            "articles?q=%E9%87%8F%E5%AD%90+7",
            "articles/5",
            "unread",
        ] {
            let path = format!("/api/v1/{path}");
            assert_eq!(api.get(&path).await.expect(200).json(), alice.api.get(&path).await.json(), "{path}");
        }
        restored.clock.advance(Duration::from_secs(60));
        assert_eq!(restored.publish(feed, [entry("new", "New"), entry("7", "Kept")]).await.added, 1);
        assert_eq!(api.articles("").await[0]["id"], 602);
    }
}

async fn nothing_is_overwritten_unasked_or_by_a_bad_file(database: Database) {
    let world = World::new(database).await;
    let path = |name: &str| world.folder.path().join(name).display().to_string();
    let refusal = |words: &[&str]| Some(world.run(words)).filter(|output| output.code == 1).unwrap().stderr;
    assert!(refusal(&["backup", &path("empty")]).contains("no account"));

    world.person("alice").await;
    world.run(&["backup", &path("backup")]).success();
    world.person("bob").await;
    let whole = std::fs::read(path("backup")).unwrap();
    std::fs::write(path("cut"), &whole[..whole.len() / 2]).unwrap();
    std::fs::write(path("notes"), "mine").unwrap();

    assert!(refusal(&["backup", &path("notes")]).contains("not a backup"));
    assert!(refusal(&["restore", &path("backup")]).contains("--force"));
    assert!(refusal(&["restore", "--force", &path("notes")]).contains("not a Kawaraban backup"));
    assert!(refusal(&["restore", "--force", &path("cut")]).contains("nothing was changed"));
    assert!(world.app.accounts.named("bob").await.is_ok());

    world.run(&["restore", "--force", &path("backup")]).success();
    assert!(
        world.app.accounts.named("alice").await.is_ok() && world.app.accounts.named("bob").await.is_err()
    );
}

async fn a_database_from_a_newer_release_is_refused(database: Database) {
    let world = World::new(database).await;
    world
        .app
        .base
        .db
        .write(|tx| tx.execute("INSERT INTO migrations VALUES (9999)", params![]))
        .await
        .unwrap();
    let output = world.run(&["prune"]);
    assert!(output.code == 1 && output.stderr.contains("newer Kawaraban"), "{output:?}");
}
