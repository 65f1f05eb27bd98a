//! Reading a view a page at a time.
//!
//! A cursor is the last card's place in the view's order, so arrivals and marks cannot shift it.

use std::fmt;
use std::str::FromStr;

use super::{Card, Selection, View, cards};
use crate::articles::search::Search;
use crate::articles::twins::with_twins;
use crate::db::{ArticleId, Connection, Query, id_list, terms};
use crate::messages::Message;
use crate::{Result, from_row};

pub const LARGEST_PAGE: usize = 200;
/// Up to this many candidates of a search are looked up and sorted. With more, walking the view meets them sooner.
const FEW_CANDIDATES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    order: i64,
    pub(super) article: ArticleId,
}
from_row!(Cursor { order, article });

pub struct Page {
    pub cards: Vec<Card>,
    pub next: Option<Cursor>,
}

pub fn page(db: &Connection, selection: &Selection, after: Option<Cursor>, size: usize) -> Result<Page> {
    if !(1..=LARGEST_PAGE).contains(&size) {
        return Err(Message::new("page-bad-size").with("limit", LARGEST_PAGE).into());
    }
    let mut places = places(db, selection, after, size + 1)?;
    let next = (places.len() > size).then(|| places[size - 1]);
    places.truncate(size);
    let mut cards = cards(db, selection.user, &places.iter().map(|place| place.article).collect::<Vec<_>>())?;
    if selection.view == View::ForYou {
        super::card::add_retellings(db, selection.user, &mut cards)?;
    }
    Ok(Page { cards, next })
}

pub(super) fn places(
    db: &Connection,
    selection: &Selection,
    mut after: Option<Cursor>,
    wanted: usize,
) -> Result<Vec<Cursor>> {
    let Some(search) = &selection.search else { return walk(db, selection, &Candidates::All, after, wanted) };
    let candidates = Candidates::of(db, selection, search)?;
    let (mut found, mut stride) = (Vec::new(), wanted);
    loop {
        let batch = walk(db, selection, &candidates, after, stride)?;
        for place in &batch {
            if found.len() < wanted && confirms(db, selection, search, place.article)? {
                found.push(*place);
            }
        }
        if found.len() == wanted || batch.len() < stride {
            return Ok(found);
        }
        (after, stride) = (batch.last().copied(), stride.saturating_mul(8));
    }
}

/// A card matches by the text of any of its twins: the one that leads may be a bare link.
fn confirms(db: &Connection, selection: &Selection, search: &Search, card: ArticleId) -> Result<bool> {
    if search.confirms(db, card)? {
        return Ok(true);
    }
    let mut others = with_twins(db, selection.user, &[card])?.into_iter().filter(|twin| *twin != card);
    others.try_fold(false, |found, twin| Ok(found || search.confirms(db, twin)?))
}

enum Candidates<'a> {
    All,
    Few(String),
    Many(&'a Search),
}

impl<'a> Candidates<'a> {
    fn of(db: &Connection, selection: &Selection, search: &'a Search) -> Result<Self> {
        if search.terms().is_empty() {
            return Ok(Self::All);
        }
        let mut query = Query::default();
        let holding = terms::select_holding(db, &mut query, search.terms());
        let found: Vec<ArticleId> =
            db.all(&format!("{holding} LIMIT {FEW_CANDIDATES}"), &query.parameters())?;
        Ok(if found.len() < FEW_CANDIDATES {
            Self::Few(id_list(with_twins(db, selection.user, &found)?))
        } else {
            Self::Many(search)
        })
    }
}

fn walk(
    db: &Connection,
    selection: &Selection,
    candidates: &Candidates,
    after: Option<Cursor>,
    limit: usize,
) -> Result<Vec<Cursor>> {
    let mut query = Query::default();
    let (order, mut condition) = (selection.order(), selection.condition(&mut query));
    let mut source = selection.ordered_cards().to_owned();
    // `+ 0` keeps SQLite from a plan that reads the whole of the other side.
    match candidates {
        Candidates::All => {}
        Candidates::Few(ids) => {
            source = format!("json_each({}) AS candidate CROSS JOIN cards c", query.bind(ids));
            condition += " AND c.article_id = candidate.value";
        }
        Candidates::Many(search) => {
            let holding = terms::select_holding(db, &mut query, search.terms());
            condition += &format!(
                " AND (c.article_id + 0 IN ({holding}) OR c.twins IS NOT NULL AND EXISTS (
                    SELECT 1 FROM cards twin INDEXED BY cards_by_twins
                    WHERE twin.user_id = c.user_id AND twin.twins = c.twins AND twin.article_id + 0 IN ({holding})))"
            );
        }
    }
    if let Some(after) = after {
        let (place, article) = (query.bind(after.order), query.bind(after.article));
        condition += &format!(" AND ({order}, c.article_id) < ({place}, {article})");
    }
    let limit = query.bind(i64::try_from(limit).unwrap_or(i64::MAX));
    let sql = format!(
        "SELECT {order}, c.article_id FROM {source} WHERE {condition}
         ORDER BY {order} DESC, c.article_id DESC LIMIT {limit}"
    );
    db.all(&sql, &query.parameters())
}

impl fmt::Display for Cursor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}_{}", self.order, self.article)
    }
}

impl FromStr for Cursor {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        let numbers = text.split_once('_').and_then(|(order, id)| order.parse().ok().zip(id.parse().ok()));
        numbers
            .map(|(order, id)| Self { order, article: ArticleId(id) })
            .ok_or(Message::new("page-bad-cursor"))
    }
}
