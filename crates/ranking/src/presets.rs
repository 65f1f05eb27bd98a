//! Common interests, each with a few terms that articles about it use.

use std::cmp::Reverse;
use std::sync::LazyLock;

use crate::text::{Phrase, Text};

/// A common interest. A phrase that names one, in either language, also finds its example terms.
#[derive(Debug, PartialEq, Eq)]
pub struct Preset {
    /// The name in English.
    pub english: &'static str,
    /// The name in Japanese.
    pub japanese: &'static str,
    other_names: &'static str,
    terms: &'static str,
    japanese_terms: &'static str,
}

/// Words that narrow nothing down for a reader of developer news: "Rust programming" means "Rust".
const FILLER: &str = "and, or, the, of, in, for, with, on, to, a, programming, language, development, software, \
    computer, computing, technology, tech, news, engineering, プログラミング, 言語, 開発, ソフトウェア, \
    コンピューター, コンピュータ, 技術, ニュース, 関連";

static PRESETS: LazyLock<Vec<Preset>> =
    LazyLock::new(|| include_str!("presets.tsv").lines().skip(1).map(Preset::parse).collect());

/// Longest first, so that "Google Cloud" is not also read as "cloud".
static NAMES: LazyLock<Vec<(Phrase, &Preset)>> = LazyLock::new(|| {
    let mut names: Vec<_> =
        PRESETS.iter().flat_map(|preset| preset.names().map(move |name| (name, preset))).collect();
    names.sort_by_key(|(name, _)| Reverse(name.len()));
    names.into_iter().filter_map(|(name, preset)| Some((Phrase::new(name)?, preset))).collect()
});

impl Preset {
    /// Every preset, related ones next to each other.
    pub fn all() -> &'static [Self] {
        &PRESETS
    }

    /// Example terms that articles in any language use.
    pub fn terms(&self) -> impl Iterator<Item = &'static str> + use<> {
        list(self.terms)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.english, self.japanese].into_iter().chain(list(self.other_names))
    }

    pub(crate) fn names_and_terms(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names().chain(self.terms()).chain(list(self.japanese_terms))
    }

    /// The presets that `phrase` names, and how much of the phrase they account for, from 0 to 1.
    pub(crate) fn named_by(phrase: &Text) -> (Vec<&'static Self>, f32) {
        let mut rest = phrase.clone();
        let mut named = Vec::new();
        for (name, preset) in NAMES.iter() {
            if rest.remove(name) && !named.contains(preset) {
                named.push(*preset);
            }
        }
        remove_all(&mut rest, named.iter().flat_map(|preset| preset.names_and_terms()));
        let unexplained = without_filler(rest).words().count();
        let share = named.len() as f32 / (named.len() + unexplained).max(1) as f32;
        (named, share)
    }

    fn parse(line: &'static str) -> Self {
        let mut columns = line.split('\t');
        let [english, japanese, other_names, terms, japanese_terms] =
            std::array::from_fn(|_| columns.next().unwrap_or_default());
        Self { english, japanese, other_names, terms, japanese_terms }
    }
}

pub(crate) fn without_filler(mut text: Text) -> Text {
    remove_all(&mut text, list(FILLER));
    text
}

fn remove_all<'a>(text: &mut Text, phrases: impl Iterator<Item = &'a str>) {
    for phrase in phrases.filter_map(Phrase::new) {
        text.remove(&phrase);
    }
}

fn list(items: &'static str) -> impl Iterator<Item = &'static str> {
    items.split(", ").filter(|item| !item.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_preset_is_found_by_both_of_its_names() {
        for preset in Preset::all() {
            assert!(preset.terms().count() >= 2, "{}", preset.english);
            for name in [preset.english, preset.japanese] {
                assert_eq!(Preset::named_by(&Text::new(name)), (vec![preset], 1.0), "{name}");
            }
        }
    }

    #[test]
    fn a_narrower_phrase_leans_less_on_its_preset() {
        for (phrase, expected, share) in [
            ("the Python programming language", &["Python"][..], 1.0),
            ("Ｐｙｔｈｏｎ 開発", &["Python"], 1.0),
            ("Python packaging", &["Python"], 0.5),
            ("Google Cloud", &["Google Cloud"], 1.0),
            ("sourdough", &[], 0.0),
        ] {
            let (presets, found_share) = Preset::named_by(&Text::new(phrase));
            assert_eq!(presets.iter().map(|preset| preset.english).collect::<Vec<_>>(), expected);
            assert_eq!(found_share, share, "{phrase}");
        }
    }
}
