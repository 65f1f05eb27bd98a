//! How a request or a setting goes wrong.

use std::{io, time::Duration};

use crate::Refusal;

/// A request gave no response, or no whole body.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    /// The policy forbids it. No connection was made to the refused destination.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// It was allowed, but the network or the server let it down.
    #[error(transparent)]
    Failed(#[from] Failure),
}

/// An allowed request that did not succeed. A later try may.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// DNS gave an error, or no address.
    #[error("the host name could not be resolved: {0}")]
    Dns(io::Error),
    /// None of the host's addresses took the connection.
    #[error("could not connect: {0}")]
    Connect(io::Error),
    /// The TLS handshake failed, or the certificate is not valid for the host.
    #[error("no secure connection: {0}")]
    Tls(io::Error),
    /// The server hung up, broke the protocol, or sent too many headers.
    #[error("no valid HTTP response: {0}")]
    Http(io::Error),
    /// The status is not 2xx. Only [`error_for_status`](crate::Response::error_for_status) gives this.
    #[error("the server answered {0}")]
    Status(http::StatusCode),
    /// The body was cut off, or its compression is broken.
    #[error("the body could not be read: {0}")]
    Body(io::Error),
    /// [`Limits::deadline`](crate::Limits::deadline) passed.
    #[error("no complete answer within {0:?}")]
    TimedOut(Duration),
    /// The body is over [`Limits::max_body_bytes`](crate::Limits::max_body_bytes).
    #[error("the body is larger than {0} bytes")]
    TooLarge(u64),
}

/// The text of an exception, a range or a prefix is not valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {expected}")]
pub struct SettingError {
    text: String,
    expected: &'static str,
}

impl From<url::ParseError> for FetchError {
    fn from(error: url::ParseError) -> Self {
        Self::Refused(error.into())
    }
}

impl Failure {
    pub(crate) fn http(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Http(io::Error::other(error))
    }
}

impl SettingError {
    pub(crate) fn new(text: &str, expected: &'static str) -> Self {
        Self { text: text.to_owned(), expected }
    }
}
