//! The optional second factor: time-based one-time passwords (RFC 6238).

use anyhow::Context;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Serialize;
use totp_rs::{Builder, Totp};
use utoipa::ToSchema;

use super::{Accounts, Guarded, User, Visitor, grants};
use crate::clock::UnixTime;
use crate::db::{Transaction, UserId};
use crate::messages::Message;
use crate::secret::random_bytes;
use crate::{Error, Result, params};

const SECRET_BYTES: usize = 20;

/// A secret on offer. Nothing is stored until a code shows that an authenticator app holds it.
#[derive(Serialize, ToSchema)]
pub struct Enrolment {
    /// To send back with the first code.
    pub enrolment: String,
    /// The `otpauth://` address, for a QR code.
    pub url: String,
    /// The secret in Base32, for typing into an app.
    pub key: String,
}

impl Enrolment {
    pub fn new(user: &User) -> Result<Self> {
        Self::resume(user, &URL_SAFE_NO_PAD.encode(random_bytes::<SECRET_BYTES>()))
    }

    pub fn resume(user: &User, enrolment: &str) -> Result<Self> {
        // In an `otpauth://` label, a colon ends the issuer.
        let named =
            Builder::new().with_issuer(Some("Kawaraban")).with_account_name(user.name.replace(':', " "));
        let totp = named.with_secret(decode(enrolment)?).build_noncompliant();
        let url = totp.to_url().context("cannot write the TOTP address")?;
        Ok(Self { enrolment: enrolment.to_owned(), url, key: totp.secret().to_base32() })
    }
}

impl Accounts {
    pub async fn enable_totp(
        &self,
        user: &User,
        password: &str,
        enrolment: &str,
        code: &str,
        visitor: &Visitor,
    ) -> Guarded<()> {
        let secret = decode(enrolment)?;
        self.confirm(user, password, visitor).await?;
        let step = step_of(&secret, code, self.base.clock.now());
        let step = step.ok_or(Error::Invalid(Message::new("totp-code-mismatch")))?;
        let sql = "UPDATE users SET totp_secret = ?2, totp_step = ?3 WHERE id = ?1";
        Ok(self.base.db.write(|tx| tx.change(sql, params![user.id, secret, step])).await?)
    }

    /// Asks for the password only, since the phone may be what was lost.
    pub async fn disable_totp(&self, user: &User, password: &str, visitor: &Visitor) -> Guarded<()> {
        self.confirm(user, password, visitor).await?;
        let sql = "UPDATE users SET totp_secret = NULL WHERE id = ?1";
        Ok(self.base.db.write(|tx| tx.change(sql, params![user.id])).await?)
    }
}

/// The time step, at most one away from now, whose code this is.
pub(super) fn step_of(secret: &[u8], code: &str, now: UnixTime) -> Option<i64> {
    let totp: Totp = Builder::new().with_secret(secret.to_vec()).with_skew(1).build_noncompliant();
    totp.check(&grants::as_issued(code), now.unsigned_abs()).and_then(|step| step.try_into().ok())
}

/// False if this step's code, or a later one, has been accepted already.
pub(super) fn claim_step(tx: &Transaction, user: UserId, step: i64) -> Result<bool> {
    Ok(tx.execute("UPDATE users SET totp_step = ?2 WHERE id = ?1 AND totp_step < ?2", params![user, step])?
        == 1)
}

fn decode(enrolment: &str) -> Result<Vec<u8>> {
    let secret = URL_SAFE_NO_PAD.decode(enrolment).ok().filter(|secret| secret.len() == SECRET_BYTES);
    Ok(secret.ok_or(Message::new("totp-enrolment-unknown"))?)
}
