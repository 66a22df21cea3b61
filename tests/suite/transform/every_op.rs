//! Every op through `vmap` against a loop, and through `jvp` against `vjp`.

use wgtensor::prelude::*;
use wgtensor::{Result, jvp, vjp};
use wgtensor_conformance::{Level, Rng};

use super::{Examples, choices_of_axes};
use crate::support::common::{level_or, rng};
use crate::support::functions::{Check, all, dot, draw, elementwise, parts, tensor};

fn inputs(check: Check, rng: &mut Rng) -> Result<Vec<Tensor>> {
    check.shapes.iter().map(|shape| tensor(&draw(rng, shape, check.dtype), shape, check.dtype)).collect()
}

fn assert_all(mut holds: impl FnMut(usize, Check, &mut Rng) -> Result<bool>) {
    let mut failures = Vec::new();
    for (number, check) in all().into_iter().enumerate() {
        let outcome = holds(number, check, &mut rng(number as u64));
        if !matches!(outcome, Ok(true)) {
            failures.push(format!("{} in {}: {outcome:?}", check.text, check.dtype));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// At the full level, so are its gradients, whichever of the two transformations is outside.
#[test]
fn each_is_mapped_as_by_a_loop() {
    let (is_full, elementwise) = (level_or(Level::Broad) == Level::Full, elementwise().len());
    assert_all(|number, check, rng| {
        let each = vec![inputs(check, rng)?, inputs(check, rng)?];
        // Elementwise ops share one rule.
        let choices = if is_full || number >= elementwise { usize::MAX } else { 1 };
        choices_of_axes(check.shapes.len()).into_iter().take(choices).try_fold(true, |holds, axes| {
            let examples = Examples::new(each.clone(), axes)?;
            if check.text.contains("mask_select") {
                return Ok(examples.mapped(check.body).is_err_and(|error| error.op() == Some("mask_select")));
            }
            let mut slopes = (0..check.shapes.len()).filter(|_| is_full);
            let with_slope = |holds, at| Ok(examples.gradients_are_a_loops(check.body, at)? && holds);
            slopes.try_fold(examples.maps_as_a_loop(check.body)? && holds, with_slope)
        })
    });
}

#[test]
fn forward_mode_is_the_transpose_of_reverse_mode() {
    assert_all(|_, check, rng| {
        let (point, directions) = (inputs(check, rng)?, inputs(check, rng)?);
        let (result, change) = jvp(check.body, &point, &directions)?;
        let weights = draw(rng, result.shape(), result.dtype());
        let gradients = vjp(check.body, &point)?.1.apply(tensor(&weights, result.shape(), result.dtype())?)?;
        let each =
            Tensor::eval_all(gradients)?.into_iter().zip(directions).map(|(a, b)| Ok(dot(&parts(&a)?, &parts(&b)?)));
        let (forward, reverse) = (dot(&parts(&change)?, &weights), each.sum::<Result<f64>>()?);
        let is_alike = (change.shape(), change.dtype()) == (result.shape(), result.dtype());
        Ok(is_alike && (forward - reverse).abs() <= 1e-10 * (1.0 + reverse.abs()))
    });
}
