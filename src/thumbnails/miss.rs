//! Why there is no picture, and whether to ask again.

use safe_fetch::{Failure, StatusCode};

use crate::outbound::{self, Answer, Pause};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Miss {
    pub cause: Cause,
    /// In English. It may name a host, but never a whole URL.
    pub detail: String,
    pub pause: Option<Pause>,
    /// The source that a later try need not ask, though the other may yet work.
    pub(super) ruled_out: Option<Source>,
}

/// Where an article's picture may come from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    OwnImage,
    Page,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MissKind {
    /// There is nothing to be had. Never ask again.
    Absent,
    /// The fetch guard said no. Never ask again under the same policy.
    Refused,
    /// A later try may work.
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    NoImage,
    UnusableImage,
    NotHtml,
    Gone,
    Guard,
    TimedOut,
    Dns,
    Connection,
    TurnedAway,
    ServerError,
}

impl Miss {
    pub(super) fn new(cause: Cause, detail: impl ToString) -> Self {
        Self { cause, detail: detail.to_string(), pause: None, ruled_out: None }
    }

    pub(super) fn no_image() -> Self {
        Self::new(Cause::NoImage, "the page declares no image")
    }

    /// Lets through only an answer that carries what was asked for.
    pub(super) fn unless_served(answer: Answer) -> Result<Answer, Self> {
        let status = answer.status();
        let cause = match status {
            StatusCode::OK | StatusCode::NON_AUTHORITATIVE_INFORMATION => return Ok(answer),
            // Some firewalls send their challenge as 202.
            StatusCode::ACCEPTED | StatusCode::FORBIDDEN | StatusCode::TOO_MANY_REQUESTS => Cause::TurnedAway,
            StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_EARLY => Cause::TimedOut,
            _ if status.is_server_error() => Cause::ServerError,
            _ => Cause::Gone,
        };
        Err(Self { pause: answer.pause, ..Self::new(cause, Failure::Status(status)) })
    }

    pub fn kind(&self) -> MissKind {
        match self.cause {
            Cause::NoImage | Cause::UnusableImage | Cause::NotHtml | Cause::Gone => MissKind::Absent,
            Cause::Guard => MissKind::Refused,
            Cause::TimedOut | Cause::Dns | Cause::Connection | Cause::TurnedAway | Cause::ServerError => {
                MissKind::Failed
            }
        }
    }
}

impl From<outbound::Error> for Miss {
    fn from(error: outbound::Error) -> Self {
        let (cause, pause) = match &error {
            outbound::Error::Refused(_) => (Cause::Guard, None),
            outbound::Error::Paused(pause) => (Cause::TurnedAway, Some(pause.clone())),
            outbound::Error::Failed(Failure::TooLarge(_)) => (Cause::UnusableImage, None),
            outbound::Error::Failed(Failure::TimedOut(_)) => (Cause::TimedOut, None),
            outbound::Error::Failed(Failure::Dns(_)) => (Cause::Dns, None),
            outbound::Error::Failed(_) => (Cause::Connection, None),
        };
        Self { pause, ..Self::new(cause, error) }
    }
}

impl From<link_preview::Interstitial> for Miss {
    fn from(page: link_preview::Interstitial) -> Self {
        Self::new(Cause::TurnedAway, page)
    }
}

impl Source {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::OwnImage => "own image",
            Self::Page => "page",
        }
    }
}

impl MissKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Absent => "absent",
            Self::Refused => "refused",
            Self::Failed => "failed",
        }
    }
}

impl Cause {
    /// As it is stored. The message `thumbnail-reason-NAME` says it in words.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoImage => "no-image",
            Self::UnusableImage => "unusable-image",
            Self::NotHtml => "not-html",
            Self::Gone => "gone",
            Self::Guard => "guard",
            Self::TimedOut => "timed-out",
            Self::Dns => "dns",
            Self::Connection => "connection",
            Self::TurnedAway => "turned-away",
            Self::ServerError => "server-error",
        }
    }
}
