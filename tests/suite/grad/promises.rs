//! What gradients promise beyond their rules: kinks, errors and nesting.

use wgtensor::prelude::*;
use wgtensor::{CustomOp, ErrorKind, Result, grad, value_and_grad, vjp};

use crate::support::common::gpu;

fn floats(values: &[f32]) -> Tensor {
    Tensor::from_slice(gpu(), values, [values.len()]).unwrap()
}

/// The gradient of the sum of `f`.
fn slope(values: &[f32], f: impl FnOnce(&Tensor) -> Result<Tensor>) -> Vec<f32> {
    grad(|x| f(&x[0]).sum(..), &[floats(values)]).unwrap()[0].to_vec().unwrap()
}

#[test]
fn kinks_have_the_stated_slopes() {
    assert_eq!(slope(&[0.0, -2.0], |x| x.abs().add(x.relu())), [0.0, -1.0]);
    assert_eq!(slope(&[0.0, 0.0], |x| x.vector_norm(2.0, ..).add(x.std(.., 0)).add(x.hypot(x))), [0.0, 0.0]);
    assert_eq!(slope(&[2.0, 0.0], |y| y.zeros_like().pow(y)), [0.0, 0.0]);
    assert_eq!(slope(&[3.0, 1.0, 3.0], |x| x.max(..)), [0.5, 0.0, 0.5]);
    assert_eq!(slope(&[3.0, 1.0, 4.0], |x| x.maximum(3)), [0.5, 0.0, 1.0]);
    for side in [2, 5] {
        let pool = Pool::default().stride(2).padding((side - 1) / 2);
        assert_eq!(slope(&[1.0, 3.0, 3.0, 3.0], |x| x.reshape([1, 2, 2]).max_pool2d(side, pool)), [0.0, 1.0, 0.0, 0.0]);
    }
    assert_eq!(slope(&[2.0, 0.0, 3.0], |x| x.prod(..)), [0.0, 6.0, 0.0]);
    assert_eq!(slope(&[0.0, 0.0, 3.0], |x| x.prod(..)), [0.0; 3]);
    assert_eq!(slope(&[2.0, 0.0, 3.0, 0.0], |x| x.cumprod(0)), [1.0, 8.0, 0.0, 0.0]);
    assert_eq!(slope(&[1.0, 2.0, 2.0, 4.0], |x| x.reshape([2, 2]).det()), [4.0, -2.0, -2.0, 1.0]);
    assert_eq!(slope(&[-1.0], |y| y.zeros_like().pow(y)), [0.0]);
    let cofactors = slope(&[1e-25, 0.0, 0.0, 1e-25], |x| x.reshape([2, 2]).det());
    assert!((cofactors[0] / 1e-25 - 1.0).abs() < 1e-5, "{cofactors:?}");
    let (at, points) = (floats(&[-1.0, 0.5, 1.0, 3.0]), floats(&[0.0, 1.0]));
    assert_eq!(slope(&[5.0, 7.0], |values| at.interp(&points, values)), [1.5, 2.5]);
    assert_eq!(slope(&[0.0, 0.5], |at| at.interp(&points, &points.mul(2)?)), [2.0, 2.0]);
    assert_eq!(slope(&[0.0, 4.0], |x| x.pow(0.5)), [f32::INFINITY, 0.25]);
    assert_eq!(slope(&[0.0], |x| Tensor::complex(x, x).sign().real()), [0.0]);
    // Not even an infinite slope after it reaches a branch that was not taken.
    assert_eq!(slope(&[-1.0, 4.0], |x| x.gt(0).select(x, 0).sqrt()), [0.0, 0.25]);
}

#[test]
fn the_function_may_read_branch_and_evaluate() -> Result<()> {
    let halved = |x: &[Tensor]| {
        let mut y = x[0].clone();
        while y.sum(..).to_scalar::<f32>()? > 1.0 {
            y = y.mul(0.5).eval()?;
        }
        y.sum(..)
    };
    let unused = Tensor::ones(gpu(), [2], DType::F16)?;
    let (value, slopes) = value_and_grad(halved, &[floats(&[6.0]), unused])?;
    assert_eq!((value.to_scalar::<f32>()?, slopes[0].to_vec::<f32>()?), (0.75, vec![0.125]));
    assert_eq!((slopes[1].dtype(), slopes[1].to_bytes()?), (DType::F16, vec![0; 4]));
    Ok(())
}

