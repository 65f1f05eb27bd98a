//! Takes a page's bytes as they arrive, and settles their encoding.

use std::ops::ControlFlow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use url::Url;

use crate::{Interstitial, Preview, Wanted, scanner::Scanner, value::charset_parameter};

/// How much of a page is read. Real pages put their tags after as much as a megabyte of script.
pub const MAX_PAGE_BYTES: usize = 2 * 1024 * 1024;

/// Small, so that little is decoded beyond the last tag that was wanted.
const STEP_BYTES: usize = 4096;

/// Enough text for the detector, which is far slower than the parser.
const DETECTOR_BYTES: usize = 32 * 1024;

/// Reads a page that is already in memory. The arguments are those of [`Extractor::new`].
pub fn extract(
    html: &[u8],
    url: &Url,
    wanted: Wanted,
    content_type: Option<&str>,
) -> Result<Preview, Interstitial> {
    let mut extractor = Extractor::new(url, wanted, content_type);
    let _ = extractor.push(html);
    extractor.finish()
}

/// Reads a page piece by piece.
pub struct Extractor {
    url: Url,
    wanted: Wanted,
    scanner: Scanner,
    bytes_left: usize,
    /// Until an encoding is declared the page is read as UTF-8, and kept so that it can be read again.
    undeclared: Option<Vec<u8>>,
}

impl Extractor {
    /// `url` is the page's address after any redirects; `content_type` is its `Content-Type` header.
    pub fn new(url: &Url, wanted: Wanted, content_type: Option<&str>) -> Self {
        let declared = content_type.and_then(charset_parameter);
        Self {
            url: url.clone(),
            wanted,
            scanner: Scanner::new(url, wanted, declared.unwrap_or(UTF_8)),
            bytes_left: MAX_PAGE_BYTES,
            undeclared: declared.is_none().then(Vec::new),
        }
    }

    /// Reads the next piece. `Break` says that the rest of the page is not needed.
    pub fn push(&mut self, bytes: &[u8]) -> ControlFlow<()> {
        for step in bytes[..bytes.len().min(self.bytes_left)].chunks(STEP_BYTES) {
            if self.scanner.has_stopped() {
                break;
            }
            self.bytes_left -= step.len();
            self.scanner.write(step);
            if let Some(page) = &mut self.undeclared {
                page.extend_from_slice(step);
                if let Some(encoding) = self.scanner.declared_encoding() {
                    self.settle(encoding);
                }
            }
        }
        if self.scanner.has_stopped() || self.bytes_left == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Returns what was found so far.
    pub fn finish(mut self) -> Result<Preview, Interstitial> {
        // The detector calls all valid UTF-8 by that name, so it need not be asked about it.
        if let Some(page) = self.undeclared.as_deref().filter(|_| self.scanner.met_invalid_bytes()) {
            let text = &page[Encoding::ascii_valid_up_to(page)..];
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&text[..text.len().min(DETECTOR_BYTES)], false);
            self.settle(detector.guess(None, Utf8Detection::Allow));
        }
        self.scanner.finish()
    }

    fn settle(&mut self, encoding: &'static Encoding) {
        if let Some(page) = self.undeclared.take().filter(|_| encoding != UTF_8) {
            self.scanner = Scanner::new(&self.url, self.wanted, encoding);
            self.scanner.write(&page);
        }
    }
}
