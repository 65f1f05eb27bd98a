//! Subscription lists.

use kawaraban_feed_parser::{Error, opml};

fn listed(body: &str) -> Vec<String> {
    let outlines = opml::read(format!("<opml><body>{body}").as_bytes()).unwrap();
    outlines
        .into_iter()
        .map(|feed| format!("{}|{}|{}", feed.folder.unwrap_or_default(), feed.title, feed.address))
        .collect()
}

#[test]
fn each_feed_is_in_its_innermost_named_folder() {
    let body = r#"<outline text="A"><outline title="B"><outline><outline text="1" xmlUrl="u1"></outline></outline>
        </outline><outline text="Empty"/><outline text="2" xmlUrl=" u2 "/></outline>
        <!-- <outline xmlUrl="old"/> --><outline text="3" xmlUrl="u3"/><outline xmlUrl="u4" category="/x/C,/D"/>"#;
    assert_eq!(listed(body), ["B|1|u1", "A|2|u2", "|3|u3", "C||u4"]);
}

#[test]
fn a_feed_may_have_children_or_be_left_open() {
    for feeds in
        ["<outline xmlUrl='1'><outline xmlUrl='2'/></outline>", "<outline xmlUrl='1'><outline xmlUrl='2'/>"]
    {
        let body = format!("<outline text='B'>{feeds}<outline xmlUrl='3'/></outline><outline xmlUrl='4'/>");
        assert_eq!(listed(&body), ["B||1", "B||2", "B||3", "||4"]);
    }
}

#[test]
fn folders_nest_to_any_depth() {
    assert_eq!(listed(&format!("{}<outline xmlUrl='u'/>", "<outline text='F'>".repeat(5000))), ["F||u"]);
}

#[test]
fn malformed_outlines_are_read_as_meant() {
    for (body, expected) in [
        (r#"<outline text="R & D" xmlUrl="u?a=1&copy=2&amp;b"/>"#, "|R & D|u?a=1&copy=2&b"),
        (r#"<outline text="The "best" blog" xmlUrl="u"/>"#, r#"|The "best" blog|u"#),
        (r#"<outline text="T" description="By <a href="/x" rel="me">us</a>." xmlUrl="u" />"#, "|T|u"),
        (r#"<outline text="T" description="a <!-- b" xmlUrl="u"/><!-- <outline xmlUrl="v"/> -->"#, "|T|u"),
        (r#"<outline text="T" selected xmlUrl="u" open/>"#, "|T|u"),
        (r#"<outline text="T", xmlUrl="u"/>"#, "|T|u"),
        ("<outline xmlUrl=https://a.example/1/>", "||https://a.example/1"),
        (r#"<outline text="Cut" xmlUrl="https://a.exa"#, "|Cut|"),
        ("<OUTLINE TEXT = 'T' XMLURL=u>", "|T|u"),
        (r#"<outline type="rss" text="T" url="u"/>"#, "|T|u"),
        (r#"<outline type="rss" text="No address"/>"#, "|No address|"),
    ] {
        assert_eq!(listed(body), [expected], "{body}");
    }
}

#[test]
fn another_kind_of_file_is_an_error() {
    assert_eq!(opml::read(crate::rss("").as_bytes()), Err(Error::NotOpml));
    assert_eq!(listed(""), [""; 0]);
}
