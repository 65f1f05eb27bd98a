//! A response body: decompressed, and bounded in size and time.

use std::{io, pin::Pin, time::Duration};

use async_compression::tokio::bufread::{BrotliDecoder, GzipDecoder, ZstdDecoder};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use http::{HeaderMap, header};
use http_body_util::BodyDataStream;
use hyper::body::{Body as _, Incoming};
use tokio::{
    io::AsyncRead,
    time::{Instant, timeout},
};
use tokio_util::io::{ReaderStream, StreamReader};

use crate::{Failure, Limits};

const DECODED_CHUNK_BYTES: usize = 32 * 1024;

/// Room for a compressed stream's framing, which makes incompressible data a little larger.
const FRAMING_BYTES: u64 = 64 * 1024;

type Chunks = Pin<Box<dyn Stream<Item = io::Result<Bytes>> + Send + Sync>>;

pub(crate) struct Body {
    chunks: Chunks,
    length: Option<u64>,
    bytes_read: u64,
    limits: Limits,
    started: Instant,
    time_allowed: Duration,
}

impl Body {
    pub(crate) fn new(
        incoming: Incoming,
        headers: &HeaderMap,
        limits: Limits,
        time_allowed: Duration,
    ) -> Self {
        let wire_length = incoming.size_hint().exact();
        let wire = BodyDataStream::new(incoming).map_err(io::Error::other);
        // A 304 repeats the `Content-Encoding` of a body that it does not send.
        let codings = if wire_length == Some(0) { Vec::new() } else { codings(headers) };
        let chunks: Chunks = match codings[..] {
            [] => Box::pin(wire),
            [coding] => coding.decode(Box::pin(wire), limits.max_body_bytes.saturating_add(FRAMING_BYTES)),
            // Each layer multiplies the ratio, and no honest server stacks them.
            _ => Box::pin(stream::iter([Err(io::Error::other("it is compressed more than once"))])),
        };
        let length = wire_length.filter(|_| codings.is_empty());
        Self { chunks, length, bytes_read: 0, limits, started: Instant::now(), time_allowed }
    }

    pub(crate) fn length(&self) -> Option<u64> {
        self.length
    }

    pub(crate) async fn chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        let timed_out = || Failure::TimedOut(self.limits.deadline);
        let time_left = self.time_allowed.checked_sub(self.started.elapsed()).ok_or_else(timed_out)?;
        let chunk = timeout(time_left, self.chunks.try_next()).await.map_err(|_| timed_out())?;
        let chunk = chunk.map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => Failure::TooLarge(self.limits.max_body_bytes),
            _ => Failure::Body(error),
        })?;
        self.bytes_read += chunk.as_ref().map_or(0, |chunk| chunk.len() as u64);
        self.check_size(self.bytes_read)?;
        Ok(chunk)
    }

    pub(crate) async fn collect(mut self) -> Result<Vec<u8>, Failure> {
        let announced = self.length.unwrap_or(0);
        self.check_size(announced)?;
        // A server may announce what it never sends, so its word is good for a megabyte only.
        let mut body = Vec::with_capacity(announced.min(1 << 20) as usize);
        while let Some(chunk) = self.chunk().await? {
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    fn check_size(&self, bytes: u64) -> Result<(), Failure> {
        let limit = self.limits.max_body_bytes;
        if bytes > limit { Err(Failure::TooLarge(limit)) } else { Ok(()) }
    }
}

#[derive(Clone, Copy)]
enum Coding {
    Gzip,
    Brotli,
    Zstd,
}

/// Unknown names are passed over, as browsers do: servers put `none` and even `UTF-8` here.
fn codings(headers: &HeaderMap) -> Vec<Coding> {
    let values = headers.get_all(header::CONTENT_ENCODING).iter().filter_map(|value| value.to_str().ok());
    let coding = |name: &str| match name.trim().to_ascii_lowercase().as_str() {
        "gzip" | "x-gzip" => Some(Coding::Gzip),
        "br" => Some(Coding::Brotli),
        "zstd" => Some(Coding::Zstd),
        _ => None,
    };
    values.flat_map(|value| value.split(',')).filter_map(coding).collect()
}

impl Coding {
    /// The compressed bytes are capped too, since an endless stream can decode to nothing.
    fn decode(self, wire: Chunks, mut wire_bytes_left: u64) -> Chunks {
        let compressed = StreamReader::new(wire.map(move |chunk| {
            let chunk = chunk?;
            wire_bytes_left =
                wire_bytes_left.checked_sub(chunk.len() as u64).ok_or(io::ErrorKind::FileTooLarge)?;
            io::Result::Ok(chunk)
        }));
        let decoder: Pin<Box<dyn AsyncRead + Send + Sync>> = match self {
            Self::Gzip => Box::pin(GzipDecoder::new(compressed)),
            Self::Brotli => Box::pin(BrotliDecoder::new(compressed)),
            Self::Zstd => {
                let mut decoder = ZstdDecoder::new_for_http(compressed);
                decoder.multiple_members(true);
                Box::pin(decoder)
            }
        };
        Box::pin(ReaderStream::with_capacity(decoder, DECODED_CHUNK_BYTES))
    }
}
