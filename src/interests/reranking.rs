//! Bringing a person's "For you" up to date.

use std::collections::HashSet;
use std::sync::PoisonError;

use tokio::task::block_in_place;

use super::model::{Embedder, interests_of};
use super::placing::{self, Places, Reader};
use super::window::{self, Window};
use super::{Interests, Taste, embeddings, taste};
use crate::articles::cards::last_tick;
use crate::clock::MINUTE;
use crate::db::{ArticleId, UserId};
use crate::{Result, from_row, params};

/// Cards leave without a tick, by unsubscribing or pruning; that is noticed within this time.
const LOOK_AT_LEAST_EVERY: i64 = MINUTE;

/// A row of `rankings`.
struct State {
    revision: i64,
    outdated: bool,
    model: Option<String>,
    embedded: i64,
    seen_embedded: i64,
    seen_cards: Option<String>,
}
from_row!(State { revision, outdated, model, embedded, seen_embedded, seen_cards });

impl Interests {
    /// Places what has arrived or been embedded, for everyone, whichever process stored it.
    pub async fn rerank_all(&self) -> Result<()> {
        let last_look = || self.last_look.lock().unwrap_or_else(PoisonError::into_inner);
        let (tick, now) = (self.base.db.read(last_tick).await?, self.base.clock.now());
        let cards_may_differ =
            last_look().is_none_or(|(seen, at)| seen != tick || now - at >= LOOK_AT_LEAST_EVERY);
        let sql = "SELECT user_id FROM rankings r WHERE outdated OR (?1 OR embedded <> seen_embedded)
                   AND EXISTS (SELECT 1 FROM interests WHERE user_id = r.user_id)";
        for user in self.base.db.read(|db| db.all(sql, params![cards_may_differ])).await? {
            self.rerank(user).await?;
        }
        if cards_may_differ {
            *last_look() = Some((tick, now));
        }
        Ok(())
    }

    pub(super) fn look_at_everyone_again(&self) {
        *self.last_look.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// Does nothing if nothing has changed.
    pub(super) async fn rerank(&self, user: UserId) -> Result<()> {
        let db = &self.base.db;
        let _turn = self.ranking_turn.lock().await;
        let state = "SELECT revision, outdated, model, embedded, seen_embedded, seen_cards FROM rankings WHERE user_id = ?1";
        let facts = db.read(|db| {
            Ok((db.optional::<State>(state, params![user])?, taste(db, user)?, window::summary(db, user)?))
        });
        let (Some(state), taste, cards) = facts.await? else { return Ok(()) };
        let embedder = if taste.interests.is_empty() { None } else { self.model.embedder().await };
        let embedder = embedder.as_deref();
        let model = embedder.map(|embedder| embedder.identity.clone());
        let cards = format!("{cards} for {}", model.as_deref().unwrap_or("words"));
        if !state.outdated
            && state.embedded == state.seen_embedded
            && state.seen_cards.as_ref() == Some(&cards)
        {
            return Ok(());
        }

        let reader = self.reader(user, taste, embedder).await?;
        let loaded = db.read(|db| {
            let window = if reader.interests.is_empty() {
                Window::default()
            } else {
                Window::load(db, user, embedder)?
            };
            let disliked =
                db.all("SELECT article_id FROM thumbs WHERE user_id = ?1 AND NOT up", params![user])?;
            Ok((window, placing::load(db, user)?, HashSet::<ArticleId>::from_iter(disliked)))
        });
        let (window, before, disliked) = loaded.await?;

        // Words place cards until the model has caught up. Then all are placed afresh, once, and from
        // there on a new card waits the few seconds for its embedding.
        let is_embedded = |index: usize| window.documents[index].embedding.is_some();
        let has_caught_up = model.is_some() && state.model == model;
        let catches_up = model.is_some() && !has_caught_up && (0..window.cards.len()).all(is_embedded);
        let waits_for_embeddings = has_caught_up && !state.outdated;
        let mut kept = if state.outdated || catches_up { Places::new() } else { before.clone() };
        kept.retain(|_, place| place.rank.is_some());
        let may_enter = |index: usize| {
            !disliked.contains(&window.cards[index].article) && (!waits_for_embeddings || is_embedded(index))
        };
        let after = block_in_place(|| placing::place(&window, &reader, kept, may_enter));

        let model = if catches_up && !window.cards.is_empty() { model } else { state.model };
        let finish = "UPDATE rankings SET revision = revision + 1, outdated = FALSE, model = ?3, seen_embedded = ?4, seen_cards = ?5
                      WHERE user_id = ?1 AND revision = ?2";
        let save = db.write(|tx| {
            if tx.execute(finish, params![user, state.revision, model, state.embedded, cards])? == 1 {
                placing::save(tx, user, &before, &after)?;
                embeddings::enqueue(tx, &window.to_embed)?;
            }
            Ok(())
        });
        save.await?;
        if !window.to_embed.is_empty() {
            self.base.wake_jobs();
        }
        Ok(())
    }

    async fn reader(&self, user: UserId, taste: Taste, embedder: Option<&Embedder>) -> Result<Reader> {
        let interests =
            block_in_place(|| interests_of(taste.interests.iter().map(|chosen| &chosen.phrase), embedder))?;
        Ok(Reader {
            interests,
            thumbs: self.teaching_thumbs(user, embedder).await?,
            strictness: taste.strictness.into(),
        })
    }
}
