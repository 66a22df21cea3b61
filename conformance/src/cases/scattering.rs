//! Updates at indices that repeat.

use std::cmp::Ordering;

use wgtensor::DType::{self, Bool, C64, C128, F16, F32, F64, I8, I32, I64, U8};
use wgtensor::{Result, Tensor};

use super::level;
use super::ordering::{is_nan, order};
use crate::case::{Case, Level};
use crate::reference::dtypes::is_whole;
use crate::reference::{Array, Complex, Element, Real, Want};
use crate::samples;
use crate::trial::Trial;

/// Enough for two passes of partial totals.
const ENTRIES: usize = 1031;

#[derive(Clone, Copy, PartialEq)]
enum Op {
    Replace,
    Add,
    Mul,
    Max,
    Min,
}

pub fn cases() -> Vec<Case> {
    let variants = [
        ("replace", Op::Replace, U8, 3),
        ("replace", Op::Replace, F16, 8),
        ("replace", Op::Replace, C128, 1),
        ("add", Op::Add, F32, 4),
        ("add", Op::Add, F16, 3),
        ("add", Op::Add, I8, 4),
        ("add", Op::Add, Bool, 1),
        ("add", Op::Add, F64, 2),
        ("mul", Op::Mul, I32, 1),
        ("mul", Op::Mul, C64, 1),
        ("max", Op::Max, F32, 1),
        ("min", Op::Min, I64, 2),
    ];
    let case = |(name, op, dtype, cols): (&str, Op, DType, usize)| {
        let level = level(dtype == F16 && op == Op::Add, matches!(dtype, U8 | F32));
        Case::new(format!("scatter {name} {dtype}"), level, move |trial| scatter(trial, op, dtype, cols))
    };
    variants.map(case).into_iter().chain([Case::new("gather two axes".into(), Level::Broad, gather)]).collect()
}

/// With every index the same, with a few long runs, and with short runs between rows that stay as they are.
fn scatter(trial: &mut Trial, op: Op, dtype: DType, cols: usize) -> Result<()> {
    for (rows, reached) in [(3, 1), (5, 5), (700, 700)] {
        let draw = match op {
            Op::Replace => samples::any_bits,
            Op::Mul => samples::factors,
            _ => samples::terms,
        };
        let (base, values) =
            (draw(&mut trial.rng, dtype, &[rows, cols]), draw(&mut trial.rng, dtype, &[ENTRIES, cols]));
        let places: Vec<usize> = (0..ENTRIES).map(|_| trial.rng.usize(..reached)).collect();
        let signed = places.iter().map(|&place| place as i128 - if trial.rng.bool() { rows as i128 } else { 0 });
        let indices = Array::vector(I32, signed.map(|index| Element::from_int(I32, index)));
        let (x, indices, y) = (trial.upload(&base)?, [trial.upload(&indices)?], trial.upload(&values)?);
        let got = match op {
            Op::Replace => x.scatter(&indices, y),
            Op::Add => x.scatter_add(&indices, y),
            Op::Mul => x.scatter_mul(&indices, y),
            Op::Max => x.scatter_max(&indices, y),
            Op::Min => x.scatter_min(&indices, y),
        };
        let mut terms: Vec<Vec<Element>> = base.elements.iter().map(|&element| vec![element]).collect();
        for (at, &value) in values.elements.iter().enumerate() {
            terms[places[at / cols] * cols + at % cols].push(value);
        }
        trial.expect("scatter", got?, (dtype, &[rows, cols]), move || {
            terms.iter().map(|terms| merged(op, terms)).collect()
        });
    }
    Ok(())
}

fn merged(op: Op, terms: &[Element]) -> Want {
    let (dtype, all) = (terms[0].dtype, || terms.iter().copied());
    let whole = |value: i128| Want::Bits(Element::from_int(dtype, value));
    let extreme = |beaten: Ordering| {
        Want::exactly(
            all().fold(terms[0], |best, next| if is_nan(next) || order(best, next) == beaten { next } else { best }),
        )
    };
    match op {
        Op::Replace => Want::Bits(terms[terms.len() - 1]),
        Op::Max => extreme(Ordering::Less),
        Op::Min => extreme(Ordering::Greater),
        Op::Add if is_whole(dtype) => whole(all().map(Element::int).sum()),
        Op::Mul if is_whole(dtype) => whole(all().map(Element::int).fold(1, i128::wrapping_mul)),
        Op::Add => {
            let sum = all().map(Element::precise).fold(Complex::ZERO, |sum, term| sum + term);
            Want::within(64.0, sum, all().map(|term| term.double().size()).sum())
        }
        Op::Mul => {
            let product =
                all().map(Element::precise).fold(Real::Double(1.0).into(), |product: Complex, factor| product * factor);
            Want::within(64.0 + 8.0 * (terms.len() as f64).sqrt(), product, 0.0)
        }
    }
}

fn gather(trial: &mut Trial) -> Result<()> {
    let array = samples::any_bits(&mut trial.rng, F16, &[5, 7, 6]);
    let indices = |values: &[f64], shape: &[usize]| trial.upload(&Array::from_floats(I64, values).reshape(shape));
    let (rows, cols, outside) =
        (indices(&[-1.0, 2.0], &[2, 1])?, indices(&[4.0, 0.0, -2.0], &[3])?, indices(&[5.0], &[1])?);
    let x: Tensor = trial.upload(&array)?.transpose(0, 1)?;
    let want = array.gather(&[2, 3, 6], |at| (at[0], at[1]) = ([4, 0, 3][at[1]], [6, 2][at[0]]));
    trial.expect_bits("gather", x.gather(&[&rows, &cols])?, want);
    trial.expect_unreadable(x.gather(&[&rows, &outside]), "gather");
    Ok(())
}
