//! Signing in and out.

use axum::Router;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use login_guard::StepUp;

use super::form::{Field, FormPage, Posted};
use crate::accounts::{Denied, Entry, Refusal, SignIn};
use crate::app::App;
use crate::messages::Message;
use crate::web::page::{Page, PublicPage, redirect_saying, render};
use crate::web::problem::Reply;
use crate::web::viewer;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/login", get(show).post(sign_in))
        .route("/login/code", post(finish))
        .route("/logout", post(sign_out))
}

pub fn password_form(page: Page, name: String) -> FormPage {
    let fields = vec![Field::Name(name), Field::Password];
    FormPage::new(page, "sign-in", "/login", fields).failing_with("failed-sign-in").offering_recovery()
}

fn code_form(page: Page, pending: String) -> FormPage {
    let fields = vec![Field::Hidden("code", pending), Field::Totp];
    FormPage::new(page, "sign-in-code", "/login/code", fields).failing_with("failed-totp").offering_recovery()
}

async fn show(PublicPage(page): PublicPage) -> Reply {
    render(&password_form(page, String::new()))
}

async fn sign_in(State(app): State<App>, Posted { page, visitor, typed }: Posted) -> Reply {
    match app.accounts.sign_in(&typed.name, &typed.password, &visitor).await {
        Ok(SignIn::Entered(entry)) => Ok(enter(&app, &entry)),
        Ok(SignIn::AwaitsCode(pending)) => render(&code_form(page, pending)),
        Err(denied @ Denied::Refused(Refusal::StepUp(StepUp::Challenge(_)))) => {
            password_form(page, typed.name).deny(denied)
        }
        // Without the name, every failure is the same page to the byte.
        Err(denied) => password_form(page, String::new()).deny(denied),
    }
}

async fn finish(State(app): State<App>, Posted { page, visitor, typed }: Posted) -> Reply {
    match app.accounts.finish_sign_in(&typed.code, &typed.totp, &visitor).await {
        Ok(entry) => Ok(enter(&app, &entry)),
        Err(denied @ Denied::Refused(Refusal::InvalidCode)) => {
            password_form(page, String::new()).deny(denied)
        }
        Err(denied) => code_form(page, typed.code).deny(denied),
    }
}

async fn sign_out(State(app): State<App>, headers: HeaderMap) -> Reply {
    if let Some(session) = viewer::session_token(&app, &headers) {
        app.accounts.end_session(&session).await?;
    }
    let farewell = redirect_saying(&app, "/login", Message::new("signed-out"));
    Ok((AppendHeaders([viewer::forget_session(&app)]), farewell).into_response())
}

fn enter(app: &App, entry: &Entry) -> Response {
    (viewer::entry_cookies(app, entry), Redirect::to("/")).into_response()
}
