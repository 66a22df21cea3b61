//! What the conformance cases leave out of linear algebra: errors, limits, edge cases and counts of dispatches.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, MatrixNorm, Result, Testing, Triangle};

use crate::support::borrowed::{gpu_within, small_gpu, small_limits};
use crate::support::common::{gpu, gpu_with};
use crate::support::literals::{assert_holds, assert_near, assert_refused, vector};

type Call = fn(&Tensor) -> Result<Tensor>;

const OF_SQUARES: [(&str, Call); 11] = [
    ("cholesky", Tensor::cholesky),
    ("det", Tensor::det),
    ("eig", |a| Ok(a.eig()?.1)),
    ("eigh", |a| Ok(a.eigh()?.1)),
    ("eigvals", Tensor::eigvals),
    ("eigvalsh", Tensor::eigvalsh),
    ("inv", Tensor::inv),
    ("matrix_power", |a| a.matrix_power(-2)),
    ("slogdet", |a| Ok(a.slogdet()?.0)),
    ("solve", |a| a.solve(a)),
    ("solve_triangular", |a| a.solve_triangular(a, Triangle::Upper)),
];

const OF_ANY: [(&str, Call); 8] = [
    ("lstsq", |a| Ok(a.lstsq(a)?.solution)),
    ("lu", |a| Ok(a.lu()?.0)),
    ("matrix_norm", |a| a.matrix_norm(MatrixNorm::Two)),
    ("matrix_rank", Tensor::matrix_rank),
    ("pinv", Tensor::pinv),
    ("qr", |a| Ok(a.qr_complete()?.0)),
    ("svd", |a| Ok(a.svd()?.0)),
    ("svdvals", Tensor::svdvals),
];

/// The launches that `work` makes, on a device that runs none of them.
fn launches(shape: &[usize], work: Call) -> usize {
    let count = Arc::new(AtomicUsize::new(0));
    let seen = count.clone();
    let observe = move |event: &str| _ = seen.fetch_add((event != "schedule").into(), Ordering::Relaxed);
    let gpu = gpu_with(Testing { observe: Some(Arc::new(observe)), dry_run: true, ..Testing::default() });
    let a = Tensor::from_slice(&gpu, &vec![0.0_f32; shape.iter().product()], shape).unwrap();
    _ = work(&a).eval().unwrap();
    count.load(Ordering::Relaxed)
}

#[test]
fn many_small_matrices_are_one_launch() {
    let small = ["cholesky", "eigh", "eigvalsh", "solve", "solve_triangular", "qr", "svd", "svdvals"];
    for (name, call) in OF_SQUARES.into_iter().chain(OF_ANY).filter(|(name, _)| small.contains(name)) {
        assert_eq!(launches(&[1000, 16, 16], call), 1, "{name}");
    }
}

#[test]
fn a_mistake_names_the_call_that_made_it() -> Result<()> {
    let ones = |shape: &[usize], dtype| Tensor::ones(gpu(), shape, dtype);
    for (name, call) in OF_SQUARES {
        assert_refused(call(&ones(&[2, 3], DType::F32)?), ErrorKind::Shape, &[&format!("{name}: "), "[2, 3]"]);
    }
    for (name, call) in OF_SQUARES.into_iter().chain(OF_ANY) {
        assert_refused(call(&ones(&[3], DType::F32)?), ErrorKind::Shape, &[&format!("{name}: "), "[3]"]);
        if name != "matrix_norm" {
            assert_refused(call(&ones(&[3, 3], DType::F16)?), ErrorKind::DType, &[&format!("{name}: "), "f16"]);
        }
    }
    let a = ones(&[2, 3, 3], DType::F32)?;
    assert_refused(a.solve(&ones(&[2], DType::F32)?), ErrorKind::Shape, &["solve: ", "[2, 3, 3]", "[2]"]);
    assert_refused(a.solve(&ones(&[4, 3, 1], DType::F32)?), ErrorKind::Shape, &["solve: ", "broadcast"]);
    assert_refused(a.pinv_with(ones(&[3], DType::F32)), ErrorKind::Shape, &["pinv: ", "[3]"]);
    assert_refused(a.cross(&a, 0), ErrorKind::Shape, &["cross: ", "[2, 3, 3]"]);
    let empty = ones(&[0, 3], DType::F32)?;
    assert_refused(empty.matrix_norm(MatrixNorm::MinusTwo), ErrorKind::Shape, &["matrix_norm: ", "[0, 3]"]);
    assert_refused(a.vector_norm(f64::NAN, ..), ErrorKind::Value, &["vector_norm: "]);
    Ok(())
}

#[test]
fn what_is_too_large_is_refused_by_the_call() -> Result<()> {
    let a = Tensor::ones(small_gpu(), [100, 100], DType::F32)?;
    for (name, call) in OF_SQUARES.into_iter().chain(OF_ANY) {
        assert_refused(call(&a), ErrorKind::TooLarge, &[&format!("{name}: "), "limit of"]);
    }
    assert_refused(Tensor::ones(gpu(), [1025, 1025], DType::F32).eigvals(), ErrorKind::Limit, &["1025", "1024"]);
    assert_refused(Tensor::ones(gpu(), [5_000_000, 1], DType::F32).lu(), ErrorKind::TooLarge, &["5000000"]);
    Ok(())
}

