//! The public API as its users write it. That these calls compile without annotations is part of each test.

use std::collections::HashSet;

use half::{bf16, f16};
use num_complex::{Complex32, c32, c64};
use wgtensor::DType::{self, BF16, Bool, C64, C128, F8E4M3, F16, F32, F64, I8, I16, I32, I64, U8, U64};
use wgtensor::{Device, Error, ErrorKind, Result, Slice, Tensor, keepdims, s};

use crate::support::common::{block_on_anywhere, fresh_gpu, gpu};
use crate::support::literals::{assert_holds, assert_refused, vector};

fn zeros(shape: &[usize], dtype: DType) -> Tensor {
    Tensor::zeros(gpu(), shape, dtype).unwrap()
}

#[test]
fn each_operator_takes_every_form_of_operand() {
    macro_rules! check {
        ($($operator:tt $expected:expr,)*) => {$(
            let (a, b) = (vector([-13_i32]), vector([3_i32]));
            assert_holds(&a $operator &b, [$expected]);
            assert_holds(&a $operator b.clone(), [$expected]);
            assert_holds(&a $operator b.eval(), [$expected]);
            assert_holds(a.clone() $operator &b, [$expected]);
            assert_holds(a.eval() $operator &b, [$expected]);
            assert_holds(a.eval() $operator b.clone(), [$expected]);
            assert_holds(&a $operator 3, [$expected]);
            assert_holds(-13 $operator &b, [$expected]);
            assert_holds(a $operator b, [$expected]);
        )*};
    }
    check!(+ -10, - -16, * -39, / -13.0_f32 / 3.0, % 2, & 3, | -13, ^ -16, << -104, >> -2,);

    let x = vector([5_i32]);
    assert_holds(-&x, [-5]);
    assert_holds(!&x, [-6]);
    assert_holds(1.5 - &x, [-3.5_f32]);
    assert_holds(-x, [-5]);
    assert_holds(!vector([true, false]), [false, true]);
}

#[test]
fn an_expression_reports_its_first_mistake() -> Result<()> {
    let (a, b, c) = (vector([2.0_f32]), vector([3.0_f32]), vector([4.0_f32]));
    assert_holds(&a * &b + &c, [10.0_f32]);
    assert_holds((&a * &b)? + &c * &c, [22.0_f32]);
    let mistake = || zeros(&[2], F32) * zeros(&[3], F32);
    assert_refused(mistake() + &c, ErrorKind::Shape, &["mul: ", "[2]", "[3]"]);
    assert_refused(c.clamp(mistake(), c.shift_left(1)), ErrorKind::Shape, &["mul: "]);
    Ok(())
}

#[test]
fn axes_are_written_in_any_int_type() -> Result<()> {
    let x = zeros(&[2, 3, 0], F32);
    let (last, listed): (usize, Vec<isize>) = (x.rank() - 1, vec![0, -2]);
    for squeezed in [x.unsqueeze(-1)?.squeeze(3_i64)?, x.unsqueeze(last)?.squeeze(..)?, x.flip(-1_isize)?] {
        assert_eq!(squeezed.shape(), [2, 3, 0]);
    }
    for summed in [x.sum([0, 1])?, x.sum([0, last - 1])?, x.sum(&listed[..])?, x.sum(&listed)?, x.sum((0, -2))?] {
        assert_eq!(summed.shape(), [0]);
    }
    assert_eq!(x.sum([])?.shape(), [2, 3, 0]);
    assert_eq!(x.sum(keepdims(0))?.shape(), [1, 3, 0]);
    assert_eq!(x.sum(keepdims([0, -2]))?.shape(), [1, 1, 0]);
    assert_eq!(x.transpose(0, last)?.shape(), x.permute([-1, 1, 0])?.shape());
    assert_refused(x.sum(3), ErrorKind::Axis, &["sum: ", "axis 3", "[2, 3, 0]"]);
    assert_refused(x.sum([0, -3]), ErrorKind::Shape, &["twice"]);
    Ok(())
}

