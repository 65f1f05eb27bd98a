//! A person's interests, strictness and mutes.

use ranking::{Phrase, Text};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Interests;
use crate::articles::mutes::{self, Mute};
use crate::db::{Connection, Transaction, UserId};
use crate::messages::Message;
use crate::{Result, from_row, params};

const MOST_INTERESTS: usize = 100;
const LONGEST_PHRASE: usize = 200;

#[derive(Serialize, ToSchema)]
pub struct Taste {
    pub interests: Vec<Chosen>,
    pub strictness: Strictness,
}

/// One of a person's interests.
#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Interest)]
pub struct Chosen {
    pub id: i64,
    pub phrase: String,
}
from_row!(Chosen { id, phrase });

/// How well an article must match to be in "For you".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Strictness {
    Relaxed,
    #[default]
    Balanced,
    Strict,
}

pub fn taste(db: &Connection, user: UserId) -> Result<Taste> {
    let interests =
        db.all("SELECT id, phrase FROM interests WHERE user_id = ?1 ORDER BY id", params![user])?;
    let saved: Option<String> =
        db.optional("SELECT strictness FROM rankings WHERE user_id = ?1", params![user])?;
    let strictness =
        Strictness::ALL.into_iter().find(|strictness| Some(strictness.name()) == saved.as_deref());
    Ok(Taste { interests, strictness: strictness.unwrap_or_default() })
}

impl Interests {
    /// An interest that the person has already, however it is spelled, is returned as it stands.
    pub async fn add(&self, user: UserId, phrase: &str) -> Result<Chosen> {
        self.change_taste(user, |tx| insert(tx, user, phrase)).await
    }

    /// Adds all or none.
    pub async fn add_all(&self, user: UserId, phrases: &[&str]) -> Result<()> {
        self.change_taste(user, |tx| phrases.iter().try_for_each(|phrase| insert(tx, user, phrase).map(drop)))
            .await
    }

    pub async fn remove(&self, user: UserId, interest: i64) -> Result<()> {
        let delete = "DELETE FROM interests WHERE user_id = ?1 AND id = ?2";
        self.change_taste(user, |tx| tx.change(delete, params![user, interest])).await
    }

    pub async fn set_strictness(&self, user: UserId, strictness: Strictness) -> Result<()> {
        let update = "UPDATE rankings SET strictness = ?2 WHERE user_id = ?1";
        self.change_taste(user, |tx| tx.change(update, params![user, strictness.name()])).await
    }

    /// A muted card may have stood for a story that other sites tell too, so this ranks again.
    pub async fn mute(&self, user: UserId, mute: &Mute) -> Result<()> {
        self.change_taste(user, |tx| mutes::add(tx, user, mute)).await
    }

    pub async fn unmute(&self, user: UserId, mute: &Mute) -> Result<()> {
        self.change_taste(user, |tx| mutes::remove(tx, user, mute)).await
    }

    /// The ranking is marked outdated along with the change, so the job finishes what a crash interrupts.
    pub(super) async fn change_taste<T>(
        &self,
        user: UserId,
        change: impl FnOnce(&Transaction) -> Result<T>,
    ) -> Result<T> {
        let outdate = "INSERT INTO rankings (user_id) VALUES (?1)
                       ON CONFLICT (user_id) DO UPDATE SET outdated = TRUE, revision = rankings.revision + 1";
        let changed =
            self.base.db.write(|tx| tx.execute(outdate, params![user]).and_then(|_| change(tx))).await?;
        self.rerank(user).await?;
        Ok(changed)
    }
}

fn insert(tx: &Transaction, user: UserId, typed: &str) -> Result<Chosen> {
    let phrase = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    if phrase.chars().count() > LONGEST_PHRASE
        || phrase.contains(char::is_control)
        || Phrase::new(&phrase).is_none()
    {
        return Err(Message::new("interests-bad-phrase").with("limit", LONGEST_PHRASE).into());
    }
    let (known, words) = (taste(tx, user)?.interests, Text::new(&phrase));
    if let Some(same) = known.iter().find(|known| Text::new(&known.phrase) == words) {
        return Ok(same.clone());
    }
    if known.len() >= MOST_INTERESTS {
        return Err(Message::new("interests-too-many").with("limit", MOST_INTERESTS).into());
    }
    tx.one(
        "INSERT INTO interests (user_id, phrase) VALUES (?1, ?2) RETURNING id, phrase",
        params![user, phrase],
    )
}

impl Strictness {
    pub const ALL: [Self; 3] = [Self::Relaxed, Self::Balanced, Self::Strict];

    pub fn name(self) -> &'static str {
        match self {
            Self::Relaxed => "relaxed",
            Self::Balanced => "balanced",
            Self::Strict => "strict",
        }
    }
}

impl From<Strictness> for ranking::Strictness {
    fn from(strictness: Strictness) -> Self {
        match strictness {
            Strictness::Relaxed => Self::Relaxed,
            Strictness::Balanced => Self::Balanced,
            Strictness::Strict => Self::Strict,
        }
    }
}
