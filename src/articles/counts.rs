//! Unread counts, kept per feed so that drawing a page never counts cards.
//!
//! Whatever changes a card counts its feed again, in the same transaction. Nothing adds or
//! subtracts, so a count cannot drift.

use std::collections::BTreeSet;

use crate::db::{FeedId, Transaction, UserId};
use crate::{Result, params};

/// True for the one row `c`, among twins, that a folder's view shows.
pub const FIRST_IN_FOLDER: &str = "(c.twins IS NULL OR NOT EXISTS (
    SELECT 1 FROM cards twin INDEXED BY cards_by_twins CROSS JOIN subscriptions theirs CROSS JOIN subscriptions ours
    WHERE twin.user_id = c.user_id AND twin.twins = c.twins AND NOT twin.muted
      AND (twin.arrived, twin.article_id) < (c.arrived, c.article_id)
      AND theirs.user_id = c.user_id AND theirs.feed_id = twin.feed_id
      AND ours.user_id = c.user_id AND ours.feed_id = c.feed_id AND ours.folder = theirs.folder))";

/// Call it after moving feeds between folders.
pub fn recount_all(tx: &Transaction, user: UserId) -> Result<()> {
    tx.execute("DELETE FROM unread_counts WHERE user_id = ?1", params![user])?;
    tx.execute(
        &format!(
            "INSERT INTO unread_counts (user_id, feed_id, in_feed, in_folder, overall)
             SELECT c.user_id, c.feed_id, {} GROUP BY c.user_id, c.feed_id",
            counting()
        ),
        params![user],
    )
    .map(drop)
}

pub(super) fn recount(tx: &Transaction, user: UserId, feeds: impl IntoIterator<Item = FeedId>) -> Result<()> {
    let sql = format!(
        "INSERT INTO unread_counts (user_id, feed_id, in_feed, in_folder, overall)
         SELECT ?1, ?2, {} AND c.feed_id = ?2 ON CONFLICT (user_id, feed_id)
         DO UPDATE SET in_feed = excluded.in_feed, in_folder = excluded.in_folder, overall = excluded.overall",
        counting()
    );
    BTreeSet::from_iter(feeds).into_iter().try_for_each(|feed| tx.change(&sql, params![user, feed]))
}

fn counting() -> String {
    format!(
        "COUNT(*), COUNT(*) FILTER (WHERE {FIRST_IN_FOLDER}), COUNT(*) FILTER (WHERE c.leads)
         FROM cards c INDEXED BY unread_by_feed WHERE c.user_id = ?1 AND NOT c.read AND c.subscribed AND NOT c.muted"
    )
}
