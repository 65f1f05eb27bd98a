//! Who has an account.

use login_guard::{AccountName, NameError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::preferences::Preferences;
use super::{Accounts, credentials, grants, password};
use crate::db::{Connection, Transaction, UserId};
use crate::messages::Message;
use crate::{Error, Result, from_row, params};

#[derive(Clone, Debug)]
pub struct User {
    pub id: UserId,
    pub name: String,
    pub admin: bool,
    pub preferences: Preferences,
}
from_row!(User { id, name, admin, preferences });

pub(super) const USER: &str = "users.id, name, admin, language, theme, layout";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Reader,
    Admin,
}

pub struct NewAccount {
    pub id: UserId,
    /// Shown now and never again.
    pub recovery_codes: Vec<String>,
}

/// A name and a password that have been accepted, but not yet stored.
pub(super) struct Newcomer {
    pub name: AccountName,
    password_hash: String,
}

/// An account as an admin sees it.
#[derive(Serialize, ToSchema)]
pub struct Person {
    pub id: UserId,
    pub name: String,
    pub admin: bool,
    pub disabled: bool,
    pub totp: bool,
}
from_row!(Person { id, name, admin, disabled, totp });

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
pub struct PersonChange {
    pub admin: Option<bool>,
    /// Disabling also revokes the person's devices, sign-ins, API tokens and invitations.
    pub disabled: Option<bool>,
}

impl Accounts {
    pub async fn add(&self, name: &str, password: &str, role: Role) -> Result<NewAccount> {
        let newcomer = self.newcomer(name, password).await?;
        self.base.db.write(|tx| newcomer.insert(tx, role)).await
    }

    /// For commands that take `--user NAME`.
    pub async fn named(&self, name: &str) -> Result<User> {
        let (canonical, sql) = (parse_name(name)?, format!("SELECT {USER} FROM users WHERE name = ?1"));
        let user = self.base.db.read(|db| db.optional(&sql, params![canonical.as_str()])).await?;
        Ok(user.ok_or_else(|| Message::new("user-unknown").with("name", name))?)
    }

    pub async fn people(&self) -> Result<Vec<Person>> {
        let sql = "SELECT id, name, admin, disabled, totp_secret IS NOT NULL FROM users ORDER BY name";
        self.base.db.read(|db| db.all(sql, params![])).await
    }

    pub async fn change_person(&self, admin: &User, person: UserId, change: &PersonChange) -> Result<()> {
        let sql =
            "UPDATE users SET admin = COALESCE(?2, admin), disabled = COALESCE(?3, disabled) WHERE id = ?1";
        let apply = |tx: &Transaction| {
            may_manage(tx, admin, person)?;
            tx.change(sql, params![person, change.admin, change.disabled])?;
            if change.disabled == Some(true) {
                credentials::revoke_all(tx, person)?;
            }
            if change.disabled == Some(true) || change.admin == Some(false) {
                grants::withdraw(tx, person, grants::Purpose::Invitation)?;
            }
            Ok(())
        };
        self.base.db.write(apply).await
    }

    /// Deletes an account with all that is its own.
    pub async fn remove_person(&self, admin: &User, person: UserId) -> Result<()> {
        let sql = "DELETE FROM users WHERE id = ?1";
        self.base
            .db
            .write(|tx| may_manage(tx, admin, person).and_then(|()| tx.change(sql, params![person])))
            .await
    }

    pub(super) async fn newcomer(&self, name: &str, password: &str) -> Result<Newcomer> {
        let name = parse_name(name)?;
        let password = password::accept(password, &name)?;
        self.base.db.read(|db| ensure_free(db, &name)).await?;
        Ok(Newcomer { password_hash: self.guard.hash_password(&password).await, name })
    }
}

impl Newcomer {
    pub fn insert(&self, tx: &Transaction, role: Role) -> Result<NewAccount> {
        ensure_free(tx, &self.name)?;
        let id = tx.one(
            "INSERT INTO users (name, password_hash, admin) VALUES (?1, ?2, ?3) RETURNING id",
            params![self.name.as_str(), self.password_hash, role == Role::Admin],
        )?;
        // However the first account is made, a set-up link must not make another.
        tx.execute("DELETE FROM grants WHERE user_id IS NULL", params![])?;
        Ok(NewAccount { id, recovery_codes: grants::replace_recovery_codes(tx, id)? })
    }
}

pub(super) fn parse_name(typed: &str) -> Result<AccountName> {
    AccountName::parse(typed).map_err(|error| {
        Error::Invalid(match error {
            NameError::Empty => Message::new("name-empty"),
            NameError::TooLong => Message::new("name-too-long").with("longest", AccountName::MAX_CHARACTERS),
            NameError::ControlCharacter => Message::new("name-control-character"),
        })
    })
}

fn ensure_free(db: &Connection, name: &AccountName) -> Result<()> {
    let is_taken = db.one("SELECT EXISTS (SELECT 1 FROM users WHERE name = ?1)", params![name.as_str()])?;
    if is_taken { Err(Message::new("name-taken").with("name", name).into()) } else { Ok(()) }
}

/// Admins manage only others, and only while they still are admins, so one always remains.
fn may_manage(tx: &Transaction, admin: &User, person: UserId) -> Result<()> {
    if admin.id == person {
        return Err(Message::new("people-not-yourself").into());
    }
    tx.one::<UserId>("SELECT id FROM users WHERE id = ?1 AND admin AND NOT disabled", params![admin.id])
        .map(drop)
}
