//! "For you": by words, by the real model, its download, its pages and its command.

mod command;
mod download;
mod for_you;
mod meaning;
mod pages;

use feed_parser::Entry;
use serde_json::{Value, json};

use crate::support::world::entry;
use crate::support::{Database, Person, World};

const OTHER_NEWS: [&str; 6] = [
    "Why the city is adding bus lanes",
    "Notes from a walking tour of Lisbon",
    "Mechanical keyboards with quiet switches",
    "A telescope sees the oldest galaxy so far",
    "確定申告の期限が近づく",
    "プロ野球の開幕戦は雨で順延",
];

async fn without_model(database: Database) -> World {
    World::with_options(database, &["--model=none"]).await
}

/// A person who follows a feed of `titles` and [`OTHER_NEWS`].
async fn reader_of(world: &World, name: &str, titles: &[&str]) -> Person {
    let person = world.person(name).await;
    let feed = world.follow(&person, "News").await;
    world.publish(feed, entries(&[titles, &OTHER_NEWS].concat())).await;
    person
}

fn entries(titles: &[&str]) -> Vec<Entry> {
    titles.iter().map(|title| entry(title, title)).collect()
}

async fn add(person: &Person, phrase: &str) -> Value {
    person.api.send_json("POST", "/api/v1/interests", json!({ "phrase": phrase })).await.expect(201).json()
}

async fn delete(person: &Person, path: &str) -> u16 {
    person.api.send("DELETE", &format!("/api/v1/{path}"), None, "").await.status
}

/// Sorted, for tests about what fits rather than where.
async fn fitting(person: &Person) -> Vec<String> {
    let mut titles = person.api.titles("view=for-you").await;
    titles.sort();
    titles
}

async fn thumb(person: &Person, title: &str, thumb: &str) -> i64 {
    let articles = person.api.articles("view=latest").await;
    let id = articles.iter().find(|article| article["title"] == title).unwrap()["id"].as_i64().unwrap();
    let answer =
        person.api.send_json("PATCH", &format!("/api/v1/articles/{id}"), json!({ "thumb": thumb })).await;
    assert!(answer.status < 300, "{}", answer.text());
    id
}
