//! Ops that only move elements, so that every bit has to arrive.

use wgtensor::DType::{self, F32, I32, I64, U8};
use wgtensor::{Result, Tensor, s};

use super::layout::Layout;
use super::{ONE_OF_EACH_SIZE, dtypes, level};
use crate::case::{Case, Level};
use crate::reference::dtypes::{Kind, is_unsigned, kind};
use crate::reference::{Array, Element};
use crate::samples;
use crate::trial::Trial;

const SHAPE: [usize; 3] = [7, 5, 16];

/// What varies between the cases of one op.
#[derive(Clone, Copy)]
struct Variant {
    dtype: DType,
    layout: Layout,
    axis: usize,
    index_dtype: DType,
}

type Check = fn(&mut Trial, Variant) -> Result<()>;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![Case::new("indexing out of range".into(), Level::Sample, out_of_range)];
    let checks: [(&str, Check); 5] = [
        ("take", take),
        ("take_along_axis", take_along_axis),
        ("concat", concat),
        ("stack", stack),
        ("slice_assign", slice_assign),
    ];
    let mut layouts = Layout::ALL.into_iter().cycle();
    let mut index_dtypes = dtypes().filter(|&dtype| kind(dtype) == Kind::Int).cycle();
    for (op, check) in checks {
        for (at, dtype) in dtypes().enumerate() {
            let is_thorough = ONE_OF_EACH_SIZE.contains(&dtype) && matches!(op, "take" | "concat");
            for axis in (0..SHAPE.len()).filter(|&axis| is_thorough || axis == at % SHAPE.len()) {
                let layout = if is_thorough { None } else { layouts.next() }.unwrap_or(Layout::Contiguous);
                let variant = Variant { dtype, layout, axis, index_dtype: index_dtypes.next().unwrap_or(I32) };
                let name = format!("indexing {op} {dtype} axis {axis} {}", layout.name());
                cases.push(Case::new(name, level(dtype == U8, dtype == F32), move |trial| check(trial, variant)));
            }
        }
    }
    cases
}

impl Variant {
    fn operand(self, trial: &mut Trial, shape: &[usize]) -> Result<(Array, Tensor)> {
        let array = samples::any_bits(&mut trial.rng, self.dtype, shape);
        let tensor = self.layout.upload(trial, &array)?;
        Ok((array, tensor))
    }

    /// Indices along the axis, negative ones too, and a function from their own index to the position they mean.
    fn indices(self, trial: &mut Trial, shape: &[usize]) -> Result<(Tensor, impl Fn(&[usize]) -> usize + use<>)> {
        let len = SHAPE[self.axis] as i128;
        let first = if is_unsigned(self.index_dtype) { 0 } else { -len };
        let indices = Array::from_fn(self.index_dtype, shape, |_| {
            Element::from_int(self.index_dtype, trial.rng.i128(first..len))
        });
        Ok((trial.upload(&indices)?, move |index: &[usize]| indices.at(index).int().rem_euclid(len) as usize))
    }

    fn shape_with(self, len: usize) -> [usize; 3] {
        let mut shape = SHAPE;
        shape[self.axis] = len;
        shape
    }
}

fn take(trial: &mut Trial, variant: Variant) -> Result<()> {
    let ((array, tensor), (indices, position)) = (variant.operand(trial, &SHAPE)?, variant.indices(trial, &[3, 6])?);
    let picked = array.pick(variant.axis, (0..18).map(|at| position(&[at / 6, at % 6])));
    let shape = [&SHAPE[..variant.axis], &[3, 6], &SHAPE[variant.axis + 1..]].concat();
    trial.expect_bits("take", tensor.take(&indices, variant.axis)?, picked.reshape(&shape));
    Ok(())
}

fn take_along_axis(trial: &mut Trial, variant: Variant) -> Result<()> {
    let shape = variant.shape_with(11);
    let ((array, tensor), (indices, position)) = (variant.operand(trial, &SHAPE)?, variant.indices(trial, &shape)?);
    let picked = array.gather(&shape, |index| index[variant.axis] = position(index));
    trial.expect_bits("take_along_axis", tensor.take_along_axis(&indices, variant.axis)?, picked);
    Ok(())
}

/// The parts are cut from one array, with lengths that leave them unaligned.
fn concat(trial: &mut Trial, variant: Variant) -> Result<()> {
    let whole = samples::any_bits(&mut trial.rng, variant.dtype, &variant.shape_with(13));
    let parts = [0..3, 3..3, 3..6, 6..13].map(|range| variant.layout.upload(trial, &whole.pick(variant.axis, range)));
    let parts: Vec<Tensor> = parts.into_iter().collect::<Result<_>>()?;
    trial.expect_bits("concat", Tensor::concat(&parts, variant.axis)?, whole);
    Ok(())
}

fn stack(trial: &mut Trial, variant: Variant) -> Result<()> {
    let whole = samples::any_bits(&mut trial.rng, variant.dtype, &variant.shape_with(3));
    let part_shape = [&SHAPE[..variant.axis], &SHAPE[variant.axis + 1..]].concat();
    let part = |at| variant.layout.upload(trial, &whole.pick(variant.axis, [at]).reshape(&part_shape));
    let parts: Vec<Tensor> = (0..3).map(part).collect::<Result<_>>()?;
    trial.expect_bits("stack", Tensor::stack(&parts, variant.axis)?, whole);
    Ok(())
}

fn slice_assign(trial: &mut Trial, variant: Variant) -> Result<()> {
    let ((array, tensor), (patch, value)) = (variant.operand(trial, &SHAPE)?, variant.operand(trial, &[5, 6])?);
    let patched = Array::from_fn(variant.dtype, &SHAPE, |index| match *index {
        [1 | 3 | 5, row, column @ 3..9] => patch.at(&[4 - row, column - 3]),
        _ => array.at(index),
    });
    trial.expect_bits("slice_assign", tensor.slice_assign(s![1..;2, ..;-1, 3..9], &value)?, patched);
    trial.expect_bits("the original", tensor, array);
    Ok(())
}

/// The error reaches a dependent result, and no other.
fn out_of_range(trial: &mut Trial) -> Result<()> {
    let table = trial.upload(&Array::from_floats(F32, &[10.0, 20.0, 30.0]))?;
    for index in [3.0, -4.0, 4_294_967_296.0] {
        let indices = trial.upload(&Array::from_floats(I64, &[0.0, index]))?;
        trial.expect_unreadable(table.take(&indices, 0).and_then(|taken| taken.neg()), "take");
    }
    let indices = trial.upload(&Array::from_floats(I64, &[2.0, -3.0]))?;
    trial.expect_values("take afterwards", table.take(&indices, 0)?, Array::from_floats(F32, &[30.0, 10.0]));
    trial.expect_refusal(table.take(&table, 0), &[&"take", &F32]);
    Ok(())
}
