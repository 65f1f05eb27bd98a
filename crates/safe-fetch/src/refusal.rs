//! Why the policy said no.

use std::{fmt, net::IpAddr};

use crate::{AddressRange, Block, Exception, Target, policy::MAX_URL_BYTES, target::Chooser};

/// The policy forbids a request, and asking again will not change that.
///
/// It names the host but never the path or query, which may hold secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    stage: Stage,
    reason: Reason,
    host: Option<Box<str>>,
    exception: Option<Box<Exception>>,
}

/// How far a request got before it was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// The URL itself.
    Url,
    /// An answer from DNS.
    Dns,
    /// The URL that a redirect named, or an answer from DNS for it.
    Redirect,
}

/// The rule that a request broke.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// The text is not an absolute URL.
    #[error("not a valid URL: {0}")]
    Malformed(url::ParseError),
    /// The URL is longer than any real one.
    #[error("the URL is longer than {MAX_URL_BYTES} bytes")]
    TooLong,
    /// The scheme is neither `http` nor `https`.
    #[error("the scheme {0} is not http or https")]
    Scheme(Box<str>),
    /// The URL holds a user name or password.
    #[error("the URL holds a user name or password")]
    Credentials,
    /// The port is not the scheme's default.
    #[error("port {0} is not the scheme's default")]
    Port(u16),
    /// The address is not public unicast.
    #[error("{address} is in {block}")]
    NotPublic {
        /// The address; the inner one, if it was IPv4 inside IPv6.
        address: IpAddr,
        /// The block that holds it.
        block: &'static Block,
    },
    /// The address was closed by [`Policy::deny`](crate::Policy::deny).
    #[error("{address} is in the denied range {range}")]
    Denied {
        /// The address.
        address: IpAddr,
        /// The range that holds it.
        range: AddressRange,
    },
    /// There were more redirects than [`Limits::max_redirects`](crate::Limits::max_redirects).
    #[error("more than {0} redirects")]
    TooManyRedirects(u8),
}

impl Refusal {
    pub(crate) fn new(stage: Stage, reason: Reason, target: &Target) -> Self {
        let can_be_excepted = target.chooser() == Chooser::TrustedPerson && reason.admits_exceptions();
        Self {
            stage,
            reason,
            // DNS allows 253 characters; a longer host is only there to fill a log.
            host: target.url().host_str().map(|host| host.chars().take(253).collect()),
            exception: Exception::for_target(target).filter(|_| can_be_excepted).map(Box::new),
        }
    }

    pub(crate) fn at_redirect(self) -> Self {
        Self { stage: Stage::Redirect, ..self }
    }

    /// How far the request got.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The rule that it broke, with the address and its block where there is one.
    pub fn reason(&self) -> &Reason {
        &self.reason
    }

    /// The exception that would allow the request, if any could.
    pub fn exception(&self) -> Option<&Exception> {
        self.exception.as_deref()
    }
}

impl From<url::ParseError> for Refusal {
    fn from(error: url::ParseError) -> Self {
        Self { stage: Stage::Url, reason: Reason::Malformed(error), host: None, exception: None }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stage, reason, .. } = self;
        match &self.host {
            Some(host) => write!(formatter, "{host} was refused at the {stage} stage: {reason}"),
            None => write!(formatter, "refused at the {stage} stage: {reason}"),
        }
    }
}

impl std::error::Error for Refusal {}

impl Stage {
    /// A stable name, for logs and metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Url => "url",
            Self::Dns => "dns",
            Self::Redirect => "redirect",
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Reason {
    pub(crate) fn admits_exceptions(&self) -> bool {
        match self {
            Self::Port(_) => true,
            Self::NotPublic { block, .. } => block.admits_exceptions(),
            _ => false,
        }
    }
}
