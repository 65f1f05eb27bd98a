//! Interests, strictness, mutes, thumbs and the language model.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::articles::mutes::{self, Mute, MuteKind};
use crate::db::ArticleId;
use crate::interests::{self, Chosen, GivenThumb, Strictness, Taste, model};
use crate::web::problem::Reply;
use crate::web::viewer::{Admin, Caller};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_interests, add_interest))
        .routes(routes!(remove_interest))
        .routes(routes!(set_strictness))
        .routes(routes!(list_presets))
        .routes(routes!(list_mutes, add_mute, remove_mute))
        .routes(routes!(list_thumbs, forget_thumbs))
        .routes(routes!(take_back_thumb))
        .routes(routes!(model_state, download_model))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewInterest {
    /// In Japanese or English; a preset's name brings its example terms.
    phrase: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewStrictness {
    strictness: Strictness,
}

#[derive(Serialize, ToSchema)]
struct Preset {
    en: &'static str,
    ja: &'static str,
    terms: Vec<&'static str>,
}

/// Interests and strictness
#[utoipa::path(get, path = "/interests", responses((status = OK, description = "What decides \"For you\"", body = Taste)))]
async fn list_interests(State(app): State<App>, Caller(user): Caller) -> Reply<Json<Taste>> {
    Ok(Json(app.base.db.read(|db| interests::taste(db, user.id)).await?))
}

/// Add an interest
#[utoipa::path(post, path = "/interests", responses((status = CREATED, description = "Added, or there already", body = Chosen)))]
async fn add_interest(
    State(app): State<App>,
    Caller(user): Caller,
    Json(new): Json<NewInterest>,
) -> Reply<(StatusCode, Json<Chosen>)> {
    Ok((StatusCode::CREATED, Json(app.interests.add(user.id, &new.phrase).await?)))
}

/// Remove an interest
#[utoipa::path(delete, path = "/interests/{id}", params(("id" = i64, Path)), responses((status = NO_CONTENT, description = "Removed")))]
async fn remove_interest(
    State(app): State<App>,
    Caller(user): Caller,
    Path(id): Path<i64>,
) -> Reply<StatusCode> {
    done(app.interests.remove(user.id, id).await)
}

/// Set how strict "For you" is
#[utoipa::path(put, path = "/strictness", responses((status = NO_CONTENT, description = "Saved")))]
async fn set_strictness(
    State(app): State<App>,
    Caller(user): Caller,
    Json(new): Json<NewStrictness>,
) -> Reply<StatusCode> {
    done(app.interests.set_strictness(user.id, new.strictness).await)
}

/// Common interests to pick from
#[utoipa::path(get, path = "/presets", responses((status = OK, description = "The presets", body = Vec<Preset>)))]
async fn list_presets(_: Caller) -> Json<Vec<Preset>> {
    let preset = |preset: &ranking::Preset| Preset {
        en: preset.english,
        ja: preset.japanese,
        terms: preset.terms().collect(),
    };
    Json(ranking::Preset::all().iter().map(preset).collect())
}

/// Muted words and sites
#[utoipa::path(get, path = "/mutes", responses((status = OK, description = "The mutes", body = Vec<Mute>)))]
async fn list_mutes(State(app): State<App>, Caller(user): Caller) -> Reply<Json<Vec<Mute>>> {
    Ok(Json(app.base.db.read(|db| mutes::list(db, user.id)).await?))
}

/// Mute a word or a site in every view
#[utoipa::path(post, path = "/mutes", responses((status = NO_CONTENT, description = "Muted")))]
async fn add_mute(State(app): State<App>, Caller(user): Caller, Json(mute): Json<Mute>) -> Reply<StatusCode> {
    done(app.interests.mute(user.id, &mute).await)
}

/// Unmute a word or a site
#[utoipa::path(
    delete,
    path = "/mutes",
    params(("kind" = MuteKind, Query), ("text" = String, Query)),
    responses((status = NO_CONTENT, description = "Unmuted"))
)]
async fn remove_mute(
    State(app): State<App>,
    Caller(user): Caller,
    Query(mute): Query<Mute>,
) -> Reply<StatusCode> {
    done(app.interests.unmute(user.id, &mute).await)
}

/// The thumbs that teach "For you", newest first
#[utoipa::path(get, path = "/thumbs", responses((status = OK, description = "The thumbs", body = Vec<GivenThumb>)))]
async fn list_thumbs(State(app): State<App>, Caller(user): Caller) -> Reply<Json<Vec<GivenThumb>>> {
    Ok(Json(app.base.db.read(|db| interests::recent_thumbs(db, user.id)).await?))
}

/// Take back every thumb
#[utoipa::path(delete, path = "/thumbs", responses((status = NO_CONTENT, description = "Forgotten")))]
async fn forget_thumbs(State(app): State<App>, Caller(user): Caller) -> Reply<StatusCode> {
    done(app.interests.forget_thumbs(user.id).await)
}

/// Take back the thumb on an article, even one that has been pruned
#[utoipa::path(delete, path = "/thumbs/{id}", params(("id" = i64, Path)), responses((status = NO_CONTENT, description = "Taken back")))]
async fn take_back_thumb(
    State(app): State<App>,
    Caller(user): Caller,
    Path(id): Path<ArticleId>,
) -> Reply<StatusCode> {
    done(app.interests.thumb(user.id, id, None).await)
}

/// The language model on this node (admins)
#[utoipa::path(get, path = "/model", responses((status = OK, description = "Its state", body = model::State)))]
async fn model_state(State(app): State<App>, _: Admin) -> Json<model::State> {
    Json(app.interests.model.state())
}

/// Download the language model in the background (admins)
#[utoipa::path(post, path = "/model", responses((status = ACCEPTED, description = "Its state", body = model::State)))]
async fn download_model(State(app): State<App>, _: Admin) -> Reply<(StatusCode, Json<model::State>)> {
    app.interests.request_model().await?;
    Ok((StatusCode::ACCEPTED, Json(app.interests.model.state())))
}

fn done(outcome: crate::Result<()>) -> Reply<StatusCode> {
    Ok(outcome.map(|()| StatusCode::NO_CONTENT)?)
}
