//! `Tensor`'s methods on a `Result`. That these calls compile is part of each test.

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result};

use crate::support::common::{block_on_anywhere, gpu};
use crate::support::literals::{assert_holds, assert_refused, vector};

#[test]
fn a_statement_takes_one_question_mark() -> Result<()> {
    let (x, w, b) =
        (Tensor::ones(gpu(), [0, 3], DType::F32)?, Tensor::ones(gpu(), [3, 2], DType::F32)?, vector([1_i8, 2]));
    let y = x.matmul(&w).add(&b).gelu().layer_norm(-1, 1e-5).cast(DType::BF16)?;
    assert_eq!((y.dtype(), y.shape()), (DType::BF16, &[0, 2][..]));
    Ok(())
}

#[test]
fn a_result_is_borrowed_and_is_an_operand() -> Result<()> {
    let x = vector([1, 2]);
    let y = &x * 3;
    assert_holds(y.mul(&y).sub(&y + &x), [5, 28]);
    assert_eq!((y.shape()?, y.dims()?, y.rank()?, y.len()?, y.is_empty()?), (&[2][..], [2], 1, 2, false));
    assert_eq!((y.dtype()?, y.device()?), (DType::I32, gpu()));
    assert_eq!(block_on_anywhere(y.to_vec_async::<i32>())?, [3, 6]);
    Ok(())
}

#[test]
fn the_first_error_passes_down_the_chain() {
    let mistake = vector([1, 2]).reshape(3);
    assert_refused(mistake.exp().sum(9).to_vec::<f32>(), ErrorKind::Shape, &["reshape: "]);
    assert_refused(block_on_anywhere(mistake.exp().to_bytes_async()), ErrorKind::Shape, &["reshape: "]);
    assert_refused(mistake.shape(), ErrorKind::Shape, &["reshape: "]);
}

#[test]
fn names_that_std_also_uses_are_the_tensors() -> Result<()> {
    let x = Tensor::zeros(gpu(), [0, 2], DType::F32);
    assert_eq!(x.transpose(0, 1).flatten(0, 1).clamp(0, 1).eq(1).lt(1).shape()?, [0]);
    assert_eq!(x.max(1).take(&x.argmin(1)?, 0).all(..).map(|all| all.rank())?, 0);
    // `Result`'s own are still there for results of other things.
    assert_eq!((Ok::<_, ()>(Some(1)).transpose(), Ok::<_, ()>(1).max(Ok(2))), (Some(Ok(1)), Ok(2)));
    Ok(())
}

#[test]
fn the_traits_of_std_ops_can_be_in_scope_too() {
    use std::ops::{Add, Mul, Neg};
    let x = vector([1, 2]);
    assert_holds(x.square().add(&x).mul(&x).neg().sub(1), [-3, -13]);
    assert_eq!(1.neg(), -1);
}
