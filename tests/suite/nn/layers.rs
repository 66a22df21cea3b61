//! The layers that are composed of other ops, and what convolutions and `rope` cost. The values of those are among the conformance cases.

use std::f32::consts::SQRT_2;

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, half};

use crate::engine::programs::cost;
use crate::support::common::{fresh_gpu, gpu};
use crate::support::literals::{assert_holds, assert_near, assert_refused, vector};

const NAN: f32 = f32::NAN;
const INFINITY: f32 = f32::INFINITY;

fn signal<const N: usize>(values: [f32; N]) -> Result<Tensor> {
    vector(values).reshape([1, 1, N])
}

#[test]
fn a_convolution_stores_only_its_result_and_takes_its_epilogue() -> Result<()> {
    let gpu = fresh_gpu();
    let x = Tensor::ones(&gpu, [2, 3, 32, 32], DType::F32).eval()?;
    for (shape, groups) in [([6, 3, 5, 5], 1), ([6, 1, 5, 5], 3)] {
        let [w, b] = [&shape[..], &[6]].map(|shape| Tensor::ones(&gpu, shape, DType::F32).eval());
        let (w, b, before) = (w?, b?, gpu.stats());
        let y = x.conv2d(&w, Some(&b), Conv::default().same_padding().groups(groups)).relu()?;
        _ = y.eval()?;
        let (after, least) = (gpu.stats(), 4 * (x.len() + y.len()) as u64);
        // A software adapter first reorders the weights.
        assert!(after.dispatches - before.dispatches <= 2);
        assert!((least..least * 11 / 10).contains(&(after.bytes_moved - before.bytes_moved)));
        assert_eq!(y.slice(s![1, 5, 0, 1]).to_scalar::<f32>()?, 1.0 + 12.0 * shape[1] as f32);
    }
    Ok(())
}

#[test]
fn empty_operands_leave_the_bias_or_nothing() -> Result<()> {
    let ones = |shape: [usize; 3]| Tensor::ones(gpu(), shape, DType::F32);
    let (bias, plain) = (vector([7.0_f32]), Conv::default());
    assert_holds(ones([1, 0, 3]).conv1d(&ones([1, 0, 2])?, Some(&bias), plain.clone()), [7.0_f32; 2]);
    assert_eq!(ones([0, 2, 3]).conv1d(&ones([5, 2, 2])?, None, plain).shape()?, [0, 5, 2]);
    assert_eq!(ones([0, 2, 5]).avg_pool1d(2, Pool::default()).eval().shape()?, [0, 2, 2]);
    assert_eq!(ones([0, 2, 5]).interpolate(Interpolate::default().size(3)).shape()?, [0, 2, 3]);
    assert_eq!(ones([0, 2, 5]).group_norm(2, None, None, 1e-5).eval().shape()?, [0, 2, 5]);
    Ok(())
}

#[test]
fn nan_wins_a_pool_and_padding_never_does() {
    let x = signal([-3.0, -2.0, NAN, 1.0, -5.0, -INFINITY, -INFINITY]);
    assert_holds(x.max_pool1d(2, Pool::default().padding(1)), [-3.0, NAN, 1.0, -INFINITY]);
    assert_holds(x.max_pool1d(2, Pool::default().ceil_mode(true)), [-2.0, NAN, -5.0, -INFINITY]);
    assert_holds(signal([1.0]).max_pool1d(2, Pool::default().padding(1).dilation(2)), [-INFINITY]);
    let without_infinity = signal([-3.0, -2.0]).cast(DType::F8E4M3);
    assert_holds(without_infinity.max_pool1d(2, Pool::default().padding(1)).cast(DType::F32), [-3.0_f32, -2.0]);
}

#[test]
fn a_maximum_keeps_ints_and_bools() {
    let pooled = |x: Tensor| x.unsqueeze(0).max_pool1d(2, Pool::default().padding(1));
    assert_holds(pooled(vector([i64::MIN, -1 << 60, (-1 << 60) + 1])), [i64::MIN, (-1 << 60) + 1]);
    assert_holds(pooled(vector([false, true, false])), [false, true]);
}

