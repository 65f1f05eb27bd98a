//! The `login-guard` crate.
