//! The real model, from the Hugging Face cache.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use kawaraban_ranking::{Document, Embedding, Interest, Model, Snapshot};

use crate::{TITLES, documents, fitting};

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let folder = Snapshot::RECOMMENDED.folder(&Snapshot::standard_cache());
    Model::load(&folder).expect("the model is missing: run `kawaraban model download`")
});

fn embedded_documents() -> Vec<Document> {
    let mut documents = documents();
    for (document, embedding) in documents.iter_mut().zip(MODEL.embed(&TITLES).unwrap()) {
        document.embedding = Some(embedding);
    }
    documents
}

fn embedded_interest(phrase: &str) -> Interest {
    let mut interest = Interest::new(phrase);
    interest.embed(&MODEL).unwrap();
    interest
}

/// `reference.json` is from sentence-transformers: `model.encode(text)` with `max_seq_length = 64`.
#[test]
fn vectors_match_the_reference_implementation() {
    let reference: BTreeMap<String, Vec<f32>> = serde_json::from_str(include_str!("reference.json")).unwrap();
    let texts: Vec<&String> = reference.keys().collect();
    for (ours, (text, theirs)) in MODEL.embed(&texts).unwrap().iter().zip(&reference) {
        let cosine = ours.cosine(&Embedding::new(theirs));
        assert!(cosine > 0.9995, "{cosine} for {text:?}");
    }
}

#[test]
fn a_vector_does_not_depend_on_the_rest_of_its_batch() {
    let together = MODEL.embed(&TITLES.repeat(4)).unwrap();
    let alone = MODEL.embed(&TITLES[13..]).unwrap();
    assert!(together[13].cosine(&alone[0]) > 0.9999 && together[55].cosine(&alone[0]) > 0.9999);
    assert!(MODEL.embed(&TITLES[..0]).unwrap().is_empty());
}

#[test]
fn an_interest_in_one_language_finds_articles_in_the_other() {
    let documents = embedded_documents();
    for (phrase, expected) in
        [("baking bread", &[0, 1][..]), ("天文学と銀河", &[4]), ("baseball", &[12]), ("knitting", &[])]
    {
        assert_eq!(fitting(&documents, &[embedded_interest(phrase)], &[]), expected, "{phrase}");
    }
}

#[test]
fn an_article_not_yet_embedded_is_scored_by_its_words() {
    let mut documents = embedded_documents();
    documents[0].embedding = None;
    assert_eq!(fitting(&documents, &[embedded_interest("baking bread")], &[]), [0, 1]);
}

#[test]
fn a_folder_without_a_model_is_refused_by_the_missing_file() {
    let error = Model::load(env!("CARGO_MANIFEST_DIR").as_ref()).err().unwrap();
    assert!(error.to_string().contains("config.json"), "{error}");
}
