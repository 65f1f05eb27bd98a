//! Pages that stand in for the one that was asked for, often with status 200.

/// The server sent something else in place of the page. A later try may get the real one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Interstitial {
    /// A page that wants a browser or a person to prove itself.
    #[error("the site sent a bot challenge in place of the page")]
    BotChallenge,
    /// A server's stock error page.
    #[error("the site sent an error page in place of the page")]
    ErrorPage,
}

const CHALLENGE_TITLES: [&str; 17] = [
    "are you a robot",
    "attention required",
    "bot verification",
    "checking your browser",
    "client challenge",
    "ddos-guard",
    "human verification",
    "just a moment",
    "making sure you're not a bot",
    "one moment, please",
    "pardon our interruption",
    "please wait while your request is being verified",
    "robot check",
    "security check",
    "vercel security checkpoint",
    "verifying you are human",
    "しばらくお待ちください",
];

const ERROR_TITLES: [&str; 17] = [
    "access denied",
    "access to this page has been denied",
    "bad gateway",
    "bad request",
    "error",
    "forbidden",
    "gateway time-out",
    "gateway timeout",
    "internal server error",
    "not found",
    "page not found",
    "request rejected",
    "service temporarily unavailable",
    "service unavailable",
    "too many requests",
    "ページが見つかりません",
    "お探しのページは見つかりませんでした",
];

impl Interstitial {
    /// Only a whole stock phrase counts, give or take a status code before it and a site's name after it.
    pub(crate) fn titled(title: &str) -> Option<Self> {
        let title = title.to_lowercase();
        let title = title.trim_start_matches(|first: char| first.is_ascii_digit() || " -:".contains(first));
        let phrase = title.split(" - ").next()?.split(['|', '｜']).next()?;
        let phrase = phrase.trim_end_matches([' ', '.', '…', '!', '?', '。']);
        if CHALLENGE_TITLES.contains(&phrase) {
            Some(Self::BotChallenge)
        } else {
            ERROR_TITLES.contains(&phrase).then_some(Self::ErrorPage)
        }
    }
}
