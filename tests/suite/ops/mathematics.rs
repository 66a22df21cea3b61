//! The functions that are composed of other ops: ranges, margins, polynomials, matrix functions and cosine transforms.

use std::f64::consts::{E, PI};

use wgtensor::DType::{C128, F32, F64, I32, U8};
use wgtensor::num_complex::{Complex64, c64};
use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Testing, Window};

use crate::support::common::{gpu, gpu_with};
use crate::support::literals::{assert_holds, assert_near, assert_refused, vector};

#[test]
fn rounding_to_decimals_is_exact_for_ints_and_never_overflows() {
    assert_holds(vector([15_i64, 25, -35, 26, (1 << 62) + 2]).round_to(-1), [20_i64, 20, -40, 30, (1 << 62) + 6]);
    assert_holds(vector([i8::MIN, 100]).round_to(-30), [0_i8, 0]);
    assert_holds(vector([1.25, 1e300, -0.0, -1e-30]).round_to(20), [1.25, 1e300, -0.0, -0.0]);
    assert_holds(vector([1.25, -1e300, f64::INFINITY]).round_to(-400), [0.0, -0.0, f64::INFINITY]);
    assert_holds(vector([c64(1.26, -0.14)]).round_to(1), [c64(1.3, -0.1)]);
}

#[test]
fn some_operands_have_no_say_in_the_dtype() {
    assert_holds(vector([1.0_f32, 0.0]).ldexp(vector([i64::MAX, 7])), [f32::INFINITY, 0.0]);
    assert_refused(vector([1.0_f32]).ldexp(0.5), ErrorKind::DType, &["ldexp: ", "0.5"]);
    assert_holds(vector([i8::MIN, -3]).bitwise_count(), [1_u8, 2]);
    assert_holds(vector([0.1_f32]).float_power(2), [f64::from(0.1_f32).powi(2)]);
    assert_holds(vector([c64(f64::NAN, f64::NEG_INFINITY)]).nan_to_num(1, 2, 3), [c64(1.0, 3.0)]);
}

#[test]
fn the_slope_of_sinc_keeps_its_digits_near_zero() -> Result<()> {
    let slopes = grad(|x| x[0].sinc().sum(..), &[vector([0.0, 1e-9])])?.remove(0);
    assert_near(Ok(slopes), [0.0, -PI * PI / 3e9]);
    Ok(())
}

#[test]
fn bits_are_packed_along_any_axis() -> Result<()> {
    let flags = Tensor::arange(gpu(), 0..18, I32).remainder(3).reshape([9, 2])?;
    assert_holds(flags.packbits(0, false), [0b0110_1101_u8, 0b1011_0110, 0b1000_0000, 0b1000_0000]);
    assert!(flags.packbits(0, true).unpackbits(0, true).narrow(0, 0, 9).eq(flags.ne(0)).all(..).to_scalar::<bool>()?);
    assert_eq!(Tensor::zeros(gpu(), [0, 3], U8).unpackbits(1, false).shape()?, [0, 24]);
    assert_refused(flags.unpackbits(0, false), ErrorKind::DType, &["unpackbits: ", "i32"]);
    Ok(())
}

#[test]
fn the_ends_of_a_range_may_be_tensors() {
    let (tiny, last) = (f64::from_bits(1), vector([f64::MAX, 2.0 * f64::from_bits(1), f64::INFINITY]));
    let values = Tensor::linspace(gpu(), vector([f64::MIN, 0.0, 1.0]), &last, 3, F64);
    assert_holds(values.slice(s![1]), [0.0, tiny, f64::INFINITY]);
    assert_holds(Tensor::logspace(gpu(), 0, 2, 3, vector([2, 3]), I32), [1, 1, 2, 3, 4, 9]);
    assert_near(Tensor::geomspace(gpu(), -1, 1, 3, C128), [-1.0, 0.0, 0.0, 1.0, 1.0, 0.0]);
    assert_refused(Tensor::geomspace(gpu(), 0, 1, 3, F64), ErrorKind::Value, &["geomspace: ", "0"]);
    assert_refused(Tensor::geomspace(gpu(), 1, vector([0]), 3, F64).to_bytes(), ErrorKind::Value, &["geomspace: "]);
}

#[test]
fn windows_are_symmetric() {
    assert_near(Tensor::window(gpu(), Window::Hamming, 4, F64), [0.08, 0.77, 0.77, 0.08]);
    assert_near(Tensor::window(gpu(), Window::Blackman, 5, F64), [0.0, 0.34, 1.0, 0.34, 0.0]);
    assert_near(Tensor::window(gpu(), Window::Kaiser(2.0), 3, F64).narrow(0, 0, 2), [1.0 / 2.279_585_302_336_067, 1.0]);
    assert_holds(Tensor::window(gpu(), Window::Kaiser(800.0), 3, F64), [0.0, 1.0, 0.0]);
    assert_holds(Tensor::window(gpu(), Window::Hann, 1, F32), [1.0_f32]);
}

#[test]
fn margins_are_computed() {
    let x = vector([1, 2, 6]);
    assert_holds(x.pad([(3, 5)], Pad::OddReflect), [-8, -4, 0, 1, 2, 6, 10, 11, 12, 16, 20]);
    assert_holds(x.pad([(4, 1)], Pad::OddSymmetric), [-4, -4, 0, 1, 1, 2, 6, 6]);
    assert_holds(x.pad([(2, 2)], Pad::LinearRamp((-4).into())), [-4, -2, 1, 2, 6, 1, -4]);
    assert_holds(x.pad([(1, 1)], Pad::Mean(2)), [2, 1, 2, 6, 4]);
    assert_holds(x.pad([(1, 0)], Pad::Median(usize::MAX)).pad([(0, 1)], Pad::Minimum(2)), [2, 1, 2, 6, 2]);
    assert_refused(x.pad([(1, 1)], Pad::Maximum(0)), ErrorKind::Shape, &["pad: "]);
}

