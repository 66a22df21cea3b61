//! Elimination of large matrices: its dispatches, its pivots, and triangles that are hard to solve with.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Testing, Triangle};

use crate::support::common::{gpu, rng};
use crate::support::kernels::Kernel;
use crate::support::literals::assert_refused;

#[test]
fn a_large_matrix_takes_few_launches() -> Result<()> {
    for (baseline, side, most) in [(false, 1024, [112, 300]), (true, 1024, [112, 300]), (true, 4096, [400, 1800])] {
        let count = Arc::new(AtomicUsize::new(0));
        let seen = count.clone();
        let observe = move |event: &str| _ = seen.fetch_add((event != "schedule").into(), Ordering::Relaxed);
        let testing =
            Testing { observe: Some(Arc::new(observe)), gpu_tuning: Some(true), dry_run: true, ..Testing::default() };
        let gpu = Device::builder().baseline(baseline).testing(testing).build()?;
        let a = Tensor::zeros(&gpu, [side, side], DType::F32).contiguous().eval()?;
        let b = a.slice(s![.., ..1024])?;
        for (result, most) in [(a.cholesky(), most[0]), (a.solve(&a.slice(s![0])?), most[1]), (a.solve(&b), most[1])] {
            count.store(0, Ordering::Relaxed);
            _ = result.eval()?;
            let launches = count.load(Ordering::Relaxed);
            assert!((side / 32..=most).contains(&launches), "{launches} at a side of {side}, past {most}");
        }
    }
    Ok(())
}

#[test]
fn the_first_of_the_largest_entries_is_the_pivot() -> Result<()> {
    let (side, mut random) = (150, rng(1));
    let mut order = Vec::from_iter(0..side);
    random.shuffle(&mut order);
    // Each column has two ones or none, and eliminating it changes no other column.
    let entry = |at: usize| f32::from(order[at / side] / 2 == at % side);
    let a = Tensor::from_slice(gpu(), &Vec::from_iter((0..side * side).map(entry)), [side, side])?;
    let mut rows = Vec::from_iter(0..side);
    for k in 0..side {
        let pivot = (k..side).find(|&at| order[rows[at]] / 2 == k).unwrap_or(k);
        rows.swap(k, pivot);
    }
    let found = a.lu()?.0.argmax(0).to_vec::<i64>()?;
    assert!(found.iter().map(|&row| row as usize).eq(rows), "{found:?}");
    Ok(())
}

