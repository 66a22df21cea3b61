//! Views with other axes, and copies with more entries.

use super::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Margin {
    Constant,
    Edge,
    Reflect,
    Symmetric,
    Wrap,
    LinearRamp,
    Statistic(usize),
}

const STATISTICS: [fn(usize) -> Pad; 4] = [Pad::Maximum, Pad::Minimum, Pad::Mean, Pad::Median];

pub struct Odd(bool);

choices! {
    Margin {
        "constant" => Margin::Constant, "edge" => Margin::Edge, "reflect" => Margin::Reflect,
        "symmetric" => Margin::Symmetric, "wrap" => Margin::Wrap, "linear_ramp" => Margin::LinearRamp,
        "maximum" => Margin::Statistic(0), "minimum" => Margin::Statistic(1), "mean" => Margin::Statistic(2),
        "median" => Margin::Statistic(3),
    }
    Odd { "even" => Odd(false), "odd" => Odd(true) }
}

/// The array itself, or a view with as many new first axes as it lacks.
pub(super) fn with_rank(x: Array, rank: usize) -> Result<Array> {
    (x.rank()..rank).try_fold(x.as_array()?, |x, _| x.through(|x| x.unsqueeze(0)))
}

/// A tensor and one of its axes, or without an axis the flattened tensor and its only one.
pub(super) fn along(x: Tensor, axis: Option<isize>) -> Result<(Tensor, isize)> {
    axis.map_or_else(|| Ok((x.reshape(-1)?, 0)), |axis| Ok((x.clone(), axis)))
}

/// A value before and one after each axis, from one value, one pair, or either for each axis.
fn pairs(what: &str, given: &Argument, rank: usize) -> Result<Vec<Vec<Argument>>> {
    let spread = |given: &Argument, len: usize| {
        let items = given.items().map_or_else(|| vec![given.clone()], Vec::from);
        ensure!(items.len() == 1 || items.len() == len, Value, "{given} is no {what} for each side of {rank} axes");
        Ok(Vec::from_iter(items.into_iter().cycle().take(len)))
    };
    let is_nested = given.items().is_some_and(|items| items.iter().any(|item| item.items().is_some()));
    if is_nested {
        spread(given, rank)?.iter().map(|axis| spread(axis, 2)).collect()
    } else {
        Ok(vec![spread(given, 2)?; rank])
    }
}

