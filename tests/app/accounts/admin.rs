//! Managing people, and watching the guard.

use kawaraban::accounts::Role;
use serde_json::json;

use super::{alice_at, attack, is_signed_in, sign_in, stranger, with_alice};
use crate::support::{Database, PASSWORD, World};

on_both_databases!(
    a_disabled_person_has_no_way_in_until_enabled,
    an_admin_always_remains,
    the_guard_page_shows_an_attack_and_lifts_its_blocks,
);

async fn a_disabled_person_has_no_way_in_until_enabled(database: Database) {
    let (world, codes) = with_alice(database, &[]).await;
    let (admin, alice) = (world.person_as("root", Role::Admin).await, alice_at(&world, 1).await);
    let id = world.app.accounts.named("alice").await.unwrap().id;
    let (token, path) =
        (world.app.accounts.issue_api_token(id, "app").await.unwrap(), format!("/admin/people/{id}"));
    admin.browser.post_form(&path, &[("disabled", "true")]).await.expect(303);
    assert!(!is_signed_in(&alice).await && world.app.accounts.by_api_token(&token).await.unwrap().is_none());
    sign_in(&alice, "alice", PASSWORD).await.expect(401);
    alice.post_form("/recover", &[("code", &codes[0])]).await.expect(401);

    admin.browser.post_form(&path, &[("disabled", "false")]).await.expect(303);
    sign_in(&alice, "alice", PASSWORD).await.expect(303);
    admin.browser.post_form(&format!("{path}/remove"), &[]).await.expect(303);
    assert!(!is_signed_in(&alice).await && world.app.accounts.named("alice").await.is_err());
}

async fn an_admin_always_remains(database: Database) {
    let world = World::new(database).await;
    let (one, other) =
        (world.person_as("one", Role::Admin).await, world.person_as("other", Role::Admin).await);
    let path = |id| format!("/api/v1/admin/people/{id}");
    one.api.send("DELETE", &path(one.id), None, "").await.expect(400);
    one.api.send_json("PATCH", &path(one.id), json!({"admin": false})).await.expect(400);

    let invitation = other.api.send("POST", "/api/v1/admin/invitations", None, "").await.expect(201).json();
    let as_still_admin = world.app.accounts.named("other").await.unwrap();
    one.api.send_json("PATCH", &path(other.id), json!({"admin": false})).await.expect(204);
    assert!(world.app.accounts.remove_person(&as_still_admin, one.id).await.is_err());
    world.visitor().get(invitation["path"].as_str().unwrap()).await.expect(401);
}

async fn the_guard_page_shows_an_attack_and_lifts_its_blocks(database: Database) {
    let (world, _) = with_alice(database, &["--login-account-limit", "3", "--login-pair-limit", "1"]).await;
    let admin = world.person_as("root", Role::Admin).await;
    attack(&world, 4).await;
    attack(&world, 1).await;
    let pressure = admin.api.get("/api/v1/admin/guard").await.expect(200).json();
    assert_eq!(pressure["hours"][47]["attempts"], json!([0, 3, 1, 1, 0]));
    assert_eq!(
        pressure["accounts"],
        json!([{"name": "alice", "attempts": 4, "limit": 3, "budget_used": 3, "budget": 100}])
    );
    assert_eq!(admin.browser.get("/admin/guard").await.expect(200).text().matches("<title>").count(), 1 + 3);

    for bad in [json!({}), json!({"address": "somewhere"})] {
        admin.api.send_json("POST", "/api/v1/admin/guard/unblock", bad).await.expect(400);
    }
    admin
        .browser
        .post_form("/admin/guard/unblock", &[("name", "Alice"), ("address", " 198.18.100.1")])
        .await
        .expect(303);
    sign_in(&stranger(&world, 100), "alice", PASSWORD).await.expect(303);
}

#[tokio::test(flavor = "multi_thread")]
async fn readers_and_visitors_get_nothing_from_admin_routes() {
    let world = World::new(Database::Sqlite).await;
    let (admin, reader) = (world.person_as("root", Role::Admin).await, world.person("bob").await);
    let routes = "GET /admin/people, POST /admin/people/ID, POST /admin/people/ID/remove, POST /admin/people/invitations, \
        POST /admin/people/invitations/ID/withdraw, GET /admin/guard, POST /admin/guard/unblock, \
        GET /api/v1/admin/people, PATCH /api/v1/admin/people/ID, DELETE /api/v1/admin/people/ID, \
        POST /api/v1/admin/invitations, DELETE /api/v1/admin/invitations/ID, GET /api/v1/admin/guard, \
        POST /api/v1/admin/guard/unblock";
    for route in routes.replace("ID", &admin.id.to_string()).split(", ") {
        let (method, path) = route.split_once(' ').unwrap();
        reader.browser.send(method, path, None, "").await.expect(403);
        world.visitor().send(method, path, None, "").await.expect(if path.starts_with("/api") {
            401
        } else {
            303
        });
    }
}
