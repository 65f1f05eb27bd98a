//! The small forms that take a password or a code, and how each shows a refusal.

use askama::Template;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::{StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use login_guard::StepUp;
use serde::Deserialize;

use crate::Error;
use crate::accounts::{Denied, Refusal, Visitor};
use crate::app::App;
use crate::messages::Message;
use crate::web::page::{Page, PublicPage, render};
use crate::web::problem::Reply;

/// Its words are the messages `{name}-title`, `{name}-hint` and `{name}-submit`.
#[derive(Template)]
#[template(path = "accounts/form.html")]
pub struct FormPage {
    page: Page,
    name: &'static str,
    action: String,
    fields: Vec<Field>,
    /// Paths, each with the key of its text.
    links: Vec<(&'static str, &'static str)>,
    /// The key of what [`Refusal::Failed`] says here.
    failure: &'static str,
    alert: Option<Message>,
    /// JSON for `challenge.js`.
    challenge: Option<String>,
}

/// Passwords are never sent back, so only the other fields carry what was typed.
pub enum Field {
    Name(String),
    Password,
    /// With the name under which it is sent.
    NewPassword(&'static str),
    Email(String),
    Label(String),
    Totp,
    RecoveryCode,
    Hidden(&'static str, String),
    Authenticator {
        qr_code: String,
        key: String,
    },
    ModelDownload {
        megabytes: u64,
        is_ticked: bool,
    },
}

/// What any of these forms may send.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    pub name: String,
    pub password: String,
    pub new_password: String,
    pub email: String,
    pub label: String,
    pub totp: String,
    pub code: String,
    pub enrolment: String,
    pub model: Option<String>,
    altcha: Option<String>,
}

/// A posted form, and who posted it.
pub struct Posted {
    pub page: Page,
    pub visitor: Visitor,
    pub typed: Typed,
}

impl FormPage {
    pub fn new(page: Page, name: &'static str, action: &str, fields: Vec<Field>) -> Self {
        let (action, failure) = (action.to_owned(), "failed-password");
        Self { page, name, action, fields, links: Vec::new(), failure, alert: None, challenge: None }
    }

    pub fn link(mut self, path: &'static str, key: &'static str) -> Self {
        self.links.push((path, key));
        self
    }

    pub fn offering_recovery(self) -> Self {
        self.link("/recover", "link-recover")
    }

    pub fn failing_with(self, failure: &'static str) -> Self {
        Self { failure, ..self }
    }

    /// The same form again, saying what went wrong.
    pub fn deny(mut self, denied: impl Into<Denied>) -> Reply {
        let mut retry_after = None;
        let (status, alert) = match denied.into() {
            Denied::Error(Error::Invalid(message)) => (StatusCode::BAD_REQUEST, message),
            Denied::Error(error) => return Err(error.into()),
            Denied::Refused(Refusal::Failed) => (StatusCode::UNAUTHORIZED, Message::new(self.failure)),
            Denied::Refused(Refusal::InvalidCode) => (StatusCode::UNAUTHORIZED, Message::new("failed-code")),
            Denied::Refused(Refusal::SourceBlocked(wait)) => {
                retry_after = Some((header::RETRY_AFTER, wait.as_secs()));
                (StatusCode::TOO_MANY_REQUESTS, Message::new(self.failure))
            }
            Denied::Refused(Refusal::StepUp(StepUp::OwnerProof)) => {
                (StatusCode::FORBIDDEN, Message::new("step-up-owner-proof"))
            }
            Denied::Refused(Refusal::StepUp(StepUp::Challenge(challenge))) => {
                self.challenge = serde_json::to_string(&challenge).ok();
                (StatusCode::FORBIDDEN, Message::new("step-up-challenge"))
            }
        };
        self.alert = Some(alert);
        Ok((status, AppendHeaders(retry_after), render(&self)?).into_response())
    }

    fn text(&self, part: &str) -> String {
        self.page.t(&format!("{}-{part}", self.name)).into_owned()
    }
}

impl FromRequest<App> for Posted {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let Ok(PublicPage(page)) = PublicPage::from_request_parts(&mut parts, app).await;
        let visitor =
            Visitor::from_request_parts(&mut parts, app).await.map_err(IntoResponse::into_response)?;
        let form = axum::Form::<Typed>::from_request(Request::from_parts(parts, body), app).await;
        let axum::Form(mut typed) = form.map_err(IntoResponse::into_response)?;
        Ok(Self { page, visitor: visitor.with_proof(typed.altcha.take()), typed })
    }
}
