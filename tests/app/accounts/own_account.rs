//! The account page and its API.

use serde_json::json;

use super::{account, alice_at, attack, between, is_signed_in, sign_in, solve, stranger, with_alice};
use crate::support::{Database, PASSWORD};

on_both_databases!(
    a_new_password_voids_other_sign_ins_and_devices,
    api_tokens_are_shown_once_and_revocable,
    renewed_recovery_codes_replace_the_old,
    nobody_sees_or_revokes_what_is_anothers,
);

const CONFIRMED: [(&str, &str, &str); 6] = [
    ("/account/tokens", "POST", "/api/v1/account/tokens"),
    ("/account/password", "PUT", "/api/v1/account/password"),
    ("/account/email", "PUT", "/api/v1/account/email"),
    ("/account/recovery-codes", "POST", "/api/v1/account/recovery-codes"),
    ("/account/totp", "PUT", "/api/v1/account/totp"),
    ("/account/totp/off", "DELETE", "/api/v1/account/totp"),
];

async fn a_new_password_voids_other_sign_ins_and_devices(database: Database) {
    let (world, _) = with_alice(database, &["--login-account-limit", "2"]).await;
    let (here, there) = (alice_at(&world, 1).await, alice_at(&world, 2).await);
    let change = async |password, new| {
        here.post_form("/account/password", &[("password", password), ("new_password", new)]).await
    };
    change("a guess", "a brand new passphrase").await.expect(401);
    change(PASSWORD, "short").await.expect(400);
    change(PASSWORD, "a brand new passphrase").await.expect(303);
    assert!(is_signed_in(&here).await && !is_signed_in(&there).await);

    attack(&world, 2).await;
    sign_in(&there, "alice", "a brand new passphrase").await.expect(403);
    sign_in(&here, "alice", PASSWORD).await.expect(401);
    sign_in(&here, "alice", "a brand new passphrase").await.expect(303);
}

async fn api_tokens_are_shown_once_and_revocable(database: Database) {
    let (world, _) = with_alice(database, &[]).await;
    let alice = alice_at(&world, 1).await;
    for label in [" ", "a\0b", &"a".repeat(101)] {
        alice.post_form("/account/tokens", &[("label", label), ("password", PASSWORD)]).await.expect(400);
    }
    let token = between(
        &alice
            .post_form("/account/tokens", &[("label", "<b>Phone"), ("password", PASSWORD)])
            .await
            .expect(200),
        "codes\">",
        "<",
    );
    let page = alice.get("/account").await.expect(200).text();
    assert!(page.contains("Phone") && !page.contains("<b>Phone") && !page.contains(&token));

    let app = world.visitor().with_header("authorization", &format!("bearer {token}"));
    app.send_json("POST", "/api/v1/account/tokens", json!({"label": "more", "password": "a guess"}))
        .await
        .expect(403);
    let path = format!("/api/v1/account/tokens/{}", account(&app).await["tokens"][0]["id"]);
    app.send("DELETE", &path, None, "").await.expect(204);
    assert!(!is_signed_in(&app).await);
}

async fn renewed_recovery_codes_replace_the_old(database: Database) {
    let (world, old) = with_alice(database, &[]).await;
    let page =
        alice_at(&world, 1).await.post_form("/account/recovery-codes", &[("password", PASSWORD)]).await;
    for (code, status) in [(&old[0], 401), (&between(&page, "codes\">", "\n"), 200)] {
        stranger(&world, 2).post_form("/recover", &[("code", code)]).await.expect(status);
    }
}

async fn nobody_sees_or_revokes_what_is_anothers(database: Database) {
    let (world, _) = with_alice(database, &[]).await;
    let (alice, bob) = (alice_at(&world, 1).await, world.person("bob").await);
    alice
        .send_json("POST", "/api/v1/account/tokens", json!({"label": "hers", "password": PASSWORD}))
        .await
        .expect(201);
    let before = account(&alice).await;
    for kind in ["devices", "sessions", "tokens"] {
        let path = format!("/account/{kind}/{}", before[kind][0]["id"]);
        bob.api.send("DELETE", &format!("/api/v1{path}"), None, "").await.expect(404);
        bob.browser.post_form(&format!("{path}/revoke"), &[]).await.expect(404);
        world.visitor().send("DELETE", &format!("/api/v1{path}"), None, "").await.expect(401);
    }
    assert_eq!(account(&alice).await, before);
    assert!(!bob.browser.get("/account").await.expect(200).text().contains("198.18.1.1"));

    for (page, method, api) in CONFIRMED {
        assert_eq!(
            world.visitor().post_form(page, &[("password", PASSWORD)]).await.header("location"),
            "/login"
        );
        world.visitor().send_json(method, api, json!({"password": PASSWORD})).await.expect(401);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_route_that_asks_for_the_password_goes_through_the_guard() {
    let (world, _) = with_alice(Database::Sqlite, &["--login-source-limit", "1"]).await;
    let bob = world.person("bob").await;
    let enrolment = bob.api.get("/api/v1/account/totp").await.json()["enrolment"].clone();
    sign_in(&world.visitor(), "nobody", "a guess").await.expect(401);
    for (page, method, api) in CONFIRMED {
        let fields = [("password", PASSWORD), ("enrolment", enrolment.as_str().unwrap())];
        assert!(bob.browser.post_form(page, &fields).await.expect(429).text().contains("href=\"/recover\""));
        let request = json!({"password": PASSWORD, "new_password": "", "email": "", "enrolment": enrolment, "code": "", "label": ""});
        assert_eq!(bob.api.send_json(method, api, request).await.expect(429).header("retry-after"), "900");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_api_client_can_solve_its_challenge() {
    let (world, _) = with_alice(Database::Sqlite, &["--login-site-limit", "1"]).await;
    let bob = world.person("bob").await;
    attack(&world, 1).await;
    let renew = async |request| bob.api.send_json("POST", "/api/v1/account/recovery-codes", request).await;
    let asked = renew(json!({"password": PASSWORD})).await.expect(403);
    assert_eq!(asked.json()["error"]["code"], "step-up-challenge");
    renew(json!({"password": PASSWORD, "proof": solve(asked.header("altcha-challenge"))})).await.expect(200);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_form_has_its_words_in_both_languages() {
    let (world, _) = with_alice(Database::Sqlite, &[]).await;
    let alice = alice_at(&world, 1).await;
    let public = ["/login", "/recover", "/recover/mail", "/recover/0"];
    for path in public.into_iter().chain(CONFIRMED.map(|(page, ..)| page)) {
        for language in ["en", "ja"] {
            let page = alice.with_header("accept-language", language).get(path).await.expect(200).text();
            assert!(
                !["-title<", "-hint<", "-submit<"].iter().any(|key| page.contains(key)),
                "{path}: {page}"
            );
        }
    }
}
