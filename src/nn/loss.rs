//! Losses.

use crate::dtype::Kind;
use crate::error::{Result, composed, ensure, error};
use crate::op::Kinds;
use crate::prelude::*;
use crate::transform::grad::surprisal;
use crate::{IntoTensor, OptionalTensor};

/// What becomes of the losses of all samples.
///
/// ```
/// # use wgtensor::{CrossEntropy, Reduction};
/// let options = CrossEntropy::default().reduction(Reduction::Sum);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reduction {
    /// Their mean. With class indices it is weighted by their classes, and leaves out those that are ignored.
    #[default]
    Mean,
    /// Their sum.
    Sum,
    /// Each is kept.
    None,
}

/// The options of [`Tensor::cross_entropy`].
///
/// ```
/// let options = wgtensor::CrossEntropy::default().ignore_index(0).label_smoothing(0.1);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CrossEntropy {
    weight: Option<Result<Tensor>>,
    ignore_index: i64,
    reduction: Reduction,
    label_smoothing: f64,
}

impl Default for CrossEntropy {
    fn default() -> Self {
        Self { weight: None, ignore_index: -100, reduction: Reduction::Mean, label_smoothing: 0.0 }
    }
}

impl CrossEntropy {
    /// A factor for each class: 1 by default, or with `None`.
    #[must_use]
    pub fn weight<Form>(self, weight: impl OptionalTensor<Form>) -> Self {
        Self { weight: weight.tensor_option(), ..self }
    }

    /// The class index whose samples have no loss: -100 by default.
    #[must_use]
    pub fn ignore_index(self, ignore_index: i64) -> Self {
        Self { ignore_index, ..self }
    }

    /// [`Reduction::Mean`] by default.
    #[must_use]
    pub fn reduction(self, reduction: Reduction) -> Self {
        Self { reduction, ..self }
    }

    /// The part of each target, from 0 to 1, that is spread evenly over all classes: none by default.
    #[must_use]
    pub fn label_smoothing(self, label_smoothing: f64) -> Self {
        Self { label_smoothing, ..self }
    }
}

/// # Losses
impl Tensor {
    /// The cross entropy of these logits, which are `[samples, classes, more..]` or only `[classes]`. `target` has an int
    /// class for each sample, or float probabilities in the shape of the logits.
    ///
    /// It is float-valued and rounds once. With classes, no tensor of the logits' size is stored, and one that is out of
    /// range and not ignored makes reading the result an error. A class of weight or probability 0 adds 0, also at a logit
    /// of `-inf`.
    #[doc = example!([0, 0, 9, 0] in [2, 2], "cross_entropy(&x.argmax(1)?, CrossEntropy::default())", about [0.3466])]
    /// # Errors
    ///
    /// If an operand is complex, there are no classes, the shapes do not fit, or the smoothing is out of range.
    pub fn cross_entropy(&self, target: impl IntoTensor, options: CrossEntropy) -> Result<Self> {
        let target = &target.into_tensor()?;
        let weight = options.weight.clone().transpose()?;
        composed("cross_entropy", || {
            self.device.check_same(&target.device)?;
            let (dtype, shape, smoothing) =
                (self.admitted(Kinds::FLOAT_VALUED)?, self.shape(), options.label_smoothing);
            ensure!((0.0..=1.0).contains(&smoothing), Value, "label smoothing {smoothing} is not within 0..=1");
            let axis = usize::from(self.rank() > 1);
            let classes = shape.get(axis).copied().filter(|&classes| classes > 0);
            let classes = classes.ok_or_else(|| error!(Shape, "logits of shape {shape:?} have no classes"))?;
            let samples = [&shape[..axis], &shape[axis + 1..]].concat();
            let is_index = target.admitted(Kinds::INTS_AND_FLOATS)?.kind() == Kind::Int;
            let (given, wanted) = (target.shape(), if is_index { &samples[..] } else { shape });
            ensure!(
                given == wanted,
                Shape,
                "logits of shape {shape:?} need a target of shape {wanted:?}, not {given:?}"
            );

            let logits = self.converted(dtype.computed_in())?.moveaxis(axis, -1)?;
            let weights = weight.map(|weight| weight.converted(logits.dtype())).transpose()?;
            if let Some(given) = weights.as_ref().map(Self::shape) {
                ensure!(given == [classes], Shape, "a weight of shape {given:?} is not for {classes} classes");
            }
            let (losses, shares) = if is_index {
                logits.losses_for_classes(target, weights.as_ref(), &options)?
            } else {
                let target = target.converted(logits.dtype()).moveaxis(axis, -1);
                let shares = target.mul_add(1.0 - smoothing, smoothing / classes as f64)?;
                let shares = weights.map_or(Ok(shares.clone()), |weights| shares.mul(weights))?;
                // The least number weighs as little, and leaves a sample with no possible class its softmax.
                let least = if logits.dtype() == DType::F64 { f64::MIN } else { f32::MIN.into() };
                let is_void = shares.eq(0).bitwise_and(logits.eq(f64::NEG_INFINITY))?;
                let logs = is_void.select(0, is_void.select(least, &logits).log_softmax(-1));
                let losses = weighed(&logs.neg()?, &shares).sum(-1)?;
                (losses.clone(), losses.ones_like()?)
            };
            match options.reduction {
                Reduction::Mean => losses.sum(..).div(shares.sum(..)).cast(dtype),
                Reduction::Sum => losses.sum(..).cast(dtype),
                Reduction::None => losses.cast(dtype),
            }
        })
    }

