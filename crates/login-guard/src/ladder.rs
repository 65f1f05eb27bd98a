//! Login policy, written once: which counters an attempt climbs, and what a success gives back.

use arrayvec::ArrayVec;

use crate::{
    Millis, Policy,
    keys::{Digest, Subject},
    store::{Budget, Forget, Key, Ladder, Over, Refund, Rung, Scope, WhenFull, Window},
    ticket::Charge,
};

const HOUR: Millis = 3_600_000;
const DAY: Millis = 24 * HOUR;

/// How many times dearer a challenge is at a full account budget than at a half-full one.
const DEAREST: u64 = 8;

/// A [`Policy`] in the units that stores work in.
pub(crate) struct Ladders {
    policy: Policy,
    site: Digest,
    span: Millis,
    pair_budget: Budget,
    device_budget: Budget,
    account_budget: Budget,
    /// The part of the account's budget that can be used without a challenge.
    free_account_budget: Budget,
}

impl Ladders {
    pub fn new(policy: Policy, site: Digest) -> Self {
        Self {
            policy,
            site,
            span: Millis::from(policy.window_seconds) * 1000,
            pair_budget: budget(policy.pair_budget, policy.pair_drain),
            device_budget: budget(policy.device_budget, policy.device_drain),
            account_budget: budget(policy.account_budget, policy.account_drain),
            free_account_budget: budget(policy.account_budget.div_ceil(2), policy.account_drain),
        }
    }

    /// The whole ladder, for a client that has shown nothing.
    pub fn unknown_client(&self, subject: &Subject) -> Ladder {
        let policy = &self.policy;
        let mut rungs = ArrayVec::new();
        rungs.push(self.source(subject.source));
        let pair = self.windowed(Scope::Pair, subject.pair, policy.pair_limit, Over::Stop);
        if subject.wide_pair.is_some() {
            // The budget goes first, so that when it blocks, the window has recorded nothing.
            rungs.extend([self.pair_budget(subject), pair]);
        } else {
            rungs.push(Rung { budget: Some(self.pair_budget), ..pair });
        }
        // A network that is over its limit skips the site, or it alone could get everyone challenged.
        rungs.push(self.windowed(Scope::Network, subject.network, policy.network_limit, Over::SkipNext));
        rungs.push(self.windowed(Scope::Site, self.site, policy.site_limit, Over::Continue));
        let account = self.windowed(Scope::Account, subject.account, policy.account_limit, Over::Continue);
        rungs.push(Rung { budget: Some(self.free_account_budget), ..account });
        Ladder { rungs, when_full: WhenFull::Withhold }
    }

    /// For the retry with a solved challenge. The windows counted it when the challenge was set.
    pub fn proven_client(&self, subject: &Subject, proof: Digest, lifetime: Millis) -> Ladder {
        let key = Key { scope: Scope::Account, digest: subject.account };
        let account = Rung { key, window: None, budget: Some(self.account_budget), over: Over::Continue };
        Ladder::of([once(Scope::Proof, proof, lifetime), self.pair_budget(subject), account])
    }

    pub fn known_device(&self, device: Digest) -> Ladder {
        let rung = self.windowed(Scope::Device, device, self.policy.device_limit, Over::Stop);
        Ladder::of([Rung { budget: Some(self.device_budget), ..rung }])
    }

    pub fn invalid_code(&self, source: Digest) -> Ladder {
        Ladder { when_full: WhenFull::Withhold, ..Ladder::of([self.source(source)]) }
    }

    pub fn mail(&self, account: Digest) -> Ladder {
        Ladder::of([gate(Scope::Mail, account, Window { limit: self.policy.mail_limit, span: HOUR })])
    }

    pub fn sealed_ticket(ticket: Digest, lifetime: Millis) -> Ladder {
        Ladder::of([once(Scope::Ticket, ticket, lifetime)])
    }

    /// What a success gives back: its own entries and charges, and the typos in its own window.
    pub fn refunds(&self, charge: &Charge, counted_at: Millis) -> Vec<Refund> {
        let refund = |scope, digest, forget, credit| Refund { key: Key { scope, digest }, forget, credit };
        let own = Forget::Entry(counted_at + self.span);
        match *charge {
            Charge::Device(_, device) => {
                vec![refund(Scope::Device, device, Forget::All, self.device_budget.cost)]
            }
            Charge::Shared { subject, counted_for_site } => {
                let pair_budget = self.pair_budget(&subject).key;
                let mut refunds = vec![
                    refund(Scope::Source, subject.source, own, 0),
                    refund(Scope::Pair, subject.pair, Forget::All, 0),
                    refund(pair_budget.scope, pair_budget.digest, Forget::All, self.pair_budget.cost),
                    refund(Scope::Network, subject.network, own, 0),
                    refund(Scope::Account, subject.account, own, self.account_budget.cost),
                ];
                refunds.extend(counted_for_site.then(|| refund(Scope::Site, self.site, own, 0)));
                refunds
            }
        }
    }

    /// The work to ask of an unknown client at an account with this debt; `None` if no work will do.
    pub fn challenge_work(&self, debt: Millis) -> Option<u64> {
        let (free, full) = (self.free_account_budget.allowance, self.account_budget.allowance);
        let filled = debt.saturating_sub(free) as f64 / (full - free).max(1) as f64;
        let factor = 1.0 + filled * (DEAREST - 1) as f64;
        (debt <= full).then(|| (f64::from(self.policy.challenge_work) * factor) as u64)
    }

    /// An account's debt as a number of wrong passwords.
    pub fn budget_used(&self, debt: Millis) -> u32 {
        debt.div_ceil(self.account_budget.cost).try_into().unwrap_or(u32::MAX)
    }

    fn source(&self, source: Digest) -> Rung {
        self.windowed(Scope::Source, source, self.policy.source_limit, Over::Stop)
    }

    fn pair_budget(&self, subject: &Subject) -> Rung {
        let key = match subject.wide_pair {
            Some(digest) => Key { scope: Scope::WidePair, digest },
            None => Key { scope: Scope::Pair, digest: subject.pair },
        };
        Rung { key, window: None, budget: Some(self.pair_budget), over: Over::Stop }
    }

    fn windowed(&self, scope: Scope, digest: Digest, limit: u32, over: Over) -> Rung {
        Rung { over, ..gate(scope, digest, Window { limit, span: self.span }) }
    }
}

fn gate(scope: Scope, digest: Digest, window: Window) -> Rung {
    Rung { key: Key { scope, digest }, window: Some(window), budget: None, over: Over::Stop }
}

/// Single use is a window with a limit of one.
fn once(scope: Scope, digest: Digest, lifetime: Millis) -> Rung {
    gate(scope, digest, Window { limit: 1, span: lifetime })
}

fn budget(size: u32, drain_per_day: u32) -> Budget {
    let cost = DAY.div_ceil(drain_per_day.into());
    Budget { cost, allowance: cost * Millis::from(size - 1) }
}
