#![doc = include_str!("../README.md")]

mod account;
mod challenge;
mod decision;
mod device;
mod guard;
mod keys;
mod ladder;
mod password;
mod policy;
mod proxy;
pub mod simulation;
mod store;
mod ticket;

pub use account::{AccountName, NameError};
pub use challenge::Challenge;
pub use decision::{Attempt, Decision, Failure, Outcome, StepUp};
pub use device::{DeviceId, DeviceToken};
pub use guard::{Builder, Guard, Standing};
pub use policy::{Policy, PolicyError};
pub use proxy::{AddressError, ProxyTrust, TrustError};
pub use store::StoreError;
#[cfg(feature = "redis")]
pub use store::redis::{RedisOptions, RedisStore};
pub use ticket::{Permit, Ticket, TicketError};

/// Milliseconds: since the Unix epoch for a moment, else a length of time.
type Millis = u64;