    /// For logits with their classes last, each sample's loss and its share in their mean.
    fn losses_for_classes(
        &self,
        target: &Self,
        weights: Option<&Self>,
        options: &CrossEntropy,
    ) -> Result<(Self, Self)> {
        let (classes, smoothing) = (self.shape()[self.rank() - 1], options.label_smoothing);
        let target = target.converted(DType::I64)?;
        let is_ignored = target.eq(options.ignore_index)?;
        // Unsigned, so that a negative class does not count from the end.
        let refusal = move |class: i128| error!(Index, "class {} is out of range for {classes} classes", class as i64);
        let chosen =
            is_ignored.select(0, &target).cast(DType::U64)?.checked_below(classes, "cross_entropy", refusal)?;

        let ones = || Self::ones(&self.device, chosen.shape(), self.dtype());
        let shares = weights.map_or_else(ones, |weights| weights.take(&chosen, 0))?;
        let picked = self.take_along_axis(&chosen.unsqueeze(-1)?, -1)?.stop_gradient()?;
        let (own_shares, mut is_idle) = (shares.mul(1.0 - smoothing)?, is_ignored.clone());
        if weights.is_some() || smoothing == 1.0 {
            is_idle = own_shares.eq(0).bitwise_and(picked.squeeze(-1).eq(f64::NEG_INFINITY)).bitwise_or(is_idle)?;
        }
        // Measured from the chosen logit, a small loss keeps its digits.
        let origin = picked.is_finite().select(&picked, 0)?;
        let mut logits = self.sub(&origin)?;
        if smoothing > 0.0 {
            logits = is_ignored.unsqueeze(-1).select(0, logits)?;
        }
        let level = logits.logsumexp(keepdims(-1))?;
        let own = level.stop_gradient().sub(picked.sub(&origin)).squeeze(-1);
        let own = Self::by_rule(&[self, &chosen, &is_idle], surprisal, |_| is_idle.select(0, own))?;
        let mut losses = own.mul(own_shares)?;
        if smoothing > 0.0 {
            let all = level.sub(logits)?;
            let all = weights.map_or(Ok(all.clone()), |weights| weighed(&all, weights));
            losses = losses.add(all.mean(-1).mul(smoothing))?;
        }
        Ok((is_ignored.select(0, losses)?, is_ignored.select(0, shares)?))
    }
}

/// `surprisals` times `weights`, where a weight of 0 gives 0 also for an impossible class.
fn weighed(surprisals: &Tensor, weights: &Tensor) -> Result<Tensor> {
    weights.eq(0).bitwise_and(surprisals.is_inf()).select(0, surprisals).mul(weights)
}
