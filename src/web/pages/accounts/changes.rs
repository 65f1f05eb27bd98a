//! Changes to one's account that ask for the password again.

use anyhow::anyhow;
use axum::Router;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use qrcode::QrCode;
use qrcode::render::svg;

use super::form::{Field, FormPage, Posted};
use super::secrets::SecretsPage;
use crate::accounts::totp::Enrolment;
use crate::app::App;
use crate::messages::Message;
use crate::web::page::{Page, redirect_saying, render};
use crate::web::problem::Reply;
use crate::web::viewer;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/account/password", get(async |page| render(&password_form(page))).post(change_password))
        .route("/account/email", get(show_email).post(change_email))
        .route("/account/recovery-codes", get(async |page| render(&codes_form(page))).post(renew_codes))
        .route(
            "/account/tokens",
            get(async |page| render(&token_form(page, String::new()))).post(issue_token),
        )
        .route("/account/totp", get(show_totp).post(enable_totp))
        .route("/account/totp/off", get(async |page| render(&totp_off_form(page))).post(disable_totp))
}

fn form(page: Page, name: &'static str, fields: Vec<Field>) -> FormPage {
    let action = page.uri.path().to_owned();
    FormPage::new(page, name, &action, fields).link("/account", "link-account").offering_recovery()
}

fn password_form(page: Page) -> FormPage {
    form(page, "password", vec![Field::Password, Field::NewPassword("new_password")])
}

fn email_form(page: Page, email: String) -> FormPage {
    form(page, "email", vec![Field::Email(email), Field::Password])
}

fn codes_form(page: Page) -> FormPage {
    form(page, "renew-codes", vec![Field::Password])
}

fn token_form(page: Page, label: String) -> FormPage {
    form(page, "token", vec![Field::Label(label), Field::Password])
}

fn totp_form(page: Page, Enrolment { enrolment, url, key }: Enrolment) -> crate::Result<FormPage> {
    let code = QrCode::new(url).map_err(|error| anyhow!("cannot draw the QR code: {error}"))?;
    let picture = code.render::<svg::Color>().build();
    let qr_code = picture[picture.find("<svg").unwrap_or(0)..].to_owned();
    let authenticator = Field::Authenticator { qr_code, key };
    Ok(form(
        page,
        "totp",
        vec![Field::Hidden("enrolment", enrolment), authenticator, Field::Totp, Field::Password],
    ))
}

fn totp_off_form(page: Page) -> FormPage {
    form(page, "totp-off", vec![Field::Password])
}

async fn change_password(State(app): State<App>, page: Page, Posted { visitor, typed, .. }: Posted) -> Reply {
    match app.accounts.change_password(page.user(), &typed.password, &typed.new_password, &visitor).await {
        Ok(()) => {
            let entry = app.accounts.welcome(page.user().id, &visitor).await?;
            Ok((viewer::entry_cookies(&app, &entry), done(&app, "password-changed")).into_response())
        }
        Err(denied) => password_form(page).deny(denied),
    }
}

async fn show_email(State(app): State<App>, page: Page) -> Reply {
    let email = app.accounts.security(page.user().id).await?.email;
    render(&email_form(page, email.unwrap_or_default()))
}

async fn change_email(State(app): State<App>, page: Page, Posted { visitor, typed, .. }: Posted) -> Reply {
    match app.accounts.change_email(page.user(), &typed.password, &typed.email, &visitor).await {
        Ok(()) => Ok(done(&app, "email-changed")),
        Err(denied) => email_form(page, typed.email).deny(denied),
    }
}

async fn renew_codes(State(app): State<App>, page: Page, Posted { visitor, typed, .. }: Posted) -> Reply {
    match app.accounts.renew_recovery_codes(page.user(), &typed.password, &visitor).await {
        Ok(codes) => render(&SecretsPage { page, name: "codes", secrets: codes, onward: "/account" }),
        Err(denied) => codes_form(page).deny(denied),
    }
}

async fn issue_token(State(app): State<App>, page: Page, Posted { visitor, typed, .. }: Posted) -> Reply {
    match app.accounts.request_api_token(page.user(), &typed.password, &typed.label, &visitor).await {
        Ok(token) => {
            render(&SecretsPage { page, name: "new-token", secrets: vec![token], onward: "/account" })
        }
        Err(denied) => token_form(page, typed.label).deny(denied),
    }
}

async fn show_totp(page: Page) -> Reply {
    let enrolment = Enrolment::new(page.user())?;
    render(&totp_form(page, enrolment)?)
}

async fn enable_totp(State(app): State<App>, page: Page, Posted { visitor, typed, .. }: Posted) -> Reply {
    let enrolment = Enrolment::resume(page.user(), &typed.enrolment)?;
    match app
        .accounts
        .enable_totp(page.user(), &typed.password, &typed.enrolment, &typed.totp, &visitor)
        .await
    {
        Ok(()) => Ok(done(&app, "totp-enabled")),
        Err(denied) => totp_form(page, enrolment)?.deny(denied),
    }
}

async fn disable_totp(State(app): State<App>, page: Page, Posted { visitor, typed, .. }: Posted) -> Reply {
    match app.accounts.disable_totp(page.user(), &typed.password, &visitor).await {
        Ok(()) => Ok(done(&app, "totp-disabled")),
        Err(denied) => totp_off_form(page).deny(denied),
    }
}

fn done(app: &App, notice: &'static str) -> Response {
    redirect_saying(app, "/account", Message::new(notice))
}
