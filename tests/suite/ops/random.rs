//! What `Rng` promises beyond the formulas that the conformance cases check: known values, fusion, picks and errors.

use wgtensor::DType::{C64, F16, F32, F64, I8, I32, I64, U8, U64};
use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Rng};

use crate::support::common::{fresh_gpu, gpu, seed};
use crate::support::literals::{assert_holds, assert_refused, vector};

/// No release may change these. The floats are from NumPy's `Generator(Philox(key=42))`.
#[test]
fn known_values() -> Result<()> {
    let mut rng = Rng::new(gpu(), 42);
    assert_holds(rng.random([8], F32).narrow(0, 5, 3), [0.86766076, 0.47187984, 0.39458144_f32]);
    assert_holds(
        rng.random([4], F64),
        [0.36812845090913937, 0.4344462539595917, 0.1946354913878905, 0.06224821089808552],
    );
    assert_holds(rng.uniform(-2, 5, [2], F64), [4.13758577212466, 3.3692659371385574]);
    assert_holds(rng.integers(-50, 50, [4], I64), [-44, 5, 22, -11_i64]);
    assert_holds(rng.integers(0, 3_i64 << 61, [2], I64), [5832908046315385835, 4929370583803212141_i64]);
    _ = rng.spawn().random([1], F64)?;
    assert_holds(rng.spawn().random([2], F64), [0.3701795252207304, 0.21224725652582732]);

    let (mut rng, ends) = (Rng::new(gpu(), 7), vector([100, 1000]));
    assert_holds(rng.integers(0, &ends, [2], I32), [87, 295]);
    assert_holds(rng.integers(0, &ends, [2], I64), [69, 620_i64]);
    assert_holds(rng.uniform(0.1, 0.7, [2], F32), [0.31363833, 0.108464584_f32]);
    assert_holds(rng.uniform(-0.1, 0.7, [2], F16).cast(F32), [0.06439209, 0.2536621_f32]);
    Ok(())
}

#[test]
fn draws_that_feed_a_reduction_are_not_stored() -> Result<()> {
    let gpu = fresh_gpu();
    let (len, mut rng) = (1 << 18, Rng::new(&gpu, seed()));
    let (x, y) = (rng.random([len], F32)?, rng.uniform(-1, 1, [len], F32)?);
    let pi = x.square().add(y.square()).lt(1).mean(..).mul(4).to_scalar::<f32>()?;
    let variance = rng.normal(0, 3, [len], F32).square().mean(..).to_scalar::<f32>()?;
    let mean = rng.random([len], F64).mean(..).to_scalar::<f64>()?;
    assert!(rng.uniform(-1, 1, [len], F16).cast(F32).mean(..).to_scalar::<f32>()?.abs() < 0.01);
    assert!((pi - std::f32::consts::PI).abs() < 0.02 && (variance - 9.0).abs() < 0.2 && (mean - 0.5).abs() < 0.004);
    assert!(gpu.stats().bytes_moved < len as u64 / 2, "{:?}", gpu.stats());
    Ok(())
}

#[test]
fn a_narrow_uniform_draw_has_a_gradient_by_its_bounds() -> Result<()> {
    let total = |low: &[Tensor]| Rng::new(gpu(), 0).uniform(&low[0], &low[0] + 1, [8], F16).cast(F32).sum(..);
    let slopes = wgtensor::grad(total, &[vector([2.0_f32])])?;
    assert!((slopes[0].to_vec::<f32>()?[0] - 8.0).abs() < 0.02);
    Ok(())
}

#[test]
fn new_seeds_counters_and_sizes_reuse_a_pipeline() -> Result<()> {
    let gpu = fresh_gpu();
    for (seed, shape) in [(1, [3, 5]), (-1, [1000, 1]), (1_i64 << 40, [17, 1024])] {
        let mut rng = Rng::new(&gpu, seed);
        _ = rng.random(shape, F32).eval().and(rng.random(shape, F32).eval())?;
    }
    assert_eq!((gpu.stats().pipelines, gpu.stats().dispatches), (1, 6));
    Ok(())
}

