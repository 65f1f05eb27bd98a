use std::process::Stdio;
use std::time::Duration;

use kawaraban::jobs::schedule::claim_run;
use kawaraban::params;

use crate::support::process::{Server, kawaraban, run};
use crate::support::{Client, Database, World, free_port, postgres};

on_both_databases!(
    processes_that_start_together_migrate_once,
    a_periodic_job_is_claimed_once_per_interval,
    a_failed_transaction_leaves_nothing
);

async fn processes_that_start_together_migrate_once(database: Database) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = kawaraban(["prune"]);
    command.env("KAWARABAN_DATA", folder.path()).stdout(Stdio::null()).stderr(Stdio::piped());
    command
        .envs((database == Database::Postgres).then(|| ("KAWARABAN_DATABASE_URL", postgres::new_database())));
    let started: Vec<_> = (0..6).map(|_| command.spawn().unwrap()).collect();
    for output in started.into_iter().map(|child| child.wait_with_output().unwrap()) {
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

async fn a_periodic_job_is_claimed_once_per_interval(database: Database) {
    let world = World::new(database).await;
    let mut claims = Vec::new();
    for seconds_later in [0, 0, 3599, 31, 3569, 1, 36_000, 3599] {
        world.clock.advance(Duration::from_secs(seconds_later));
        claims.push(claim_run(&world.app.base, "job", Duration::from_secs(3600)).await.unwrap());
    }
    assert_eq!(claims, [true, false, false, true, false, true, true, false]);
}

async fn a_failed_transaction_leaves_nothing(database: Database) {
    let world = World::new(database).await;
    let db = &world.app.base.db;
    let insert = "INSERT INTO job_runs VALUES ('job', 1)";
    assert!(db.write(|tx| tx.execute(insert, params![]).and(tx.execute(insert, params![]))).await.is_err());
    assert_eq!(db.write(|tx| tx.execute(insert, params![])).await.unwrap(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn metrics_are_served_only_on_their_own_address_and_sigterm_ends_it_cleanly() {
    let world = World::new(Database::Sqlite).await;
    let metrics = format!("127.0.0.1:{}", free_port());
    let mut server =
        Server::start(&mut world.command(&["serve", "--metrics-listen", &metrics, "--log-format", "json"]))
            .await;
    server.client().get("/readyz").await.expect(200);
    server.client().get("/metrics").await.expect(404);

    let report = Client::of_address(metrics.parse().unwrap()).get("/metrics").await.expect(200).text();
    assert!(report.contains("kawaraban_request_seconds_count{route=\"/readyz\"} 1"), "{report}");
    assert!(report.contains("kawaraban_queue_length{queue=\"thumbnails\"} 0"), "{report}");
    assert!(server.stop().success());
    let logged =
        server.log().lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok()).next();
    assert_eq!(logged.unwrap()["level"], "INFO");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_setting_stops_start_up_with_its_name_and_the_mend() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("--listen", "8480", "127.0.0.1:8480"),
        ("--public-url", "news.example.org", "https://news.example.org"),
        ("--public-url", "https://example.org/news", "no path"),
        ("--retention", "0", "90d"),
        ("--retention", "soon", "7d"),
        ("--database-url", "mysql://user:hunter2@localhost/x", "postgres://"),
        ("--data", "/dev/null/x", "data folder"),
    ];
    for (option, value, mend) in cases {
        let output = run(kawaraban(["prune", option, value]).env("KAWARABAN_DATA", folder.path()), "");
        assert!(
            output.code != 0 && output.stderr.contains(option) && output.stderr.contains(mend),
            "{output:?}"
        );
        assert!(!output.stderr.contains("hunter2"), "{output:?}");
    }
}
