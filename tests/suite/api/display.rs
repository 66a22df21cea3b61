//! `Display` for tensors. Where NumPy has the dtype, the expected text is what NumPy 2.4 prints.

use half::{bf16, f16};
use num_complex::{c32, c64};
use wgtensor::{DType, Element, Result, Tensor};

use crate::support::common::{fresh_gpu, gpu};
use crate::support::literals::vector;

fn scalar(value: impl Element) -> Tensor {
    vector([value]).reshape([]).unwrap()
}

#[track_caller]
fn assert_prints<const N: usize>(table: [(Tensor, &str); N]) {
    for (tensor, expected) in table {
        assert_eq!(tensor.to_string(), expected, "{tensor:?}");
    }
}

#[test]
fn bools_and_ints_are_padded_to_one_width() {
    assert_prints([
        (vector([true, true]), "[ True  True]"),
        (vector([false, true]), "[False  True]"),
        (vector([-128_i8, 5]), "[-128    5]"),
        (vector([200_u8, 5]), "[200   5]"),
        (vector([i64::MIN, 0]), "[-9223372036854775808                    0]"),
        (vector([u64::MAX]), "[18446744073709551615]"),
    ]);
}

#[test]
fn floats_get_the_shortest_digits_of_their_own_dtype() {
    let thirds = [1.0 / 3.0, 2.0 / 3.0];
    assert_prints([
        (vector(thirds), "[0.33333333 0.66666667]"),
        (vector(thirds.map(|third| third as f32)), "[0.33333334 0.6666667 ]"),
        (vector(thirds.map(f16::from_f64)), "[0.3333 0.6665]"),
        (vector(thirds.map(bf16::from_f64)), "[0.334 0.668]"),
        (Tensor::from_bytes(gpu(), &[0x2b, 0x5b, 0x7f], [3], DType::F8E4M3).unwrap(), "[ 0.34 22.     nan]"),
        (vector([1.0_f32, 2.5, -0.125]), "[ 1.     2.5   -0.125]"),
        (vector([f32::NAN, f32::NEG_INFINITY, -0.0]), "[ nan -inf  -0.]"),
    ]);
}

#[test]
fn large_small_and_widely_spread_floats_get_exponents() {
    assert_prints([
        (vector([1.0_f32, 1000.0]), "[   1. 1000.]"),
        (vector([1.0_f32, 1001.0]), "[1.000e+00 1.001e+03]"),
        (vector([1e6_f32]), "[1.e+06]"),
        (vector([1e6_f64]), "[1000000.]"),
        (vector([1e-5, 1.5e100, f64::NAN]), "[1.0e-005 1.5e+100      nan]"),
        (vector([1e-9_f32, 1.234_567_8e-3]), "[9.9999997e-10 1.2345678e-03]"),
    ]);
}

#[test]
fn the_parts_of_complex_numbers_line_up_separately() {
    assert_prints([
        (vector([c32(1.0, 2.5), c32(-0.25, -10.0)]), "[ 1.   +2.5j -0.25-10.j ]"),
        (vector([c64(f64::NAN, f64::INFINITY), c64(0.0, 1e-9)]), "[nan   +infj  0.+1.e-09j]"),
    ]);
}

#[test]
fn rank_0_prints_as_a_python_number() {
    assert_prints([
        (scalar(true), "True"),
        (scalar(-7), "-7"),
        (scalar(3.0_f32), "3.0"),
        (scalar(1.0 / 3.0), "0.3333333333333333"),
        (scalar(1e16), "1e+16"),
        (scalar(f16::from_bits(1)), "6e-08"),
        // The nearest four digits, 0.01562, belong to the f16 below this power of two.
        (scalar(f16::from_f32(0.015625)), "0.01563"),
        (scalar(c32(1.0, -2.0)), "(1-2j)"),
        (scalar(c64(0.0, 2.0)), "2j"),
    ]);
}

#[test]
fn a_precision_limits_the_decimals() {
    assert_eq!(format!("{:.3}", vector([1.0 / 3.0, 0.5, 0.9999])), "[0.333 0.5   1.   ]");
    assert_eq!(format!("{:.1}", vector([1.26e-7, 3.0])), "[1.3e-07 3.0e+00]");
    assert_eq!(format!("{:.2}", scalar(2.0 / 3.0)), "0.67");
    assert_eq!(format!("{:.999}", vector([0.1_f32])), "[0.1]");
    assert_eq!(format!("{:.1}", vector([12345])), "[12345]");
}

#[test]
fn axes_nest_and_long_rows_wrap() -> Result<()> {
    let sevenths = "\
[0.         0.14285714 0.28571429 0.42857143 0.57142857 0.71428571
 0.85714286 1.         1.14285714 1.28571429 1.42857143 1.57142857
 1.71428571 1.85714286 2.        ]";
    assert_prints([
        (vector([0, 1, 2, 3, 4, 5, 6, 7]).reshape([2, 2, 2])?, "[[[0 1]\n  [2 3]]\n\n [[4 5]\n  [6 7]]]"),
        (vector::<f64, 15>(std::array::from_fn(|at| at as f64 / 7.0)), sevenths),
        (Tensor::zeros(gpu(), [3, 0], DType::F32)?, "[]"),
    ]);
    Ok(())
}

#[test]
fn more_than_1000_elements_are_summarised() -> Result<()> {
    let counted: Vec<i32> = (0..1100).collect();
    let expected = "\
[[   0   11   22 ... 1067 1078 1089]
 [   1   12   23 ... 1068 1079 1090]
 [   2   13   24 ... 1069 1080 1091]
 ...
 [   8   19   30 ... 1075 1086 1097]
 [   9   20   31 ... 1076 1087 1098]
 [  10   21   32 ... 1077 1088 1099]]";
    assert_eq!(Tensor::from_slice(gpu(), &counted, [100, 11])?.transpose(0, 1)?.to_string(), expected);
    assert!(!Tensor::from_slice(gpu(), &counted[..1000], [1000])?.to_string().contains("..."));
    Ok(())
}

#[test]
fn only_the_shown_part_of_a_huge_lazy_tensor_is_computed() -> Result<()> {
    let gpu = fresh_gpu();
    let longest = Tensor::arange(&gpu, 0..1_i64 << 31, DType::I64)?;
    assert_eq!(longest.to_string(), "[         0          1          2 ... 2147483645 2147483646 2147483647]");
    let identity = Tensor::eye(&gpu, 40_000, DType::F32)?.to_string();
    assert!(identity.starts_with("[[1. 0. 0. ... 0. 0. 0.]\n") && identity.ends_with(" [0. 0. 0. ... 0. 0. 1.]]"));
    assert!(gpu.stats().bytes_allocated < 16 << 20, "{:?}", gpu.stats());
    Ok(())
}

#[test]
fn what_cannot_be_shown_gives_its_dtype_shape_and_error() -> Result<()> {
    let failed = vector([1.0_f32]).take(vector([0, 5]), 0)?;
    assert_eq!(failed.to_string(), "Tensor(f32 [2]) <take: index 5 is out of range for axis 0 of shape [1]>");
    let endless = Tensor::ones(gpu(), [2; 31], DType::Bool)?.to_string();
    assert!(endless.ends_with("2, 2]) <2147483648 values to print are past the limit of 1048576>"), "{endless}");
    Ok(())
}
