//! `kawaraban rank`.

use serde_json::Value;
use tempfile::TempDir;

use crate::support::process::{self, Output};

const ARTICLES: &str = r#"{"id": "bread", "title": "天然酵母でパンを焼く", "summary": ""}
{"id": 2, "title": "Tuning a busy shop", "summary": "What PostgreSQL did with our queries."}
{"id": "buses", "title": "Why the city is adding bus lanes", "summary": null}
{"id": "ball", "title": "プロ野球の開幕戦は雨で順延"}
"#;
const READERS: &str = r#"{"interests": ["データベース"], "up": [], "down": []}
{"interests": [], "up": ["buses"], "down": [2]}
"#;

fn rank(articles: &str, readers: &str, options: &[&str]) -> Output {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("articles.jsonl"), articles).unwrap();
    std::fs::write(folder.path().join("readers.jsonl"), readers).unwrap();
    let mut command =
        process::kawaraban(["rank", "--articles", "articles.jsonl", "--readers", "readers.jsonl"]);
    process::run(command.args(options).current_dir(&folder), "")
}

/// For each reader, the id with the highest score.
fn favourites(output: &str) -> Vec<String> {
    let favourite = |line| {
        let scores = serde_json::from_str::<Value>(line).unwrap()["scores"].as_object().unwrap().clone();
        assert_eq!(scores.len(), 4);
        scores
            .into_iter()
            .max_by(|left, right| left.1.as_f64().partial_cmp(&right.1.as_f64()).unwrap())
            .unwrap()
            .0
    };
    output.lines().map(favourite).collect()
}

#[test]
fn each_reader_gets_a_score_for_every_article() {
    assert_eq!(favourites(&rank(ARTICLES, READERS, &["--no-model"]).success()), ["2", "buses"]);
    let by_meaning = "{\"interests\": [\"baking\"]}\n{\"interests\": [\"baseball\"]}";
    assert_eq!(favourites(&rank(ARTICLES, by_meaning, &[]).success()), ["bread", "ball"]);
}

#[test]
fn files_saved_on_windows_give_the_same_scores() {
    let untidy = |text: &str| format!("\u{feff}{}", text.replace('\n', " \r\n\r\n"));
    let [tidy, untidy] = [
        rank(ARTICLES, READERS, &["--no-model"]),
        rank(&untidy(ARTICLES), &untidy(READERS), &["--no-model"]),
    ];
    assert_eq!(untidy.success(), tidy.success());
}

#[test]
fn a_mistake_is_named_with_its_file_and_line() {
    for (articles, readers, expected) in [
        (&*ARTICLES.repeat(2), READERS, "articles.jsonl, line 5: the id bread was used already"),
        ("\n{\"id\": 1}", READERS, "articles.jsonl, line 2: missing field `title`"),
        (ARTICLES, r#"{"interests": [], "up": [9]}"#, "readers.jsonl, line 1: no article has the id 9"),
    ] {
        let output = rank(articles, readers, &["--no-model"]);
        assert!(
            output.code == 1 && output.stdout.is_empty() && output.stderr.contains(expected),
            "{output:?}"
        );
    }
    let output = rank(ARTICLES, READERS, &["--model=/no/such/folder"]);
    assert!(output.code == 2 && output.stderr.contains("--model"), "{output:?}");
}
