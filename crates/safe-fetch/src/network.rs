//! The two places where the crate touches the network, each behind a trait.

use std::{io, net::IpAddr, pin::Pin, time::Duration};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::net::TcpStream;

use crate::Approved;

/// How long one address has before the next is tried beside it (RFC 8305, section 5).
const HEAD_START: Duration = Duration::from_millis(250);

/// A name with hundreds of answers must not turn one request into a scan.
const MAX_ADDRESSES: usize = 8;

/// What a [`Resolver`] or a [`Dialer`] returns: `Box::pin(async move { … })`.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = io::Result<T>> + Send + 'a>>;

/// Turns a host name into addresses. It is asked once for each new connection.
pub trait Resolver: Send + Sync {
    /// All of the name's addresses, the preferred one first.
    fn resolve<'a>(&'a self, name: &'a str) -> Pending<'a, Vec<IpAddr>>;
}

/// Opens connections.
pub trait Dialer: Send + Sync {
    /// Connects to an address that passed the policy.
    fn dial(&self, address: Approved) -> Pending<'_, TcpStream>;
}

/// The operating system's resolver, which also knows the hosts file.
#[derive(Clone, Copy, Debug)]
pub struct SystemResolver;

/// Plain TCP.
#[derive(Clone, Copy, Debug)]
pub struct SystemDialer;

impl Resolver for SystemResolver {
    fn resolve<'a>(&'a self, name: &'a str) -> Pending<'a, Vec<IpAddr>> {
        Box::pin(
            async move { Ok(tokio::net::lookup_host((name, 0)).await?.map(|found| found.ip()).collect()) },
        )
    }
}

impl Dialer for SystemDialer {
    #[allow(clippy::disallowed_methods, reason = "this is the one guarded place that connects")]
    fn dial(&self, address: Approved) -> Pending<'_, TcpStream> {
        Box::pin(async move {
            let stream = TcpStream::connect(address.socket_address()).await?;
            stream.set_nodelay(true)?;
            Ok(stream)
        })
    }
}

/// Connects to whichever address answers first, giving each a head start on the next.
pub(crate) async fn dial_any(dialer: &dyn Dialer, addresses: Vec<Approved>) -> io::Result<TcpStream> {
    let mut attempts = FuturesUnordered::new();
    let mut last_error = io::ErrorKind::AddrNotAvailable.into();
    for address in alternate_families(addresses).take(MAX_ADDRESSES) {
        attempts.push(dialer.dial(address));
        match tokio::time::timeout(HEAD_START, attempts.next()).await {
            Ok(Some(Ok(stream))) => return Ok(stream),
            Ok(Some(Err(error))) => last_error = error,
            Ok(None) | Err(_) => {}
        }
    }
    while let Some(attempt) = attempts.next().await {
        match attempt {
            Ok(stream) => return Ok(stream),
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

/// Where IPv6 is broken, all of its addresses are dead at once.
fn alternate_families(addresses: Vec<Approved>) -> impl Iterator<Item = Approved> {
    let mut seen = [0, 0];
    let turn = |address: Approved| {
        let count = &mut seen[usize::from(address.socket_address().is_ipv6())];
        *count += 1;
        (*count, address)
    };
    let mut turns: Vec<_> = addresses.into_iter().map(turn).collect();
    turns.sort_by_key(|&(turn, _)| turn);
    turns.into_iter().map(|(_, address)| address)
}
