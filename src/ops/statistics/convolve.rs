//! Convolutions of two vectors.
//!
//! Each result is the sum of its own terms. A Fourier transform would round ints, lose the results that are small beside
//! others, and spread a NaN over all.

use std::ops::Range;
use std::str::FromStr;

use smallvec::smallvec;

use crate::IntoTensor;
use crate::dtype::{DType, Kind};
use crate::error::{Error, Result, composed, ensure};
use crate::layout::checked_len;
use crate::plan::{ConvAxis, Convolution};
use crate::tensor::Tensor;
use crate::transform::grad::Backward;

/// The taps of one pass: the most that the kernel for a single channel takes.
const BLOCK: usize = 4096;
/// Up to this many terms, one reduction costs less than three kernels and a copy.
const FEW_TERMS: usize = 1 << 20;

/// Which results [`Tensor::convolve`] and [`Tensor::correlate`] give. It parses from NumPy's names.
///
/// ```
/// assert_eq!("same".parse::<wgtensor::ConvolveMode>()?, wgtensor::ConvolveMode::Same);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConvolveMode {
    /// One for each shift at which the vectors overlap.
    Full,
    /// The middle ones of those, as many as the longer vector has elements.
    Same,
    /// Those at which the shorter lies within the longer.
    Valid,
}

impl FromStr for ConvolveMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        super::choice("mode", &[("full", Self::Full), ("same", Self::Same), ("valid", Self::Valid)], name)
    }
}

/// # Convolving vectors
///
/// These take every dtype, and give the promoted one. Ints wrap, bools give whether a term is true, and floats have the
/// bound of [`matmul`](Self::matmul). A NaN or an infinity reaches only the results that have it in a term. The time is in
/// proportion to the number of terms.
impl Tensor {
    /// Entry `k` of the full result is the sum of `self[j] * other[k - j]`.
    #[doc = example!([1, 2, 3], "convolve(&x, ConvolveMode::Full)", i32: [1, 4, 10, 12, 9])]
    /// # Errors
    ///
    /// Unless both are vectors, and not empty.
    pub fn convolve(&self, other: impl IntoTensor, mode: ConvolveMode) -> Result<Self> {
        self.slid("convolve", &other.into_tensor()?, mode, false)
    }

    /// The convolution with the conjugate of `other` in reverse.
    #[doc = example!([1, 2, 3], "correlate(&x, ConvolveMode::Full)", i32: [3, 8, 14, 8, 3])]
    /// # Errors
    ///
    /// Unless both are vectors, and not empty.
    pub fn correlate(&self, other: impl IntoTensor, mode: ConvolveMode) -> Result<Self> {
        self.slid("correlate", &other.into_tensor()?, mode, true)
    }

    fn slid(&self, name: &'static str, other: &Self, mode: ConvolveMode, correlates: bool) -> Result<Self> {
        composed(name, || {
            self.device.check_same(&other.device)?;
            let (a, b) = (self.shape(), other.shape());
            ensure!(
                matches!((a, b), ([(1..)], [(1..)])),
                Shape,
                "shapes {a:?} and {b:?} have to be vectors, and not empty"
            );
            let (long, short) = (a[0].max(b[0]), a[0].min(b[0]));
            let (start, len) = match mode {
                ConvolveMode::Full => (0, long + (short - 1)),
                // Where the middle lies between two results, NumPy's choice follows the shorter vector.
                ConvolveMode::Same if correlates && a[0] < b[0] => (short / 2, long),
                ConvolveMode::Same => ((short - 1) / 2, long),
                ConvolveMode::Valid => (short - 1, long - short + 1),
            };
            let dtype = self.dtype().promote(other.dtype())?;
            let summed_in = match dtype.size_in_bytes() {
                _ if dtype.kind() > Kind::Int => dtype.computed_in(),
                8 => DType::U64,
                _ => DType::U32,
            };
            self.engine().capabilities.stored_bytes(summed_in, &[checked_len(&[len.max(long)])?])?;
            let (a, b) = (self.converted(dtype)?.converted(summed_in)?, other.converted(dtype)?.converted(summed_in)?);
            convolution(name, &a, &if correlates { adjoint(&b)? } else { b }, start..start + len)?.converted(dtype)
        })
    }
}