#[test]
fn shapes_are_arrays_slices_vectors_or_tuples() -> Result<()> {
    let (rows, sizes) = (4_usize, vec![4_usize, 3]);
    let x = Tensor::zeros(gpu(), &sizes, U8)?.reshape(-1)?;
    for matrix in [x.reshape([4, 3])?, x.reshape([rows, 3])?, x.reshape((rows, -1))?, x.reshape(&sizes)?] {
        assert_eq!(matrix.dims()?, [4, 3]);
        assert_eq!(Tensor::ones(gpu(), matrix.shape(), I8)?.reshape(x.shape())?.shape(), [12]);
    }
    assert_eq!(Tensor::ones(gpu(), [], F32)?.broadcast_to([1])?.reshape([])?.rank(), 0);
    assert_refused(x.reshape([5, -1]), ErrorKind::Shape, &["reshape: ", "[12]", "[5, -1]"]);
    assert_refused(x.dims::<2>(), ErrorKind::Shape, &["[12]", "rank 2"]);
    Ok(())
}

#[test]
fn concat_and_stack_take_tensors_or_references() -> Result<()> {
    let owned = vec![zeros(&[0, 2], U8), zeros(&[0, 2], I8)];
    let joined = Tensor::concat(&owned, -1)?;
    assert_eq!((joined.dtype(), joined.shape()), (I16, &[0, 4][..]));
    assert_eq!(Tensor::stack(&[&owned[0], &owned[1]], 0)?.shape(), [2, 0, 2]);
    Ok(())
}

#[test]
fn a_scalar_has_a_kind_but_no_width() -> Result<()> {
    // The dtype beside a bool, an int, a float and a complex scalar.
    let table = [
        (Bool, [Bool, I64, F32, C64]),
        (U8, [U8, U8, F32, C64]),
        (I64, [I64, I64, F32, C64]),
        (F8E4M3, [F8E4M3, F8E4M3, F8E4M3, C64]),
        (BF16, [BF16, BF16, BF16, C64]),
        (F64, [F64, F64, F64, C128]),
        (C64, [C64; 4]),
    ];
    for (dtype, expected) in table {
        let x = zeros(&[1], dtype);
        let narrow = [(&x * true)?, (&x * 2_u8)?, (&x * f16::ONE)?, (&x * Complex32::I)?];
        let wide = [x.mul(false)?, (2_i64 * &x)?, (2.0_f64 * &x)?, (&x * c64(0.0, 1.0))?];
        assert_eq!([narrow, wide].map(|row| row.map(|y| y.dtype())), [expected; 2], "beside {dtype}");
    }
    let condition = zeros(&[1], Bool);
    let alone = [condition.select(true, false)?, condition.select(1, true)?, condition.select(1, 0.5)?];
    assert_eq!(alone.map(|y| y.dtype()), [Bool, I64, F32]);
    Ok(())
}

#[test]
fn an_int_scalar_has_to_fit_an_int_dtype() {
    assert_refused(zeros(&[1], U8) + 256, ErrorKind::Overflow, &["add: ", "256", "u8"]);
    assert_refused(zeros(&[1], U8).gt(-1), ErrorKind::Overflow, &["gt: ", "-1", "u8"]);
    assert_refused(zeros(&[1], Bool) + u64::MAX, ErrorKind::Overflow, &["18446744073709551615", "i64"]);
    assert_refused(zeros(&[1], U64) + zeros(&[1], I8), ErrorKind::DType, &["u64", "i8", "cast"]);
    assert_holds(vector([1_u64]) + (u64::MAX - 1), [u64::MAX]);
    assert_holds(vector([150_u8]) / 300, [0.5_f32]);
}

#[test]
fn a_scalar_beside_a_narrow_float_is_rounded_only_to_be_compared() {
    let x = vector([0.0, 0.1].map(f16::from_f32));
    assert_holds(&x * -1e9, [f16::NEG_ZERO, f16::NEG_INFINITY]);
    assert_holds(x.eq(0.1), [false, true]);
}

