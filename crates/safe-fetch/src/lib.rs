//! The `safe-fetch` crate.
