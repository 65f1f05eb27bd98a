//! Each format, and each way in which it can give a part of an entry.

use std::time::Duration;

use crate::*;

#[test]
fn rss_gives_every_part() {
    let feed = read(rss(
        r#"<atom:link rel="self" href="/feed"/><image><title>Logo</title><link>/logo</link></image>
        <link>https://news.example/</link><ttl>90</ttl>
        <item><title>One</title><link>https://news.example/1</link><guid isPermaLink="false">post-1</guid>
        <author>editor@news.example (The Editor)</author><pubDate>Mon, 28 Dec 2026 09:00:00 GMT</pubDate>
        <description>Short</description><content:encoded><![CDATA[<p>Long</p>]]></content:encoded>
        <enclosure url="/1.png" type="image/png"/></item>"#,
    ))
    .unwrap();
    let entry = Entry {
        guid: Some("post-1".into()),
        url: "https://news.example/1".parse().ok(),
        title: "One".into(),
        author: Some("The Editor".into()),
        published: "2026-12-28T09:00:00Z".parse().ok(),
        summary: Some("Short".into()),
        content: "<p>Long</p>".into(),
        base: None,
        image: "https://news.example/1.png".parse().ok(),
    };
    let (site, ttl) = ("https://news.example/".parse().ok(), Some(Duration::from_mins(90)));
    assert_eq!(feed, Feed { title: "News".into(), site, ttl, entries: vec![entry], cut_off: false });
}

#[test]
fn rdf_items_stand_beside_the_channel_and_prefixes_are_the_publishers_choice() {
    let entry = only_entry(
        r#"<rdf:RDF xmlns="http://purl.org/rss/1.0/" xmlns:d="http://purl.org/dc/elements/1.1/">
        <channel><title>News</title><items><rdf:Seq><rdf:li rdf:resource="/1"/></rdf:Seq></items></channel>
        <item rdf:about="https://news.example/1"><title>一</title><d:date>2026-12-28T18:00+09:00</d:date>
        <d:creator>編集部</d:creator></item></rdf:RDF>"#,
    );
    assert_eq!(
        (entry.guid.as_deref(), shown(&entry.url)),
        (Some("https://news.example/1"), "https://news.example/1")
    );
    assert_eq!(
        (entry.author.as_deref(), entry.published),
        (Some("編集部"), "2026-12-28T09:00:00Z".parse().ok())
    );
}

#[test]
fn an_atom_entry_inherits_the_feeds_author_and_nothing_from_its_source() {
    let entry = only_entry(
        r#"<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:author><a:uri>/me</a:uri><a:name>Desk</a:name></a:author>
        <a:entry><a:source><a:id>other</a:id><a:title>Other</a:title></a:source><a:id>1</a:id><a:title>One</a:title>
        <a:updated>2026-12-29T00:00:00Z</a:updated><a:published>2026-12-28T00:00:00Z</a:published></a:entry></a:feed>"#,
    );
    assert_eq!(
        (entry.guid.as_deref(), &*entry.title, entry.author.as_deref()),
        (Some("1"), "One", Some("Desk"))
    );
    assert_eq!(entry.published, "2026-12-28T00:00:00Z".parse().ok());
}

#[test]
fn atom_0_3_is_read() {
    let entry = only_entry(
        r#"<feed version="0.3" xmlns="http://purl.org/atom/ns#"><entry><modified>2005-02-02T00:00:00Z</modified>
        <issued>2005-01-01T00:00:00Z</issued><content type="text/html" mode="escaped">&lt;p>Old</content></entry></feed>"#,
    );
    assert_eq!((&*entry.content, entry.published), ("<p>Old", "2005-01-01T00:00:00Z".parse().ok()));
}

#[test]
fn json_feed_is_read_whatever_types_its_fields_have() {
    let feed = read(
        r#"{"items": [{"id": 7, "url": "/7", "title": null, "content_text": "a < b\nc\u0000", "image": "7.png",
            "authors": [{"name": "Desk"}, {"name": "Other"}], "date_published": "2026-12-28T18:00:00+09:00"},
            null, {"id": "https://news.example/8", "title": "Eight", "content_html": "<p>
            8</p>", "summary": "S", "author": "Guest", "image": false}],
            "version": "https://jsonfeed.org/version/1.1", "title": "News", "home_page_url": "/"}"#,
    )
    .unwrap();
    assert_eq!((&*feed.title, shown(&feed.site)), ("News", "https://news.example/"));
    let [seven, eight] = feed.entries.try_into().unwrap();
    assert_eq!((seven.guid.as_deref(), &*seven.content), (Some("7"), "a &lt; b<br>c"));
    assert_eq!(
        (shown(&seven.image), seven.author.as_deref()),
        ("https://news.example/blog/7.png", Some("Desk"))
    );
    assert_eq!(seven.published, "2026-12-28T09:00:00Z".parse().ok());
    assert_eq!((shown(&eight.url), eight.author.as_deref()), ("https://news.example/8", Some("Guest")));
    assert_eq!(eight.summary.as_deref(), Some("S"));
}

