use kawaraban::accounts::Role;
use serde_json::json;
use tempfile::TempDir;

use super::{OTHER_NEWS, add, delete, entries, fitting, reader_of, thumb, without_model};
use crate::support::{Database, PASSWORD, Site, World, browser};

on_both_databases!(nobody_can_see_or_change_the_taste_of_another);

async fn nobody_can_see_or_change_the_taste_of_another(database: Database) {
    let world = without_model(database).await;
    let (alice, bob) =
        (reader_of(&world, "alice", &["A week of sourdough"]).await, world.person("bob").await);
    let interest = add(&alice, "sourdough").await["id"].take();
    let article = thumb(&alice, "A week of sourdough", "up").await;
    alice.browser.post_form("/mutes", &[("kind", "word"), ("text", "lisbon")]).await.expect(303);

    let page = bob.browser.get("/interests").await.expect(200).text();
    assert!(!page.contains("sourdough") && !page.contains("lisbon"));
    assert_eq!(
        bob.api.get("/api/v1/interests").await.json(),
        json!({ "interests": [], "strictness": "balanced" })
    );
    for path in ["/api/v1/thumbs", "/api/v1/mutes"] {
        assert_eq!(bob.api.get(path).await.json(), json!([]));
    }
    for path in [format!("interests/{interest}"), format!("thumbs/{article}")] {
        assert_eq!(delete(&bob, &path).await, 404);
        bob.browser.post_form(&format!("/{path}/remove"), &[]).await.expect(404);
    }
    assert_eq!(delete(&bob, "mutes?kind=word&text=lisbon").await, 404);
    bob.browser.post_form("/mutes/remove", &[("kind", "word"), ("text", "lisbon")]).await.expect(404);
    bob.browser.post_form("/thumbs/remove", &[]).await.expect(303);
    for (method, path) in [
        ("GET", "/admin/model"),
        ("POST", "/admin/model"),
        ("GET", "/api/v1/model"),
        ("POST", "/api/v1/model"),
    ] {
        bob.browser.send(method, path, None, "").await.expect(403);
    }

    let visitor = world.visitor();
    for (methods, path) in [
        ("GET POST", "interests"),
        ("DELETE", "interests/1"),
        ("PUT", "strictness"),
        ("GET", "presets"),
        ("GET POST DELETE", "mutes"),
        ("GET DELETE", "thumbs"),
        ("DELETE", "thumbs/1"),
        ("GET POST", "model"),
    ] {
        for method in methods.split(' ') {
            visitor.send_json(method, &format!("/api/v1/{path}"), json!({})).await.expect(401);
        }
    }
    for path in "interests interests/1/remove interests/strictness mutes mutes/remove thumbs/1/remove thumbs/remove admin/model".split(' ') {
        assert!(visitor.post_form(&format!("/{path}"), &[]).await.header("location").starts_with("/login"), "{path}");
    }
    assert!(visitor.get("/interests").await.header("location").starts_with("/login"));

    assert_eq!(fitting(&alice).await, ["A week of sourdough"]);
    for path in ["/api/v1/thumbs", "/api/v1/mutes"] {
        assert_eq!(alice.api.get(path).await.json().as_array().unwrap().len(), 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_person_sets_up_their_interests_in_a_browser() {
    let (hub, cache) = (Site::start().await, TempDir::new().unwrap());
    let options = ["--model-hub", &hub.url(""), "--model-cache", cache.path().to_str().unwrap()];
    let world = World::with_options(Database::Sqlite, &options).await;
    let alice = world.person_as("alice", Role::Admin).await;
    let titles = [&["A week of sourdough", "Tuning PostgreSQL for a busy shop"][..], &OTHER_NEWS].concat();
    world.publish(world.follow(&alice, "News").await, entries(&titles)).await;
    thumb(&alice, OTHER_NEWS[0], "down").await;
    let server = world.serve().await;
    browser::play("interests", json!({ "url": server.url(), "name": "alice", "password": PASSWORD }));
}
