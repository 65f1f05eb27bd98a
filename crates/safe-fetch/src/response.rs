//! The final response to a request.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use bytes::Bytes;
use http::{HeaderMap, HeaderName, StatusCode, header};
use url::Url;

use crate::{Failure, FetchError, Target, body::Body};

/// A response whose body is still to be read. Dropping it stops the download.
pub struct Response {
    pub(crate) status: StatusCode,
    pub(crate) headers: HeaderMap,
    pub(crate) target: Target,
    pub(crate) moved_permanently: bool,
    pub(crate) body: Body,
}

impl Response {
    /// The status.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// Turns any status but 2xx into [`Failure::Status`].
    pub fn error_for_status(self) -> Result<Self, FetchError> {
        if self.status.is_success() { Ok(self) } else { Err(Failure::Status(self.status).into()) }
    }

    /// The headers as they were sent. `Content-Length` is the size before decompression.
    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// One header, if it is there and is ASCII.
    pub fn header(&self, name: HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The URL that answered, after any redirects.
    pub fn url(&self) -> &Url {
        self.target.url()
    }

    /// The target that answered. [Follow](Target::follow) the body's links from this.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Whether there were redirects and every one was permanent (301 or 308).
    pub fn moved_permanently(&self) -> bool {
        self.moved_permanently
    }

    /// The size of the body, if the server announced it and did not compress it.
    pub fn content_length(&self) -> Option<u64> {
        self.body.length()
    }

    /// How long after `now` the server asks to be left alone, by either form of `Retry-After`.
    /// The server chooses the number: cap it before adding it to a time.
    pub fn retry_after(&self, now: SystemTime) -> Option<Duration> {
        let value = self.header(header::RETRY_AFTER)?.trim();
        match value.parse() {
            Ok(seconds) => Some(Duration::from_secs(seconds)),
            Err(_) => Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default()),
        }
    }

    /// The next piece of the decompressed body, or `None` at its end.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, FetchError> {
        Ok(self.body.chunk().await?)
    }

    /// The rest of the decompressed body. One that is announced as too large fails before it is read.
    pub async fn bytes(self) -> Result<Vec<u8>, FetchError> {
        Ok(self.body.collect().await?)
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Response");
        fields.field("status", &self.status).field("host", &self.url().host_str()).finish_non_exhaustive()
    }
}