#[test]
fn the_link_is_the_articles_page() {
    for (fields, expected) in [
        ("<link>\n one </link>", "https://news.example/blog/one"),
        ("<link><![CDATA[/1?a=1&amp;b=2]]></link>", "https://news.example/1?a=1&b=2"),
        ("<link>/1?a=1&copy=2&reg_id=3</link>", "https://news.example/1?a=1&copy=2&reg_id=3"),
        ("<link>javascript:alert(1)</link>", ""),
        ("<link/><guid>https://news.example/1</guid>", "https://news.example/1"),
        ("<guid isPermaLink='false'>https://news.example/?p=1</guid>", ""),
        ("<guid>post-1</guid>", ""),
        (
            "<link rel='replies' href='/c'/><link type='text/plain' href='/t'/><link href = '/1'/>",
            "https://news.example/1",
        ),
        ("<link>/proxy</link><feedburner:origLink>/1</feedburner:origLink>", "https://news.example/1"),
        ("<enclosure url='/1.mp3' type='audio/mpeg'/>", "https://news.example/1.mp3"),
    ] {
        assert_eq!(shown(&item(&format!("<title>T</title>{fields}")).url), expected, "{fields}");
    }
}

#[test]
fn xml_base_nests_and_is_handed_on_for_the_content() {
    let entry = only_entry(
        r#"<feed xml:base="https://blog.example/a/"><entry xml:base="b/"><link href="1"/>
        <content xml:base="c/" type="html">text</content></entry></feed>"#,
    );
    assert_eq!(
        (shown(&entry.url), shown(&entry.base)),
        ("https://blog.example/a/b/1", "https://blog.example/a/b/c/")
    );
}

#[test]
fn the_image_is_a_picture_that_the_feed_names() {
    for (fields, expected) in [
        ("<hatena:imageurl>/a.png</hatena:imageurl>", "/a.png"),
        ("<enclosure url='/a.png?w=1' type='false'/>", "/a.png"),
        ("<enclosure url='/a.mp3' type='audio/mpeg'/>", ""),
        ("<link rel='enclosure' type='image/jpeg' href='/a'/>", "/a"),
        ("<enc:enclosure rdf:resource='/a.jpg' enc:type='image/jpeg'/>", "/a.jpg"),
        ("<media:content url='/v' medium='video'><media:thumbnail url='/a.jpg'/></media:content>", "/a.jpg"),
        (
            "<media:group><media:thumbnail url='/s' width='80'/><media:thumbnail url='/l' width='480'/></media:group>",
            "/l",
        ),
        ("<media:content url='https://0.gravatar.com/me' medium='image'/><media:content url='/a'/>", "/a"),
        (
            "<media:content url='/s' type='image/svg+xml'/><media:thumbnail url='/s.svg'/><enclosure url='/a.jpg'/>",
            "/a.jpg",
        ),
        ("<media:thumbnail>/a.jpg</media:thumbnail>", "/a.jpg"),
        ("<image><url>https://news.example/a.jpg</url></image>", "/a.jpg"),
        ("<media:thumbnail url='file:///a.png'/><description>&lt;img src='/b.png'></description>", ""),
    ] {
        let image = item(&format!("<title>T</title>{fields}")).image;
        assert_eq!(image.as_ref().map_or("", Url::path), expected, "{fields}");
    }
}

#[test]
fn titles_come_out_as_plain_text() {
    for (title, expected) in [
        ("<title>\n  Two\n  lines </title>", "Two lines"),
        ("<title>Why Vec&lt;T&gt; and the &lt;a&gt; element</title>", "Why Vec<T> and the <a> element"),
        ("<title><![CDATA[<b>Option<U></b> is<br>here]]></title>", "Option<U> is here"),
        ("<title>Box<T> or <em>not</em></title>", "Box<T> or not"),
        ("<title>It&amp;#8217;s R&amp;amp;D</title>", "It’s R&D"),
        ("<title type='text'>&lt;b>bold&lt;/b> and &amp;amp;</title>", "<b>bold</b> and &amp;"),
        ("<title type='html'>The &lt;code>&amp;lt;p&amp;gt;&lt;/code> tag</title>", "The <p> tag"),
        ("<title type='xhtml'><div>A <i>&lt;b&gt;</i></div></title>", "A <b>"),
        ("<media:title>Photo</media:title><itunes:title>Short</itunes:title><title>Real</title>", "Real"),
    ] {
        assert_eq!(atom(title).title, expected, "{title}");
    }
}

#[test]
fn bodies_come_out_as_html() {
    for (body, expected) in [
        ("<description>&lt;p>a &amp;lt; b&lt;/p></description>", "<p>a &lt; b</p>"),
        ("<description><p>a &lt;b&gt;<br>c</p></description>", "<p>a &lt;b&gt;<br>c</p>"),
        ("<content type='text'>a &lt;b>\nc</content>", "a &lt;b&gt;<br>c"),
        (
            "<content type='xhtml'><x:div><x:a id='n'/>1 &lt; 2<x:br/></x:div></content>",
            "<div><a id='n'></a>1 &lt; 2<br></div>",
        ),
        ("<summary type='xhtml'><summary>a</summary>b</summary>", "<summary>a</summary>b"),
        ("<content src='/elsewhere'/><summary>Short</summary>", "Short"),
        ("<summary>Same</summary><content>Same</content>", "Same"),
        ("<media:group><media:description>1 &lt; 2\n3</media:description></media:group>", "1 &lt; 2<br>3"),
    ] {
        let entry = atom(body);
        assert_eq!((&*entry.content, entry.summary), (expected, None), "{body}");
    }
}
