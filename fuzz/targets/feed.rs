//! Feeds, with their dates: no control character and no link but a web address comes out.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let url = "https://news.example/feed".parse().unwrap();
    // Guessing an encoding is a library's work, and slow enough to crowd out ours.
    let Ok(feed) = feed_parser::parse(bytes, &url, Some("utf-8")) else { return };
    assert!(!feed.entries.is_empty() || !feed.cut_off);
    for entry in feed.entries {
        let mut lines = [Some(entry.title), entry.guid, entry.author].into_iter().flatten();
        assert!(!lines.any(|line| line.contains(char::is_control)));
        let mut bodies = [Some(entry.content), entry.summary].into_iter().flatten();
        assert!(!bodies.any(|body| body.replace(['\n', '\t'], "").contains(char::is_control)));
        let mut links = [entry.url, entry.image, entry.base].into_iter().flatten();
        assert!(links.all(|link| matches!(link.scheme(), "http" | "https")));
    }
});
