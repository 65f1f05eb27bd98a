//! Why a feed could not be read, in words. None of them holds more of its address than the host.

use safe_fetch::{Failure, StatusCode};

use crate::clock::UnixTime;
use crate::messages::Message;
use crate::outbound;

#[derive(Clone, Debug)]
pub struct Trouble {
    pub message: Message,
    pub outlook: Outlook,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// No server answered, or none could be asked.
    Unreached,
    /// A server answered with an error, or with something that is no feed.
    Unreadable,
    /// The feed's server asks to be left alone until then.
    Held(UnixTime),
    /// It was not asked, because its host said that of another request.
    Postponed(UnixTime),
    Gone,
}

impl Trouble {
    pub fn of_status(status: StatusCode, held_until: Option<UnixTime>) -> Self {
        let key = match status.as_u16() {
            401 | 403 => "feed-forbidden",
            404 => "feed-not-found",
            410 => "feed-gone",
            429 => "feed-rate-limited",
            500.. => "feed-server-error",
            _ => "feed-odd-status",
        };
        let outlook = match held_until {
            _ if status == StatusCode::GONE => Outlook::Gone,
            Some(until) => Outlook::Held(until),
            None => Outlook::Unreadable,
        };
        Self { message: Message::new(key).with("status", status.as_u16()), outlook }
    }

    pub fn is_unreached(&self) -> bool {
        self.outlook == Outlook::Unreached
    }

    pub fn unreadable(message: Message) -> Self {
        Self { message, outlook: Outlook::Unreadable }
    }
}

impl From<outbound::Error> for Trouble {
    fn from(error: outbound::Error) -> Self {
        use outbound::Error::{Failed, Paused, Refused};
        let message = match error {
            Refused(_) => Message::new("feed-refused").with("reason", error),
            Paused(pause) => {
                return Self { message: Message::new("feed-held"), outlook: Outlook::Postponed(pause.until) };
            }
            Failed(Failure::Status(status)) => return Self::of_status(status, None),
            Failed(Failure::TooLarge(_)) => return feed_parser::Error::TooLarge.into(),
            Failed(Failure::Dns(_)) => Message::new("feed-no-such-host"),
            Failed(Failure::Connect(_)) => Message::new("feed-no-connection"),
            Failed(Failure::Tls(cause)) => Message::new("feed-insecure").with("reason", cause),
            Failed(Failure::TimedOut(_)) => Message::new("feed-timed-out"),
            Failed(failure) => Message::new("feed-broken-answer").with("reason", failure),
        };
        Self { message, outlook: Outlook::Unreached }
    }
}

impl From<feed_parser::Error> for Trouble {
    fn from(error: feed_parser::Error) -> Self {
        use feed_parser::{Error, MAX_BYTES, MAX_DEPTH, MAX_ENTRIES};
        Self::unreadable(match error {
            Error::Empty => Message::new("feed-empty"),
            Error::NotAFeed => Message::new("feed-not-a-feed"),
            Error::NotOpml => Message::new("feed-not-opml"),
            Error::CutOff => Message::new("feed-cut-off"),
            Error::BlankEntries => Message::new("feed-blank-entries"),
            Error::TooLarge => Message::new("feed-too-large").with("limit", MAX_BYTES >> 20),
            Error::TooManyEntries => Message::new("feed-too-many-entries").with("limit", MAX_ENTRIES),
            Error::TooDeep => Message::new("feed-too-deep").with("limit", MAX_DEPTH),
        })
    }
}

impl From<Trouble> for crate::Error {
    fn from(trouble: Trouble) -> Self {
        trouble.message.into()
    }
}
