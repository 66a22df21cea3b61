//! Operands of each layout class, in each storage size.

use wgtensor::DType::{self, F16, F32, I32, U8};
use wgtensor::{Result, Slice, Tensor, s};

use super::{ONE_OF_EACH_SIZE, dtypes, level};
use crate::case::{Case, Level};
use crate::ops;
use crate::reference::{Array, Element};
use crate::samples;
use crate::trial::Trial;

/// How a tensor's elements lie in its buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Contiguous,
    /// With its axes in the opposite order.
    Transposed,
    /// Backwards along the last axis.
    Flipped,
    /// Every second element of each axis.
    Strided,
    /// Contiguous, from an element that is aligned to nothing.
    Offset,
}

impl Layout {
    pub const ALL: [Self; 5] = [Self::Contiguous, Self::Transposed, Self::Flipped, Self::Strided, Self::Offset];

    pub fn name(self) -> &'static str {
        ["contiguous", "transposed", "flipped", "strided", "offset"][self as usize]
    }

    /// A view with the values of `array`, whose rank is at least 1. The gaps in its buffer hold random bits.
    pub fn upload(self, trial: &mut Trial, array: &Array) -> Result<Tensor> {
        let (shape, last) = (array.shape(), array.shape().len() - 1);
        match self {
            Self::Contiguous => trial.upload(array),
            Self::Transposed => {
                let order: Vec<usize> = (0..=last).rev().collect();
                trial.upload(&array.permute(&order))?.permute(&order[..])
            }
            Self::Flipped => trial.upload(&array.pick(last, (0..shape[last]).rev()))?.flip(last),
            Self::Strided => {
                let doubled: Vec<usize> = shape.iter().map(|size| 2 * size).collect();
                let gaps = samples::any_bits(&mut trial.rng, array.dtype, &doubled);
                let spread = Array::from_fn(array.dtype, &doubled, |index| match index.iter().all(|at| at % 2 == 1) {
                    true => array.at(&index.iter().map(|at| at / 2).collect::<Vec<_>>()),
                    false => gaps.at(index),
                });
                trial.upload(&spread)?.slice(&vec![Slice::new(Some(1), None, 2); shape.len()][..])
            }
            Self::Offset => {
                let gap = samples::any_bits(&mut trial.rng, array.dtype, &[3]).elements;
                trial
                    .upload(&Array::vector(array.dtype, [&gap[..], &array.elements].concat()))?
                    .slice(s![3..])?
                    .reshape(shape)
            }
        }
    }
}

/// Multiples of every vector width, and of none.
const SIZES: [(&str, [usize; 2]); 2] = [("aligned", [48, 80]), ("ragged", [69, 67])];
/// Past one workgroup's share in each direction, and multiples of 4 that fill no 32-byte vector.
const LONG_SIZES: [(&str, [usize; 2]); 3] = [("wide", [36, 1064]), ("tall", [4300, 4]), ("in fours", [44, 36])];

