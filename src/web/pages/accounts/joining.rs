//! The set-up link and invitations.

use axum::Router;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use axum::routing::get;

use super::form::{Field, FormPage, Posted};
use super::secrets::SecretsPage;
use super::sign_in;
use crate::accounts::{Denied, Refusal, Role};
use crate::app::App;
use crate::web::page::{Page, PublicPage, render};
use crate::web::problem::Reply;
use crate::web::viewer;

pub fn routes() -> Router<App> {
    Router::new().route("/setup/{code}", get(show).post(join)).route("/join/{code}", get(show).post(join))
}

fn form(app: &App, page: Page, role: Role, name: String, is_ticked: bool) -> FormPage {
    let mut fields = vec![Field::Name(name), Field::NewPassword("password")];
    let offer = app.interests.model_offer().filter(|_| role == Role::Admin);
    fields.extend(offer.map(|megabytes| Field::ModelDownload { megabytes, is_ticked }));
    let action = page.uri.path().to_owned();
    FormPage::new(page, if role == Role::Admin { "setup" } else { "join" }, &action, fields)
}

async fn show(State(app): State<App>, PublicPage(page): PublicPage, Path(code): Path<String>) -> Reply {
    match app.accounts.offered_role(&code).await? {
        Some(role) => render(&form(&app, page, role, String::new(), true)),
        None => sign_in::password_form(page, String::new()).deny(Denied::Refused(Refusal::InvalidCode)),
    }
}

async fn join(
    State(app): State<App>,
    Path(code): Path<String>,
    Posted { page, visitor, typed }: Posted,
) -> Reply {
    let Some(role) = app.accounts.offered_role(&code).await? else {
        let refusal = app.accounts.charge_invalid_code(visitor.address).await;
        return sign_in::password_form(page, String::new()).deny(Denied::Refused(refusal));
    };
    let wants_model = role == Role::Admin && typed.model.is_some();
    let (account, entry) = match app.accounts.join(&code, &typed.name, &typed.password, &visitor).await {
        Ok(joined) => joined,
        Err(denied) => return form(&app, page, role, typed.name, wants_model).deny(denied),
    };
    // The recovery codes are shown only now, so nothing else may fail this page.
    if wants_model && let Err(error) = app.interests.request_model().await {
        tracing::error!("the language model was not requested: {error}");
    }
    let codes = SecretsPage { page, name: "codes", secrets: account.recovery_codes, onward: "/" };
    Ok((viewer::entry_cookies(&app, &entry), render(&codes)?).into_response())
}
