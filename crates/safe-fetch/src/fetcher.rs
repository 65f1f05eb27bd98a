//! The client: from a target, through the verdict, to a connection.

use std::{fmt, io, sync::Arc};

use http::{HeaderMap, HeaderValue};
use hyper::body::Incoming;

use crate::{
    Approved, Dialer, Failure, FetchError, Limits, Policy, Request, Resolver, SystemDialer, SystemResolver,
    Target,
    connection::Connection,
    network::dial_any,
    policy::known_address,
    pool::Pool,
    tls::{HTTP2, Tls},
};

/// An HTTP client that connects only where its [`Policy`] allows. Clones share their connections.
#[derive(Clone)]
pub struct Fetcher(Arc<Parts>);

/// Sets up a [`Fetcher`].
#[must_use]
pub struct FetcherBuilder(Parts);

struct Parts {
    policy: Policy,
    limits: Limits,
    user_agent: HeaderValue,
    resolver: Arc<dyn Resolver>,
    dialer: Arc<dyn Dialer>,
    tls: Tls,
    pool: Pool,
}

impl Fetcher {
    /// A client for the public internet, with the default [`Limits`].
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// Starts from the same defaults as [`new`](Self::new).
    pub fn builder() -> FetcherBuilder {
        FetcherBuilder(Parts {
            policy: Policy::default(),
            limits: Limits::default(),
            user_agent: HeaderValue::from_static(concat!("safe-fetch/", env!("CARGO_PKG_VERSION"))),
            resolver: Arc::new(SystemResolver),
            dialer: Arc::new(SystemDialer),
            tls: Tls::default(),
            pool: Pool::default(),
        })
    }

    /// Prepares a `GET` request.
    pub fn get(&self, target: Target) -> Request {
        Request::new(self.clone(), target, self.0.limits)
            .header(http::header::USER_AGENT, self.0.user_agent.clone())
    }

    /// Gives the whole verdict on a target, DNS included, without connecting. The list is never empty.
    pub async fn check(&self, target: &Target) -> Result<Vec<Approved>, FetchError> {
        self.0.policy.check_url(target)?;
        let answers = match known_address(target) {
            Some(address) => vec![address],
            None => {
                let name = target.url().host_str().unwrap_or_default();
                self.0.resolver.resolve(name).await.map_err(Failure::Dns)?
            }
        };
        if answers.is_empty() {
            return Err(Failure::Dns(io::Error::new(io::ErrorKind::NotFound, "it has no address")).into());
        }
        Ok(self.0.policy.approve(target, &answers)?)
    }

    /// The policy that this client obeys.
    pub fn policy(&self) -> &Policy {
        &self.0.policy
    }

    /// One request and the head of its response.
    pub(crate) async fn exchange(
        &self,
        target: &Target,
        headers: &HeaderMap,
    ) -> Result<http::Response<Incoming>, FetchError> {
        self.0.policy.check_url(target)?;
        // A server may close an idle connection just as it is reused; `GET` is safe to send again.
        if let Some(mut connection) = self.0.pool.take(target)
            && let Ok(response) = connection.get(target.url(), headers).await
        {
            self.0.pool.put(target, connection);
            return Ok(response);
        }
        // Boxed, since a TLS handshake would make every caller's future several kilobytes larger.
        let mut connection = Box::pin(self.connect(target)).await?;
        let response = connection.get(target.url(), headers).await?;
        self.0.pool.put(target, connection);
        Ok(response)
    }

    async fn connect(&self, target: &Target) -> Result<Connection, FetchError> {
        let addresses = self.check(target).await?;
        let stream = dial_any(&*self.0.dialer, addresses).await.map_err(Failure::Connect)?;
        if target.url().scheme() == "http" {
            return Ok(Connection::http1(stream).await?);
        }
        let stream = self.0.tls.secure(target.url(), stream).await.map_err(Failure::Tls)?;
        Ok(match stream.get_ref().1.alpn_protocol() {
            Some(HTTP2) => Connection::http2(stream).await?,
            _ => Connection::http1(stream).await?,
        })
    }
}

impl Default for Fetcher {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Fetcher {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Fetcher").field("policy", &self.0.policy).finish_non_exhaustive()
    }
}

impl FetcherBuilder {
    /// Where requests may go.
    pub fn policy(self, policy: Policy) -> Self {
        Self(Parts { policy, ..self.0 })
    }

    /// The limits of each request that sets none of its own.
    pub fn limits(self, limits: Limits) -> Self {
        Self(Parts { limits, ..self.0 })
    }

    /// Tells servers who is asking.
    pub fn user_agent(self, user_agent: HeaderValue) -> Self {
        Self(Parts { user_agent, ..self.0 })
    }

    /// Replaces the system's resolver. Its answers are judged all the same.
    pub fn resolver(self, resolver: Arc<dyn Resolver>) -> Self {
        Self(Parts { resolver, ..self.0 })
    }

    /// Replaces plain TCP, to bind to an interface or to record connections in a test.
    pub fn dialer(self, dialer: Arc<dyn Dialer>) -> Self {
        Self(Parts { dialer, ..self.0 })
    }

    /// Trusts a root certificate, in DER form, besides the system's.
    pub fn root_certificate(mut self, der: Vec<u8>) -> Self {
        self.0.tls.add_root(der);
        self
    }

    /// Makes the client. This does no I/O.
    pub fn build(self) -> Fetcher {
        Fetcher(Arc::new(self.0))
    }
}
