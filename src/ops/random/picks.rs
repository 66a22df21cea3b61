//! Random picks and orders.

use super::stream::Stream;
use super::{Rng, Tensor};
use crate::error::{Result, ensure, error};
use crate::kernel::Law;
use crate::layout::{Int, Shape, checked_len, sizes};
use crate::op::Kinds;
use crate::{DType, IntoTensor, Side, keepdims};

/// Keys to sort by. With 64 bits, ties are too rare to favour an order.
const KEYS: Law = Law { name: "bits", words: 2, module: None };

impl Rng {
    /// For each row of `logits` along `axis`, an `i64` index that is drawn with the probabilities `softmax(logits)`. One
    /// whose logit is `-inf` is never drawn. For several draws from a row, broadcast it.
    ///
    /// A row that is all `-inf`, or holds NaN or `+inf`, makes reading the result an error.
    #[doc = draw_example!(
        "let logits = Tensor::from_slice(&gpu, &[f32::NEG_INFINITY, 0.5, 0.0, f32::NEG_INFINITY], [2, 2])?;",
        "assert_eq!(rng.categorical(&logits, -1).to_vec::<i64>()?, [1, 0]);"
    )]
    /// # Errors
    ///
    /// If `logits` are complex or on another device, or `axis` is out of range or empty.
    pub fn categorical(&mut self, logits: impl IntoTensor, axis: impl Int) -> Result<Tensor> {
        let logits = &logits.into_tensor()?;
        self.drawing("categorical", &[], |stream| {
            let (axis, shape) = (logits.axis(axis)?, logits.shape());
            ensure!(shape[axis] > 0, Shape, "axis {axis} of shape {shape:?} has no index to draw");
            let logits = logits.converted(logits.admitted(Kinds::FLOAT_VALUED)?.computed_in())?;
            let greatest = logits.max(keepdims(axis))?;
            let refusal = |_| error!(Value, "a row of logits is all -inf, or holds NaN or +inf");
            let greatest = greatest.unless(&greatest.is_finite()?.logical_not()?, "categorical", refusal)?;
            // The index with the least wait for its weight wins. Beside large logits the waits would be rounded away.
            logits.sub(greatest)?.sub(stream.waits(shape, logits.dtype())?.log())?.argmax(axis)
        })
    }

    /// Entries of the first axis of `items`, whose place the axes of `shape` take. With `replace`, an entry can be
    /// drawn more than once. Without it, the work grows with the number of entries, however few are drawn.
    ///
    /// `weights` has one for each entry, in proportion to its probability. An entry of weight 0 is never drawn. A weight
    /// that is negative or not finite, or too few that are positive, make reading the result an error.
    #[doc = draw_example!(
        "let items = Tensor::from_slice(&gpu, &[10, 20, 30], [3])?;",
        "let weights = Tensor::from_slice(&gpu, &[1.0_f32, 0.0, 3.0], [3])?;",
        "assert_eq!(rng.choice(&items, [2], false, Some(&weights)).sum(..).to_scalar::<i64>()?, 40);"
    )]
    /// # Errors
    ///
    /// If there are too few entries, or `weights` are complex or have another shape.
    pub fn choice(
        &mut self,
        items: impl IntoTensor,
        shape: impl Shape,
        replace: bool,
        weights: Option<&Tensor>,
    ) -> Result<Tensor> {
        let items = &items.into_tensor()?;
        let shape = &sizes("choice", shape)?[..];
        self.drawing("choice", &[], |stream| {
            let (len, count) = (items.shape()[items.axis(0)?], checked_len(shape)?);
            ensure!(len > 0 || count == 0, Value, "shape {:?} has no entry to draw", items.shape());
            ensure!(replace || count <= len, Value, "{count} different entries cannot be drawn from {len}");
            if let Some(weights) = weights {
                weights.admitted(Kinds::FLOAT_VALUED)?;
                ensure!(weights.shape() == [len], Shape, "{len} entries have weights of shape {:?}", weights.shape());
            }
            let indices = match (weights, replace) {
                _ if count == 0 => Tensor::zeros(&stream.device, [0], DType::I64)?,
                (None, true) => stream.up_to(len as u64 - 1, &[count])?,
                (None, false) => stream.draw(KEYS, &[len], DType::U64, None)?.top_k(count, 0)?.1,
                (Some(weights), true) => stream.weighted(&relative(weights)?, count)?,
                (Some(weights), false) => stream.weighted_distinct(&relative(weights)?, count)?,
            };
            items.take(&indices.reshape(shape)?, 0)
        })
    }

    /// The `i64` from 0 to below `len` in a random order. To shuffle a tensor, [`take`](Tensor::take) them from it.
    #[doc = draw_example!(
        "let shuffled = Tensor::from_slice(&gpu, &[10, 20, 30], [3]).take(&rng.permutation(3)?, 0);",
        "assert_eq!(shuffled.sum(..).to_scalar::<i64>()?, 60);"
    )]
    /// # Errors
    ///
    /// If `len` is past the limits.
    pub fn permutation(&mut self, len: usize) -> Result<Tensor> {
        self.drawing("permutation", &[], |stream| stream.draw(KEYS, &[len], DType::U64, None)?.argsort(0, false))
    }

    /// `x` with each of its rows along `axis` in a random order of its own.
    #[doc = draw_example!(
        "let x = Tensor::arange(&gpu, 0..6, DType::I32).reshape([2, 3])?;",
        "assert_eq!(rng.permuted(&x, 1).sort(1, false).to_vec::<i32>()?, [0, 1, 2, 3, 4, 5]);"
    )]
    /// # Errors
    ///
    /// If `x` is on another device, or `axis` is out of range.
    pub fn permuted(&mut self, x: impl IntoTensor, axis: impl Int) -> Result<Tensor> {
        let x = &x.into_tensor()?;
        self.drawing("permuted", &[], |stream| {
            let axis = x.axis(axis)?;
            x.take_along_axis(stream.draw(KEYS, x.shape(), DType::U64, None)?.argsort(axis, false), axis)
        })
    }

    /// `len` random `u8`, for which it takes an eighth of the bits that [`integers`](Self::integers) would.
    #[doc = draw_example!("assert_eq!(rng.bytes(3).to_vec::<u8>()?.len(), 3);")]
    /// # Errors
    ///
    /// If `len` is past the limits.
    pub fn bytes(&mut self, len: usize) -> Result<Tensor> {
        self.drawing("bytes", &[], |stream| {
            let words = stream.draw(KEYS, &[checked_len(&[len])?.div_ceil(8), 1], DType::U64, None)?;
            let places = Tensor::indices(&stream.device, 8)?.mul(8)?;
            words.shift_right(places)?.converted(DType::U8)?.flatten(0, 1)?.narrow(0, 0, len)
        })
    }
}

