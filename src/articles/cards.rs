//! Giving people their cards, and taking them back.
//!
//! One URL from several of a person's feeds is one card: its rows are *twins*, and one of them *leads*.

use super::{counts, mutes};
use crate::db::{ArticleId, Connection, FeedId, Transaction, UserId, id_list};
use crate::{Result, params};

/// The moment of the latest arrival, on a count that never goes back.
pub fn last_tick(db: &Connection) -> Result<i64> {
    db.one("SELECT tick FROM deployment", params![])
}

pub(super) fn next_tick(tx: &Transaction) -> Result<i64> {
    tx.one("UPDATE deployment SET tick = tick + 1 RETURNING tick", params![])
}

/// Gives a new subscriber the stored articles that the feed still lists. Call it after adding the subscription.
pub fn subscribe(tx: &Transaction, user: UserId, feed: FeedId) -> Result<()> {
    let kept: Vec<Option<i64>> = tx.all(
        "UPDATE cards SET subscribed = TRUE WHERE user_id = ?1 AND feed_id = ?2 AND NOT subscribed RETURNING twins",
        params![user, feed],
    )?;
    deal(tx, user, feed, ArticleId(0), next_tick(tx)?)?;
    if kept.is_empty() { Ok(()) } else { settle(tx, user, kept) }
}

/// Takes back the feed's cards, except starred ones. Call it after removing the subscription.
pub fn unsubscribe(tx: &Transaction, user: UserId, feed: FeedId) -> Result<()> {
    let mut twins: Vec<Option<i64>> = tx.all(
        "DELETE FROM cards WHERE user_id = ?1 AND feed_id = ?2 AND NOT starred RETURNING twins",
        params![user, feed],
    )?;
    twins.extend(tx.all::<Option<i64>>(
        "UPDATE cards SET subscribed = FALSE WHERE user_id = ?1 AND feed_id = ?2 RETURNING twins",
        params![user, feed],
    )?);
    settle(tx, user, twins)
}

pub(super) fn deal_to_subscribers(tx: &Transaction, feed: FeedId, first: ArticleId) -> Result<()> {
    let tick = next_tick(tx)?;
    let subscribers = tx.all("SELECT user_id FROM subscriptions WHERE feed_id = ?1", params![feed])?;
    subscribers.into_iter().try_for_each(|user| deal(tx, user, feed, first, tick))
}

/// For an article whose link has changed: it must not go on standing for another feed's article.
pub(super) fn part_from_twins(tx: &Transaction, article: ArticleId) -> Result<()> {
    let sql = "SELECT user_id, twins FROM cards WHERE article_id = ?1 AND twins IS NOT NULL";
    let holders: Vec<(UserId, i64)> = tx.all(sql, params![article])?;
    tx.execute("UPDATE cards SET twins = NULL, leads = TRUE WHERE article_id = ?1", params![article])?;
    holders.into_iter().try_for_each(|(user, twins)| settle(tx, user, [Some(twins)]))
}

/// After rows have left: lets each of these sets of twins be led by its oldest row from a feed still
/// followed, and counts again.
pub(super) fn settle(
    tx: &Transaction,
    user: UserId,
    twins: impl IntoIterator<Item = Option<i64>>,
) -> Result<()> {
    tx.execute(
        "UPDATE cards SET leads = (article_id = (
             SELECT twin.article_id FROM cards twin WHERE twin.user_id = ?1 AND twin.twins = cards.twins
             ORDER BY twin.subscribed DESC, twin.article_id LIMIT 1))
         WHERE user_id = ?1 AND twins IN (SELECT value FROM json_each(?2))",
        params![user, id_list(twins.into_iter().flatten())],
    )?;
    counts::recount_all(tx, user)
}

fn deal(tx: &Transaction, user: UserId, feed: FeedId, first: ArticleId, tick: i64) -> Result<()> {
    let dealt: Vec<ArticleId> = tx.all(
        "INSERT INTO cards (user_id, article_id, feed_id, published, arrived)
         SELECT ?1, a.id, a.feed_id, a.published, ?4 FROM sightings s CROSS JOIN articles a
         WHERE s.feed_id = ?2 AND s.article_id >= ?3 AND s.unlisted IS NULL AND a.id = s.article_id
         ON CONFLICT DO NOTHING RETURNING article_id",
        params![user, feed, first, tick],
    )?;
    mutes::apply_to(tx, user, &dealt)?;
    // One row per link: cards never merge within a feed.
    let carried_elsewhere: Vec<(i64, ArticleId)> = tx.all(
        "SELECT * FROM (SELECT link_key, MIN(id) FROM articles
                        WHERE id IN (SELECT value FROM json_each(?1)) GROUP BY link_key) AS dealt
         WHERE EXISTS (SELECT 1 FROM articles other WHERE other.link_key = dealt.link_key AND other.feed_id <> ?2)",
        params![id_list(&dealt), feed],
    )?;
    let mut changed = vec![feed];
    for (link, article) in carried_elsewhere {
        changed.extend(join_twins(tx, user, feed, article, link)?);
    }
    counts::recount(tx, user, changed)
}

/// Returns the feeds of the twins that it joined.
fn join_twins(
    tx: &Transaction,
    user: UserId,
    feed: FeedId,
    article: ArticleId,
    link: i64,
) -> Result<Vec<FeedId>> {
    let lead: Option<(ArticleId, Option<i64>, bool, bool, bool)> = tx.optional(
        "SELECT c.article_id, c.twins, c.subscribed, c.read, c.starred FROM articles a CROSS JOIN cards c
         WHERE a.link_key = ?3 AND a.feed_id <> ?2 AND c.user_id = ?1 AND c.article_id = a.id AND c.leads
           AND NOT EXISTS (SELECT 1 FROM cards own WHERE own.user_id = ?1 AND own.twins = c.twins AND own.feed_id = ?2)
         LIMIT 1",
        params![user, feed, link],
    )?;
    let Some((lead, twins, subscribed, read, starred)) = lead else { return Ok(Vec::new()) };
    let twins = twins.map_or_else(|| next_tick(tx), Ok)?;
    let leader = if subscribed { lead } else { article };
    tx.execute(
        "UPDATE cards SET twins = ?4, leads = (article_id = ?5), read = ?6, starred = ?7
         WHERE user_id = ?1 AND article_id IN (?2, ?3)",
        params![user, lead, article, twins, leader, read, starred],
    )?;
    tx.all("SELECT feed_id FROM cards WHERE user_id = ?1 AND twins = ?2", params![user, twins])
}
