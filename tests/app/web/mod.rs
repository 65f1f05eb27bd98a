//! The pages and the API as a whole.

mod demo;
mod messages;
mod reading;
mod safety;
