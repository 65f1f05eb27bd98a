//! Unread counts, kept per feed and summed per folder, so that drawing a page counts nothing.
//!
//! Whatever changes a card or a subscription counts its feed again, in the same transaction.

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
    let (count, add) = (count_feeds(""), add_to_folders('+', ""));
    let steps = [
        "DELETE FROM unread_counts WHERE user_id = ?1",
        "DELETE FROM folder_counts WHERE user_id = ?1",
        &count,
        &add,
    ];
    steps.into_iter().try_for_each(|sql| tx.execute(sql, params![user]).map(drop))
}

pub(super) fn recount(tx: &Transaction, user: UserId, feeds: impl IntoIterator<Item = FeedId>) -> Result<()> {
    const ONE: &str = "AND s.feed_id = ?2";
    let steps = [add_to_folders('-', ONE), count_feeds(ONE), add_to_folders('+', ONE)];
    let recount = |feed| steps.iter().try_for_each(|sql| tx.execute(sql, params![user, feed]).map(drop));
    BTreeSet::from_iter(feeds).into_iter().try_for_each(recount)
}

/// `only` narrows the person's subscriptions `s`.
fn count_feeds(only: &str) -> String {
    format!(
        "INSERT INTO unread_counts (user_id, feed_id, in_feed, in_folder, overall)
         SELECT s.user_id, s.feed_id, COUNT(c.article_id), COUNT(c.article_id) FILTER (WHERE {FIRST_IN_FOLDER}),
                COUNT(c.article_id) FILTER (WHERE c.leads)
         FROM subscriptions s LEFT JOIN cards c INDEXED BY unread_by_feed
           ON c.user_id = s.user_id AND c.feed_id = s.feed_id AND NOT c.read AND NOT c.muted
         WHERE s.user_id = ?1 {only} GROUP BY s.user_id, s.feed_id ON CONFLICT (user_id, feed_id)
         DO UPDATE SET in_feed = excluded.in_feed, in_folder = excluded.in_folder, overall = excluded.overall"
    )
}

fn add_to_folders(sign: char, only: &str) -> String {
    format!(
        "INSERT INTO folder_counts (user_id, folder, feeds, in_folder, overall)
         SELECT s.user_id, s.folder, {sign}COUNT(*), {sign}SUM(u.in_folder), {sign}SUM(u.overall)
         FROM subscriptions s JOIN unread_counts u ON u.user_id = s.user_id AND u.feed_id = s.feed_id
         WHERE s.user_id = ?1 {only} GROUP BY s.user_id, s.folder ON CONFLICT (user_id, folder)
         DO UPDATE SET feeds = folder_counts.feeds + excluded.feeds, overall = folder_counts.overall + excluded.overall,
                       in_folder = folder_counts.in_folder + excluded.in_folder"
    )
}
