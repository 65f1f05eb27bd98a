//! Looking after one's own account. Whatever could open it to someone else asks for the password.

use serde::Serialize;
use utoipa::ToSchema;

use super::checks::Login;
use super::credentials::{self, Credential, Kind};
use super::grants::{self, Purpose};
use super::{Accounts, Guarded, User, Visitor, mail, password, sign_in};
use crate::db::{Connection, Transaction, UserId};
use crate::{Result, params};

/// Every way into an account.
#[derive(Serialize, ToSchema)]
pub struct Security {
    /// Where recovery links are mailed.
    pub email: Option<String>,
    pub totp: bool,
    pub recovery_codes_left: i64,
    pub devices: Vec<Credential>,
    pub sessions: Vec<Credential>,
    pub tokens: Vec<Credential>,
}

impl Accounts {
    pub async fn security(&self, user: UserId) -> Result<Security> {
        let read = |db: &Connection| {
            let (email, totp, recovery_codes_left) = db.one(
                "SELECT email, totp_secret IS NOT NULL, (SELECT COUNT(*) FROM grants WHERE user_id = ?1 AND purpose = ?2)
                 FROM users WHERE id = ?1",
                params![user, Purpose::RecoveryCode.name()],
            )?;
            let list = |kind| credentials::list(db, user, kind, self.base.clock.now());
            let (devices, sessions, tokens) =
                (list(Kind::Devices)?, list(Kind::Sessions)?, list(Kind::Tokens)?);
            Ok(Security { email, totp, recovery_codes_left, devices, sessions, tokens })
        };
        self.base.db.read(read).await
    }

    /// Signs the person out everywhere.
    pub async fn change_password(
        &self,
        user: &User,
        password: &str,
        new_password: &str,
        visitor: &Visitor,
    ) -> Guarded<()> {
        let login = self.confirm(user, password, visitor).await?;
        let hash = self.guard.hash_password(&password::accept(new_password, &login.name)?).await;
        Ok(self.base.db.write(|tx| set_password(tx, &login, &hash)).await?)
    }

    /// A blank address turns recovery by mail off.
    pub async fn change_email(
        &self,
        user: &User,
        password: &str,
        email: &str,
        visitor: &Visitor,
    ) -> Guarded<()> {
        let email = mail::parse_address(email)?;
        self.confirm(user, password, visitor).await?;
        let change = |tx: &Transaction| {
            tx.change("UPDATE users SET email = ?2 WHERE id = ?1", params![user.id, email])?;
            withdraw_all(tx, user.id, &[Purpose::MailedLink, Purpose::MailedReset])
        };
        Ok(self.base.db.write(change).await?)
    }

    pub async fn request_api_token(
        &self,
        user: &User,
        password: &str,
        label: &str,
        visitor: &Visitor,
    ) -> Guarded<String> {
        self.confirm(user, password, visitor).await?;
        Ok(self.issue_api_token(user.id, label).await?)
    }

    /// The old codes stop working.
    pub async fn renew_recovery_codes(
        &self,
        user: &User,
        password: &str,
        visitor: &Visitor,
    ) -> Guarded<Vec<String>> {
        self.confirm(user, password, visitor).await?;
        Ok(self.base.db.write(|tx| grants::replace_recovery_codes(tx, user.id)).await?)
    }
}

/// Voids all that the old password, or a link asked for under it, had opened.
pub(super) fn set_password(tx: &Transaction, login: &Login, hash: &str) -> Result<()> {
    sign_in::ensure_unchanged(tx, login)?;
    let sql = "UPDATE users SET password_hash = ?2, password_version = password_version + 1 WHERE id = ?1";
    tx.change(sql, params![login.id, hash])?;
    credentials::sign_out_everywhere(tx, login.id)?;
    let open = [
        Purpose::OperatorLink,
        Purpose::MailedLink,
        Purpose::Reset,
        Purpose::MailedReset,
        Purpose::SecondFactor,
    ];
    withdraw_all(tx, login.id, &open)
}

fn withdraw_all(tx: &Transaction, user: UserId, purposes: &[Purpose]) -> Result<()> {
    purposes.iter().try_for_each(|purpose| grants::withdraw(tx, user, *purpose))
}
