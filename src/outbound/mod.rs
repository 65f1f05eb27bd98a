#[derive(Clone, Debug, clap::Args)]
#[group(id = "outbound")]
pub struct Settings {
    #[arg(long)]
    pub allow_destination: Vec<String>,
}

#[derive(Clone)]
pub struct Outbound;

impl Outbound {
    pub fn new(_settings: &Settings, _clock: crate::clock::Clock) -> crate::Result<Self> {
        Ok(Self)
    }
}
