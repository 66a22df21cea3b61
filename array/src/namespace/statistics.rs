//! Quantiles, averages and correlations.

use super::Type;
use super::prelude::*;

records! { Average(average, sum_of_weights); }

/// NumPy's `q`. The numbers of a list reach the host, so that a bad one is refused at once.
pub struct Shares(Argument);

inputs! {
    Shares: Type::Either(&Type::ArrayLike, &Type::List(&Type::Element)), |given, _| {
        Ok(given.is_array_like().then(|| Self(given.clone())))
    };
}

fn interpolates(method: &QuantileMethod) -> bool {
    use QuantileMethod::{ClosestObservation, Higher, InvertedCdf, Lower, Nearest, Weighted};
    !matches!(method, Lower | Higher | Nearest | InvertedCdf | ClosestObservation | Weighted(_))
}

/// `q` as parts of 1. It is a share of `whole`.
fn shares(device: &Device, q: &Argument, whole: f64) -> Result<Value> {
    let numbers = q.items().unwrap_or(std::slice::from_ref(q).into());
    let is_within = |each: &Argument| each.number().is_none_or(|number| (0.0..=whole).contains(&number.real()));
    let given = operands(device, std::slice::from_ref(q))?.swap_remove(0);
    ensure!(given.dtype().kind() != Kind::Complex, DType, "`q` has to be real");
    ensure!(numbers.iter().all(is_within), Value, "`q` has to be from 0 to {whole}, not {q}");
    Ok(match given {
        given if whole == 1.0 => given,
        Value::Weak(number) => Number::Float(number.real() / whole).into(),
        given => floating(given.tensor(device)?).div(whole)?.into(),
    })
}

fn quantiles(
    mut x: Tensor,
    shares: Value,
    (axis, keepdims): (Axis, bool),
    method: QuantileMethod,
    weights: Option<Tensor>,
    skips_nan: bool,
) -> Result<Tensor> {
    let (shape, are_whole) = (Sizes(x.shape()), shares.dtype().kind() < Kind::Float);
    ensure!(x.dtype().kind() != Kind::Complex, DType, "the values have to be real");
    let method = match (method, weights) {
        (QuantileMethod::InvertedCdf, Some(weights)) => {
            let given = Sizes(weights.shape());
            ensure!(
                axis.is_some() || given.0 == shape.0,
                DType,
                "weights of shape {given} need an `axis` of shape {shape}"
            );
            QuantileMethod::Weighted(weights)
        }
        (_, Some(_)) => return Err(error!(Value, "only the method \"inverted_cdf\" takes weights")),
        (QuantileMethod::Linear, None) if are_whole => QuantileMethod::Lower,
        (method, None) => method,
    };
    let over = axes(axis.clone(), keepdims);
    if skips_nan && x.is_empty() {
        return x.nanmean(over);
    }
    let has_values = super::shapes::chosen_axes(shape.0, axis)?.iter().all(|&axis| shape.0[axis] > 0);
    ensure!(has_values, Index, "these axes of shape {shape} have no values");
    if interpolates(&method) {
        ensure!(x.dtype() != DType::Bool, DType, "this method interpolates, which is not defined for bool");
        if let Some(own) = shares.strong_dtype() {
            let dtype = promote(x.dtype(), if are_whole { DType::F64 } else { own });
            x = cast(x, dtype)?;
        }
    }
    let shares = if let Value::Weak(number) = shares { number.real().into() } else { shares.plain(x.device())? };
    if skips_nan { x.nanquantile_with(shares, over, method) } else { x.quantile_with(shares, over, method) }
}

