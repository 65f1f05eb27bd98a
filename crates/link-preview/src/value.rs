//! Turns what a page wrote into a value, or into nothing if it is no use.

use std::sync::LazyLock;

use encoding_rs::Encoding;
use url::Url;

const MAX_TEXT_CHARACTERS: usize = 2000;
const MAX_LINK_BYTES: usize = 16 * 1024;

/// What a template prints for a missing value. Each would pass for a relative URL.
const PLACEHOLDERS: [&str; 5] = ["", "null", "undefined", "none", "false"];

static ANY_PAGE: LazyLock<Url> = LazyLock::new(|| Url::parse("https://page.invalid/").expect("it is a URL"));

/// A reference that leads to a web URL, kept as written until the page's `<base>` is known.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Link(String);

impl Link {
    pub(crate) fn new(reference: &str) -> Option<Self> {
        let reference = reference.trim();
        let is_placeholder = PLACEHOLDERS.iter().any(|word| reference.eq_ignore_ascii_case(word));
        let link =
            (!is_placeholder && reference.len() <= MAX_LINK_BYTES).then(|| Self(reference.to_owned()))?;
        link.resolve(&ANY_PAGE).map(|_| link)
    }

    pub(crate) fn is_absolute(&self) -> bool {
        self.0.starts_with("https://") || self.0.starts_with("http://")
    }

    pub(crate) fn resolve(&self, base: &Url) -> Option<Url> {
        base.join(&self.0).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
    }
}

/// One line, without control characters, or `None` if that leaves nothing.
pub(crate) fn plain_text(text: &str) -> Option<String> {
    let words = text.split(|character: char| character.is_whitespace() || character.is_control());
    let mut line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(MAX_TEXT_CHARACTERS) {
        line.truncate(end);
    }
    (!line.is_empty()).then_some(line)
}

/// The encoding named in a value such as `text/html; charset=Shift_JIS`.
pub(crate) fn charset_parameter(content_type: &str) -> Option<&'static Encoding> {
    let content_type = content_type.to_ascii_lowercase();
    let value = content_type.split_once("charset")?.1.trim_start().strip_prefix('=')?;
    let label = value.split([';', ',', ' ', '"', '\'']).find(|part| !part.is_empty())?;
    Encoding::for_label_no_replacement(label.as_bytes())
}
