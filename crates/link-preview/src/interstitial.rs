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

const CHALLENGE_TITLES: [&str; 16] = [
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
    "vercel security checkpoint",
    "verifying you are human",
    "しばらくお待ちください",
];

const MISSING_TITLES: [&str; 3] =
    ["page not found", "ページが見つかりません", "お探しのページは見つかりませんでした"];

/// Unlike the above, these also title reference pages, which describe themselves.
const ERROR_TITLES: [&str; 14] = [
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
    "request rejected",
    "service temporarily unavailable",
    "service unavailable",
    "too many requests",
];

const ERROR_CODES: [&str; 10] = ["400", "401", "403", "404", "410", "429", "500", "502", "503", "504"];

impl Interstitial {
    /// Only a whole stock phrase counts, give or take a status code, and a site's name on either side.
    pub(crate) fn recognise(title: &str, description: Option<&str>) -> Option<Self> {
        let title = title.to_lowercase();
        title.split(" - ").flat_map(|part| part.split(['|', '｜', '–', '—', '·'])).find_map(|part| {
            let part = part.trim_matches([' ', '.', '…', '!', '?', '。']);
            let words = part.split([' ', ':']).filter(|word| !word.is_empty());
            let code = words.clone().position(|word| word.len() == 3 && word.parse::<u16>().is_ok());
            let leads_to_code =
                |&at: &usize| words.clone().take(at).all(|word| matches!(word, "http" | "error"));
            let phrase: Vec<_> =
                words.clone().skip(code.filter(leads_to_code).map_or(0, |at| at + 1)).collect();
            let phrase = phrase.join(" ");
            let is_bare_code = phrase.is_empty() && words.clone().any(|word| ERROR_CODES.contains(&word));
            if CHALLENGE_TITLES.contains(&&*phrase) {
                return Some(Self::BotChallenge);
            }
            let is_error = (is_bare_code || ERROR_TITLES.contains(&&*phrase)) && description.is_none();
            (is_error || MISSING_TITLES.contains(&&*phrase)).then_some(Self::ErrorPage)
        })
    }
}
