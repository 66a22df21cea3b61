//! The eigenvalues that take permuting and balancing.

use wgtensor::Result;
use wgtensor::num_complex::{Complex32, Complex64};
use wgtensor::prelude::*;

use crate::support::common::{gpu, rng};

/// All matrices here have this side, so that they share their kernels.
const SIDE: usize = 12;

type Matrix = [[f64; SIDE]; SIDE];

fn matrix(mut entry: impl FnMut(usize, usize) -> f64) -> Matrix {
    std::array::from_fn(|row| std::array::from_fn(|col| entry(row, col)))
}

fn shuffled(a: &Matrix, stream: u64) -> Matrix {
    let mut order: [usize; SIDE] = std::array::from_fn(|at| at);
    rng(stream).shuffle(&mut order);
    matrix(|row, col| a[order[row]][order[col]])
}

/// The matrix of the polynomial with these roots, and as many of 0 as it takes.
fn companion(roots: &[f64]) -> Matrix {
    let mut coefficients = [0.0; SIDE + 1];
    coefficients[0] = 1.0;
    for root in roots {
        (0..SIDE).rev().for_each(|at| coefficients[at + 1] -= root * coefficients[at]);
    }
    matrix(|row, col| if row == 0 { -coefficients[col + 1] } else { f64::from(row == col + 1) })
}

fn upload(matrices: &[Matrix], dtype: DType) -> Result<Tensor> {
    Tensor::from_slice(gpu(), matrices.as_flattened().as_flattened(), [matrices.len(), SIDE, SIDE])?.cast(dtype)
}

/// Each of the `wanted` values has one of those `found` within `bound` of its own size.
#[track_caller]
fn assert_finds(found: &[Complex64], wanted: &[f64], bound: f64) {
    for &value in wanted {
        let is_near = |near: &Complex64| (near.re - value).hypot(near.im) <= bound * value.abs();
        assert!(found.iter().any(is_near), "{value:e} is not in {found:?}");
    }
}

#[test]
fn the_roots_of_a_polynomial_keep_their_digits() -> Result<()> {
    let roots: [&[f64]; 3] = [&[1e6, 2e6, 3e6], &[1e-4, 2e-4, 3e-4, 4e-4], &[1e-9, 1e-3, 1e3, 1e9]];
    for (dtype, bound) in [(DType::F32, 1e-4), (DType::F64, 1e-12)] {
        let found = upload(&roots.map(companion), dtype).eigvals().cast(DType::C128).to_vec::<Complex64>()?;
        found.chunks(SIDE).zip(roots).for_each(|(found, wanted)| assert_finds(found, wanted, bound));
    }
    Ok(())
}

#[test]
fn a_permuted_triangle_gives_its_diagonal() -> Result<()> {
    let mut random = rng(1);
    let defective = matrix(|row, col| if row == col { 0.9 } else { f64::from(row > col) });
    let wild = matrix(|row, col| f64::from(row <= col) * 10_f64.powf(60.0 * random.f64() - 30.0));
    let matrices = [defective, shuffled(&defective, 2), shuffled(&wild, 3)];
    let diagonals = matrices.map(|a| std::array::from_fn::<_, SIDE, _>(|at| Complex32::new(a[at][at] as f32, 0.0)));
    assert_eq!(upload(&matrices, DType::F32).eigvals().to_vec::<Complex32>()?, diagonals.as_flattened());
    Ok(())
}

#[test]
fn each_block_of_a_permuted_matrix_has_its_own_scale() -> Result<()> {
    // Blocks of two rows, `[[2, 1], [1, 2]]` times a scale, with single rows between them.
    let scale = |row: usize| [1e30, 1e-30, 1.0, 1e-12][row / 3];
    let a = matrix(|row, col| match (row % 3, col % 3) {
        (2, _) if row == col => 7.0 * scale(row),
        (0 | 1, 0 | 1) if row / 3 == col / 3 => (1.0 + f64::from(row == col)) * scale(row),
        _ => 1e20 * f64::from(row < col),
    });
    let wanted: Vec<f64> = (0..SIDE).map(|row| [1.0, 3.0, 7.0][row % 3] * scale(row)).collect();
    let found = upload(&[4, 5, 6].map(|stream| shuffled(&a, stream)), DType::F32).eigvals().cast(DType::C128);
    found.to_vec::<Complex64>()?.chunks(SIDE).for_each(|found| assert_finds(found, &wanted, 1e-6));
    Ok(())
}

