//! The whole app, driven as its users drive it, on SQLite and on PostgreSQL.

#[macro_use]
mod support;

mod accounts;
mod articles;
mod feeds;
mod greader;
mod guard_service;
mod interests;
mod operations;
mod thumbnails;
mod web;
