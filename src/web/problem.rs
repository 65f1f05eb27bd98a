//! Errors as replies: one shape of JSON under `/api`, and a page elsewhere.

use askama::Template;
use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::page::{Page, browser_language, render};
use crate::Error;
use crate::messages::{Language, Message};

pub type Reply<T = Response> = Result<T, Problem>;

/// What a handler fails with. [`present`] gives it its words, knowing who will read them.
#[derive(Clone, Debug)]
pub struct Problem {
    status: StatusCode,
    message: Message,
}

/// Every error of the JSON API.
#[derive(Serialize, ToSchema)]
pub struct ErrorReply {
    error: ErrorDetail,
}

#[derive(Serialize, ToSchema)]
struct ErrorDetail {
    /// Stable, for programs.
    code: String,
    /// For people, in the language of `Accept-Language`.
    message: String,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    page: Page,
    message: Message,
}

impl Problem {
    pub fn new(status: StatusCode, message: Message) -> Self {
        Self { status, message }
    }

    /// For the bare errors of the router, extractors and middleware.
    fn from_status(status: StatusCode, detail: &str) -> Self {
        let message = match status {
            StatusCode::NOT_FOUND => Message::new("error-not-found"),
            StatusCode::METHOD_NOT_ALLOWED => Message::new("error-method"),
            StatusCode::FORBIDDEN => Message::new("error-forbidden"),
            StatusCode::PAYLOAD_TOO_LARGE => Message::new("error-too-large"),
            StatusCode::SERVICE_UNAVAILABLE => Message::new("error-unavailable"),
            _ if status.is_server_error() => Message::new("error-internal"),
            _ => Message::new("error-bad-request").with("detail", detail),
        };
        Self::new(
            if status == StatusCode::UNPROCESSABLE_ENTITY { StatusCode::BAD_REQUEST } else { status },
            message,
        )
    }

    fn as_json(&self, language: Language) -> Response {
        let error = ErrorDetail { code: self.message.key.to_string(), message: language.say(&self.message) };
        let mut response = (self.status, axum::Json(ErrorReply { error })).into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }

    fn as_page(&self, language: Language) -> Response {
        if self.status == StatusCode::UNAUTHORIZED {
            return Redirect::to("/login").into_response();
        }
        (self.status, render(&ErrorPage { page: Page::bare(language), message: self.message.clone() }))
            .into_response()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(message) => return message.into(),
            Error::NotFound => StatusCode::NOT_FOUND,
            Error::Database(_) => StatusCode::SERVICE_UNAVAILABLE,
            Error::Other(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        if status.is_server_error() {
            tracing::error!("{error}");
        }
        Self::from_status(status, "")
    }
}

impl From<Message> for Problem {
    fn from(message: Message) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

/// Rewrites each error that is not already a page or JSON. The Google Reader API answers in plain text.
pub async fn present(request: Request, next: Next) -> Response {
    let (uri, language) = (request.uri().clone(), browser_language(request.headers()));
    let response = next.run(request).await;
    let is_bare = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"));
    if response.status() < StatusCode::BAD_REQUEST || !is_bare {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let is_for_apps =
        ["/reader/", "/accounts/ClientLogin", "/readyz"].iter().any(|path| uri.path().starts_with(path));
    let problem = match parts.extensions.remove::<Problem>() {
        Some(problem) => problem,
        None if is_for_apps => return Response::from_parts(parts, body),
        None => Problem::from_status(
            parts.status,
            &String::from_utf8_lossy(&to_bytes(body, 4096).await.unwrap_or_default()),
        ),
    };
    parts.headers.remove(header::CONTENT_TYPE);
    parts.headers.remove(header::CONTENT_LENGTH);
    let reply = match uri.path().starts_with("/api/") {
        true => problem.as_json(language),
        false if is_for_apps => (problem.status, language.say(&problem.message)).into_response(),
        false => problem.as_page(language),
    };
    (parts.headers, reply).into_response()
}
