//! An article's way from HTML to a highlighted search result. The first line is the query.
#![no_main]

#[path = "../../src/articles/text.rs"]
mod text;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (query, html) = input.split_once('\n').unwrap_or(("a", input));
    let words = feed_parser::plain_text(html);
    assert!(!words.contains(char::is_control) && !words.contains("  "));

    let phrases: Vec<_> = text::fold(query).split_whitespace().take(8).map(str::to_owned).collect();
    let mut end = 0;
    for found in text::locate(&words, &phrases) {
        assert!(end <= found.start && words.get(found.clone()).is_some());
        end = found.end;
    }
    text::passage(&words, &phrases);
    assert!(text::shorten(&words, 40).chars().count() <= 41);
});
