//! Read marks and stars. A mark on a card is a mark on all its twins.

use super::twins::with_twins;
use super::{cards, counts};
use crate::db::{ArticleId, FeedId, Transaction, UserId, id_list};
use crate::{Result, params};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Read,
    Unread,
    Starred,
    Unstarred,
}

/// One "mark all read", by which it can be undone.
#[derive(Clone, Copy, Debug, serde::Serialize, utoipa::ToSchema)]
pub struct Sweep {
    pub id: i64,
    /// How many cards it marked.
    pub count: usize,
}

/// Articles for which the person has no card are passed over.
pub fn set(tx: &Transaction, user: UserId, articles: &[ArticleId], mark: Mark) -> Result<()> {
    let change = match mark {
        Mark::Read => "read = TRUE, sweep = ?3",
        Mark::Unread => "read = FALSE, sweep = ?3",
        Mark::Starred => "starred = TRUE, sweep = COALESCE(sweep, ?3)",
        Mark::Unstarred => "starred = FALSE, sweep = COALESCE(sweep, ?3)",
    };
    update(tx, user, articles, change, None)
}

/// Marks these unread cards read.
pub fn sweep(tx: &Transaction, user: UserId, articles: &[ArticleId]) -> Result<Sweep> {
    let id = cards::next_tick(tx)?;
    update(tx, user, articles, "read = TRUE, sweep = ?3", Some(id))?;
    Ok(Sweep { id, count: articles.len() })
}

/// Makes unread what the sweep marked, unless the person has marked it themselves since.
pub fn undo_sweep(tx: &Transaction, user: UserId, sweep: i64) -> Result<()> {
    let swept =
        tx.all("SELECT article_id FROM cards WHERE user_id = ?1 AND sweep = ?2", params![user, sweep])?;
    set(tx, user, &swept, Mark::Unread)
}

fn update(
    tx: &Transaction,
    user: UserId,
    articles: &[ArticleId],
    change: &str,
    sweep: Option<i64>,
) -> Result<()> {
    let sql = format!(
        "UPDATE cards SET {change} WHERE user_id = ?1 AND article_id IN (SELECT value FROM json_each(?2))
         RETURNING feed_id"
    );
    let feeds: Vec<FeedId> = tx.all(&sql, params![user, id_list(with_twins(tx, user, articles)?), sweep])?;
    counts::recount(tx, user, feeds)
}
