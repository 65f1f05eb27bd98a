//! Device tokens, after OWASP's "Slow Down Online Guessing Attacks with Device Cookies".

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{
    Millis,
    keys::{Binding, Digest, Keys, Purpose, random},
};

/// Shows that a client has signed in to an account before. It lets the client past the shared counters,
/// never past the password or a second factor.
///
/// Keep it in an `HttpOnly` cookie for [`LIFETIME`](Self::LIFETIME). Each success renews it.
#[derive(Clone)]
pub struct DeviceToken {
    id: DeviceId,
    text: String,
}

/// Tells one device from another, across renewals of its token. It is not a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeviceId([u8; 16]);

/// Whose counter a token's attempts climb.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Allowance {
    Own,
    /// The one that all tokens from an account's mailed links share.
    Mailbox,
}

impl DeviceToken {
    /// How long a token is good for.
    pub const LIFETIME: Duration = Duration::from_secs(365 * 24 * 60 * 60);

    /// The value for the cookie.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Store this to list and revoke devices: see [`Guard::recognise`](crate::Guard::recognise).
    pub fn id(&self) -> DeviceId {
        self.id
    }

    pub(crate) fn issue(
        keys: &Keys,
        binding: &Binding,
        id: DeviceId,
        allowance: Allowance,
        now: Millis,
    ) -> Self {
        let expires_at = now + Self::LIFETIME.as_secs() * 1000;
        Self { id, text: keys.seal(Purpose::Device(binding), &(id, allowance, expires_at)) }
    }

    /// The device, and the name of its counter.
    pub(crate) fn verify(
        keys: &Keys,
        binding: &Binding,
        text: &str,
        now: Millis,
    ) -> Option<(DeviceId, Digest)> {
        let (id, allowance, expires_at): (DeviceId, _, Millis) =
            keys.unseal(Purpose::Device(binding), text)?;
        let counter = keys.name(match allowance {
            Allowance::Own => &id.0,
            Allowance::Mailbox => binding,
        });
        (now < expires_at).then_some((id, counter))
    }
}

impl DeviceId {
    pub(crate) fn new() -> Self {
        Self(random())
    }
}

impl fmt::Debug for DeviceToken {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DeviceToken").field("id", &self.id).finish_non_exhaustive()
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", u128::from_be_bytes(self.0))
    }
}
