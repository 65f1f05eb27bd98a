//! People, invitations and the login guard, for admins.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::accounts::pressure::{Pressure, Unblock};
use crate::accounts::{Invitation, Person, PersonChange};
use crate::app::App;
use crate::db::UserId;
use crate::web::problem::Reply;
use crate::web::viewer::Admin;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_people))
        .routes(routes!(change_person, remove_person))
        .routes(routes!(invite))
        .routes(routes!(withdraw_invitation))
        .routes(routes!(guard_pressure))
        .routes(routes!(unblock))
}

#[derive(Serialize, ToSchema)]
struct People {
    people: Vec<Person>,
    invitations: Vec<Invitation>,
}

#[derive(Serialize, ToSchema)]
struct InvitationLink {
    /// A path on this server that works once, within a week. Shown only now.
    path: String,
}

/// Every account, and the open invitations.
#[utoipa::path(get, path = "/admin/people", responses((status = 200, body = People)))]
async fn list_people(State(app): State<App>, _: Admin) -> Reply<Json<People>> {
    Ok(Json(People { people: app.accounts.people().await?, invitations: app.accounts.invitations().await? }))
}

/// Changes someone else's role, or disables them.
#[utoipa::path(patch, path = "/admin/people/{id}", params(("id" = i64, Path)), responses((status = 204)))]
async fn change_person(
    State(app): State<App>,
    Admin(admin): Admin,
    Path(id): Path<UserId>,
    Json(change): Json<PersonChange>,
) -> Reply<StatusCode> {
    app.accounts.change_person(&admin, id, &change).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Deletes someone else's account, with their subscriptions, marks and interests.
#[utoipa::path(delete, path = "/admin/people/{id}", params(("id" = i64, Path)), responses((status = 204)))]
async fn remove_person(
    State(app): State<App>,
    Admin(admin): Admin,
    Path(id): Path<UserId>,
) -> Reply<StatusCode> {
    app.accounts.remove_person(&admin, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Makes an invitation link.
#[utoipa::path(post, path = "/admin/invitations", responses((status = 201, body = InvitationLink)))]
async fn invite(State(app): State<App>, Admin(admin): Admin) -> Reply<(StatusCode, Json<InvitationLink>)> {
    Ok((StatusCode::CREATED, Json(InvitationLink { path: app.accounts.invite(&admin).await? })))
}

/// Withdraws an invitation.
#[utoipa::path(delete, path = "/admin/invitations/{id}", params(("id" = i64, Path)), responses((status = 204)))]
async fn withdraw_invitation(State(app): State<App>, _: Admin, Path(id): Path<i64>) -> Reply<StatusCode> {
    app.accounts.withdraw_invitation(id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The login guard's decisions by hour, and the accounts under pressure.
#[utoipa::path(get, path = "/admin/guard", responses((status = 200, body = Pressure)))]
async fn guard_pressure(State(app): State<App>, _: Admin) -> Reply<Json<Pressure>> {
    Ok(Json(app.accounts.pressure().await?))
}

/// Clears counters of the login guard.
#[utoipa::path(post, path = "/admin/guard/unblock", responses((status = 204)))]
async fn unblock(State(app): State<App>, _: Admin, Json(target): Json<Unblock>) -> Reply<StatusCode> {
    app.accounts.unblock(&target).await?;
    Ok(StatusCode::NO_CONTENT)
}
