//! Factorisations. Their results are not unique, so these check residuals, orthogonality and form.

use std::cell::RefCell;
use std::rc::Rc;

use num_complex::Complex64;
use wgtensor::DType::{self, *};
use wgtensor::{Result, Tensor};

use crate::case::Case;
use crate::case::Level::{self, Broad, Full, Sample};
use crate::reference::dtypes::part;
use crate::reference::{Array, Element, Matrix};
use crate::trial::Trial;

type Check = fn(&mut Trial, DType, [usize; 2]) -> Result<()>;

/// The dtypes take turns, since each kernel takes long to compile. `small` is one launch, and `blocks` takes matmul.
const CASES: [(&str, Check, DType, [usize; 2], Level); 28] = [
    ("solve small", solve, F32, [7, 7], Sample),
    ("solve small", solve, C128, [3, 3], Full),
    ("solve large", solve, F32, [63, 63], Sample),
    ("solve blocks", solve, F32, [141, 141], Full),
    ("lu small", lu, F64, [5, 9], Broad),
    ("lu large", lu, C64, [70, 41], Full),
    ("lu tall", tall_lu, F32, [4100, 19], Full),
    ("cholesky small", cholesky, C64, [6, 6], Broad),
    ("cholesky blocks", cholesky, F32, [179, 179], Broad),
    ("qr small", qr, F32, [7, 4], Sample),
    ("qr small", qr, C128, [3, 5], Full),
    ("qr large", qr, C64, [45, 11], Broad),
    ("qr blocks", qr, F32, [133, 130], Full),
    ("qr tall", qr, F32, [1100, 5], Broad),
    ("eigh small", eigh, F32, [7, 7], Broad),
    ("eigh small", eigh, C128, [4, 4], Broad),
    ("eigh large", eigh, F32, [29, 29], Sample),
    ("eigh large", eigh, F64, [29, 29], Full),
    ("eigh blocks", eigh, F32, [163, 163], Broad),
    ("svd small", svd, F32, [7, 5], Sample),
    ("svd small", svd, C128, [4, 4], Broad),
    ("svd large", svd, F32, [41, 19], Full),
    ("svd blocks", svd, C64, [70, 67], Full),
    ("eig", eig, C64, [6, 6], Sample),
    ("eig panels", eig, C64, [19, 19], Full),
    ("eig graded", graded_eig, C64, [6, 6], Full),
    ("eigvals graded", graded_eigvals, C64, [9, 9], Full),
    ("eigvals", eigvals, C64, [9, 9], Full),
];

pub fn cases() -> Vec<Case> {
    let case = |(name, check, dtype, sides, level): (&str, Check, _, _, _)| {
        Case::new(format!("linalg {name} {dtype}"), level, move |trial| check(trial, dtype, sides))
    };
    CASES.into_iter().map(case).chain([Case::new("linalg solve small singular".into(), Sample, singular)]).collect()
}

fn is_single(dtype: DType) -> bool {
    part(dtype) == F32
}

/// Random matrices, at scales whose squares do not fit the dtype.
fn regular(trial: &mut Trial, dtype: DType, [rows, cols]: [usize; 2]) -> Vec<Matrix> {
    let (far, imaginary) = (if is_single(dtype) { 1e30 } else { 1e200 }, f64::from(part(dtype) != dtype));
    let mut part = || 2.0 * trial.rng.f64() - 1.0;
    let mut random =
        |scale: f64| Matrix::from_fn(rows, cols, |_, _| Complex64::new(part(), imaginary * part()) * scale);
    [far, 1.0 / far].map(&mut random).into()
}

/// Those and, unless that takes long, matrices with repeated and zero singular values, and a defective one.
fn awkward(trial: &mut Trial, dtype: DType, sides @ [rows, cols]: [usize; 2]) -> Vec<Matrix> {
    let mut matrices = regular(trial, dtype, sides);
    let first = matrices[0].clone();
    let entries: [&dyn Fn(usize, usize) -> Complex64; 5] = [
        &|row, col| if row + 1 == rows { 0.0.into() } else { first.at(row, col / 2) },
        &|_, _| 0.0.into(),
        &|_, _| 1.0.into(),
        &|row, col| f64::from(col == (row + 1) % cols).into(),
        &|row, col| f64::from(row == col || row == col + 1).into(),
    ];
    matrices
        .extend(entries.into_iter().filter(|_| rows * cols < 10_000).map(|entry| Matrix::from_fn(rows, cols, entry)));
    matrices
}

