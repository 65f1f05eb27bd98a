//! Documents made to cost too much.

use kawaraban_feed_parser::{MAX_BYTES, MAX_DEPTH, MAX_ENTRIES};

use crate::*;

#[test]
fn declared_entities_are_neither_expanded_nor_opened() {
    let doctype =
        r#"<!DOCTYPE rss [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;"><!ENTITY c SYSTEM "Cargo.toml">]>"#;
    assert_eq!(titles(format!("{doctype}{}", rss("<item><title>&b; &c;</title></item>"))), ["&b; &c;"]);
}

#[test]
fn a_document_past_a_limit_is_refused() {
    assert_eq!(read(vec![b' '; MAX_BYTES + 1]), Err(Error::TooLarge));
    assert_eq!(read(rss(&"<a>".repeat(MAX_DEPTH))), Err(Error::TooDeep));
    assert_eq!(read(rss(&"<item/>".repeat(MAX_ENTRIES + 1))), Err(Error::TooManyEntries));
    assert_eq!(read(format!("{{\"items\":[{}", "{},".repeat(MAX_ENTRIES + 1))), Err(Error::TooManyEntries));
}

#[test]
fn markup_inside_a_body_may_nest_at_will() {
    let body = "<div>".repeat(10 * MAX_DEPTH);
    assert_eq!(item(&format!("<description>{body}</description>")).content, body);
}

#[test]
fn overlong_titles_are_shortened_and_overlong_links_ignored() {
    let entry = item(&format!("<title>{0}</title><link>/{0}</link>", "長".repeat(5000)));
    assert_eq!((entry.title, entry.url), ("長".repeat(1000), None));
}