functions! { device;
    /// The elements in a new shape, of which one size may be -1. It is a view where it can be, unless `copy` says.
    fn reshape(a: Array, shape: Vec<isize>, order: Order = "C"; copy: Option<bool> = null) -> Array {
        a.reshape(&shape, order, copy)
    }

    /// The elements along one axis. It is a view if they lie side by side in that order.
    fn ravel(a: Array, order: Order = "C") -> Array {
        a.ravel(order, false)
    }

    /// A view with the axes in the given order, or else reversed.
    #[alias(permute_dims)]
    fn transpose(a: Array, axes: Axis = null) -> Array {
        axes.map_or_else(|| a.transposed(), |axes| a.through(|x| x.permute(&axes)))
    }

    /// A view with the last two axes swapped.
    fn matrix_transpose(x: Array) -> Array {
        x.through(|x| x.mt())
    }

    /// A view with two axes swapped.
    fn swapaxes(a: Array, axis1: isize, axis2: isize) -> Array {
        a.through(|x| x.transpose(axis1, axis2))
    }

    /// A view with some axes moved to new places, and the others in their order.
    fn moveaxis(a: Array, source: Vec<isize>, destination: Vec<isize>) -> Array {
        a.through(|x| x.moveaxis(&source, &destination))
    }

    /// A view with new axes of size 1, at these places of the result.
    #[alias(unsqueeze)]
    fn expand_dims(a: Array, axis: Vec<isize> = 0) -> Array {
        crate::expand_dims(&a, &axis)
    }

    /// A view without these axes of size 1, or without all such.
    fn squeeze(a: Array, axis: Axis = null) -> Array {
        a.through(|x| x.squeeze(axes(axis.clone(), false)))
    }

    /// A view in reverse order along these axes, or along all.
    fn flip(m: Array, axis: Axis = null) -> Array {
        m.through(|x| x.flip(axes(axis.clone(), false)))
    }

    /// A view with the first axis reversed.
    fn flipud(m: Array) -> Array {
        m.through(|x| x.flip(0))
    }

    /// A view with the second axis reversed.
    fn fliplr(m: Array) -> Array {
        m.through(|x| x.flip(1))
    }

    /// A read-only view that repeats along new axes and those of size 1.
    fn broadcast_to(array: Array, shape: Vec<usize>) -> Array {
        array.as_array()?.through(|x| x.broadcast_to(&shape)).map(Array::read_only)
    }

    /// The shape that all of these broadcast to.
    fn broadcast_shapes(shapes: Rest<Vec<usize>>) -> Vec<usize> {
        let both = |joint: Vec<usize>, own: &Vec<usize>| Ok(wgtensor::binding::broadcast_shapes(&joint, own)?.to_vec());
        shapes.0.iter().try_fold(Vec::new(), both)
    }

    /// Views with the arrays' common shape, which are read-only where they had another.
    fn broadcast_arrays(arrays: Rest<Array>) -> Vec<Array> {
        let shape = broadcast_shapes(device, Rest(arrays.0.iter().map(|x| x.shape().into()).collect()))?;
        let spread = |x: Array| if x.shape() == shape { x.as_array() } else { broadcast_to(device, x, shape.clone()) };
        arrays.0.into_iter().map(spread).collect()
    }

    /// A view with at least one axis.
    fn atleast_1d(a: Array) -> Array {
        with_rank(a, 1)
    }

    /// A view with at least two axes, in which a vector is a row.
    fn atleast_2d(a: Array) -> Array {
        with_rank(a, 2)
    }

    /// A read-only view of a diagonal of the matrices in two axes, as a new last axis.
    fn diagonal(a: Array, offset: i64 = 0, axis1: isize = 0, axis2: isize = 1) -> Array {
        a.through(|x| x.diagonal(offset, axis1, axis2)).map(Array::read_only)
    }

    /// A read-only view of every window of these sizes along these axes, in new last axes.
    fn sliding_window_view(x: Array, window_shape: Vec<i64>, axis: Axis = null) -> Array {
        x.through(|x| x.sliding_window(&window_shape, axes(axis.clone(), false))).map(Array::read_only)
    }

    /// Whether a write to one array can change the other.
    fn shares_memory(a: Array, b: Array) -> bool {
        Ok(a.shares_memory(&b))
    }

    /// `a` shifted along these axes, or as if flat. What leaves one end enters at the other.
    fn roll(a: Tensor, shift: Vec<i64>, axis: Axis = null) -> Tensor {
        a.roll(shift, axes(axis, false))
    }

    /// The whole of `A` repeated along each axis.
    fn tile(A: Tensor, reps: Vec<i64>) -> Tensor {
        A.tile(reps)
    }

    /// Each entry of an axis, or of the flattened array, repeated. With a count for each entry, the result has to be awaited.
    fn repeat(a: Tensor, repeats: Either<usize, Whole>, axis: Option<isize> = null) -> Either<Tensor, Later<Tensor>> {
        let (x, axis) = along(a, axis)?;
        match repeats {
            Either::First(count) => x.repeat(count, axis).map(Either::First),
            Either::Second(counts) => later(x.repeat_by_async(counts.0.tensor(device), axis)).map(Either::Second),
        }
    }

    /// `array` extended before and after each axis: by one width, one pair of widths, or a pair for each axis. The
    /// `constant_values`, and the `end_values` of a ramp, may differ as widths do. A statistic is that of the nearest
    /// `stat_length` entries.
    fn pad(
        array: Array, pad_width: Argument, mode: Margin = "constant"; constant_values: Option<Argument> = null,
        end_values: Option<Argument> = null, stat_length: Option<usize> = null, reflect_type: Option<Odd> = null,
    ) -> Array {
        let is_stray = constant_values.is_some() && mode != Margin::Constant
            || end_values.is_some() && mode != Margin::LinearRamp
            || stat_length.is_some() && !matches!(mode, Margin::Statistic(_))
            || reflect_type.is_some() && !matches!(mode, Margin::Reflect | Margin::Symmetric);
        ensure!(!is_stray, Value, "an option is for another `mode`");
        let (x, is_odd) = (array.tensor()?, reflect_type.is_some_and(|odd| odd.0));
        let width = |given: &Argument| {
            let width = given.int().and_then(|int| usize::try_from(int).ok());
            width.ok_or_else(|| error!(Value, "a width cannot be {given}"))
        };
        let widths = pairs("width", &pad_width, x.rank())?;
        let widths = widths.iter().map(|pair| Ok((width(&pair[0])?, width(&pair[1])?))).collect::<Result<Vec<_>>>()?;
        let margin = |value: &Argument| -> Result<Pad> {
            Ok(match mode {
                Margin::Constant => Pad::Constant(value.value(device)?.assigned(device, x.dtype()).into()),
                Margin::LinearRamp => Pad::LinearRamp(value.value(device)?.plain(device)?),
                Margin::Edge => Pad::Edge,
                Margin::Wrap => Pad::Wrap,
                Margin::Reflect => if is_odd { Pad::OddReflect } else { Pad::Reflect },
                Margin::Symmetric => if is_odd { Pad::OddSymmetric } else { Pad::Symmetric },
                Margin::Statistic(which) => STATISTICS[which](stat_length.unwrap_or(usize::MAX)),
            })
        };
        let values = constant_values.or(end_values).unwrap_or(Argument::Plain(0.0));
        if values.items().is_none() {
            return array.like(x.pad(&widths, margin(&values)?)?, Order::A);
        }
        let mut padded = x.clone();
        for (axis, values) in pairs("value", &values, x.rank())?.iter().enumerate() {
            let (before, after) = widths[axis];
            let only = |pair| Vec::from_iter((0..x.rank()).map(|each| if each == axis { pair } else { (0, 0) }));
            let end = padded.pad(only((0, after)), margin(&values[1])?).narrow(axis, padded.shape()[axis], after)?;
            padded = Tensor::concat(&[padded.pad(only((before, 0)), margin(&values[0])?)?, end], axis)?;
        }
        array.like(padded, Order::A)
    }
}
