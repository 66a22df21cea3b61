//! `vmap`, forward mode, Jacobians, `checkpoint` and `custom_vjp`.

mod batch_rules;
mod checkpoint;
mod every_op;
mod nesting;
mod refusals;

use wgtensor::prelude::*;
use wgtensor::{Result, vjp, vmap};

type Function<'a> = &'a dyn Fn(&[Tensor]) -> Result<Tensor>;

/// Values between -1 and 1, which differ with `seed`.
fn wave(gpu: &Device, shape: &[usize], seed: usize) -> Result<Tensor> {
    let values = (0..shape.iter().product()).map(|at: usize| ((at * at % 1009 + 7 * at + 31 * seed) as f32).sin());
    Tensor::from_slice(gpu, &Vec::from_iter(values), shape)
}

/// The parts of its elements, found without a kernel.
fn numbers(x: &Tensor) -> Result<Vec<f64>> {
    let bytes = x.to_bytes()?;
    Ok(match x.dtype() {
        DType::F64 | DType::C128 => bytes.as_chunks().0.iter().map(|&own| f64::from_le_bytes(own)).collect(),
        DType::F32 | DType::C64 => bytes.as_chunks().0.iter().map(|&own| f32::from_le_bytes(own).into()).collect(),
        DType::I64 => bytes.as_chunks().0.iter().map(|&own| i64::from_le_bytes(own) as f64).collect(),
        _ => bytes.into_iter().map(f64::from).collect(),
    })
}

/// Whether two ways to one result differ only by their rounding.
fn agree(got: &[f64], want: &[f64], dtype: DType) -> bool {
    let share = if matches!(dtype, DType::F32 | DType::C64) { 2e-4 } else { 1e-10 };
    let bound = share * want.iter().fold(1.0, |most, own| own.abs().max(most));
    got.len() == want.len() && got.iter().zip(want).all(|(a, b)| (a - b).abs() <= bound || a.is_nan() && b.is_nan())
}

/// Some examples of a function's inputs. One that is not mapped is that of the first example in all.
struct Examples {
    each: Vec<Vec<Tensor>>,
    batch: Vec<Tensor>,
    axes: Vec<Option<usize>>,
}

impl Examples {
    fn new(mut each: Vec<Vec<Tensor>>, axes: Vec<Option<usize>>) -> Result<Self> {
        let mut batch = each[0].clone();
        for (at, axis) in axes.iter().enumerate() {
            let (first, Some(axis)) = (each[0][at].clone(), axis) else {
                each.iter_mut().for_each(|example| example[at] = batch[at].clone());
                continue;
            };
            let bytes = each.iter().map(|example| example[at].to_bytes()).collect::<Result<Vec<_>>>()?.concat();
            let shape = [&[each.len()], first.shape()].concat();
            batch[at] = Tensor::from_bytes(first.device(), &bytes, shape, first.dtype()).moveaxis(0, *axis)?;
        }
        Ok(Self { each, batch, axes })
    }

    fn mapped(&self, f: Function) -> Result<Tensor> {
        vmap(f, &self.batch, self.axes.clone(), 0)
    }

    fn maps_as_a_loop(&self, f: Function) -> Result<bool> {
        let each = self.each.iter().map(|example| f(example)).collect::<Result<Vec<_>>>()?;
        let (got, want) = (self.mapped(f)?, each.iter().map(numbers).collect::<Result<Vec<_>>>()?.concat());
        let is_alike = got.dtype() == each[0].dtype() && got.shape() == [&[each.len()], each[0].shape()].concat();
        Ok(is_alike && agree(&numbers(&got)?, &want, got.dtype()))
    }

    /// For the gradient of the result's squares by the input `at`: both its map, and that of the mapped function.
    fn gradients_are_a_loops(&self, f: Function, at: usize) -> Result<bool> {
        let slope = |f: Function, inputs: &[Tensor]| {
            let (y, pullback) = vjp(|x| f(&[&inputs[..at], x, &inputs[at + 1..]].concat()), &inputs[at..=at])?;
            Result::<_>::Ok(pullback.apply(y)?.swap_remove(0))
        };
        let each = self.each.iter().map(|example| numbers(&slope(f, example)?)).collect::<Result<Vec<_>>>()?;
        let inside = self.mapped(&|inputs| slope(f, inputs))?;
        let outside = slope(&|inputs| vmap(f, inputs, self.axes.clone(), 0), &self.batch)?;
        let (outside, want) = match self.axes[at] {
            Some(axis) => (outside.moveaxis(axis, 0)?, each.concat()),
            None => (outside, (0..each[0].len()).map(|place| each.iter().map(|own| own[place]).sum()).collect()),
        };
        Ok(agree(&numbers(&inside)?, &each.concat(), inside.dtype())
            && agree(&numbers(&outside)?, &want, inside.dtype()))
    }
}

/// All inputs mapped, and then each alone.
fn choices_of_axes(inputs: usize) -> Vec<Vec<Option<usize>>> {
    let alone = (0..inputs).map(|mapped| (0..inputs).map(|at| (at == mapped).then_some(0)).collect());
    [vec![Some(0); inputs]].into_iter().chain(alone.filter(|_| inputs > 1)).collect()
}
