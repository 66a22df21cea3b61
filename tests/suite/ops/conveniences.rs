//! The ops that are made of others, at their edges. The values are NumPy's, or PyTorch's where only it has the op.

use half::f16;
use num_complex::c32;
use wgtensor::DType::{Bool, F32, I32, I64, U8};
use wgtensor::ErrorKind::{Axis, DType as WrongDType, Index, Limit, OutOfMemory, Overflow, Shape, TooLarge, Value};
use wgtensor::Result;
use wgtensor::prelude::*;

use crate::support::common::{fresh_gpu, gpu};
use crate::support::literals::{assert_holds, assert_refused, vector};

/// 0, 1, 2 and so on, stored.
fn counting(shape: &[usize]) -> Result<Tensor> {
    Tensor::from_slice(gpu(), &Vec::from_iter(0..shape.iter().product::<usize>() as i32), shape)
}

fn zeros(shape: &[usize]) -> Result<Tensor> {
    Tensor::zeros(gpu(), shape, U8)
}

fn lens(parts: Result<Vec<Tensor>>) -> Vec<usize> {
    parts.unwrap().iter().map(|part| part.shape()[0]).collect()
}

#[test]
fn slices_take_an_ellipsis_and_new_axes() -> Result<()> {
    let x = counting(&[2, 3, 2])?;
    assert_holds(x.slice(s![..., 1]), [1, 3, 5, 7, 9, 11]);
    assert_holds(x.slice(s![1, ..., ..;-2, 0,]), [10, 6]);
    assert_eq!(x.slice(s![None, 0, ..., None, 1.., None]).shape()?, [1, 3, 1, 1, 1]);
    assert_eq!(zeros(&[]).slice([Slice::ELLIPSIS, Slice::NEW_AXIS]).shape()?, [1]);
    assert_holds(counting(&[2, 2]).slice_assign(s![..., None, 0], counting(&[2, 1]).add(7)), [7, 1, 8, 3]);
    assert_refused(x.slice(s![..., 0, ...]), Value, &["slice: ", "one ellipsis"]);
    assert_refused(x.slice(s![0, ..., 0, None, 0, 0]), Shape, &["4 slices", "[2, 3, 2]"]);
    assert_refused(x.slice(s![None, ..., 2]), Index, &["index 2", "axis 2"]);
    assert_refused(zeros(&[1; 32]).slice_assign(s![None], 0), Limit, &["slice_assign: ", "33"]);
    Ok(())
}

#[test]
fn axes_merge_and_move() -> Result<()> {
    let x = zeros(&[2, 3, 0, 5])?;
    assert_eq!([x.flatten(0, 1)?.shape(), x.flatten(-2, -1)?.shape()], [[6, 0, 5], [2, 3, 0]]);
    assert_eq!(zeros(&[]).flatten(0, -1).shape()?, [1]);
    assert_holds(counting(&[2, 3]).t().flatten(0, 1), [0, 3, 1, 4, 2, 5]);
    assert_eq!([x.moveaxis(0, -1)?.shape(), x.moveaxis([3, 0], [2, 1])?.shape()], [[3, 0, 5, 2], [3, 2, 5, 0]]);
    assert_eq!((zeros(&[3]).t().len()?, zeros(&[]).t().rank()?), (3, 0));
    assert_refused(x.flatten(2, 1), Shape, &["flatten: ", "axis 2", "after axis 1"]);
    assert_refused(x.moveaxis([0, 1], 2), Shape, &["moveaxis: ", "[0, 1]", "[2]"]);
    assert_refused(x.moveaxis([0, 1], [2, -2]), Shape, &["twice"]);
    assert_refused(x.t(), Shape, &["t: ", "[2, 3, 0, 5]", "`mt`"]);
    Ok(())
}

#[test]
fn views_run_nothing_and_contiguous_copies_only_when_it_must() -> Result<()> {
    let gpu = fresh_gpu();
    let x = Tensor::from_slice(&gpu, &[1; 12], [3, 4])?;
    _ = x.sliding_window([2, 2], ..).moveaxis(0, -1).diagonal(0, 1, 2).narrow(0, 1, 2).unstack(0)?[1].t().eval()?;
    _ = x.chunk(2, 0)?[1].flatten(0, 1).contiguous().eval()?;
    assert_eq!(gpu.stats().dispatches, 0);
    _ = x.t().contiguous().eval().flatten(0, 1).eval()?;
    assert_eq!(gpu.stats().dispatches, 1);
    Ok(())
}

