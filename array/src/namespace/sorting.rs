//! Sorting, searching, and the values that occur.

use super::prelude::*;
use super::shapes::{along, along_some};

records! {
    TopK(values, indices);
    UniqueAll(values, indices, inverse_indices, counts);
    UniqueCounts(values, counts);
    UniqueInverse(values, inverse_indices);
}

/// Every one of NumPy's algorithms is the same stable sort here.
pub struct Algorithm;

choices! { Side { "left" => Side::Left, "right" => Side::Right } }

inputs! {
    // NumPy looks at the first letter alone.
    Algorithm: super::Type::Choice(&["quicksort", "mergesort", "heapsort", "stable"]), |given, _| Ok(match given {
        Argument::Text(name) if name.starts_with(['q', 'm', 'h', 's', 'Q', 'M', 'H', 'S']) => Some(Self),
        _ => None,
    });
}

fn check_kind(kind: Option<Algorithm>, stable: Option<bool>) -> Result<()> {
    ensure!(kind.is_none() || stable.is_none(), Value, "give `kind` or `stable`, not both");
    Ok(())
}

/// Both as vectors of one dtype.
fn pair(device: &Device, first: &Tensor, second: &Tensor) -> Result<Vec<Tensor>> {
    alike(device, &[first.reshape(-1)?.into(), second.reshape(-1)?.into()], None, Casting::Unsafe)
}

fn occurring<T: 'static>(x: &Tensor, pick: fn(wgtensor::Unique) -> T) -> Result<Later<T>> {
    let found = x.unique_async(false);
    later(async move { found.await.map(pick) })
}

