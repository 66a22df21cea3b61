//! Reductions, in each dtype and by each strategy.

use fastrand::Rng;
use wgtensor::DType::{self, *};
use wgtensor::{Axes, Result, Tensor, keepdims};

use super::layout::Layout;
use super::{ONE_OF_EACH_SIZE, dtypes, is_narrow, level};
use crate::case::{Case, Level};
use crate::ops::folds::{FOLDS, Fold};
use crate::reference::dtypes::{Kind, is_whole, kind};
use crate::reference::{Array, Element, Real, Want};
use crate::samples;
use crate::trial::Trial;

/// Shapes that call for different kernels.
#[derive(Clone, Copy)]
pub struct Extent {
    pub name: &'static str,
    pub shape: &'static [usize],
    pub axes: &'static [usize],
    pub layout: Layout,
}

const fn extent(name: &'static str, shape: &'static [usize], axes: &'static [usize], layout: Layout) -> Extent {
    Extent { name, shape, axes, layout }
}

/// Those of one axis first.
pub const EXTENTS: [Extent; 9] = [
    extent("short rows", &[301, 7], &[1], Layout::Contiguous),
    extent("rows", &[9, 384], &[1], Layout::Contiguous),
    extent("leading axis", &[517, 12], &[0], Layout::Contiguous),
    extent("long rows", &[2, 20_011], &[1], Layout::Contiguous),
    extent("strided view", &[6, 35, 7], &[1], Layout::Strided),
    extent("transposed view", &[33, 130], &[1], Layout::Transposed),
    extent("long leading axis", &[4517, 5], &[0], Layout::Contiguous),
    extent("outer axes", &[6, 35, 7], &[0, 2], Layout::Flipped),
    extent("everything", &[61, 67], &[0, 1], Layout::Offset),
];
pub const ONE_AXIS: usize = 7;

/// Pairs `op` with extents: all of `extents` where `is_thorough`, else one that changes from op to op and dtype to dtype.
pub fn extents_for(op: &str, dtype: DType, extents: &[Extent], is_thorough: bool) -> Vec<(Extent, bool)> {
    let turn = format!("{op}{dtype}").bytes().map(usize::from).sum::<usize>() % extents.len();
    extents
        .iter()
        .enumerate()
        .map(|(at, &extent)| (extent, at == turn))
        .filter(|(_, own)| is_thorough || *own)
        .collect()
}

pub fn cases() -> Vec<Case> {
    let mut cases = vec![
        Case::new("reduction refusals".into(), Level::Sample, refusals),
        Case::new("reduction sum mean f32 millions".into(), Level::Sample, millions),
        Case::new("reduction var f32 far from zero".into(), Level::Broad, far_from_zero),
        Case::new("reduction f32 empty".into(), Level::Full, empty),
    ];
    for fold in &FOLDS {
        for dtype in dtypes().filter(|&dtype| (fold.output)(dtype).is_some()) {
            let extents = if fold.name.starts_with("arg") { &EXTENTS[..ONE_AXIS] } else { &EXTENTS };
            let is_thorough = match fold.name {
                "sum" => ONE_OF_EACH_SIZE.contains(&dtype),
                name => dtype == F32 && matches!(name, "argmax" | "var" | "logsumexp"),
            };
            for (extent, is_own) in extents_for(fold.name, dtype, extents, is_thorough) {
                let is_sample = dtype == F32 && (is_own || fold.name == "sum");
                let is_converted = is_narrow(dtype) || (is_whole(dtype) && (fold.output)(dtype) == Some(F32));
                let name = format!("reduction {} {dtype} {}", fold.name, extent.name);
                let build = move |trial: &mut Trial| {
                    let array = operand(&mut trial.rng, fold, dtype, extent);
                    reduce(trial, fold, array, extent)
                };
                cases.push(Case::new(name, level(is_sample, is_own && !is_converted), build));
            }
        }
    }
    for dtype in dtypes().filter(|&dtype| kind(dtype) == Kind::Int) {
        let name = format!("reduction hamming_distance {dtype}");
        cases.push(Case::new(name, level(dtype == U8, false), move |trial| hamming_distance(trial, dtype)));
    }
    cases
}

fn operand(rng: &mut Rng, fold: &Fold, dtype: DType, extent: Extent) -> Array {
    let (mut array, needles): (Array, &[f64]) = match fold.name {
        "prod" => (samples::factors(rng, dtype, extent.shape), &[]),
        "all" => (samples::factors(rng, dtype, extent.shape), &[0.0, -0.0, f64::NAN]),
        "any" => (Array::from_floats(dtype, &[-0.0]).broadcast_to(extent.shape), &[1.0, f64::NAN]),
        "sum" => (samples::terms(rng, dtype, extent.shape), &[f64::INFINITY]),
        "max" | "min" | "argmax" | "argmin" => (samples::terms(rng, dtype, extent.shape), &[f64::NAN]),
        "logsumexp" if !is_whole(dtype) => (samples::everyday(rng, dtype, extent.shape), &[200.0, f64::NEG_INFINITY]),
        _ => (samples::everyday(rng, dtype, extent.shape), &[]),
    };
    // One element decides the result of about a third of the lanes, wherever it lies.
    let lanes = array.elements.len() / extent.axes.iter().map(|&axis| extent.shape[axis]).product::<usize>();
    let is_open = |needle: &&f64| needle.is_infinite() && kind(dtype) == Kind::Complex;
    for needle in needles.iter().filter(|needle| !is_open(needle)).cycle().take(lanes / 2) {
        let at = rng.usize(..array.elements.len());
        array.elements[at] = Element::from_float(dtype, *needle);
    }
    array
}

