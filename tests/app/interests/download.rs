//! Downloads from a hub on loopback.

use std::path::{Path, PathBuf};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, StatusCode};
use futures_util::{StreamExt, stream};
use kawaraban::accounts::Role;
use ranking::{Model, Snapshot};
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::{add, fitting, reader_of};
use crate::support::process::{self, Output};
use crate::support::{Database, Site, World};

on_both_databases!(an_admin_can_have_the_model_downloaded_and_sees_why_it_failed);

const CONTENT: &[u8] = b"a model small enough to read";
const WEIGHTS: &str = "/example/tiny/resolve/abc123/model.safetensors";

/// A hub with the model `example/tiny`, every file of which is [`CONTENT`].
async fn hub() -> Site {
    let hub = Site::start().await;
    let sum: String = Sha256::digest(CONTENT).iter().map(|byte| format!("{byte:02x}")).collect();
    let listing =
        Model::FILES.map(|path| json!({ "path": path, "size": CONTENT.len(), "lfs": { "oid": sum } }));
    hub.answer("/api/models/example/tiny/revision/main", json!({ "sha": "abc123" }).to_string());
    hub.answer("/api/models/example/tiny/tree/abc123", json!(listing).to_string());
    for file in Model::FILES {
        hub.answer(&format!("/example/tiny/resolve/abc123/{file}"), CONTENT);
    }
    hub
}

fn download(hub: &Site, home: &Path, options: &[&str]) -> Output {
    let mut command = process::kawaraban(["model", "download"]);
    command.args(options).env("HF_HOME", home).env("HF_ENDPOINT", hub.url("/")).env_remove("HF_HUB_CACHE");
    process::run(&mut command, "")
}

fn first_byte(headers: &HeaderMap) -> usize {
    headers["range"].to_str().unwrap().trim_start_matches("bytes=").trim_end_matches('-').parse().unwrap()
}

fn weights_in(home: &Path) -> PathBuf {
    home.join("hub/models--example--tiny/snapshots/abc123/model.safetensors")
}

