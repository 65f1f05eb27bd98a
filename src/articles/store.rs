//! Storing the entries of one fetched document.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::OnceLock;

use feed_parser::{Entry, plain_text};
use url::Url;

use super::identity::{Keys, recognize};
use super::{body, cards, links, search, text};
use crate::clock::UnixTime;
use crate::db::{ArticleId, Connection, FeedId, Transaction, id_list, terms};
use crate::{Result, from_row, params};

/// In columns: a Japanese character takes two.
const TITLE_WIDTH: usize = 1000;
const STAND_IN_TITLE_WIDTH: usize = 90;
const SUMMARY_WIDTH: usize = 220;
const AUTHOR_WIDTH: usize = 200;

/// A document's entries on their way into the database.
///
/// Make it, call [`Batch::prepare`] if others may be waiting to write, then [`Batch::store`].
pub struct Batch(Vec<Item>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stored {
    pub added: usize,
    pub edited: usize,
}

/// The contents that a feed's articles had when [`Batch::known_contents`] looked.
#[derive(Default)]
pub struct KnownContents(HashSet<i64>);

struct Item {
    entry: Entry,
    keys: Keys,
    prepared: OnceLock<Prepared>,
}

struct Prepared {
    title: String,
    summary: String,
    author: Option<String>,
    terms: String,
    html: Vec<u8>,
}

struct Sighting {
    article: ArticleId,
    keys: Keys,
    unlisted: Option<UnixTime>,
}
from_row!(Sighting { article, keys, unlisted });

impl Batch {
    pub fn new(entries: Vec<Entry>) -> Self {
        let items = entries.into_iter().map(|mut entry| {
            entry.url = entry.url.map(links::without_tracking);
            Item { keys: Keys::of(&entry), entry, prepared: OnceLock::new() }
        });
        let mut listed = HashSet::new();
        Self(items.filter(|item| listed.insert(item.keys.exactly())).collect())
    }

    pub fn known_contents(db: &Connection, feed: FeedId) -> Result<KnownContents> {
        let sql = "SELECT content_key FROM sightings WHERE feed_id = ?1 AND unlisted IS NULL";
        Ok(KnownContents(db.all(sql, params![feed])?.into_iter().collect()))
    }

    /// Does the costly part, compressing and splitting into terms, for entries that look new.
    pub fn prepare(&self, known: &KnownContents) {
        for item in self.0.iter().filter(|item| !known.0.contains(&item.keys.content)) {
            item.prepared();
        }
    }

    /// Adds what is new, updates what was edited, and deals cards to the feed's subscribers.
    pub fn store(&self, tx: &Transaction, feed: FeedId, now: UnixTime) -> Result<Stored> {
        let sightings: Vec<Sighting> = tx.all(
            "SELECT article_id, guid_key, link_key, title_key, content_key, unlisted
             FROM sightings WHERE feed_id = ?1 ORDER BY article_id",
            params![feed],
        )?;
        let entries: Vec<_> = self.0.iter().map(|item| item.keys).collect();
        let places = recognize(&entries, &sightings.iter().map(|seen| seen.keys).collect::<Vec<_>>());

        let (mut added, mut edited, mut moved, mut relisted) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        // Feeds list the newest first. Backwards, ids keep that order among entries of one date.
        for (item, place) in self.0.iter().zip(&places).rev() {
            let Some(seen) = place.map(|place| &sightings[place]) else {
                added.push((item.insert(tx, feed, now)?, item));
                continue;
            };
            relisted.extend(seen.unlisted.map(|_| seen.article));
            if (seen.keys != item.keys || seen.unlisted.is_some()) && item.update(tx, feed, seen)? {
                edited.push((seen.article, item));
                moved.extend((seen.keys.link != item.keys.link).then_some(seen.article));
            }
        }
        note_departures(tx, feed, &sightings, &places, now)?;
        let ids =
            |items: &[(ArticleId, &Item)]| items.iter().map(|(article, _)| *article).collect::<Vec<_>>();
        cards::follow_edits(tx, feed, &ids(&edited), &moved)?;
        cards::deal_to_subscribers(tx, feed, &[ids(&added), unstarred(tx, relisted)?].concat())?;
        // Last and together: FTS5 writes out a segment whenever another statement comes between.
        for (article, item) in edited.iter().chain(&added) {
            terms::add(tx, *article, &item.prepared().terms)?;
        }
        Ok(Stored { added: added.len(), edited: edited.len() })
    }
}

impl Item {
    fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| {
            let Entry { title, summary, content, author, url, .. } = &self.entry;
            let (mut html, mut body) = (Cow::from(content), plain_text(content));
            let own_summary = summary.as_deref().map(plain_text).filter(|summary| !summary.is_empty());
            let short = text::shorten(own_summary.as_deref().unwrap_or(&body), SUMMARY_WIDTH);
            // A summary that a card cuts, and that is no excerpt, opens the body so that none of it is lost.
            if let Some((summary, whole)) = summary.as_ref().zip(own_summary)
                && whole != short
                && !body.contains(short.trim_end_matches('…'))
            {
                (html, body) = (format!("<div>{summary}</div>{content}").into(), format!("{whole} {body}"));
            }
            let summary = short;
            let title = match (title.as_str(), summary.as_str()) {
                ("", "") => text::shorten(url.as_ref().map_or("…", Url::as_str), STAND_IN_TITLE_WIDTH),
                ("", summary) => text::shorten(summary, STAND_IN_TITLE_WIDTH),
                (title, _) => text::shorten(title, TITLE_WIDTH),
            };
            let terms = search::terms([&title, &summary, &body]);
            let author = author.as_deref().map(|author| text::shorten(author, AUTHOR_WIDTH));
            Prepared { title, summary, author, terms, html: body::compress(&html) }
        })
    }

    fn insert(&self, tx: &Transaction, feed: FeedId, now: UnixTime) -> Result<ArticleId> {
        let Prepared { title, summary, author, .. } = self.prepared();
        let (url, image) = (address(&self.entry.url), address(&self.entry.image));
        let published = self.entry.published.map_or(now, |date| date.as_second().min(now));
        let article = tx.one(
            "INSERT INTO articles (feed_id, link_key, published, stored, url, title, summary, author, image_url)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) RETURNING id",
            params![feed, self.keys.link, published, now, url, title, summary, author, image],
        )?;
        self.save_body(tx, article)?;
        self.save_sighting(tx, feed, article)?;
        Ok(article)
    }

    /// Returns whether an article changed: it may have been pruned, or only renumbered.
    /// Its date stays, so that it keeps its place under a reader who is paging.
    fn update(&self, tx: &Transaction, feed: FeedId, seen: &Sighting) -> Result<bool> {
        self.save_sighting(tx, feed, seen.article)?;
        if (seen.keys.content, seen.keys.link) == (self.keys.content, self.keys.link) {
            return Ok(false);
        }
        let Prepared { title, summary, author, .. } = self.prepared();
        let (url, image) = (address(&self.entry.url), address(&self.entry.image));
        let changed = tx.execute(
            "UPDATE articles SET link_key = ?2, url = ?3, title = ?4, summary = ?5, author = ?6, image_url = ?7
             WHERE id = ?1",
            params![seen.article, self.keys.link, url, title, summary, author, image],
        )?;
        if changed == 0 {
            return Ok(false);
        }
        self.save_body(tx, seen.article)?;
        terms::remove(tx, seen.article)?;
        Ok(true)
    }

    fn save_body(&self, tx: &Transaction, article: ArticleId) -> Result<()> {
        body::save(tx, article, address(&self.entry.base), &self.prepared().html)
    }

    fn save_sighting(&self, tx: &Transaction, feed: FeedId, article: ArticleId) -> Result<()> {
        let Keys { guid, link, title, content } = self.keys;
        tx.change(
            "INSERT INTO sightings (feed_id, article_id, guid_key, link_key, title_key, content_key)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (feed_id, article_id)
             DO UPDATE SET guid_key = ?3, link_key = ?4, title_key = ?5, content_key = ?6, unlisted = NULL",
            params![feed, article, guid, link, title, content],
        )
    }
}

