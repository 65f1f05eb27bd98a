//! The vocabularies that feeds mix.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    /// RSS or Atom, which borrow each other's elements, or whatever a publisher made the default.
    Core,
    Content,
    DublinCore,
    Enclosure,
    FeedBurner,
    Hatena,
    Itunes,
    Media,
    Rdf,
    Xhtml,
    Other,
}

/// Each one's usual prefix, and the part of its URI that all the spellings in use share.
const KNOWN: [(Namespace, &str, &str); 12] = [
    (Namespace::Content, "content", "purl.org/rss/1.0/modules/content"),
    (Namespace::Core, "atom", "w3.org/2005/Atom"),
    (Namespace::Core, "atom03", "purl.org/atom/ns"),
    (Namespace::DublinCore, "dc", "purl.org/dc/elements"),
    (Namespace::DublinCore, "dcterms", "purl.org/dc/terms"),
    (Namespace::Enclosure, "enc", "purl.oclc.org/net/rss_2.0/enc"),
    (Namespace::FeedBurner, "feedburner", "rssnamespace.org/feedburner"),
    (Namespace::Hatena, "hatena", "hatena.ne.jp/info/xmlns"),
    (Namespace::Itunes, "itunes", "itunes.com/dtds/podcast"),
    (Namespace::Media, "media", "search.yahoo.com/mrss"),
    (Namespace::Rdf, "rdf", "22-rdf-syntax-ns"),
    (Namespace::Xhtml, "xhtml", "w3.org/1999/xhtml"),
];

impl Namespace {
    pub fn from_uri(uri: &str) -> Option<Self> {
        if uri.trim_end_matches('/').ends_with("purl.org/rss/1.0") {
            return Some(Self::Core);
        }
        KNOWN.iter().find(|(_, _, known)| uri.contains(known)).map(|known| known.0)
    }

    /// For a prefix that was never declared, or with a mistyped URI.
    pub fn from_prefix(prefix: &str) -> Self {
        KNOWN.iter().find(|(_, usual, _)| *usual == prefix).map_or(Self::Other, |known| known.0)
    }
}
