//! In Chromium.

use serde_json::json;

use crate::support::{Database, PASSWORD, World, browser};

#[tokio::test(flavor = "multi_thread")]
async fn the_owner_sets_up_and_gets_in_during_a_spread_attack_by_challenge_and_by_recovery_code() {
    let world = World::with_options(
        Database::Sqlite,
        &["--trusted-proxy", "127.0.0.1", "--login-account-budget", "8", "--login-challenge-work", "100000"],
    )
    .await;
    let server = world.serve().await;
    let link = server.log().split_whitespace().find(|word| word.contains("/setup/")).unwrap().to_owned();
    browser::play(
        "accounts",
        json!({"url": server.url(), "setup": link, "name": "alice", "password": PASSWORD}),
    );
}