#[test]
fn a_pool_pads_narrow_floats_at_their_own_width() -> Result<()> {
    let gpu = fresh_gpu();
    let x = Tensor::from_slice(&gpu, &[60_000.0_f32; 1022], [1, 1022]).cast(DType::F16).eval()?;
    for pool in [Tensor::max_pool1d, Tensor::avg_pool1d] {
        let pooled = || pool(&x, 3, Pool::default().stride(1).padding(1));
        let stored = || {
            let y = pooled()?;
            y.eval()
        };
        assert_eq!(cost(&gpu, stored)?, [2, 2 * (1022 + 1024 + (3 + 1) * 1022)]);
        assert_eq!(pooled().slice(s![0, 1]).cast(DType::F32).to_scalar::<f32>()?, 60_000.0);
    }
    Ok(())
}

#[test]
fn an_average_counts_the_padding_but_nothing_past_it() {
    let (x, options) = (signal([3.0, 6.0, 9.0, 12.0]), Pool::default().stride(2).padding(1).ceil_mode(true));
    assert_holds(x.avg_pool1d(3, options.clone()), [3.0_f32, 9.0, 6.0]);
    assert_holds(x.avg_pool1d(3, options.count_include_pad(false)), [4.5_f32, 9.0, 12.0]);
    let large = Tensor::arange(gpu(), 0..30, DType::F32).reshape([1, 5, 6]);
    assert_holds(large.avg_pool2d(5, Pool::default().stride(1)), [14.0_f32, 15.0]);
    assert_holds(large.adaptive_avg_pool2d([1, 2]), [13.0_f32, 16.0]);
    assert_holds(signal([1.0, 3.0, INFINITY, 5.0, 7.0]).adaptive_avg_pool2d([1, 3]), [2.0, INFINITY, 6.0]);
}

#[test]
fn each_mode_interpolates() {
    let (x, to) = (signal([0.0, 8.0, 16.0, 0.0]), |size: usize, mode| Interpolate::default().size(size).mode(mode));
    assert_holds(x.cast(DType::U8).interpolate(to(3, Interpolation::Nearest)), [0_u8, 8, 16]);
    assert_holds(x.interpolate(to(2, Interpolation::NearestExact)), [8.0_f32, 0.0]);
    assert_near(x.interpolate(to(2, Interpolation::Linear)), [4.0, 8.0]);
    assert_near(x.interpolate(to(3, Interpolation::Linear).align_corners(true)), [0.0, 12.0, 0.0]);
    assert_near(x.interpolate(to(2, Interpolation::Linear).antialias(true)), [40.0 / 7.0, 8.0]);
    assert_near(x.interpolate(to(2, Interpolation::Cubic)), [3.25, 8.75]);
}

