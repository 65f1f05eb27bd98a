//! One's own account.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use login_guard::StepUp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::accounts::credentials::Kind;
use crate::accounts::totp::Enrolment;
use crate::accounts::{Denied, Guarded, Refusal, Security, Visitor};
use crate::app::App;
use crate::messages::Message;
use crate::web::problem::{Problem, Reply};
use crate::web::viewer::Caller;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_account))
        .routes(routes!(issue_token))
        .routes(routes!(revoke_credential))
        .routes(routes!(change_password))
        .routes(routes!(change_email))
        .routes(routes!(renew_recovery_codes))
        .routes(routes!(offer_totp, enable_totp, disable_totp))
}

#[derive(Serialize, ToSchema)]
struct Account {
    name: String,
    admin: bool,
    #[serde(flatten)]
    security: Security,
}

#[derive(Deserialize, ToSchema)]
struct TokenRequest {
    label: String,
    #[serde(flatten)]
    confirmation: Confirmation,
}

#[derive(Serialize, ToSchema)]
struct IssuedToken {
    /// Shown only now.
    token: String,
}

/// The current password, which passes the login guard as at sign-in.
#[derive(Deserialize, ToSchema)]
struct Confirmation {
    password: String,
    /// After a 403 with an `Altcha-Challenge` header: the ALTCHA payload that solves it.
    proof: Option<String>,
}

#[derive(Deserialize, ToSchema)]
struct PasswordChange {
    new_password: String,
    #[serde(flatten)]
    confirmation: Confirmation,
}

#[derive(Deserialize, ToSchema)]
struct EmailChange {
    /// Empty to turn recovery by mail off.
    email: String,
    #[serde(flatten)]
    confirmation: Confirmation,
}

#[derive(Deserialize, ToSchema)]
struct TotpChange {
    /// From `GET /account/totp`.
    enrolment: String,
    /// What the authenticator app shows now.
    code: String,
    #[serde(flatten)]
    confirmation: Confirmation,
}

#[derive(Serialize, ToSchema)]
struct RecoveryCodes {
    /// Shown only now.
    codes: Vec<String>,
}

/// The account, with every way into it.
#[utoipa::path(get, path = "/account", responses((status = 200, body = Account)))]
async fn get_account(State(app): State<App>, Caller(user): Caller) -> Reply<Json<Account>> {
    Ok(Json(Account { security: app.accounts.security(user.id).await?, name: user.name, admin: user.admin }))
}

/// Makes an API token.
#[utoipa::path(post, path = "/account/tokens", responses((status = 201, body = IssuedToken)))]
async fn issue_token(
    State(app): State<App>,
    Caller(user): Caller,
    visitor: Visitor,
    Json(request): Json<TokenRequest>,
) -> Response {
    let Confirmation { password, proof } = request.confirmation;
    let token =
        app.accounts.request_api_token(&user, &password, &request.label, &visitor.with_proof(proof)).await;
    token.map_or_else(refuse, |token| (StatusCode::CREATED, Json(IssuedToken { token })).into_response())
}

/// Revokes a device with its sign-ins, one sign-in, or an API token.
#[utoipa::path(delete, path = "/account/{kind}/{id}", params(("kind" = inline(Kind), Path), ("id" = i64, Path)), responses((status = 204)))]
async fn revoke_credential(
    State(app): State<App>,
    Caller(user): Caller,
    Path((kind, id)): Path<(Kind, i64)>,
) -> Reply<StatusCode> {
    app.accounts.revoke(user.id, kind, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Changes the password, which ends every sign-in and forgets every device. API tokens stay.
#[utoipa::path(put, path = "/account/password", responses((status = 204)))]
async fn change_password(
    State(app): State<App>,
    Caller(user): Caller,
    visitor: Visitor,
    Json(change): Json<PasswordChange>,
) -> Response {
    let Confirmation { password, proof } = change.confirmation;
    no_content(
        app.accounts
            .change_password(&user, &password, &change.new_password, &visitor.with_proof(proof))
            .await,
    )
}

/// Sets where recovery links are mailed.
#[utoipa::path(put, path = "/account/email", responses((status = 204)))]
async fn change_email(
    State(app): State<App>,
    Caller(user): Caller,
    visitor: Visitor,
    Json(change): Json<EmailChange>,
) -> Response {
    let Confirmation { password, proof } = change.confirmation;
    no_content(app.accounts.change_email(&user, &password, &change.email, &visitor.with_proof(proof)).await)
}

/// Replaces the recovery codes.
#[utoipa::path(post, path = "/account/recovery-codes", responses((status = 200, body = RecoveryCodes)))]
async fn renew_recovery_codes(
    State(app): State<App>,
    Caller(user): Caller,
    visitor: Visitor,
    Json(given): Json<Confirmation>,
) -> Response {
    let codes =
        app.accounts.renew_recovery_codes(&user, &given.password, &visitor.with_proof(given.proof)).await;
    codes.map_or_else(refuse, |codes| Json(RecoveryCodes { codes }).into_response())
}

/// Offers a new secret for an authenticator app. It takes effect with `PUT`.
#[utoipa::path(get, path = "/account/totp", responses((status = 200, body = Enrolment)))]
async fn offer_totp(Caller(user): Caller) -> Reply<Json<Enrolment>> {
    Ok(Json(Enrolment::new(&user)?))
}

/// Turns TOTP on, or moves it to a new secret.
#[utoipa::path(put, path = "/account/totp", responses((status = 204)))]
async fn enable_totp(
    State(app): State<App>,
    Caller(user): Caller,
    visitor: Visitor,
    Json(change): Json<TotpChange>,
) -> Response {
    let TotpChange { enrolment, code, confirmation: Confirmation { password, proof } } = change;
    no_content(
        app.accounts.enable_totp(&user, &password, &enrolment, &code, &visitor.with_proof(proof)).await,
    )
}

/// Turns TOTP off.
#[utoipa::path(delete, path = "/account/totp", responses((status = 204)))]
async fn disable_totp(
    State(app): State<App>,
    Caller(user): Caller,
    visitor: Visitor,
    Json(given): Json<Confirmation>,
) -> Response {
    no_content(app.accounts.disable_totp(&user, &given.password, &visitor.with_proof(given.proof)).await)
}

fn no_content(outcome: Guarded<()>) -> Response {
    outcome.map_or_else(refuse, |()| StatusCode::NO_CONTENT.into_response())
}

/// 403 rather than 401, which would tell a client that its API token is bad.
fn refuse(denied: Denied) -> Response {
    let forbidden = |key| Problem::new(StatusCode::FORBIDDEN, Message::new(key));
    match denied {
        Denied::Error(error) => Problem::from(error).into_response(),
        Denied::Refused(Refusal::Failed | Refusal::InvalidCode) => {
            forbidden("failed-password").into_response()
        }
        Denied::Refused(Refusal::StepUp(StepUp::OwnerProof)) => {
            forbidden("step-up-owner-proof").into_response()
        }
        Denied::Refused(Refusal::StepUp(StepUp::Challenge(challenge))) => {
            let header = ("altcha-challenge", serde_json::to_string(&challenge).unwrap_or_default());
            ([header], forbidden("step-up-challenge")).into_response()
        }
        Denied::Refused(Refusal::SourceBlocked(wait)) => {
            let problem = Problem::new(StatusCode::TOO_MANY_REQUESTS, Message::new("failed-password"));
            ([(header::RETRY_AFTER, wait.as_secs())], problem).into_response()
        }
    }
}
