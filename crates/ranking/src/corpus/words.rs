//! TF-IDF vectors.

use foldhash::HashMap;

use crate::terms::{Term, for_each_term, for_each_term_of_word};
use crate::text::{Script, Text};

/// `1 + ln(count)`, for a term seen up to four times in an article.
const FREQUENCY: [f32; 5] = [0.0, 1.0, 1.693, 2.099, 2.386];

/// Unseen articles assumed to lack every term, so that a word in all of a few articles still has weight.
const UNSEEN_ARTICLES: f32 = 20.0;

/// The terms of every article, row after row.
#[derive(Default)]
pub(crate) struct Words {
    ids: HashMap<Term, u32>,
    /// By term id.
    rarity: Vec<f32>,
    terms: Vec<u32>,
    counts: Vec<u8>,
    row_ends: Vec<usize>,
    row_scales: Vec<f32>,
    mean_length: f32,
}

/// A sparse vector: term ids and their weights.
pub(crate) type WordWeights = Vec<(u32, f32)>;

impl Words {
    pub fn new(texts: impl Iterator<Item = Text>) -> Self {
        let mut words = Self::default();
        // By term id: how many articles have it, and one past its latest place in `terms`.
        let mut seen: Vec<(u32, u32)> = Vec::new();
        for text in texts {
            let row_start = words.terms.len();
            for_each_term(&text, |term| {
                let id = *words.ids.entry(term).or_insert(seen.len() as u32);
                if id as usize == seen.len() {
                    seen.push((0, 0));
                }
                let (articles, end) = &mut seen[id as usize];
                if *end as usize > row_start {
                    let count = &mut words.counts[*end as usize - 1];
                    *count = (*count + 1).min(4);
                } else {
                    words.terms.push(id);
                    words.counts.push(1);
                    (*articles, *end) = (*articles + 1, words.terms.len() as u32);
                }
            });
            words.row_ends.push(words.terms.len());
        }
        words.rarity = vec![0.0; seen.len()];
        for (term, &id) in &words.ids {
            words.rarity[id as usize] = words.rarity_of(*term, seen[id as usize].0);
        }
        let lengths: Vec<f32> =
            words.row_sums(|id, frequency| (frequency * words.rarity[id]).powi(2)).map(f32::sqrt).collect();
        words.mean_length = lengths.iter().sum::<f32>() / lengths.len().max(1) as f32;
        words.row_scales = lengths.iter().map(|&length| words.scale(length)).collect();
        words
    }

    pub fn term_count(&self) -> usize {
        self.rarity.len()
    }

    /// The product of each article's vector with `query`, which has a weight for every term id.
    pub fn similarities(&self, query: &[f32]) -> Vec<f32> {
        let weights: Vec<f32> =
            query.iter().zip(&self.rarity).map(|(weight, rarity)| weight * rarity).collect();
        let sums = self.row_sums(|id, frequency| frequency * weights[id]);
        sums.zip(&self.row_scales).map(|(sum, scale)| sum * scale).collect()
    }

    /// The vector that an article with this text would have.
    pub fn of_article(&self, text: &Text) -> WordWeights {
        let (weights, length) = self.weigh(text);
        scaled(weights, self.scale(length))
    }

    /// Terms that no article has still count in the length, so a phrase that shares only a stray fragment
    /// with the corpus matches weakly.
    pub fn of_phrase(&self, text: &Text) -> WordWeights {
        let (weights, length) = self.weigh(text);
        scaled(weights, length.recip())
    }

    /// Each example counts alike, however long it is. They are spelled right, so they need no fragments.
    pub fn of_examples<'a>(&self, examples: impl Iterator<Item = &'a str>) -> WordWeights {
        let mut sum: HashMap<u32, f32> = HashMap::default();
        for example in examples {
            let (weights, length) =
                self.weigh_where(&Text::new(example), |term| !matches!(term, Term::Fragment(_)));
            weights.into_iter().for_each(|(id, weight)| *sum.entry(id).or_default() += weight / length);
        }
        let weights = sorted(sum);
        let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        scaled(weights, length.recip())
    }

    /// How telling a word is: the rarity of its first term, or 0 if no article has it.
    pub fn rarity_of_word(&self, script: Script, word: &str) -> f32 {
        let mut first = None;
        for_each_term_of_word(script, word, &mut |term| _ = first.get_or_insert(term));
        first
            .and_then(|term| Some(self.rarity[*self.ids.get(&term)? as usize] / term.weight()))
            .unwrap_or(0.0)
    }

    fn weigh(&self, text: &Text) -> (WordWeights, f32) {
        self.weigh_where(text, |_| true)
    }

    /// The weights of the terms that the corpus knows, and the length of the whole vector.
    fn weigh_where(&self, text: &Text, keep: impl Fn(Term) -> bool) -> (WordWeights, f32) {
        let mut terms = Vec::new();
        for_each_term(text, |term| terms.extend(keep(term).then_some(term)));
        terms.sort_unstable();
        let (mut weights, mut squares) = (Vec::new(), 0.0);
        for same in terms.chunk_by(|left, right| left == right) {
            let id = self.ids.get(&same[0]).copied();
            let rarity = id.map_or_else(|| self.rarity_of(same[0], 1), |id| self.rarity[id as usize]);
            let weight = FREQUENCY[same.len().min(4)] * rarity;
            squares += weight * weight;
            weights.extend(id.map(|id| (id, weight)));
        }
        (weights, f32::sqrt(squares))
    }

    fn rarity_of(&self, term: Term, articles: u32) -> f32 {
        term.weight() * ((self.row_ends.len() as f32 + UNSEEN_ARTICLES) / (articles as f32 + 0.5)).ln()
    }

    /// Pivoted normalisation (Singhal, Buckley and Mitra): a plain cosine favours very short titles.
    fn scale(&self, length: f32) -> f32 {
        2.0 / (length + self.mean_length).max(f32::EPSILON)
    }

    fn row_sums(&self, value: impl Fn(usize, f32) -> f32) -> impl Iterator<Item = f32> {
        self.row_ends.iter().scan(0, move |start, &end| {
            let row = std::mem::replace(start, end)..end;
            let entries = self.terms[row.clone()].iter().zip(&self.counts[row]);
            Some(entries.map(|(&id, &count)| value(id as usize, FREQUENCY[usize::from(count)])).sum())
        })
    }
}

fn scaled(weights: WordWeights, scale: f32) -> WordWeights {
    weights.into_iter().map(|(id, weight)| (id, weight * scale)).collect()
}

/// A fixed order keeps float sums, and so the scores, the same from run to run.
fn sorted(weights: HashMap<u32, f32>) -> WordWeights {
    let mut weights: WordWeights = weights.into_iter().collect();
    weights.sort_unstable_by_key(|(id, _)| *id);
    weights
}
