//! Successes and owner proof.

use std::{net::IpAddr, time::Duration};

use super::{Guard, Instance, attempt::whole_seconds, log_refusal};
use crate::{
    AccountName, DeviceId, DeviceToken, Millis, Ticket, TicketError,
    device::Allowance,
    keys::{Purpose, random},
    ladder::Ladders,
    store::Admission,
    ticket::{Charge, Receipt},
};

/// Long enough to find a phone and type its code.
const TICKET_LIFETIME: Millis = 600_000;

/// A nonce, the guard that sealed it, the moment of expiry, and the charges.
type Sealed = ([u8; 16], Instance, Millis, Receipt);

impl Guard {
    /// Settles a success: refunds this attempt everywhere, clears its pair's window, and issues or
    /// renews the device's token. Every other charge stays.
    pub async fn succeed(&self, Ticket(receipt): Ticket) -> DeviceToken {
        let now = self.now();
        let refunds = self.0.ladders.refunds(&receipt.charge, receipt.counted_at);
        if let Err(error) = self.0.stores.refund(&refunds, receipt.place, now).await {
            tracing::warn!(%error, "a successful sign-in stays charged");
        }
        let id = match receipt.charge {
            Charge::Device(id, _) => id,
            Charge::Shared { .. } => DeviceId::new(),
        };
        DeviceToken::issue(&self.0.keys, &receipt.binding, id, Allowance::Own, now)
    }

    /// Signs a ticket into text, to be settled within ten minutes by this guard, or by any with the
    /// same secret and Redis.
    /// Whoever holds the text can claim the success, so never show it to the client.
    pub fn seal(&self, Ticket(receipt): Ticket) -> String {
        let sealed: Sealed = (random(), self.0.instance, self.now() + TICKET_LIFETIME, receipt);
        self.0.keys.seal(Purpose::Ticket, &sealed)
    }

    /// [`succeed`](Self::succeed) for a sealed ticket, once.
    pub async fn succeed_sealed(&self, sealed: &str) -> Result<DeviceToken, TicketError> {
        let (nonce, instance, expires_at, receipt): Sealed =
            self.0.keys.unseal(Purpose::Ticket, sealed).ok_or(TicketError::Forged)?;
        let now = self.now();
        // Without Redis, only the guard that sealed a ticket can know whether it has been used.
        if now >= expires_at || !(self.0.stores.is_shared() || instance == self.0.instance) {
            return Err(TicketError::Expired);
        }
        // Twice the lifetime, so that a node whose clock is behind still finds the mark.
        let ladder = Ladders::sealed_ticket(self.0.keys.name(&nonce), 2 * TICKET_LIFETIME);
        if !self.0.stores.is_first_use(&ladder, now).await {
            return Err(TicketError::Used);
        }
        Ok(self.succeed(Ticket(receipt)).await)
    }

    /// Issues a device token to a client that showed a valid recovery code or link.
    ///
    /// Check such a code first, whatever the counters say: with 128 random bits it cannot be guessed,
    /// and it is the owner's way through any attack. The version is the one that attempts carry: for
    /// [`sign_in`](Self::sign_in), the stored hash.
    pub fn owner_proven(&self, account: &AccountName, password_version: &str) -> DeviceToken {
        let binding = self.0.keys.binding(account, password_version);
        DeviceToken::issue(&self.0.keys, &binding, DeviceId::new(), Allowance::Own, self.now())
    }

    /// As [`owner_proven`](Self::owner_proven), for a mailed link. Until a success renews them, all
    /// such tokens of an account share one counter, or whoever reads its mail could ask for fresh budgets
    /// to guess a second factor with.
    pub fn mailbox_proven(&self, account: &AccountName, password_version: &str) -> DeviceToken {
        let binding = self.0.keys.binding(account, password_version);
        DeviceToken::issue(&self.0.keys, &binding, DeviceId::new(), Allowance::Mailbox, self.now())
    }

    /// Charges an invalid code, link or API token to its source, and to no account.
    /// If the source is blocked, returns how long for.
    pub async fn invalid_code(&self, address: IpAddr) -> Option<Duration> {
        let ladder = self.0.ladders.invalid_code(self.0.keys.source(address));
        let (climb, _) = self.0.stores.climb(&ladder, Admission::Open, self.now()).await;
        log_refusal(if climb.stopped.is_some() { "ip_blocked" } else { "invalid_code" }, address);
        climb.stopped.map(|(_, wait)| whole_seconds(wait))
    }

    /// Counts a recovery mail, and says whether it may be sent. Let links last the hour that this limit
    /// spans: then whoever uses the limit up has just sent the owner a good link.
    pub async fn may_mail(&self, account: &AccountName) -> bool {
        let ladder = self.0.ladders.mail(self.0.keys.account(account));
        self.0.stores.climb(&ladder, Admission::Open, self.now()).await.0.admitted
    }
}
