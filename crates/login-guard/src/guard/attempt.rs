//! Counting an attempt and deciding on it.

use std::time::Duration;

use super::{Guard, log_refusal};
use crate::{
    AccountName, Attempt, Challenge, Decision, DeviceId, DeviceToken, Millis, Permit, StepUp,
    challenge::{self, Counted},
    keys::{Binding, Subject},
    store::{Admission, Climb, Place, Scope},
    ticket::{Charge, Receipt},
};

/// With this many hashes waiting, a few seconds' worth, unknown clients must solve a challenge to join.
pub(super) const FREE_QUEUE: usize = 128;
const PROVEN_QUEUE: usize = 4 * FREE_QUEUE;

/// A climb of the shared counters.
struct Shared {
    climb: Climb,
    place: Place,
    counted: Counted,
}

impl Guard {
    /// Counts an attempt and says whether its password may be checked.
    ///
    /// [`sign_in`](Self::sign_in) is simpler, and leaves less to get wrong.
    pub async fn attempt(&self, attempt: Attempt<'_>) -> Decision {
        let now = self.now();
        let binding = self.0.keys.binding(attempt.account, attempt.password_version.unwrap_or_default());
        let allow = |charge, counted_at, place| {
            let receipt = Receipt { charge, counted_at, place, binding };
            Decision::Allow(Permit { receipt, address: attempt.address })
        };
        if let Some(token) = attempt.device_token
            && let Some((charge, place)) = self.climb_as_device(token, &binding, now).await
        {
            return allow(charge, now, place);
        }

        let subject = self.0.keys.subject(attempt.address, attempt.account);
        let Shared { climb, place, counted } = match self.climb_with_proof(attempt.proof, &subject, now).await
        {
            Some(shared) => shared,
            None => self.climb_as_stranger(&subject, now).await,
        };
        if climb.admitted {
            return allow(Charge::Shared { subject, counted_for_site: counted.for_site }, counted.at, place);
        }
        let refusal = match climb.stopped {
            Some((Scope::Source, wait)) => Decision::SourceBlocked { retry_after: whole_seconds(wait) },
            Some(_) => Decision::PairBlocked,
            None => Decision::StepUp(match self.0.ladders.challenge_work(climb.debt) {
                Some(work) => StepUp::Challenge(Challenge::set(&self.0.keys, subject.pair, work, counted)),
                None => StepUp::OwnerProof,
            }),
        };
        log_refusal(refusal.name(), attempt.address);
        refusal
    }

    /// The device that a token stands for, if it is good for this account and password version.
    /// To revoke a device, keep its token out of later attempts.
    pub fn recognise(&self, token: &str, account: &AccountName, password_version: &str) -> Option<DeviceId> {
        let binding = self.0.keys.binding(account, password_version);
        DeviceToken::verify(&self.0.keys, &binding, token, self.now()).map(|(id, _)| id)
    }

    /// `None` unless the token is good and its device has attempts left.
    async fn climb_as_device(&self, token: &str, binding: &Binding, now: Millis) -> Option<(Charge, Place)> {
        let (id, digest) = DeviceToken::verify(&self.0.keys, binding, token, now)?;
        let (climb, place) =
            self.0.stores.climb(&self.0.ladders.known_device(digest), Admission::Open, now).await;
        climb.admitted.then_some((Charge::Device(id, digest), place))
    }

    /// `None` unless the proof is good and unused.
    async fn climb_with_proof(&self, proof: Option<&str>, subject: &Subject, now: Millis) -> Option<Shared> {
        let (name, counted) = Challenge::verify(&self.0.keys, subject.pair, proof?, now)?;
        // Twice the lifetime, so that a node whose clock is behind still finds the mark.
        let ladder = self.0.ladders.proven_client(subject, name, 2 * challenge::LIFETIME);
        let (climb, place) = self.0.stores.climb(&ladder, self.admission(PROVEN_QUEUE), now).await;
        (!matches!(climb.stopped, Some((Scope::Proof, _)))).then_some(Shared { climb, place, counted })
    }

    async fn climb_as_stranger(&self, subject: &Subject, now: Millis) -> Shared {
        let ladder = self.0.ladders.unknown_client(subject);
        let (climb, place) = self.0.stores.climb(&ladder, self.admission(FREE_QUEUE), now).await;
        Shared { climb, place, counted: Counted { at: now, for_site: !climb.skipped_a_rung } }
    }

    fn admission(&self, queue: usize) -> Admission {
        if self.0.hashing.strangers.waiting() < queue { Admission::Open } else { Admission::Withheld }
    }
}

pub(super) fn whole_seconds(wait: Millis) -> Duration {
    Duration::from_secs(wait.div_ceil(1000).max(1))
}
