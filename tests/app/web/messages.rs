use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use kawaraban::messages::{Language, Message};

use crate::support::{Database, World};

fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let read = |path: PathBuf| match path.extension().and_then(|kind| kind.to_str()) {
        None if path.is_dir() => sources(&path),
        Some("rs" | "html" | "ftl") => vec![(path.clone(), std::fs::read_to_string(path).unwrap())],
        _ => Vec::new(),
    };
    entries.flat_map(|entry| read(entry.unwrap().path())).collect()
}

fn is_in_key(letter: char) -> bool {
    letter.is_ascii_lowercase() || letter.is_ascii_digit() || matches!(letter, '-' | '_')
}

fn leading_key(text: &str) -> &str {
    &text[..text.find(|letter| !is_in_key(letter)).unwrap_or(text.len())]
}

/// Each key with the arguments that its text uses.
fn catalogue(language: Language) -> BTreeMap<String, BTreeSet<String>> {
    let mut catalogue = BTreeMap::new();
    for (_, text) in sources(&Path::new("src/messages").join(language.code())) {
        let mut key = "";
        for line in text.lines().filter(|line| !line.starts_with('#') && !line.is_empty()) {
            key = Some(leading_key(line)).filter(|key| !key.is_empty()).unwrap_or(key);
            let arguments: &mut BTreeSet<_> = catalogue.entry(key.to_owned()).or_default();
            arguments.extend(line.split('$').skip(1).map(|rest| leading_key(rest).to_owned()));
        }
    }
    catalogue
}

#[test]
fn both_languages_have_the_same_messages_with_the_same_arguments() {
    let (english, japanese) = (catalogue(Language::English), catalogue(Language::Japanese));
    for key in english.keys().chain(japanese.keys()) {
        assert_eq!(english.get(key), japanese.get(key), "{key}");
        assert_ne!(Language::English.text(key), *key);
        assert_ne!(Language::Japanese.text(key), *key);
    }
}

#[test]
fn every_key_that_the_code_names_has_a_message() {
    let known = catalogue(Language::English);
    let mut used = 0;
    for (path, text) in sources(Path::new("src")) {
        for opening in ["Message::new(\"", ".t(\"", "page.with(\""] {
            for key in text.split(opening).skip(1).map(leading_key) {
                assert!(known.contains_key(key), "{} names {key}", path.display());
                used += 1;
            }
        }
    }
    assert!(used > 100, "the search for keys has stopped finding them");
}

#[test]
fn text_that_looks_like_a_number_stays_as_it_is() {
    let say = |query| Message::new("search-results").with("query", query).to_string();
    assert_eq!(
        ["007", "1.10", "42"].map(say),
        ["007", "1.10", "42"].map(|query| format!("Results for “{query}”"))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_language_follows_the_browser_unless_chosen() {
    let world = World::new(Database::Sqlite).await;
    let alice = world.person("alice").await;
    let language = async |accepted| {
        let page = alice.browser.with_header("accept-language", accepted).get("/latest").await.text();
        leading_key(page.split("<html lang=\"").nth(1).unwrap()).to_owned()
    };
    for (accepted, expected) in [
        ("ja-JP,en", "ja"),
        ("en-US,ja", "en"),
        ("fr, en;q=0.5, JA;q=0.8", "ja"),
        ("ja;q=0", "en"),
        ("*", "en"),
    ] {
        assert_eq!(language(accepted).await, expected, "{accepted}");
    }
    alice
        .browser
        .post_form("/settings", &[("language", "ja"), ("theme", "dark"), ("layout", "list")])
        .await
        .expect(303);
    assert_eq!(language("en").await, "ja");
}
