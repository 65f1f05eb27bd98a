//! The guard, and how to make one.

mod attempt;
mod operator;
mod settle;
mod sign_in;

use std::{
    net::IpAddr,
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

pub use operator::Standing;

use crate::{
    Millis, Policy, PolicyError,
    keys::{Keys, random},
    ladder::Ladders,
    password::Hashing,
    store::{MemoryStore, Stores},
};

type Clock = Box<dyn Fn() -> SystemTime + Send + Sync>;

/// Decides which sign-in attempts may have their password checked. Clones share everything.
///
/// Each refusal is logged through `tracing` as `sign-in refused: REASON from ADDRESS`. The name is left
/// out, since people type passwords into that field.
#[derive(Clone)]
pub struct Guard(Arc<Parts>);

/// Tells this guard from others with its secret, its own earlier runs included.
type Instance = [u8; 8];

struct Parts {
    instance: Instance,
    keys: Keys,
    ladders: Ladders,
    stores: Stores,
    hashing: Hashing,
    clock: Clock,
}

/// Makes a [`Guard`] with other thresholds, another clock or shared counters.
#[must_use]
pub struct Builder {
    keys: Keys,
    policy: Policy,
    clock: Clock,
    #[cfg(feature = "redis")]
    redis: Option<crate::RedisStore>,
}

impl Guard {
    /// A guard with the default thresholds and in-process counters.
    ///
    /// The secret should hold at least 128 random bits. It signs tokens and hides names and addresses,
    /// so keep it across restarts and give the same one to every instance.
    pub fn new(secret: &[u8]) -> Self {
        Self::builder(secret).assemble()
    }

    /// Starts from what [`Guard::new`] would make.
    pub fn builder(secret: &[u8]) -> Builder {
        Builder {
            keys: Keys::derive(secret),
            policy: Policy::default(),
            clock: Box::new(SystemTime::now),
            #[cfg(feature = "redis")]
            redis: None,
        }
    }

    fn now(&self) -> Millis {
        let elapsed = (self.0.clock)().duration_since(UNIX_EPOCH).unwrap_or_default();
        elapsed.as_secs() * 1000 + Millis::from(elapsed.subsec_millis())
    }
}

impl Builder {
    /// Sets the thresholds.
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Sets the clock. Guards that share Redis should agree on the time to within a second or so.
    pub fn clock(self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        Self { clock: Box::new(clock), ..self }
    }

    /// Keeps the counters in Redis; those in the process then serve only during an outage.
    #[cfg(feature = "redis")]
    pub fn redis(self, redis: crate::RedisStore) -> Self {
        Self { redis: Some(redis), ..self }
    }

    /// Checks the thresholds and makes the guard.
    pub fn build(self) -> Result<Guard, PolicyError> {
        self.policy.validate().map(|()| self.assemble())
    }

    fn assemble(self) -> Guard {
        Guard(Arc::new(Parts {
            instance: random(),
            ladders: Ladders::new(self.policy, self.keys.site),
            keys: self.keys,
            stores: Stores {
                memory: MemoryStore::new(self.policy.capacity as usize),
                #[cfg(feature = "redis")]
                redis: self.redis,
            },
            hashing: Hashing::new(),
            clock: self.clock,
        }))
    }
}

/// The line that fail2ban matches.
fn log_refusal(reason: &str, address: IpAddr) {
    tracing::warn!(target: "login_guard", "sign-in refused: {reason} from {}", address.to_canonical());
}