fn adjoint(x: &Tensor) -> Result<Tensor> {
    if x.dtype().kind() == Kind::Complex { x.conj()?.flip(0) } else { x.flip(0) }
}

/// These `results` of the full convolution, among which are all the valid ones. Its gradients are convolutions again.
fn convolution(name: &'static str, a: &Tensor, b: &Tensor, results: Range<usize>) -> Result<Tensor> {
    let start = results.start;
    let rule = move |call: &Backward| {
        call.each(|at| {
            let (own, other) = (&call.inputs[at], &call.inputs[1 - at]);
            let first = other.len() - 1 - start;
            convolution(name, &call.cotangent(0)?, &adjoint(other)?, first..first + own.len())
        })
    };
    let longer = usize::from(a.len() < b.len());
    Tensor::by_rule(&[a, b], rule, |both| in_blocks(name, both[longer], both[1 - longer], results))
}

/// The sum of what each block of `taps` adds to the `results`.
fn in_blocks(name: &'static str, x: &Tensor, taps: &Tensor, results: Range<usize>) -> Result<Tensor> {
    if taps.len() <= BLOCK {
        return in_parts(name, x, taps, results);
    }
    // A few results would leave a block's pass idle. One pass takes the taps that all of them have, and splits those.
    let bounds = match results.len() {
        ..=BLOCK => vec![0, results.end.saturating_sub(x.len()), results.start + 1, taps.len()],
        _ => (0..taps.len()).step_by(BLOCK).chain([taps.len()]).collect(),
    };
    let mut total = Tensor::filled(&x.device, &[results.len()], 0.into(), x.dtype())?;
    for pair in bounds.windows(2).filter(|pair| pair[0] < pair[1]) {
        let (first, block) = (pair[0], taps.part(0, pair[0], pair[1] - pair[0]));
        let (start, end) = (results.start.max(first), results.end.min(first + x.len() + block.len() - 1));
        let share = in_parts(name, x, &block, start - first..end - first)?;
        total = total.add(share.pad([(start - results.start, results.end - end)], 0))?;
    }
    Ok(total)
}

/// A convolution's kernel takes the `results` that have a term for each tap. It would multiply the other taps by
/// padding, which makes NaN of an infinite one, so a reduction takes the results at the ends.
fn in_parts(name: &'static str, x: &Tensor, taps: &Tensor, results: Range<usize>) -> Result<Tensor> {
    let reach = taps.len() - 1;
    if results.len().saturating_mul(taps.len()) <= FEW_TERMS {
        return by_reduction(x, taps, results);
    }
    let [start, end] = [reach, x.len()].map(|bound| bound.clamp(results.start, results.end));
    let mut parts = Vec::new();
    if results.start < start {
        parts.push(by_reduction(x, taps, results.start..start)?);
    }
    if start < end {
        let (dtype, len) = (x.dtype(), end - start);
        let axes = smallvec![ConvAxis { stride: 1, dilation: 1, padding: 0 }];
        let input = x.part(0, start - reach, len + reach).reshape([1, 1, 1, len + reach])?;
        let weights = taps.flip(0)?.reshape([1, 1, 1, taps.len()])?;
        let convolution = Convolution { name, axes, is_transposed: false, dtype };
        let [middle] = input.apply(convolution, [&weights], [(dtype, &[1, 1, 1, len])])?;
        parts.push(middle.reshape(len)?);
    }
    if end < results.end {
        parts.push(by_reduction(x, taps, end..results.end)?);
    }
    if parts.len() == 1 { Ok(parts.remove(0)) } else { Tensor::concat(&parts, 0) }
}

fn by_reduction(x: &Tensor, taps: &Tensor, results: Range<usize>) -> Result<Tensor> {
    let (reach, len) = (taps.len() - 1, results.len());
    let (first, end) = (results.start.saturating_sub(reach), results.end.min(x.len()));
    let (before, after) = (reach.saturating_sub(results.start), results.end - end);
    let windows = x.part(0, first, end - first).pad([(before, after)], 0)?.sliding_window(taps.len(), 0)?;
    let places = Tensor::indices(&x.device, len)?.unsqueeze(1)?.add(Tensor::indices(&x.device, taps.len()))?;
    // What lies before the first element wraps round to a large number.
    let is_term = places.sub(before)?.lt(end - first)?;
    is_term.select(windows.mul(taps.flip(0)), 0)?.sum(1)?.converted(x.dtype())
}