#[test]
fn an_axis_is_cut_as_pytorch_cuts_it() -> Result<()> {
    let (x, empty) = (counting(&[6])?, zeros(&[0])?);
    assert_eq!(
        [lens(x.split(4, 0)), lens(x.split(usize::MAX, 0)), lens(x.split([0, 6], -1))],
        [&[4, 2][..], &[6], &[0, 6]]
    );
    assert_eq!([lens(x.chunk(4, 0)), lens(x.chunk(usize::MAX, 0))], [&[2; 3][..], &[1; 6]]);
    assert_eq!([lens(empty.split(0, 0)), lens(empty.chunk(2, 0)), lens(empty.unstack(0))], [&[0][..], &[0, 0], &[]]);
    assert_holds(x.split([1, 2, 3], 0)?[1].eval(), [1, 2]);
    assert_holds(x.narrow(-1, -2, 2), [4, 5]);
    assert_eq!(x.narrow(0, 6, 0).shape()?, [0]);
    assert_refused(x.narrow(0, 5, 2), Index, &["narrow: ", "2 entries from 5", "[6]"]);
    assert_refused(x.narrow(0, -7, 1), Index, &["-7"]);
    assert_refused(x.split([3], 0), Shape, &["split: ", "[3]", "[6]"]);
    assert_refused(x.split([7, -1], 0), Value, &["[7, -1]"]);
    assert_refused(x.split(0, 0), Shape, &["size 0"]);
    assert_refused(x.chunk(0, 0), Value, &["chunk: ", "0 parts"]);
    assert_refused(zeros(&[]).unstack(0), Axis, &["unstack: ", "axis 0"]);
    assert_refused(zeros(&[0, 1 << 62]).unstack(1), OutOfMemory, &["4611686018427387904 tensors"]);
    Ok(())
}

#[test]
fn diagonals_and_triangles_take_any_offset() -> Result<()> {
    let x = counting(&[2, 3])?;
    assert_holds(x.diagonal(-1, 1, 0), [1, 5]);
    assert_holds(counting(&[2, 3, 2]).diagonal(0, 0, -1), [0, 7, 2, 9, 4, 11]);
    assert_eq!([x.diagonal(3, 0, 1)?.shape(), x.diagonal(i64::MIN, 0, 1)?.shape()], [[0]; 2]);
    assert_holds(x.tril(-1), [0, 0, 0, 3, 0, 0]);
    assert_holds(x.tril(usize::MAX), [0, 1, 2, 3, 4, 5]);
    assert_holds(x.tril(i64::MIN), [0; 6]);
    assert_holds(x.triu(1), [0, 1, 2, 0, 0, 5]);
    assert_holds(vector([true, true]).triu(0), [true, true, false, true]);
    assert_eq!(zeros(&[0, 1 << 40]).triu(0).shape()?, [0, 1 << 40]);
    assert_refused(x.diagonal(0, 1, -1), Shape, &["diagonal: ", "twice"]);
    assert_refused(zeros(&[]).tril(0), Shape, &["tril: ", "[]"]);
    assert_refused(zeros(&[1 << 16]).triu(0), TooLarge, &["triu: ", "[65536, 65536]"]);
    Ok(())
}

#[test]
fn windows_slide_along_several_axes_or_one_twice() -> Result<()> {
    assert_holds(counting(&[2, 3]).sliding_window([2, 2], ..), [0, 1, 3, 4, 1, 2, 4, 5]);
    assert_holds(counting(&[4]).sliding_window([2, 3], [0, -1]), [0, 1, 2, 1, 2, 3]);
    assert_eq!(zeros(&[3]).sliding_window(0, 0).shape()?, [4, 0]);
    assert_refused(zeros(&[3]).sliding_window(4, 0), Shape, &["sliding_window: ", "window of 4", "[3]"]);
    assert_refused(zeros(&[3, 3]).sliding_window(2, ..), Shape, &["[2]", "[0, 1]"]);
    assert_refused(zeros(&[1 << 20]).sliding_window(1 << 19, 0), TooLarge, &["2^31"]);
    Ok(())
}

