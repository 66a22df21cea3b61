//! From the user's words to the tokens that a model was taught to expect.

use std::fs;

use anyhow::{Context, Result, anyhow, ensure};
use minijinja::{Environment, context};
use serde_json::Value;
use wgtensor_models::{Model, Tokenizer, read_json};

pub fn token_ids(model: &Model, tokenizer: &Tokenizer, prompt: &str, is_raw: bool) -> Result<Vec<u32>> {
    ensure!(!prompt.trim().is_empty(), "the prompt is empty");
    let chat = if is_raw { None } else { as_chat(model, prompt)? };
    // A chat's template has its special tokens in it.
    let encoded = tokenizer.encode_fast(chat.as_deref().unwrap_or(prompt), chat.is_none());
    Ok(encoded.map_err(|error| anyhow!(error))?.get_ids().to_vec())
}

/// `None` for a model without a template.
fn as_chat(model: &Model, prompt: &str) -> Result<Option<String>> {
    let config: Value =
        model.optional("tokenizer_config.json")?.map(|path| read_json(&path)).transpose()?.unwrap_or_default();
    let template = match config["chat_template"].as_str() {
        Some(template) => Some(template.to_owned()),
        None => model.optional("chat_template.jinja")?.map(fs::read_to_string).transpose()?,
    };
    let token = |name: &str| config[name].as_str().or(config[name]["content"].as_str());
    let values = context! {
        messages => [context! { role => "user", content => prompt }],
        add_generation_prompt => true,
        bos_token => token("bos_token"),
        eos_token => token("eos_token"),
    };
    let mut jinja = Environment::new();
    jinja.set_trim_blocks(true);
    jinja.set_lstrip_blocks(true);
    let chat = template.map(|template| jinja.render_str(&template, values)).transpose();
    chat.context("cannot fill in the model's template for chats (--raw goes without it)")
}
