//! Subscription lists.
//!
//! Exporters paste descriptions into attributes without escaping their quotes or tags, so reading does not go
//! through an XML parser: it finds each `<outline`, and lets a value end only where an attribute or the tag could.
//!
//! ```
//! use kawaraban_feed_parser::opml;
//!
//! let list = opml::read(br#"<opml><outline text="Rust"><outline text="R & D" xmlUrl="https://a.example/feed"/>"#)?;
//! assert_eq!((list[0].folder.as_deref(), &*list[0].title), (Some("Rust"), "R & D"));
//! assert_eq!(opml::read(opml::write("Mine", &list).as_bytes())?, list);
//! # Ok::<(), kawaraban_feed_parser::Error>(())
//! ```

use std::collections::BTreeMap;

use htmlize::escape_attribute;

use crate::characters::{before_next, collapse, unescape};
use crate::html::starts_with_ignoring_case;
use crate::{Error, MAX_ENTRIES, encoding, text::Text};

/// Each value may be searched to the tag's end, so their number bounds the work.
const MAX_ATTRIBUTES: usize = 64;

/// One feed of a list.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Outline {
    /// The feed's address as written, which may be empty or no URL at all.
    pub address: String,
    /// Plain text; may be empty.
    pub title: String,
    /// The site's address as written.
    pub site: Option<String>,
    /// The name of the innermost folder around it.
    pub folder: Option<String>,
}

/// The feeds of a list, in document order, at any depth.
pub fn read(bytes: &[u8]) -> Result<Vec<Outline>, Error> {
    let text = encoding::decode(bytes, None)?;
    let mut outlines = Vec::new();
    // For each folder that is open, the place in `names` of the innermost one that has a name.
    let (mut open, mut names) = (Vec::<Option<usize>>::new(), Vec::<String>::new());
    // A feed's outline may have children. But where end tags are missing, it is the feeds that were left open.
    let unclosed = |tag| if let Tag::Start(tag) = tag { isize::from(!attributes(tag).1) } else { -1 };
    let is_balanced = tags(&text).map(unclosed).sum::<isize>() <= 0;
    let mut tags = tags(&text).peekable();
    while let Some(tag) = tags.next() {
        let Tag::Start(tag) = tag else {
            open.pop();
            continue;
        };
        let (attributes, self_closing) = attributes(tag);
        let get = |name: &str| {
            let (_, value) = attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
            Some(collapse(&unescape(value))).filter(|value| !value.is_empty())
        };
        let title = get("text").or_else(|| get("title")).unwrap_or_default();
        let empty = self_closing || tags.next_if(|next| matches!(next, Tag::End)).is_some();
        let parent = open.last().copied().flatten();
        let typed_as_feed =
            empty && get("type").is_some_and(|kind| matches!(&*kind.to_lowercase(), "rss" | "atom"));
        // One whose address cannot be made out is listed without it, so that it is not lost in silence.
        let is_feed = || typed_as_feed || tag.to_ascii_lowercase().contains("xmlurl=\"http");
        if let Some(address) = get("xmlUrl").or_else(|| is_feed().then(|| get("url").unwrap_or_default())) {
            if outlines.len() == MAX_ENTRIES {
                return Err(Error::TooManyEntries);
            }
            let folder = parent.map(|place| names[place].clone()).or_else(|| category(&get("category")?));
            outlines.push(Outline {
                address,
                title: Text::Plain(title).into_title(),
                site: get("htmlUrl"),
                folder,
            });
            open.extend((is_balanced && !empty).then_some(parent));
        } else if !empty {
            let before = names.len();
            names.extend(Text::Plain(title).into_name());
            open.push(if names.len() > before { Some(before) } else { parent });
        }
    }
    if outlines.is_empty() && !text.split('<').any(|tag| starts_with_ignoring_case(tag, "opml")) {
        return Err(Error::NotOpml);
    }
    Ok(outlines)
}

