//! The crate as a caller sees it, with and without the real model.

mod model;
mod scoring;

use kawaraban_ranking::{Corpus, Document, Interest, Strictness, Thumb};

const TITLES: [&str; 14] = [
    "Baking sourdough bread at home",
    "天然酵母でパンを焼く",
    "Tuning PostgreSQL queries with partial indexes",
    "MySQL のトランザクションを理解する",
    "A telescope sees the oldest galaxy so far",
    "うちのねこが好きな箱",
    "Ransomware shuts down a shipping firm",
    "新型ランサムウェアの手口",
    "Mechanical keyboards with quiet switches",
    "Mechanical keyboards for small hands",
    "確定申告の期限が近づく",
    "Why the city is adding bus lanes",
    "プロ野球の開幕戦は雨で順延",
    "Notes from a walking tour of Lisbon",
];

fn documents() -> Vec<Document> {
    TITLES.iter().map(|title| Document::new(title, "")).collect()
}

/// The indexes of the articles that fit.
fn fitting(documents: &[Document], interests: &[Interest], thumbs: &[Thumb]) -> Vec<usize> {
    let corpus = Corpus::new(documents);
    let ranking = corpus.rank(interests, thumbs);
    assert!(ranking.scores().iter().all(|score| score.is_finite()));
    (0..documents.len()).filter(|&index| ranking.fit(index, Strictness::Balanced).is_some()).collect()
}