#[test]
fn a_long_polynomial_takes_few_dispatches_and_overflows_only_where_a_term_does() -> Result<()> {
    let dry = gpu_with(Testing { dry_run: true, ..Testing::default() });
    let _ = Tensor::ones(&dry, 100_000, F32).eval().polyval(Tensor::ones(&dry, 5, F32).eval()).eval()?;
    assert!(dry.stats().dispatches < 40, "{:?}", dry.stats());

    let p = Tensor::zeros(gpu(), 300, F32).slice_assign(s![299 - 130], 2_f64.powi(-100))?;
    assert_holds(p.polyval(vector([2.0_f32, -2.0, 0.0])), [2_f32.powi(30), 2_f32.powi(30), 0.0]);
    Ok(())
}

#[test]
fn a_long_quotient_is_found_in_blocks() -> Result<()> {
    // 1 - t^700 is 1 - t times a sum of powers.
    let dividend = Tensor::zeros(gpu(), 701, F32).slice_assign(s![0], 1).slice_assign(s![-1], 2)?;
    let (quotient, rest) = dividend.polydiv(vector([1, -1]))?;
    assert_eq!((quotient.to_vec::<f32>()?, rest.to_vec::<f32>()?), (vec![1.0; 700], vec![3.0]));
    Ok(())
}

#[test]
fn the_roots_of_a_real_polynomial_are_real_or_conjugates() -> Result<()> {
    let p = vector([1.0, -1.0, -1.0, -15.0]);
    let roots = p.roots().to_vec::<Complex64>()?;
    assert_eq!((roots[0].im, roots[1]), (0.0, roots[2].conj()));
    assert_near(p.roots(), [3.0, 0.0, -1.0, 2.0, -1.0, -2.0]);
    assert_near(p.roots().poly().real(), [1.0, -1.0, -1.0, -15.0]);
    Ok(())
}

#[test]
fn the_exponential_keeps_slow_and_decayed_modes() -> Result<()> {
    let matrices = vector([-1e12, 1e12, 0.0, -1.0, 0.0, PI, -PI, 0.0, -50.0, 0.0, 0.0, -50.0]).reshape([3, 2, 2]);
    let results = matrices.expm()?;
    assert_near(results.slice(s![0]), [0.0, 1e12 / (1e12 - 1.0) / E, 0.0, 1.0 / E]);
    assert_near(results.slice(s![1]), [-1.0, 0.0, 0.0, -1.0]);
    assert!((results.slice(s![2, 0, 0]).to_scalar::<f64>()? / (-50_f64).exp() - 1.0).abs() < 1e-13);
    assert_refused(matrices.mul(1e3).expm().to_bytes(), ErrorKind::Limit, &["expm: ", "2^48"]);
    Ok(())
}

#[test]
fn a_singular_matrix_has_an_infinite_condition_number() {
    let matrices = vector([1.0_f32, 1.0, 1.0, 1.0, 2.0, 0.0, 0.0, 1.0, f32::NAN, 0.0, 0.0, 1.0]).reshape([3, 2, 2]);
    assert_holds(matrices.cond(MatrixNorm::One), [f32::INFINITY, 2.0, f32::NAN]);
}

#[test]
fn a_chain_of_matrices_takes_the_cheapest_order() -> Result<()> {
    // From the left or from the right, a product would have 2^40 elements.
    let column = Tensor::ones(gpu(), [1 << 20, 1], F32)?;
    assert_eq!(Tensor::multi_dot(&[&column, &column.t()?, &column, &column.t()?, &column]).shape()?, [1 << 20, 1]);
    assert_refused(Tensor::multi_dot(&[&column]), ErrorKind::Value, &["multi_dot: ", "two"]);
    Ok(())
}

#[test]
fn cosine_transforms_are_their_sums() -> Result<()> {
    let values = [0.5, -1.0, 2.0, 0.25, 3.0];
    let term = |kind: usize, j: f64, k: f64| match kind {
        1 => (PI * j * k / 4.0).cos() * if j % 4.0 == 0.0 { 1.0 } else { 2.0 },
        2 => 2.0 * (PI * (j + 0.5) * k / 5.0).cos(),
        3 => (PI * j * (k + 0.5) / 5.0).cos() * if j == 0.0 { 1.0 } else { 2.0 },
        _ => 2.0 * (PI * (j + 0.5) * (k + 0.5) / 5.0).cos(),
    };
    let x = vector(values.map(|value| value as f32));
    for kind in 1..=4 {
        let sums = [0.0, 1.0, 2.0, 3.0, 4.0].map(|k| (0..5).map(|j| values[j] * term(kind, j as f64, k)).sum());
        assert_near(x.dct(kind, 0), sums);
        assert_near(x.dct(kind, 0).idct(kind, 0), values);
        assert_near(x.dct(kind, FftOptions::default().norm(FftNorm::Ortho)).square().sum(0), [14.3125]);
    }
    assert_refused(x.dct(5, 0), ErrorKind::Value, &["dct: ", "5"]);
    Ok(())
}
