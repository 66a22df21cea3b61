//! The forms of ops that the array API standard and PyTorch's layers ask for, at their edges.

use num_complex::{c32, c64};
use wgtensor::DType::{C64, F16, F32, F64, I8, I32, U8, U64};
use wgtensor::ErrorKind::{Axis, DType as WrongDType, Overflow, Shape, TooLarge, Value};
use wgtensor::Result;
use wgtensor::prelude::*;

use crate::support::common::gpu;
use crate::support::literals::{assert_holds, assert_near, assert_refused, vector};

const INF: f64 = f64::INFINITY;

#[test]
fn a_range_of_ints_is_exact_whatever_its_step() -> Result<()> {
    assert_holds(Tensor::arange_by(gpu(), 127, -129, -255, I8), [127_i8, -128]);
    assert_holds(Tensor::arange_by(gpu(), u64::MAX, 0, -(1_i128 << 63), U64), [u64::MAX, u64::MAX >> 1]);
    assert_holds(Tensor::arange_by(gpu(), -3, 4, 3, F32), [-3.0_f32, 0.0, 3.0]);
    assert_eq!(Tensor::arange_by(gpu(), 999, 0, 1, U8).shape()?, [0]);
    assert_eq!(Tensor::arange_by(gpu(), i128::MIN, i128::MAX, i128::MAX, F32).shape()?, [3]);
    assert_refused(Tensor::arange_by(gpu(), 0, 300, 128, U8), Overflow, &["arange_by: ", "256 does not fit u8"]);
    assert_refused(Tensor::arange_by(gpu(), 0, 1, 0, U8), Value, &["step is 0"]);
    assert_refused(Tensor::arange_by(gpu(), 0, i128::MAX, 1, F32), TooLarge, &["overflows"]);
    assert_refused(Tensor::arange_by(gpu(), 0, vector([3]), 1, I32), WrongDType, &["no scalar"]);
    Ok(())
}

#[test]
fn a_range_of_floats_is_numpys() {
    assert_holds(Tensor::arange_by(gpu(), 1, 1.35, 0.1, F64), [1.0, 1.1, 1.2000000000000002, 1.3000000000000003]);
    assert_holds(Tensor::arange_by(gpu(), 0.5, 1, INF, F64), [0.5]);
    assert_holds(Tensor::arange_by(gpu(), 0.5, 5, 1.6, I8), [0_i8, 2, 4]);
    assert_refused(Tensor::arange_by(gpu(), 0, INF, 1, F32), Value, &["from 0.0 to inf by 1.0"]);
    assert_refused(Tensor::arange_by(gpu(), 0, 1, f64::NAN, F32), Value, &["NaN"]);
    assert_refused(Tensor::linspace(gpu(), 0, c64(0, 1), 2, F32), WrongDType, &["linspace: "]);
    assert_holds(Tensor::linspace(gpu(), 2, c64(0, 1), 3, C64), [c32(2.0, 0.0), c32(1.0, 0.5), c32(0.0, 1.0)]);
}

#[test]
fn a_diagonal_may_lie_outside_its_matrix() {
    assert_holds(Tensor::shifted_eye(gpu(), 3, 2, -2, I32), [0, 0, 0, 0, 1, 0]);
    assert_holds(Tensor::shifted_eye(gpu(), 3, 2, i64::MAX, I32), [0; 6]);
    assert_holds(Tensor::shifted_eye(gpu(), 0, 1 << 40, 0, I32), [0_i32; 0]);
}

#[test]
fn signs_and_bounds() {
    assert_holds(vector([-0.0_f32, -1e-45, f32::NAN]).sign(), [0.0_f32, -1.0, f32::NAN]);
    let z = vector([c32(1.0, -9.0), c32(2.0, 9.0), c32(3.0, 1.0)]);
    assert_holds(z.clamp(1, 3), [c32(1.0, 0.0), c32(2.0, 9.0), c32(3.0, 0.0)]);
    assert_refused(z.clamp(vector([1, 2]), 3), Shape, &["clamp: ", "[3]", "[2]"]);
}

#[test]
fn u64_compares_exactly_with_signed_ints() {
    let (signed, unsigned) = (vector([-1, (1 << 62) + 1, 5_i64, -1]), vector([u64::MAX, 1 << 62, 5, 0]));
    assert_holds(signed.lt(&unsigned), [true, false, false, true]);
    assert_holds(unsigned.le(&signed), [false, true, true, false]);
    assert_holds(signed.cast(I8).eq(&unsigned), [false, false, true, false]);
}

#[test]
fn a_correction_may_be_any_number() -> Result<()> {
    let x = vector([1.0_f32, 2.0, 6.0]);
    assert_near(x.var(.., -4.0), [2.0]);
    assert_near(x.var(.., 2.5), [28.0]);
    assert_holds(x.var(.., 3.5), [f32::INFINITY]);
    assert_eq!(x.cast(F16).std(keepdims(0), 0.5).map(|std| (std.dtype(), std.rank()))?, (F16, 1));
    assert_refused(x.var(1, 0.5), Axis, &["var: ", "axis 1"]);
    Ok(())
}

#[test]
fn layers_keep_their_inputs_dtype_and_shape() -> Result<()> {
    let x = Tensor::ones(gpu(), [2, 3, 4], F16)?;
    let (weight, larger) = (Tensor::ones(gpu(), [3, 4], F32)?, Tensor::ones(gpu(), [5, 1, 1, 1], F16)?);
    let y = x.layer_norm_with([3, 4], Some(&weight), Some(&weight), 1e-5)?;
    assert_eq!((y.dtype(), y.shape(), x.softplus_with(2.0, 20.0).dtype()?), (F16, x.shape(), F16));
    assert_refused(x.rms_norm_with([3], None, 0.0), Shape, &["rms_norm_with: ", "[2, 3, 4]", "[3]"]);
    assert_refused(x.rms_norm_with([4], Some(&larger), 0.0), Shape, &["[5, 1, 1, 1]"]);
    assert_refused(x.rms_norm_with([4], Some(&weight.cast(C64)?), 0.0), WrongDType, &["c64"]);
    Ok(())
}