fn note_departures(
    tx: &Transaction,
    feed: FeedId,
    sightings: &[Sighting],
    places: &[Option<usize>],
    now: UnixTime,
) -> Result<()> {
    let listed: HashSet<_> = places.iter().flatten().collect();
    let departed =
        sightings.iter().enumerate().filter(|(at, seen)| seen.unlisted.is_none() && !listed.contains(at));
    tx.execute(
        "UPDATE sightings SET unlisted = ?2 WHERE feed_id = ?1 AND article_id IN (SELECT value FROM json_each(?3))",
        params![feed, now, id_list(departed.map(|(_, seen)| seen.article))],
    )
    .map(drop)
}

/// Of articles listed again, those to offer to people who subscribed meanwhile. One that a star is keeping
/// may have been pruned for the others, and must not come back to them.
fn unstarred(tx: &Transaction, articles: Vec<ArticleId>) -> Result<Vec<ArticleId>> {
    if articles.is_empty() {
        return Ok(articles);
    }
    let sql = "SELECT value FROM json_each(?1) WHERE NOT EXISTS (SELECT 1 FROM cards WHERE article_id = value AND starred)";
    tx.all(sql, params![id_list(articles)])
}

fn address(url: &Option<Url>) -> Option<&str> {
    url.as_ref().map(Url::as_str)
}
