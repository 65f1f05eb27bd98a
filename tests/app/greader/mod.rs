//! The Google Reader API, as apps use it.

mod access;
mod newsboat;
mod streams;
mod subscriptions;

use serde_json::Value;

use crate::support::{Answer, Client, Person, World};

const READING_LIST: &str = "user/-/state/com.google/reading-list";
const READ: &str = "user/-/state/com.google/read";
const STARRED: &str = "user/-/state/com.google/starred";

struct ReaderApp(Client);

impl ReaderApp {
    fn new(world: &World, person: &Person) -> Self {
        Self(world.visitor().with_header("authorization", &format!("GoogleLogin auth={}", person.token)))
    }

    async fn get(&self, path: &str) -> Value {
        self.0.get(&format!("/reader/api/0/{path}")).await.expect(200).json()
    }

    async fn post(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        self.0.post_form(&format!("/reader/api/0/{path}"), fields).await
    }

    async fn change(&self, path: &str, fields: &[(&str, &str)]) {
        assert_eq!(self.post(path, fields).await.expect(200).text(), "OK");
    }

    /// Of `stream/contents/{stream}`, which may have a query.
    async fn titles(&self, stream: &str) -> Vec<String> {
        column(&self.get(&format!("stream/contents/{stream}")).await["items"], "title")
    }
}

fn column(rows: &Value, name: &str) -> Vec<String> {
    rows.as_array().unwrap().iter().map(|row| row[name].as_str().unwrap().to_owned()).collect()
}

/// Gives one article a place in "For you", as ranking would.
async fn recommend(world: &World, title: &str) {
    let sql = "UPDATE cards SET rank = 1 WHERE article_id IN (SELECT id FROM articles WHERE title = ?1)";
    world.app.base.db.write(|tx| tx.change(sql, kawaraban::params![title])).await.unwrap();
}
