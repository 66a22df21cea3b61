//! Padding, rolling, repeating and triangles, which keep every bit; and views that show an element more than once.

use wgtensor::DType::{self, F32, I32, I64, U8};
use wgtensor::{Pad, Result};

use super::{ONE_OF_EACH_SIZE, level};
use crate::case::{Case, Level};
use crate::reference::{Array, Element};
use crate::samples;
use crate::trial::Trial;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![Case::new("layout i32 overlapping".into(), Level::Sample, overlapping)];
    for dtype in ONE_OF_EACH_SIZE {
        let level = level(dtype == U8, dtype == F32);
        cases.push(Case::new(format!("extending {dtype} constant"), level, move |trial| with_constants(trial, dtype)));
        cases.push(Case::new(format!("extending {dtype} repeating"), level, move |trial| repeating(trial, dtype)));
    }
    cases.push(Case::new("extending u8 modes".into(), Level::Broad, modes));
    cases
}

fn with_constants(trial: &mut Trial, dtype: DType) -> Result<()> {
    let (array, constant) = (samples::any_bits(&mut trial.rng, dtype, &[5, 7]), Element::from_int(dtype, 3));
    let x = trial.upload(&array)?;
    let padded = Array::from_fn(dtype, &[8, 16], |at| match (at[0], at[1]) {
        (row @ 1..6, column @ 9..) => array.at(&[row - 1, column - 9]),
        _ => constant,
    });
    trial.expect_bits("pad", x.pad([(1, 2), (9, 0)], 3)?, padded);
    let zero = Element::from_int(dtype, 0);
    let lower = Array::from_fn(dtype, &[5, 7], |at| if at[1] <= at[0] + 1 { array.at(at) } else { zero });
    trial.expect_bits("tril", x.tril(1)?, lower);
    Ok(())
}

fn repeating(trial: &mut Trial, dtype: DType) -> Result<()> {
    let array = samples::any_bits(&mut trial.rng, dtype, &[5, 7]);
    let x = trial.upload(&array)?;
    trial.expect_bits("roll", x.roll(-9, 1)?, array.pick(1, (2..7).chain(0..2)));
    let tiled = array.pick(0, (0..10).map(|at| at % 5)).pick(1, (0..21).map(|at| at % 7));
    trial.expect_bits("tile", x.tile([2, 3])?, tiled);
    trial.expect_bits("repeat", x.repeat(3, -1)?, array.pick(1, (0..21).map(|at| at / 3)));
    Ok(())
}

/// Widths on both sides of the size, where the formulas change.
fn modes(trial: &mut Trial) -> Result<()> {
    let array = samples::any_bits(&mut trial.rng, U8, &[4]);
    let periods: [(Pad, &[usize]); 3] =
        [(Pad::Reflect, &[0, 1, 2, 3, 2, 1]), (Pad::Symmetric, &[0, 1, 2, 3, 3, 2, 1, 0]), (Pad::Wrap, &[0, 1, 2, 3])];
    let x = trial.upload(&array)?;
    for (before, after) in [(3, 3), (0, 4), (4, 1), (13, 22)] {
        let offsets = || -(before as isize)..4 + after as isize;
        let edge = array.pick(0, offsets().map(|at| at.clamp(0, 3) as usize));
        trial.expect_bits("Edge", x.pad([(before, after)], Pad::Edge)?, edge);
        for (mode, period) in &periods {
            let want = array.pick(0, offsets().map(|at| period[at.rem_euclid(period.len() as isize) as usize]));
            trial.expect_bits(&format!("{mode:?}"), x.pad([(before, after)], mode.clone())?, want);
        }
    }
    Ok(())
}

/// Windows and a diagonal of a lazy sum of a matrix and a row, under each family of kernels.
fn overlapping(trial: &mut Trial) -> Result<()> {
    let [matrix, row] = [&[9, 40][..], &[40]].map(|shape| samples::everyday(&mut trial.rng, I32, shape));
    let value = |i: usize, j: usize| matrix.at(&[i, j]).int() + row.at(&[j]).int();
    let ints = |dtype, shape: &[usize], int: &dyn Fn(&[usize]) -> i128| {
        Array::from_fn(dtype, shape, |at| Element::from_int(dtype, int(at)))
    };
    let (a, b) = (trial.upload(&matrix)?, trial.upload(&row)?);
    let windows = || a.add(&b)?.sliding_window(8, 1);

    let negated = ints(I32, &[9, 33, 8], &|at| -value(at[0], at[1] + at[2]));
    trial.expect_values("neg", windows()?.neg()?, negated);
    let sums = ints(I64, &[9, 33], &|at| (0..8).map(|k| value(at[0], at[1] + k)).sum());
    trial.expect_values("sum", windows()?.sum(-1)?, sums);
    let running = ints(I64, &[9, 33, 8], &|at| (0..=at[1]).map(|j| value(at[0], j + at[2])).sum());
    trial.expect_values("cumsum", windows()?.cumsum(1)?, running);
    let product = |at: &[usize]| (0..8).map(|k| value(at[0], at[1] + k) * value(at[0], at[2] + k)).sum();
    let products = windows()?.matmul(&windows()?.transpose(1, 2)?)?;
    trial.expect_values("matmul", products, ints(I32, &[9, 33, 33], &product));

    // These windows run on from one row into the next, so they are no view of the row.
    let across = ints(I32, &[356, 5], &|at| -value((at[0] + at[1]) / 40, (at[0] + at[1]) % 40));
    trial.expect_values("across", a.add(&b)?.reshape(-1)?.sliding_window(5, 0)?.neg()?, across);
    trial.expect_values("diagonal", a.add(&b)?.diagonal(33, 0, 1)?, ints(I32, &[7], &|at| value(at[0], at[0] + 33)));
    Ok(())
}
