//! The defences that the simulation compares.

use std::{
    collections::{HashMap, VecDeque},
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, UNIX_EPOCH},
};

use tracing::{Dispatch, instrument::WithSubscriber, subscriber::NoSubscriber};

use super::Defence;
use crate::{AccountName, Attempt, Decision, DeviceToken, Guard, Policy, PolicyError, StepUp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Knock {
    Guess,
    SolvingGuess,
    KnownDevice,
    NewDevice,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reception {
    Admitted,
    Challenged,
    Refused,
}

pub(super) struct Defender {
    defence: Defence,
    policy: Policy,
    account: AccountName,
    guard: Guard,
    device: DeviceToken,
    /// Simulated refusals must stay out of the log, where fail2ban would take them for real.
    silence: Dispatch,
    second: Arc<AtomicU64>,
    /// For the plain locks: when each failure happened, by address or (`None`) for the account.
    failures: HashMap<Option<IpAddr>, VecDeque<u64>>,
}

impl Knock {
    fn is_owner(self) -> bool {
        matches!(self, Self::KnownDevice | Self::NewDevice)
    }
}

impl Defender {
    pub fn new(defence: Defence, policy: Policy, account: AccountName) -> Result<Self, PolicyError> {
        let second = Arc::new(AtomicU64::new(0));
        let clock = Arc::clone(&second);
        let guard = Guard::builder(b"simulation")
            .policy(Policy { challenge_work: 1, ..policy })
            .clock(move || UNIX_EPOCH + Duration::from_secs(clock.load(Relaxed)))
            .build()?;
        let device = guard.owner_proven(&account, "");
        let silence = Dispatch::new(NoSubscriber::default());
        Ok(Self { defence, policy, account, guard, device, silence, second, failures: HashMap::new() })
    }

    pub async fn receive(&mut self, knock: Knock, address: IpAddr, second: u64) -> Reception {
        self.second.store(second, Relaxed);
        match self.defence {
            Defence::Guard => self.ask_guard(knock, address).with_subscriber(self.silence.clone()).await,
            Defence::AccountLock => self.ask_lock(knock, None, self.policy.pair_limit),
            Defence::AddressLock => self.ask_lock(knock, Some(address), self.policy.source_limit),
        }
    }

    async fn ask_guard(&self, knock: Knock, address: IpAddr) -> Reception {
        let token = (knock == Knock::KnownDevice).then(|| self.device.as_str());
        let attempt = Attempt::new(address, &self.account).device_token(token);
        let (decision, reception) = match self.guard.attempt(attempt).await {
            Decision::StepUp(StepUp::Challenge(challenge)) if knock != Knock::Guess => {
                (self.guard.attempt(attempt.proof(challenge.solve().as_deref())).await, Reception::Challenged)
            }
            decision => (decision, Reception::Admitted),
        };
        let Decision::Allow(permit) = decision else { return Reception::Refused };
        if knock.is_owner() {
            self.guard.succeed(permit.into_ticket()).await;
        }
        reception
    }

    fn ask_lock(&mut self, knock: Knock, key: Option<IpAddr>, limit: u32) -> Reception {
        let now = self.second.load(Relaxed);
        let failures = self.failures.entry(key).or_default();
        while failures.pop_front_if(|at| *at + u64::from(self.policy.window_seconds) <= now).is_some() {}
        if failures.len() >= limit as usize {
            return Reception::Refused;
        }
        failures.extend((!knock.is_owner()).then_some(now));
        Reception::Admitted
    }
}
