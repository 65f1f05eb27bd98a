//! Bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use quick_xml::{Reader, events::Event};

use crate::{Error, MAX_BYTES, characters::without_controls};

/// Decodes a document and drops its control characters.
pub fn decode<'a>(bytes: &'a [u8], charset: Option<&str>) -> Result<Cow<'a, str>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let header = charset.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    // Servers and templates say UTF-8 by default, and once said Latin-1; any other label was somebody's choice.
    let labels = declared(bytes).into_iter().chain(header);
    let label = labels.min_by_key(|label| [UTF_8, WINDOWS_1252].iter().position(|default| default == label));
    let text = without_controls(label.unwrap_or_else(|| guess(bytes)).decode(bytes).0);
    if text.trim_start().is_empty() { Err(Error::Empty) } else { Ok(text) }
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = memchr::memmem::find(&bytes[..bytes.len().min(4096)], b"<?xml")?;
    let Ok(Event::Decl(declaration)) = Reader::from_reader(&bytes[start..]).read_event() else { return None };
    let label = declaration.encoding()?.ok()?;
    Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let sample = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + (16 << 10));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(&bytes[..sample], false);
    detector.guess(None, Utf8Detection::Allow)
}