pub fn cases() -> Vec<Case> {
    let mut cases = vec![Case::new("layout i32 larger than a binding".into(), Level::Broad, larger_than_a_binding)];
    for dtype in ONE_OF_EACH_SIZE {
        for (sizes, shape @ [rows, columns]) in SIZES {
            let views = Layout::ALL.map(|layout| (layout.name(), layout, shape.to_vec()));
            let broadcasts = [
                ("scalar", vec![1]),
                ("row", vec![columns]),
                ("column", vec![rows, 1]),
                ("batch", vec![3, 1, columns]),
            ];
            for (class, layout, own) in
                views.into_iter().chain(broadcasts.map(|(class, own)| (class, Layout::Contiguous, own)))
            {
                let is_sample = matches!((dtype, sizes), (F32, "aligned") | (U8, "ragged"));
                let build = move |trial: &mut Trial| beside_contiguous(trial, dtype, &shape, layout, &own);
                cases.push(Case::new(format!("layout {dtype} {class} {sizes}"), level(is_sample, dtype == F16), build));
            }
        }
        for (sizes, shape) in LONG_SIZES {
            let build = move |trial: &mut Trial| beside_contiguous(trial, dtype, &shape, Layout::Transposed, &shape);
            cases.push(Case::new(format!("layout {dtype} transposed {sizes}"), level(dtype == F32, false), build));
        }
        for target in ONE_OF_EACH_SIZE.into_iter().filter(|&target| target != dtype && dtype != DType::C128) {
            let name = format!("layout {dtype} transposed to {target}");
            cases.push(Case::new(name, Level::Full, move |trial| change_size(trial, dtype, target)));
        }
    }
    let both = |dtype| {
        Case::new(format!("layout {dtype} both transposed"), level(dtype == F16, false), move |t| {
            both_transposed(t, dtype)
        })
    };
    cases.extend([F16, DType::C128].map(both));
    let views =
        |dtype| Case::new(format!("layout {dtype} views"), level(dtype == F16, false), move |t| views(t, dtype));
    cases.extend(dtypes().map(views));
    cases
}

fn beside_contiguous(trial: &mut Trial, dtype: DType, shape: &[usize], layout: Layout, own: &[usize]) -> Result<()> {
    let [a, b] = [shape, own].map(|shape| samples::terms(&mut trial.rng, dtype, shape));
    let difference = trial.upload(&a)?.sub(layout.upload(trial, &b)?)?;
    let shape = Array::broadcast_shape([shape, own]);
    trial.expect("sub", difference, (dtype, &shape), move || ops::named("sub").wants(&[&a, &b]).1);
    Ok(())
}

fn both_transposed(trial: &mut Trial, dtype: DType) -> Result<()> {
    let [a, b] = [0; 2].map(|_| samples::terms(&mut trial.rng, dtype, &SIZES[1].1));
    let difference = Layout::Transposed.upload(trial, &a)?.sub(Layout::Transposed.upload(trial, &b)?)?;
    trial.expect("sub", difference, (dtype, &SIZES[1].1), move || ops::named("sub").wants(&[&a, &b]).1);
    Ok(())
}

fn change_size(trial: &mut Trial, source: DType, target: DType) -> Result<()> {
    let array = samples::terms(&mut trial.rng, source, &SIZES[0].1);
    let cast = Layout::Transposed.upload(trial, &array)?.cast(target)?;
    trial.expect_values("cast", cast, array.cast(target));
    Ok(())
}

/// Every view at once; they keep every bit.
fn views(trial: &mut Trial, dtype: DType) -> Result<()> {
    let array = samples::any_bits(&mut trial.rng, dtype, &[5, 6, 1, 7]);
    let tensor = trial.upload(&array)?.squeeze(2)?.permute([2, 0, 1])?.slice(s![1..;2, ..;-1, 2])?;
    let tensor = tensor.unsqueeze(1)?.broadcast_to([3, 2, 5])?.transpose(0, -1)?.flip(-1)?;
    let picked = array.reshape(&[5, 6, 7]).permute(&[2, 0, 1]).pick(0, [5, 3, 1]).pick(1, (0..5).rev()).pick(2, [2]);
    trial.expect_bits("views", tensor, picked.reshape(&[3, 1, 5]).broadcast_to(&[3, 2, 5]).permute(&[2, 1, 0]));
    Ok(())
}

/// 137 MiB, where WebGPU's default limit on a binding is 128.
fn larger_than_a_binding(trial: &mut Trial) -> Result<()> {
    let (len, step) = (36_000_000, 100_003);
    let stored = Tensor::arange(&trial.gpu, 0..len, I32)?.eval()?;
    let want = (0..len).rev().step_by(step).map(|at| Element::from_int(I32, -at as i128));
    trial.expect_values("neg", stored.flip(0)?.slice(s![..;step])?.neg()?, Array::vector(I32, want));
    Ok(())
}