#[test]
fn any_shape_is_taken_or_refused() {
    let gpu = gpu_within(small_limits(), Testing { dry_run: true, ..Testing::default() });
    let sizes = [0, 1, 3, 1 << 15, 1 << 31, isize::MAX as usize];
    for shape in sizes.map(|count| sizes.map(|rows| sizes.map(|cols| [count, rows, cols]))).concat().concat() {
        let Ok(a) = Tensor::ones(&gpu, shape, DType::F32) else { continue };
        for (name, call) in OF_SQUARES.into_iter().chain(OF_ANY) {
            if let Err(error) = call(&a).eval() {
                assert!(
                    matches!(error.kind(), ErrorKind::Shape | ErrorKind::Limit | ErrorKind::TooLarge),
                    "{name} of {shape:?}: {error}"
                );
            }
        }
    }
}

#[test]
fn a_bad_matrix_spoils_what_depends_on_it_and_nothing_else() -> Result<()> {
    let a = vector([2.0_f32, 0.0, 0.0, 2.0, 1.0, 2.0, 2.0, 1.0]).reshape([2, 1, 2, 2])?;
    let words = ["cholesky: the matrix at [1, 0] is not positive definite"];
    assert_refused(a.cholesky().sum(..).to_bytes(), ErrorKind::LinAlg, &words);
    assert_near(a.inv(), [0.5, 0.0, 0.0, 0.5, -1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0, -1.0 / 3.0]);
    // The last pivot of a large matrix is found by a launch of its own.
    let singular = Tensor::eye(gpu(), 64, DType::F32).slice_assign(s![-1], 0)?;
    assert_refused(singular.inv().to_bytes(), ErrorKind::LinAlg, &["inv: the matrix is singular"]);
    Ok(())
}

#[test]
fn a_matrix_that_is_not_finite_gives_nan_and_leaves_the_others() -> Result<()> {
    for side in [3, 29] {
        let mut entries = vec![1.0_f32; 3 * side * side];
        (entries[side], entries[2 * side * side + side]) = (f32::NAN, f32::INFINITY);
        let a = Tensor::from_slice(gpu(), &entries, [3, side, side])?;
        for (values, largest) in [(a.eigvalsh(), side - 1), (a.svdvals(), 0)] {
            let values = values.to_vec::<f32>()?;
            assert!(values[..side].iter().chain(&values[2 * side..]).all(|value| value.is_nan()), "{values:?}");
            assert!((values[side + largest] - side as f32).abs() < 1e-4, "{values:?}");
        }
        assert_refused(a.matrix_rank().to_bytes(), ErrorKind::LinAlg, &["matrix_rank: ", "not finite"]);
    }
    Ok(())
}

#[test]
fn a_singular_value_of_zero_never_counts() {
    let a = vector([2.0_f32, 0.0, 0.0, 0.0]).reshape([2, 2]);
    assert_holds(a.matrix_rank_with(-1), [1_i64]);
    assert_near(a.pinv_with(-1), [0.5, 0.0, 0.0, 0.0]);
}

#[test]
fn many_rows_drop_no_column_from_a_fit() -> Result<()> {
    // The second column is small, and the third repeats the first.
    let rows = [[1.0_f32, 1e-3, 1.0], [1.0, -1e-3, 1.0]].repeat(10_000);
    let b = Tensor::from_slice(gpu(), &[3.0_f32, 1.0].repeat(10_000), [rows.len()])?;
    let fit = Tensor::from_slice(gpu(), rows.as_flattened(), [rows.len(), 3])?.lstsq(&b)?;
    let x = fit.solution.to_vec::<f32>()?;
    assert!(x.iter().zip([1.0, 1000.0, 1.0]).all(|(got, want)| (got - want).abs() < 1.0), "{x:?}");
    assert_holds(Ok(fit.rank), [2_i64]);
    Ok(())
}

#[test]
fn norms_of_any_order_keep_their_range() -> Result<()> {
    let cases = [
        ([1e-30_f32, 1e30], 0.02_f64),
        ([1e-30, 1e30], -0.02),
        ([1e-30, 1e-30], 0.005),
        ([1e30, 2e30], 40.0),
        ([1e-30, 2e-30], -40.0),
        ([1e-40, 1e-41], 3.0),
        ([1e-40, 1.0], -2.0),
    ];
    for ([small, large], order) in cases {
        let want = f64::from(large) * (1.0 + (f64::from(small) / f64::from(large)).powf(order)).powf(order.recip());
        let got = f64::from(vector([small, large]).vector_norm(order, ..).to_scalar::<f32>()?);
        assert!((got - want).abs() < 1e-4 * want + f64::from(f32::MIN_POSITIVE), "{order}: {got:e}, not {want:e}");
    }
    Ok(())
}

#[test]
fn empty_shapes_give_what_numpy_gives() -> Result<()> {
    for shape in [[0, 3, 3], [2, 0, 0]] {
        let a = Tensor::zeros(gpu(), shape, DType::F32)?;
        for (name, call) in OF_SQUARES.into_iter().chain(OF_ANY) {
            assert_eq!(call(&a)?.shape()[0], shape[0], "{name}");
        }
    }
    assert_holds(Tensor::zeros(gpu(), [0, 0], DType::F32).det(), [1.0_f32]);
    assert_holds(Ok(Tensor::zeros(gpu(), [2, 0], DType::F32).svd()?.0), [1.0_f32, 0.0, 0.0, 1.0]);
    Ok(())
}

#[test]
fn one_large_matrix_serves_a_batch_of_right_hand_sides() -> Result<()> {
    let a = Tensor::eye(gpu(), 64, DType::F32).flip(0).mul(2)?;
    let b = Tensor::arange(gpu(), 0..3 * 64 * 2, DType::F32).reshape([3, 64, 2])?;
    let expected = (0..3 * 64 * 2).map(|at| (at ^ 126) as f32 / 2.0);
    assert!(a.solve(&b).to_vec::<f32>()?.into_iter().eq(expected));
    Ok(())
}
