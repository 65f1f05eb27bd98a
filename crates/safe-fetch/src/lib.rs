#![doc = include_str!("../README.md")]

mod address;
mod blocks;
mod body;
mod connection;
mod error;
mod exception;
mod fetcher;
mod network;
mod policy;
mod pool;
mod refusal;
mod request;
mod response;
mod target;
mod tls;

pub use address::Nat64Prefix;
pub use blocks::Block;
pub use error::{Failure, FetchError, SettingError};
pub use exception::{AddressRange, Exception};
pub use fetcher::{Fetcher, FetcherBuilder};
pub use http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
pub use network::{Dialer, Pending, Resolver, SystemDialer, SystemResolver};
pub use policy::{Approved, Policy};
pub use refusal::{Reason, Refusal, Stage};
pub use request::{Hop, Limits, Request};
pub use response::Response;
pub use target::Target;
pub use url::Url;
