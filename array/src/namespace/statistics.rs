//! Quantiles, averages, correlations and histograms.

use wgtensor::Bins;

use super::calculus::doubled;
use super::prelude::*;
use super::{Returned, Type};

records! {
    Histogram(hist, bin_edges);
    Histogram2d(hist, xedges, yedges);
}

pub struct Cells(Tensor, Vec<Tensor>);

outputs! {
    Cells: Type::Fields(&[("hist", Type::Array), ("edges", Type::List(&Type::Array))]), |Cells(totals, edges)| {
        Returned::Fields(vec![("hist", totals.returned()), ("edges", edges.returned())])
    };
}

/// A number of bins, or their edges.
type Binning = Either<usize, Tensor>;

/// A lower and an upper end.
type Ends = Option<Vec<f64>>;

fn ends(given: Ends) -> Result<Option<std::ops::RangeInclusive<f64>>> {
    match given.as_deref() {
        None => Ok(None),
        Some(&[low, high]) => Ok(Some(low..=high)),
        Some(other) => Err(error!(Value, "`range` is a lower and an upper end, not {other:?}")),
    }
}

fn bins_of(given: Binning, range: Ends) -> Result<Bins> {
    Ok(match (given, ends(range)?) {
        (Either::First(count), None) => Bins::Even(count),
        (Either::First(count), Some(range)) => Bins::Within(count, range),
        (Either::Second(edges), _) => Bins::Edges(edges),
    })
}

fn in_cells(
    coordinates: Vec<Tensor>,
    bins: Vec<Binning>,
    ranges: Option<Vec<Ends>>,
    density: bool,
    weights: Option<Tensor>,
) -> Result<Cells> {
    let rank = coordinates.len();
    let bins =
        if let [Either::First(count)] = bins[..] { (0..rank).map(|_| Either::First(count)).collect() } else { bins };
    let ranges = ranges.unwrap_or(vec![None; rank]);
    ensure!(bins.len() == rank && ranges.len() == rank, Value, "`bins` and `range` have to be for {rank} dimensions");
    let bins = bins.into_iter().zip(ranges).map(|(bins, range)| bins_of(bins, range)).collect::<Result<Vec<_>>>()?;
    let widened = |(x, bins): (Tensor, &Bins)| if matches!(bins, Bins::Within(..)) { doubled(x) } else { Ok(x) };
    let coordinates = coordinates.into_iter().zip(&bins).map(widened).collect::<Result<Vec<_>>>()?;
    let (totals, edges) =
        Tensor::histogramdd(&coordinates, &bins, weights.map(doubled).transpose()?.as_ref(), density)?;
    Ok(Cells(doubled(totals)?, edges))
}

fn interpolates(method: &QuantileMethod) -> bool {
    use QuantileMethod::{ClosestObservation, Higher, InvertedCdf, Lower, Nearest};
    !matches!(method, Lower | Higher | Nearest | InvertedCdf | ClosestObservation)
}

/// `q` is a share of `whole`.
fn quantiles(
    x: Tensor,
    q: Argument,
    whole: f64,
    over: wgtensor::Axes,
    method: QuantileMethod,
    skips_nan: bool,
) -> Result<Tensor> {
    let numbers = q.items().unwrap_or(std::slice::from_ref(&q).into());
    let is_within = |each: &Argument| each.number().is_none_or(|number| (0.0..=whole).contains(&number.real()));
    ensure!(numbers.iter().all(is_within), Value, "`q` has to be from 0 to {whole}, not {q}");
    let (x, shares): (_, Operand) = match q.number() {
        Some(number) => (x, (number.real() / whole).into()),
        None => {
            let shares = q.array(x.device(), None)?.tensor().div(whole)?;
            let dtype = if interpolates(&method) { promote(x.dtype(), shares.dtype()) } else { x.dtype() };
            (cast(x, dtype)?, shares.into())
        }
    };
    if skips_nan { x.nanquantile_with(shares, over, method) } else { x.quantile_with(shares, over, method) }
}

