//! Recovery codes, the operator's link and mailed links.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Phone, account, alice_at, attack, between, hidden, is_signed_in, sign_in, stranger, with_alice};
use crate::support::{Answer, Client, Database, PASSWORD};

on_both_databases!(
    a_recovery_code_passes_every_counter_once,
    a_reset_closes_every_way_in_that_an_intruder_left,
    the_operators_link_resets_a_password_without_the_phone,
    a_mailed_link_leads_to_the_public_url_and_does_not_skip_totp,
);

const NEW_PASSWORD: &str = "another long passphrase";

async fn prove(client: &Client, code: &str) -> Answer {
    client.post_form("/recover", &[("code", code)]).await
}

async fn reset(client: &Client, code: &str, totp: &str) -> Answer {
    client.post_form("/recover/password", &[("code", code), ("password", NEW_PASSWORD), ("totp", totp)]).await
}

async fn a_recovery_code_passes_every_counter_once(database: Database) {
    let (world, codes) =
        with_alice(database, &["--login-account-budget", "1", "--login-source-limit", "3"]).await;
    attack(&world, 1).await;
    let owner = stranger(&world, 1);
    let page = sign_in(&owner, "alice", PASSWORD).await.expect(403).text();
    assert!(page.contains("href=\"/recover\"") && !page.contains("data-challenge"));
    for status in [401, 401, 429] {
        prove(&owner, &"0".repeat(32)).await.expect(status);
    }

    prove(&owner, &format!(" {}\r\n", codes[0].to_uppercase().replace('-', " "))).await.expect(200);
    assert!(!is_signed_in(&owner).await);
    sign_in(&owner, "alice", PASSWORD).await.expect(303);
    assert_eq!(account(&owner).await["recovery_codes_left"], 9);
    prove(&stranger(&world, 2), &codes[0]).await.expect(401);
    reset(&stranger(&world, 2), &codes[1], "").await.expect(401);
}

async fn a_reset_closes_every_way_in_that_an_intruder_left(database: Database) {
    let (world, codes) = with_alice(database, &[]).await;
    let intruder = alice_at(&world, 1).await;
    let request = json!({"label": "mine", "email": "eve@example.org", "password": PASSWORD});
    intruder.send_json("PUT", "/api/v1/account/email", request.clone()).await.expect(204);
    let token = intruder.send_json("POST", "/api/v1/account/tokens", request).await.expect(201).json();

    let feed = intruder.post_form("/api/v1/private-feed", &[]).await.expect(200).json();
    let feed = feed["path"].as_str().unwrap();
    world.visitor().get(feed).await.expect(200);

    let owner = stranger(&world, 2);
    let page = reset(&owner, &hidden(&prove(&owner, &codes[0]).await, "code"), "").await.expect(200);
    world.visitor().get(feed).await.expect(404);
    assert_eq!(account(&owner).await["email"], Value::Null);
    assert!(world.app.accounts.by_api_token(token["token"].as_str().unwrap()).await.unwrap().is_none());
    assert!(!is_signed_in(&intruder).await);
    prove(&intruder, &codes[1]).await.expect(401);
    prove(&owner, &between(&page, "codes\">", "\n")).await.expect(200);
}

async fn the_operators_link_resets_a_password_without_the_phone(database: Database) {
    let (world, _) = with_alice(database, &["--public-url", "http://localhost:8480"]).await;
    let lost = alice_at(&world, 1).await;
    Phone::enrol(&world, &lost).await;
    let link = world.run(&["user", "recover", "Alice"]).success();
    let path = link.trim().strip_prefix("http://localhost:8480").unwrap();

    let owner = stranger(&world, 2);
    owner.get(path).await.expect(200);
    let button = owner.get(path).await.expect(200);
    let code = hidden(&prove(&owner, &hidden(&button, "code")).await.expect(200), "code");
    owner.post_form("/recover/password", &[("code", &code), ("password", "short")]).await.expect(400);
    reset(&owner, &code, "").await.expect(200);
    assert!(is_signed_in(&owner).await && !is_signed_in(&lost).await);
    reset(&owner, &code, "").await.expect(401);
    sign_in(&lost, "alice", PASSWORD).await.expect(401);
    sign_in(&lost, "alice", NEW_PASSWORD).await.expect(200);
}

