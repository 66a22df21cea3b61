//! Transformations of each other.

use wgtensor::num_complex::Complex32;
use wgtensor::prelude::*;
use wgtensor::{Result, checkpoint, custom_vjp, grad, hessian, jacfwd, jacrev, jvp, vmap};
use wgtensor_conformance::Level;

use super::{Function, agree, numbers, wave};
use crate::support::common::{gpu, level_or, seed};
use crate::support::literals::{assert_holds, vector};

type Transformation = fn(Function, &Tensor) -> Result<Tensor>;

/// Each makes a function of vectors of an elementwise one: that very function, or with `true` its derivative.
const ALL: [(&str, bool, Transformation); 8] = [
    ("vmap", false, |f, x| vmap(|x| f(&[x[0].unsqueeze(0)?]).squeeze(0), &[x], 0, 0)),
    ("checkpoint", false, |f, x| checkpoint(f, &[x])),
    ("custom_vjp", false, |f, x| {
        let both = |x: &[Tensor]| jvp(f, x, &[x[0].ones_like()]).map(|(y, slope)| (y, vec![slope]));
        custom_vjp(both, |slope, by| Ok(vec![Some(slope[0].mul(&by[0])?)]), &[x])
    }),
    ("grad", true, |f, x| Ok(grad(|x| f(x).sum(..), &[x])?.remove(0))),
    ("jvp", true, |f, x| Ok(jvp(f, &[x], &[x.ones_like()])?.1)),
    ("jacfwd", true, |f, x| jacfwd(f, &[x])?[0].sum(1)),
    ("jacrev", true, |f, x| jacrev(f, &[x])?[0].sum(1)),
    // Its steps have a rule of their own, and two results.
    ("eigh", false, |f, x| f(&[x.reshape((-1, 1, 1)).eigh()?.0.reshape(-1)?])),
];

#[test]
fn any_three_nest() -> Result<()> {
    // The dispatches of each are few, but its kernels are its own. So the default is a sample, which the seed moves.
    let every = if level_or(Level::Broad) == Level::Full { 1 } else { 13 };
    let x = vector([2.0_f32, -1.0]);
    for number in (seed() as usize % every..ALL.len().pow(3)).step_by(every) {
        let [a, b, c] = [number / 64, number / 8 % 8, number % 8].map(|at| ALL[at]);
        let power = |x: &[Tensor]| x[0].square().square();
        let got = (a.2)(&|x| (b.2)(&|x| (c.2)(&power, &x[0]), &x[0]), &x);
        let want =
            [[16.0, 1.0], [32.0, -4.0], [48.0, 12.0], [48.0, -24.0]][[a, b, c].iter().filter(|own| own.1).count()];
        let got = got.and_then(|got| numbers(&got));
        assert!(got.as_ref().is_ok_and(|got| agree(got, &want, DType::F32)), "{} of {} of {}: {got:?}", a.0, b.0, c.0);
    }
    Ok(())
}

#[test]
fn what_is_captured_counts_for_the_transformations_around() -> Result<()> {
    let (rows, w) = (Tensor::from_slice(gpu(), &[1.0_f32, 2.0, 3.0, 4.0], [2, 2])?, vector([1.0_f32, -1.0]));
    let total = |w: &[Tensor]| vmap(|x| checkpoint(|x| x[0].matmul(&w[0]).square(), x), &[&rows], 0, 0).sum(..);
    assert_holds(Ok(grad(total, &[&w])?.remove(0)), [-8.0_f32, -12.0]);
    assert_holds(Ok(hessian(total, &[&w])?.remove(0)), [20.0_f32, 28.0, 28.0, 40.0]);

    let slope = |x: &[Tensor]| grad(|w| checkpoint(|w| w[0].square().matmul(&x[0]), w), &[&w]);
    assert_holds(Ok(vmap(slope, &[&rows], 0, 0)?.remove(0)), [2.0_f32, -4.0, 6.0, -8.0]);
    let table = vmap(|a| vmap(|b| a[0].sub(&b[0]), &[rows.reshape(-1)], 0, 0), &[&w], 0, 1);
    assert_holds(table, [0.0_f32, -2.0, -1.0, -3.0, -2.0, -4.0, -3.0, -5.0]);
    let stopped = |w: &[Tensor]| vmap(|w| w[0].stop_gradient().mul(&w[0]), w, 0, 0).sum(..);
    assert_holds(Ok(grad(stopped, &[&w])?.remove(0)), [1.0_f32, -1.0]);
    Ok(())
}

#[test]
fn jacobians_have_a_block_for_each_result_and_input() -> Result<()> {
    let inputs = [wave(gpu(), &[2, 3], 0)?, wave(gpu(), &[3], 1)?];
    let f = |x: &[Tensor]| Ok([x[0].matmul(&x[1])?, x[1].square().sum(..)?]);
    let (forward, reverse) = (jacfwd(f, &inputs)?, jacrev(f, &inputs)?);
    let shapes: [&[usize]; 4] = [&[2, 2, 3], &[2, 3], &[2, 3], &[3]];
    let w = numbers(&inputs[1])?;
    let want =
        [[&w[..], &[0.0; 6], &w].concat(), numbers(&inputs[0])?, vec![0.0; 6], w.iter().map(|w| 2.0 * w).collect()];
    for blocks in [forward, reverse] {
        assert_eq!(Vec::from_iter(blocks.iter().map(Tensor::shape)), shapes);
        for (block, want) in blocks.iter().zip(&want) {
            assert!(agree(&numbers(block)?, want, DType::F32));
        }
    }
    Ok(())
}

#[test]
fn forward_mode_takes_complex_numbers_ints_and_reads() -> Result<()> {
    let z = vector([Complex32::new(1.0, 2.0)]);
    let f = |z: &[Tensor]| Ok((z[0].conj().mul(&z[0]).add(z[0].square())?, z[0].real().argmax(0)?));
    let (_, (change, of_ints)) = jvp(f, &[&z], &[vector([Complex32::I])])?;
    assert_holds(Ok(change), [Complex32::new(0.0, 2.0)]);
    assert_holds(Ok(of_ints), [0_i64]);

    let x = vector([-1.0_f32, 3.0]);
    assert_holds(Ok(jacfwd(|x| x[0].mask_select(x[0].gt(0)).square(), &[&x])?.remove(0)), [0.0_f32, 6.0]);
    // The branch that is not taken has no say, as it would in reverse mode.
    assert_holds(Ok(jvp(|x| x[0].gt(0).select(x[0].add(1).sqrt(), 0), &[&x], &[&x])?.1), [0.0_f32, 0.75]);
    let singular = vector([1.0_f32, 0.0, 0.0, 0.0]).reshape((2, 2))?;
    assert_holds(Ok(jacfwd(|a| a[0].svdvals().sum(..), &[singular])?.remove(0)), [1.0_f32, 0.0, 0.0, 0.0]);
    Ok(())
}
