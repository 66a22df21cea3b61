//! What has no answer is an error that says why.

use wgtensor::ErrorKind::{Axis, DType as Type, Index, LinAlg, Shape, Value};
use wgtensor::prelude::*;
use wgtensor::{CustomOp, Result, Rng, checkpoint, custom_vjp, grad, hessian, jacfwd, jacrev, jvp, vmap};

use super::Function;
use crate::support::common::gpu;
use crate::support::literals::{assert_holds, assert_refused, vector};

#[test]
fn vmap_refuses_reads_shapes_from_values_and_draws() -> Result<()> {
    let rows = Tensor::ones(gpu(), [3, 2], DType::F32)?;
    let mapped = |f: Function| vmap(f, &[&rows], 0, 0);
    assert_refused(mapped(&|x| x[0].add(x[0].to_vec::<f32>()?[0])), Value, &["to_vec", "vmap", "select"]);
    assert_refused(mapped(&|x| x[0].mask_select(x[0].gt(0))), Value, &["mask_select", "shape", "select"]);
    assert_refused(mapped(&|x| x[0].add(Rng::new(gpu(), 0).random(2, DType::F32))), Value, &["random", "outside"]);
    // All of that works again afterwards, and within it on what the examples share.
    let drawn = Rng::new(gpu(), 0).random(2, DType::F32)?;
    assert_holds(mapped(&|x| x[0].eval().sum(..).add(drawn.ge(0).nonzero()?[0].len())), [4.0_f32; 3]);
    Ok(())
}

#[test]
fn vmap_refuses_axes_that_do_not_fit() -> Result<()> {
    let (a, b, f) = (vector([1, 2, 3]), vector([1, 2]), |x: &[Tensor]| x[0].neg());
    assert_refused(vmap(f, &[&a, &b], 0, 0), Shape, &["vmap", "3 examples", "input 1 has 2"]);
    assert_refused(vmap(f, &[&a], 1, 0), Axis, &["vmap", "[3]", "axis 1"]);
    assert_refused(vmap(f, &[&a], 0, 1), Axis, &["vmap"]);
    assert_refused(vmap(f, &[&a], [None::<i32>], 0), Value, &["vmap", "at least one"]);
    assert_refused(vmap(f, &[&a], [Some(0), None], 0), Value, &["vmap", "2 axes", "1 inputs"]);
    assert_refused(vmap(f, &[&a], 0, [None::<i32>]), Value, &["vmap", "differs"]);
    assert_holds(vmap(|_| b.neg(), &[&a], 0, [None::<i32>]), [-1, -2]);
    assert_holds(vmap(|_| b.neg(), &[&a], 0, 1), [-1, -1, -1, -2, -2, -2]);
    Ok(())
}

#[test]
fn a_bad_example_spoils_the_result() -> Result<()> {
    let table = vector([1, 2]);
    assert_refused(vmap(|at| table.take(&at[0], 0), &[vector([0, 2])], 0, 0).to_bytes(), Index, &["take", "index 2"]);
    let matrices = vector([1.0_f32, 0.0]).reshape((2, 1, 1))?;
    assert_refused(vmap(|a| a[0].inv(), &[matrices], 0, 0).to_bytes(), LinAlg, &["inv", "1"]);
    Ok(())
}

#[test]
fn what_leaves_other_than_as_a_result_is_no_silent_constant() -> Result<()> {
    let (x, mut kept) = (vector([1.0_f32, 2.0]), Vec::new());
    drop(vmap(|x| x[0].neg().inspect(|y| kept.push(y.clone())), &[&x], 0, 0)?);
    assert_refused(kept[0].add(&x).to_bytes(), Value, &["within vmap", "returns"]);

    let leaking = |x: &[Tensor]| {
        drop(checkpoint(|x| x[0].square().inspect(|y| kept.push(y.clone())).neg(), x)?);
        kept[1].sum(..)
    };
    assert_refused(grad(leaking, &[&x]), Value, &["checkpoint", "return"]);
    assert_holds(Ok(kept[1].clone()), [1.0_f32, 4.0]);

    let leaking = |x: &[Tensor]| {
        let mut inner = None;
        checkpoint(|x| inner.insert(x[0].square()).neg(), x).add(inner.unwrap())
    };
    assert_refused(grad(|x| vmap(leaking, x, 0, 0).sum(..), &[&x]), Value, &["checkpoint", "return"]);
    assert_refused(grad(|x| checkpoint(leaking, x).sum(..), &[&x]), Value, &["checkpoint", "return"]);
    assert_holds(vmap(leaking, &[&x], 0, 0), [0.0_f32; 2]);
    Ok(())
}