#[test]
fn a_band_is_balanced_from_end_to_end() -> Result<()> {
    let band = |up: f64| matrix(|row, col| f64::from(col == row + 1) * up + f64::from(row == col + 1) / up);
    let wanted: Vec<f64> =
        (1..=SIDE).map(|k| 2.0 * (std::f64::consts::PI * k as f64 / (SIDE + 1) as f64).cos()).collect();
    let found = upload(&[1e3, 1e-30, 1e200].map(band), DType::F64).eigvals().to_vec::<Complex64>()?;
    found.chunks(SIDE).for_each(|found| assert_finds(found, &wanted, 1e-10));
    Ok(())
}

#[test]
fn a_graded_matrix_keeps_its_small_eigenvalues() -> Result<()> {
    // It is `L D L'`, where D has the powers of `ratio` and L is near the identity. So its eigenvalues are near D.
    let graded =
        |ratio: f64| matrix(|row, col| (0..=row.min(col)).map(|k| ratio.powi((row + col) as i32 - k as i32)).sum());
    let (a, wanted) = (graded(1.0 / 64.0), std::array::from_fn::<_, SIDE, _>(|k| 64_f64.powi(-(k as i32))));
    let found = upload(&[a, shuffled(&a, 10), shuffled(&a, 11)], DType::F32).eigvals().cast(DType::C128);
    found.to_vec::<Complex64>()?.chunks(SIDE).for_each(|found| assert_finds(found, &wanted, 1e-2));
    Ok(())
}

#[test]
fn the_vectors_are_those_of_the_matrix_as_it_was_given() -> Result<()> {
    let mut random = rng(7);
    let blocks =
        matrix(|row, col| f64::from(row / 3 <= col / 3) * (random.f64() - 0.5) * 8_f64.powi(row as i32 - col as i32));
    let matrices = [shuffled(&blocks, 8), companion(&[100.0, 200.0, 300.0]), shuffled(&companion(&[1e-5; 7]), 9)];
    let (values, vectors) = upload(&matrices, DType::F32).eig()?;
    let (values, vectors) = (values.to_vec::<Complex32>()?, vectors.to_vec::<Complex32>()?);
    for (number, value) in values.iter().enumerate() {
        let (a, start) = (&matrices[number / SIDE], number / SIDE * SIDE * SIDE + number % SIDE);
        let vector: [Complex32; SIDE] = std::array::from_fn(|row| vectors[start + row * SIDE]);
        assert!((vector.iter().map(Complex32::norm_sqr).sum::<f32>() - 1.0).abs() < 1e-5, "{vector:?}");
        let size: f32 = a.as_flattened().iter().map(|&entry| entry.abs() as f32).sum();
        for (row, own) in a.iter().zip(vector) {
            let product: Complex32 = row.iter().zip(vector).map(|(&entry, x)| x * entry as f32).sum();
            assert!((product - value * own).l1_norm() <= 1e-6 * size, "{value} with {vector:?}");
        }
    }
    Ok(())
}

#[test]
fn a_matrix_that_is_not_finite_gives_nan_and_leaves_the_others() -> Result<()> {
    let with = |corner| matrix(|row, col| if row + SIDE - 1 == col { corner } else { f64::from(row == col) });
    let (values, vectors) = upload(&[f64::NAN, 0.0, f64::INFINITY].map(with), DType::F32).eig()?;
    for (result, len) in [(values, SIDE), (vectors, SIDE * SIDE)] {
        let entries = result.to_vec::<Complex32>()?;
        assert!(entries.iter().enumerate().all(|(at, entry)| entry.is_nan() == (at / len != 1)), "{entries:?}");
    }
    Ok(())
}
