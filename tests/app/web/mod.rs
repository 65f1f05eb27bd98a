//! The pages and the API as a whole.

mod messages;
mod reading;
mod safety;