/// `weights` over the greatest of them, in `f64` so that a long running sum loses no small one.
fn relative(weights: &Tensor) -> Result<Tensor> {
    let weights = weights.converted(DType::F64)?;
    // NaN wins a maximum, so that one reduction also finds the negative weights.
    let greatest = weights.lt(0)?.select(f64::NAN, &weights)?.max(..)?;
    let is_bad = greatest.is_finite()?.bitwise_and(greatest.gt(0))?.logical_not()?;
    weights
        .div(greatest.unless(&is_bad, "choice", |_| error!(Value, "a weight is negative or not finite, or all are 0")))
}

impl Stream {
    /// A running sum repeats itself at a weight of 0, so it is never the first past a point. And a total of at least 1
    /// times a float below 1 is below that total, so some sum is past it.
    fn weighted(&mut self, weights: &Tensor, count: usize) -> Result<Tensor> {
        let sums = weights.cumsum(0)?;
        let points = self.floats("unit", 1, &[count], DType::F64)?.mul(sums.narrow(0, sums.len() - 1, 1))?;
        // Only bad weights need the bound, so that theirs is the error that shows.
        sums.searchsorted(&points, Side::Right)?.minimum(sums.len() - 1)
    }

    /// The entries in the order of their waits, each divided by its weight.
    fn weighted_distinct(&mut self, weights: &Tensor, count: usize) -> Result<Tensor> {
        let (speeds, indices) = weights.div(self.waits(weights.shape(), DType::F64)?)?.top_k(count, 0)?;
        indices.unless(&speeds.eq(0)?, "choice", move |_| error!(Value, "fewer than {count} weights are positive"))
    }
}
