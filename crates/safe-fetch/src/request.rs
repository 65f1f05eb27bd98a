//! A request, its limits, and its way through redirects.

use std::time::Duration;

use http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use tokio::time::{Instant, timeout};

use crate::{Failure, FetchError, Fetcher, Reason, Refusal, Response, Stage, Target, body::Body};

/// The headers that follow a redirect to another origin. Any other may be a credential.
const HARMLESS_HEADERS: [HeaderName; 9] = [
    header::ACCEPT,
    header::ACCEPT_ENCODING,
    header::ACCEPT_LANGUAGE,
    header::CACHE_CONTROL,
    header::IF_MODIFIED_SINCE,
    header::IF_NONE_MATCH,
    header::IF_RANGE,
    header::RANGE,
    header::USER_AGENT,
];

/// What one request may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The time for DNS, every hop and the whole body together. Default: 30 s.
    pub deadline: Duration,
    /// The size of the body once it is decompressed. Default: 10 MiB.
    pub max_body_bytes: u64,
    /// How many redirects are followed; one more is a refusal. Default: 5.
    pub max_redirects: u8,
}

impl Default for Limits {
    fn default() -> Self {
        Self { deadline: Duration::from_secs(30), max_body_bytes: 10 * 1024 * 1024, max_redirects: 5 }
    }
}

/// A `GET` request that has not been sent yet.
#[must_use = "a request does nothing until it is sent"]
pub struct Request {
    fetcher: Fetcher,
    target: Target,
    headers: HeaderMap,
    limits: Limits,
    time_spent: Duration,
    redirects: u8,
    permanent_redirects: u8,
}

/// What [`Request::send_one_hop`] led to.
pub enum Hop {
    /// The final response.
    Arrived(Response),
    /// The request to send next, with what is left of the limits.
    Redirected(Request),
}

impl Request {
    pub(crate) fn new(fetcher: Fetcher, target: Target, limits: Limits) -> Self {
        let headers = HeaderMap::from_iter([(header::ACCEPT, HeaderValue::from_static("*/*"))]);
        Self {
            fetcher,
            target,
            headers,
            limits,
            time_spent: Duration::ZERO,
            redirects: 0,
            permanent_redirects: 0,
        }
    }

    /// Sets a header, replacing any of that name. `Host` always comes from the URL.
    pub fn header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.headers.insert(name, value);
        self
    }

    /// Overrides [`Limits::deadline`].
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.limits.deadline = deadline;
        self
    }

    /// Overrides [`Limits::max_body_bytes`].
    pub fn max_body_bytes(mut self, bytes: u64) -> Self {
        self.limits.max_body_bytes = bytes;
        self
    }

    /// Overrides [`Limits::max_redirects`].
    pub fn max_redirects(mut self, redirects: u8) -> Self {
        self.limits.max_redirects = redirects;
        self
    }

    /// Where the request will go.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Sends the request and follows its redirects. Any status is a response, 404 and 500 included.
    pub async fn send(mut self) -> Result<Response, FetchError> {
        loop {
            match self.send_one_hop().await? {
                Hop::Arrived(response) => return Ok(response),
                Hop::Redirected(next) => self = next,
            }
        }
    }

    /// Sends the request but leaves a redirect to the caller, who may want to wait for a turn at the next
    /// host. Time between hops does not count against the deadline.
    pub async fn send_one_hop(mut self) -> Result<Hop, FetchError> {
        // A range of a compressed body cannot be decompressed.
        let encodings = if self.headers.contains_key(header::RANGE) { "identity" } else { "gzip, br, zstd" };
        self.headers.entry(header::ACCEPT_ENCODING).or_insert(HeaderValue::from_static(encodings));

        let started = Instant::now();
        let exchange = timeout(self.time_left(), self.fetcher.exchange(&self.target, &self.headers));
        let (head, incoming) = match exchange.await.map_err(|_| Failure::TimedOut(self.limits.deadline))? {
            Ok(response) => response.into_parts(),
            Err(FetchError::Refused(refusal)) if self.redirects > 0 => {
                return Err(refusal.at_redirect().into());
            }
            Err(error) => return Err(error),
        };
        self.time_spent += started.elapsed();

        if let (301 | 302 | 303 | 307 | 308, Some(location)) =
            (head.status.as_u16(), head.headers.get(header::LOCATION))
        {
            return Ok(Hop::Redirected(self.redirect(head.status, location).map_err(Refusal::at_redirect)?));
        }
        let body = Body::new(incoming, &head.headers, self.limits, self.time_left());
        let moved_permanently = self.redirects > 0 && self.permanent_redirects == self.redirects;
        Ok(Hop::Arrived(Response {
            status: head.status,
            headers: head.headers,
            target: self.target,
            moved_permanently,
            body,
        }))
    }

    fn redirect(mut self, status: StatusCode, location: &HeaderValue) -> Result<Self, Refusal> {
        if self.redirects >= self.limits.max_redirects {
            let reason = Reason::TooManyRedirects(self.limits.max_redirects);
            return Err(Refusal::new(Stage::Redirect, reason, &self.target));
        }
        let url = self.target.url().join(&String::from_utf8_lossy(location.as_bytes()))?;
        if url.origin() != self.target.url().origin() {
            let kept = |name: HeaderName| self.headers.remove(&name).map(|value| (name, value));
            self.headers = HARMLESS_HEADERS.into_iter().filter_map(kept).collect();
        }
        self.target = self.target.follow(url);
        self.fetcher.policy().check_url(&self.target)?;
        self.redirects += 1;
        self.permanent_redirects += u8::from(matches!(status.as_u16(), 301 | 308));
        Ok(self)
    }

    fn time_left(&self) -> Duration {
        self.limits.deadline.saturating_sub(self.time_spent)
    }
}
