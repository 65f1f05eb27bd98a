//! A real client: newsboat in its `feedhq` mode.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::feeds::Scene;
use crate::support::{Database, eventually, process};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn newsboat_syncs_articles_and_read_marks_both_ways() {
    let scene = Scene::new(Database::Sqlite).await;
    let (api, home) = (&scene.alice.api, scene.world.folder.path());
    scene.follow("/feed", &["Three", "Two", "One"]).await;
    let server = scene.world.serve().await;
    // The special feeds are on feedhq.org, whatever `feedhq-url` says.
    let settings = format!(
        "urls-source feedhq\nfeedhq-url {}\nfeedhq-login alice\nfeedhq-password {}\nfeedhq-show-special-feeds no\n",
        server.url(),
        scene.alice.token
    );
    std::fs::write(home.join("config"), settings).unwrap();
    let command = |program: &str| {
        let mut command = Command::new(program);
        command.current_dir(home).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", home).env("TERM", "xterm").env("LANG", "C.UTF-8");
        command
    };
    let unread = || {
        process::run(command("newsboat").args(["-C", "config", "-x", "reload", "print-unread"]), "").success()
    };
    assert_eq!(unread(), "3 unread articles\n");

    let two = format!("/api/v1/articles/{}", api.articles("").await[1]["id"]);
    for (read, expected) in [(true, "2 unread articles\n"), (false, "3 unread articles\n")] {
        api.send_json("PATCH", &two, json!({"read": read})).await.expect(200);
        assert_eq!(unread(), expected);
    }

    // Marking needs a terminal, which `script` provides. Enter opens the feed, N marks an article, A marks them all.
    let mut terminal = command("script");
    terminal.args(["-qec", "newsboat -C config", "/dev/null"]).stdin(Stdio::piped());
    let screen = home.join("screen");
    let mut terminal = terminal.stdout(std::fs::File::create(&screen).unwrap()).spawn().unwrap();
    let mut keyboard = terminal.stdin.take().unwrap();
    let shows = |text: &str| String::from_utf8_lossy(&std::fs::read(&screen).unwrap()).contains(text);
    eventually("newsboat lists the feed", async || shows("(3/3)").then_some(())).await;
    for (keys, left) in [("\nN", 2), ("A", 0)] {
        keyboard.write_all(keys.as_bytes()).unwrap();
        eventually("the marks arrive", async || {
            (api.titles("unread=true").await.len() == left).then_some(())
        })
        .await;
    }
    terminal.kill().unwrap();
    terminal.wait().unwrap();
}