/// The matrices as a batch on the device, and as they are once rounded to `dtype`.
fn upload(trial: &Trial, dtype: DType, matrices: &[Matrix]) -> Result<(Tensor, Vec<Matrix>)> {
    let Matrix { rows, cols, .. } = matrices[0];
    let entries = matrices.iter().flat_map(Matrix::entries).map(|entry| Element::from_parts(dtype, entry.re, entry.im));
    let array = Array::vector(dtype, entries).reshape(&[matrices.len(), rows, cols]);
    Ok((trial.upload(&array)?, array.elements.chunks(rows * cols).map(|own| Matrix::of(own, cols)).collect()))
}

/// What has to be small: its name, its size, and the size that it is relative to.
type Departure = (&'static str, f64, f64);

/// Checks the `departures` of each input's results, given its place in the batch.
fn expect_small<const N: usize>(
    trial: &mut Trial,
    inputs: Vec<Matrix>,
    results: [Tensor; N],
    departures: impl Fn(usize, &Matrix, [&Matrix; N]) -> Vec<Departure> + 'static,
) {
    let eps = if is_single(results[0].dtype()) { f32::EPSILON.into() } else { f64::EPSILON };
    let (count, bound) = (inputs.len(), eps * (16 + 4 * inputs[0].rows.max(inputs[0].cols)) as f64);
    let shared = Rc::new((RefCell::new(Vec::<Vec<Matrix>>::new()), inputs, departures));
    for result in results {
        let (shared, cols) = (Rc::clone(&shared), result.shape()[result.rank() - 1]);
        trial.inspect(result, move |got, outcome| {
            let (mut read, inputs, departures) = (shared.0.borrow_mut(), &shared.1, &shared.2);
            read.push(got.chunks(got.len() / count).map(|own| Matrix::of(own, cols)).collect());
            outcome.compared += got.len();
            for (at, input) in inputs.iter().enumerate().filter(|_| read.len() == N) {
                for (name, size, scale) in departures(at, input, std::array::from_fn(|result| &read[result][at])) {
                    if size.is_nan() || size > bound * scale {
                        outcome.failures.push(format!("matrix {at}: {name} is {size:e}, past {:e}", bound * scale));
                    }
                }
            }
        });
    }
}

fn residual(product: &Matrix, a: &Matrix) -> Departure {
    ("the residual", product.distance(a), a.norm())
}

fn under_diagonal(triangle: &Matrix) -> Departure {
    ("what should be zero", triangle.distance(&triangle.upper()), 0.0)
}

fn disorder(rising: impl Iterator<Item = f64>) -> Departure {
    ("the disorder", f64::from(!rising.is_sorted()), 0.0)
}

fn solve(trial: &mut Trial, dtype: DType, sides @ [side, _]: [usize; 2]) -> Result<()> {
    let without_pivot = |a: Matrix| Matrix::from_fn(side, side, |row, col| a.at(row, col) * f64::from(row + col > 0));
    let a: Vec<_> = regular(trial, dtype, sides).into_iter().map(without_pivot).collect();
    let b = regular(trial, dtype, [side, 3]);
    let ((a, inputs), (b, wanted)) = (upload(trial, dtype, &a)?, upload(trial, dtype, &b)?);
    expect_small(trial, inputs, [a.solve(&b)?], move |at, a, [x]| {
        vec![("the residual", a.times(x).distance(&wanted[at]), a.norm() * x.norm())]
    });
    Ok(())
}

fn singular(trial: &mut Trial) -> Result<()> {
    let a = Array::from_floats(F32, &[1.0, 2.0, 3.0, 4.0, 1.0, 2.0, 2.0, 4.0]).reshape(&[2, 2, 2]);
    let (a, b) = (trial.upload(&a)?, trial.upload(&a)?);
    trial.expect_unreadable(a.solve(&b), "solve: the matrix at [1] is singular");
    Ok(())
}

fn lu(trial: &mut Trial, dtype: DType, sides: [usize; 2]) -> Result<()> {
    let matrices = awkward(trial, dtype, sides);
    let (a, inputs) = upload(trial, dtype, &matrices)?;
    expect_small(trial, inputs, a.lu()?.into(), |_, a, [p, l, u]| {
        // A complex pivot is the largest by |re| + |im|.
        let large = l.entries().iter().filter(|entry| entry.norm_sqr() > 2.001).count();
        let form = [("the count of large multipliers", large as f64, 0.0), ("the skew of P", p.skew(), 0.0)];
        [[residual(&p.times(&l.times(u)), a), under_diagonal(u)], form].concat()
    });
    Ok(())
}

/// P would be too large to check, so the first column numbers the rows.
fn tall_lu(trial: &mut Trial, dtype: DType, sides @ [rows, cols]: [usize; 2]) -> Result<()> {
    let number = move |row: usize| Complex64::from((row + 1) as f64 / rows as f64);
    let mut entry = |row, col| if col == 0 { number(row) } else { (2.0 * trial.rng.f64() - 1.0).into() };
    let matrices = sides.map(|_| Matrix::from_fn(rows, cols, &mut entry));
    let (a, inputs) = upload(trial, dtype, &matrices)?;
    let (_, l, u) = a.lu()?;
    expect_small(trial, inputs, [l, u], move |_, a, [l, u]| {
        let (product, mut order) = (l.times(u), Vec::from_iter(0..rows));
        order.sort_by(|&one, &other| product.at(one, 0).re.total_cmp(&product.at(other, 0).re));
        let large = l.entries().iter().filter(|entry| entry.norm_sqr() > 1.0).count();
        let sorted = Matrix::from_fn(rows, cols, |row, col| product.at(order[row], col));
        vec![residual(&sorted, a), ("the count of large multipliers", large as f64, 0.0)]
    });
    Ok(())
}

fn cholesky(trial: &mut Trial, dtype: DType, sides @ [side, _]: [usize; 2]) -> Result<()> {
    let definite = |a: Matrix| {
        let norm = 2.0 * a.norm();
        Matrix::from_fn(side, side, |row, col| a.at(row, col) + a.at(col, row).conj() + f64::from(row == col) * norm)
    };
    let matrices: Vec<_> = regular(trial, dtype, sides).into_iter().map(definite).collect();
    let (a, inputs) = upload(trial, dtype, &matrices)?;
    expect_small(trial, inputs, [a.cholesky_upper()?], |_, a, [u]| {
        vec![residual(&u.adjoint().times(u), a), under_diagonal(u)]
    });
    Ok(())
}

fn qr(trial: &mut Trial, dtype: DType, sides @ [rows, cols]: [usize; 2]) -> Result<()> {
    let mut matrices = awkward(trial, dtype, sides);
    // Each row is larger than the last, so that a column's scale keeps changing.
    let shrinking = |row: usize| libm::exp2(-16.0 * (rows - row) as f64 / rows as f64);
    matrices.push(Matrix::from_fn(rows, cols, |row, col| matrices[0].at(row, col) * shrinking(row)));
    let (a, inputs) = upload(trial, dtype, &matrices)?;
    expect_small(trial, inputs, if rows < 200 { a.qr_complete() } else { a.qr() }?.into(), |_, a, [q, r]| {
        vec![residual(&q.times(r), a), under_diagonal(r), ("the skew of Q", q.skew(), 1.0)]
    });
    Ok(())
}

fn eigh(trial: &mut Trial, dtype: DType, sides @ [side, _]: [usize; 2]) -> Result<()> {
    let hermitian = |a: Matrix| Matrix::from_fn(side, side, |row, col| a.at(row, col) + a.at(col, row).conj());
    let matrices: Vec<_> = awkward(trial, dtype, sides).into_iter().map(hermitian).collect();
    let (a, inputs) = upload(trial, dtype, &matrices)?;
    let (values, v) = a.eigh()?;
    expect_small(trial, inputs, [values, v, a.eigvalsh()?], |_, a, [values, v, alone]| {
        vec![
            residual(&v.weighted(values).times(&v.adjoint()), a),
            ("the skew of V", v.skew(), 1.0),
            disorder(values.entries().iter().map(|value| value.re)),
            ("the error of the values alone", alone.distance(values), a.norm()),
        ]
    });
    Ok(())
}

fn svd(trial: &mut Trial, dtype: DType, sides: [usize; 2]) -> Result<()> {
    let matrices = awkward(trial, dtype, sides);
    let (a, inputs) = upload(trial, dtype, &matrices)?;
    let (u, s, vh) = a.svd()?;
    expect_small(trial, inputs, [u, s, vh, a.svdvals()?], |_, a, [u, s, vh, alone]| {
        vec![
            residual(&u.weighted(s).times(vh), a),
            ("the skew of U", u.skew(), 1.0),
            ("the skew of V", vh.skew(), 1.0),
            disorder(s.entries().iter().map(|value| -value.re).chain([0.0])),
            ("the error of the values alone", alone.distance(s), a.norm()),
        ]
    });
    Ok(())
}

fn eig(trial: &mut Trial, dtype: DType, sides @ [side, _]: [usize; 2]) -> Result<()> {
    let matrices = awkward(trial, dtype, sides);
    let (a, inputs) = upload(trial, dtype, &matrices)?;
    expect_small(trial, inputs, a.eig()?.into(), move |_, a, [values, v]| {
        let trace: Complex64 = (0..side).map(|k| a.at(k, k) - values.at(0, k)).sum();
        vec![
            ("the residual", a.times(v).distance(&v.weighted(values)), a.norm()),
            ("the error of the trace", libm::hypot(trace.re, trace.im), a.norm()),
            ("the error of the lengths", (v.norm() - (side as f64).sqrt()).abs(), 1.0),
        ]
    });
    Ok(())
}

/// Hermitian matrices whose rows are scaled far apart, and whose columns by the inverse. Without those scales, the residual
/// and so each eigenvalue is as accurate as for the Hermitian matrix.
fn graded_eig(trial: &mut Trial, dtype: DType, [side, _]: [usize; 2]) -> Result<()> {
    let scale = move |row: usize| libm::exp2(((5 * row) % side * 20) as f64);
    let mut part = || 1.0 + trial.rng.f64();
    let random = Matrix::from_fn(side, side, |_, _| Complex64::new(part(), part()));
    let hermitian = move |row, col| random.at(row, col) + random.at(col, row).conj();
    let graded = Matrix::from_fn(side, side, |row, col| hermitian(row, col) * (scale(row) / scale(col)));
    let (a, inputs) = upload(trial, dtype, &[graded.adjoint(), graded])?;
    expect_small(trial, inputs, a.eig()?.into(), move |at, _, [values, v]| {
        let unscaled = |row, col| v.at(row, col) * if at == 0 { scale(row) } else { scale(row).recip() };
        let (a, v) = (Matrix::from_fn(side, side, &hermitian), Matrix::from_fn(side, side, unscaled));
        vec![("the residual", a.times(&v).distance(&v.weighted(values)), a.norm() * v.norm())]
    });
    Ok(())
}

/// Those of a cycle are the roots of 1. The usual shift makes no progress on it.
fn eigvals(trial: &mut Trial, dtype: DType, [side, _]: [usize; 2]) -> Result<()> {
    of_cycle(trial, dtype, side, |_| 1.0)
}

/// Weights whose product is 1 change none of them.
fn graded_eigvals(trial: &mut Trial, dtype: DType, [side, _]: [usize; 2]) -> Result<()> {
    of_cycle(trial, dtype, side, |row| libm::exp2(*[60.0, -60.0].get(row).unwrap_or(&0.0)))
}

fn of_cycle(trial: &mut Trial, dtype: DType, side: usize, weight: impl Fn(usize) -> f64) -> Result<()> {
    let cycle = Matrix::from_fn(side, side, |row, col| (f64::from(row == (col + 1) % side) * weight(row)).into());
    let (a, inputs) = upload(trial, dtype, &[cycle.clone(), cycle.adjoint()])?;
    expect_small(trial, inputs, [a.eigvals()?], move |_, _, [values]| {
        let miss = |k: usize| {
            let root = Complex64::cis(std::f64::consts::TAU * k as f64 / side as f64);
            values.entries().iter().map(|value| (value - root).norm()).fold(f64::INFINITY, f64::min)
        };
        (0..side).map(|k| ("a root's distance from the nearest value", miss(k), 1.0)).collect()
    });
    Ok(())
}