#[test]
fn derivatives_that_do_not_exist_are_refused() -> Result<()> {
    let (x, z) = (vector([1.0_f32, 2.0]), vector([1.0_f32]).cast(DType::C64)?);
    assert_refused(jvp(|x| x[0].neg(), &[&x], &[&z]), Shape, &["jvp", "[1]", "[2]"]);
    assert_refused(jvp(|x| x[0].neg(), &[z.real()], &[&z]), Type, &["jvp", "c64"]);
    assert_refused(jacfwd(|z| z[0].abs(), &[&z]), Type, &["jacfwd", "c64"]);
    assert_refused(jacrev(|x| x[0].fft(0), &[&x]), Type, &["jacrev", "c64", "jacfwd"]);
    assert_refused(hessian(|_| x.square().sum(..), &[&x]), Value, &["hessian", "ignores"]);

    let eye = Tensor::eye(gpu(), 2, DType::F32)?;
    let (_, (_, vectors)) = jvp(|a| a[0].eigh(), &[&eye], &[eye.flip(0)])?;
    assert_refused(vectors.to_bytes(), LinAlg, &["eigh", "ties"]);
    Ok(())
}

#[test]
fn a_custom_rule_is_checked() -> Result<()> {
    let x = vector([1.0_f32, 2.0]);
    let ruled = |x: &[Tensor], rule: fn(&Tensor) -> Result<Tensor>| {
        custom_vjp(|x| Ok((x[0].clone(), vec![])), move |_, by| Ok(vec![Some(rule(&by[0])?)]), x)
    };
    assert_refused(grad(|x| ruled(x, |by| by.sum(..)).sum(..), &[&x]), Shape, &["custom_vjp", "[]", "[2]"]);
    let clipped = |x: &[Tensor]| ruled(x, |by| by.clamp(-1, 1)).mul(5);
    assert_holds(Ok(grad(|x| clipped(x).sum(..), &[&x])?.remove(0)), [1.0_f32; 2]);
    assert_refused(jacfwd(clipped, &[&x]), Value, &["not linear", "jacrev"]);
    for rule in [Tensor::sign, Tensor::stop_gradient, Tensor::ones_like, |by: &Tensor| by.add(1)] {
        assert_refused(jvp(|x| ruled(x, rule), &[&x], &[&x])?.1.to_bytes(), Value, &["not linear"]);
    }
    let op = CustomOp::new("f", "fn f(x: f32) -> f32 { return x; }")?;
    let [linear, clipping] = [Tensor::neg, |by: &Tensor| by.clamp(-1, 1)]
        .map(|rule| op.clone().with_gradient(move |_, _, by| Ok(vec![rule(by)?])));
    assert_holds(Ok(jvp(|x| linear.apply(&x[0]), &[&x], &[&x])?.1), [-1.0_f32, -2.0]);
    assert_refused(jvp(|x| clipping.apply(&x[0]), &[&x], &[&x]), Value, &["custom op", "not linear"]);

    let capturing = |w: &[Tensor]| custom_vjp(|x| Ok((x[0].mul(&w[0]).sum(..)?, vec![])), |_, _| Ok(vec![None]), w);
    assert_refused(grad(capturing, &[&x]), Value, &["custom_vjp", "captures"]);
    Ok(())
}