#[test]
fn linspace_gives_numpys_values() {
    let linspace = |first: f64, last: f64, count, dtype| Tensor::linspace(gpu(), first, last, count, dtype);
    let sixths = [0.0, 0.16666666666666666, 0.3333333333333333, 0.5, 0.6666666666666666, 0.8333333333333333, 1.0];
    assert_holds(linspace(0.0, 1.0, 7, F64), sixths);
    // 49 steps of 1/49 fall short of 1.
    assert_holds(linspace(0.0, 1.0, 50, F64).and_then(|x| x.slice(s![-2..])), [0.9795918367346939, 1.0]);
    assert_holds(linspace(3.0, 9.0, 1, F64), [3.0]);
    assert_holds(linspace(3.0, 9.0, 0, F64), [0.0; 0]);
    assert_holds(linspace(2.0, 2.0, 2, F64), [2.0; 2]);
    assert_holds(linspace(0.0, f64::INFINITY, 3, F64), [0.0, f64::INFINITY, f64::INFINITY]);
    assert_holds(Tensor::linspace(gpu(), -1, 1, 4, F32), [-1.0_f32, -0.33333334, 0.33333334, 1.0]);
    assert_holds(linspace(-2.5, 2.5, 5, I32), [-3, -2, 0, 1, 2]);
    assert_holds(linspace(5.0, -5.0, 4, I32), [5, 1, -2, -5]);
    assert_refused(linspace(0.0, 1.0, usize::MAX, F32), ErrorKind::TooLarge, &["linspace: "]);
}

#[test]
fn arange_counts_in_ints_and_rounds_each_once() {
    let (five, two): (usize, usize) = (5, 2);
    assert_holds(Tensor::arange(gpu(), two..five, I64), [2_i64, 3, 4]);
    assert_holds(Tensor::arange(gpu(), five..two, I64), [0_i64; 0]);
    assert_holds(Tensor::arange(gpu(), i64::MIN..i64::MIN + 2, I64), [i64::MIN, i64::MIN + 1]);
    assert_holds(Tensor::arange(gpu(), usize::MAX - 1..usize::MAX, U64), [usize::MAX as u64 - 1]);
    assert_holds(Tensor::arange(gpu(), 254..256, U8), [254_u8, 255]);
    assert_holds(Tensor::arange(gpu(), 2047..2052, F16), [2047.0, 2048.0, 2048.0, 2050.0, 2052.0].map(f16::from_f32));
    assert_refused(Tensor::arange(gpu(), 250..257, U8), ErrorKind::Overflow, &["arange: ", "256", "u8"]);
    assert_refused(Tensor::arange(gpu(), i64::MIN..i64::MAX, F32), ErrorKind::TooLarge, &["arange: "]);
}

#[test]
fn eye_has_ones_on_its_diagonal() -> Result<()> {
    assert_holds(Tensor::eye(gpu(), 2, Bool), [true, false, false, true]);
    assert_holds(Tensor::eye(gpu(), 1, C64), [c32(1.0, 0.0)]);
    assert_eq!(Tensor::eye(gpu(), 0, F32)?.shape(), [0, 0]);
    assert_refused(Tensor::eye(gpu(), 46_341, U8), ErrorKind::TooLarge, &["eye: ", "[46341, 46341]"]);
    Ok(())
}

#[test]
fn full_casts_its_value_and_broadcasts_it() {
    assert_holds(Tensor::full(gpu(), [2], -2.7, I32), [-2, -2]);
    assert_holds(Tensor::full(gpu(), [], 1e6, F16), [f16::INFINITY]);
    assert_holds(Tensor::full(gpu(), [], -0.0, BF16), [bf16::NEG_ZERO]);
    assert_holds(Tensor::full(gpu(), [], f64::NAN, Bool), [true]);
    assert_holds(Tensor::full(gpu(), [], c64(0.1, -2.0), C128), [c64(0.1, -2.0)]);
    assert_holds(Tensor::full(gpu(), [2, 2], vector([1, 2]), I32), [1, 2, 1, 2]);
    assert_refused(Tensor::full(gpu(), [0], 128, I8), ErrorKind::Overflow, &["full: ", "128", "i8"]);
    assert_refused(Tensor::full(gpu(), [1], Complex32::I, F32), ErrorKind::DType, &["real"]);
}

