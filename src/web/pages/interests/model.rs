//! The language model's state and its download, for admins.

use askama::Template;
use axum::Router;
use axum::extract::State;
use axum::response::Redirect;
use axum::routing::get;

use crate::app::App;
use crate::interests::model::{self, megabytes};
use crate::messages::Message;
use crate::web::page::{Page, render};
use crate::web::problem::Reply;
use crate::web::viewer::Admin;

const HERE: &str = "/admin/model";

pub fn routes() -> Router<App> {
    Router::new().route(HERE, get(show).post(download))
}

#[derive(Template)]
#[template(path = "interests/model.html")]
struct ModelPage {
    page: Page,
    name: Option<String>,
    state: model::State,
    can_download: bool,
    megabytes: Option<u64>,
    waiting: i64,
}

impl ModelPage {
    fn say_progress(&self, progress: &model::Progress) -> String {
        let message = Message::new("model-progress").with("done", megabytes(progress.done));
        self.page.say(&message.with("total", megabytes(progress.total)))
    }
}

async fn show(State(app): State<App>, _: Admin, page: Page) -> Reply {
    let model = &app.interests.model;
    render(&ModelPage {
        page,
        name: model.name(),
        state: model.state(),
        can_download: model.hub_name().is_some(),
        megabytes: app.interests.model_offer(),
        waiting: app.interests.backlog().await?,
    })
}

async fn download(State(app): State<App>, _: Admin) -> Reply<Redirect> {
    app.interests.request_model().await?;
    Ok(Redirect::to(HERE))
}
