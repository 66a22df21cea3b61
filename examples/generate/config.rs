//! What the weights do not say of themselves, from `config.json`.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use wgtensor_models::{Model, read_json};

#[derive(Deserialize)]
pub struct Config {
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub rms_norm_eps: f64,
    #[serde(default)]
    pub tie_word_embeddings: bool,
    hidden_size: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    /// Newer files have it among the parameters.
    rope_theta: Option<f64>,
    #[serde(default)]
    rope_parameters: Value,
    /// One token or a list.
    #[serde(default)]
    eos_token_id: Value,
}

impl Config {
    /// Refuses a model that would need other code.
    pub fn of(model: &Model) -> Result<Self> {
        let path = model.required("config.json")?;
        let all: Value = read_json(&path)?;
        ensure!(all["model_type"] == "llama", "the model's architecture is {}, not \"llama\"", all["model_type"]);
        let (no, silu, plain) = (Value::from(false), Value::from("silu"), Value::from("default"));
        for (setting, usual) in [
            ("/attention_bias", &no),
            ("/mlp_bias", &no),
            ("/rope_interleaved", &no),
            ("/hidden_act", &silu),
            ("/rope_scaling", &Value::Null),
            ("/rope_parameters/rope_type", &plain),
        ] {
            let found = all.pointer(setting).unwrap_or(usual);
            ensure!(found == usual, "the model's {} is {found}, and this example has only {usual}", &setting[1..]);
        }
        let config: Self = serde_json::from_value(all).with_context(|| path.display().to_string())?;
        ensure!(config.num_attention_heads > 0, "{}: there are no attention heads", path.display());
        Ok(config)
    }

    pub fn key_heads(&self) -> usize {
        self.num_key_value_heads.unwrap_or(self.num_attention_heads)
    }

    pub fn head_size(&self) -> usize {
        self.head_dim.unwrap_or(self.hidden_size / self.num_attention_heads)
    }

    pub fn rope_base(&self) -> f64 {
        self.rope_theta.or(self.rope_parameters["rope_theta"].as_f64()).unwrap_or(10_000.0)
    }

    pub fn ends_at(&self, token: u32) -> bool {
        self.eos_token_id == token || self.eos_token_id.as_array().is_some_and(|ends| ends.contains(&token.into()))
    }
}
