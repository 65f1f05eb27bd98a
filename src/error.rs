//! The one error type of the features, which each door turns into its own kind of reply.

use crate::messages::Message;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot be met as it stands. The message says why, and is safe to show.
    #[error(transparent)]
    Invalid(#[from] Message),
    /// It does not exist, or it is someone else's: the two must look alike.
    #[error("not found")]
    NotFound,
    /// The same request may work later.
    #[error("the database failed: {0:#}")]
    Database(anyhow::Error),
    #[error("{0:#}")]
    Other(anyhow::Error),
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Other(error.into())
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(anyhow::Error::msg(error.to_string()))
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        // The server's detail line quotes row values, which may be secrets.
        Self::Database(match error.as_db_error() {
            Some(reported) => anyhow::Error::msg(reported.message().to_owned()),
            None => error.into(),
        })
    }
}