fn reduce(trial: &mut Trial, fold: &'static Fold, array: Array, extent: Extent) -> Result<()> {
    let signed: Vec<isize> = extent.axes.iter().map(|&axis| axis as isize).collect();
    let keeps = trial.rng.bool();
    let axes = if keeps { keepdims(&signed[..]) } else { Axes::from(&signed[..]) };
    let result = (fold.call)(&extent.layout.upload(trial, &array)?, axes)?;
    let size =
        |(axis, &size): (usize, &usize)| if extent.axes.contains(&axis) { keeps.then_some(1) } else { Some(size) };
    let shape: Vec<usize> = extent.shape.iter().enumerate().filter_map(size).collect();
    let dtype = (fold.output)(array.dtype).unwrap_or(array.dtype);
    let wants = move || array.lanes(extent.axes).iter().map(|lane| (fold.want)(lane, dtype)).collect();
    trial.expect(fold.name, result, (dtype, &shape), wants);
    Ok(())
}

/// A fused producer, with a broadcast operand.
fn hamming_distance(trial: &mut Trial, dtype: DType) -> Result<()> {
    let (a, b) =
        (samples::any_bits(&mut trial.rng, dtype, &[21, 203]), samples::any_bits(&mut trial.rng, dtype, &[203]));
    let distance = |row: &Vec<Element>| {
        let differing = row.iter().zip(&b.elements).map(|(a, b)| i128::from((a.bits ^ b.bits).count_ones()));
        Element::from_int(I64, differing.sum())
    };
    let result = trial.upload(&a)?.hamming_distance(&trial.upload(&b)?, -1)?;
    trial.expect_values("hamming_distance", result, Array::vector(I64, a.lanes(&[1]).iter().map(distance)));
    Ok(())
}

/// Equal terms round the same way each time, so a long chain of adds drifts far.
fn millions(trial: &mut Trial) -> Result<()> {
    const LEN: usize = 3_000_000;
    let (tenths, tenth) = (Tensor::from_slice(&trial.gpu, &vec![0.1_f32; LEN], [LEN])?, f64::from(0.1_f32));
    let near = |value: f64, count| move || vec![Want::within(64.0, Real::Double(value), 0.0); count];
    trial.expect("sum", tenths.sum(..)?, (F32, &[]), near(tenth * LEN as f64, 1));
    trial.expect("mean", tenths.reshape([LEN / 3, 3])?.mean(0)?, (F32, &[3]), near(tenth, 3));
    Ok(())
}

fn far_from_zero(trial: &mut Trial) -> Result<()> {
    let extent = EXTENTS[3];
    let array = Array::from_fn(F32, extent.shape, |_| Element::from_float(F32, 3e4 + trial.rng.f64()));
    FOLDS.iter().filter(|fold| fold.name == "var").try_for_each(|fold| reduce(trial, fold, array.clone(), extent))
}

fn empty(trial: &mut Trial) -> Result<()> {
    let x = Tensor::zeros(&trial.gpu, [0, 3], F32)?;
    let identities = [
        ("sum", x.sum(0)?, F32, 0.0),
        ("prod", x.prod(0)?, F32, 1.0),
        ("mean", x.mean(0)?, F32, f64::NAN),
        ("all", x.all(0)?, Bool, 1.0),
        ("any", x.any(0)?, Bool, 0.0),
    ];
    for (label, result, dtype, value) in identities {
        trial.expect_values(label, result, Array::from_floats(dtype, &[value; 3]));
    }
    trial.expect_values("no rows", x.max(1)?, Array::from_floats(F32, &[]));
    Ok(())
}

fn refusals(trial: &mut Trial) -> Result<()> {
    for fold in &FOLDS {
        for dtype in dtypes().filter(|&dtype| (fold.output)(dtype).is_none()) {
            trial.expect_refusal((fold.call)(&Tensor::ones(&trial.gpu, [2], dtype)?, 0.into()), &[&fold.name, &dtype]);
        }
        let empty = Tensor::ones(&trial.gpu, [0], F32)?;
        trial.expect_refusal((fold.call)(&empty, 7.into()), &[&fold.name, &7]);
        if fold.name.ends_with("max") || fold.name.ends_with("min") {
            trial.expect_refusal((fold.call)(&empty, 0.into()), &[&fold.name]);
        }
    }
    Ok(())
}
