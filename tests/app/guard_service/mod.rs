//! `kawaraban guard`, as the real process, and the example apps on top of it.

mod examples;
mod previews;
mod sign_in;

use serde_json::{Value, json};

use crate::support::process::{Server, kawaraban};
use crate::support::{Answer, Client};

const TOKEN: &str = "a sample token of thirty-two characters";

struct Service {
    server: Server,
    client: Client,
}

impl Service {
    async fn start(options: &[&str]) -> Self {
        Self::with_token(TOKEN, options).await
    }

    async fn with_token(token: &str, options: &[&str]) -> Self {
        let mut command = kawaraban(["guard", "--login-challenge-work=20000", "--host-rate=1000"]);
        let server = Server::start(command.args(options).env("KAWARABAN_GUARD_TOKEN", token)).await;
        Self { client: server.client().with_header("authorization", &format!("Bearer {token}")), server }
    }

    async fn post(&self, route: &str, body: Value) -> Answer {
        self.client.send_json("POST", &format!("/v1/{route}"), body).await
    }

    /// An attempt at `alice`, with `more` fields.
    async fn attempt(&self, ip: &str, mut more: Value) -> Value {
        (more["ip"], more["account"]) = (json!(ip), json!("alice"));
        self.post("attempts", more).await.expect(200).json()
    }

    async fn decision(&self, ip: &str, more: Value) -> String {
        self.attempt(ip, more).await["decision"].as_str().unwrap().to_owned()
    }

    async fn counter(&self) -> u64 {
        self.client.get("/v1/accounts/%EF%BC%A1lice").await.expect(200).json()["attempts"].as_u64().unwrap()
    }
}
