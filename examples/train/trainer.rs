//! The state of a training run: AdamW's steps, and the file that it goes on from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use wgtensor::prelude::*;
use wgtensor::safetensors::{self, Metadata, Reader};
use wgtensor::{Rng, Visitor};

use crate::model::Model;

const DECAYS: [f64; 2] = [0.9, 0.99];
const WEIGHT_DECAY: f64 = 0.1;
const WARM_UP_STEPS: f64 = 20.0;

#[derive(Clone)]
pub struct Trainer {
    pub alphabet: Vec<char>,
    pub model: Model,
    adamw: Moments,
    /// Of every step so far.
    pub losses: Vec<f32>,
}

/// Of each weight's gradient.
#[derive(Clone)]
struct Moments {
    mean: Model,
    mean_square: Model,
}
params!(Moments { mean, mean_square });

/// What a checkpoint holds. The weights have no prefix in it, so that it is a plain model to other programs.
impl Params for Trainer {
    fn visit<'a>(&'a mut self, visitor: &mut Visitor<'a>) {
        self.model.visit(visitor);
        visitor.field("adamw", &mut self.adamw);
    }
}

impl Trainer {
    pub fn new(alphabet: Vec<char>, rng: &mut Rng) -> Result<Self> {
        let model = Tensor::eval_all(Model::new(alphabet.len(), |shape| rng.normal(0, 0.05, shape, DType::F32))?)?;
        Ok(Self { model: model.clone(), ..Self::blank(model.device(), alphabet)? })
    }

    fn blank(gpu: &Device, alphabet: Vec<char>) -> Result<Self> {
        let zeros = || Model::new(alphabet.len(), |shape| Tensor::zeros(gpu, shape, DType::F32));
        let (model, adamw) = (zeros()?, Moments { mean: zeros()?, mean_square: zeros()? });
        Ok(Self { alphabet, model, adamw, losses: Vec::new() })
    }

    /// Moves the weights towards a lower loss on `passages`, and gives the loss before that.
    pub fn step(&mut self, passages: &Tensor, learning_rate: f64) -> Result<f32> {
        let (loss, mut slopes) = grad_with(|model| model.loss(passages), &self.model)?;
        let count = self.losses.len() as f64 + 1.0;
        let rate = learning_rate * (count / WARM_UP_STEPS).min(1.0);
        let [mean_scale, square_scale] = DECAYS.map(|decay| (1.0 - decay.powf(count)).recip());
        let moments = self.adamw.mean.tensors_mut().into_iter().zip(self.adamw.mean_square.tensors_mut());
        for ((weight, slope), (mean, square)) in
            self.model.tensors_mut().into_iter().zip(slopes.tensors_mut()).zip(moments)
        {
            *mean = math!(DECAYS[0] * mean + (1.0 - DECAYS[0]) * slope)?;
            *square = math!(DECAYS[1] * square + (1.0 - DECAYS[1]) * slope * slope)?;
            let direction = math!(mean * mean_scale / ((square * square_scale).sqrt() + 1e-8));
            *weight = math!((1.0 - rate * WEIGHT_DECAY) * weight - rate * direction)?;
        }
        // A gradient that is still held might be stored.
        drop(slopes);
        // Together, so that each weight and its moments take one kernel.
        let (_, loss) = Tensor::eval_all((&mut *self, loss))?;
        let loss = loss.to_scalar()?;
        self.losses.push(loss);
        Ok(loss)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        for (_, weight) in self.model.named() {
            let is_finite = weight.is_finite().all(..).to_scalar::<bool>()?;
            ensure!(is_finite, "the weights are no longer finite, so they are not saved; try a lower learning rate");
        }
        let losses = Tensor::from_slice(self.model.device(), &self.losses, self.losses.len())?;
        let tensors = self.named().into_iter().chain([("losses".to_owned(), losses)]);
        Ok(safetensors::save(path, tensors, &Metadata::from([("alphabet".into(), self.alphabet.iter().collect())]))?)
    }

    pub fn load(gpu: &Device, path: &Path) -> Result<Self> {
        let mut file = Reader::open(path)?;
        let alphabet =
            file.metadata().get("alphabet").context("it has no alphabet, so this program did not write it")?;
        let mut trainer = Self::blank(gpu, alphabet.chars().collect())?;
        let mut load = |name: &str| file.load(gpu, name).cast(DType::F32);
        trainer.losses = load("losses").to_vec()?;
        trainer.assign(trainer.named().iter().map(|(name, _)| (name, load(name))))?;
        Ok(trainer)
    }
}
