//! What is read from a page, however it is written, encoded or cut into pieces.

use encoding_rs::{EUC_JP, Encoding, ISO_2022_JP, SHIFT_JIS};
use link_preview::{Extractor, Interstitial, MAX_PAGE_BYTES, Preview, Url, Wanted, extract};

const OG_IMAGE: &str = r#"<meta property="og:image" content="https://cdn.example/og.png">"#;

fn page_url() -> Url {
    "https://news.example/2026/post".parse().unwrap()
}

/// Reads a page whole and byte by byte, which must agree.
fn read_as(html: &[u8], content_type: Option<&str>) -> Result<Preview, Interstitial> {
    let whole = extract(html, &page_url(), Wanted::all(), content_type);
    let mut extractor = Extractor::new(&page_url(), Wanted::all(), content_type);
    let _ = html.chunks(1).try_for_each(|byte| extractor.push(byte));
    assert_eq!(extractor.finish(), whole);
    whole
}

fn read(html: &str) -> Preview {
    read_as(html.as_bytes(), None).unwrap()
}

fn images(html: &str) -> Vec<String> {
    read(html).images.into_iter().map(String::from).collect()
}

fn json_ld(json: &str) -> String {
    format!(r#"<script type="application/ld+json">{json}</script>"#)
}

#[test]
fn images_come_in_order_of_source_not_of_position() {
    let html = format!(
        r#"<link rel="image_src" href="/4">{}<meta name="twitter:image:src" content="/2">
        <meta NAME="OG:Image:Secure_URL" content="/1"><meta property="twitter:image" content="/1"><img src="/5">"#,
        json_ld(r#"{"@type": "NewsArticle", "image": "/3"}"#)
    );
    assert_eq!(images(&html), ["1", "2", "3", "4"].map(|path| format!("https://news.example/{path}")));
}

#[test]
fn placeholders_and_other_schemes_are_not_images() {
    for value in [
        "",
        "  ",
        "null",
        "Undefined",
        "None",
        "false",
        "data:image/png;base64,AA",
        "javascript:1",
        "http://",
    ] {
        let html = format!(r#"<meta property="og:image" content="{value}">{OG_IMAGE}"#);
        assert_eq!(images(&html), ["https://cdn.example/og.png"], "{value:?}");
    }
}

#[test]
fn json_ld_gives_the_articles_image_and_not_the_publishers() {
    for json in [
        r#"{"image": {"@type": "ImageObject", "url": "/a"}}"#,
        r#"[{"@type": "Person", "image": "/face"}, {"@type": "Article", "image": ["/a"]}]"#,
        r#"{"@graph": [{"@type": ["NewsMediaOrganization"], "image": "/logo"}, {"image": [{"contentUrl": "/a"}]}]}"#,
        r##"{"@graph": [{"image": {"@id": "#main"}}, {"@id": "#main", "url": "/a"}]}"##,
    ] {
        assert_eq!(images(&(json_ld("{broken") + &json_ld(json))), ["https://news.example/a"], "{json}");
    }
}

#[test]
fn links_resolve_against_the_first_base_even_if_it_comes_later() {
    let html = r#"<meta property="og:image" content=" a.png?w=1&amp;copy=2&copy=3 "><base target=_top><base href="/x/"><base href="/y/">"#;
    let preview = extract(html.as_bytes(), &page_url(), Wanted::IMAGE, None).unwrap();
    assert_eq!(preview.images[0].as_str(), "https://news.example/x/a.png?w=1&copy=2&copy=3");
}

#[test]
fn text_falls_back_source_by_source_and_comes_out_plain() {
    let preview = read(
        "<title>tab</title><meta property=og:title content=' '><meta name=twitter:title content='\n A&nbsp;&lt;b&gt;\u{3000}&#x1F600;\u{1b} '>
        <meta name=Description content=plain><meta property=og:site_name content=News>
        <meta property=og:url content=/og><link rel=Canonical href=/canonical>",
    );
    assert_eq!(preview.title.unwrap(), "A <b> 😀");
    assert_eq!(preview.description.unwrap(), "plain");
    assert_eq!(preview.site_name.unwrap(), "News");
    assert_eq!(preview.canonical_url.unwrap().path(), "/canonical");
}

#[test]
fn markup_that_is_not_the_pages_own_is_passed_over() {
    let preview = read(&format!(
        "<!-- {OG_IMAGE} --><script>'{OG_IMAGE}'</script><textarea>{OG_IMAGE}</textarea><template>{OG_IMAGE}</template>
        <svg><title>icon</title></svg><title>Vec<T> &amp; you</title><title>second</title>"
    ));
    assert_eq!((preview.title.unwrap().as_str(), preview.images), ("Vec<T> & you", vec![]));
}

#[test]
fn a_title_cut_off_by_the_end_is_kept() {
    assert_eq!(read("<title>Half a ti").title.unwrap(), "Half a ti");
}

#[test]
fn japanese_encodings_are_read_wherever_they_are_declared() {
    let title = "量子暗号の実用化に向けた新しい表示ソフトを発表しました";
    let check = |encoding: &'static Encoding, declaration: &str, content_type: Option<&str>| {
        let html = format!("<title>{title}</title>{declaration}");
        let preview = read_as(&encoding.encode(&html).0, content_type).unwrap();
        assert_eq!(preview.title.unwrap(), title, "{encoding:?} {declaration} {content_type:?}");
    };
    for encoding in [SHIFT_JIS, EUC_JP, ISO_2022_JP] {
        let content_type = format!("text/html; Charset=\"{}\"", encoding.name());
        check(encoding, "<meta charset=utf-8>", Some(&content_type));
        check(encoding, &format!("<meta charset={}>", encoding.name()), Some("text/html"));
        check(encoding, &format!("<meta http-equiv=Content-Type content='{content_type}'>"), None);
    }
    check(SHIFT_JIS, "", None);
    check(EUC_JP, "", None);
}

#[test]
fn a_byte_order_mark_beats_every_label() {
    let html = "\u{feff}<meta charset=shift_jis><title>瓦版</title>";
    let utf16: Vec<u8> = html.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [html.as_bytes(), &utf16] {
        assert_eq!(read_as(bytes, None).unwrap().title.unwrap(), "瓦版");
    }
}

#[test]
fn reading_stops_once_nothing_later_could_be_better() {
    let mut extractor = Extractor::new(&page_url(), Wanted::TITLE | Wanted::IMAGE, None);
    assert!(extractor.push(format!("<title>tab</title>{OG_IMAGE}</head><body>").as_bytes()).is_continue());
    assert!(extractor.push(b"<meta property=og:title content=best>").is_break());
    assert_eq!(extractor.finish().unwrap().title.unwrap(), "best");
}

#[test]
fn tags_count_after_a_megabyte_of_script_but_not_past_the_limit() {
    for (script_bytes, found) in [(1 << 20, 1), (MAX_PAGE_BYTES, 0)] {
        let html = format!("<title>t</title><script>{}</script><body>{OG_IMAGE}", "x".repeat(script_bytes));
        let mut extractor = Extractor::new(&page_url(), Wanted::CARD, None);
        assert_eq!(extractor.push(html.as_bytes()).is_break(), found == 0);
        let preview = extractor.finish().unwrap();
        assert_eq!((preview.title.unwrap().as_str(), preview.images.len()), ("t", found));
    }
}

#[test]
fn endless_nesting_ends_the_reading_and_keeps_what_was_found() {
    let mut extractor = Extractor::new(&page_url(), Wanted::CARD, None);
    assert!(extractor.push(format!("{OG_IMAGE}{}", "<b>".repeat(500_000)).as_bytes()).is_break());
    assert_eq!(extractor.finish().unwrap().images.len(), 1);
}

#[test]
fn stock_error_and_challenge_pages_are_not_previews() {
    for (title, expected) in [
        ("Just a moment...", Interstitial::BotChallenge),
        ("Attention Required! | Cloudflare", Interstitial::BotChallenge),
        ("502 Bad Gateway", Interstitial::ErrorPage),
        ("example.com | 502: Bad gateway", Interstitial::ErrorPage),
        ("Error 503", Interstitial::ErrorPage),
        ("HTTP Error 404: Not Found", Interstitial::ErrorPage),
        ("Example | ページが見つかりません", Interstitial::ErrorPage),
        ("404 - Page not found - Example", Interstitial::ErrorPage),
    ] {
        assert_eq!(read_as(format!("<title>{title}</title>").as_bytes(), None), Err(expected));
        assert_eq!(read(&format!("<title>{title}</title>{OG_IMAGE}")).title.unwrap(), title);
    }
    for title in
        ["Error handling in Rust", "502 Bad Gateway explained", "Issue 404 | Weekly", "365", "A || B"]
    {
        assert_eq!(read(&format!("<title>{title}</title>")).title.unwrap(), title);
    }
    let described =
        |title| read_as(format!("<title>{title}</title><meta name=description content=x>").as_bytes(), None);
    assert_eq!(described("Just a moment..."), Err(Interstitial::BotChallenge));
    assert_eq!(described("Page not found – Example"), Err(Interstitial::ErrorPage));
    assert!(described("502 Bad Gateway - HTTP reference").is_ok());
}

#[test]
fn declared_feeds_are_listed_once_each() {
    let preview = read(
        r#"<link rel="alternate" type="application/RSS+xml; charset=utf-8" title="A &amp; B" href="/rss">
        <link rel="alternate" hreflang="ja" href="/ja"><link rel="alternate" type="application/json" href="/wp-json">
        <link rel="home alternate" type="application/feed+json" href="feed.json">
        <link rel="alternate" type="application/rss+xml" href="https://news.example/rss">"#,
    );
    let feeds: Vec<_> = preview.feeds.iter().map(|feed| (feed.url.path(), feed.title.as_deref())).collect();
    assert_eq!(feeds, [("/rss", Some("A & B")), ("/2026/feed.json", None)]);
}

#[test]
fn an_extractor_can_be_held_across_an_await_on_any_thread() {
    let extractor = Extractor::new(&page_url(), Wanted::CARD, None);
    assert_eq!(std::thread::spawn(|| extractor.finish()).join().unwrap(), Ok(Preview::default()));
}
