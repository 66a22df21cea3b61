//! A BERT encoder with mean pooling, which is what all-MiniLM-L6-v2 is.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use wgtensor::NamedTensors;
use wgtensor::prelude::*;

/// What the weights do not say of themselves, from `config.json`.
#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    hidden_act: String,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    layer_norm_eps: f64,
    pub max_position_embeddings: usize,
}

pub struct Bert {
    gpu: Device,
    words: Tensor,
    /// With the embedding of the first segment added, which every token is in.
    positions: Tensor,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn new(gpu: &Device, config: &Config, tensors: &NamedTensors, dtype: DType) -> Result<Self> {
        let (kind, activation) = (&config.model_type, &config.hidden_act);
        ensure!(kind == "bert" && activation == "gelu", "the model is {kind} with {activation}, not bert with gelu");
        let weights = Weights { config, tensors, dtype };
        let first_segment = weights.get("embeddings.token_type_embeddings.weight")?.slice(s![0])?;
        Ok(Self {
            gpu: gpu.clone(),
            words: weights.get("embeddings.word_embeddings.weight")?,
            positions: (weights.get("embeddings.position_embeddings.weight")? + first_segment).eval()?,
            norm: weights.norm("embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).map(|index| weights.layer(index)).collect::<Result<_>>()?,
        })
    }

    /// An f32 row of length 1 for each list of token ids.
    pub fn embed(&self, batch: &[&[u32]]) -> wgtensor::Result<Tensor> {
        let (lines, tokens) = (batch.len(), batch.iter().map(|ids| ids.len()).max().unwrap_or(0));
        let padded = || batch.iter().flat_map(|ids| (0..tokens).map(|at| ids.get(at).copied()));
        let ids: Vec<u32> = padded().map(|id| id.unwrap_or(0)).collect();
        let is_text: Vec<bool> = padded().map(|id| id.is_some()).collect();
        let ids = Tensor::from_slice(&self.gpu, &ids, [lines, tokens])?;
        let is_text = Tensor::from_slice(&self.gpu, &is_text, [lines, tokens])?;

        let mut x = self.norm.apply(self.words.take(&ids, 0).add(self.positions.slice(s![..tokens])))?;
        for layer in &self.layers {
            x = layer.apply(&x, &is_text)?;
        }
        // The mean over the tokens and their sum point the same way.
        let sum = is_text.unsqueeze(-1).select(x.cast(DType::F32), 0.0).sum(1)?;
        let [_, width] = sum.dims()?;
        sum.rms_norm(-1, 0.0).div((width as f64).sqrt())
    }
}

struct Layer {
    heads: usize,
    query_key_value: Linear,
    attended: Linear,
    attended_norm: Norm,
    up: Linear,
    down: Linear,
    down_norm: Norm,
}

impl Layer {
    fn apply(&self, x: &Tensor, is_text: &Tensor) -> wgtensor::Result<Tensor> {
        let x = self.attended_norm.apply(self.attended.apply(&self.attention(x, is_text)?) + x)?;
        self.down_norm.apply(self.down.apply(&self.up.apply(&x).gelu()?) + &x)
    }

    fn attention(&self, x: &Tensor, is_text: &Tensor) -> wgtensor::Result<Tensor> {
        let [lines, tokens, width] = x.dims()?;
        let all = self.query_key_value.apply(x).eval().reshape((lines, tokens, 3, self.heads, -1))?;
        let part = |index: usize| all.slice(s![.., .., index]).transpose(1, 2);
        let (query, key, value) = (part(0)?, part(1)?, part(2)?);
        let options = Attention::default().mask(&is_text.reshape([lines, 1, 1, tokens])?);
        query.scaled_dot_product_attention(&key, &value, options).transpose(1, 2).reshape([lines, tokens, width])
    }
}

struct Linear {
    /// A row for each output.
    weight: Tensor,
    bias: Tensor,
}

impl Linear {
    /// The bias, and what the caller does to the result next, fuse into the matmul.
    fn apply(&self, x: &Tensor) -> wgtensor::Result<Tensor> {
        x.linear(&self.weight) + &self.bias
    }
}

struct Norm {
    weight: Tensor,
    bias: Tensor,
    eps: f64,
}

impl Norm {
    fn apply(&self, x: wgtensor::Result<Tensor>) -> wgtensor::Result<Tensor> {
        x.layer_norm(-1, self.eps).mul_add(&self.weight, &self.bias)
    }
}

/// A checkpoint's tensors, under the names that the transformers library gives them.
struct Weights<'a> {
    config: &'a Config,
    tensors: &'a NamedTensors,
    dtype: DType,
}

impl Weights<'_> {
    fn get(&self, name: &str) -> Result<Tensor> {
        let tensor = self.tensors.get(name).with_context(|| format!("the model has no tensor {name:?}"))?;
        Ok(tensor.cast(self.dtype).eval()?)
    }

    fn norm(&self, name: &str) -> Result<Norm> {
        let (weight, bias) = (self.get(&format!("{name}.weight"))?, self.get(&format!("{name}.bias"))?);
        Ok(Norm { weight, bias, eps: self.config.layer_norm_eps })
    }

    /// One layer whose outputs are those of all the named ones, side by side.
    fn linear(&self, prefix: &str, names: &[&str]) -> Result<Linear> {
        let all = |part| names.iter().map(move |name| self.get(&format!("{prefix}.{name}.{part}")));
        let weights = all("weight").collect::<Result<Vec<_>>>()?;
        let biases = all("bias").collect::<Result<Vec<_>>>()?;
        Ok(Linear { weight: Tensor::concat(&weights, 0).eval()?, bias: Tensor::concat(&biases, 0).eval()? })
    }

    fn layer(&self, index: usize) -> Result<Layer> {
        let prefix = format!("encoder.layer.{index}");
        Ok(Layer {
            heads: self.config.num_attention_heads,
            query_key_value: self.linear(&format!("{prefix}.attention.self"), &["query", "key", "value"])?,
            attended: self.linear(&prefix, &["attention.output.dense"])?,
            attended_norm: self.norm(&format!("{prefix}.attention.output.LayerNorm"))?,
            up: self.linear(&prefix, &["intermediate.dense"])?,
            down: self.linear(&prefix, &["output.dense"])?,
            down_norm: self.norm(&format!("{prefix}.output.LayerNorm"))?,
        })
    }
}
