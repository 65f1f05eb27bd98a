//! Making an account by link: the set-up link for the first, an invitation for the others.

use serde::Serialize;
use utoipa::ToSchema;

use super::grants::{self, Grant, Purpose};
use super::{Accounts, Entry, Guarded, NewAccount, Role, User, Visitor};
use crate::db::Transaction;
use crate::{Result, from_row, params};

const LINKS: &[Purpose] = &[Purpose::Setup, Purpose::Invitation];

/// One that has been neither used nor withdrawn.
#[derive(Serialize, ToSchema)]
pub struct Invitation {
    pub id: i64,
    pub invited_by: String,
    /// Seconds since 1970.
    pub expires: i64,
}
from_row!(Invitation { id, invited_by, expires });

impl Accounts {
    /// The path of a one-time link that makes the first account, while there is none.
    pub async fn setup_path(&self) -> Result<Option<String>> {
        let issue = |tx: &Transaction| {
            let is_claimed: bool = tx.one("SELECT EXISTS (SELECT 1 FROM users)", params![])?;
            (!is_claimed).then(|| grants::issue(tx, Purpose::Setup, None, self.base.clock.now())).transpose()
        };
        Ok(self.base.db.write(issue).await?.map(|code| format!("/setup/{code}")))
    }

    /// The path of a one-time link that makes a reader's account.
    pub async fn invite(&self, admin: &User) -> Result<String> {
        let now = self.base.clock.now();
        let code =
            self.base.db.write(|tx| grants::issue(tx, Purpose::Invitation, Some(admin.id), now)).await?;
        Ok(format!("/join/{code}"))
    }

    pub async fn invitations(&self) -> Result<Vec<Invitation>> {
        let sql = "SELECT grants.id, name, expires FROM grants JOIN users ON users.id = user_id
                   WHERE purpose = ?1 AND expires > ?2 ORDER BY grants.id";
        self.base.db.read(|db| db.all(sql, params![Purpose::Invitation.name(), self.base.clock.now()])).await
    }

    pub async fn withdraw_invitation(&self, id: i64) -> Result<()> {
        let sql = "DELETE FROM grants WHERE id = ?1 AND purpose = ?2";
        self.base.db.write(|tx| tx.change(sql, params![id, Purpose::Invitation.name()])).await
    }

    /// The role that a valid link would give. Looking neither spends a link, since mail scanners open
    /// them too, nor charges for a wrong one, since any site can make a browser look.
    pub async fn offered_role(&self, code: &str) -> Result<Option<Role>> {
        let grant = self.base.db.read(|db| Grant::find(db, code, LINKS, self.base.clock.now())).await?;
        Ok(grant.as_ref().map(role))
    }

    pub async fn join(
        &self,
        code: &str,
        name: &str,
        password: &str,
        visitor: &Visitor,
    ) -> Guarded<(NewAccount, Entry)> {
        let grant = self.check_grant(code, LINKS, visitor).await?;
        let newcomer = self.newcomer(name, password).await?;
        let account =
            self.base.db.write(|tx| grant.spend(tx).and_then(|()| newcomer.insert(tx, role(&grant)))).await?;
        let entry = self.welcome(account.id, visitor).await?;
        Ok((account, entry))
    }
}

fn role(grant: &Grant) -> Role {
    if grant.is_for(Purpose::Setup) { Role::Admin } else { Role::Reader }
}
