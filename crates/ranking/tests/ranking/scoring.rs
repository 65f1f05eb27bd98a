//! Scoring by words alone.

use kawaraban_ranking::{Corpus, Document, Interest, Reason, Strictness, Thumb, Verdict};

use crate::{documents, fitting};

fn thumb(title: &str, verdict: Verdict) -> Thumb {
    Thumb { document: Document::new(title, ""), verdict }
}

#[test]
fn a_phrase_finds_its_articles_and_no_others() {
    for (phrase, expected) in [
        ("sourdough", &[0][..]),
        ("  ＳＯＵＲＤＯＵＧＨ ", &[0]),
        ("確定申告", &[10]),
        ("ねこ", &[5]),
        ("databases", &[2, 3]),
        ("セキュリティ", &[6, 7]),
        ("gardening", &[]),
        ("?!", &[]),
    ] {
        assert_eq!(fitting(&documents(), &[Interest::new(phrase)], &[]), expected, "{phrase}");
    }
}

#[test]
fn the_reason_names_the_interest_and_the_words() {
    let documents = documents();
    let corpus = Corpus::new(&documents);
    let ranking = corpus.rank(&["security", "quiet keyboards"].map(Interest::new), &[]);
    let reason = |interest, words: &[&str]| {
        Some(Reason { interest, words: words.iter().map(ToString::to_string).collect() })
    };
    assert_eq!(ranking.fit(7, Strictness::Balanced), reason(0, &["ランサムウェア"]));
    assert_eq!(ranking.fit(8, Strictness::Balanced), reason(1, &["quiet", "keyboards"]));
}

#[test]
fn an_interest_that_every_article_is_about_still_fits() {
    let documents: Vec<_> =
        (0..300).map(|week| Document::new(&format!("This week in Rust {week}"), "")).collect();
    assert_eq!(fitting(&documents, &[Interest::new("Rust")], &[]).len(), 300);
}

#[test]
fn a_thumb_up_on_an_article_that_is_gone_brings_in_its_like() {
    let thumbs = vec![thumb("Choosing mechanical keyboards", Verdict::Up); 2];
    assert_eq!(fitting(&documents(), &[Interest::new("sourdough")], &thumbs), [0, 8, 9]);
}

#[test]
fn a_thumb_down_reorders_articles_of_the_same_interest() {
    let documents = documents();
    let corpus = Corpus::new(&documents);
    for (disliked, loser, winner) in
        [("Keyboards with quiet switches", 8, 9), ("Keyboards for small hands", 9, 8)]
    {
        let ranking = corpus.rank(&[Interest::new("keyboards")], &[thumb(disliked, Verdict::Down)]);
        assert!(ranking.scores()[winner] > ranking.scores()[loser]);
    }
}

#[test]
fn a_thousand_thumbs_down_do_not_erase_the_interest() {
    let thumbs: Vec<_> =
        (0..1000).map(|number| thumb(&format!("Coupon {number} for keyboards"), Verdict::Down)).collect();
    assert_eq!(fitting(&documents(), &[Interest::new("mechanical keyboards")], &thumbs), [8, 9]);
}

#[test]
fn nothing_to_rank_or_nothing_to_rank_by_is_no_error() {
    assert!(fitting(&[], &[Interest::new("Rust")], &[thumb("Rust", Verdict::Up)]).is_empty());
    assert!(
        fitting(&[Document::new("", "")], &[Interest::new("Rust")], &[thumb("", Verdict::Up)]).is_empty()
    );
    assert!(fitting(&documents(), &[], &[thumb("Rust", Verdict::Up)]).is_empty());
}
