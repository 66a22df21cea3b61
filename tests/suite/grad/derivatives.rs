//! Every rule for gradients against finite differences in `f64` and `c128`.

use std::collections::BTreeSet;
use std::path::Path;

use wgtensor::Result;
use wgtensor::prelude::*;
use wgtensor_conformance::Rng;

use crate::support::common::rng;
use crate::support::functions::{Check, all, dot, draw, elementwise, parts, tensor};

/// The primitives without a rule of their own, and why.
const WITHOUT: [(&str, &str); 5] = [
    ("Rejection", "a draw refuses a gradient by what it passes to this"),
    ("Count Search", "they give only ints"),
    (
        "Tridiagonal Jacobi Schur Eigenvectors Elimination Condense Reflect SmallQr BlockedQr Balance BlockOffsets",
        "the op that they serve has the rule",
    ),
    (
        "AttendBackwards LAYER_NORM_GRADIENT RMS_NORM_GRADIENT",
        "a rule takes them only where no gradient is being taken",
    ),
    ("ARGMAX ARGMIN TwoResults", "they give only ints, or are made after the graph"),
];

const STEP: f64 = 1e-6;

/// For each input, the slope of a weighted sum of the result in a random direction: by the rules, and by differences.
fn slopes(check: Check, rng: &mut Rng) -> Result<Vec<[f64; 2]>> {
    let mut draw = |shape: &[usize], dtype: DType| draw(rng, shape, dtype);
    let values = Vec::from_iter(check.shapes.iter().map(|shape| draw(shape, check.dtype)));
    let inputs = values.iter().zip(check.shapes).map(|(parts, shape)| tensor(parts, shape, check.dtype));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let (result, pullback) = wgtensor::vjp(check.body, &inputs)?;
    let weights = draw(result.shape(), result.dtype());
    let gradients = pullback.apply(tensor(&weights, result.shape(), result.dtype())?)?;
    let along = |(at, gradient): (usize, &Tensor)| {
        assert_eq!((gradient.shape(), gradient.dtype()), (check.shapes[at], check.dtype), "{}", check.text);
        let direction = draw(check.shapes[at], check.dtype);
        let moved = |step: f64| {
            let (mut inputs, moved) = (inputs.clone(), values[at].iter().zip(&direction).map(|(x, d)| x + step * d));
            inputs[at] = tensor(&Vec::from_iter(moved), check.shapes[at], check.dtype)?;
            Result::<_>::Ok(dot(&parts(&(check.body)(&inputs)?)?, &weights))
        };
        Ok([dot(&parts(gradient)?, &direction), (moved(STEP)? - moved(-STEP)?) / (2.0 * STEP)])
    };
    Tensor::eval_all(gradients)?.iter().enumerate().map(along).collect()
}

/// The names that the source gives to reducers and to routines.
fn primitives(path: &Path, names: &mut BTreeSet<String>) {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().for_each(|entry| primitives(&entry.unwrap().path(), names));
    }
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let words = Vec::from_iter(line.split([' ', ':', ';']).filter(|word| !word.is_empty()));
        match words[..] {
            ["impl", "Routine", "for", name, "{"] => names.extend([name.to_owned()]),
            ["pub", "const", name, "Self", "=", ..] if path.ends_with("reducer.rs") => names.extend([name.to_owned()]),
            _ => {}
        }
    }
}

#[test]
fn every_primitive_has_a_rule_that_agrees_with_finite_differences() {
    let mut names = BTreeSet::new();
    primitives(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut names);
    let lists =
        all().into_iter().skip(elementwise().len()).map(|check| check.covers).chain(WITHOUT.map(|(names, _)| names));
    let covered = BTreeSet::from_iter(lists.flat_map(str::split_whitespace).map(str::to_owned));
    let strays = Vec::from_iter(names.symmetric_difference(&covered));
    assert!(strays.is_empty(), "these have neither a check nor a reason, or are no primitives: {strays:?}");

    let mut failures = Vec::new();
    for (stream, check) in (0..).zip(all()) {
        let agrees = |[ours, theirs]: &[f64; 2]| (ours - theirs).abs() <= 1e-6 * (1.0 + theirs.abs());
        match slopes(check, &mut rng(stream)) {
            Ok(slopes) if slopes.iter().all(agrees) => {}
            other => failures.push(format!("{} in {}: {other:?}", check.text, check.dtype)),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
