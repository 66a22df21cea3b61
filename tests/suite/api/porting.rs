//! A test for each row of `docs/porting.md`, which shows the result and any difference that the row states.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, PI};

use half::{bf16, f16};
use num_complex::{Complex32, c32, c64};
use wgtensor::DType::{BF16, C64, C128, F8E4M3, F8E4M3Fnuz, F32, I8};
use wgtensor::{Result, Tensor};

use crate::support::common::fresh_gpu;
use crate::support::literals::{assert_holds, assert_near, vector};

const NAN: f32 = f32::NAN;
const INFINITY: f32 = f32::INFINITY;

#[test]
fn every_row_names_a_test_in_this_file() {
    let rows = include_str!("../../../docs/porting.md").lines().filter(|line| line.starts_with("| `"));
    let named: Vec<_> = rows.map(|row| row.rsplit('`').nth(1).unwrap()).collect();
    assert!(!named.is_empty());
    for name in named {
        assert!(include_str!("porting.rs").contains(&format!("#[test]\nfn {name}(")), "there is no test {name}");
    }
}

#[test]
fn mlx_arithmetic() {
    let (a, b) = (vector([1.5_f32, -2.0]), vector([4.0_f32, 0.25]));
    assert_holds(&a + &b, [5.5_f32, -1.75]);
    assert_holds(&a - &b, [-2.5_f32, -2.25]);
    assert_holds(&a * &b, [6.0_f32, -0.5]);
}

#[test]
fn mlx_divide() -> Result<()> {
    let (a, b) = (vector([7, -7]), vector([2, 2]));
    assert_holds(&a / &b, [3.5_f32, -3.5]);
    assert_holds((&a - a.fmod(&b))?.floor_div(&b), [3, -3]);
    Ok(())
}

#[test]
fn mlx_power() {
    // 3^19 has more digits than an f32.
    assert_holds(vector([3, 3]).pow(vector([19, 21])), [1_162_261_467, 3_i32.wrapping_pow(21)]);
}

#[test]
fn mlx_remainder() {
    let (a, b) = (vector([-7, 7]), vector([3, -3]));
    assert_holds(a.fmod(&b), [-1, 1]);
    assert_holds(&a % &b, [2, -2]);
}

/// Pairs that are less, equal, greater and unordered.
fn pairs() -> (Tensor, Tensor) {
    (vector([1.0, 2.0, 3.0, NAN]), vector([2.0_f32; 4]))
}

#[test]
fn mlx_maximum_minimum() {
    let (a, b) = pairs();
    assert_holds(a.fmax(&b), [2.0_f32, 2.0, 3.0, 2.0]);
    assert_holds(a.fmin(&b), [1.0_f32, 2.0, 2.0, 2.0]);
    assert_holds(a.maximum(&b), [2.0, 2.0, 3.0, NAN]);
    assert_holds(a.minimum(&b), [1.0, 2.0, 2.0, NAN]);
}

#[test]
fn mlx_equality() {
    let (a, b) = pairs();
    assert_holds(a.eq(&b), [false, true, false, false]);
    assert_holds(a.ne(&b), [true, false, true, true]);
}

#[test]
fn mlx_order() {
    let (a, b) = pairs();
    assert_holds(a.gt(&b), [false, false, true, false]);
    assert_holds(a.ge(&b), [false, true, true, false]);
    assert_holds(a.lt(&b), [true, false, false, false]);
    assert_holds(a.le(&b), [true, true, false, false]);
}

#[test]
fn mlx_nan_equal() {
    assert_holds(vector([NAN, NAN, 1.0]).nan_eq(vector([NAN, 1.0, 1.0])), [true, false, true]);
}

#[test]
fn mlx_logical() {
    let (a, b) = (vector([0, 0, 2]), vector([0, -1, 4]));
    assert_holds(a.logical_and(&b), [false, false, true]);
    assert_holds(a.logical_or(&b), [false, true, true]);
}

#[test]
fn mlx_log_add_exp() {
    assert_near(vector([0.0, 1.0_f32]).logaddexp(vector([0.0, -INFINITY])), [LN_2, 1.0]);
    assert_holds(vector([NAN, 1.0]).logaddexp(vector([1.0, NAN])), [NAN, NAN]);
}

#[test]
fn mlx_arc_tan2() {
    assert_near(vector([1.0_f32, -1.0, 0.0]).atan2(vector([1.0_f32, 0.0, -1.0])), [FRAC_PI_4, -FRAC_PI_2, PI]);
}

#[test]
fn mlx_bitwise() {
    let (a, b) = (vector([0b1100, -1]), vector([0b1010, 5]));
    assert_holds(&a & &b, [0b1000, 5]);
    assert_holds(&a | &b, [0b1110, -1]);
    assert_holds(&a ^ &b, [0b0110, -6]);
}

