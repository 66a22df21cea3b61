//! Matrix products: tiles, vectors, batches, a long inner dimension and a fused epilogue.

use wgtensor::DType::{self, *};
use wgtensor::{Result, Tensor, s};

use super::layout::Layout::{self, Contiguous, Flipped, Offset, Strided, Transposed};
use super::{dtypes, level};
use crate::case::{Case, Level};
use crate::reference::dtypes::is_whole;
use crate::reference::{Array, Complex, Element, Want};
use crate::trial::Trial;
use crate::{ops, samples};

type Factor = (&'static [usize], Layout);

const PRODUCTS: [(&str, Factor, Factor); 18] = [
    ("ragged tiles", (&[35, 41], Contiguous), (&[41, 37], Contiguous)),
    ("matrix by vector", (&[67, 300], Contiguous), (&[300], Contiguous)),
    ("long inner", (&[2, 40_003], Contiguous), (&[40_003, 3], Contiguous)),
    ("aligned tiles", (&[128, 80], Contiguous), (&[80, 192], Contiguous)),
    ("large ragged tiles", (&[131, 70], Transposed), (&[70, 261], Contiguous)),
    ("batches of tiles", (&[3, 40, 19], Contiguous), (&[3, 19, 67], Transposed)),
    ("long thin tiles", (&[2, 33, 4203], Transposed), (&[2, 4203, 34], Contiguous)),
    ("few rows by weights", (&[19, 301], Contiguous), (&[301, 45], Transposed)),
    ("few rows by matrix", (&[3, 136], Contiguous), (&[136, 264], Contiguous)),
    ("matrix by few columns", (&[2, 50, 70], Transposed), (&[70, 5], Contiguous)),
    ("many tiny matrices", (&[300, 4, 4], Contiguous), (&[300, 4, 4], Contiguous)),
    ("many short rows", (&[1030, 3], Contiguous), (&[3, 7], Contiguous)),
    ("transposed", (&[64, 96], Contiguous), (&[96, 72], Transposed)),
    ("views", (&[33, 19], Strided), (&[19, 70], Flipped)),
    ("broadcast batches", (&[2, 1, 5, 7], Offset), (&[3, 7, 9], Contiguous)),
    ("vector by matrix", (&[300], Contiguous), (&[300, 68], Contiguous)),
    ("vector by vector", (&[1001], Contiguous), (&[1001], Flipped)),
    ("empty inner", (&[3, 0], Contiguous), (&[0, 2], Contiguous)),
];

pub fn cases() -> Vec<Case> {
    let mut cases = vec![
        Case::new("matmul refusals".into(), Level::Sample, refusals),
        Case::new("matmul f16 fused epilogue".into(), Level::Sample, fused_epilogue),
        Case::new("matmul f32 millions of results".into(), Level::Broad, |trial| millions_of_results(trial, F32)),
        Case::new("matmul i32 millions of results".into(), Level::Full, |trial| millions_of_results(trial, I32)),
        Case::new("matmul f32 millions of equal sums".into(), Level::Full, millions_of_equal_sums),
    ];
    for dtype in dtypes().filter(|&dtype| dtype != Bool) {
        let count = match dtype {
            F32 | F16 => PRODUCTS.len(),
            I8 => 4,
            I32 | I64 | F64 | C64 | C128 => 2,
            _ => 1,
        };
        for (at, &(name, left, right)) in PRODUCTS[..count].iter().enumerate() {
            let is_broad = matches!((dtype, at), (F32, _) | (I8 | I64 | F64 | C64 | C128, 0 | 1));
            let level = level(dtype == F32 && at < 5, is_broad);
            cases.push(Case::new(format!("matmul {dtype} {name}"), level, move |trial| {
                multiply(trial, dtype, left, right)
            }));
        }
    }
    for dtype in [F64, C128] {
        cases.push(Case::new(
            format!("matmul {dtype} tiles of any scales"),
            level(false, dtype == F64),
            move |trial| any_scales(trial, dtype),
        ));
        cases.push(Case::new(format!("matmul {dtype} transposed tiles"), Level::Full, move |trial| {
            multiply(trial, dtype, (&[2, 39, 13], Transposed), (&[2, 13, 38], Transposed))
        }));
    }
    cases
}

fn multiply(trial: &mut Trial, dtype: DType, left: Factor, right: Factor) -> Result<()> {
    let [a, b] = [left.0, right.0].map(|shape| samples::terms(&mut trial.rng, dtype, shape));
    let product = left.1.upload(trial, &a)?.matmul(&right.1.upload(trial, &b)?)?;
    let (a_split, b_split) = (left.0.len().saturating_sub(2), right.0.len().saturating_sub(2));
    let batches = Array::broadcast_shape([&left.0[..a_split], &right.0[..b_split]]);
    let shape = [&batches, &left.0[a_split..left.0.len() - 1], &right.0[b_split + 1..]].concat();
    trial.expect("matmul", product, (dtype, &shape), move || products(&a, &b, &batches));
    Ok(())
}

fn products(a: &Array, b: &Array, batches: &[usize]) -> Vec<Want> {
    // The rows of `a`, or the columns of `b`, batch by batch.
    let lanes = |array: &Array, axis_from_end: usize| {
        let own = &array.shape[array.shape.len().saturating_sub(2)..];
        let whole = array.broadcast_to(&[batches, own].concat());
        whole.lanes(&[whole.shape.len() - axis_from_end.min(own.len())])
    };
    let (rows, columns, count) = (lanes(a, 1), lanes(b, 2), batches.iter().product::<usize>());
    let batches = rows.chunks(rows.len() / count).zip(columns.chunks(columns.len() / count));
    let pairs = batches
        .flat_map(|(rows, columns)| rows.iter().flat_map(move |row| columns.iter().map(move |column| (row, column))));
    pairs.map(|(row, column)| dot(a.dtype, row, column)).collect()
}

fn dot(dtype: DType, row: &[Element], column: &[Element]) -> Want {
    let pairs = row.iter().zip(column);
    if is_whole(dtype) {
        let sum = pairs.fold(0, |sum: i128, (a, b)| sum.wrapping_add(a.int().wrapping_mul(b.int())));
        return Want::Bits(Element::from_int(dtype, sum));
    }
    let terms = pairs.map(|(a, b)| a.precise() * b.precise());
    let (sum, size) = terms.fold((Complex::ZERO, 0.0), |(sum, size), term| (sum + term, size + term.size()));
    Want::within(8.0 + (row.len() as f64).sqrt(), sum, size)
}

/// Every kind of row meets every kind of column. Where a product is done in fixed point, most of these do not fit it.
fn any_scales(trial: &mut Trial, dtype: DType) -> Result<()> {
    const INNER: usize = 37;
    let powers: Vec<i32> = (0..INNER).map(|_| trial.rng.i32(-300..300)).collect();
    let [a, b] = [(40, 1), (39, -1)].map(|(lines, direction)| {
        Array::from_fn(dtype, &[lines, INNER], |index| {
            let (line, at) = (index[0], index[1]);
            let [re, im] = [(); 2].map(|()| {
                let value = 2.0 * trial.rng.f64() - 1.0;
                match (line, line % 8) {
                    (8, _) if at == 5 => f64::INFINITY.copysign(value),
                    (16, _) if at % 16 == 4 => f64::INFINITY.copysign(value),
                    (24, _) if at == INNER - 1 => f64::NAN,
                    (_, 1) => libm::scalbn(value, 100 * line as i32 % 900 - 400),
                    (_, 2) => libm::scalbn(value, direction * powers[at]),
                    (_, 3) => libm::scalbn(value, trial.rng.i32(-12..0)),
                    (_, 4) => libm::scalbn(value, trial.rng.i32(-70..0)),
                    (_, 5) => libm::scalbn(value, direction * at as i32),
                    (_, 6) if trial.rng.u8(..6) > 0 => 0.0,
                    (_, 7) => 1.0 - value.abs() * 1e-3,
                    _ => value,
                }
            });
            Element::from_parts(dtype, re, im)
        })
    });
    let b = b.permute(&[1, 0]);
    let product = trial.upload(&a)?.matmul(&trial.upload(&b)?)?;
    trial.expect("matmul", product, (dtype, &[40, 39]), move || products(&a, &b, &[]));
    Ok(())
}

/// Enough for a GPU's largest tiles. The reference checks a row in each, and the last.
fn millions_of_results(trial: &mut Trial, dtype: DType) -> Result<()> {
    let [mut a, b] = [[1100, 41], [41, 2050]].map(|shape| samples::terms(&mut trial.rng, dtype, &shape));
    if dtype == F32 {
        a.elements[1099 * 41 + 2] = Element::from_float(F32, f64::INFINITY);
    }
    let rows = trial.upload(&a)?.matmul(&trial.upload(&b)?)?.slice(s![..;-97])?;
    trial.expect("matmul", rows, (dtype, &[12, 2050]), move || {
        products(&a.pick(0, (0..1100).rev().step_by(97)), &b, &[])
    });
    Ok(())
}

/// Equal terms round the same way each time, so a long chain of adds drifts far.
fn millions_of_equal_sums(trial: &mut Trial) -> Result<()> {
    let [tenth, one] = [0.1, 1.0].map(|value| Array::from_floats(F32, &[value]));
    let (a, b) = (trial.upload(&tenth)?.broadcast_to([1024, 512])?, trial.upload(&one)?.broadcast_to([512, 2048])?);
    let want = dot(F32, &[tenth.elements[0]; 512], &[one.elements[0]; 512]);
    trial.expect("matmul", a.matmul(&b)?.slice(s![-1, -8..])?, (F32, &[8]), move || vec![want; 8]);
    Ok(())
}

/// The factors are small whole numbers, so the product is exact and the epilogue's result is known to the bit.
fn fused_epilogue(trial: &mut Trial) -> Result<()> {
    let [a, b] = [[70, 48], [48, 68]].map(|shape| samples::everyday(&mut trial.rng, I8, &shape).cast(F16));
    let bias = samples::everyday(&mut trial.rng, F16, &[68]);
    let result = trial.upload(&a)?.matmul(&trial.upload(&b)?)?.add_relu(trial.upload(&bias)?)?;
    trial.expect("matmul, then add_relu", result, (F16, &[70, 68]), move || {
        let product = Array::vector(F16, products(&a, &b, &[]).iter().filter_map(|want| want.nearest(F16)));
        ops::named("add_relu").wants(&[&product.reshape(&[70, 68]), &bias]).1
    });
    Ok(())
}

fn refusals(trial: &mut Trial) -> Result<()> {
    let gpu = trial.gpu.clone();
    let ones = |shape: &[usize], dtype| Tensor::ones(&gpu, shape, dtype);
    trial.expect_refusal(ones(&[2, 3], F32)?.matmul(&ones(&[4, 5], F32)?), &[&"matmul", &"[2, 3]", &"[4, 5]"]);
    trial.expect_refusal(ones(&[2, 1, 1], F32)?.matmul(&ones(&[3, 1, 1], F32)?), &[&"matmul"]);
    trial.expect_refusal(ones(&[], F32)?.matmul(&ones(&[1], F32)?), &[&"matmul"]);
    trial.expect_refusal(ones(&[2], Bool)?.matmul(&ones(&[2], Bool)?), &[&"matmul", &Bool]);
    Ok(())
}