/// Each index is drawn as often as its weight says, to six standard deviations: so never for 0.
#[track_caller]
fn assert_frequencies(indices: &[i64], weights: &[f64]) {
    let total: f64 = weights.iter().sum();
    for (index, weight) in (0..).zip(weights) {
        let expected = indices.len() as f64 * weight / total;
        let count = indices.iter().filter(|&&drawn| drawn == index).count() as f64;
        assert!((count - expected).abs() <= 6.0 * expected.sqrt(), "{index} came {count} times, not {expected}");
    }
}

#[test]
fn picks_follow_their_weights() -> Result<()> {
    let (mut rng, weights) = (Rng::new(gpu(), seed()), [0.0, 1.0, 0.0, 2.0, 5.0, 0.0]);
    let items = Tensor::arange(gpu(), 0..6, I64)?;
    // Their sum overflows.
    let huge = vector(weights.map(|weight| weight * 3e307));
    assert_frequencies(&rng.choice(&items, [20_000], true, Some(&huge)).to_vec()?, &weights);
    assert_frequencies(&rng.choice(&items, [20_000], true, None).to_vec()?, &[1.0; 6]);
    let logits = vector(weights.map(|weight| weight.ln() as f32)).broadcast_to([20_000, 6])?;
    assert_frequencies(&rng.categorical(&logits, -1).to_vec()?, &weights);
    // Noise that was added to these would be rounded away.
    let large = Tensor::full(gpu(), [20_000, 6], 1e30, F32)?;
    assert_frequencies(&rng.categorical(&large, -1).to_vec()?, &[1.0; 6]);
    Ok(())
}

#[test]
fn picks_without_replacement_differ() -> Result<()> {
    let (mut rng, items) = (Rng::new(gpu(), seed()), Tensor::arange(gpu(), 0..6, I64)?);
    let (weights, mut firsts) = ([0.0, 1.0, 0.0, 1.0, 18.0, 0.0], Vec::new());
    for _ in 0..200 {
        let mut picked = rng.choice(&items, [3], false, Some(&vector(weights))).to_vec::<i64>()?;
        firsts.push(picked[0]);
        picked.sort_unstable();
        assert_eq!(picked, [1, 3, 4]);
    }
    assert_frequencies(&firsts, &weights);
    let mut all = rng.choice(&items, [2, 3], false, None).to_vec::<i64>()?;
    all.sort_unstable();
    assert_eq!(all, [0, 1, 2, 3, 4, 5]);
    Ok(())
}

#[test]
fn bounds_can_be_tensors() -> Result<()> {
    let mut rng = Rng::new(gpu(), seed());
    let drawn = rng.integers(vector([-128, 126]), vector([-125, 128]), [3000, 2], I8).cast(I64)?;
    assert_frequencies(&drawn.slice(s![.., 0]).add(128).to_vec()?, &[1.0; 3]);
    assert_frequencies(&drawn.slice(s![.., 1]).sub(126).to_vec()?, &[1.0; 2]);
    for (low, high) in [([0, 5], [1, 5]), ([0, 0], [1, 129]), ([-129, 0], [1, 1])] {
        let drawn = rng.integers(vector(low), vector(high), [3000, 2], I8).cast(I64);
        assert_refused(drawn.to_bytes(), ErrorKind::Value, &["integers: ", "i8"]);
    }
    Ok(())
}

#[test]
fn bad_weights_are_an_error_when_read() -> Result<()> {
    let (mut rng, items) = (Rng::new(gpu(), 0), Tensor::arange(gpu(), 0..3, I64)?);
    for weights in [[0.0; 3], [1.0, -0.5, 1.0], [1.0, f64::NAN, 1.0], [f64::INFINITY, 1.0, 1.0]] {
        for replace in [true, false] {
            let drawn = rng.choice(&items, [3], replace, Some(&vector(weights)));
            assert_refused(drawn.to_bytes(), ErrorKind::Value, &["choice: ", "a weight is"]);
        }
    }
    let drawn = rng.choice(&items, [3], false, Some(&vector([1.0, 0.0, 1.0])));
    assert_refused(drawn.to_bytes(), ErrorKind::Value, &["choice: ", "fewer than 3"]);
    Ok(())
}

