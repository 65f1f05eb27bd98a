//! Changing a card's marks, as a form or as JSON.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::Result;
use crate::app::App;
use crate::articles::marks::{self, Mark};
use crate::db::{ArticleId, UserId};
use crate::timeline::{self, Thumb};

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Marking {
    read: Option<bool>,
    starred: Option<bool>,
    thumb: Option<Thumb>,
}

impl Marking {
    pub async fn apply(&self, app: &App, user: UserId, article: ArticleId) -> Result<()> {
        let read = self.read.map(|read| if read { Mark::Read } else { Mark::Unread });
        let star = self.starred.map(|starred| if starred { Mark::Starred } else { Mark::Unstarred });
        let mark = app.base.db.write(|tx| {
            timeline::card(tx, user, article)?;
            read.into_iter().chain(star).try_for_each(|mark| marks::set(tx, user, &[article], mark))
        });
        mark.await?;
        match self.thumb {
            Some(Thumb::None) => app.interests.thumb(user, article, None).await,
            Some(thumb) => app.interests.thumb(user, article, Some(thumb == Thumb::Up)).await,
            None => Ok(()),
        }
    }
}
