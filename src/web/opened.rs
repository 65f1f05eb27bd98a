//! An article with its content, ready to show.

use crate::Result;
use crate::app::App;
use crate::articles::body;
use crate::articles::sanitize::sanitize;
use crate::db::{ArticleId, UserId};
use crate::timeline::{self, Card};

pub struct Opened {
    pub card: Card,
    /// Safe to put in a page as it is.
    pub html: String,
}

pub async fn open(app: &App, user: UserId, article: ArticleId) -> Result<Opened> {
    let (card, body) =
        app.base.db.read(|db| Ok((timeline::card(db, user, article)?, body::load(db, article)?))).await?;
    let html = tokio::task::block_in_place(|| sanitize(body, app.thumbnails.image_paths(article)));
    Ok(Opened { card, html })
}
