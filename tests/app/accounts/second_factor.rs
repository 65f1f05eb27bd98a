//! TOTP.

use std::time::Duration;

use serde_json::json;

use super::{
    Phone, account, alice_at, attack, hidden, is_signed_in, proof_for, sign_in, stranger, with_alice,
};
use crate::support::{Answer, Client, Database, PASSWORD};

on_both_databases!(
    the_password_alone_opens_nothing_and_no_code_works_twice,
    wrong_codes_climb_the_ladder_and_success_is_settled_only_after_a_right_one,
    one_challenge_carries_the_owner_through_both_steps,
    enrolment_needs_the_password_and_a_matching_code,
);

/// Passes the password step.
async fn pending(client: &Client) -> String {
    hidden(&sign_in(client, "alice", PASSWORD).await.expect(200), "code")
}

async fn enter_code(client: &Client, pending: &str, totp: &str) -> Answer {
    client.post_form("/login/code", &[("code", pending), ("totp", totp)]).await
}

async fn the_password_alone_opens_nothing_and_no_code_works_twice(database: Database) {
    let (world, _) = with_alice(database, &[]).await;
    let phone = Phone::enrol(&world, &alice_at(&world, 1).await).await;
    let (owner, onlooker) = (stranger(&world, 2), stranger(&world, 3));
    assert!(!sign_in(&owner, "alice", PASSWORD).await.expect(200).headers.contains_key("set-cookie"));

    let (code, first) = (phone.code(&world), pending(&owner).await);
    enter_code(&owner, &first, &format!(" {} {}", &code[..3], &code[3..])).await.expect(303);
    let second = pending(&onlooker).await;
    enter_code(&onlooker, &second, &code).await.expect(401);
    world.clock.advance(Duration::from_secs(30));
    enter_code(&onlooker, &second, &code).await.expect(401);
    enter_code(&onlooker, &first, &phone.code(&world)).await.expect(401);
    world.clock.advance(Duration::from_mins(9));
    enter_code(&onlooker, &second, &phone.code(&world)).await.expect(401);
    assert!(is_signed_in(&owner).await && !is_signed_in(&onlooker).await);
}

async fn wrong_codes_climb_the_ladder_and_success_is_settled_only_after_a_right_one(database: Database) {
    let (world, _) = with_alice(database, &[]).await;
    let phone = Phone::enrol(&world, &alice_at(&world, 1).await).await;
    let attempts = async || world.app.accounts.guard().standing(&"alice".parse().unwrap()).await.attempts;

    let thief = stranger(&world, 2);
    let stolen = pending(&thief).await;
    for _ in 0..5 {
        enter_code(&thief, &stolen, "no code").await.expect(401);
    }
    enter_code(&thief, &stolen, &phone.code(&world)).await.expect(401);
    sign_in(&thief, "alice", PASSWORD).await.expect(401);
    assert_eq!(attempts().await, 5);

    let owner = stranger(&world, 3);
    let waiting = pending(&owner).await;
    assert_eq!(attempts().await, 6);
    enter_code(&owner, &waiting, &phone.code(&world)).await.expect(303);
    assert_eq!(attempts().await, 5);
}

async fn one_challenge_carries_the_owner_through_both_steps(database: Database) {
    let (world, _) = with_alice(database, &["--login-account-limit", "2"]).await;
    let phone = Phone::enrol(&world, &alice_at(&world, 1).await).await;
    attack(&world, 2).await;
    let owner = stranger(&world, 2);
    let proof = proof_for(&sign_in(&owner, "alice", PASSWORD).await.expect(403));
    let page =
        owner.post_form("/login", &[("name", "alice"), ("password", PASSWORD), ("altcha", &proof)]).await;
    enter_code(&owner, &hidden(&page, "code"), &phone.code(&world)).await.expect(303);
}

async fn enrolment_needs_the_password_and_a_matching_code(database: Database) {
    let (world, _) = with_alice(database, &[]).await;
    let alice = alice_at(&world, 1).await;
    let page = alice.get("/account/totp").await.expect(200);
    assert!(page.text().contains("<svg"));
    let secret = totp_rs::Secret::try_from_base32(super::between(&page, "secret\">", "<")).unwrap();
    let code = Phone(totp_rs::Builder::new().with_secret(secret).build_noncompliant()).code(&world);
    let enrolment = hidden(&page, "enrolment");
    for (password, totp, status) in
        [("a guess", &*code, 401), (PASSWORD, "no code", 400), (PASSWORD, &code, 303)]
    {
        assert_eq!(account(&alice).await["totp"], false);
        alice
            .post_form("/account/totp", &[("enrolment", &enrolment), ("password", password), ("totp", totp)])
            .await
            .expect(status);
    }
    let other = stranger(&world, 2);
    enter_code(&other, &pending(&other).await, &code).await.expect(401);

    alice.send_json("DELETE", "/api/v1/account/totp", json!({"password": PASSWORD})).await.expect(204);
    sign_in(&other, "alice", PASSWORD).await.expect(303);
}
