//! Gradients keep their digits where their values do: at saturation, at extreme scales and under a large mean.

use wgtensor::prelude::*;
use wgtensor::{Result, grad, value_and_grad};

use crate::support::common::gpu;

type Function = fn(&Tensor) -> Result<Tensor>;

pub fn floats(values: &[f64]) -> Tensor {
    Tensor::from_slice(gpu(), &Vec::from_iter(values.iter().map(|&value| value as f32)), [values.len()]).unwrap()
}

/// The gradient of the sum of `f`, that of its sum, and so on.
pub fn derivative(order: usize, x: &Tensor, f: &dyn Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    if order == 0 { f(x) } else { Ok(grad(|x| derivative(order - 1, &x[0], f).sum(..), &[x])?.remove(0)) }
}

/// Each element is within 2e-5 of what is wanted, or of `floor` if that is more.
#[track_caller]
pub fn assert_near(got: Result<Tensor>, wanted: &[f64], floor: f64) {
    let got: Vec<f32> = got.cast(DType::F32).to_vec().unwrap();
    let is_near = |(&got, wanted): (&f32, &f64)| (f64::from(got) - wanted).abs() <= 2e-5 * wanted.abs().max(floor);
    assert!(got.len() == wanted.len() && got.iter().zip(wanted).all(is_near), "{got:?} is not {wanted:?}");
}

#[test]
fn elementwise_rules_neither_cancel_nor_leave_the_range() {
    let tail = (-20.0_f64).exp();
    let rows: [(usize, Function, f64, f64); 16] = [
        (1, Tensor::sigmoid, 20.0, tail),
        (1, Tensor::tanh, -10.0, 4.0 * tail),
        (2, Tensor::tanh, 1e-20, -2e-20),
        (1, |x| Tensor::complex(0, x).tan().imag(), 10.0, 4.0 * tail),
        (1, Tensor::gelu, -8.0, -3.979_607_3e-14),
        (2, Tensor::silu, 20.0, -18.0 * tail),
        (2, Tensor::asin, 1e-20, 1e-20),
        (2, |x| x.hypot(1), 1e5, 1e-15),
        (1, |x| x.atan().mul(1e30), 1e30, 1e-30),
        (1, |x| Tensor::complex(x, 0).asinh().real(), 1e30, 1e-30),
        (1, |x| x.recip().log(), 1e-30, -1e30),
        (1, |x| x.ones_like().div(x).log(), 1e30, -1e-30),
        (1, |x| x.rsqrt().log(), 1e-30, -5e29),
        (1, |x| x.pow(-1.25).log(), 1e-28, -1.25e28),
        (1, |x| x.atan2(1e10).mul(1e30), 1e30, 1e-20),
        (1, |x| x.pad([(0, 1)], 1e30).vector_norm(0.5, ..), 1e-30, 1e30),
    ];
    for (order, f, at, wanted) in rows {
        assert_near(derivative(order, &floats(&[at]), &f), &[wanted], 0.0);
    }
}

#[test]
fn a_dominant_logit_keeps_its_gradient() {
    let (logits, tail) = (floats(&[1e6 + 20.0, 1e6]), (-20.0_f64).exp());
    let rows: [Function; 4] = [
        |x| x.softmax(0).slice(s![0]),
        |x| x.log_softmax(0).slice(s![0]),
        |x| x.cross_entropy(&x.argmax(0)?, CrossEntropy::default()).neg(),
        |x| x.cross_entropy(floats(&[1.0, 0.0]), CrossEntropy::default()).neg(),
    ];
    for f in rows {
        assert_near(derivative(1, &logits, &f), &[tail, -tail], 0.0);
    }
    assert_near(derivative(1, &floats(&[1e7, 1e7]), &|x| x.logsumexp(0)), &[0.5, 0.5], 0.0);
    let narrow = floats(&[300.0, 300.0]).cast(DType::BF16).unwrap();
    assert_near(derivative(1, &narrow, &|x| x.logsumexp(0)), &[0.5, 0.5], 0.0);
}

#[test]
fn norms_and_spreads_hold_at_any_scale_and_mean() -> Result<()> {
    const SHAPE: [f64; 3] = [0.0, 1.0, 3.0];
    let (single, double) = (DType::F32, DType::F64);
    let cases =
        [(single, 1e30, 0.0), (single, 1e-30, 0.0), (single, 1.0, 1e7), (double, 1e200, 0.0), (double, 1.0, 1e15)];
    for (dtype, scale, mean) in cases {
        let x = Tensor::from_slice(gpu(), &SHAPE.map(|each| each * scale + mean), [3]).cast(dtype)?;
        let slopes = derivative(1, &x, &|x| x.layer_norm(0, 0.0).slice(s![0])).mul(scale);
        assert_near(slopes, &[2.0, -3.0, 1.0].map(|each| each / 7.0 * 3.0 / 14.0_f64.sqrt()), 0.0);
        if mean == 0.0 && dtype == single {
            let slopes = derivative(1, &x, &|x| x.rms_norm(0, 0.0).slice(s![1])).mul(scale);
            assert_near(slopes, &[0.0, 0.9, -0.3].map(|each| each * 0.3_f64.sqrt()), 0.1);
        }
    }
    let (x, deviations) = (floats(&SHAPE.map(|each| each + 1e7)), [-4.0, -1.0, 5.0]);
    assert_near(derivative(1, &x, &|x| x.var(0, 0)), &deviations.map(|each| each * 2.0 / 9.0), 0.0);
    assert_near(derivative(1, &x, &|x| x.std(0, 0)), &deviations.map(|each| each / 3.0 / 14.0_f64.sqrt()), 0.0);
    // Equal values leave only epsilon, however large they are.
    assert_near(
        derivative(1, &floats(&[1e30; 3]), &|x| x.layer_norm(0, 1.0 / 9.0).slice(s![0])),
        &[2.0, -1.0, -1.0],
        0.0,
    );
    Ok(())
}

