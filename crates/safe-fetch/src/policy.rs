//! The verdict on a URL or an address. Nothing here does I/O.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use url::Host;

use crate::{
    AddressRange, Block, Exception, Nat64Prefix, Reason, Refusal, Stage, Target, address::destinations,
    exception::without_root, target::Chooser,
};

/// Twice what common servers accept in a request line.
pub(crate) const MAX_URL_BYTES: usize = 16 * 1024;

/// Where requests may go. The default is the public internet and nothing else.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    exceptions: Vec<Exception>,
    denied: Vec<AddressRange>,
    nat64_prefixes: Vec<Nat64Prefix>,
}

/// An address and port that passed the policy. Only [`Policy::approve`] makes one, and a
/// [`Dialer`](crate::Dialer) takes nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Approved(SocketAddr);

impl Approved {
    /// Where to connect.
    pub fn socket_address(self) -> SocketAddr {
        self.0
    }
}

impl Policy {
    /// Opens a destination to [chosen](Target::chosen) URLs.
    #[must_use]
    pub fn allow(mut self, exception: Exception) -> Self {
        self.exceptions.push(exception);
        self
    }

    /// Closes a range, such as the host's own public addresses. No exception reopens it.
    #[must_use]
    pub fn deny(mut self, range: AddressRange) -> Self {
        self.denied.push(range);
        self
    }

    /// Declares a NAT64 prefix besides `64:ff9b::/96`. Addresses under it are judged as the IPv4
    /// addresses that they stand for.
    #[must_use]
    pub fn nat64_prefix(mut self, prefix: Nat64Prefix) -> Self {
        self.nat64_prefixes.push(prefix);
        self
    }

    /// Judges all that can be judged without DNS: scheme, credentials, port, and a literal address.
    pub fn check_url(&self, target: &Target) -> Result<(), Refusal> {
        let url = target.url();
        let reason = if !matches!(url.scheme(), "http" | "https") {
            Some(Reason::Scheme(url.scheme().chars().take(32).collect()))
        } else if !url.username().is_empty() || url.password().is_some() {
            Some(Reason::Credentials)
        } else if url.as_str().len() > MAX_URL_BYTES {
            Some(Reason::TooLong)
        } else {
            self.objection(target, known_address(target))
        };
        reason.map_or(Ok(()), |reason| Err(Refusal::new(Stage::Url, reason, target)))
    }

    /// Judges a bare address as it would be judged for an untrusted URL.
    pub fn check_address(&self, address: IpAddr) -> Result<(), Reason> {
        self.address_objection(address, |_| false).map_or(Ok(()), Err)
    }

    /// Judges a URL and all of DNS's answers for its host. One bad answer refuses the host: whoever
    /// mixes answers is counting on a client that falls back from one to the other.
    pub fn approve(&self, target: &Target, answers: &[IpAddr]) -> Result<Vec<Approved>, Refusal> {
        self.check_url(target)?;
        let objections = answers.iter().filter_map(|&address| self.objection(target, Some(address)));
        // The gravest is reported, so that no exception is suggested that would not help.
        match objections.min_by_key(Reason::admits_exceptions) {
            Some(reason) => Err(Refusal::new(Stage::Dns, reason, target)),
            None => Ok(answers.iter().map(|&address| Approved((address, target.port()).into())).collect()),
        }
    }

    /// Whether an exception may be what lets a target through. If so, what it returns may be private,
    /// and should not be shared with those who could not have asked for it.
    pub fn may_except(&self, target: &Target) -> bool {
        self.excepts(target, known_address(target).map(|address| address.to_canonical()))
    }

    fn objection(&self, target: &Target, address: Option<IpAddr>) -> Option<Reason> {
        let excepted = |destination| self.excepts(target, Some(destination));
        let port_is_open = match address {
            Some(address) => destinations(address, &self.nat64_prefixes).all(excepted),
            None => self.excepts(target, None),
        };
        let closed_port = target.url().port().filter(|_| !port_is_open);
        address
            .and_then(|address| self.address_objection(address, excepted))
            .or(closed_port.map(Reason::Port))
    }

    fn address_objection(&self, address: IpAddr, excepted: impl Fn(IpAddr) -> bool) -> Option<Reason> {
        let objections = destinations(address, &self.nat64_prefixes).filter_map(|destination| {
            let denied =
                self.denied.iter().find(|range| range.contains(address) || range.contains(destination));
            if let Some(&range) = denied {
                return Some(Reason::Denied { address, range });
            }
            let block = Block::containing(destination)?;
            let is_open = block.admits_exceptions() && excepted(destination);
            (!is_open).then_some(Reason::NotPublic { address: destination, block })
        });
        objections.min_by_key(Reason::admits_exceptions)
    }

    fn excepts(&self, target: &Target, address: Option<IpAddr>) -> bool {
        match target.chooser() {
            Chooser::Stranger => false,
            Chooser::TrustedPerson => {
                self.exceptions.iter().any(|exception| exception.covers(target, address))
            }
            Chooser::Operator => true,
        }
    }
}

/// The address of a host that needs no look-up: a literal, or `localhost` (RFC 6761, section 6.3).
pub(crate) fn known_address(target: &Target) -> Option<IpAddr> {
    match target.url().host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(name) => {
            (without_root(name).rsplit('.').next() == Some("localhost")).then_some(Ipv4Addr::LOCALHOST.into())
        }
    }
}
