#![doc = include_str!("../README.md")]

mod characters;
mod date;
mod encoding;
mod feed;
mod html;
mod json;
mod link;
pub mod opml;
mod text;
mod xml;

use url::Url;

pub use feed::{Entry, Feed};
pub use html::plain_text;

/// The largest document that is read. Podcasts with years of episodes come to about half of it.
pub const MAX_BYTES: usize = 32 << 20;
/// The most entries in a feed, or feeds in a subscription list.
pub const MAX_ENTRIES: usize = 20_000;
/// How deep a feed's elements may nest, not counting the markup inside bodies.
pub const MAX_DEPTH: usize = 128;

/// Why a document could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is nothing but white space.
    #[error("the document is empty")]
    Empty,
    /// It is something else, such as a web page.
    #[error("the document is not an RSS, Atom or JSON feed")]
    NotAFeed,
    /// It is something else than a subscription list.
    #[error("the document is not an OPML subscription list")]
    NotOpml,
    /// It starts as a feed and stops making sense before one entry is whole.
    #[error("the feed breaks off before its first whole entry")]
    CutOff,
    /// It has entries, and all of them are blank or in an unknown vocabulary.
    #[error("no entry of the feed has a title, a link or a body")]
    BlankEntries,
    /// It is over [`MAX_BYTES`].
    #[error("the document is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// It is over [`MAX_ENTRIES`].
    #[error("the document has more than {MAX_ENTRIES} entries")]
    TooManyEntries,
    /// It is over [`MAX_DEPTH`].
    #[error("the document nests more than {MAX_DEPTH} elements deep")]
    TooDeep,
}

/// Reads a feed of any format.
///
/// `url` is where the bytes came from, after redirects; `charset` is the label in the `Content-Type` header.
pub fn parse(bytes: &[u8], url: &Url, charset: Option<&str>) -> Result<Feed, Error> {
    let text = encoding::decode(bytes, charset)?;
    let text = text.trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}');
    if text.starts_with('{') { json::parse(text, url) } else { xml::parse(text, url) }?.finish()
}