fn vectors(device: &Device, a: Array, v: Array) -> Result<Vec<Tensor>> {
    let [a, v] = [a, v].map(|x| super::shapes::with_rank(x, 1));
    alike(device, &[a?.into(), v?.into()], None, Casting::Unsafe)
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
    /// first. NaN wins.
    fn quantile(
        a: Tensor, q: Argument, axis: Axis = null; method: QuantileMethod = "linear", keepdims: bool = false,
    ) -> Tensor {
        quantiles(a, q, 1.0, axes(axis, keepdims), method, false)
    }

    /// `quantile`, for a `q` from 0 to 100.
    fn percentile(
        a: Tensor, q: Argument, axis: Axis = null; method: QuantileMethod = "linear", keepdims: bool = false,
    ) -> Tensor {
        quantiles(a, q, 100.0, axes(axis, keepdims), method, false)
    }

    /// The `quantile` of the values that are not NaN.
    fn nanquantile(
        a: Tensor, q: Argument, axis: Axis = null; method: QuantileMethod = "linear", keepdims: bool = false,
    ) -> Tensor {
        quantiles(a, q, 1.0, axes(axis, keepdims), method, true)
    }

    /// The `percentile` of the values that are not NaN.
    fn nanpercentile(
        a: Tensor, q: Argument, axis: Axis = null; method: QuantileMethod = "linear", keepdims: bool = false,
    ) -> Tensor {
        quantiles(a, q, 100.0, axes(axis, keepdims), method, true)
    }

    /// The largest value less the smallest, over these axes or over all.
    fn ptp(a: Tensor, axis: Axis = null; keepdims: bool = false) -> Tensor {
        a.ptp(axes(axis, keepdims))
    }

    /// The mean by `weights`, which have the shape of `a` or of its axes.
    fn average(a: Tensor, axis: Axis = null, weights: Option<Tensor> = null; keepdims: bool = false) -> Tensor {
        let Some(weights) = weights else { return a.mean(axes(axis, keepdims)) };
        Ok(crate::average(a, weights, axis, keepdims)?.0)
    }

    /// The covariance of each pair of rows of `m` and `y`, or unless `rowvar` of columns. The divisor is the count less
    /// `ddof`, which is 1, or 0 with `bias`. `fweights` say how often each observation was made, and `aweights` how much each
    /// is trusted.
    fn cov(
        m: Tensor, y: Option<Tensor> = null, rowvar: bool = true, bias: bool = false, ddof: Option<i64> = null,
        fweights: Option<Tensor> = null, aweights: Option<Tensor> = null; dtype: Option<DType> = null,
    ) -> Tensor {
        let (x, correction) = (crate::variables(m, y, rowvar, dtype)?, ddof.unwrap_or((!bias).into()) as f64);
        if fweights.is_none() && aweights.is_none() {
            return x.cov(correction).squeeze(..);
        }
        let (counts, trust) = (fweights.map(doubled).transpose()?, aweights.map(doubled).transpose()?);
        doubled(x)?.cov_with(correction, counts.as_ref(), trust.as_ref()).squeeze(..)
    }

    /// Pearson's correlation of each pair of the variables that `cov` takes.
    fn corrcoef(x: Tensor, y: Option<Tensor> = null, rowvar: bool = true; dtype: Option<DType> = null) -> Tensor {
        crate::variables(x, y, rowvar, dtype).corrcoef().squeeze(..)
    }

    /// The convolution of two vectors: where they overlap at all ("full"), wholly ("valid"), or between ("same").
    fn convolve(a: Array, v: Array, mode: ConvolveMode = "full") -> Tensor {
        let both = vectors(device, a, v)?;
        both[0].convolve(&both[1], mode)
    }

    /// `convolve` with the conjugate of `v` in reverse.
    fn correlate(a: Array, v: Array, mode: ConvolveMode = "valid") -> Tensor {
        let both = vectors(device, a, v)?;
        both[0].correlate(&both[1], mode)
    }

    /// How often each number from 0 up occurs in a vector of ints, or the sum of its `weights`.
    fn bincount(x: Whole, weights: Option<Tensor> = null, minlength: usize = 0) -> Later<Tensor> {
        later(x.0.tensor(device)?.bincount_async(weights.map(doubled).transpose()?.as_ref(), minlength))
    }

    /// The number of each value's bin between the rising or falling edges `bins`. A bin holds its lower edge, or with
    /// `right` its upper one.
    fn digitize(x: Tensor, bins: Tensor, right: bool = false) -> Tensor {
        x.digitize(bins, right)
    }

    /// The number of values in each bin, or the sum of their `weights`, and the edges. `bins` is a number or the edges, or
    /// a rule such as "auto", whose result has to be awaited. With `density` a bin gets its share of the total, over its width.
    fn histogram(
        a: Tensor, bins: Either<String, Binning> = 10, range: Ends = null, density: bool = false,
        weights: Option<Tensor> = null,
    ) -> Either<Histogram, Later<Histogram>> {
        let rule = match bins {
            Either::First(rule) => rule.parse()?,
            Either::Second(bins) => {
                let counted = a.histogram_with(bins_of(bins, range)?, weights.as_ref(), density)?;
                return Ok(Either::First(Histogram::of(counted)));
            }
        };
        ensure!(weights.is_none(), Value, "a rule for the number of bins takes no weights");
        let count = a.histogram_bin_count_async(rule, ends(range.clone())?);
        let counted = async move { a.histogram_with(bins_of(Either::First(count.await?), range)?, None, density) };
        later(async { counted.await.map(Histogram::of) }).map(Either::Second)
    }

    /// The edges of a `histogram`, without the counts.
    fn histogram_bin_edges(a: Tensor, bins: Binning = 10, range: Ends = null) -> Tensor {
        a.histogram_bin_edges(bins_of(bins, range)?)
    }

    /// `histogram` for the points `(x, y)`, with `float64` counts. `bins` is a number, or has a number or the edges for each.
    fn histogram2d(
        x: Tensor, y: Tensor, bins: Vec<Binning> = 10, range: Option<Vec<Ends>> = null, density: bool = false,
        weights: Option<Tensor> = null,
    ) -> Histogram2d {
        let coordinates = alike(device, &[x.into(), y.into()], None, Casting::Unsafe)?;
        let Cells(totals, edges) = in_cells(coordinates, bins, range, density, weights)?;
        Ok(Histogram2d::of([totals, edges[0].clone(), edges[1].clone()]))
    }

    /// The same in any number of dimensions, for a matrix with a row for each point.
    fn histogramdd(
        sample: Tensor, bins: Vec<Binning> = 10, range: Option<Vec<Ends>> = null, density: bool = false,
        weights: Option<Tensor> = null,
    ) -> Cells {
        ensure!(sample.rank() == 2, Shape, "the sample has to be a matrix, not of shape {}", Sizes(sample.shape()));
        in_cells(sample.unstack(1)?, bins, range, density, weights)
    }
}
