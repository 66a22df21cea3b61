//! A function of one example over a batch: its trace, replayed with a batch rule for each step.

mod composite;
mod indexing;
mod linalg;
mod products;
mod rules;

pub(super) use composite::composite;
pub(super) use indexing::pick;
pub(super) use rules::{Batch, routine};

use super::replay::Batched;
use super::trace::{Purpose, staged};
use crate::error::{Result, composed, ensure, error};
use crate::layout::{Int, resolve_axis};
use crate::tensor::argument::{AsTensor, listed};
use crate::tensor::{Params, Tensor};

/// For the inputs or the results of [`vmap`], which has an example: the axis of each that runs over the examples.
///
/// It is one int for all, or an array, slice or `Vec` with an `Option` for each. `None` is a tensor that all examples share.
#[derive(Clone, Debug)]
pub struct BatchAxes(Choice);

#[derive(Clone, Debug)]
enum Choice {
    All(i128),
    Each(Vec<Option<i128>>),
}

impl<T: Int> From<T> for BatchAxes {
    fn from(axis: T) -> Self {
        Self(Choice::All(axis.widen()))
    }
}

impl<T: Int + Copy> From<&[Option<T>]> for BatchAxes {
    fn from(axes: &[Option<T>]) -> Self {
        Self(Choice::Each(axes.iter().map(|axis| axis.map(|axis| axis.widen())).collect()))
    }
}

impl<T: Int + Copy, const N: usize> From<[Option<T>; N]> for BatchAxes {
    fn from(axes: [Option<T>; N]) -> Self {
        axes[..].into()
    }
}

impl<T: Int + Copy> From<Vec<Option<T>>> for BatchAxes {
    fn from(axes: Vec<Option<T>>) -> Self {
        axes[..].into()
    }
}

impl BatchAxes {
    fn for_each(self, count: usize, what: &str) -> Result<Vec<Option<i128>>> {
        match self.0 {
            Choice::All(axis) => Ok(vec![Some(axis); count]),
            Choice::Each(axes) if axes.len() == count => Ok(axes),
            Choice::Each(axes) => Err(error!(Value, "{} axes were given for {count} {what}", axes.len())),
        }
    }
}

/// What `f` gives for each entry of `inputs` along `in_axes`, stacked along `out_axes`. That is a tensor or other [`Params`].
///
/// `f` runs once, on placeholders that have the shapes of one example. Each of its ops is then done for the whole batch, so
/// the dispatches do not grow with the examples. All examples share what `f` captures.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let rows = Tensor::from_slice(&gpu, &[1.0_f32, 2.0, 3.0, 4.0], [2, 2])?;
/// let w = Tensor::from_slice(&gpu, &[1.0_f32, -1.0], [2])?;
/// assert_eq!(wgtensor::vmap(|x| x[0].matmul(&x[0]), &[&rows], 0, 0).to_vec::<f32>()?, [5.0, 25.0]);
///
/// // The gradient by `w` for each row.
/// let slope = |x: &[Tensor]| wgtensor::grad(|w| x[0].matmul(&w[0]).square(), &x[1..]);
/// let slopes = wgtensor::vmap(slope, &[rows, w], [Some(0), None], 0)?;
/// assert_eq!(slopes[0].to_vec::<f32>()?, [-2.0, -4.0, -6.0, -8.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// Those of `f`, in which a random draw fails, as do a read of a placeholder and an op whose shape depends on one's values. So
/// too if no input is mapped, their axes differ in size, or a result that differs between examples gets no axis.
pub fn vmap<Y: Params>(
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
    inputs: &[impl AsTensor],
    in_axes: impl Into<BatchAxes>,
    out_axes: impl Into<BatchAxes>,
) -> Result<Y> {
    let inputs = listed(inputs)?;
    let (inputs, size) = composed("vmap", || with_axes_first(&inputs, in_axes.into()))?;
    let (mut results, are_mapped) = over_batch("vmap", &inputs, f)?;
    composed("vmap", || move_axes_back(results.tensors_mut(), &are_mapped, size, out_axes.into()))?;
    Ok(results)
}

/// `f` over the first axis of the mapped `inputs`, and for each tensor that it gives, whether that is mapped too.
pub(super) fn over_batch<Y: Params>(
    name: &'static str,
    inputs: &[Batched],
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
) -> Result<(Y, Vec<bool>)> {
    let mapped = Vec::from_iter(inputs.iter().filter(|input| input.is_mapped).cloned());
    staged(name, Purpose::Batching, &mapped, |placeholders| {
        let mut placeholders = placeholders.iter();
        let each = inputs.iter().filter_map(|x| if x.is_mapped { placeholders.next() } else { Some(&x.tensor) });
        f(&Vec::from_iter(each.cloned()))
    })
}

/// The inputs as a batch, and its size.
fn with_axes_first(inputs: &[&Tensor], axes: BatchAxes) -> Result<(Vec<Batched>, usize)> {
    let (mut batch, mut first) = (Vec::new(), None);
    for (position, (&input, axis)) in inputs.iter().zip(axes.for_each(inputs.len(), "inputs")?).enumerate() {
        let Some(axis) = axis else {
            batch.push(Batched::shared(input.clone()));
            continue;
        };
        let shape = input.shape();
        let axis = resolve_axis(axis, shape.len(), shape).map_err(|_| {
            error!(Axis, "input {position} has shape {shape:?}, and so no axis {axis} to map; share it with `None`")
        })?;
        let (own, &mut (other, size)) = (shape[axis], first.get_or_insert((position, shape[axis])));
        ensure!(own == size, Shape, "input {other} has {size} examples, and input {position} has {own}");
        batch.push(Batched::mapped(input.moveaxis(axis, 0)?));
    }
    Ok((batch, first.ok_or_else(|| error!(Value, "at least one input needs an axis to map"))?.1))
}

fn move_axes_back(results: Vec<&mut Tensor>, are_mapped: &[bool], size: usize, axes: BatchAxes) -> Result<()> {
    let axes = axes.for_each(results.len(), "results")?;
    for (position, (result, &is_mapped)) in results.into_iter().zip(are_mapped).enumerate() {
        let Some(axis) = axes[position] else {
            ensure!(!is_mapped, Value, "result {position} differs between the examples, so it needs an axis");
            continue;
        };
        let each = Batched { tensor: result.clone(), is_mapped }.for_each(size);
        crate::layout::checked_len(each.shape())?;
        *result = each.moveaxis(0, resolve_axis(axis, each.rank(), each.shape())?)?;
    }
    Ok(())
}
