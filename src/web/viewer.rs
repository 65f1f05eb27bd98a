//! Who is asking.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};

use super::cookies;
use super::problem::Problem;
use crate::accounts::User;
use crate::app::App;
use crate::messages::Message;

/// The holder of a session cookie. For pages and their forms.
pub struct SignedIn(pub User);

/// The holder of an API token or a session cookie. For the API and images.
pub struct Caller(pub User);

impl FromRequestParts<App> for SignedIn {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let token = cookies::get(app, &parts.headers, "session").ok_or_else(unknown)?;
        app.accounts.by_session(&token).await?.map(Self).ok_or_else(unknown)
    }
}

impl FromRequestParts<App> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Some(header) = parts.headers.get(header::AUTHORIZATION) else {
            return SignedIn::from_request_parts(parts, app).await.map(|SignedIn(user)| Self(user));
        };
        let token =
            header.to_str().ok().and_then(|header| header.strip_prefix("Bearer ")).ok_or_else(unknown)?;
        app.accounts.by_api_token(token.trim()).await?.map(Self).ok_or_else(unknown)
    }
}

/// Outside the APIs this becomes a redirect to the sign-in page.
fn unknown() -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, Message::new("error-unauthorized"))
}
