//! Bringing a person's "For you" up to date.

use std::sync::PoisonError;

use ranking::Document;
use tokio::task::{block_in_place, spawn_blocking};

use super::model::interests_of;
use super::placing::{self, Places, Reader};
use super::window::{self, Window};
use super::{Interests, embeddings, taste, thumbs};
use crate::articles::cards::last_tick;
use crate::clock::MINUTE;
use crate::db::UserId;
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
        let model = embedder.as_ref().map(|embedder| embedder.identity.clone());
        let cards = format!("{cards} for {}", model.as_deref().unwrap_or("words"));
        if !state.outdated
            && state.embedded == state.seen_embedded
            && state.seen_cards.as_ref() == Some(&cards)
        {
            return Ok(());
        }

        // Embedding a new phrase takes as long as reading the cards, so the two overlap.
        let (has_interests, strictness) = (!taste.interests.is_empty(), taste.strictness.into());
        let interests = spawn_blocking({
            let embedder = embedder.clone();
            move || interests_of(taste.interests.iter().map(|chosen| &chosen.phrase), embedder.as_deref())
        });
        let embedder = embedder.as_deref();
        let thumbs = self.teaching_thumbs(user, embedder).await?;
        let loaded = db.read(|db| {
            let window = if has_interests { Window::load(db, user, embedder)? } else { Window::default() };
            Ok((window, placing::load(db, user)?, thumbs::disliked(db, user)?))
        });
        let (window, before, disliked) = loaded.await?;
        let reader = Reader {
            interests: interests.await.map_err(anyhow::Error::from)??,
            thumbs,
            disliked,
            strictness,
        };

        let (after, model) = block_in_place(|| state.next_places(&window, &reader, &before, model));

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
}

impl State {
    /// The cards' places, and the model that has caught up with them.
    ///
    /// Words place cards until the model has caught up. Then all are placed afresh, once, and from there
    /// on a new card waits the few seconds for its embedding.
    fn next_places(
        &self,
        window: &Window,
        reader: &Reader,
        before: &Places,
        model: Option<String>,
    ) -> (Places, Option<String>) {
        let is_embedded = |document: &Document| document.embedding.is_some();
        let had_caught_up = model.is_some() && self.model == model;
        let catches_up =
            !had_caught_up && !window.cards.is_empty() && window.documents.iter().all(is_embedded);
        let mut kept = if self.outdated || catches_up { Places::new() } else { before.clone() };
        kept.retain(|_, place| place.rank.is_some());
        let may_enter = |document: &Document| self.outdated || !had_caught_up || is_embedded(document);
        (placing::place(window, reader, kept, may_enter), if catches_up { model } else { self.model.clone() })
    }
}
