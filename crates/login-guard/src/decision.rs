//! What the guard is asked, and what it answers.

use std::{net::IpAddr, time::Duration};

use serde::Serialize;

use crate::{AccountName, Challenge, Permit};

/// One try at an account's password or second factor.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub(crate) address: IpAddr,
    pub(crate) account: &'a AccountName,
    pub(crate) password_version: Option<&'a str>,
    pub(crate) device_token: Option<&'a str>,
    pub(crate) proof: Option<&'a str>,
}

impl<'a> Attempt<'a> {
    /// An attempt from an unknown client. Make it whether or not the account exists.
    pub fn new(address: IpAddr, account: &'a AccountName) -> Self {
        Self { address, account, password_version: None, device_token: None, proof: None }
    }

    /// Any text that changes whenever the password does, which voids the older device tokens.
    ///
    /// [`Guard::sign_in`](crate::Guard::sign_in) and [`Guard::check_password`](crate::Guard::check_password)
    /// use the stored hash unless told otherwise. With [`Guard::attempt`](crate::Guard::attempt), always set it.
    #[must_use]
    pub fn password_version(self, password_version: &'a str) -> Self {
        Self { password_version: Some(password_version), ..self }
    }

    /// The token that an earlier success gave this client. An invalid one is ignored.
    #[must_use]
    pub fn device_token(self, device_token: Option<&'a str>) -> Self {
        Self { device_token, ..self }
    }

    /// The ALTCHA widget's answer to a [`Challenge`]. An invalid, late or used one is ignored.
    #[must_use]
    pub fn proof(self, proof: Option<&'a str>) -> Self {
        Self { proof, ..self }
    }
}

/// Whether a password may be checked. The attempt has been counted already.
#[derive(Debug)]
#[must_use]
pub enum Decision {
    /// Check it. Unless a success is reported, the attempt stays counted as a failure.
    Allow(Permit),
    /// Check nothing until the client has shown more.
    StepUp(StepUp),
    /// This source has tried this account too often. Answer as for a wrong password, dummy hash included.
    PairBlocked,
    /// This source has tried too often. That says nothing about any account, so answer 429 and run no hash.
    SourceBlocked {
        /// When the source may try again, rounded up to whole seconds.
        retry_after: Duration,
    },
}

impl Decision {
    /// The name for logs, metrics and APIs: `allow`, `step_up`, `pair_blocked` or `ip_blocked`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Allow(_) => "allow",
            Self::StepUp(_) => "step_up",
            Self::PairBlocked => "pair_blocked",
            Self::SourceBlocked { .. } => "ip_blocked",
        }
    }
}

/// What an unknown client must show. In JSON: `{"kind": "challenge", "challenge": {…}}` or
/// `{"kind": "owner_proof"}`.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", content = "challenge", rename_all = "snake_case")]
pub enum StepUp {
    /// Proof of work: repeat the attempt with [`Attempt::proof`].
    Challenge(Challenge),
    /// A recovery code or link: see [`Guard::owner_proven`](crate::Guard::owner_proven).
    OwnerProof,
}

/// How a guarded password check ended.
#[derive(Debug)]
#[must_use]
pub enum Outcome<T> {
    /// The password was right.
    Passed(T),
    /// Give one and the same reply, whatever the cause.
    Failed(Failure),
    /// The password was not checked: the client must show more first.
    StepUp(StepUp),
    /// The password was not checked: answer 429 with `Retry-After`.
    SourceBlocked {
        /// When the source may try again, rounded up to whole seconds.
        retry_after: Duration,
    },
}

impl<T> Outcome<T> {
    /// Splits off what a pass carries from every other outcome.
    pub fn passed<U>(self) -> Result<T, Outcome<U>> {
        match self {
            Self::Passed(value) => Ok(value),
            Self::Failed(failure) => Err(Outcome::Failed(failure)),
            Self::StepUp(step_up) => Err(Outcome::StepUp(step_up)),
            Self::SourceBlocked { retry_after } => Err(Outcome::SourceBlocked { retry_after }),
        }
    }
}

/// Why a check failed. For the operator's eyes only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// A wrong password, or no account to check it against.
    Credentials,
    /// See [`Decision::PairBlocked`].
    PairBlocked,
}
