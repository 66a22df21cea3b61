//! A decoder of the Llama family, which keeps the keys and values of what it has read.

use anyhow::Result;
use wgtensor::prelude::*;

use crate::checkpoint::{Checkpoint, Matrix};
use crate::config::Config;

pub struct Llama<'c> {
    config: &'c Config,
    embeddings: Matrix,
    layers: Vec<Layer>,
    norm: Tensor,
    head: Matrix,
    /// The tokens in the caches.
    len: usize,
}

impl<'c> Llama<'c> {
    /// With room for `capacity` tokens.
    pub fn new(config: &'c Config, checkpoint: &mut Checkpoint, capacity: usize) -> Result<Self> {
        let embeddings = checkpoint.matrix(&["model.embed_tokens"])?;
        let head = if config.tie_word_embeddings { embeddings.clone() } else { checkpoint.matrix(&["lm_head"])? };
        let layers = (0..config.num_hidden_layers).map(|index| Layer::new(config, checkpoint, index, capacity));
        let layers = layers.collect::<Result<_>>()?;
        Ok(Self { config, embeddings, layers, norm: checkpoint.vector("model.norm")?, head, len: 0 })
    }

    /// Reads the prompt, or later one more token, and gives the logits of the next.
    pub fn logits_after(&mut self, tokens: &Tensor) -> wgtensor::Result<Tensor> {
        let (start, end) = (self.len, self.len + tokens.len());
        let positions = Tensor::arange(tokens.device(), start..end, DType::U32)?;
        let mut x = self.embeddings.take(tokens)?;
        for layer in &mut self.layers {
            x = layer.apply(self.config, &x, &positions, start)?;
        }
        self.len = end;
        self.head.times(&x.slice(s![-1]).rms_norm(-1, self.config.rms_norm_eps).mul(&self.norm)?)
    }
}

struct Layer {
    attention_norm: Tensor,
    query_key_value: Matrix,
    attended: Matrix,
    feed_norm: Tensor,
    gate: Matrix,
    up: Matrix,
    down: Matrix,
    /// `[heads, capacity, head size]`.
    keys: Tensor,
    values: Tensor,
}

impl Layer {
    fn new(config: &Config, checkpoint: &mut Checkpoint, index: usize, capacity: usize) -> Result<Self> {
        let name = |part: &str| format!("model.layers.{index}.{part}");
        let cache = [config.key_heads(), capacity, config.head_size()];
        Ok(Self {
            attention_norm: checkpoint.vector(&name("input_layernorm"))?,
            query_key_value: checkpoint.matrix(&["q", "k", "v"].map(|part| name(&format!("self_attn.{part}_proj"))))?,
            attended: checkpoint.matrix(&[name("self_attn.o_proj")])?,
            feed_norm: checkpoint.vector(&name("post_attention_layernorm"))?,
            gate: checkpoint.matrix(&[name("mlp.gate_proj")])?,
            up: checkpoint.matrix(&[name("mlp.up_proj")])?,
            down: checkpoint.matrix(&[name("mlp.down_proj")])?,
            keys: Tensor::zeros(checkpoint.gpu, cache, DType::F32).eval()?,
            values: Tensor::zeros(checkpoint.gpu, cache, DType::F32).eval()?,
        })
    }

    fn apply(&mut self, config: &Config, x: &Tensor, positions: &Tensor, start: usize) -> wgtensor::Result<Tensor> {
        let normed = math!(x.rms_norm(-1, config.rms_norm_eps) * self.attention_norm)?;
        let attended = self.attend(config, &normed, positions, start)?;
        let x = math!(self.attended.times(&attended) + x)?;
        let normed = math!(x.rms_norm(-1, config.rms_norm_eps) * self.feed_norm)?;
        let hidden = math!(self.gate.times(&normed).silu() * self.up.times(&normed))?;
        math!(self.down.times(&hidden) + x)
    }

    fn attend(&mut self, config: &Config, x: &Tensor, positions: &Tensor, start: usize) -> wgtensor::Result<Tensor> {
        let (tokens, heads, end) = (positions.len(), config.num_attention_heads, start + positions.len());
        let all = self.query_key_value.times(x).reshape((tokens, -1, config.head_size())).transpose(0, 1)?;
        let turned = heads + config.key_heads();
        let queries_and_keys = all.slice(s![..turned]).rope(positions, Rope::default().base(config.rope_base()))?;
        // Nothing else holds the caches, so only these rows are written.
        self.keys = self.keys.slice_assign(s![.., start..end], queries_and_keys.slice(s![heads..]))?;
        self.values = self.values.slice_assign(s![.., start..end], all.slice(s![turned..]))?;
        let (keys, values) = (self.keys.slice(s![.., ..end])?, self.values.slice(s![.., ..end])?);
        let options = Attention::default().causal(start == 0);
        let attended = queries_and_keys.slice(s![..heads]).scaled_dot_product_attention(&keys, &values, options);
        attended.transpose(0, 1).reshape((tokens, -1))
    }
}
