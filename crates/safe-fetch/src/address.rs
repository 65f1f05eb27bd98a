//! IPv4 addresses that travel inside IPv6 ones.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    str::FromStr,
};

use ipnet::Ipv6Net;

use crate::SettingError;

/// An IPv6 prefix under which the local network translates to IPv4, such as `64:ff9b:1::/96`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nat64Prefix(Ipv6Net);

impl Nat64Prefix {
    const WELL_KNOWN: Self = Self(Ipv6Net::new_assert(Ipv6Addr::new(0x64, 0xff9b, 0, 0, 0, 0, 0, 0), 96));

    /// RFC 6052, section 2.2: the four octets after the prefix, skipping the reserved ninth.
    fn inner(self, address: Ipv6Addr) -> Option<Ipv4Addr> {
        let octets = address.octets();
        let positions = (usize::from(self.0.prefix_len() / 8)..16).filter(|&position| position != 8);
        let bits = positions.take(4).fold(0, |bits, position| bits << 8 | u32::from(octets[position]));
        self.0.contains(&address).then_some(Ipv4Addr::from_bits(bits))
    }
}

impl FromStr for Nat64Prefix {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        match text.trim().parse::<Ipv6Net>() {
            Ok(prefix) if matches!(prefix.prefix_len(), 32 | 40 | 48 | 56 | 64 | 96) => Ok(Self(prefix)),
            _ => Err(SettingError::new(text, "an IPv6 prefix of length 32, 40, 48, 56, 64 or 96")),
        }
    }
}

/// Every address that a packet sent to `address` may arrive at.
///
/// A mapped or NAT64 address stands for its inner address alone. An ISATAP address is an ordinary IPv6
/// address that may also be tunnelled to its inner one.
pub(crate) fn destinations(address: IpAddr, declared: &[Nat64Prefix]) -> impl Iterator<Item = IpAddr> {
    let (direct, tunnelled) = match address.to_canonical() {
        IpAddr::V6(outer) => {
            let prefixes = declared.iter().chain([&Nat64Prefix::WELL_KNOWN]);
            let translated =
                prefixes.filter_map(|prefix| Some((prefix.0.prefix_len(), prefix.inner(outer)?)));
            match translated.max() {
                Some((_, inner)) => (inner.into(), None),
                None => (address, isatap_inner(outer)),
            }
        }
        inner => (inner, None),
    };
    std::iter::once(direct).chain(tunnelled.map(IpAddr::V4))
}

/// RFC 5214, section 6.1. The two low bits of the identifier's first octet are flags.
fn isatap_inner(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.octets() {
        [.., 0..=3, 0, 0x5e, 0xfe, a, b, c, d] => Some(Ipv4Addr::new(a, b, c, d)),
        _ => None,
    }
}