functions! { device;
    /// The values in order along an axis, or flattened. NaN is the largest. It is always stable.
    fn sort(
        a: Tensor, axis: Option<isize> = -1, kind: Option<Algorithm> = null; stable: Option<bool> = null,
        descending: bool = false,
    ) -> Tensor {
        check_kind(kind, stable)?;
        let (x, axis) = along(a, axis)?;
        x.sort(axis, descending)
    }

    /// The indices that put the values in the order of `sort`.
    fn argsort(
        a: Tensor, axis: Option<isize> = -1, kind: Option<Algorithm> = null; stable: Option<bool> = null,
        descending: bool = false,
    ) -> Tensor {
        check_kind(kind, stable)?;
        let (x, axis) = along_some(a, axis)?;
        x.argsort(axis, descending)
    }

    /// The indices that put the last of `keys` in order, where that ties the one before it, and so on.
    fn lexsort(keys: Arrays, axis: isize = -1) -> Tensor {
        let keys = keys.tensors(device)?;
        ensure!(!keys.is_empty(), DType, "there has to be at least one key");
        if matches!(axis, 0 | -1) && keys.iter().all(|key| key.rank() == 0) {
            return Tensor::zeros(device, (), DType::I64);
        }
        Tensor::lexsort(&keys, axis)
    }

    /// The values with those of the ranks `kth` where `sort` puts them, none larger before and none smaller after.
    fn partition(a: Tensor, kth: Vec<isize>, axis: Option<isize> = -1) -> Tensor {
        let (x, axis) = along(a, axis)?;
        x.partition(kth, axis)
    }

    /// The indices that give a `partition`.
    fn argpartition(a: Tensor, kth: Vec<isize>, axis: Option<isize> = -1) -> Tensor {
        let (x, axis) = along_some(a, axis)?;
        x.argpartition(kth, axis)
    }

    /// The first `k` values of a descending sort, or unless `largest` an ascending one, and their indices.
    fn top_k(x: Tensor, k: usize, axis: isize = -1, largest: bool = true) -> TopK {
        if largest { x.top_k(k, axis) } else { x.bottom_k(k, axis) }.map(TopK::of)
    }

    /// The first `k` values of an ascending sort, and their indices.
    fn bottom_k(x: Tensor, k: usize, axis: isize = -1) -> TopK {
        top_k(device, x, k, axis, false)
    }

    /// The index at which each of `v` would go into the vector `a`, which is in order, or is put so by `sorter`.
    fn searchsorted(a: Tensor, v: Tensor, side: Side = "left", sorter: Option<Whole> = null) -> Tensor {
        let Some(sorter) = sorter else { return a.searchsorted(v, side) };
        let order = sorter.0.tensor(device)?;
        let (own, given) = (Sizes(a.shape()), Sizes(order.shape()));
        let is_vector = order.rank() == 1 && order.dtype().kind() == Kind::Int;
        ensure!(is_vector, DType, "`sorter` has to be a vector of ints, not {} of shape {given}", order.dtype());
        ensure!(own.0 == given.0, Shape, "a `sorter` of shape {given} does not fit shape {own}");
        a.take(order, 0).searchsorted(v, side)
    }

    /// Whether each of `element` equals one of `test_elements`, or with `invert` none.
    fn isin(element: Tensor, test_elements: Tensor; invert: bool = false) -> Tensor {
        if invert { element.isin(test_elements).logical_not() } else { element.isin(test_elements) }
    }

    /// The indices of the elements that are not zero: a vector for each axis.
    fn nonzero(a: Tensor) -> Later<Vec<Tensor>> {
        later(a.nonzero_async())
    }

    /// `nonzero` for the flattened array.
    fn flatnonzero(a: Tensor) -> Later<Tensor> {
        let found = a.reshape(-1)?.nonzero_async();
        later(async { Ok(found.await?.swap_remove(0)) })
    }

    /// The indices of the elements that are not zero: a row for each element.
    fn argwhere(a: Tensor) -> Later<Tensor> {
        let (rank, found) = (a.rank(), along_some(a, Some(0))?.0.nonzero_async());
        later(async move { Tensor::stack(&found.await?, 1).narrow(1, 0, rank) })
    }

    /// The values that occur, or the entries of an axis, in order. If other parts of `unique_all` are asked for, it gives a
    /// list with those after the values.
    fn unique(
        ar: Tensor, return_index: bool = false, return_inverse: bool = false, return_counts: bool = false,
        axis: Option<isize> = null; equal_nan: bool = true,
    ) -> Later<Either<Tensor, Vec<Tensor>>> {
        let axis = axis.map(|axis| axis_of(ar.shape(), axis)).transpose()?.filter(|_| ar.rank() > 1);
        let found = match axis {
            Some(axis) => later(ar.unique_with_async(false, axis))?,
            None => later(ar.unique_async(equal_nan))?,
        };
        later(async move {
            let found = found.await?;
            let parts = [found.values, found.first_indices, found.inverse, found.counts];
            let wishes = [true, return_index, return_inverse, return_counts];
            let pairs = parts.into_iter().zip(wishes);
            let mut asked = Vec::from_iter(pairs.filter_map(|(part, wish)| wish.then_some(part)));
            Ok(if asked.len() == 1 { Either::First(asked.remove(0)) } else { Either::Second(asked) })
        })
    }

    /// The values that occur, where each first does, each element's index among them, and how often each occurs.
    fn unique_all(x: Tensor) -> Later<UniqueAll> {
        occurring(&x, |found| UniqueAll::of([found.values, found.first_indices, found.inverse, found.counts]))
    }

    /// The values that occur, and how often each does.
    fn unique_counts(x: Tensor) -> Later<UniqueCounts> {
        occurring(&x, |found| UniqueCounts::of([found.values, found.counts]))
    }

    /// The values that occur, and each element's index among them.
    fn unique_inverse(x: Tensor) -> Later<UniqueInverse> {
        occurring(&x, |found| UniqueInverse::of([found.values, found.inverse]))
    }

    /// The values that occur, in order. Each NaN is a value of its own.
    fn unique_values(x: Tensor) -> Later<Tensor> {
        occurring(&x, |found| found.values)
    }

    /// The values that are in either array, once each and in order.
    fn union1d(ar1: Tensor, ar2: Tensor) -> Later<Tensor> {
        let both = pair(device, &ar1, &ar2)?;
        later(both[0].union1d_async(&both[1]))
    }

    /// The values that are in both arrays, once each and in order.
    fn intersect1d(ar1: Tensor, ar2: Tensor) -> Later<Tensor> {
        let both = pair(device, &ar1, &ar2)?;
        later(both[0].intersect1d_async(&both[1]))
    }

    /// The values of `ar1` that are not in `ar2`, once each and in order.
    fn setdiff1d(ar1: Tensor, ar2: Tensor) -> Later<Tensor> {
        later(ar1.setdiff1d_async(&ar2))
    }

    /// The values that are in just one of the arrays, once each and in order.
    fn setxor1d(ar1: Tensor, ar2: Tensor) -> Later<Tensor> {
        let both = pair(device, &ar1, &ar2)?;
        later(both[0].setxor1d_async(&both[1]))
    }
}
