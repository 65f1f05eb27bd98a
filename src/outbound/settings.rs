//! The operator's options for outgoing requests.

use std::time::Duration;

use safe_fetch::{AddressRange, Exception, Limits, Nat64Prefix, Policy};

use crate::clock::parse_duration;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "outbound")]
#[command(next_help_heading = "Fetching")]
pub struct Settings {
    /// Let feeds and commands reach this private host or other port, such as rsshub.lan:1200; repeatable
    #[arg(long, value_name = "HOST_OR_CIDR:PORT", value_delimiter = ',')]
    pub allow_destination: Vec<Exception>,

    /// Never connect to this public address or range, such as this host's own; repeatable
    #[arg(long, value_name = "CIDR", value_delimiter = ',', hide_short_help = true)]
    pub deny_destination: Vec<AddressRange>,

    /// This network's NAT64 prefix, if it is not 64:ff9b::/96; repeatable
    #[arg(long, value_name = "CIDR", value_delimiter = ',', hide_short_help = true)]
    pub nat64_prefix: Vec<Nat64Prefix>,

    /// How many redirects a request may follow; 0 follows none
    #[arg(long, value_name = "N", default_value_t = 5, hide_short_help = true)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=20))]
    pub max_redirects: u8,

    /// The time for one request: DNS, all redirects and the body
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = parse_timeout, hide_short_help = true)]
    pub fetch_timeout: Duration,

    /// The most requests to one host in any second
    #[arg(long, value_name = "N", default_value_t = 4, hide_short_help = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    pub host_rate: u16,
}

impl Settings {
    pub(super) fn policy(&self) -> Policy {
        let policy = self.allow_destination.iter().cloned().fold(Policy::default(), Policy::allow);
        let policy = self.deny_destination.iter().copied().fold(policy, Policy::deny);
        self.nat64_prefix.iter().copied().fold(policy, Policy::nat64_prefix)
    }

    pub(super) fn limits(&self) -> Limits {
        Limits { deadline: self.fetch_timeout, max_redirects: self.max_redirects, ..Limits::default() }
    }
}

fn parse_timeout(text: &str) -> Result<Duration, String> {
    let timeout = parse_duration(text)?;
    if timeout.is_zero() { Err("zero would fail every request; write e.g. 20s".into()) } else { Ok(timeout) }
}
