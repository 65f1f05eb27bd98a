//! A guard on a clock that tests move.

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, UNIX_EPOCH},
};

use login_guard::{
    AccountName, Attempt, Decision, DeviceToken, Guard, Policy, RedisOptions, RedisStore, StepUp,
};

use crate::servers;

pub const MINUTE: Duration = Duration::from_secs(60);
pub const WINDOW: Duration = Duration::from_secs(900);
pub const DAY: Duration = Duration::from_secs(86_400);

#[derive(Clone, Copy, Debug)]
pub enum Backend {
    InProcess,
    Redis,
    Cluster,
}

#[derive(Clone)]
pub struct Rig {
    pub guard: Guard,
    secret: [u8; 16],
    policy: Policy,
    millis: Arc<AtomicU64>,
}

impl Rig {
    pub async fn new(backend: Backend) -> Self {
        Self::with(backend, Policy::default()).await
    }

    pub async fn with(backend: Backend, policy: Policy) -> Self {
        Self::on(backend.store().await, policy)
    }

    pub fn on(store: Option<RedisStore>, policy: Policy) -> Self {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).unwrap();
        let millis = Arc::new(AtomicU64::new(1_800_000_000_000));
        Self { guard: Guard::new(&secret), secret, policy: Policy { challenge_work: 1, ..policy }, millis }
            .twin(store)
    }

    /// Another instance with the same secret, thresholds and clock.
    pub fn twin(&self, store: Option<RedisStore>) -> Self {
        let millis = Arc::clone(&self.millis);
        let mut builder = Guard::builder(&self.secret)
            .policy(self.policy)
            .clock(move || UNIX_EPOCH + Duration::from_millis(millis.load(Relaxed)));
        if let Some(store) = store {
            builder = builder.redis(store);
        }
        Self { guard: builder.build().unwrap(), ..self.clone() }
    }

    pub fn advance(&self, by: Duration) {
        self.millis.fetch_add(by.as_millis() as u64, Relaxed);
    }

    pub async fn attempt(&self, address: IpAddr, account: &str) -> Decision {
        self.guard.attempt(Attempt::new(address, &name(account))).await
    }

    pub async fn attempt_as(&self, device: &DeviceToken, address: IpAddr, account: &str) -> Decision {
        self.guard.attempt(Attempt::new(address, &name(account)).device_token(Some(device.as_str()))).await
    }

    pub async fn attempt_with_proof(&self, proof: &str, address: IpAddr, account: &str) -> Decision {
        self.guard.attempt(Attempt::new(address, &name(account)).proof(Some(proof))).await
    }

    /// An attempt by someone who solves the challenge, if one is set.
    pub async fn insist(&self, address: IpAddr, account: &str) -> Decision {
        match self.attempt(address, account).await {
            decision @ Decision::StepUp(StepUp::Challenge(_)) => {
                self.attempt_with_proof(&solve(decision), address, account).await
            }
            decision => decision,
        }
    }

    /// Wrong guesses at one account, one from each address; the decisions in order.
    pub async fn guesses(&self, addresses: impl IntoIterator<Item = IpAddr>, account: &str) -> String {
        let mut decisions = Vec::new();
        for address in addresses {
            decisions.push(self.attempt(address, account).await.name());
        }
        runs(&decisions)
    }

    /// Wrong guesses, each at an account of its own.
    pub async fn spray(&self, addresses: impl IntoIterator<Item = IpAddr>) -> String {
        let mut decisions = Vec::new();
        for (index, address) in addresses.into_iter().enumerate() {
            decisions.push(self.attempt(address, &format!("sprayed {index}")).await.name());
        }
        runs(&decisions)
    }

    pub async fn succeed(&self, decision: Decision) -> DeviceToken {
        let Decision::Allow(permit) = decision else { panic!("not allowed: {decision:?}") };
        self.guard.succeed(permit.into_ticket()).await
    }

    pub fn seal(&self, decision: Decision) -> String {
        let Decision::Allow(permit) = decision else { panic!("not allowed: {decision:?}") };
        self.guard.seal(permit.into_ticket())
    }

    /// The account's counter, and how much of its budget is used.
    pub async fn standing(&self, account: &str) -> (u32, u32) {
        let standing = self.guard.standing(&name(account)).await;
        (standing.attempts, standing.budget_used)
    }
}

impl Backend {
    pub async fn store(self) -> Option<RedisStore> {
        match self {
            Self::InProcess => None,
            Self::Redis => Some(patient_store(&servers::single().url()).await),
            Self::Cluster => Some(patient_store(&servers::cluster()[1].url()).await),
        }
    }
}

/// A store that a busy test machine cannot push into falling back.
pub async fn patient_store(url: &str) -> RedisStore {
    RedisStore::connect_with(url, RedisOptions { deadline: MINUTE, ..RedisOptions::default() }).await.unwrap()
}

pub fn name(text: &str) -> AccountName {
    text.parse().unwrap()
}

pub fn ip(text: &str) -> IpAddr {
    text.parse().unwrap()
}

/// An address in a network of its own.
pub fn bot(index: u32) -> IpAddr {
    Ipv4Addr::from_bits(0x0a00_0001 + (index << 8)).into()
}

pub fn solve(decision: Decision) -> String {
    let Decision::StepUp(StepUp::Challenge(challenge)) = decision else {
        panic!("no challenge: {decision:?}")
    };
    challenge.solve().unwrap()
}

/// Such as "5 allow, 3 pair_blocked".
pub fn runs(decisions: &[&str]) -> String {
    let runs = decisions.chunk_by(|one, other| one == other).map(|run| format!("{} {}", run.len(), run[0]));
    runs.collect::<Vec<_>>().join(", ")
}
