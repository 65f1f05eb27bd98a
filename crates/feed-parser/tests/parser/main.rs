//! The parser, through its public functions.

mod dates;
mod formats;
mod html;
mod limits;
mod opml;
mod properties;
mod repairs;

use kawaraban_feed_parser::{Entry, Error, Feed, parse};
use url::Url;

fn address() -> Url {
    "https://news.example/blog/feed.xml".parse().unwrap()
}

fn read(document: impl AsRef<[u8]>) -> Result<Feed, Error> {
    parse(document.as_ref(), &address(), None)
}

fn rss(items: &str) -> String {
    format!("<rss version=\"2.0\"><channel><title>News</title>{items}</channel></rss>")
}

fn only_entry(document: impl AsRef<[u8]>) -> Entry {
    let [entry] = read(document).unwrap().entries.try_into().unwrap();
    entry
}

/// The entry of an RSS feed whose one item has these fields.
fn item(fields: &str) -> Entry {
    only_entry(rss(&format!("<item>{fields}</item>")))
}

/// The entry of an Atom feed whose one entry has these fields.
fn atom(fields: &str) -> Entry {
    only_entry(format!("<feed xmlns=\"http://www.w3.org/2005/Atom\"><entry>{fields}</entry></feed>"))
}

fn titles(document: impl AsRef<[u8]>) -> Vec<String> {
    read(document).unwrap().entries.into_iter().map(|entry| entry.title).collect()
}

fn shown(url: &Option<Url>) -> &str {
    url.as_ref().map_or("", Url::as_str)
}
