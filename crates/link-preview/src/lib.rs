//! The `link-preview` crate.
