//! Thumbnails, and the manners and commands of fetching.

mod commands;
mod manners;
mod outcomes;
mod pictures;
mod retries;
mod routes;
pub mod scene;
mod sharing;
