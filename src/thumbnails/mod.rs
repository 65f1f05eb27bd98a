use crate::Result;
use crate::base::Base;
use crate::outbound::Outbound;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "thumbnails")]
pub struct Settings {}

pub struct Thumbnails;

impl Thumbnails {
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

    /// Makes the signed paths by which the images in an article's body come through this server.
    pub fn image_paths(
        &self,
        _article: crate::db::ArticleId,
    ) -> impl Fn(&url::Url) -> String + Send + Sync + use<> {
        |_| String::new()
    }
}
