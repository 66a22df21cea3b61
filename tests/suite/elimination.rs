//! Elimination of large matrices: its dispatches, its pivots, and triangles that are hard to solve with.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Testing, Triangle};

use crate::common::{gpu, rng};
use crate::kernels::Kernel;
use crate::literals::assert_refused;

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
            result.eval()?;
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
            a.cholesky().eval()?;
            for width in [1, 3, 515] {
                a.solve(&a.slice(s![.., .., ..width])?).eval()?;
            }
        }
    }
    Ok(())
}
