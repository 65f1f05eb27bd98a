//! The example apps, against the real service. Abuser and owner share one address, which is the hardest case.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use super::{Service, TOKEN};
use crate::support::{Answer, Client, Site, browser};
use crate::thumbnails::scene::{RED, page, png};

struct Example {
    process: Child,
    port: u16,
    password: String,
    recovery_code: String,
}

#[tokio::test(flavor = "multi_thread")]
async fn the_python_app_stops_an_abuser_and_lets_the_owner_in() {
    play("python3", "python/app.py").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_node_app_stops_an_abuser_and_lets_the_owner_in() {
    play("node", "node/app.mjs").await;
}

async fn play(interpreter: &str, script: &str) {
    let site = Site::start().await;
    site.put("/post", "text/html", page(&["/red.png"]));
    site.put("/red.png", "image/png", png(64, 32, RED));
    let mut service = Service::start(&[&site.allow(), "--login-site-limit=7"]).await;
    let app = Example::start(interpreter, script, &service);
    let (owner, abuser) = (app.visitor(), app.visitor());
    sign_in(&owner, " Ａlice", &app.password).await.expect(200);

    // An unknown name, wrong passwords and, once the pair is blocked, the right one all look alike.
    let unknown = sign_in(&abuser, "nobody", "guess").await.expect(401);
    for password in ["1", "2", "3", "4", "5", &app.password] {
        let answer = sign_in(&abuser, "alice", password).await.expect(401);
        assert!(
            answer.body == unknown.body && answer.headers.keys().eq(unknown.headers.keys()),
            "{answer:?}"
        );
    }
    abuser.post_form("/preview", &[("url", &site.url("/post"))]).await.expect(401);
    sign_in(&owner, "alice", &app.password).await.expect(200);

    let mut statuses = Vec::new();
    for number in 0..15 {
        statuses.push(sign_in(&abuser, &format!("user{number}"), "guess").await.status);
    }
    statuses.dedup();
    assert_eq!(statuses, [401, 403, 429]);
    sign_in(&owner, "alice", &app.password).await.expect(200);

    let new_phone = app.visitor();
    assert!(
        sign_in(&new_phone, "alice", &app.password).await.expect(429).headers.contains_key("retry-after")
    );
    new_phone.post_form("/recover", &[("code", &app.recovery_code)]).await.expect(200);
    sign_in(&new_phone, "alice", &app.password).await.expect(200);
    abuser.post_form("/recover", &[("code", &app.recovery_code)]).await.expect(429);

    // The site-wide counter is still over its limit, so a new browser meets a challenge.
    service.post("unblocks", json!({"ip": "127.0.0.1", "account": "alice"})).await.expect(204);
    let url = format!("http://127.0.0.1:{}", app.port);
    browser::play("guard_example", json!({"url": url, "password": app.password, "link": site.url("/post")}));

    service.server.stop();
    sign_in(&owner, "alice", &app.password).await.expect(503);
}

async fn sign_in(visitor: &Client, name: &str, password: &str) -> Answer {
    visitor.post_form("/login", &[("name", name), ("password", password)]).await
}

impl Example {
    fn start(interpreter: &str, script: &str, service: &Service) -> Self {
        let mut process = Command::new(interpreter)
            .arg(format!("{}/examples/{script}", env!("CARGO_MANIFEST_DIR")))
            .envs([
                ("GUARD_URL", service.server.url().as_str()),
                ("KAWARABAN_GUARD_TOKEN", TOKEN),
                ("PORT", "0"),
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut value =
            || lines.next().expect("the app starts").unwrap().rsplit(':').next().unwrap().trim().to_owned();
        Self { port: value().parse().unwrap(), password: value(), recovery_code: value(), process }
    }

    fn visitor(&self) -> Client {
        Client::of_address(([127, 0, 0, 1], self.port).into())
    }
}

impl Drop for Example {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
