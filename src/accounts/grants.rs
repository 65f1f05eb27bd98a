//! Codes and links that work once. Each holds 128 random bits, so none needs the guard's counters.

use unicode_normalization::UnicodeNormalization;

use crate::clock::{DAY, HOUR, MINUTE, UnixTime};
use crate::db::{Connection, Transaction, UserId};
use crate::secret::{random_bytes, token_digest};
use crate::{Result, from_row, params};

const RECOVERY_CODES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Setup,
    Invitation,
    RecoveryCode,
    OperatorLink,
    MailedLink,
    /// To choose a new password after a recovery code or the operator's link.
    Reset,
    /// The same after a mailed link, which does not stand in for the second factor.
    MailedReset,
    /// The password was right, and the TOTP code is awaited.
    SecondFactor,
}

pub(super) struct Grant {
    pub id: i64,
    pub user: Option<UserId>,
    pub ticket: Option<String>,
    purpose: String,
}
from_row!(Grant { id, user, ticket, purpose });

impl Purpose {
    /// Its name in the database, and its lifetime.
    fn terms(self) -> (&'static str, i64) {
        match self {
            Self::Setup => ("setup", 7 * DAY),
            Self::Invitation => ("invitation", 7 * DAY),
            Self::RecoveryCode => ("recovery code", i64::MAX),
            Self::OperatorLink => ("operator link", DAY),
            Self::MailedLink => ("mailed link", HOUR),
            Self::Reset => ("reset", 30 * MINUTE),
            Self::MailedReset => ("mailed reset", 30 * MINUTE),
            Self::SecondFactor => ("second factor", 9 * MINUTE),
        }
    }

    pub fn name(self) -> &'static str {
        self.terms().0
    }
}

impl Grant {
    /// The live grant that `code` stands for, if it has one of these purposes and its account is not disabled.
    pub fn find(db: &Connection, code: &str, purposes: &[Purpose], now: UnixTime) -> Result<Option<Self>> {
        let sql =
            "SELECT grants.id, user_id, ticket, purpose FROM grants LEFT JOIN users ON users.id = user_id
                   WHERE digest = ?1 AND expires > ?2 AND disabled IS NOT TRUE";
        let grant: Option<Self> = db.optional(sql, params![digest(code), now])?;
        Ok(grant.filter(|grant| purposes.iter().any(|purpose| grant.is_for(*purpose))))
    }

    pub fn is_for(&self, purpose: Purpose) -> bool {
        self.purpose == purpose.name()
    }

    /// Fails if another request has spent it meanwhile.
    pub fn spend(&self, tx: &Transaction) -> Result<()> {
        tx.change("DELETE FROM grants WHERE id = ?1", params![self.id])
    }

    /// Hands the ticket to one caller only.
    pub fn take_ticket(&self, tx: &Transaction) -> Result<Option<&str>> {
        let sql = "UPDATE grants SET ticket = NULL WHERE id = ?1 AND ticket IS NOT NULL";
        let is_ours = tx.execute(sql, params![self.id])? == 1;
        Ok(self.ticket.as_deref().filter(|_| is_ours))
    }
}

/// Returns the code, which is safe in a path.
pub(super) fn issue(
    tx: &Transaction,
    purpose: Purpose,
    user: Option<UserId>,
    now: UnixTime,
) -> Result<String> {
    let (code, (name, lifetime)) = (format!("{:032x}", u128::from_be_bytes(random_bytes())), purpose.terms());
    tx.execute(
        "INSERT INTO grants (digest, purpose, user_id, expires) VALUES (?1, ?2, ?3, ?4)",
        params![digest(&code), name, user, now.saturating_add(lifetime)],
    )?;
    Ok(code)
}

pub(super) fn await_second_factor(
    tx: &Transaction,
    user: UserId,
    ticket: &str,
    now: UnixTime,
) -> Result<String> {
    let code = issue(tx, Purpose::SecondFactor, Some(user), now)?;
    tx.change("UPDATE grants SET ticket = ?2 WHERE digest = ?1", params![digest(&code), ticket])?;
    Ok(code)
}

/// Returns the new codes in groups of four, for copying by hand.
pub(super) fn replace_recovery_codes(tx: &Transaction, user: UserId) -> Result<Vec<String>> {
    withdraw(tx, user, Purpose::RecoveryCode)?;
    let grouped =
        |code: String| (0..code.len()).step_by(4).map(|at| &code[at..at + 4]).collect::<Vec<_>>().join("-");
    (0..RECOVERY_CODES).map(|_| issue(tx, Purpose::RecoveryCode, Some(user), 0).map(grouped)).collect()
}

pub(super) fn withdraw(tx: &Transaction, user: UserId, purpose: Purpose) -> Result<()> {
    tx.execute("DELETE FROM grants WHERE user_id = ?1 AND purpose = ?2", params![user, purpose.name()])
        .map(drop)
}

/// A code as it was issued, whatever case, width, spaces and dashes it was typed with.
pub(super) fn as_issued(typed: &str) -> String {
    typed.nfkc().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

fn digest(code: &str) -> Vec<u8> {
    token_digest(&as_issued(code))
}
