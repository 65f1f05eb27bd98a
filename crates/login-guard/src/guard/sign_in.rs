//! Checking passwords, so that every failure looks and costs the same.

use std::net::IpAddr;

use super::{Guard, attempt::FREE_QUEUE, log_refusal};
use crate::{Attempt, Decision, DeviceToken, Failure, Outcome, Permit, Ticket, ticket::Charge};

impl Guard {
    /// Counts the attempt, checks the password and settles the ticket.
    ///
    /// `stored` is the account's Argon2 hash in PHC form. Pass `None` for an unknown or disabled
    /// account: a dummy is hashed instead, so the reply takes as long as for a wrong password.
    /// The device token is bound to that hash, so a new password voids it.
    pub async fn sign_in(
        &self,
        attempt: Attempt<'_>,
        password: &str,
        stored: Option<&str>,
    ) -> Outcome<DeviceToken> {
        match self.check_password(attempt, password, stored).await.passed() {
            Ok(ticket) => Outcome::Passed(self.succeed(ticket).await),
            Err(refusal) => refusal,
        }
    }

    /// As [`sign_in`](Self::sign_in), but leaves the ticket to be settled after a second factor.
    pub async fn check_password(
        &self,
        attempt: Attempt<'_>,
        password: &str,
        stored: Option<&str>,
    ) -> Outcome<Ticket> {
        let attempt = Attempt { password_version: attempt.password_version.or(stored), ..attempt };
        match self.attempt(attempt).await {
            Decision::Allow(permit) => match self.verify(permit, password, stored).await {
                Some(ticket) => Outcome::Passed(ticket),
                None => Outcome::Failed(Failure::Credentials),
            },
            Decision::PairBlocked => {
                // While the queue is full no stranger's password is hashed, so there is nothing to imitate.
                if self.0.hashing.strangers.waiting() < FREE_QUEUE {
                    self.0.hashing.strangers.verify(password, None).await;
                }
                Outcome::Failed(Failure::PairBlocked)
            }
            Decision::StepUp(step_up) => Outcome::StepUp(step_up),
            Decision::SourceBlocked { retry_after } => Outcome::SourceBlocked { retry_after },
        }
    }

    /// The one function that checks a password. It returns the ticket if the password is right.
    pub async fn verify(&self, permit: Permit, password: &str, stored: Option<&str>) -> Option<Ticket> {
        let lane = match permit.receipt.charge {
            Charge::Device(..) => &self.0.hashing.known,
            Charge::Shared { .. } => &self.0.hashing.strangers,
        };
        if lane.verify(password, stored).await {
            return Some(permit.into_ticket());
        }
        self.log_failure(permit.address);
        None
    }

    /// Logs that a secret which you checked yourself was wrong. The attempt stays charged.
    pub fn log_failure(&self, address: IpAddr) {
        log_refusal("wrong_credentials", address);
    }

    /// Hashes a new password with Argon2id, into PHC form. This uses the room kept for known devices,
    /// so do not let strangers call it freely.
    pub async fn hash_password(&self, password: &str) -> String {
        self.0.hashing.known.hash(password).await
    }
}
