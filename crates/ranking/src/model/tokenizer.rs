//! SentencePiece's unigram tokenizer, which multilingual models use.
//!
//! The `tokenizers` crate holds such a vocabulary in a tree of hash maps, three times the size of the
//! model's layers. One flat map is enough for headlines.

use foldhash::HashMap;
use serde::Deserialize;
use spm_precompiled::Precompiled;

use super::Cause;

/// Marks the start of a word.
const WORD_START: char = '▁';
/// SentencePiece makes no piece of more characters than this.
const LONGEST_PIECE: usize = 16;
/// How much less likely an unknown character is than the rarest piece, as in SentencePiece.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(super) struct Tokenizer {
    normalizer: Precompiled,
    pieces: HashMap<Box<str>, Piece>,
    unknown: Piece,
    text_start: u32,
    text_end: u32,
}

#[derive(Clone, Copy)]
struct Piece {
    id: u32,
    log_probability: f64,
}

/// `tokenizer.json`.
#[derive(Deserialize)]
pub(super) struct TokenizerFile {
    normalizer: NormalizerFile,
    model: VocabularyFile,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "only SentencePiece tokenizers are supported, so choose a multilingual model; found another"
)]
enum NormalizerFile {
    Precompiled(Precompiled),
    /// The steps after the first only merge spaces, which splitting into words does anyway.
    Sequence {
        normalizers: Vec<serde_json::Value>,
    },
}

#[derive(Deserialize)]
struct VocabularyFile {
    unk_id: u32,
    vocab: Vec<(Box<str>, f64)>,
}

impl Tokenizer {
    pub fn new(TokenizerFile { normalizer, model }: TokenizerFile) -> Result<Self, Cause> {
        let normalizer = match normalizer {
            NormalizerFile::Precompiled(normalizer) => normalizer,
            NormalizerFile::Sequence { normalizers } => {
                Precompiled::deserialize(normalizers.first().ok_or("no normalizer")?)?
            }
        };
        let rarest = model.vocab.iter().map(|(_, log_probability)| *log_probability).fold(0.0, f64::min);
        let mut pieces: HashMap<_, _> = model
            .vocab
            .into_iter()
            .zip(0..)
            .map(|((text, log_probability), id)| (text, Piece { id, log_probability }))
            .collect();
        // Taken out, so that an article which spells one of them cannot end its own text.
        let mut control = |name| pieces.remove(name).map(|piece| piece.id).ok_or(format!("no {name} token"));
        let (text_start, text_end) = (control("<s>")?, control("</s>")?);
        let unknown = Piece { id: model.unk_id, log_probability: rarest - UNKNOWN_PENALTY };
        Ok(Self { normalizer, pieces, unknown, text_start, text_end })
    }

    /// At most `limit` token ids, the start and end marks included.
    pub fn encode(&self, text: &str, limit: usize) -> Vec<u32> {
        let text = self.normalizer.normalize_string(text);
        let pieces = text.split_whitespace().flat_map(|word| self.split(&format!("{WORD_START}{word}")));
        [self.text_start].into_iter().chain(pieces).take(limit - 1).chain([self.text_end]).collect()
    }

    /// The likeliest way to cut a word into pieces, by the Viterbi algorithm.
    fn split(&self, word: &str) -> Vec<u32> {
        let cuts: Vec<usize> = word.char_indices().map(|(offset, _)| offset).chain([word.len()]).collect();
        // By cut: the best total up to it, and the start and id of the last piece on that path.
        let mut best = vec![(0.0, 0, 0)];
        for end in 1..cuts.len() {
            let paths = (end.saturating_sub(LONGEST_PIECE)..end).filter_map(|start| {
                let known = self.pieces.get(&word[cuts[start]..cuts[end]]);
                let piece = known.or((start + 1 == end).then_some(&self.unknown))?;
                Some((best[start].0 + piece.log_probability, start, piece.id))
            });
            best.extend(paths.reduce(|best, path| if path.0 > best.0 { path } else { best }));
        }
        let (mut ids, mut end) = (Vec::new(), cuts.len() - 1);
        while end > 0 {
            ids.push(best[end].2);
            end = best[end].1;
        }
        ids.reverse();
        ids.dedup_by(|id, previous| *id == self.unknown.id && *previous == self.unknown.id);
        ids
    }
}
