//! The account page: every way in, each of which can be revoked.

use askama::Template;
use axum::Router;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::routing::{get, post};

use crate::accounts::Security;
use crate::accounts::credentials::Kind;
use crate::app::App;
use crate::messages::Message;
use crate::web::page::{Page, redirect_saying, render};
use crate::web::problem::Reply;
use crate::web::viewer::{self, SignedIn};

pub fn routes() -> Router<App> {
    Router::new().route("/account", get(show)).route("/account/{kind}/{id}/revoke", post(revoke))
}

#[derive(Template)]
#[template(path = "accounts/account.html")]
struct AccountPage {
    page: Page,
    security: Security,
    sends_mail: bool,
    this_session: Option<i64>,
}

async fn show(State(app): State<App>, page: Page, headers: HeaderMap) -> Reply {
    let session = viewer::session_token(&app, &headers).unwrap_or_default();
    render(&AccountPage {
        security: app.accounts.security(page.user().id).await?,
        sends_mail: app.accounts.sends_mail(),
        this_session: app.accounts.session_id(&session).await?,
        page,
    })
}

async fn revoke(
    State(app): State<App>,
    SignedIn(user): SignedIn,
    Path((kind, id)): Path<(Kind, i64)>,
) -> Reply {
    app.accounts.revoke(user.id, kind, id).await?;
    Ok(redirect_saying(&app, "/account", Message::new("account-revoked")))
}
