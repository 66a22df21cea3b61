//! Brings a model's weights to the GPU one by one, in the precision that is asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::File;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::Deserialize;
use wgtensor::prelude::*;
use wgtensor::safetensors::Reader;
use wgtensor::{Quantized, QuantizedFormat};
use wgtensor_models::{Model, read_json};

#[derive(Clone, Copy, Debug, ValueEnum)]
#[value(rename_all = "lower")]
pub enum Precision {
    F32,
    Bf16,
    #[value(name = "q8_0")]
    Q8,
    #[value(name = "q4_0")]
    Q4,
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// Weights with a row for each output.
#[derive(Clone)]
pub enum Matrix {
    Plain(Tensor),
    Quantized(Quantized),
}

impl Matrix {
    pub fn times(&self, x: &Tensor) -> wgtensor::Result<Tensor> {
        match self {
            Self::Plain(weights) => x.linear(weights),
            Self::Quantized(weights) => x.linear(weights),
        }
    }

    pub fn take(&self, rows: &Tensor) -> wgtensor::Result<Tensor> {
        match self {
            Self::Plain(weights) => weights.take(rows, 0).cast(DType::F32),
            Self::Quantized(weights) => weights.take(rows),
        }
    }
}

/// The list of a model that comes in several files.
#[derive(Deserialize)]
struct Index {
    weight_map: BTreeMap<String, String>,
}

pub struct Checkpoint<'g> {
    pub gpu: &'g Device,
    files: Vec<Reader<File>>,
    precision: Precision,
}

impl<'g> Checkpoint<'g> {
    pub fn open(gpu: &'g Device, model: &Model, precision: Precision) -> Result<Self> {
        const WHOLE: &str = "model.safetensors";
        let index =
            if model.optional(WHOLE)?.is_some() { None } else { model.optional("model.safetensors.index.json")? };
        let names: BTreeSet<String> = match index {
            Some(path) => read_json::<Index>(&path)?.weight_map.into_values().collect(),
            None => [WHOLE.to_owned()].into(),
        };
        let files = names.iter().map(|name| Ok(Reader::open(model.required(name)?)?)).collect::<Result<_>>()?;
        Ok(Self { gpu, files, precision })
    }

    pub fn vector(&mut self, name: &str) -> Result<Tensor> {
        Ok(self.load(name)?.cast(DType::F32).eval()?)
    }

    /// One matrix with the rows of all the named ones.
    pub fn matrix(&mut self, names: &[impl AsRef<str>]) -> Result<Matrix> {
        let parts = names.iter().map(|name| self.load(name.as_ref())).collect::<Result<Vec<_>>>()?;
        let weights = if let [only] = &parts[..] { only.clone() } else { Tensor::concat(&parts, 0)? };
        Ok(match self.precision {
            Precision::F32 => Matrix::Plain(weights.cast(DType::F32).eval()?),
            Precision::Bf16 => Matrix::Plain(weights.cast(DType::BF16).eval()?),
            Precision::Q8 => Matrix::Quantized(Quantized::new(&weights, QuantizedFormat::Q8_0)?),
            Precision::Q4 => Matrix::Quantized(Quantized::new(&weights, QuantizedFormat::Q4_0)?),
        })
    }

    fn load(&mut self, name: &str) -> Result<Tensor> {
        let name = format!("{name}.weight");
        let file = self.files.iter_mut().find(|file| file.entry(&name).is_some());
        Ok(file.with_context(|| format!("the model has no tensor {name:?}"))?.load(self.gpu, &name)?)
    }
}
