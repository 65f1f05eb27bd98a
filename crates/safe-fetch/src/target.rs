//! A URL together with who chose it.

use url::Url;

/// A URL to request, and who chose it. Exceptions to the [`Policy`](crate::Policy) go by the chooser,
/// never by the URL alone.
///
/// To rebuild a target from stored data, keep the URL that the person typed, and
/// [`follow`](Self::follow) the link from it again.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    url: Url,
    chooser: Chooser,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Chooser {
    Stranger,
    TrustedPerson,
    Operator,
}

impl Target {
    /// A URL that anyone could have chosen. It must lead to a public address on the scheme's own port.
    pub fn untrusted(url: Url) -> Self {
        Self { url, chooser: Chooser::Stranger }
    }

    /// A URL that a person you trust gave you. The policy's exceptions apply to it.
    pub fn chosen(url: Url) -> Self {
        Self { url, chooser: Chooser::TrustedPerson }
    }

    /// A URL from the operator's own configuration, such as a mirror to download from.
    ///
    /// It, and **everything it redirects or links to**, may be on any port and at a private or loopback
    /// address. Link-local, cloud metadata and denied addresses stay closed.
    pub fn dangerous_unrestricted(url: Url) -> Self {
        Self { url, chooser: Chooser::Operator }
    }

    /// The target of a link or redirect found at this one.
    ///
    /// A chosen URL vouches for its own origin only, since a trusted server relays strangers' links too.
    /// Trust that has left the origin does not come back with a link into it.
    #[must_use]
    pub fn follow(&self, url: Url) -> Self {
        let chooser = match self.chooser {
            Chooser::TrustedPerson if url.origin() != self.url.origin() => Chooser::Stranger,
            chooser => chooser,
        };
        Self { url, chooser }
    }

    /// The URL.
    pub fn url(&self) -> &Url {
        &self.url
    }

    pub(crate) fn chooser(&self) -> Chooser {
        self.chooser
    }

    /// Zero for a scheme without ports, which the policy refuses.
    pub(crate) fn port(&self) -> u16 {
        self.url.port_or_known_default().unwrap_or(0)
    }
}
