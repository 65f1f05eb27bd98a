//! One article.

use askama::Template;
use axum::Router;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::routing::get;

use crate::app::App;
use crate::articles::marks::{self, Mark};
use crate::db::ArticleId;
use crate::timeline::{Card, Menu, Thumb};
use crate::web::opened::{self, Opened};
use crate::web::page::{Back, FEEDS_IN_MENU, Page, PublicPage, render};
use crate::web::problem::Reply;
use crate::web::viewer::SignedIn;

pub fn routes() -> Router<App> {
    Router::new().route("/articles/{id}", get(show))
}

#[derive(Template)]
#[template(path = "article.html")]
struct ArticlePage {
    page: Page,
    card: Card,
    html: String,
}

async fn show(
    State(app): State<App>,
    SignedIn(user): SignedIn,
    PublicPage(page): PublicPage,
    Path(id): Path<ArticleId>,
    Back(from): Back,
    headers: HeaderMap,
) -> Reply {
    let Opened { mut card, html } = opened::open(&app, user.id, id).await?;
    // Opening it reads it. Not so a prefetch, another site's link, or coming back from its own "mark unread".
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site");
    if !card.read && !is_foreign && !headers.contains_key("sec-purpose") && from != page.uri.path() {
        app.base.db.write(|tx| marks::set(tx, user.id, &[id], Mark::Read)).await?;
        card.read = true;
    }
    let menu = app.base.db.read(|db| Menu::brief(db, user.id, None, FEEDS_IN_MENU)).await?;
    render(&ArticlePage { page: page.signed_in(user, menu), card, html })
}
