//! The `feed-parser` crate.
