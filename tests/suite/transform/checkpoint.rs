//! What `checkpoint` keeps, and what it repeats.

use std::cell::Cell;

use wgtensor::prelude::*;
use wgtensor::{Result, Rng, checkpoint, grad, value_and_grad, vmap};

use super::{Function, agree, numbers};
use crate::support::common::{fresh_gpu, gpu};
use crate::support::literals::vector;

#[test]
fn twenty_stretches_of_twenty_steps_hold_under_a_quarter() -> Result<()> {
    for is_mapped in [false, true] {
        let run = |is_recomputed: bool| {
            let gpu = fresh_gpu();
            // It is captured, and has a gradient too.
            let inputs =
                [Tensor::ones(&gpu, [2, 128, 256], DType::F32)?, Tensor::full(&gpu, (), 1.0 / 256.0, DType::F32)?];
            let loss = |given: &[Tensor]| {
                let stretch = |u: &[Tensor]| (0..20).try_fold(u[0].clone(), |u, _| u.cumsum(-1).mul(&given[1]).sin());
                let step = |u: Tensor, _| if is_recomputed { checkpoint(stretch, &[u]) } else { stretch(&[u]) }.add(1);
                let all: Function = &|u| (0..20).try_fold(u[0].clone(), step).sum(..);
                if is_mapped { vmap(all, &given[..1], 0, 0).sum(..) } else { all(given) }
            };
            let slopes = Tensor::eval_all(grad(loss, &inputs)?)?;
            // The pool has kept all that was ever live at once.
            Result::<_>::Ok((numbers(&slopes[1])?, gpu.stats().bytes_allocated))
        };
        let ((want, plain), (got, recomputed)) = (run(false)?, run(true)?);
        assert!(agree(&got, &want, DType::F32) && want[0] != 0.0, "{got:?} {want:?}");
        assert!(recomputed < plain / 4, "{recomputed} bytes beside {plain}, mapped: {is_mapped}");
    }
    Ok(())
}

#[test]
fn the_function_runs_once_and_its_draws_and_branches_hold() -> Result<()> {
    let (calls, mut rng) = (Cell::new(0), Rng::new(gpu(), 5));
    let noisy = |x: &[Tensor]| {
        calls.set(calls.get() + 1);
        let sign = if x[0].sum(..).to_scalar::<f32>()? > 0.0 { 1 } else { -1 };
        Ok((x[0].mul(rng.random(2, DType::F32)).mul(sign)?, x[0].argmax(0)?))
    };
    let (value, slopes) = value_and_grad(|x| checkpoint(noisy, x)?.0.sum(..), &[vector([1.0_f32, 1.0])])?;
    let drawn = numbers(&Rng::new(gpu(), 5).random(2, DType::F32)?)?;
    assert_eq!((numbers(&slopes[0])?, calls.get()), (drawn.clone(), 1));
    assert!(agree(&numbers(&value)?, &[drawn[0] + drawn[1]], DType::F32));
    Ok(())
}
