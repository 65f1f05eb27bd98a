use crate::Result;
use crate::base::Base;
use crate::outbound::Outbound;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "interests")]
pub struct Settings {}

pub struct Interests;

impl Interests {
    pub fn new(_base: &Base, _outbound: &Outbound, _settings: &Settings) -> Result<Self> {
        Ok(Self)
    }

    /// How much work is waiting.
    pub async fn backlog(&self) -> Result<i64> {
        Ok(0)
    }

    /// Gives, changes or (with `None`) takes back a thumb. `NotFound` if the person has no such card.
    pub async fn thumb(
        &self,
        _user: crate::db::UserId,
        _article: crate::db::ArticleId,
        _up: Option<bool>,
    ) -> Result<()> {
        Ok(())
    }

    /// The size in megabytes of the model's download, unless it is here already.
    pub fn model_offer(&self) -> Option<u64> {
        None
    }

    /// Starts downloading the model in the background.
    pub async fn request_model(&self) -> Result<()> {
        Ok(())
    }

    /// What the "For you" page has to tell this person.
    pub async fn standing(&self, _user: crate::db::UserId) -> Result<Standing> {
        Ok(Standing { has_interests: false, has_model: false })
    }
}

pub struct Standing {
    pub has_interests: bool,
    pub has_model: bool,
}
