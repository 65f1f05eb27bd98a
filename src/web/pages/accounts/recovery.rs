//! Recovery codes, mailed links and the operator's links.

use axum::Router;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use axum::routing::{get, post};

use super::form::{Field, FormPage, Posted};
use super::secrets::SecretsPage;
use crate::accounts::{Denied, Refusal, Reset};
use crate::app::App;
use crate::messages::Message;
use crate::web::page::{Page, PublicPage, redirect_saying, render};
use crate::web::problem::Reply;
use crate::web::viewer;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/recover", get(show).post(prove))
        .route("/recover/mail", get(show_mail).post(mail))
        .route("/recover/password", post(reset))
        .route("/recover/{code}", get(open_link))
}

fn code_form(app: &App, page: Page) -> FormPage {
    let form =
        FormPage::new(page, "recover", "/recover", vec![Field::RecoveryCode]).failing_with("failed-code");
    let form = if app.accounts.sends_mail() { form.link("/recover/mail", "link-recover-mail") } else { form };
    form.link("/login", "link-sign-in")
}

fn mail_form(page: Page, name: String) -> FormPage {
    FormPage::new(page, "recover-mail", "/recover/mail", vec![Field::Name(name)])
        .link("/recover", "link-recover-code")
}

fn reset_form(page: Page, reset: Reset) -> FormPage {
    let mut fields = vec![Field::Hidden("code", reset.code), Field::NewPassword("password")];
    fields.extend(reset.needs_totp.then_some(Field::Totp));
    let form = FormPage::new(page, "reset", "/recover/password", fields).failing_with("failed-totp");
    form.link("/login", "link-keep-password").link("/recover", "link-recover-code")
}

async fn show(State(app): State<App>, PublicPage(page): PublicPage) -> Reply {
    render(&code_form(&app, page))
}

/// Only a button: mail scanners open links, and must not spend them.
async fn open_link(PublicPage(page): PublicPage, Path(code): Path<String>) -> Reply {
    render(&FormPage::new(page, "recover-link", "/recover", vec![Field::Hidden("code", code)]))
}

async fn prove(State(app): State<App>, Posted { page, visitor, typed }: Posted) -> Reply {
    match app.accounts.prove_ownership(&typed.code, &visitor).await {
        Ok(proof) => {
            Ok(([viewer::device_cookie(&app, &proof.devices)], render(&reset_form(page, proof.reset))?)
                .into_response())
        }
        Err(denied) => code_form(&app, page).deny(denied),
    }
}

async fn reset(State(app): State<App>, Posted { page, visitor, typed }: Posted) -> Reply {
    match app.accounts.reset_password(&typed.code, &typed.password, &typed.totp, &visitor).await {
        Ok((entry, secrets)) => {
            let codes = SecretsPage { page, name: "recovered", secrets, onward: "/account" };
            Ok((viewer::entry_cookies(&app, &entry), render(&codes)?).into_response())
        }
        Err(denied @ Denied::Refused(Refusal::InvalidCode)) => code_form(&app, page).deny(denied),
        Err(denied) => reset_form(page, app.accounts.resume_reset(&typed.code).await?).deny(denied),
    }
}

async fn show_mail(PublicPage(page): PublicPage) -> Reply {
    render(&mail_form(page, String::new()))
}

async fn mail(State(app): State<App>, Posted { page, typed, .. }: Posted) -> Reply {
    match app.accounts.mail_recovery_link(&typed.name, page.language).await {
        Ok(()) => Ok(redirect_saying(&app, "/login", Message::new("recover-mail-sent"))),
        Err(error) => mail_form(page, typed.name).deny(error),
    }
}