async fn a_mailed_link_leads_to_the_public_url_and_does_not_skip_totp(database: Database) {
    let mut mailbox = Mailbox::start();
    let smtp = format!("smtp://127.0.0.1:{}", mailbox.next()["port"]);
    let options =
        ["--smtp-url", &smtp, "--mail-from", "news@example.org", "--public-url", "http://localhost:1"];
    let (world, _) = with_alice(database, &[&options[..], &["--login-mail-limit", "2"]].concat()).await;
    let alice = alice_at(&world, 1).await;
    let set_email = async |client: &Client, email| {
        client.send_json("PUT", "/api/v1/account/email", json!({"email": email, "password": PASSWORD})).await
    };
    set_email(&alice, "a@example.org\r\nBcc: b@example.org").await.expect(400);
    set_email(&alice, " alice@example.org ").await.expect(204);
    let bob = world.person("bob").await;
    set_email(&bob.api, "bob@example.org").await.expect(204);
    let phone = Phone::enrol(&world, &alice).await;

    let owner = stranger(&world, 2).with_header("x-forwarded-host", "elsewhere.example");
    let ask = async |name| owner.post_form("/recover/mail", &[("name", name)]).await.expect(303).headers;
    assert_eq!(ask("nobody").await, ask("alice").await);
    let late = mailbox.link_to("alice@example.org");
    world.clock.advance(Duration::from_hours(1));
    prove(&owner, &late).await.expect(401);

    let mut links = Vec::new();
    for _ in 0..2 {
        ask("alice").await;
        links.push(mailbox.link_to("alice@example.org"));
    }
    ask("alice").await;
    ask("bob").await;
    mailbox.link_to("bob@example.org");

    let intruder = stranger(&world, 3);
    prove(&intruder, &links[0]).await.expect(200);
    let device = account(&alice).await["devices"][0]["id"].clone();
    alice.post_form(&format!("/account/devices/{device}/revoke"), &[]).await.expect(303);
    let code = hidden(&prove(&owner, &links[1]).await.expect(200), "code");
    for _ in 0..20 {
        prove(&stranger(&world, 3), "0").await;
    }
    sign_in(&intruder, "alice", PASSWORD).await.expect(429);
    assert!(reset(&owner, &code, "").await.expect(401).text().contains("name=\"totp\""));
    sign_in(&owner, "alice", PASSWORD).await.expect(200);
    assert!(!is_signed_in(&owner).await);
    reset(&owner, &code, &phone.code(&world)).await.expect(200);
    assert_eq!(account(&owner).await["email"], "alice@example.org");
}

/// A real SMTP server on loopback, which ends when its standard input closes.
struct Mailbox {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Mailbox {
    fn start() -> Self {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/app/accounts/mailbox.mjs");
        let mut server =
            Command::new("node").arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(server.stdout.take().unwrap()).lines(), server }
    }

    fn next(&mut self) -> Value {
        let line =
            tokio::task::block_in_place(|| self.lines.next()).expect("the SMTP server has more to say");
        serde_json::from_str(&line.unwrap()).unwrap()
    }

    /// The code in the next mail, which must be to this address.
    fn link_to(&mut self, address: &str) -> String {
        let mail = self.next();
        assert_eq!(mail["to"], json!([address]));
        let (_, rest) = mail["text"].as_str().unwrap().split_once("\nhttp://localhost:1/recover/").unwrap();
        rest[..32].to_owned()
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        self.server.wait().unwrap();
    }
}
