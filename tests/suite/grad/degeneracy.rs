//! Gradients at zeros, ties and lost ranks are right, or an error.

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, MatrixNorm, Result};

use super::accuracy::{assert_near, derivative, floats};
use crate::support::common::gpu;
use crate::support::literals::assert_refused;

type Function = fn(&Tensor) -> Result<Tensor>;

fn diagonal(values: &[f64]) -> Result<Tensor> {
    Tensor::eye(gpu(), values.len(), DType::F32).mul(floats(values))
}

/// The matrix with these eigenvalues and vectors that have to be rounded.
fn turned(values: [f64; 3]) -> Result<Tensor> {
    let q = floats(&[2.0, 3.0, 6.0, 3.0, -6.0, 2.0, 6.0, 2.0, -3.0]).div(7).reshape([3, 3])?;
    q.mul(floats(&values)).matmul(&q)
}

fn by_svd(a: &Tensor) -> Result<Tensor> {
    a.svd_reduced().and_then(|(u, s, vh)| u.mul(s).matmul(&vh))
}

fn by_eigh(a: &Tensor) -> Result<Tensor> {
    a.eigh().and_then(|(values, v)| v.mul(values).matmul(&v.t()?))
}

#[test]
fn scatter_mul_has_every_derivative_at_zeros() -> Result<()> {
    let places = Tensor::from_slice(gpu(), &[1, 0, 1, 1], [4])?;
    let scattered = |x: &Tensor| floats(&[5.0, 2.0]).scatter_mul(&[&places], x);
    let x = floats(&[0.0, 0.0, 0.0, 3.0]);
    assert_near(derivative(1, &x, &scattered), &[0.0, 5.0, 0.0, 0.0], 0.0);
    assert_near(derivative(3, &x, &scattered), &[4.0, 0.0, 4.0, 4.0], 0.0);
    Ok(())
}

#[test]
fn det_has_every_derivative_at_any_rank() -> Result<()> {
    let mut corner = [0.0; 25];
    corner[20] = 1.0;
    assert_near(derivative(1, &Tensor::shifted_eye(gpu(), 5, 5, 1, DType::F32)?, &Tensor::det), &corner, 0.0);
    let graded = derivative(1, &diagonal(&[1e30, 1.0, 1e-30])?, &Tensor::det);
    assert_near(graded.diagonal(0, 0, 1), &[1e-30, 1.0, 1e30], 0.0);

    // Along the identity, det is the product of each eigenvalue plus the step.
    let values = [[1.0, 2.0, 3.0], [1.0, 2.0, 1e-7], [1.0, 2.0, 0.0], [4.0, 0.0, 0.0], [0.0; 3]];
    let matrices = Tensor::stack(&values.map(|values| turned(values).unwrap()), 0)?;
    let along = |steps: &Tensor| steps.reshape([5, 1, 1]).mul(diagonal(&[1.0; 3])).add(&matrices).det();
    let start = floats(&[0.0; 5]);
    assert_near(derivative(2, &start, &along), &values.map(|[a, b, c]| 2.0 * (a + b + c)), 1.0);
    assert_near(derivative(3, &start, &along), &[6.0; 5], 0.0);
    assert_near(derivative(4, &start, &along), &[0.0; 5], 0.0);
    Ok(())
}

