//! The `ranking` crate.
