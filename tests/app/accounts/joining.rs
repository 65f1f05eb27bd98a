//! The set-up link and invitations.

use std::time::Duration;

use kawaraban::accounts::Role;

use super::{account, between, is_signed_in, stranger};
use crate::support::{Answer, Client, Database, PASSWORD, World};

on_both_databases!(
    only_the_set_up_link_claims_the_server_and_only_once,
    an_invitation_makes_one_reader_within_a_week
);

async fn join(client: &Client, path: &str, name: &str, password: &str) -> Answer {
    client.post_form(path, &[("name", name), ("password", password)]).await
}

async fn only_the_set_up_link_claims_the_server_and_only_once(database: Database) {
    let world = World::new(database).await;
    let accounts = &world.app.accounts;
    let (path, another_nodes) =
        (accounts.setup_path().await.unwrap().unwrap(), accounts.setup_path().await.unwrap().unwrap());
    let (owner, intruder) = (stranger(&world, 1), stranger(&world, 2));
    join(&intruder, &format!("/setup/{}", "0".repeat(32)), "mallory", PASSWORD).await.expect(401);

    owner.get(&path).await.expect(200);
    let refused = join(&owner, &path, "Alice", "short").await.expect(400).text();
    assert!(refused.contains("8 to 1024 characters") && refused.contains("value=\"Alice\""));
    join(&owner, &path, "alice liddell", "Alice Liddell").await.expect(400);
    let welcome = join(&owner, &path, "Alice", PASSWORD).await.expect(200);
    assert_eq!(between(&welcome, "codes\">", "</pre>").lines().filter(|code| code.len() == 39).count(), 10);
    assert_eq!(account(&owner).await["admin"], true);

    for path in [path, another_nodes] {
        join(&intruder, &path, "mallory", PASSWORD).await.expect(401);
    }
    assert!(!is_signed_in(&intruder).await);
    assert_eq!(accounts.setup_path().await.unwrap(), None);
}

async fn an_invitation_makes_one_reader_within_a_week(database: Database) {
    let world = World::new(database).await;
    let admin = world.person_as("root", Role::Admin).await;
    let invite = async || {
        let page = admin.browser.post_form("/admin/people/invitations", &[]).await.expect(200);
        between(&page, "secret\">http://localhost", "<")
    };
    let (withdrawn, used, late) = (invite().await, invite().await, invite().await);
    let first = &admin.api.get("/api/v1/admin/people").await.json()["invitations"][0]["id"];
    admin.browser.post_form(&format!("/admin/people/invitations/{first}/withdraw"), &[]).await.expect(303);

    let guest = stranger(&world, 1);
    assert!(join(&guest, &used, "ＲＯＯＴ", PASSWORD).await.expect(400).text().contains("is taken"));
    let rival = stranger(&world, 2);
    let as_setup = used.replace("/join/", "/setup/");
    let (one, other) =
        tokio::join!(join(&guest, &as_setup, "bob", PASSWORD), join(&rival, &used, "eve", PASSWORD));
    assert!((one.status == 200) != (other.status == 200));
    assert_eq!(account(if one.status == 200 { &guest } else { &rival }).await["admin"], false);

    join(&guest, &withdrawn, "carol", PASSWORD).await.expect(401);
    world.clock.advance(Duration::from_hours(7 * 24));
    join(&guest, &late, "carol", PASSWORD).await.expect(401);
}
