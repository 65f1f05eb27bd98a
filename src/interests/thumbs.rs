//! Thumbs up and down.

use std::collections::HashSet;

use ranking::{Document, Thumb, Verdict};
use serde::Serialize;
use tokio::task::block_in_place;
use utoipa::ToSchema;

use super::Interests;
use super::embeddings::StoredEmbedding;
use super::model::Embedder;
use crate::db::{ArticleId, Connection, UserId};
use crate::{Result, from_row, params};

/// Only a person's latest thumbs teach, so taste can drift and a ranking's cost is bounded.
const TEACHING_THUMBS: i64 = 2000;
/// After a change of model, old thumbs are embedded again this many to a ranking.
const EMBEDDED_AT_ONCE: usize = 4;
const NEWEST_FIRST: &str = "FROM thumbs WHERE user_id = ?1 ORDER BY given DESC, article_id DESC LIMIT ?2";

#[derive(Serialize, ToSchema)]
pub struct GivenThumb {
    /// The article's id. The article itself may have been pruned.
    pub article: ArticleId,
    pub title: String,
    pub up: bool,
}
from_row!(GivenThumb { article, title, up });

/// The thumbs that still teach, newest first.
pub fn recent_thumbs(db: &Connection, user: UserId) -> Result<Vec<GivenThumb>> {
    db.all(&format!("SELECT article_id, title, up {NEWEST_FIRST}"), params![user, TEACHING_THUMBS])
}

pub(super) fn disliked(db: &Connection, user: UserId) -> Result<HashSet<ArticleId>> {
    Ok(HashSet::from_iter(
        db.all("SELECT article_id FROM thumbs WHERE user_id = ?1 AND NOT up", params![user])?,
    ))
}

impl Interests {
    /// Gives, changes or (with `None`) takes back a thumb. `NotFound` if the person has no such card.
    pub async fn thumb(&self, user: UserId, article: ArticleId, up: Option<bool>) -> Result<()> {
        let give = "INSERT INTO thumbs (user_id, article_id, up, given, title, summary, digest, vector)
                    SELECT c.user_id, a.id, ?3, ?4, a.title, a.summary, e.digest, e.vector
                    FROM cards c JOIN articles a ON a.id = c.article_id LEFT JOIN embeddings e ON e.article_id = a.id
                    WHERE c.user_id = ?1 AND c.article_id = ?2
                    ON CONFLICT (user_id, article_id) DO UPDATE SET up = ?3, given = ?4";
        let take_back = "DELETE FROM thumbs WHERE user_id = ?1 AND article_id = ?2";
        let has_card = "SELECT article_id FROM cards WHERE user_id = ?1 AND article_id = ?2";
        let change = self.change_taste(user, |tx| match up {
            Some(up) => tx.change(give, params![user, article, up, self.base.clock.now()]),
            None if tx.execute(take_back, params![user, article])? > 0 => Ok(()),
            None => tx.one::<ArticleId>(has_card, params![user, article]).map(drop),
        });
        change.await
    }

    pub async fn forget_thumbs(&self, user: UserId) -> Result<()> {
        self.change_taste(user, |tx| {
            tx.execute("DELETE FROM thumbs WHERE user_id = ?1", params![user]).map(drop)
        })
        .await
    }

    pub(super) async fn teaching_thumbs(
        &self,
        user: UserId,
        embedder: Option<&Embedder>,
    ) -> Result<Vec<Thumb>> {
        let sql = format!("SELECT article_id, title, summary, up, digest, vector {NEWEST_FIRST}");
        let rows: Vec<(ArticleId, String, String, bool, StoredEmbedding)> =
            self.base.db.read(|db| db.all(&sql, params![user, TEACHING_THUMBS])).await?;
        let (mut thumbs, mut fresh) = (Vec::new(), Vec::new());
        for (article, title, summary, up, stored) in rows {
            let mut document = Document::new(&title, &summary);
            if let Some(embedder) = embedder {
                document.embedding = stored.if_current(embedder, &document);
                if document.embedding.is_none() && fresh.len() < EMBEDDED_AT_ONCE {
                    document.embedding = block_in_place(|| embedder.embed(&[document.text()]))?.pop();
                    fresh.push((article, StoredEmbedding::of(embedder, &document)));
                }
            }
            thumbs.push(Thumb { document, verdict: if up { Verdict::Up } else { Verdict::Down } });
        }
        for (article, StoredEmbedding { digest, vector }) in fresh {
            let save = "UPDATE thumbs SET digest = ?3, vector = ?4 WHERE user_id = ?1 AND article_id = ?2";
            self.base.db.write(|tx| tx.execute(save, params![user, article, digest, vector])).await?;
        }
        Ok(thumbs)
    }
}
