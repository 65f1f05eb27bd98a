//! Giving people their cards, and taking them back.

use std::collections::BTreeMap;

use super::{counts, mutes, twins};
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
    if !tx.one::<bool>("SELECT EXISTS (SELECT 1 FROM articles WHERE feed_id = ?1)", params![feed])? {
        return counts::recount(tx, user, [feed]);
    }
    let kept: Vec<Option<i64>> = tx.all(
        "UPDATE cards INDEXED BY cards_by_feed SET subscribed = TRUE
         WHERE user_id = ?1 AND feed_id = ?2 AND NOT subscribed RETURNING twins",
        params![user, feed],
    )?;
    let listed = "SELECT article_id FROM sightings WHERE feed_id = ?1 AND unlisted IS NULL";
    deal(tx, user, feed, &tx.all(listed, params![feed])?, next_tick(tx)?)?;
    if kept.is_empty() { Ok(()) } else { settle(tx, user, kept) }
}

/// Takes back the feed's cards, except starred ones. Call it after removing the subscription.
pub fn unsubscribe(tx: &Transaction, user: UserId, feed: FeedId) -> Result<()> {
    let mut sets: Vec<Option<i64>> = tx.all(
        "DELETE FROM cards INDEXED BY cards_by_feed WHERE user_id = ?1 AND feed_id = ?2 AND NOT starred RETURNING twins",
        params![user, feed],
    )?;
    sets.extend(tx.all::<Option<i64>>(
        "UPDATE cards INDEXED BY cards_by_feed SET subscribed = FALSE WHERE user_id = ?1 AND feed_id = ?2 RETURNING twins",
        params![user, feed],
    )?);
    settle(tx, user, sets)
}

/// Subscribers who have one of these already keep it as it is.
pub(super) fn deal_to_subscribers(tx: &Transaction, feed: FeedId, articles: &[ArticleId]) -> Result<()> {
    if articles.is_empty() {
        return Ok(());
    }
    let tick = next_tick(tx)?;
    let subscribers = tx.all("SELECT user_id FROM subscriptions WHERE feed_id = ?1", params![feed])?;
    subscribers.into_iter().try_for_each(|user| deal(tx, user, feed, articles, tick))
}

/// Judges the cards of `edited` articles again. One whose link has `moved` must not go on standing for
/// another feed's article.
pub(super) fn follow_edits(
    tx: &Transaction,
    feed: FeedId,
    edited: &[ArticleId],
    moved: &[ArticleId],
) -> Result<()> {
    if edited.is_empty() {
        return Ok(());
    }
    let sql = "SELECT user_id, twins FROM cards WHERE article_id IN (SELECT value FROM json_each(?1))";
    for (user, mut sets) in by_holder(tx.all(sql, params![id_list(edited)])?) {
        mutes::apply_to(tx, user, edited)?;
        twins::part(tx, user, moved)?;
        sets.extend(twins::join(tx, user, feed, moved)?);
        counts::recount(tx, user, twins::elect(tx, user, sets)?.into_iter().chain([feed]))?;
    }
    Ok(())
}

/// After any change to a person's rows, given the sets of twins that they were in.
pub(super) fn settle(
    tx: &Transaction,
    user: UserId,
    sets: impl IntoIterator<Item = Option<i64>>,
) -> Result<()> {
    twins::elect(tx, user, sets)?;
    counts::recount_all(tx, user)
}

pub(super) fn by_holder(rows: Vec<(UserId, Option<i64>)>) -> BTreeMap<UserId, Vec<Option<i64>>> {
    let mut holders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (user, set) in rows {
        holders.entry(user).or_default().push(set);
    }
    holders
}

fn deal(tx: &Transaction, user: UserId, feed: FeedId, articles: &[ArticleId], tick: i64) -> Result<()> {
    let dealt: Vec<ArticleId> = tx.all(
        "INSERT INTO cards (user_id, article_id, feed_id, published, arrived)
         SELECT ?1, id, feed_id, published, ?3 FROM articles WHERE id IN (SELECT value FROM json_each(?2))
         ON CONFLICT DO NOTHING RETURNING article_id",
        params![user, id_list(articles), tick],
    )?;
    mutes::apply_to(tx, user, &dealt)?;
    let sets = twins::join(tx, user, feed, &dealt)?;
    counts::recount(tx, user, twins::elect(tx, user, sets)?.into_iter().chain([feed]))
}