/// A product with the inverse of a block would leave a residual as large as its condition number.
#[test]
fn an_ill_conditioned_triangle_leaves_a_small_residual() -> Result<()> {
    let (side, mut random) = (70, rng(2));
    let entries = Vec::from_iter((0..side * side).map(|_| -0.5 - random.f32()));
    let a = Tensor::from_slice(gpu(), &entries, [side, side])?;
    for (triangle, is_upper) in [(Triangle::UnitLower, false), (Triangle::UnitUpper, true)] {
        let entry = |row: usize, col: usize| match row == col {
            true => 1.0,
            false => f64::from((row < col) == is_upper) * f64::from(entries[row * side + col]),
        };
        let b = Vec::from_iter((0..side).map(|row| (0..side).map(|col| entry(row, col)).sum::<f64>() as f32));
        let x = a.solve_triangular(&Tensor::from_slice(gpu(), &b, [side])?, triangle).to_vec::<f32>()?;
        for (row, &wanted) in b.iter().enumerate() {
            let terms = (0..side).map(|col| entry(row, col) * f64::from(x[col]));
            let (sum, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
            assert!((sum - f64::from(wanted)).abs() <= 1e-6 * size, "{triangle:?}, row {row}");
        }
    }
    Ok(())
}

#[test]
fn a_bad_pivot_in_any_block_names_its_matrix() -> Result<()> {
    for row in [0, 40, 69] {
        let a = Tensor::eye(gpu(), 70, DType::F32).broadcast_to([3, 70, 70]).slice_assign(s![1, row], 0)?;
        assert_refused(a.cholesky().to_bytes(), ErrorKind::LinAlg, &["at [1] is not positive definite"]);
        for x in [a.solve(&a), a.solve_triangular(&a, Triangle::Lower)] {
            assert_refused(x.to_bytes(), ErrorKind::LinAlg, &["at [1] is singular"]);
        }
    }
    Ok(())
}

/// The product reads and writes one buffer, in vectors of several widths. Each kernel for that has to be valid.
#[test]
fn every_product_can_be_subtracted_in_place() -> Result<()> {
    for (baseline, gpu_tuning) in [(false, false), (false, true), (true, true)] {
        let rewrite = |source: &str| match source.contains("fn out_store") {
            true => Kernel::parse(source).source,
            false => source.to_owned(),
        };
        let (rewrite, gpu_tuning) = (Some(Arc::new(rewrite) as _), Some(gpu_tuning));
        let testing = Testing { rewrite, gpu_tuning, dry_run: true, ..Testing::default() };
        let gpu = Device::builder().baseline(baseline).testing(testing).build()?;
        for dtype in [DType::F32, DType::F64, DType::C64, DType::C128] {
            let a = Tensor::zeros(&gpu, [2, 515, 515], dtype)?;
            _ = a.cholesky().eval()?;
            for width in [1, 3, 515] {
                _ = a.solve(&a.slice(s![.., .., ..width])?).eval()?;
            }
        }
    }
    Ok(())
}

/// Positive definite matrices, but for the second, which is all zeros.
fn batch_with_a_bad_matrix(side: usize, dtype: DType) -> Result<Tensor> {
    let x = wgtensor::Rng::new(gpu(), 1).standard_normal([3, side, side], DType::F32).cast(dtype)?;
    x.matmul(x.mt()).add(Tensor::eye(gpu(), side, dtype).mul(side)).slice_assign(s![1], 0)
}

#[test]
fn a_status_keeps_a_bad_matrix_from_spoiling_its_batch() -> Result<()> {
    for side in [3, 70] {
        let (a, b) = (batch_with_a_bad_matrix(side, DType::F32)?, Tensor::ones(gpu(), side, DType::F32)?);
        let good = a.slice(s![..;2])?;
        for ((all, is_good), expected) in
            [(a.cholesky_with_status()?, good.cholesky()?), (a.solve_with_status(&b)?, good.solve(&b)?)]
        {
            assert_eq!(is_good.to_vec::<bool>()?, [true, false, true]);
            assert!(all.slice(s![1]).is_nan().all(..).to_scalar::<bool>()?);
            wgtensor::assert_close!(all.slice(s![..;2]), expected);
        }
        // One matrix for all the systems.
        let (x, is_good) = a.slice(s![1]).solve_with_status(&a)?;
        assert_eq!((x.shape(), is_good.to_vec::<bool>()?), (a.shape(), vec![false; 3]));
    }
    let (factor, is_good) = Tensor::ones(gpu(), [2, 0, 0], DType::F32).cholesky_with_status()?;
    assert_eq!((factor.shape(), is_good.to_vec::<bool>()?), (&[2, 0, 0][..], vec![true; 2]));
    Ok(())
}

#[test]
fn a_bad_matrix_adds_nothing_to_a_gradient() -> Result<()> {
    let (a, b) = (batch_with_a_bad_matrix(3, DType::F32)?, Tensor::ones(gpu(), 3, DType::F32)?);
    let with_status =
        |x: &[Tensor]| x[0].solve_with_status(&x[1])?.0.nansum(..) + x[0].cholesky_with_status()?.0.nansum(..)?;
    let of_the_good =
        |x: &[Tensor]| x[0].slice(s![..;2]).solve(&x[1]).sum(..) + x[0].slice(s![..;2]).cholesky().sum(..)?;
    let inputs = [a, b];
    for (got, expected) in grad(with_status, &inputs)?.into_iter().zip(grad(of_the_good, &inputs)?) {
        wgtensor::assert_close!(got, expected);
    }
    Ok(())
}

#[test]
fn a_cholesky_factor_solves_its_matrix() -> Result<()> {
    let a = Tensor::complex(batch_with_a_bad_matrix(4, DType::F32).slice(s![..;2]), 0)?;
    let above = Tensor::complex(0, a.real().ones_like().triu(1).mul(0.5))?;
    let a = a.add(&above).sub(above.mt())?;
    for b in [a.slice(s![0, 0])?, a.slice(s![1, .., ..2])?] {
        wgtensor::assert_close!(a.cholesky().cholesky_solve(&b), a.solve(&b), rtol = 1e-4, atol = 1e-5);
    }
    Ok(())
}
