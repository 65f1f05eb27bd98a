//! The two guards over HTTP.