functions! { device;
    /// The middle value in order, or the mean of the two middle ones. NaN wins.
    fn median(a: Tensor, axis: Axis = null; keepdims: bool = false) -> Tensor {
        a.median(axes(axis, keepdims))
    }

    /// The `median` of the values that are not NaN.
    fn nanmedian(a: Tensor, axis: Axis = null; keepdims: bool = false) -> Tensor {
        a.nanmedian(axes(axis, keepdims))
    }

    /// The value a share `q` of the way from the least to the greatest, by any of NumPy's methods. The axes of `q` come
    /// first. NaN wins. `weights` are for the method "inverted_cdf".
    fn quantile(
        a: Tensor, q: Shares, axis: Axis = null; method: QuantileMethod = "linear", keepdims: bool = false,
        weights: Option<Tensor> = null,
    ) -> Tensor {
        quantiles(a, shares(device, &q.0, 1.0)?, (axis, keepdims), method, weights, false)
    }

    /// `quantile`, for a `q` from 0 to 100.
    fn percentile(
        a: Tensor, q: Shares, axis: Axis = null; method: QuantileMethod = "linear", keepdims: bool = false,
        weights: Option<Tensor> = null,
    ) -> Tensor {
        quantiles(a, shares(device, &q.0, 100.0)?, (axis, keepdims), method, weights, false)
    }

    /// The `quantile` of the values that are not NaN.
    fn nanquantile(
        a: Tensor, q: Shares, axis: Axis = null; method: QuantileMethod = "linear", keepdims: bool = false,
        weights: Option<Tensor> = null,
    ) -> Tensor {
        quantiles(a, shares(device, &q.0, 1.0)?, (axis, keepdims), method, weights, true)
    }

    /// The `percentile` of the values that are not NaN.
    fn nanpercentile(
        a: Tensor, q: Shares, axis: Axis = null; method: QuantileMethod = "linear", keepdims: bool = false,
        weights: Option<Tensor> = null,
    ) -> Tensor {
        quantiles(a, shares(device, &q.0, 100.0)?, (axis, keepdims), method, weights, true)
    }

    /// The largest value less the smallest, over these axes or over all.
    fn ptp(a: Tensor, axis: Axis = null; keepdims: bool = false) -> Tensor {
        a.ptp(super::reductions::loosely(&a, axis, keepdims))
    }

    /// The mean by `weights`, which have the shape of `a` or of its axes. With `returned`, their sum too.
    fn average(
        a: Tensor, axis: Axis = null, weights: Option<Tensor> = null, returned: bool = false; keepdims: bool = false,
    ) -> Either<Tensor, Average> {
        let (mean, total) = match weights {
            Some(weights) => crate::average(a, weights, axis, keepdims)?,
            None => {
                let mean = a.mean(axes(axis, keepdims))?;
                (mean.clone(), mean.full_like(a.len() as f64 / mean.len().max(1) as f64)?)
            }
        };
        Ok(if returned { Either::Second(Average::of((mean, total))) } else { Either::First(mean) })
    }

    /// The covariance of each pair of rows of `m` and `y`, or unless `rowvar` of columns. The divisor is the count less
    /// `ddof`, which is 1, or 0 with `bias`. `fweights` say how often each observation was made, and `aweights` how much each
    /// is trusted.
    fn cov(
        m: Tensor, y: Option<Tensor> = null, rowvar: bool = true, bias: bool = false, ddof: Option<i64> = null,
        fweights: Option<Tensor> = null, aweights: Option<Tensor> = null; dtype: Option<DType> = null,
    ) -> Tensor {
        let (x, correction) = (crate::variables(m, y, rowvar, dtype)?, ddof.unwrap_or((!bias).into()) as f64);
        if x.shape()[0] == 0 || fweights.is_none() && aweights.is_none() {
            return x.cov(correction).squeeze(..);
        }
        let [counts, trust] = [fweights, aweights].map(|given| given.map(|given| cast(given, DType::F64)).transpose());
        doubled(x)?.cov_with(correction, counts?.as_ref(), trust?.as_ref()).squeeze(..)
    }

    /// Pearson's correlation of each pair of the variables that `cov` takes.
    fn corrcoef(x: Tensor, y: Option<Tensor> = null, rowvar: bool = true; dtype: Option<DType> = null) -> Tensor {
        crate::variables(x, y, rowvar, dtype).corrcoef().squeeze(..)
    }

    /// The convolution of two vectors: where they overlap at all ("full"), wholly ("valid"), or between ("same").
    fn convolve(a: Tensor, v: Tensor, mode: ConvolveMode = "full") -> Tensor {
        let [a, v] = [a, v].map(|x| super::shapes::along_some(x, Some(0)));
        let (a, v) = super::calculus::both(a?.0, v?.0)?;
        a.convolve(v, mode)
    }

    /// `convolve` with the conjugate of `v` in reverse.
    fn correlate(a: Tensor, v: Tensor, mode: ConvolveMode = "valid") -> Tensor {
        let (a, v) = super::calculus::both(a, v)?;
        a.correlate(v, mode)
    }
}
