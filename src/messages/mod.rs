//! Everything said to people, in English and Japanese. The texts are the Fluent files beside this one.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

type Bundle = FluentBundle<FluentResource>;

static ENGLISH: LazyLock<Bundle> =
    LazyLock::new(|| bundle(Language::English, &include_dir!("$CARGO_MANIFEST_DIR/src/messages/en")));
static JAPANESE: LazyLock<Bundle> =
    LazyLock::new(|| bundle(Language::Japanese, &include_dir!("$CARGO_MANIFEST_DIR/src/messages/ja")));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Japanese,
}

impl Language {
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Japanese => "ja",
        }
    }

    /// Reads a tag such as `ja` or `en-GB`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let code = tag.trim().split('-').next()?;
        [Self::English, Self::Japanese]
            .into_iter()
            .find(|language| code.eq_ignore_ascii_case(language.code()))
    }

    /// The text of a message that takes no arguments.
    pub fn text(self, key: &str) -> Cow<'static, str> {
        self.format(key, None)
    }

    pub fn say(self, message: &Message) -> String {
        let arguments = message.arguments.iter().map(|(name, value)| {
            // Plural rules need a number, but a title such as "007" must stay as it is.
            let number = value.parse::<i32>().ok().filter(|number| number.to_string() == *value);
            (name.as_ref(), number.map_or_else(|| FluentValue::from(value.as_str()), FluentValue::from))
        });
        self.format(&message.key, Some(&arguments.collect())).into_owned()
    }

    fn format(self, key: &str, arguments: Option<&FluentArgs>) -> Cow<'static, str> {
        let bundle: &'static Bundle = match self {
            Self::English => &ENGLISH,
            Self::Japanese => &JAPANESE,
        };
        match bundle.get_message(key).and_then(|message| message.value()) {
            Some(pattern) => bundle.format_pattern(pattern, arguments, &mut Vec::new()),
            None => key.to_owned().into(),
        }
    }
}

/// Something to say, in no language yet. It displays in English, for the command line and logs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub key: Cow<'static, str>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    arguments: Vec<(Cow<'static, str>, String)>,
}

impl Message {
    pub const fn new(key: &'static str) -> Self {
        Self { key: Cow::Borrowed(key), arguments: Vec::new() }
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.arguments.push((name.into(), value.to_string()));
        self
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&Language::English.say(self))
    }
}

impl std::error::Error for Message {}

fn bundle(language: Language, folder: &Dir) -> Bundle {
    let mut bundle = Bundle::new_concurrent(vec![language.code().parse().expect("a language tag")]);
    bundle.set_use_isolating(false);
    for file in folder.files() {
        let source = file.contents_utf8().expect("message files are UTF-8").to_owned();
        let resource = FluentResource::try_new(source)
            .unwrap_or_else(|(_, errors)| panic!("{}: {errors:?}", file.path().display()));
        bundle.add_resource(resource).expect("each key is defined once");
    }
    bundle
}
