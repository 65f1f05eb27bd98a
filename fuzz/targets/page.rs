//! Link previews, with the page arriving in pieces: no link but a web address comes out.
#![no_main]

use link_preview::{Extractor, Wanted};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut extractor = Extractor::new(&"https://news.example/a/1".parse().unwrap(), Wanted::all(), None);
    let _ = bytes.chunks(1 + bytes.len() % 97).try_for_each(|piece| extractor.push(piece));
    let Ok(preview) = extractor.finish() else { return };
    let mut links = preview.images.into_iter().chain(preview.feeds.into_iter().map(|feed| feed.url));
    assert!(links.all(|link| matches!(link.scheme(), "http" | "https")));
});
