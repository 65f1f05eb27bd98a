use crate::support::world::entry;
use crate::support::{Database, World};

on_both_databases!(reading_works_with_plain_forms, every_view_draws_and_says_what_to_do_when_empty);

/// The value of the first `attribute="…"` after `marker`.
fn attribute(page: &str, marker: &str, attribute: &str) -> String {
    let after = page.split_once(marker).unwrap_or_else(|| panic!("no {marker} in {page}")).1;
    after.split_once(&format!("{attribute}=\"")).unwrap().1.split('"').next().unwrap().replace("&#38;", "&")
}

async fn reading_works_with_plain_forms(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let feed = world.follow(&alice, "News").await;
    world.publish(feed, (0..30).map(|at| entry(&at.to_string(), &format!("Story {at}.")))).await;
    let browser = alice.browser.with_header("referer", "http://localhost/latest?feed=1");

    let first = browser.get("/latest?feed=1").await.expect(200).text();
    let second = browser.get(&attribute(&first, "rel=\"next\"", "href")).await.expect(200).text();
    assert!(first.contains("Story 23.") && !first.contains("Story 24."));
    assert!(
        second.contains("Story 24.") && !second.contains("Story 23.") && !second.contains("rel=\"next\"")
    );

    let starred =
        browser.post_form(&attribute(&first, "class=\"marks\"", "action"), &[("starred", "true")]).await;
    assert_eq!(starred.header("location"), "/latest?feed=1#article-30");
    assert_eq!(alice.api.titles("view=starred").await, ["Story 0."]);

    browser.with_header("sec-purpose", "prefetch").get("/articles/30").await.expect(200);
    assert_eq!(alice.api.titles("unread=true").await.len(), 30);
    browser.get("/articles/30").await.expect(200);
    assert_eq!(alice.api.titles("unread=true").await.len(), 29);

    world.publish(feed, [entry("late", "Late")]).await;
    let as_of = attribute(&first, "name=\"as_of\"", "value");
    let swept = browser.post_form("/sweeps?view=latest&feed=1", &[("as_of", &as_of)]).await;
    let after = browser.get(swept.header("location")).await.text();
    assert!(after.contains("Marked 29 articles read."));
    assert_eq!(alice.api.titles("unread=true").await, ["Late"]);
    browser.post_form(&attribute(&after, "notice undo", "action"), &[]).await.expect(303);
    assert_eq!(alice.api.titles("unread=true").await.len(), 30);
}

async fn every_view_draws_and_says_what_to_do_when_empty(database: Database) {
    let world = World::new(database).await;
    let alice = world.person("alice").await;
    let page = async |path| alice.browser.get(path).await.expect(200).text();
    assert!(page("/").await.contains("You follow no feeds yet"));
    for number in 0..41 {
        world.follow(&alice, &format!("Feed {number}.")).await;
    }
    let expected = [
        ("/", "What do you want to read about?"),
        ("/latest", "You have read everything here."),
        ("/latest?feed=41&unread=false", "No articles yet."),
        ("/latest?q=x", "Nothing matches."),
        ("/starred", "Star an article"),
        ("/settings", "All 41 sources"),
        ("/sources", "Feed 40."),
    ];
    for (path, words) in expected {
        assert!(page(path).await.contains(words), "{path}");
    }
    for path in ["/latest?feed=99", "/latest?folder=none", "/articles/1", "/nowhere"] {
        assert!(alice.browser.get(path).await.expect(404).text().contains("Back to the reader"), "{path}");
    }
}