#[tokio::test(flavor = "multi_thread")]
async fn an_interrupted_download_goes_on_where_it_stopped() {
    let (hub, home) = (hub().await, TempDir::new().unwrap());
    hub.handle(WEIGHTS, async |headers| match first_byte(&headers) {
        0 => {
            let cut = stream::once(tokio::task::yield_now()).map(|()| Err(std::io::Error::other("cut")));
            (
                StatusCode::PARTIAL_CONTENT,
                Body::from_stream(stream::iter([Ok(Bytes::from(&CONTENT[..10]))]).chain(cut)),
            )
        }
        _ => (StatusCode::SERVICE_UNAVAILABLE, Body::empty()),
    });
    let failed = download(&hub, home.path(), &["--model=example/tiny"]);
    assert!(failed.code == 1 && failed.stderr.contains("503"), "{failed:?}");
    assert!(!weights_in(home.path()).exists());

    hub.handle(WEIGHTS, async |headers| (StatusCode::PARTIAL_CONTENT, &CONTENT[first_byte(&headers)..]));
    let folder = download(&hub, home.path(), &["--model=example/tiny"]).success();
    assert_eq!(Path::new(folder.trim()).join("model.safetensors"), weights_in(home.path()));
    assert_eq!(std::fs::read(weights_in(home.path())).unwrap(), CONTENT);
    assert_eq!(hub.requests(WEIGHTS).iter().map(first_byte).collect::<Vec<_>>(), [0, 10, 10]);
    assert_eq!(hub.requests("/example/tiny/resolve/abc123/config.json").len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_damaged_copy_is_replaced_even_by_a_hub_that_cannot_resume() {
    let (hub, home) = (hub().await, TempDir::new().unwrap());
    download(&hub, home.path(), &["--model=example/tiny"]).success();
    let weights = weights_in(home.path());
    std::fs::write(&weights, CONTENT.to_ascii_uppercase()).unwrap();
    std::fs::write(weights.with_added_extension("incomplete"), &CONTENT[..10]).unwrap();
    download(&hub, home.path(), &["--model=example/tiny"]).success();
    assert_eq!(std::fs::read(weights).unwrap(), CONTENT);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_mirror_cannot_swap_the_pinned_model() {
    let (hub, home) = (Site::start().await, TempDir::new().unwrap());
    let Snapshot { name, revision } = Snapshot::RECOMMENDED;
    hub.answer(&format!("/{name}/resolve/{revision}/config.json"), " ".repeat(645));
    let failed = download(&hub, home.path(), &[]);
    assert!(failed.code == 1 && failed.stderr.contains("config.json: its checksum is wrong"), "{failed:?}");
    assert_eq!(std::fs::read_dir(Snapshot::RECOMMENDED.folder(&home.path().join("hub"))).unwrap().count(), 0);
}

/// The cache lacks only the real model's smallest file.
async fn an_admin_can_have_the_model_downloaded_and_sees_why_it_failed(database: Database) {
    let (hub, cache) = (Site::start().await, TempDir::new().unwrap());
    let [real, ours] =
        [&Snapshot::standard_cache(), cache.path()].map(|cache| Snapshot::RECOMMENDED.folder(cache));
    std::fs::create_dir_all(&ours).unwrap();
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        std::os::unix::fs::symlink(real.join(file), ours.join(file)).unwrap();
    }
    let world = World::with_options(
        database,
        &["--model-hub", &hub.url(""), "--model-cache", cache.path().to_str().unwrap()],
    )
    .await;
    let (admin, interests) = (world.person_as("admin", Role::Admin).await, &world.app.interests);
    let alice = reader_of(&world, "alice", &["天然酵母でパンを焼く"]).await;
    add(&alice, "baking bread").await;
    interests.rerank_all().await.unwrap();
    interests.download_requested_model().await.unwrap();
    assert!(alice.browser.get("/").await.text().contains("matching words only"));
    assert!(admin.browser.get("/admin/model").await.text().contains("Download (480 MB)"));

    admin.browser.post_form("/admin/model", &[]).await.expect(303);
    assert!(admin.browser.get("/admin/model").await.text().contains("<progress"));
    interests.download_requested_model().await.unwrap_err();
    assert!(admin.browser.get("/admin/model").await.text().contains("404"));

    let Snapshot { name, revision } = Snapshot::RECOMMENDED;
    let path = format!("/{name}/resolve/{revision}/1_Pooling/config.json");
    hub.answer(&path, std::fs::read(real.join("1_Pooling/config.json")).unwrap());
    interests.download_requested_model().await.unwrap();
    assert_eq!(hub.requests(&path).len(), 1, "a failure is not tried again at once");
    world.clock.advance(Duration::from_secs(15 * 60));
    interests.download_requested_model().await.unwrap();
    assert_eq!(admin.api.get("/api/v1/model").await.json(), json!({ "state": "ready" }));

    interests.rerank_all().await.unwrap();
    interests.embed_waiting().await.unwrap();
    interests.rerank_all().await.unwrap();
    assert_eq!(fitting(&alice).await, ["天然酵母でパンを焼く"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_that_holds_no_model_leaves_ranking_by_words() {
    let folder = TempDir::new().unwrap();
    let world = World::with_options(Database::Sqlite, &["--model", folder.path().to_str().unwrap()]).await;
    let alice = reader_of(&world, "alice", &["A week of sourdough"]).await;
    add(&alice, "sourdough").await;
    assert_eq!(fitting(&alice).await, ["A week of sourdough"]);
    assert!(alice.browser.get("/").await.text().contains("matching words only"));
    let state = world.person_as("admin", Role::Admin).await.api.get("/api/v1/model").await.json();
    assert!(state["reason"].as_str().unwrap().contains("config.json"), "{state}");
}
