//! The state of a training run: AdamW's steps, and the file that it goes on from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use wgtensor::Rng;
use wgtensor::prelude::*;
use wgtensor::safetensors::{self, Metadata, Reader};

use crate::model;

const DECAYS: [f64; 2] = [0.9, 0.99];
const WEIGHT_DECAY: f64 = 0.1;
const WARM_UP_STEPS: f64 = 20.0;
/// Before a weight's name: of itself, and of its two moments.
const PREFIXES: [&str; 3] = ["", "adamw.mean.", "adamw.mean_square."];

pub struct Trainer {
    pub alphabet: Vec<char>,
    pub weights: Vec<Tensor>,
    moments: [Vec<Tensor>; 2],
    /// Of every step so far.
    pub losses: Vec<f32>,
}

impl Trainer {
    pub fn new(alphabet: Vec<char>, rng: &mut Rng) -> Result<Self> {
        let drawn = model::layout(alphabet.len()).into_iter().map(|(_, shape)| rng.normal(0, 0.05, shape, DType::F32));
        let weights = Tensor::eval_all(drawn.collect::<Result<Vec<_>, _>>()?)?;
        let zeros = || weights.iter().map(Tensor::zeros_like).collect::<Result<_, _>>();
        Ok(Self { alphabet, moments: [zeros()?, zeros()?], weights, losses: Vec::new() })
    }

    /// Moves the weights towards a lower loss on `passages`, and gives the loss before that.
    pub fn step(&mut self, passages: &Tensor, learning_rate: f64) -> Result<f32> {
        let (loss, slopes) = grad_with(|weights| model::loss(weights, passages), &self.weights)?;
        let count = self.losses.len() as f64 + 1.0;
        let rate = learning_rate * (count / WARM_UP_STEPS).min(1.0);
        let [mean_scale, square_scale] = DECAYS.map(|decay| (1.0 - decay.powf(count)).recip());
        let [means, squares] = &mut self.moments;
        for (((weight, mean), square), slope) in self.weights.iter_mut().zip(means).zip(squares).zip(slopes) {
            *mean = math!(DECAYS[0] * mean + (1.0 - DECAYS[0]) * slope)?;
            *square = math!(DECAYS[1] * square + (1.0 - DECAYS[1]) * slope * slope)?;
            let direction = math!(mean * mean_scale / ((square * square_scale).sqrt() + 1e-8));
            *weight = math!((1.0 - rate * WEIGHT_DECAY) * weight - rate * direction)?;
        }
        // Together, so that each weight and its moments take one kernel.
        let (.., loss) = Tensor::eval_all((&mut self.weights, &mut self.moments, loss))?;
        let loss = loss.to_scalar()?;
        self.losses.push(loss);
        Ok(loss)
    }

    fn groups(&self) -> [&[Tensor]; 3] {
        [&self.weights, &self.moments[0], &self.moments[1]]
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        for weight in &self.weights {
            let is_finite = weight.is_finite().all(..).to_scalar::<bool>()?;
            ensure!(is_finite, "the weights are no longer finite, so they are not saved; try a lower learning rate");
        }
        let layout = model::layout(self.alphabet.len());
        let names = PREFIXES.iter().flat_map(|prefix| layout.iter().map(move |(name, _)| format!("{prefix}{name}")));
        let losses = Tensor::from_slice(self.weights[0].device(), &self.losses, [self.losses.len()])?;
        let tensors = names.zip(self.groups().into_iter().flatten()).chain([("losses".to_owned(), &losses)]);
        Ok(safetensors::save(path, tensors, &Metadata::from([("alphabet".into(), self.alphabet.iter().collect())]))?)
    }

    pub fn load(gpu: &Device, path: &Path) -> Result<Self> {
        let mut file = Reader::open(path)?;
        let alphabet =
            file.metadata().get("alphabet").context("it has no alphabet, so this program did not write it")?;
        let alphabet: Vec<char> = alphabet.chars().collect();
        let [weights, means, squares] = PREFIXES.map(|prefix| {
            let load = |(name, shape): (String, [usize; 2])| {
                let tensor = file.load(gpu, &format!("{prefix}{name}"))?;
                ensure!(tensor.shape() == shape, "{prefix}{name} has shape {:?}, not {shape:?}", tensor.shape());
                Ok(tensor.cast(DType::F32)?)
            };
            model::layout(alphabet.len()).into_iter().map(load).collect::<Result<_>>()
        });
        let losses = file.load(gpu, "losses").cast(DType::F32).to_vec()?;
        Ok(Self { alphabet, weights: weights?, moments: [means?, squares?], losses })
    }
}
