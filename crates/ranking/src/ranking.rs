//! One reader's scores, and which articles fit.

use crate::profile::{Lesson, Profile};
use crate::reasons::Cues;
use crate::scale::{Evidence, Group, Scale};
use crate::text::Text;
use crate::{Corpus, Interest, Thumb};

/// The score of every article of a [`Corpus`] for one reader.
pub struct Ranking<'a> {
    corpus: &'a Corpus<'a>,
    scores: Vec<f32>,
    /// By article: the interest that gave its score.
    interests: Vec<usize>,
    /// By interest.
    cues: Vec<Cues>,
}

/// Why an article fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The index of the interest that it matches best.
    pub interest: usize,
    /// Up to three words that matched; none if the match is by meaning alone.
    pub words: Vec<String>,
}

/// How well an article must match to fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    /// Misses little, and lets in articles that are only related.
    Relaxed,
    /// Between the two.
    #[default]
    Balanced,
    /// Only clear matches.
    Strict,
}

impl<'a> Ranking<'a> {
    pub(crate) fn new(corpus: &'a Corpus<'a>, interests: &[Interest], thumbs: &[Thumb]) -> Self {
        let lessons: Vec<Lesson> = thumbs.iter().map(|thumb| Lesson::new(corpus, thumb)).collect();
        // By lesson: its best score so far, and the interest that gave it.
        let mut nearest = vec![(f32::MIN, 0); lessons.len()];
        let mut profiles = Vec::new();
        for (number, interest) in interests.iter().enumerate() {
            let mut profile = Profile::new(corpus, interest);
            let similarities = profile.similarities(corpus);
            let scale = Scale::new(corpus, &similarities);
            for (lesson, nearest) in lessons.iter().zip(&mut nearest) {
                let score = scale
                    .score(Group::new(lesson.text.language(), &lesson.meaning), profile.similarity(lesson));
                if score > nearest.0 {
                    *nearest = (score, number);
                }
            }
            profile.learn_from_clear_matches(corpus, &similarities);
            profiles.push(profile);
        }

        let articles = corpus.documents.len();
        let lowest = if interests.is_empty() { 0.0 } else { f32::MIN };
        let mut ranking =
            Self { corpus, scores: vec![lowest; articles], interests: vec![0; articles], cues: Vec::new() };
        for (number, (mut profile, interest)) in profiles.into_iter().zip(interests).enumerate() {
            let own = lessons.iter().zip(&nearest).filter(|(_, nearest)| nearest.1 == number);
            let own: Vec<&Lesson> = own.map(|(lesson, _)| lesson).collect();
            profile.learn_from_thumbs(&own);
            ranking.keep_best(number, &profile.similarities(corpus));
            ranking.cues.push(Cues::new(corpus, interest, &own));
        }
        ranking
    }

    /// By article: how many standard deviations it stands above the rest, for the interest it matches best.
    pub fn scores(&self) -> &[f32] {
        &self.scores
    }

    /// Why the article with this index fits, or `None` if it does not.
    pub fn fit(&self, article: usize, strictness: Strictness) -> Option<Reason> {
        let (score, interest) = (*self.scores.get(article)?, self.interests[article]);
        let (cues, document) = (self.cues.get(interest)?, &self.corpus.documents[article]);
        let bars = strictness.bars();
        // When most of a reader's feeds are about their interest, no article about it stands out.
        let is_named = || score > bars.named && cues.is_named_in(&Text::new(document.title()));
        if score < bars.with_words && !is_named() {
            return None;
        }
        let words = cues.found_in(Text::new(document.text()));
        let has_meaning = Group::of_article(self.corpus, article).evidence == Evidence::WordsAndMeaning;
        (!words.is_empty() || has_meaning && score >= bars.meaning_alone)
            .then_some(Reason { interest, words })
    }

    fn keep_best(&mut self, interest: usize, similarities: &[f32]) {
        let scale = Scale::new(self.corpus, similarities);
        for (article, &similarity) in similarities.iter().enumerate() {
            let score = scale.score(Group::of_article(self.corpus, article), similarity);
            if score > self.scores[article] {
                (self.scores[article], self.interests[article]) = (score, interest);
            }
        }
    }
}

/// The score that an article needs, by what else speaks for it.
struct Bars {
    /// Its title names the interest.
    named: f32,
    with_words: f32,
    meaning_alone: f32,
}

impl Strictness {
    fn bars(self) -> Bars {
        match self {
            Self::Relaxed => Bars { named: -1.0, with_words: 1.2, meaning_alone: 2.0 },
            Self::Balanced => Bars { named: -0.5, with_words: 2.0, meaning_alone: 2.8 },
            Self::Strict => Bars { named: 1.5, with_words: 3.0, meaning_alone: 3.6 },
        }
    }
}
