//! Search: the terms that an article is indexed under, and the query that a person typed.
//!
//! Spaced words are terms, and Japanese is cut into overlapping pairs of characters. The index
//! keeps no positions, so it only finds candidates: phrases are then checked against the text.

use feed_parser::plain_text;

use super::body;
use super::text::{Script, fold, occurrences};
use crate::db::terms::Term;
use crate::db::{self, ArticleId, Connection, Transaction};
use crate::messages::Message;
use crate::{Result, params};

const LONGEST_QUERY: usize = 300;
/// In bytes. PostgreSQL refuses more than a megabyte of terms for one row.
const INDEXED_TEXT: usize = 200_000;
const LONGEST_TERM: usize = 64;
const HEADLINE: &str = "SELECT title, summary FROM articles WHERE id = ?1";

/// All of these phrases must stand in an article's title, summary or body.
#[derive(Clone, Debug)]
pub struct Search {
    phrases: Vec<String>,
    terms: Vec<Term>,
}

impl Search {
    /// Words are split at spaces, except between double quotes. Nothing else has a meaning.
    /// `None` if there is nothing to look for.
    pub fn parse(typed: &str) -> Result<Option<Self>, Message> {
        if typed.chars().count() > LONGEST_QUERY {
            return Err(Message::new("search-too-long").with("limit", LONGEST_QUERY));
        }
        let mut phrases = Vec::new();
        for (part, text) in fold(typed).split(['"', '“', '”']).enumerate() {
            let words = text.split_whitespace().map(str::to_owned);
            match part % 2 {
                0 => phrases.extend(words),
                _ => phrases.extend(words.reduce(|phrase, word| phrase + " " + &word)),
            }
        }
        let mut terms = Vec::new();
        for (script, run) in phrases.iter().flat_map(|phrase| runs(phrase)) {
            match script {
                Script::Unspaced if run.chars().nth(1).is_none() => terms.push(Term::Prefix(run.to_owned())),
                Script::Unspaced => terms.extend(pairs(run).map(|pair| Term::Whole(pair.to_owned()))),
                _ => terms.push(Term::Whole(clipped(run, LONGEST_TERM).to_owned())),
            }
        }
        Ok((!phrases.is_empty()).then_some(Self { phrases, terms }))
    }

    /// Folded.
    pub fn phrases(&self) -> &[String] {
        &self.phrases
    }

    /// Every match holds all of these. There are none in a query that is all punctuation.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Whether an article that holds the [terms](Self::terms) really matches.
    pub fn confirms(&self, db: &Connection, article: ArticleId) -> Result<bool> {
        let is_a_term =
            |phrase| self.terms.iter().any(|(Term::Whole(term) | Term::Prefix(term))| term == phrase);
        let mut unproven: Vec<_> = self.phrases.iter().filter(|phrase| !is_a_term(*phrase)).collect();
        let strike = |unproven: &mut Vec<&String>, text: &str| {
            let text = fold(text);
            unproven.retain(|phrase| occurrences(&text, phrase).next().is_none());
        };
        if !unproven.is_empty() {
            let Some((title, summary)) = db.optional::<(String, String)>(HEADLINE, params![article])? else {
                return Ok(false);
            };
            strike(&mut unproven, &format!("{title}\n{summary}"));
        }
        if !unproven.is_empty() {
            strike(&mut unproven, &plain_text(&body::load(db, article)?.html));
        }
        Ok(unproven.is_empty())
    }
}

/// Builds the index of a database that has none.
pub fn index_all(tx: &Transaction) -> Result<()> {
    for article in tx.all::<ArticleId>("SELECT id FROM articles ORDER BY id", params![])? {
        let (title, summary): (String, String) = tx.one(HEADLINE, params![article])?;
        let body = plain_text(&body::load(tx, article)?.html);
        db::terms::add(tx, article, &terms([&title, &summary, &body]))?;
    }
    Ok(())
}

/// What [`crate::db::terms::add`] takes.
pub(super) fn terms(texts: [&str; 3]) -> String {
    let mut terms = String::with_capacity(texts.iter().map(|text| text.len().min(INDEXED_TEXT)).sum());
    let mut add = |term: &str| {
        terms.push_str(term);
        terms.push(' ');
    };
    for text in texts {
        for (script, run) in runs(clipped(&fold(clipped(text, INDEXED_TEXT)), INDEXED_TEXT)) {
            if script == Script::Unspaced {
                pairs(run).for_each(&mut add);
                // A one-character query finds pairs by their start, and no pair starts with the last.
                add(&run[run.floor_char_boundary(run.len() - 1)..]);
            } else {
                add(clipped(run, LONGEST_TERM));
            }
        }
    }
    terms.pop();
    terms
}

/// The stretches of letters and digits in one kind of script.
fn runs(mut text: &str) -> impl Iterator<Item = (Script, &str)> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|character| Script::of(character) == Script::Other);
        let script = Script::of(text.chars().next()?);
        let run;
        (run, text) =
            text.split_at(text.find(|character| Script::of(character) != script).unwrap_or(text.len()));
        Some((script, run))
    })
}

fn pairs(run: &str) -> impl Iterator<Item = &str> {
    let ends = run.char_indices().skip(1).map(|(at, second)| at + second.len_utf8());
    run.char_indices().zip(ends).map(|((start, _), end)| &run[start..end])
}

fn clipped(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
