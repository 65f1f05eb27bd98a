//! The BERT forward pass.
//!
//! A batch's texts are laid end to end, a row for each token, so no work is spent on padding. Only
//! attention needs to know where a text ends.

use std::path::Path;

use candle_core::{Result, Tensor};

use super::kernels::{gelu, layer_norm, map_rows, softmax};
use super::settings::{Pooling, Settings};
use super::weights::Weights;
use crate::embedding::add_scaled;

pub(super) struct Encoder {
    settings: Settings,
    weights: Weights,
    input_norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    query_key_value: Linear,
    attention_output: Linear,
    attention_norm: Norm,
    expand: Linear,
    contract: Linear,
    output_norm: Norm,
}

struct Linear {
    weight: Tensor,
    bias: Vec<f32>,
}

struct Norm {
    gain: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Encoder {
    pub fn load(path: &Path, settings: Settings) -> Result<Self> {
        let weights = Weights::open(path)?;
        let input_norm = Norm::load(&weights, "embeddings", &settings)?;
        let layers = (0..settings.layers).map(|number| Layer::load(&weights, number, &settings));
        Ok(Self { layers: layers.collect::<Result<_>>()?, settings, weights, input_norm })
    }

    /// One vector for each text, given as token ids.
    pub fn encode(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let lengths: Vec<usize> = texts.iter().map(Vec::len).collect();
        let mut tokens = self.look_up(texts)?;
        for layer in &self.layers {
            tokens = layer.forward(&tokens, &lengths, &self.settings)?;
        }
        let pool = |text: Tensor| match self.settings.pooling {
            Pooling::Mean => text.mean(0)?.to_vec1(),
            Pooling::FirstToken => text.get(0)?.to_vec1(),
        };
        split(&tokens, &lengths).map(|text| pool(text?)).collect()
    }

    fn look_up(&self, texts: &[Vec<u32>]) -> Result<Tensor> {
        let ids = texts.iter().flatten().map(|&id| id as usize);
        let positions = texts.iter().flat_map(|text| (self.settings.first_position..).take(text.len()));
        let words = self.weights.rows("embeddings.word_embeddings.weight", ids)?;
        let positions = self.weights.rows("embeddings.position_embeddings.weight", positions)?;
        let segment = self.weights.rows("embeddings.token_type_embeddings.weight", 0..1)?;
        self.input_norm.forward((words + positions)?.broadcast_add(&segment)?)
    }
}

impl Layer {
    fn load(weights: &Weights, number: usize, settings: &Settings) -> Result<Self> {
        let prefix = format!("encoder.layer.{number}");
        let linear = |names: &[&str]| Linear::load(weights, &prefix, names);
        let norm = |name| Norm::load(weights, &format!("{prefix}.{name}"), settings);
        Ok(Self {
            query_key_value: linear(&["attention.self.query", "attention.self.key", "attention.self.value"])?,
            attention_output: linear(&["attention.output.dense"])?,
            attention_norm: norm("attention.output")?,
            expand: linear(&["intermediate.dense"])?,
            contract: linear(&["output.dense"])?,
            output_norm: norm("output")?,
        })
    }

    fn forward(&self, tokens: &Tensor, lengths: &[usize], settings: &Settings) -> Result<Tensor> {
        let projected = self.query_key_value.forward(tokens)?;
        let attended: Result<Vec<_>> =
            split(&projected, lengths).map(|text| attend(&text?, settings)).collect();
        let attended = self.attention_output.forward(&Tensor::cat(&attended?, 0)?)?;
        let tokens = self.attention_norm.forward((attended + tokens)?)?;
        let expanded = map_rows(self.expand.forward(&tokens)?, gelu)?;
        self.output_norm.forward((self.contract.forward(&expanded)? + tokens)?)
    }
}

impl Linear {
    /// Stacks the named layers, which share an input, so that one product serves them all.
    fn load(weights: &Weights, prefix: &str, names: &[&str]) -> Result<Self> {
        let stack = |part| {
            let parts = names.iter().map(|name| weights.tensor(&format!("{prefix}.{name}.{part}")));
            Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0)
        };
        Ok(Self { weight: stack("weight")?.t()?, bias: stack("bias")?.to_vec1()? })
    }

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        map_rows(input.matmul(&self.weight)?, |row| add_scaled(row, &self.bias, 1.0))
    }
}

impl Norm {
    fn load(weights: &Weights, prefix: &str, settings: &Settings) -> Result<Self> {
        let part = |name| weights.vector(&format!("{prefix}.LayerNorm.{name}"));
        Ok(Self { gain: part("weight")?, bias: part("bias")?, epsilon: settings.norm_epsilon })
    }

    fn forward(&self, input: Tensor) -> Result<Tensor> {
        map_rows(input, |row| layer_norm(row, &self.gain, &self.bias, self.epsilon))
    }
}

/// Self-attention within one text, from its rows of queries, keys and values.
fn attend(text: &Tensor, &Settings { width, heads, .. }: &Settings) -> Result<Tensor> {
    let (length, head_width) = (text.dim(0)?, width / heads);
    let by_head = text.reshape((length, 3 * heads, head_width))?.transpose(0, 1)?;
    let part = |number| by_head.narrow(0, number * heads, heads);
    let scale = (head_width as f32).sqrt().recip();
    let attention = map_rows(part(0)?.matmul(&part(1)?.t()?)?, |row| softmax(row, scale))?;
    attention.matmul(&part(2)?)?.transpose(0, 1)?.reshape((length, width))
}

fn split(tokens: &Tensor, lengths: &[usize]) -> impl Iterator<Item = Result<Tensor>> {
    lengths.iter().scan(0, move |start, &length| {
        *start += length;
        Some(tokens.narrow(0, *start - length, length))
    })
}
