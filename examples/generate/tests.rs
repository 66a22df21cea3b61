//! A tiny model with seeded weights.

use std::fs;

use serde_json::json;
use tempfile::TempDir;
use wgtensor::Rng;
use wgtensor::safetensors::{self, Metadata};

use super::*;

const WIDTH: usize = 64;
const WORDS: usize = 32;
const LAYERS: usize = 2;

/// Four heads of 16 share two heads of keys.
fn tiny_model(gpu: &Device, changes: serde_json::Value) -> Result<(TempDir, Model)> {
    let (folder, mut rng, mut tensors) = (tempfile::tempdir()?, Rng::new(gpu, 7), Vec::new());
    let mut shapes = vec![("embed_tokens".to_owned(), vec![WORDS, WIDTH]), ("norm".to_owned(), vec![WIDTH])];
    for layer in 0..LAYERS {
        let own = |name: &str, shape: &[usize]| (format!("layers.{layer}.{name}"), shape.to_vec());
        shapes.extend(["input_layernorm", "post_attention_layernorm"].map(|name| own(name, &[WIDTH])));
        shapes.extend(["self_attn.k_proj", "self_attn.v_proj"].map(|name| own(name, &[WIDTH / 2, WIDTH])));
        let square = ["self_attn.q_proj", "self_attn.o_proj", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"];
        shapes.extend(square.map(|name| own(name, &[WIDTH, WIDTH])));
    }
    for (name, shape) in shapes {
        let centre = if shape.len() == 1 { 1.0 } else { 0.0 };
        tensors.push((format!("model.{name}.weight"), rng.random(shape, DType::F32).sub(0.5).mul(0.5).add(centre)?));
    }
    safetensors::save(folder.path().join("model.safetensors"), tensors, &Metadata::new())?;

    let mut config = json!({
        "intermediate_size": WIDTH, "vocab_size": WORDS,
        "model_type": "llama", "hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": 4,
        "num_key_value_heads": 2, "max_position_embeddings": 16, "rms_norm_eps": 1e-5, "tie_word_embeddings": true,
    });
    changes.as_object().into_iter().flatten().for_each(|(name, value)| config[name] = value.clone());
    let vocabulary: serde_json::Map<_, _> = (0..WORDS).map(|word| (word.to_string(), word.into())).collect();
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "pre_tokenizer": { "type": "Whitespace" },
        "model": { "type": "WordLevel", "vocab": vocabulary, "unk_token": "0" },
    });
    let chat = json!({ "chat_template": "1 {% for turn in messages %}{{ turn.content }}{% endfor %} 2" });
    for (name, contents) in [("config", config), ("tokenizer", tokenizer), ("tokenizer_config", chat)] {
        fs::write(folder.path().join(format!("{name}.json")), contents.to_string())?;
    }
    let model = Model::named(&folder.path().to_string_lossy())?;
    Ok((folder, model))
}

fn answer(folder: &TempDir, arguments: &[&str]) -> Result<String> {
    let (mut out, model) = (Vec::new(), ["generate", "--model", &folder.path().to_string_lossy()].map(str::to_owned));
    run(&Options::parse_from(model.iter().map(String::as_str).chain(arguments.iter().copied())), &mut out)?;
    Ok(String::from_utf8(out)?)
}

#[test]
fn decoding_agrees_with_reading_at_once_and_costs_little() -> Result<()> {
    let gpu = Device::new()?;
    let (_folder, model) = tiny_model(&gpu, json!({}))?;
    let (config, tokens) = (Config::of(&model)?, Tensor::arange(&gpu, 5..17, DType::I64).eval()?);
    let llama = || Llama::new(&config, &mut Checkpoint::open(&gpu, &model, Precision::F32)?, 4096);
    let at_once = llama()?.logits_after(&tokens)?.to_vec::<f32>()?;

    let (mut llama, mut stats, mut logits) = (llama()?, Vec::new(), Vec::new());
    for piece in tokens.split([8, 1, 1, 1, 1], 0)? {
        logits = llama.logits_after(&piece)?.to_vec::<f32>()?;
        stats.push(gpu.stats());
    }
    assert!(logits.iter().zip(&at_once).all(|(a, b)| (a - b).abs() < 1e-4), "{logits:?} {at_once:?}");
    let [.., before, after] = &stats[..] else { unreachable!() };
    assert_eq!(after.pipelines, stats[1].pipelines);
    assert!(after.dispatches - before.dispatches <= 12 * LAYERS as u64 + 4, "{before:?} {after:?}");
    assert!(after.bytes_moved - before.bytes_moved < 4 * (15 * WIDTH * WIDTH) as u64, "{before:?} {after:?}");
    Ok(())
}

#[test]
fn greedy_tokens_are_those_of_transformers() -> Result<()> {
    let (folder, _) = tiny_model(&Device::new()?, json!({}))?;
    assert_eq!(
        answer(&folder, &["7 8 9 10 11 12", "--weights", "f32", "--temperature", "0"])?,
        "6 17 10 22 4 0 22 4\n"
    );
    Ok(())
}

#[test]
fn a_seed_repeats_its_answer() -> Result<()> {
    let (folder, _) = tiny_model(&Device::new()?, json!({}))?;
    let drawn = |seed| answer(&folder, &["3", "--raw", "--weights", "q4_0", "--temperature", "9", "--seed", seed]);
    let first = drawn("1")?;
    assert_eq!(first.split(' ').count(), 15);
    assert_eq!(drawn("1")?, first);
    assert_ne!(drawn("2")?, first);
    Ok(())
}

#[test]
fn mistakes_are_named() -> Result<()> {
    let gpu = Device::new()?;
    let refusal = |changes, prompt: &str, missing: &[&str]| {
        let (folder, _) = tiny_model(&gpu, changes)?;
        missing.iter().try_for_each(|file| fs::remove_file(folder.path().join(file)))?;
        anyhow::Ok(answer(&folder, &[prompt]).unwrap_err().to_string())
    };
    assert!(refusal(json!({ "model_type": "gpt2" }), "3", &[])?.contains("\"gpt2\", not \"llama\""));
    assert!(refusal(json!({ "attention_bias": true }), "3", &[])?.contains("attention_bias is true"));
    assert!(refusal(json!({}), &"3 ".repeat(14), &[])?.contains("16 tokens"));
    assert!(refusal(json!({}), "3", &["model.safetensors"])?.contains("has no model.safetensors"));
    Ok(())
}