#[test]
fn mlx_shifts() {
    let (a, counts) = (vector([-8, -8, 8, 8]), vector([2, 32, 33, -1]));
    assert_holds(&a << &counts, [-32, 0, 0, 0]);
    assert_holds(&a >> &counts, [-2, -1, 0, 0]);
}

#[test]
fn ck_mixed_precision() -> Result<()> {
    let gpu = fresh_gpu();
    let a = Tensor::from_slice(&gpu, &[1.5_f32, 256.0], [2])?;
    let b = Tensor::from_slice(&gpu, &[2.0, 0.5].map(f16::from_f32), [2])?;
    assert_holds((&a + &b)?.cast(BF16), [3.5, 256.0].map(bf16::from_f32));
    assert_holds(b.cast(F32)? - &a, [0.5_f32, -255.5]);
    assert_holds((&a * &b)?.cast(I8), [3_i8, 127]);
    assert_eq!(gpu.stats().dispatches, 3);
    Ok(())
}

#[test]
fn ck_max_min() {
    let (a, b) = (vector([1.0, NAN].map(f16::from_f32)), vector([-3.0_f32, 2.0]));
    assert_holds(a.fmax(&b), [1.0_f32, 2.0]);
    assert_holds(a.fmin(&b), [-3.0_f32, 2.0]);
}

#[test]
fn ck_scale_add() -> Result<()> {
    let (a, b) = (vector([2.0_f32, 4.0]), vector([1.0_f32, -1.0]));
    assert_near(a.scale_add(&b, 0.25), [1.5, 0.0]);
    assert_near(a.scale_add(&b, vector([1.0_f32, 10.0]).unsqueeze(1)?), [3.0, 3.0, 21.0, 39.0]);
    Ok(())
}

#[test]
fn ck_bilinear() -> Result<()> {
    let blend = vector([10_i8, 100, -100]).bilinear(vector([1_i8, 50, -50]), 2.0, 0.5)?;
    assert_holds(blend.cast(I8), [20_i8, 127, -128]);
    assert_near(Ok(blend), [20.5, 225.0, -225.0]);
    Ok(())
}

#[test]
fn ck_add_clamp() -> Result<()> {
    let (a, b) = pairs();
    assert_holds(a.add_clamp(&b, 3.5, 4.5), [3.5, 4.0, 4.5, NAN]);
    assert_holds((a + b)?.fmax(3.5)?.fmin(4.5), [3.5_f32, 4.0, 4.5, 3.5]);
    // As int8, the first sum would be -56.
    assert_holds(vector([100, 1]).add_clamp(vector([100, 2]), 0, 127), [127, 3]);
    Ok(())
}

#[test]
fn ck_add_relu() -> Result<()> {
    let a = vector([-3.0, 1.0, NAN]);
    assert_holds(a.add_relu(1)?.abs(), [0.0, 2.0, NAN]);
    assert_holds((a + 1)?.fmax(0)?.abs(), [0.0_f32, 2.0, 0.0]);
    Ok(())
}

#[test]
fn ck_add_hardswish() -> Result<()> {
    let results = vector([-5.0_f32, 0.5, 999.0]).add_hardswish(1)?.to_vec::<f32>()?;
    // With 0.166667 for a sixth, the last would be 1000.002.
    assert!(
        results.iter().zip([0.0, 1.125, 1000.0]).all(|(y, exact)| (y - exact).abs() <= 1e-6 * exact),
        "{results:?}"
    );
    Ok(())
}