#[test]
fn a_scale_factor_that_keeps_the_size_still_moves_the_nearest_element() {
    let (x, by) = (signal([0.0, 1.0, 2.0, 3.0, 4.0]), Interpolate::default().scale_factor(1.1));
    assert_holds(x.interpolate(by.clone()), [0.0_f32, 0.0, 1.0, 2.0, 3.0]);
    assert_holds(x.interpolate(by.recompute_scale_factor(true)), [0.0_f32, 1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_norm_rounds_narrow_floats_after_its_weight_and_bias() -> Result<()> {
    // Both norms of these are the root of 2, which bf16 rounds to the bias.
    let x = vector([1.0_f32, 0.0, 0.0, -1.0]).cast(DType::BF16)?;
    let first = |y: Result<Tensor>| y.slice(s![0]).cast(DType::F32);
    let shifted = x.layer_norm_with([4], None, Some(&vector([-1.414_062_5_f32])), 0.0);
    assert_holds(first(shifted), [half::bf16::from_f32(SQRT_2 - 1.414_062_5).to_f32()]);
    assert_holds(first(x.rms_norm_with([4], Some(&vector([1.002_7_f32])), 0.0)), [1.421_875_f32]);
    Ok(())
}

#[test]
fn group_norm_scales_each_channel() {
    let (weight, bias) = (vector([1.0_f32, 2.0, 3.0, 4.0]), vector([0.0_f32, 0.0, 0.0, 10.0]));
    let channels_last = vector([1.0_f32, 1.0, 9.0, 5.0, 3.0, 3.0, 9.0, 5.0]).reshape([1, 2, 4]).transpose(1, 2);
    let want = [-1.0, 1.0, -2.0, 2.0, 3.0, 3.0, 6.0, 6.0];
    assert_near(channels_last.group_norm(2, Some(&weight), Some(&bias), 0.0), want);
}

#[test]
fn cross_entropy_keeps_small_losses_and_ignores_what_it_is_told() {
    let logits = vector([1000.0, 980.0, NAN, NAN, 0.0, -INFINITY, 0.0, -INFINITY]).reshape([4, 2]);
    let each = logits.cross_entropy(vector([0, -100, 0, 1]), CrossEntropy::default().reduction(Reduction::None));
    assert_near(each.slice(s![..1]), [(-20.0_f64).exp().ln_1p()]);
    assert_holds(each.slice(s![1..]), [0.0, 0.0, INFINITY]);
    assert_holds(logits.cross_entropy(vector([-100; 4]), CrossEntropy::default()), [NAN]);
    let error = logits.cross_entropy(vector([0, -1, 0, 1]), CrossEntropy::default()).to_vec::<f32>();
    assert_refused(error, ErrorKind::Index, &["cross_entropy: class -1 ", "2 classes"]);
}

#[test]
fn cross_entropy_weighs_and_smooths() {
    let logits = vector([1.0_f32, 3.0, 1.0, 1.0]).log().reshape([2, 2]);
    let options = CrossEntropy::default().weight(&vector([1.0_f32, 2.0])).label_smoothing(0.5);
    let total = 0.25 * 4.0_f64.ln() + 1.5 * (4.0_f64 / 3.0).ln() + 1.25 * 2.0_f64.ln();
    assert_near(logits.cross_entropy(vector([1, 0]), options.clone()), [total / 3.0]);
    let probabilities = vector([0.0_f32, 1.0, 1.0, 0.0]).reshape([2, 2]).unwrap();
    assert_near(logits.cross_entropy(&probabilities, options), [total / 2.0]);
}

#[test]
fn a_step_of_decoding_fuses_rope_and_uploads_and_compiles_nothing() -> Result<()> {
    let gpu = fresh_gpu();
    let keys = Tensor::ones(&gpu, [3, 1, 64], DType::BF16).eval()?;
    let mut cache = Tensor::zeros(&gpu, [3, 8, 64], DType::BF16).eval()?;
    for position in 0..5 {
        let before = gpu.stats();
        let turned = keys.rope(&Tensor::arange(&gpu, position..position + 1, DType::I32)?, Rope::default())?;
        let uploaded = gpu.stats().bytes_live > before.bytes_live;
        cache = cache.slice_assign(s![.., position..position + 1], turned)?;
        _ = cache.eval()?;
        let after = gpu.stats();
        if position > 1 {
            assert_eq!((after.dispatches - before.dispatches, after.pipelines), (1, before.pipelines));
            assert!(!uploaded);
        }
    }
    Ok(())
}

#[test]
fn mistakes_are_named() {
    use ErrorKind::{Limit, Shape, TooLarge, Value};
    let (x, pool, resize) = (signal([1.0, 2.0]), Pool::default, Interpolate::default);
    assert_refused(x.max_pool1d(3, pool()), Shape, &["max_pool1d: ", "[1, 1, 2]"]);
    assert_refused(x.max_pool2d(0, pool()), Value, &["max_pool2d: ", "kernel size [0]"]);
    assert_refused(x.max_pool1d(i32::MAX, pool().padding(i32::MAX / 2)), Limit, &["max_pool1d: "]);
    assert_refused(x.avg_pool1d(2, pool().padding(2)), Value, &["avg_pool1d: ", "padding 2"]);
    assert_refused(x.avg_pool2d(1, pool().dilation(2)), Value, &["avg_pool2d: ", "dilation [2]"]);
    assert_refused(x.adaptive_avg_pool2d(-1), Value, &["adaptive_avg_pool2d: ", "[-1]"]);
    assert_refused(x.interpolate(resize()), Value, &["interpolate: ", "size or a scale factor"]);
    assert_refused(x.interpolate(resize().scale_factor(f64::NAN)), Value, &["interpolate: ", "NaN"]);
    assert_refused(x.interpolate(resize().size(3).antialias(true)), Value, &["interpolate: ", "nearest"]);
    assert_refused(x.interpolate(resize().size(i32::MAX)), TooLarge, &["interpolate: "]);
    assert_refused(x.group_norm(2, None, None, 0.0), Shape, &["group_norm: ", "2 groups"]);
    assert_refused(x.cross_entropy(vector([0]), CrossEntropy::default()), Shape, &["cross_entropy: ", "[1, 2]"]);
}
