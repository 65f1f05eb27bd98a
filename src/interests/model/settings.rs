//! Which model to use, and where it comes from.

use std::path::PathBuf;

use ranking::Snapshot;
use url::Url;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "interests")]
#[command(next_help_heading = "Ranking")]
pub struct Settings {
    /// The language model: a name on the Hugging Face hub, a folder, or "none" to rank by words alone
    #[arg(long, value_name = "NAME_OR_DIR", value_parser = Choice::parse, default_value = Snapshot::RECOMMENDED.name.into_owned())]
    pub model: Choice,

    /// Where models are downloaded from [default: $HF_ENDPOINT, else https://huggingface.co]
    #[arg(long, value_name = "URL", hide_short_help = true)]
    pub model_hub: Option<Url>,

    /// Where downloaded models are kept [default: Hugging Face's cache, which $HF_HOME moves]
    #[arg(long, value_name = "DIR", hide_short_help = true)]
    pub model_cache: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    None,
    Folder(PathBuf),
    /// As `owner/model`.
    Hub(String),
}

impl Choice {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let text = text.trim();
        let is_name = |part: &str| {
            part.starts_with(|letter: char| letter.is_ascii_alphanumeric())
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        match (text, std::fs::canonicalize(text)) {
            ("none", _) => Ok(Self::None),
            (_, Ok(folder)) if folder.is_dir() => Ok(Self::Folder(folder)),
            _ if text.split_once('/').is_some_and(|(owner, model)| is_name(owner) && is_name(model)) => {
                Ok(Self::Hub(text.to_owned()))
            }
            _ => Err("give a folder that exists, a name such as owner/model, or none"),
        }
    }
}
