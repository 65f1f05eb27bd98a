//! What a model's JSON files say about its shape.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Cause, ModelError, read_file};

pub(super) const CONFIG: &str = "config.json";
pub(super) const POOLING: &str = "1_Pooling/config.json";

pub(super) struct Settings {
    pub width: usize,
    pub heads: usize,
    pub layers: usize,
    pub norm_epsilon: f32,
    /// The row of the position table that a text's first token takes.
    pub first_position: usize,
    pub pooling: Pooling,
}

/// How the vectors of a text's tokens become one.
#[derive(Clone, Copy)]
pub(super) enum Pooling {
    Mean,
    FirstToken,
}

#[derive(Deserialize)]
struct ConfigFile {
    model_type: Family,
    #[serde(rename = "hidden_act")]
    _activation: Activation,
    hidden_size: usize,
    num_attention_heads: std::num::NonZeroUsize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
    pad_token_id: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Family {
    Bert,
    XlmRoberta,
}

/// Parsed only so that a model with another activation is refused by name.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Activation {
    Gelu,
}

#[derive(Deserialize)]
struct PoolingFile {
    pooling_mode_cls_token: bool,
    pooling_mode_mean_tokens: bool,
}

impl Settings {
    pub fn read(folder: &Path) -> Result<Self, ModelError> {
        let config: ConfigFile = read_file(folder, CONFIG, json)?;
        let pooling = read_file(folder, POOLING, |path| match json(path)? {
            PoolingFile { pooling_mode_cls_token: true, .. } => Ok(Pooling::FirstToken),
            PoolingFile { pooling_mode_mean_tokens: true, .. } => Ok(Pooling::Mean),
            _ => Err("only mean and CLS pooling are supported".into()),
        })?;
        Ok(Self {
            width: config.hidden_size,
            heads: config.num_attention_heads.get(),
            layers: config.num_hidden_layers,
            norm_epsilon: config.layer_norm_eps,
            first_position: match config.model_type {
                Family::Bert => 0,
                Family::XlmRoberta => config.pad_token_id + 1,
            },
            pooling,
        })
    }
}

pub(super) fn json<T: DeserializeOwned>(path: &Path) -> Result<T, Cause> {
    Ok(serde_json::from_slice(&std::fs::read(path)?)?)
}
