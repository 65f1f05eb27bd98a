//! Signing in. The password is an API token, never the account's own, so there is nothing here to guess.

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::parameters::Parameters;
use crate::accounts::User;
use crate::app::App;
use crate::web::problem::Reply;
use crate::web::viewer::token_holder;

/// The holder of the token in `Authorization: GoogleLogin auth=…`. Cookies count for nothing here.
pub struct Reader(pub User);

pub async fn client_login(State(app): State<App>, parts: Parts, parameters: Parameters) -> Reply {
    let (name, token) =
        (parameters.get("Email").unwrap_or_default(), parameters.get("Passwd").unwrap_or_default().trim());
    let holder = holder(&app, &parts, token).await?;
    let named = if holder.is_some() { app.accounts.named(name).await.ok() } else { None };
    if holder.zip(named).is_none_or(|(holder, named)| holder.id != named.id) {
        return Ok((StatusCode::UNAUTHORIZED, "Error=BadAuthentication\n").into_response());
    }
    Ok(match parameters.get("output") {
        Some("json") => Json(json!({"SID": token, "LSID": token, "Auth": token})).into_response(),
        _ => format!("SID={token}\nLSID={token}\nAuth={token}\n").into_response(),
    })
}

/// Google's guard against forged forms, which apps insist on fetching. No other site can make a browser send the
/// `Authorization` header, so it is never checked.
pub async fn edit_token(State(app): State<App>, Reader(user): Reader) -> String {
    // Some apps expect Google's 57 characters.
    format!("{:Z<57}", app.base.secret.sign("google reader", &user.id.to_string()))
}

pub async fn user_info(Reader(user): Reader) -> Json<Value> {
    let id = user.id.to_string();
    Json(json!({"userId": id, "userProfileId": id, "userName": user.name, "userEmail": user.name}))
}

impl FromRequestParts<App> for Reader {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Response> {
        let unknown =
            || (StatusCode::UNAUTHORIZED, [("google-bad-token", "true")], "Unauthorized").into_response();
        let authorization = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let token =
            authorization.and_then(|value| value.strip_prefix("GoogleLogin auth=")).ok_or_else(unknown)?;
        holder(app, parts, token).await.map_err(IntoResponse::into_response)?.map(Self).ok_or_else(unknown)
    }
}

/// An unknown token must be told from a database that is down, or apps would sign their users out.
async fn holder(app: &App, parts: &Parts, token: &str) -> Reply<Option<User>> {
    match token_holder(app, parts, token).await {
        Err(problem) if problem.clone().into_response().status() == StatusCode::UNAUTHORIZED => Ok(None),
        outcome => outcome.map(Some),
    }
}