#[test]
fn padding_extends_single_and_empty_axes() -> Result<()> {
    assert_holds(counting(&[1, 2]).pad([(1, 1)], Pad::Reflect), [1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0]);
    assert_holds(counting(&[0, 2]).pad([(1, 0), (0, 1)], 7.9), [7, 7, 7]);
    assert_holds(counting(&[]).pad([], Pad::Edge), [0]);
    assert_eq!(zeros(&[0, 2]).pad([(0, 0), (1, 1 << 40)], Pad::Wrap).shape()?, [0, (1 << 40) + 3]);
    assert_refused(zeros(&[0, 2]).pad([(1, 0)], Pad::Edge), Shape, &["pad: ", "axis 0", "[0, 2]", "constant"]);
    assert_refused(zeros(&[1, 2, 3]).pad([(1, 0); 2], 0), Shape, &["[(1, 0), (1, 0)]", "[1, 2, 3]"]);
    assert_refused(zeros(&[2]).pad([(1, 0)], 256), Overflow, &["pad: ", "256", "u8"]);
    assert_refused(zeros(&[2]).pad([(1, usize::MAX)], 0), TooLarge, &["pad: ", "overflows"]);
    assert_refused(zeros(&[2]).pad([(1 << 31, 0)], Pad::Wrap), TooLarge, &["pad: ", "2147483650"]);
    assert_refused(zeros(&[2]).pad([(1, 0)], zeros(&[2]).reshape(3)), Shape, &["reshape: "]);
    Ok(())
}

#[test]
fn rolls_add_up_and_go_round() -> Result<()> {
    let x = counting(&[2, 3])?;
    assert_holds(x.roll(1, ..), [5, 0, 1, 2, 3, 4]);
    assert_holds(x.roll(1, [0, 1]), [5, 3, 4, 2, 0, 1]);
    assert_holds(x.roll([1, 1], -1), [1, 2, 0, 4, 5, 3]);
    assert_holds(x.roll([i64::MIN, i64::MAX], [0, 1]), [2, 0, 1, 5, 3, 4]);
    assert_holds(counting(&[]).roll(3, ..), [0]);
    assert_eq!(zeros(&[0, 3]).roll(1, [0, 1]).shape()?, [0, 3]);
    assert_refused(x.roll([1, 2, 3], [0, 1]), Shape, &["roll: ", "[1, 2, 3]", "[0, 1]"]);
    assert_refused(x.roll(1, keepdims(0)), Value, &["roll: ", "keepdims"]);
    Ok(())
}

#[test]
fn tiles_and_repeats_reach_the_limits() -> Result<()> {
    assert_holds(counting(&[2]).tile([2, 1, 2]), [0, 1, 0, 1, 0, 1, 0, 1]);
    assert_holds(counting(&[2, 2]).t().repeat(2, 0), [0, 2, 0, 2, 1, 3, 1, 3]);
    assert_eq!([zeros(&[2, 3]).tile(2)?.shape(), zeros(&[]).tile([0, 2])?.shape()], [[2, 6], [0, 2]]);
    assert_eq!(zeros(&[1; 32]).tile([2, 2]).repeat(3, -1).len()?, 12);
    assert_eq!(zeros(&[]).repeat(2, -1).shape()?, [2]);
    assert_eq!(zeros(&[2, 3]).repeat(0, 1).shape()?, [2, 0]);
    assert_refused(zeros(&[2]).tile([2, -1]), Value, &["tile: ", "[2, -1]"]);
    assert_refused(zeros(&[2]).tile([1; 33]), Limit, &["tile: ", "33"]);
    assert_refused(zeros(&[2]).repeat(usize::MAX, 0), TooLarge, &["repeat: ", "overflows"]);
    assert_refused(zeros(&[2]).repeat(2, 1), Axis, &["repeat: ", "axis 1"]);
    Ok(())
}

#[test]
fn one_hot_refuses_what_is_no_class() -> Result<()> {
    assert_holds(counting(&[]).one_hot(2), [1_i64, 0]);
    assert_eq!(zeros(&[0, 2]).one_hot(0).shape()?, [0, 2, 0]);
    for class in [-1, 2] {
        let words = ["one_hot: ", &format!("class {class} "), "2 classes"];
        assert_refused(vector([0, class]).one_hot(2).to_vec::<i64>(), Index, &words);
    }
    assert_refused(zeros(&[1]).one_hot(0), Index, &["0 classes"]);
    assert_refused(vector([1.0_f32]).one_hot(2), WrongDType, &["one_hot: ", "f32"]);
    assert_refused(zeros(&[2]).one_hot(1 << 31), TooLarge, &["one_hot: "]);
    Ok(())
}

