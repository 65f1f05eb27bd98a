//! The account page: every way in, each of which can be revoked.

use askama::Template;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Form, Router};
use serde::Deserialize;

use crate::Error;
use crate::accounts::Security;
use crate::accounts::credentials::Kind;
use crate::app::App;
use crate::messages::Message;
use crate::web::page::{Page, redirect_saying, render};
use crate::web::problem::Reply;
use crate::web::viewer::{self, SignedIn};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/account", get(show))
        .route("/account/tokens", post(issue_token))
        .route("/account/{kind}/{id}/revoke", post(revoke))
}

#[derive(Template)]
#[template(path = "accounts/account.html")]
struct AccountPage {
    page: Page,
    security: Security,
    sends_mail: bool,
    this_session: Option<i64>,
    new_token: Option<String>,
    alert: Option<Message>,
}

#[derive(Deserialize)]
struct NewToken {
    label: String,
}

impl AccountPage {
    async fn load(app: &App, page: Page, headers: &HeaderMap) -> Reply<Self> {
        let session = viewer::session_token(app, headers).unwrap_or_default();
        Ok(Self {
            security: app.accounts.security(page.user().id).await?,
            sends_mail: app.accounts.sends_mail(),
            this_session: app.accounts.session_id(&session).await?,
            new_token: None,
            alert: None,
            page,
        })
    }
}

async fn show(State(app): State<App>, page: Page, headers: HeaderMap) -> Reply {
    render(&AccountPage::load(&app, page, &headers).await?)
}

async fn issue_token(
    State(app): State<App>,
    page: Page,
    headers: HeaderMap,
    Form(new): Form<NewToken>,
) -> Reply {
    let issued = app.accounts.issue_api_token(page.user().id, &new.label).await;
    let shown = AccountPage::load(&app, page, &headers).await?;
    match issued {
        Ok(token) => render(&AccountPage { new_token: Some(token), ..shown }),
        Err(Error::Invalid(message)) => {
            Ok((StatusCode::BAD_REQUEST, render(&AccountPage { alert: Some(message), ..shown })?)
                .into_response())
        }
        Err(error) => Err(error.into()),
    }
}

async fn revoke(
    State(app): State<App>,
    SignedIn(user): SignedIn,
    Path((kind, id)): Path<(Kind, i64)>,
) -> Reply {
    app.accounts.revoke(user.id, kind, id).await?;
    Ok(redirect_saying(&app, "/account", Message::new("account-revoked")))
}