#[test]
fn an_inner_gradient_keeps_its_input_apart_from_what_it_captures() {
    let inner = |x: &Tensor| grad(|y| y[0].mul(x).sum(..), &[x])?[0].mul(x);
    assert_eq!(slope(&[3.0], inner), [6.0]);
    assert_eq!(slope(&[3.0], |x| x.stop_gradient().mul(x)), [3.0]);
}

#[test]
fn higher_derivatives_hold_where_a_rule_has_a_special_case() {
    fn inner(x: &Tensor, f: impl FnOnce(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
        Ok(grad(|x| f(&x[0]).sum(..), &[x])?.remove(0))
    }
    assert_eq!(slope(&[0.0, 0.0, 2.0], |x| inner(x, |x| x.cumprod(0))), [3.0, 3.0, 0.0]);
    assert_eq!(slope(&[0.0; 3], |x| inner(x, |x| inner(x, |x| x.prod(..)))), [2.0; 3]);
    let firsts = Tensor::zeros(gpu(), [2], DType::U32).unwrap();
    assert_eq!(slope(&[0.0, 5.0], |x| inner(x, |x| floats(&[2.0]).scatter_mul(&[&firsts], x))), [2.0, 2.0]);
    assert_eq!(slope(&[0.0], |x| inner(x, |x| x.logaddexp(0))), [0.25]);
    assert_eq!(slope(&[0.0], |y| inner(&floats(&[2.0]), |x| x.pow(y))), [0.5]);
    assert_eq!(slope(&[0.0, 1.0], |x| inner(x, |x| x.vector_norm(3.0, ..)))[0], 0.0);
}

#[test]
fn the_shares_of_a_narrow_float_are_summed_in_f32() -> Result<()> {
    let x = Tensor::ones(gpu(), [], DType::BF16)?;
    let slopes = grad(|x| (1..300).try_fold(x[0].cast(DType::F32)?, |sum, _| sum + x[0].cast(DType::F32)), &[x])?;
    assert_eq!((slopes[0].dtype(), slopes[0].cast(DType::F32).to_scalar::<f32>()?), (DType::BF16, 300.0));
    Ok(())
}

#[test]
fn an_empty_result_adds_nothing() -> Result<()> {
    let x = floats(&[1.0, 2.0]);
    let (parts, pullback) = vjp(|x| Ok([x[0].slice(s![..0])?, x[0].slice(s![1..])?]), &[&x])?;
    assert_eq!(pullback.apply(parts)?[0].to_vec::<f32>()?, [0.0, 2.0]);
    Ok(())
}

#[test]
fn a_pullback_can_be_applied_again() -> Result<()> {
    let x = floats(&[1.0, 2.0]);
    let (_, pullback) = vjp(|x| Ok([x[0].square()?, x[0].clone()]), &[&x])?;
    for (weights, want) in [([1.0, 0.0], [3.0, 2.0]), ([0.0, 1.0], [1.0, 6.0])] {
        assert_eq!(pullback.apply([floats(&weights), x.clone()])?[0].to_vec::<f32>()?, want);
    }
    Ok(())
}

#[test]
fn what_has_no_gradient_is_refused_by_name() -> Result<()> {
    let (x, source) = (floats(&[1.0, 2.0]), "fn cube(x: f32) -> f32 { return x * x * x; }");
    let cube = CustomOp::new("cube", source)?;
    let refusals = [
        (grad(|x| x[0].sum(..), &[x.cast(DType::I32)?]), ErrorKind::DType, "grad: input 0 is i32"),
        (grad(|x| x[0].exp(), &[&x]), ErrorKind::Shape, "not shape [2]"),
        (grad(|x| x[0].argmax(..), &[&x]), ErrorKind::DType, "not i64"),
        (grad(|x| cube.apply([&x[0]]).sum(..), &[&x]), ErrorKind::Value, "cube has no gradient"),
        (vjp(|x| x[0].sum(..), &[&x])?.1.apply(&x), ErrorKind::Shape, "[[2]] do not fit"),
    ];
    for (result, kind, words) in refusals {
        let error = result.unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
    Ok(())
}