#[test]
fn differences_keep_the_dtype() -> Result<()> {
    assert_holds(vector([1_u8, 0, 4, 9]).diff(2, 0), [5_u8, 1]);
    assert_holds(vector([true, true, false]).diff(1, -1), [false, true]);
    assert_holds(counting(&[2]).diff(0, 0), [0, 1]);
    assert_eq!(zeros(&[2, 3]).diff(usize::MAX, 0).shape()?, [0, 3]);
    assert_eq!(zeros(&[0, 1 << 40]).diff(1 << 39, 1).shape()?, [0, 1 << 39]);
    assert_refused(zeros(&[]).diff(1, -1), Axis, &["diff: ", "axis -1"]);
    Ok(())
}

#[test]
fn closeness_is_relative_to_the_second_operand() {
    let (infinity, nan) = (f32::INFINITY, f32::NAN);
    let (a, b) = ([1.0, 2.0, infinity, infinity, 1.0, nan, 0.0], [2.0, 1.0, infinity, -infinity, infinity, nan, 0.1]);
    assert_holds(vector(a).is_close(vector(b), 0.5, 0.1), [true, false, true, false, false, false, true]);
    assert_holds(vector([16_777_217, 5]).is_close(vector([16_777_216_u64, 5]), 0.0, 0.5), [false, true]);
    assert_holds(vector([3_u8, 255]).is_close(-1, 0.0, 4.0), [true, false]);
    assert_holds(vector([0.1, 0.1001].map(f16::from_f32)).is_close(0.1, 1e-5, 1e-8), [true, false]);
    assert_holds(vector([c32(3.0, 4.0), c32(4.0, 4.0)]).is_close(0, 0.0, 5.1), [true, false]);
    assert_refused(zeros(&[2]).is_close(zeros(&[3]), 0.0, 0.0), Shape, &["is_close: ", "[2]", "[3]"]);
}

#[test]
fn likes_have_the_shape_and_dtype() -> Result<()> {
    let x = Tensor::zeros(gpu(), [2, 0], Bool)?;
    for like in [x.zeros_like()?, x.ones_like()?, x.full_like(0.5)?] {
        assert_eq!((like.shape(), like.dtype()), (x.shape(), Bool));
    }
    assert_refused(zeros(&[2]).full_like(-1), Overflow, &["full_like: ", "-1", "u8"]);
    Ok(())
}

#[test]
fn common_powers_promote_as_others_do_and_call_no_pow() -> Result<()> {
    for (dtype, of_int) in [(Bool, I64), (I32, I32), (F32, F32)] {
        let x = Tensor::zeros(gpu(), [2], dtype)?;
        assert_eq!([x.pow(2)?.dtype(), x.pow(-1)?.dtype(), x.pow(2.0)?.dtype()], [of_int, of_int, F32]);
    }
    let x = vector([1.0_f32]);
    assert!(x.pow(2.5).source()?.contains("F32_pow"));
    for exponent in [2.0, 3.0, 0.5, -0.5, -1.0, -2.0] {
        assert!(!x.pow(exponent).source()?.contains("F32_pow("), "{exponent}");
    }
    assert_eq!(x.pow(2).source()?, x.square().source()?);
    assert_refused(zeros(&[1]).pow(-1), Overflow, &["pow: ", "-1", "u8"]);
    Ok(())
}

#[test]
fn a_meshgrid_has_an_axis_for_each_tensor() -> Result<()> {
    let grid = Tensor::meshgrid(&[counting(&[2, 1]).flip(0)?, vector([5_u8, 6, 7])])?;
    assert_eq!((grid[0].shape(), grid[1].shape()), (&[2, 3][..], &[2, 3][..]));
    assert_holds(Ok(grid[0].clone()), [1, 1, 1, 0, 0, 0]);
    assert_holds(Ok(grid[1].clone()), [5_u8, 6, 7, 5, 6, 7]);
    assert!(Tensor::meshgrid(&[] as &[Tensor])?.is_empty());
    assert_refused(Tensor::meshgrid(&vec![zeros(&[1])?; 33]), Limit, &["meshgrid: ", "33"]);
    Ok(())
}

#[test]
fn nextafter_takes_scalars_and_ints() {
    assert_holds(vector([f16::ONE]).nextafter(1.0001), [f16::ONE]);
    assert_holds(vector([1, 3]).nextafter(2), [1.0_f32.next_up(), 3.0_f32.next_down()]);
    assert_refused(vector([c32(1.0, 0.0)]).nextafter(0), WrongDType, &["nextafter: ", "c64"]);
}
