#![doc = include_str!("../README.md")]

mod extractor;
mod findings;
mod interstitial;
mod json_ld;
mod preview;
mod scanner;
mod value;

pub use extractor::{Extractor, MAX_PAGE_BYTES, extract};
pub use interstitial::Interstitial;
pub use preview::{FeedLink, Preview, Wanted};
pub use url::Url;