/// An OPML 2.0 document: the feeds with no folder, then each folder by name.
pub fn write(title: &str, outlines: &[Outline]) -> String {
    let escape =
        |text: &str| escape_attribute(collapse(text).replace(['\u{fffe}', '\u{ffff}'], "")).into_owned();
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for outline in outlines {
        folders.entry(outline.folder.as_deref()).or_default().push(outline);
    }
    let mut body = String::new();
    for (folder, outlines) in folders {
        let indent = if folder.is_some() { "      " } else { "    " };
        body.extend(folder.map(|name| format!("    <outline text=\"{0}\" title=\"{0}\">\n", escape(name))));
        for outline in outlines {
            let (title, address) = (escape(&outline.title), escape(&outline.address));
            body +=
                &format!(r#"{indent}<outline type="rss" text="{title}" title="{title}" xmlUrl="{address}""#);
            body.extend(outline.site.as_deref().map(|site| format!(r#" htmlUrl="{}""#, escape(site))));
            body += "/>\n";
        }
        body.extend(folder.map(|_| "    </outline>\n"));
    }
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opml version=\"2.0\">\n  <head>\n    <title>{}</title>\n  \
         </head>\n  <body>\n{body}  </body>\n</opml>\n",
        escape(title)
    )
}

enum Tag<'a> {
    /// All that follows `<outline`, up to the next outline's tag.
    Start(&'a str),
    End,
}

fn tags(mut rest: &str) -> impl Iterator<Item = Tag<'_>> {
    let next_mark = |text: &str, marks: &[&str]| {
        let mut brackets = memchr::memchr_iter(b'<', text.as_bytes());
        brackets.find(|&at| marks.iter().any(|mark| starts_with_ignoring_case(&text[at..], mark)))
    };
    std::iter::from_fn(move || {
        loop {
            rest = &rest[next_mark(rest, &["<outline", "</outline", "<!--"])?..];
            let comment = rest.starts_with("<!--").then(|| before_next(rest, "<!--").find("-->"));
            rest = &rest[1..];
            if let Some(end) = comment {
                rest = &rest[end.unwrap_or(0)..];
            } else if rest.starts_with('/') {
                return Some(Tag::End);
            } else {
                let end = next_mark(rest, &["<outline", "</outline"]).unwrap_or(rest.len());
                return Some(Tag::Start(&rest["outline".len()..end]));
            }
        }
    })
}

/// A tag's names and values, and whether it closes itself.
fn attributes(mut rest: &str) -> (Vec<(&str, &str)>, bool) {
    let mut attributes = Vec::new();
    while attributes.len() < MAX_ATTRIBUTES
        && let Some((name, value)) = attribute_start(rest)
    {
        let (value, after) = match value.chars().next() {
            Some(quote @ ('"' | '\'')) => {
                let value = &value[1..];
                let mut quotes = value.match_indices(quote).map(|(at, _)| at);
                let end = quotes.find(|&at| can_follow_value(&value[at + 1..])).or_else(|| value.find(quote));
                // With no closing quote the file was cut off, and half an address is no address.
                let Some(end) = end else { break };
                (&value[..end], &value[end + 1..])
            }
            _ => {
                let end = value.find([' ', '\n', '\t', '>']).unwrap_or(value.len());
                value.split_at(if value[end..].starts_with('>') {
                    value[..end].trim_end_matches('/').len()
                } else {
                    end
                })
            }
        };
        attributes.push((name, value));
        rest = after;
    }
    (attributes, rest.split('>').next().is_some_and(|end| end.trim_end().ends_with('/')))
}

/// Splits `name = …` into the name and all that follows the sign, passing over commas and a few names with no value.
fn attribute_start(mut text: &str) -> Option<(&str, &str)> {
    for _ in 0..4 {
        text = text.trim_start_matches(|gap: char| gap.is_whitespace() || gap == ',' || gap == ';');
        let name;
        (name, text) =
            text.split_at(text.find(|next: char| !next.is_alphanumeric() && !":-_.".contains(next))?);
        if let Some(value) = text.trim_start().strip_prefix('=').filter(|_| !name.is_empty()) {
            return Some((name, value.trim_start()));
        }
    }
    None
}

fn can_follow_value(text: &str) -> bool {
    let text = text.trim_start();
    match text.strip_prefix("/>").or_else(|| text.strip_prefix('>')) {
        Some(after) => after.trim_start().is_empty() || after.trim_start().starts_with('<'),
        None => text.is_empty() || attribute_start(text).is_some(),
    }
}

/// Flat lists name the folder in `category="/News/Rust,/Other"`.
fn category(categories: &str) -> Option<String> {
    Text::Plain(categories.split(',').next()?.rsplit('/').next()?.to_owned()).into_name()
}
