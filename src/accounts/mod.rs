//! People, and how they prove who they are.

pub mod preferences;

use self::preferences::Preferences;
use crate::base::Base;
use crate::db::UserId;
use crate::messages::Message;
use crate::secret::{random_token, token_digest};
use crate::{Result, from_row, params};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "accounts")]
pub struct Settings {}

pub struct Accounts(Base);

#[derive(Clone, Debug)]
pub struct User {
    pub id: UserId,
    pub name: String,
    pub admin: bool,
    pub preferences: Preferences,
}
from_row!(User { id, name, admin, preferences });

const USER: &str = "SELECT users.id, name, admin, language, theme, layout FROM users";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Reader,
    Admin,
}

impl Accounts {
    pub async fn open(base: &Base, _settings: &Settings) -> Result<Self> {
        Ok(Self(base.clone()))
    }

    pub async fn add(&self, name: &str, _password: &str, role: Role) -> Result<UserId> {
        let sql = "INSERT INTO users (name, admin) VALUES (?1, ?2) RETURNING id";
        self.0.db.write(|tx| tx.one(sql, params![name, role == Role::Admin])).await
    }

    /// For commands that take `--user NAME`.
    pub async fn named(&self, name: &str) -> Result<User> {
        let user =
            self.0.db.read(|db| db.optional(&format!("{USER} WHERE name = ?1"), params![name])).await?;
        Ok(user.ok_or_else(|| Message::new("user-unknown").with("name", name))?)
    }

    pub async fn issue_api_token(&self, user: UserId, _label: &str) -> Result<String> {
        self.issue("api_tokens", user).await
    }

    pub async fn by_api_token(&self, token: &str) -> Result<Option<User>> {
        self.holder("api_tokens", token).await
    }

    pub async fn start_session(&self, user: UserId) -> Result<String> {
        self.issue("sessions", user).await
    }

    pub async fn by_session(&self, token: &str) -> Result<Option<User>> {
        self.holder("sessions", token).await
    }

    /// The path of a one-time link that makes the first account, while there is none.
    pub async fn setup_path(&self) -> Result<Option<String>> {
        Ok(None)
    }

    pub async fn prune(&self) -> Result<()> {
        Ok(())
    }

    /// Called once as `serve` starts.
    pub async fn begin_serving(&self) -> Result<()> {
        Ok(())
    }

    /// Called once as `serve` ends.
    pub async fn close(&self) -> Result<()> {
        Ok(())
    }

    async fn issue(&self, table: &str, user: UserId) -> Result<String> {
        let (token, sql) = (random_token(), format!("INSERT INTO {table} (digest, user_id) VALUES (?1, ?2)"));
        self.0.db.write(|tx| tx.execute(&sql, params![token_digest(&token), user])).await?;
        Ok(token)
    }

    async fn holder(&self, table: &str, token: &str) -> Result<Option<User>> {
        let sql = format!("{USER} JOIN {table} ON user_id = users.id WHERE digest = ?1");
        self.0.db.read(|db| db.optional(&sql, params![token_digest(token)])).await
    }
}
