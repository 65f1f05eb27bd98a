//! The address blocks that are not public, from IANA's special-purpose registries (RFC 6890).

use std::{fmt, net::IpAddr, sync::LazyLock};

use ipnet::IpNet;

use self::Access::{ByException, Never};

/// A range of addresses that is not public unicast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    range: IpNet,
    name: &'static str,
    access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Access {
    /// People run their own web servers here.
    ByException,
    /// It holds credentials, names no single host, or can smuggle an address that does either.
    Never,
}

/// The first match counts, so a block stands before any that contains it.
const TABLE: &[(&str, &str, Access)] = &[
    ("100.100.100.200/32", "cloud metadata, Alibaba", Never),
    ("168.63.129.16/32", "cloud metadata, Azure", Never),
    ("fd00:ec2::/32", "cloud metadata, AWS", Never),
    ("fd20:ce::254/128", "cloud metadata, Google", Never),
    ("fd00:c1::a9fe:a9fe/128", "cloud metadata, Oracle", Never),
    ("fd00:42::42/128", "cloud metadata, Scaleway", Never),
    ("fd00:a9fe:a9fe::1/128", "cloud metadata, Akamai", Never),
    ("0.0.0.0/8", "this network, RFC 791", Never),
    ("10.0.0.0/8", "private use, RFC 1918", ByException),
    ("100.64.0.0/10", "shared address space, RFC 6598", ByException),
    ("127.0.0.0/8", "loopback, RFC 1122", ByException),
    ("169.254.0.0/16", "link-local, RFC 3927", Never),
    ("172.16.0.0/12", "private use, RFC 1918", ByException),
    ("192.0.0.0/24", "IETF protocol assignments, RFC 6890", Never),
    ("192.0.2.0/24", "documentation, RFC 5737", ByException),
    ("192.31.196.0/24", "AS112, RFC 7535", Never),
    ("192.52.193.0/24", "multicast tunnelling, RFC 7450", Never),
    ("192.88.99.0/24", "6to4 relay anycast, RFC 7526", Never),
    ("192.168.0.0/16", "private use, RFC 1918", ByException),
    ("192.175.48.0/24", "AS112, RFC 7534", Never),
    ("198.18.0.0/15", "benchmarking, RFC 2544", ByException),
    ("198.51.100.0/24", "documentation, RFC 5737", ByException),
    ("203.0.113.0/24", "documentation, RFC 5737", ByException),
    ("224.0.0.0/4", "multicast, RFC 5771", Never),
    ("255.255.255.255/32", "broadcast, RFC 919", Never),
    ("240.0.0.0/4", "reserved, RFC 1112", ByException),
    ("::/128", "unspecified, RFC 4291", Never),
    ("::1/128", "loopback, RFC 4291", ByException),
    ("::/96", "IPv4-compatible, RFC 4291", Never),
    ("::ffff:0:0:0/96", "IPv4-translated, RFC 2765", Never),
    ("64:ff9b:1::/48", "local NAT64, RFC 8215", Never),
    ("2001::/32", "Teredo, RFC 4380", Never),
    ("2001::/23", "IETF protocol assignments, RFC 2928", Never),
    ("2001:db8::/32", "documentation, RFC 3849", ByException),
    ("2002::/16", "6to4, RFC 3056", Never),
    ("2620:4f:8000::/48", "AS112, RFC 7534", Never),
    ("3ffe::/16", "former 6bone, RFC 3701", Never),
    ("3fff::/20", "documentation, RFC 9637", ByException),
    ("fc00::/7", "unique local, RFC 4193", ByException),
    ("fe80::/10", "link-local, RFC 4291", Never),
    ("fec0::/10", "site-local, RFC 3879", ByException),
    ("ff00::/8", "multicast, RFC 4291", Never),
    // All that lies outside 2000::/3, so that a block assigned tomorrow is closed today.
    ("::/3", "not global unicast, RFC 4291", Never),
    ("4000::/2", "not global unicast, RFC 4291", Never),
    ("8000::/1", "not global unicast, RFC 4291", Never),
];

static BLOCKS: LazyLock<Vec<Block>> = LazyLock::new(|| {
    let block = |&(range, name, access): &(&str, _, _)| Block {
        range: range.parse().expect("the table holds valid ranges"),
        name,
        access,
    };
    TABLE.iter().map(block).collect()
});

impl Block {
    pub(crate) fn containing(address: IpAddr) -> Option<&'static Self> {
        BLOCKS.iter().find(|block| block.range.contains(&address))
    }

    /// What the block is for, and where that is laid down.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether an [`Exception`](crate::Exception) can open an address in this block.
    pub fn admits_exceptions(&self) -> bool {
        self.access == ByException
    }
}

impl fmt::Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.range, self.name)
    }
}
