use crate::Result;
use crate::base::Base;
use crate::outbound::Outbound;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "feeds")]
pub struct Settings {}

pub struct Feeds;

impl Feeds {
    pub fn new(_base: &Base, _outbound: &Outbound, _settings: &Settings) -> Result<Self> {
        Ok(Self)
    }

    /// How much work is waiting.
    pub async fn backlog(&self) -> Result<i64> {
        Ok(0)
    }

    pub async fn prune(&self) -> Result<()> {
        Ok(())
    }
}