#[test]
fn a_product_of_the_other_factors_stays_in_range() {
    let (both_ways, tiny) = (floats(&[1e30, 1e30, 1e-30, 1e-30]), floats(&[1e-30, 1e-30]));
    assert_near(derivative(1, &both_ways, &|x| x.prod(0)), &[1e-30, 1e-30, 1e30, 1e30], 0.0);
    assert_near(derivative(1, &both_ways, &|x| x.cumprod(0).slice(s![3])), &[1e-30, 1e-30, 1e30, 1e30], 0.0);
    assert_near(derivative(1, &tiny, &|x| x.prod(0)), &[1e-30, 1e-30], 0.0);
    assert_near(derivative(1, &tiny, &|x| x.cumprod(0)), &[1.0, 1e-30], 0.0);
}

#[test]
fn an_impossible_class_of_no_weight_adds_nothing() -> Result<()> {
    let (never, half) = (f64::NEG_INFINITY, std::f64::consts::LN_2);
    let logits = floats(&[0.0, never, 0.0, never, never, never]).reshape([2, 3])?;
    let (weights, sum) = (floats(&[1.0, 0.0, 1.0]), || CrossEntropy::default().reduction(Reduction::Sum));
    let classes = |classes: [i32; 2]| Tensor::from_slice(gpu(), &classes, [2]);
    let cases = [
        (floats(&[1.0, 0.0, 0.0, 0.0, 0.0, 0.0]).reshape([2, 3])?, sum(), half, 0.5),
        (floats(&[1.0, 1.0, 0.0, 0.0, 1.0, 0.0]).reshape([2, 3])?, sum().weight(&weights), half, 0.5),
        (classes([0, 1])?, sum().weight(&weights), half, 0.5),
        (classes([0, -100])?, sum().weight(&weights).label_smoothing(0.75), 0.75 * half, 0.125),
        (classes([1, -100])?, sum().weight(&weights).label_smoothing(0.75), 0.5 * half, 0.0),
    ];
    for (target, options, loss, slope) in cases {
        let (value, mut slopes) = value_and_grad(|x| x[0].cross_entropy(&target, options), &[&logits])?;
        assert_near(Ok(value), &[loss], 0.0);
        assert_near(Ok(slopes.remove(0)), &[-slope, 0.0, slope, 0.0, 0.0, 0.0], 0.1);
    }
    Ok(())
}

#[test]
fn attention_keeps_its_slopes_where_one_key_has_nearly_all_the_weight() -> Result<()> {
    let mut rng = wgtensor::Rng::new(gpu(), 1);
    let mut normal = |shape: [usize; 2]| rng.standard_normal(shape, DType::F32);
    let (rows, len) = (70, 130);
    // Query `i` leads with key `i`, by scores from 5 to 60.
    let leads = Tensor::linspace(gpu(), 5, 60, rows, DType::F32).unsqueeze(1)?;
    let mask = Tensor::shifted_eye(gpu(), rows, len, 0, DType::F32).mul(leads)?;
    let (inputs, g) = ([normal([rows, 20])?, normal([len, 20])?, normal([len, 20])?], normal([rows, 20])?);
    let loss = |x: &[Tensor], mask: &Tensor| {
        x[0].scaled_dot_product_attention(&x[1], &x[2], Attention::default().mask(mask)).mul(&g).sum(..)
    };
    let composed =
        |x: &[Tensor]| math!((x[0].matmul(x[1].t()) / 20_f64.sqrt() + mask).softmax(-1).matmul(&x[2]) * g).sum(..);
    let expected = grad(composed, &inputs)?;
    // A learned mask takes plain products in place of the kernels.
    let with_mask = [&inputs[..], std::slice::from_ref(&mask)].concat();
    for got in [grad(|x| loss(x, &mask), &inputs)?, grad(|x| loss(x, &x[3]), &with_mask)?] {
        let size = expected[0].abs().max(keepdims(-1))?;
        wgtensor::assert_close!(got[0].div(&size), expected[0].div(&size), atol = 1e-4);
    }
    // One query alone, so that no other's slopes hide those of its keys.
    let (one, mask) = ([inputs[0].slice(s![..1])?, inputs[1].clone(), inputs[2].clone()], mask.slice(s![40..41])?);
    let slope = &grad(|x| loss(x, &mask), &one)?[1];
    let size = slope.abs().max(..)?;
    wgtensor::assert_close!(slope.sum(0).div(size), slope.sum(0).zeros_like(), atol = 1e-4);
    Ok(())
}