#[test]
fn mistakes_name_the_draw_and_leave_the_generator_alone() -> Result<()> {
    let (mut rng, pair) = (Rng::new(gpu(), 0), vector([1.0_f32, 2.0]));
    assert_refused(rng.random([2], I32), ErrorKind::DType, &["random: ", "i32"]);
    assert_refused(rng.standard_normal([2], C64), ErrorKind::DType, &["standard_normal: ", "c64"]);
    assert_refused(rng.random([1 << 20, 1 << 20], F32), ErrorKind::TooLarge, &["random: "]);
    assert_refused(rng.uniform(2, 1, [2], F32), ErrorKind::Value, &["uniform: ", "2.0 to 1.0"]);
    assert_refused(rng.uniform(-3e38, 3e38, [2], F32), ErrorKind::Value, &["uniform: ", "f32"]);
    assert_refused(rng.uniform(&pair, 1e6, [2], F16), ErrorKind::Value, &["uniform: ", "1000000", "f16"]);
    assert_refused(rng.normal(&pair, 1, [3], F16), ErrorKind::Shape, &["normal: ", "[2]", "[3]"]);
    let mixed = vector([0.5_f32, -1.0]);
    for (op, drawn) in [
        ("normal: ", rng.clone().normal(0, &mixed, [3, 2], F32)),
        ("exponential: ", rng.clone().exponential(&mixed, [2], F32)),
        ("bernoulli: ", rng.clone().bernoulli(&mixed, [2])),
        ("uniform: ", rng.clone().uniform(0, &mixed, [2], F32)),
    ] {
        assert_refused(drawn?.to_bytes(), ErrorKind::Value, &[op]);
    }
    assert_refused(rng.normal(0, -1, [3], F32), ErrorKind::Value, &["normal: ", "-1"]);
    assert_refused(rng.normal(pair.reshape(3), 1, [3], F32), ErrorKind::Shape, &["reshape: "]);
    assert_refused(rng.exponential(pair.cast(C64), [2], F32), ErrorKind::DType, &["exponential: ", "complex"]);
    assert_refused(rng.bernoulli(f64::NAN, [2]), ErrorKind::Value, &["bernoulli: ", "NaN"]);
    assert_refused(rng.integers(3, 3, [2], I32), ErrorKind::Value, &["integers: ", "3 to below 3"]);
    assert_refused(rng.integers(0, 257, [2], U8), ErrorKind::Value, &["integers: ", "257", "u8"]);
    assert_refused(rng.integers(-1, 1, [2], U64), ErrorKind::Value, &["integers: ", "-1", "u64"]);
    assert_refused(rng.integers(0, 2.5, [2], I32), ErrorKind::DType, &["integers: "]);
    assert_refused(rng.categorical(&pair.narrow(0, 0, 0)?, 0), ErrorKind::Shape, &["categorical: ", "[0]"]);
    assert_refused(rng.choice(&pair, [3], false, None), ErrorKind::Value, &["choice: ", "3", "2"]);
    assert_refused(rng.choice(&pair, [3], true, Some(&vector([1]))), ErrorKind::Shape, &["choice: ", "[1]"]);
    let elsewhere = Tensor::ones(&fresh_gpu(), [2], F32)?;
    assert_refused(rng.categorical(&elsewhere, 0), ErrorKind::DeviceMismatch, &["categorical: "]);
    assert_eq!(rng.random([4], F64).to_vec::<f64>()?, Rng::new(gpu(), 0).random([4], F64).to_vec::<f64>()?);
    Ok(())
}