#[test]
fn slices_mean_what_they_do_in_python() -> Result<()> {
    let x = vector([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]).reshape([2, 6])?;
    let (row, end): (usize, isize) = (1, -1);
    assert_holds(x.slice(s![row]), [6, 7, 8, 9, 10, 11]);
    assert_holds(x.slice(s![.., 1..end;2]), [1, 3, 7, 9]);
    assert_holds(x.slice(s![..;-1, -2..99]), [10, 11, 4, 5]);
    assert_holds(x.slice(s![0, 4..1;-2]), [4, 2]);
    assert_holds(x.slice(s![0, ..=row]), [0, 1]);
    assert_holds(x.slice([Slice::from(-1), Slice::new(Some(2), None, -1)]), [8, 7, 6]);
    assert_eq!(x.slice(s![row, -1])?.dims()?, [0_usize; 0]);
    assert_eq!(x.slice(s![row..row])?.shape(), [0, 6]);
    assert_eq!(x.slice(s![])?.shape(), [2, 6]);

    let kept = s![.., 0];
    assert_holds(x.slice_assign(kept, -1)?.slice(s![.., ..2]), [-1, 1, -1, 7]);
    assert_holds(x.slice(kept), [0, 6]);
    assert_refused(x.slice(s![2]), ErrorKind::Index, &["slice: ", "index 2", "[2, 6]"]);
    assert_refused(x.slice(s![..;0]), ErrorKind::Value, &["step"]);
    assert_refused(x.slice(s![0, 0, 0]), ErrorKind::Shape, &["3 slices"]);
    Ok(())
}

#[test]
fn a_read_names_the_dtype_and_converts_nothing() -> Result<()> {
    let x = vector([1_i16, -2]);
    let inferred: Vec<i16> = x.to_vec()?;
    assert_eq!((inferred, x.to_bytes()?), (vec![1, -2], vec![1, 0, 0xfe, 0xff]));
    assert_eq!(x.slice(s![1..])?.unsqueeze(0)?.to_scalar::<i16>()?, -2);
    assert_refused(x.to_vec::<i32>(), ErrorKind::DType, &["to_vec: ", "i16", "i32"]);
    assert_refused(x.to_scalar::<i16>(), ErrorKind::Shape, &["to_scalar: ", "[2]"]);
    assert_refused(Tensor::from_slice(gpu(), &[1, 2, 3], [2, 2]), ErrorKind::Shape, &["from_slice: ", "[2, 2]", "3"]);
    Ok(())
}

#[test]
fn an_async_read_outlives_its_tensor_and_ends_on_another_thread() {
    let read = vector([1_u8, 2]).to_vec_async::<u8>();
    assert_eq!(std::thread::spawn(|| pollster::block_on(read)).join().unwrap().unwrap(), [1, 2]);
    assert_refused(pollster::block_on(vector([1_u8]).to_scalar_async::<i8>()), ErrorKind::DType, &["u8", "i8"]);
}

#[test]
fn debug_runs_nothing() -> Result<()> {
    let gpu = fresh_gpu();
    assert_eq!(format!("{:?}", Tensor::ones(&gpu, [2, 3], BF16)?.exp()?), "Tensor(bf16 [2, 3])");
    assert_eq!(gpu.stats().dispatches, 0);
    Ok(())
}

#[test]
fn the_types_work_in_threads_sets_and_boxed_errors() {
    fn shared<T: Clone + Send + Sync + 'static>(value: &T) -> T {
        value.clone()
    }
    assert_eq!(&shared::<Device>(gpu()), shared(&zeros(&[], U8)).device());
    assert_eq!(block_on_anywhere(zeros(&[2], U8).to_bytes_async()).unwrap(), [0, 0]);
    block_on_anywhere(gpu().synchronize_async()).unwrap();
    assert_eq!(DType::ALL.iter().collect::<HashSet<_>>().len(), 18);
    let boxed: Box<dyn std::error::Error + Send + Sync> = shared(&"f128".parse::<DType>().unwrap_err()).into();
    assert_eq!(boxed.downcast_ref::<Error>().map(Error::kind), Some(ErrorKind::DType));
}

#[test]
fn an_error_can_be_used_within_catch_unwind() {
    let (error, options) = ("f128".parse::<DType>().unwrap_err(), wgtensor::FftOptions::default());
    let by_reference = std::panic::catch_unwind(|| (error.kind(), options.clone())).unwrap();
    assert_eq!(std::panic::catch_unwind(move || (error, options).0.kind()).unwrap(), by_reference.0);
}
