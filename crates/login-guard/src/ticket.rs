//! The values that an admitted attempt carries from the count to its settlement.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use crate::{
    DeviceId, Millis,
    keys::{Binding, Digest, Subject},
    store::Place,
};

/// Leave to check one password. Only the guard can make one, and checking uses it up.
#[derive(Debug)]
#[must_use]
pub struct Permit {
    pub(crate) receipt: Receipt,
    pub(crate) address: IpAddr,
}

impl Permit {
    /// For a secret that you check yourself: settle the ticket if, and only if, it was right.
    pub fn into_ticket(self) -> Ticket {
        Ticket(self.receipt)
    }
}

/// The charges of one attempt. [`Guard::succeed`](crate::Guard::succeed) refunds them; if the ticket is
/// dropped, they stay. It cannot be copied, so it is refunded at most once.
#[derive(Debug)]
#[must_use]
pub struct Ticket(pub(crate) Receipt);

/// Why a sealed ticket gave nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TicketError {
    /// It was not sealed with this secret.
    #[error("the ticket is not one of this guard's")]
    Forged,
    /// It is older than ten minutes or, without Redis, than this guard.
    #[error("the ticket has expired")]
    Expired,
    /// It was settled before.
    #[error("the ticket has been used")]
    Used,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub charge: Charge,
    /// When the windows counted the attempt: for a retry with proof, when its challenge was set.
    pub counted_at: Millis,
    pub place: Place,
    pub binding: Binding,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Charge {
    Device(DeviceId, Digest),
    Shared { subject: Subject, counted_for_site: bool },
}
