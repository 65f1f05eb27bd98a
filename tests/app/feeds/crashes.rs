//! A refresh that is killed.

use std::process::Stdio;
use std::time::Duration;

use kawaraban::params;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::Scene;
use crate::support::{Database, eventually};

on_both_databases!(killing_a_refresh_at_random_moments_loses_and_doubles_nothing);

const FEEDS: usize = 30;
const ENTRIES: usize = 10;
const ROUNDS: usize = 6;

async fn killing_a_refresh_at_random_moments_loses_and_doubles_nothing(database: Database) {
    let scene = Scene::new(database).await;
    let paths: Vec<_> = (0..FEEDS).map(|feed| format!("/{feed}")).collect();
    scene.import(scene.opml(&paths)).await;
    let requests = || paths.iter().map(|path| scene.site.requests(path).len()).sum::<usize>();
    let mut chance = TestRng::from_seed(RngAlgorithm::ChaCha, &[5; 32]);
    let mut interrupted = 0;
    for round in 1..=ROUNDS {
        // Each round's entries push out the last one's, so that what is missed once is lost for good.
        for (feed, path) in paths.iter().enumerate() {
            let titles: Vec<_> = (0..ENTRIES).map(|entry| format!("{round}-{feed}-{entry}")).collect();
            scene.serve(
                path,
                super::rss(&titles.iter().map(String::as_str).collect::<Vec<_>>()),
                &format!("\"{round}\""),
            );
        }
        let before = requests();
        let mut process =
            scene.world.command(&["feed", "refresh", "--all"]).stdout(Stdio::null()).spawn().unwrap();
        eventually("the refresh has begun", async || (requests() > before).then_some(())).await;
        tokio::time::sleep(Duration::from_millis(u64::from(chance.next_u32()) % (1 << round))).await;
        process.kill().unwrap();
        interrupted += usize::from(!process.wait().unwrap().success());

        scene.world.run(&["feed", "refresh"]).success();
        let sql = "SELECT COUNT(*), COUNT(DISTINCT title), (SELECT COUNT(*) FROM cards) FROM articles";
        let counts: (i64, i64, i64) =
            scene.world.app.base.db.read(|db| db.one(sql, params![])).await.unwrap();
        assert_eq!(<[i64; 3]>::from(counts), [(round * FEEDS * ENTRIES) as i64; 3], "round {round}");
    }
    assert!(interrupted > 0, "every refresh had ended before it was killed");
}
