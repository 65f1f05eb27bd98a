//! The feeds that a web page points to.

use url::Url;

use crate::html::{Piece, Pieces};
use crate::{attributes, encoding, link, text::Text};

/// Sites with a feed for each section list dozens; nobody chooses among more.
const MAX_LINKS: usize = 50;

/// A page's pointer to a feed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FeedLink {
    /// Where the feed is said to be.
    pub url: Url,
    /// Plain text; may be empty.
    pub title: String,
}

/// The feeds that a page declares with `<link rel="alternate">`, in its order. If it declares none, its ordinary
/// links whose addresses look like a feed's.
pub fn discover(page: &[u8], url: &Url, charset: Option<&str>) -> Vec<FeedLink> {
    let html = encoding::decode(page, charset).unwrap_or_default();
    let (mut base, mut declared, mut linked) = (None, Vec::new(), Vec::new());
    for piece in Pieces(&html) {
        let Piece::Start { name, attributes } = piece else { continue };
        let get = |name| attributes::get(attributes, name).unwrap_or_default();
        let target = || link::resolve(base.as_ref().unwrap_or(url), &get("href"));
        let (list, target) = match &*name.to_ascii_lowercase() {
            "base" if base.is_none() => {
                base = target();
                continue;
            }
            "link" if declares_feed(&get("rel"), &get("type")) => (&mut declared, target()),
            "a" => (&mut linked, target().filter(looks_like_feed)),
            _ => continue,
        };
        if let Some(url) = target
            && list.len() < MAX_LINKS
            && list.iter().all(|known: &FeedLink| known.url != url)
        {
            list.push(FeedLink { url, title: Text::Plain(get("title")).into_title() });
        }
    }
    if declared.is_empty() { linked } else { declared }
}

fn declares_feed(relations: &str, media_type: &str) -> bool {
    let has = |wanted| relations.split_whitespace().any(|relation| relation.eq_ignore_ascii_case(wanted));
    // Plain `application/json` is left out: WordPress points to its API that way on every page.
    let feed_types = ["rss+xml", "atom+xml", "rdf+xml", "feed+json"];
    let media_type = media_type.to_ascii_lowercase();
    (has("alternate") || has("feed")) && feed_types.iter().any(|known| media_type.contains(known))
}

fn looks_like_feed(url: &Url) -> bool {
    let file = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    matches!(file, "feed" | "rss" | "atom" | "feed.xml" | "rss.xml" | "atom.xml" | "index.xml" | "feed.json")
        || [".rss", ".rdf", ".atom"].iter().any(|extension| file.ends_with(extension))
}
