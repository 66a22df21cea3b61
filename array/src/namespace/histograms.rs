//! Counting values in bins.

use std::ops::RangeInclusive;

use wgtensor::Bins;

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

/// One number of bins for all dimensions, or the bins of each.
type Grid = Either<usize, Vec<Binning>>;

/// A lower and an upper end.
type Ends = Option<Vec<Value>>;

fn ends(given: &Ends) -> Result<Option<RangeInclusive<f64>>> {
    let Some(given) = given else { return Ok(None) };
    match Vec::from_iter(given.iter().map(Value::number))[..] {
        [Some(Number::Complex(..)), _] | [_, Some(Number::Complex(..))] => {
            Err(error!(DType, "the ends of `range` cannot be complex"))
        }
        [Some(low), Some(high)] => Ok(Some(low.real()..=high.real())),
        [_, _] => Err(error!(Value, "the ends of `range` have to be finite numbers")),
        _ => Err(error!(Value, "`range` is a lower and an upper end, not {} values", given.len())),
    }
}

fn bins_of(given: Binning, range: &Ends) -> Result<Bins> {
    Ok(match given {
        Either::First(count) => ends(range)?.map_or(Bins::Even(count), |range| Bins::Within(count, range)),
        Either::Second(edges) => Bins::Edges(edges),
    })
}

/// The values as they are compared with even bins within `range`.
fn compared(x: Tensor, range: &Ends) -> Result<Tensor> {
    let Some([low, high]) = range.as_deref() else { return Ok(x) };
    // An end with a dtype of its own widens the edges.
    let dtype =
        crate::result_type([low, high].into_iter().filter_map(Value::strong_dtype).chain([x.dtype()]), Kind::Bool);
    let values = cast(x.clone(), dtype)?;
    let is_rounded = |end: &Value| end.number().is_some_and(|end| end.real().abs() >= 2_f64.powi(53));
    if x.dtype().kind() != Kind::Int || !(is_rounded(low) || is_rounded(high)) {
        return Ok(values);
    }
    // The edges are rounded, but what lies outside of ends that are ints counts nowhere.
    let holds = |test, end: &Value| Ufunc::of(test)?.apply(x.device(), &[x.clone().into(), end.clone()]);
    holds(&op::ge, low).bitwise_and(holds(&op::le, high)).select(floating(values), f64::NAN)
}

fn counted(x: Tensor, bins: Binning, range: &Ends, density: bool, weights: Option<Tensor>) -> Result<Histogram> {
    let given = if let Either::Second(edges) = &bins { Some(edges.clone()) } else { None };
    let bins = match bins {
        // No edges, like one, make no bins.
        Either::Second(edges) if edges.shape() == [0] => Bins::Edges(Tensor::zeros(edges.device(), 1, DType::I64)?),
        bins => bins_of(bins, range)?,
    };
    let values = if given.is_some() { x } else { compared(x, range)? };
    let (totals, edges) = values.histogram_with(bins, weights.as_ref(), density)?;
    Ok(Histogram::of((totals, given.filter(|given| given.is_empty()).unwrap_or(edges))))
}

fn in_cells(
    coordinates: Vec<Tensor>,
    bins: Grid,
    ranges: Option<Vec<Ends>>,
    density: bool,
    weights: Option<Tensor>,
) -> Result<Cells> {
    let rank = coordinates.len();
    let bins = match bins {
        Either::First(count) => (0..rank).map(|_| Either::First(count)).collect(),
        Either::Second(each) => each,
    };
    let ranges = ranges.unwrap_or(vec![None; rank]);
    let (kinds, ends) = (bins.len(), ranges.len());
    ensure!([kinds, ends] == [rank; 2], Value, "{rank} dimensions cannot have {kinds} kinds of bins and {ends} ranges");
    let bins = bins.into_iter().zip(&ranges).map(|(bins, range)| bins_of(bins, range)).collect::<Result<Vec<_>>>()?;
    let widened = |(x, bins): (Tensor, &Bins)| match bins {
        Bins::Within(..) => doubled(x),
        Bins::Even(_) if x.is_empty() => doubled(x),
        _ => Ok(x),
    };
    let coordinates = coordinates.into_iter().zip(&bins).map(widened).collect::<Result<Vec<_>>>()?;
    let weights = weights.map(|weights| cast(weights, DType::F64)).transpose()?;
    let (totals, edges) = Tensor::histogramdd(&coordinates, &bins, weights.as_ref(), density)?;
    Ok(Cells(doubled(totals)?, edges))
}

functions! { device;
    /// How often each number from 0 up occurs in a vector of ints, or the sum of its `weights`.
    fn bincount(x: Whole, weights: Option<Tensor> = null, minlength: usize = 0) -> Later<Tensor> {
        let numbers = x.0.tensor(device)?;
        let weights = weights.filter(|_| !numbers.is_empty()).map(doubled).transpose()?;
        later(numbers.bincount_async(weights.as_ref(), minlength))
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
            Either::Second(bins) => return counted(a, bins, &range, density, weights).map(Either::First),
        };
        ensure!(weights.is_none(), DType, "a rule for the number of bins takes no weights");
        let count = a.histogram_bin_count_async(rule, ends(&range)?);
        later(async move { counted(a, Either::First(count.await?), &range, density, None) }).map(Either::Second)
    }

    /// The edges of a `histogram`, without the counts.
    fn histogram_bin_edges(a: Tensor, bins: Binning = 10, range: Ends = null) -> Tensor {
        let Histogram([_, edges]) = counted(a, bins, &range, false, None)?;
        Ok(edges)
    }

    /// `histogram` for the points `(x, y)`, with `float64` counts. `bins` is a number, or has a number or the edges for each.
    fn histogram2d(
        x: Tensor, y: Tensor, bins: Grid = 10, range: Option<Vec<Ends>> = null, density: bool = false,
        weights: Option<Tensor> = null,
    ) -> Histogram2d {
        let (across, down) = (Sizes(x.shape()), Sizes(y.shape()));
        ensure!(x.rank() == 1 && across.0 == down.0, Shape, "shapes {across} and {down} are not those of equal vectors");
        let coordinates = alike(device, &[x.into(), y.into()], None, Casting::Unsafe)?;
        let Cells(totals, edges) = in_cells(coordinates, bins, range, density, weights)?;
        Ok(Histogram2d::of([totals, edges[0].clone(), edges[1].clone()]))
    }

    /// The same in any number of dimensions, for a matrix with a row for each point, or a vector in one dimension.
    fn histogramdd(
        sample: Tensor, bins: Grid = 10, range: Option<Vec<Ends>> = null, density: bool = false,
        weights: Option<Tensor> = null,
    ) -> Cells {
        ensure!(sample.rank() <= 2, Shape, "the sample has at most 2 axes, not shape {}", Sizes(sample.shape()));
        let coordinates = if sample.rank() == 2 { sample.unstack(1)? } else { vec![sample.reshape(-1)?] };
        in_cells(coordinates, bins, range, density, weights)
    }
}
