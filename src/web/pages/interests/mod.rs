//! A person's interests, strictness, mutes and thumbs.

mod model;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Form, Router};
use ranking::Preset;
use serde::Deserialize;

use crate::app::App;
use crate::articles::mutes::{self, Mute, MuteKind};
use crate::db::ArticleId;
use crate::interests::{self, GivenThumb, Strictness, Taste};
use crate::messages::{Language, Message};
use crate::web::page::{Page, redirect_saying, render};
use crate::web::problem::Reply;
use crate::web::viewer::SignedIn;
use crate::{Error, Result};

const HERE: &str = "/interests";
const SHOWN_THUMBS: usize = 20;

pub fn routes() -> Router<App> {
    Router::new()
        .route(HERE, get(show).post(add))
        .route("/interests/{id}/remove", post(remove))
        .route("/interests/strictness", post(set_strictness))
        .route("/mutes", post(mute))
        .route("/mutes/remove", post(unmute))
        .route("/thumbs/{id}/remove", post(take_back_thumb))
        .route("/thumbs/remove", post(forget_thumbs))
        .merge(model::routes())
}

#[derive(Template)]
#[template(path = "interests/interests.html")]
struct InterestsPage {
    page: Page,
    taste: Taste,
    mutes: Vec<Mute>,
    thumbs: Vec<GivenThumb>,
    typed: Typed,
    refusal: Option<Message>,
}

/// What a refused form held.
#[derive(Default)]
struct Typed {
    phrases: String,
    presets: Vec<String>,
    mute: Option<Mute>,
}

#[derive(Deserialize)]
struct StrictnessForm {
    strictness: Strictness,
}

impl InterestsPage {
    /// The name and some example terms of each preset that is not yet an interest.
    fn presets(&self) -> Vec<(&'static str, String)> {
        let is_taken = |name| self.taste.interests.iter().any(|chosen| chosen.phrase == name);
        let offered =
            Preset::all().iter().filter(|preset| !is_taken(preset.english) && !is_taken(preset.japanese));
        let name = |preset: &Preset| {
            if self.page.language == Language::Japanese { preset.japanese } else { preset.english }
        };
        offered.map(|preset| (name(preset), preset.terms().take(4).collect::<Vec<_>>().join(", "))).collect()
    }

    fn was_ticked(&self, preset: &str) -> bool {
        self.typed.presets.iter().any(|ticked| ticked == preset)
    }

    fn mute_kinds(&self) -> [(&'static str, bool); 2] {
        let typed = self.typed.mute.as_ref().map(|mute| mute.kind);
        [MuteKind::Word, MuteKind::Site].map(|kind| (kind.name(), typed == Some(kind)))
    }
}

async fn show(State(app): State<App>, page: Page) -> Reply {
    draw(&app, page, Typed::default(), None).await
}

/// Takes `phrases`, separated by commas, and any number of `preset` fields.
async fn add(State(app): State<App>, page: Page, Form(fields): Form<Vec<(String, String)>>) -> Reply {
    let values =
        |wanted| fields.iter().filter(move |(name, _)| name == wanted).map(|(_, value)| value.as_str());
    let typed = values("phrases").flat_map(|phrases| phrases.split([',', '、', '，', '\n']));
    let phrases: Vec<&str> =
        typed.filter(|phrase| !phrase.trim().is_empty()).chain(values("preset")).collect();
    let outcome = if phrases.is_empty() {
        Err(Message::new("interests-none-given").into())
    } else {
        app.interests.add_all(page.user().id, &phrases).await
    };
    let typed = Typed {
        phrases: values("phrases").collect(),
        presets: values("preset").map(str::to_owned).collect(),
        mute: None,
    };
    answer(&app, page, typed, outcome).await
}

async fn remove(State(app): State<App>, SignedIn(user): SignedIn, Path(id): Path<i64>) -> Reply {
    saved(&app, app.interests.remove(user.id, id).await)
}

async fn set_strictness(
    State(app): State<App>,
    SignedIn(user): SignedIn,
    Form(form): Form<StrictnessForm>,
) -> Reply {
    saved(&app, app.interests.set_strictness(user.id, form.strictness).await)
}

async fn mute(State(app): State<App>, page: Page, Form(mute): Form<Mute>) -> Reply {
    let outcome = app.interests.mute(page.user().id, &mute).await;
    answer(&app, page, Typed { mute: Some(mute), ..Typed::default() }, outcome).await
}

async fn unmute(State(app): State<App>, SignedIn(user): SignedIn, Form(mute): Form<Mute>) -> Reply {
    saved(&app, app.interests.unmute(user.id, &mute).await)
}

async fn take_back_thumb(
    State(app): State<App>,
    SignedIn(user): SignedIn,
    Path(id): Path<ArticleId>,
) -> Reply {
    saved(&app, app.interests.thumb(user.id, id, None).await)
}

async fn forget_thumbs(State(app): State<App>, SignedIn(user): SignedIn) -> Reply {
    saved(&app, app.interests.forget_thumbs(user.id).await)
}

async fn answer(app: &App, page: Page, typed: Typed, outcome: Result<()>) -> Reply {
    match outcome {
        Err(Error::Invalid(refusal)) => {
            Ok((StatusCode::BAD_REQUEST, draw(app, page, typed, Some(refusal)).await?).into_response())
        }
        outcome => saved(app, outcome),
    }
}

fn saved(app: &App, outcome: Result<()>) -> Reply {
    outcome?;
    Ok(redirect_saying(app, HERE, Message::new("interests-saved")))
}

async fn draw(app: &App, page: Page, typed: Typed, refusal: Option<Message>) -> Reply {
    let user = page.user().id;
    let facts = app.base.db.read(|db| {
        Ok((interests::taste(db, user)?, mutes::list(db, user)?, interests::recent_thumbs(db, user)?))
    });
    let (taste, mutes, mut thumbs) = facts.await?;
    thumbs.truncate(SHOWN_THUMBS);
    render(&InterestsPage { page, taste, mutes, thumbs, typed, refusal })
}