#[test]
fn ck_activations() -> Result<()> {
    let silu = |x: f64| x / (1.0 + (-x).exp());
    let fast_gelu = |x: f64| x / 2.0 * (1.0 + ((2.0 / PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh());
    let (a, b) = (vector([-1.0_f32, 0.5]), vector([0.5_f32, 3.0]));
    assert_near(a.add_fast_gelu(&b), [-0.5, 3.5].map(fast_gelu));
    assert_near(a.mul_fast_gelu(&b), [-0.5, 1.5].map(fast_gelu));

    // The sum -8.003 is -8 as an f16, and there `silu` is steep enough to tell them apart.
    let small = f16::from_f32(-0.003);
    let (a, b) = (vector([f16::from_f32(-8.0)]), vector([small]));
    let [rounded_once, rounded_twice] = [-8.0 + small.to_f64(), -8.0].map(|sum| f16::from_f64(silu(sum)));
    assert_ne!(rounded_once, rounded_twice);
    assert_holds(a.add_silu(&b), [rounded_once]);
    assert_holds((a + b)?.silu(), [rounded_twice]);
    Ok(())
}

#[test]
fn ck_conv_scale_add() -> Result<()> {
    let (c, d) = (vector([16.0_f32, 1e6, -1e6]), vector([4.0_f32; 3]));
    for (dtype, largest) in [(F8E4M3Fnuz, 240.0_f32), (F8E4M3, 448.0)] {
        let requantised = c.conv_scale_add(&d, 0.5, 0.25, 0.25, dtype)?.eval()?;
        assert_eq!(requantised.dtype(), dtype);
        assert_holds(requantised.cast(F32), [1.5, largest, -largest]);
    }
    Ok(())
}

#[test]
fn hip_make() {
    assert_holds(Tensor::complex(vector([1.0_f32]), vector([-2.0_f32])), [c32(1.0, -2.0)]);
    assert_holds(Tensor::complex(vector([0.1]), vector([0.2])), [c64(0.1, 0.2)]);
}

/// One number as a float complex and as a double complex.
fn in_both_widths(re: f32, im: f32) -> [Tensor; 2] {
    [vector([c32(re, im)]), vector([c64(re, im)])]
}

#[test]
fn hip_parts() {
    for z in in_both_widths(3.0, 4.0) {
        assert_near(z.real(), [3.0]);
        assert_near(z.imag(), [4.0]);
        assert_near(z.conj(), [3.0, -4.0]);
    }
}

#[test]
fn hip_arithmetic() {
    for (p, q) in in_both_widths(1.0, 2.0).iter().zip(&in_both_widths(3.0, -4.0)) {
        assert_near(p + q, [4.0, -2.0]);
        assert_near(p - q, [-2.0, 6.0]);
        assert_near(p * q, [11.0, 2.0]);
        assert_near(p / q, [-0.2, 0.4]);
    }
}

#[test]
fn hip_fma() {
    for p in in_both_widths(1.0, 2.0) {
        assert_near(p.mul_add(c32(3.0, -4.0), c32(0.5, 1.0)), [11.5, 3.0]);
    }
}

#[test]
fn hip_abs() {
    for z in in_both_widths(3.0, -4.0) {
        assert_near(z.abs(), [5.0]);
    }
    let [float, double] = in_both_widths(INFINITY, NAN);
    assert_holds(float.abs(), [INFINITY]);
    assert_holds(double.abs(), [f64::INFINITY]);
}

#[test]
fn hip_sqabs() {
    for z in in_both_widths(3.0, -4.0) {
        assert_near(z.norm_sqr(), [25.0]);
    }
}

#[test]
fn hip_conversions() {
    assert_holds(vector([c64(0.1, 1e300)]).cast(C64), [c32(0.1, INFINITY)]);
    assert_holds(vector([c32(0.1, -2.0)]).cast(C128), [c64(0.1_f32, -2.0)]);
}

#[test]
fn dpnp_fmax() {
    assert_holds(vector([-1, 7]).fmax(vector([2, 3])), [2, 7]);
    let (a, b, larger) = ([NAN, 1.0, NAN, 5.0], [2.0, NAN, NAN, 3.0], [2.0, 1.0, NAN, 5.0]);
    assert_holds(vector(a).fmax(vector(b)), larger);
    let halves = |values: [f32; 4]| values.map(f16::from_f32);
    assert_holds(vector(halves(a)).fmax(vector(halves(b))), halves(larger));
}

#[test]
fn dpnp_complex_fmax() {
    let numbers = |parts: [(f32, f32); 5]| parts.map(|(re, im)| Complex32::new(re, im));
    let a = numbers([(1.0, 9.0), (2.0, 1.0), (1.0, 1.0), (NAN, 1.0), (NAN, 1.0)]);
    let b = numbers([(2.0, 0.0), (2.0, 3.0), (5.0, NAN), (0.0, 0.0), (2.0, NAN)]);
    assert_holds(vector(a).fmax(vector(b)), [b[0], b[1], a[2], b[3], a[4]]);
}

#[test]
fn nd4j_shifts() {
    let x = vector([1_i64 << 40, -16]);
    assert_holds(&x << 3, [1_i64 << 43, -128]);
    assert_holds(&x >> 3, [1_i64 << 37, -2]);
}

#[test]
fn nd4j_rotations() {
    assert_holds(vector([0b0111_0000_u8]).rotate_left(2), [0b1100_0001_u8]);
    assert_holds(vector([0b0111_0000_u32]).rotate_left(2), [0b1_1100_0000_u32]);
    assert_holds(vector([0b0000_1110_u8]).rotate_right(2), [0b1000_0011_u8]);
}

#[test]
fn nd4j_logic() {
    let (x, y) = (vector([0xf0_u8]), vector([-0x44_i8]));
    assert_holds(&x & &y, [0xf0_i16 & -0x44]);
    assert_holds(&x | &y, [0xf0_i16 | -0x44]);
    assert_holds(&x ^ &y, [0xf0_i16 ^ -0x44]);
}

#[test]
fn nd4j_hamming_distance() -> Result<()> {
    let (rows, query) = (vector([0b1111, 0, -1, 1]).reshape([2, 2])?, vector([0b0101, 0]));
    assert_eq!(rows.hamming_distance(&query, ..)?.to_scalar::<i64>()?, 33);
    assert_holds(rows.hamming_distance(&query, -1), [2_i64, 31]);
    Ok(())
}