#[test]
fn what_depends_on_arbitrary_vectors_is_refused() -> Result<()> {
    let (split, tall) = (turned([3.0, 1.0, 1.0])?, Tensor::ones(gpu(), [4, 2], DType::F32)?);
    let (zeros, jordan) = (diagonal(&[1.0, 0.0, 0.0])?, floats(&[1.0, 1.0, 0.0, 1.0]).reshape([2, 2])?);
    let rows: [(usize, Function, &Tensor, &str); 13] = [
        (1, by_svd, &split, "ties"),
        (1, by_eigh, &split, "ties"),
        (1, |a| by_eigh(a).slice(s![1, 2]), &zeros, "ties"),
        (1, |a| a.eig()?.1.norm_sqr().slice(s![0]).square(), &split, "ties"),
        (2, |a| a.eigvalsh().square(), &zeros, "ties"),
        (1, by_svd, &tall, "ties"),
        (1, |a| a.svd()?.0.slice(s![.., 3]).pow(3), &tall.tril(0)?, "arbitrary"),
        (1, |a| a.eigvals().square().real(), &jordan, "defective"),
        (
            1,
            |a| a.eig()?.1.mul(wgtensor::num_complex::Complex32::new(1.0, 2.0)).real(),
            &turned([1.0, 2.0, 3.0])?,
            "phase",
        ),
        (1, |a| a.qr().and_then(|(q, r)| q.matmul(&r)), &turned([2.0, 1.0, 0.0])?, "rank"),
        (1, |a| a.qr()?.0.take(&Tensor::from_slice(gpu(), &[2], [1])?, 1), &zeros, "rank"),
        (1, |a| Ok(a.lu()?.1), &turned([2.0, 0.0, 0.0])?, "pivot"),
        (1, |a| Ok(a.eigh()?.1), &Tensor::stack(&[&diagonal(&[1.0, 2.0, 3.0])?, &split], 0)?, "of matrix 1"),
    ];
    for (order, f, a, words) in rows {
        assert_refused(derivative(order, a, &f)?.to_vec::<f32>(), ErrorKind::LinAlg, &[words]);
    }
    Ok(())
}

#[test]
fn what_does_not_keeps_its_gradient() -> Result<()> {
    let (a, unit) = (diagonal(&[3.0, 1.0, 1.0])?, diagonal(&[1.0; 3])?);
    let on_diagonal = |f: Function, a: &Tensor| derivative(1, a, &f).diagonal(0, 0, 1);
    assert_near(on_diagonal(|a| a.eigvalsh().square(), &a), &[6.0, 2.0, 2.0], 0.0);
    assert_near(on_diagonal(|a| a.eigvalsh().slice(s![0]), &a), &[0.0, 0.5, 0.5], 1.0);
    assert_near(on_diagonal(|a| a.eigvals().square().real(), &a), &[6.0, 2.0, 2.0], 0.0);
    assert_near(on_diagonal(|a| a.matrix_norm(MatrixNorm::Nuclear), &a.zeros_like()?), &[0.0; 3], 0.0);
    assert_near(derivative(1, &unit, &Tensor::pinv), &[-1.0; 9], 0.0);

    let top: Function =
        |a| a.eigh().and_then(|(values, v)| v.slice(s![.., 2]).sum(0).square().add(values.slice(s![2])));
    assert_near(derivative(1, &a, &top), &[1.0, 0.5, 0.5, 0.5, 0.0, 0.0, 0.5, 0.0, 0.0], 1.0);
    // The second entry of `r` is the second column's product with the first one's direction.
    let repeated = floats(&[3.0, 6.0, 4.0, 8.0]).reshape([2, 2])?;
    assert_near(derivative(1, &repeated, &|a| a.qr()?.1.slice(s![0, 1]).abs()), &[0.0, 0.6, 0.0, 0.8], 1.0);
    let by_lu: Function = |a| a.lu().and_then(|(p, l, u)| p.matmul(&l).matmul(&u));
    assert_near(derivative(1, &repeated, &by_lu), &[1.0; 4], 0.0);
    for values in [[3e30, 2e30, 1e30], [3e-30, 2e-30, 1e-30], [2.0, 1.0, 0.0]] {
        assert_near(derivative(1, &turned(values)?, &by_svd), &[1.0; 9], 0.0);
    }
    Ok(())
}

#[test]
fn pinv_follows_the_values_that_it_drops() -> Result<()> {
    // With the values 2 and 1, an entry beside the first moves by 1 / (4 - 1) and half of that.
    let slopes = derivative(1, &diagonal(&[2.0, 1.0])?, &|a| a.pinv_with(0.75).slice(s![0, 1]));
    assert_near(slopes, &[0.0, 1.0 / 6.0, 1.0 / 3.0, 0.0], 1.0);
    Ok(())
}
