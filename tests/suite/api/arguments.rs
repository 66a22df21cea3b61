//! The forms that arguments may take, and the small calls around tensors. That these compile is part of each test.

use std::ops::Deref;
use std::sync::Arc;

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Rng};

use crate::support::common::{block_on_anywhere, fresh_gpu, gpu};
use crate::support::literals::{assert_holds, assert_refused, vector};

#[test]
fn a_shape_is_an_int_a_tuple_or_a_list() -> Result<()> {
    let (rows, sizes) = (2_usize, vec![2, 3]);
    let x = Tensor::zeros(gpu(), 3, DType::U8)?;
    for shaped in
        [x.broadcast_to((rows, 3)), x.broadcast_to([2, 3]), x.broadcast_to(&sizes), x.broadcast_to(&sizes[..])]
    {
        assert_eq!(shaped.shape()?, [2, 3]);
    }
    assert_eq!(Rng::new(gpu(), 0).random((), DType::F32).reshape(()).rank()?, 0);
    assert_eq!(Tensor::zeros(gpu(), [1 << 31], DType::U8).len()?, 1 << 31);
    assert_refused(Tensor::ones(gpu(), (2, -1), DType::U8), ErrorKind::Shape, &["ones: ", "[2, -1]"]);
    Ok(())
}

#[test]
fn a_tensor_argument_may_be_owned_a_result_or_behind_a_pointer() -> Result<()> {
    struct Weight(Arc<Tensor>);

    impl Deref for Weight {
        type Target = Arc<Tensor>;

        fn deref(&self) -> &Arc<Tensor> {
            &self.0
        }
    }

    let x = vector([1, 2]);
    for product in
        [x.matmul(&x), x.matmul(x.clone()), x.matmul(x.t()), x.matmul(&Weight(x.clone().into())), x.linear(x.t())]
    {
        assert_holds(product, [5]);
    }
    assert_refused(x.outer(x.sum(3)), ErrorKind::Axis, &["sum: "]);
    assert_refused(x.linear(x.sum(3)), ErrorKind::Axis, &["sum: "]);
    assert_refused(x.mt(), ErrorKind::Shape, &["mt: ", "[2]"]);
    Ok(())
}

#[test]
fn a_list_may_hold_results() -> Result<()> {
    let (x, zero) = (vector([1.0_f32, 2.0]), vector([0]));
    assert_holds(Tensor::concat(&[x.neg(), x.square()], 0), [-1.0_f32, -2.0, 1.0, 4.0]);
    assert_holds(Tensor::einsum("i,i", &[x.neg(), x.flip(0)]), [-4.0_f32]);
    assert_holds(x.gather(&[zero.add(1)]), [2.0_f32]);
    assert_holds(grad(|p| p[0].square().sum(..), &[x.neg()])?[0].eval(), [-2.0_f32, -4.0]);
    assert_eq!(Tensor::stack(&[Arc::new(x.clone())], 0).shape()?, [1, 2]);

    let list = [x.neg(), x.sum(3)];
    for result in [Tensor::concat(&list, 0), Tensor::stack(&list, 0), Tensor::einsum("i,", &list), x.gather(&list)] {
        assert_refused(result, ErrorKind::Axis, &["sum: "]);
    }
    assert_refused(x.scatter_add(&list, 1), ErrorKind::Axis, &["sum: "]);
    assert_refused(Tensor::meshgrid(&list), ErrorKind::Axis, &["sum: "]);
    assert_refused(grad(|p| p[0].sum(..), &list), ErrorKind::Axis, &["sum: "]);
    Ok(())
}

#[test]
fn an_option_may_be_a_result() -> Result<()> {
    fn masked<'t>(mask: impl Into<Option<&'t Tensor>>) -> Attention {
        Attention::default().mask(mask)
    }
    let (x, bad) = (Tensor::eye(gpu(), 2, DType::F32)?, || vector([1.0_f32]).sum(3));
    let _ = (masked(&x), Attention::default().mask(None).mask(Some(&x)).mask(&Some(x.clone())).mask(x.clone()));
    let attended = x.scaled_dot_product_attention(&x, &x, Attention::default().mask(bad()));
    for result in [
        attended,
        x.cross_entropy(&x, CrossEntropy::default().weight(bad())),
        x.histogram(bad(), None).map(|both| both.0),
    ] {
        assert_refused(result, ErrorKind::Axis, &["sum: "]);
    }
    assert_eq!(x.histogram(vector([0, 1, 2]).neg().flip(0), None)?.0.shape(), [2]);

    assert_eq!(x.fft2(FftOptions::default().lengths((4, x.rank()))).shape()?, [4, 2]);
    assert_refused(x.fft(FftOptions::default().lengths(-1)), ErrorKind::Shape, &["fft: ", "[-1]"]);
    Ok(())
}

#[test]
fn an_async_twin_takes_a_result_and_borrows_nothing() -> Result<()> {
    fn picked(x: &Tensor) -> Result<impl Future<Output = Result<Tensor>> + Send + 'static> {
        Ok(x.mask_select_async(&x.gt(1)?))
    }
    let x = vector([1, 2]);
    let repeated = x.neg().repeat_by_async(&x.flip(0)?, 0);
    assert_holds(block_on_anywhere(repeated), [-1, -1, -2]);
    assert_holds(block_on_anywhere(picked(&x)?), [2]);
    assert_refused(block_on_anywhere(x.mask_select_async(x.sum(3))), ErrorKind::Axis, &["sum: "]);
    assert_refused(block_on_anywhere(x.repeat_by_async(x.sum(3), 0)), ErrorKind::Axis, &["sum: "]);
    Ok(())
}

#[cfg(all(feature = "npy", feature = "safetensors"))]
#[test]
fn a_result_may_be_saved() -> Result<()> {
    use wgtensor::{npy, npz, safetensors};

    let (x, metadata) = (vector([1, 2]), safetensors::Metadata::new());
    let bytes = npy::to_bytes_async(&x.neg()?);
    assert_eq!(npy::to_bytes(x.neg())?, block_on_anywhere(bytes)?);
    assert_holds(
        npz::from_bytes(gpu(), &npz::to_bytes([("x", x.neg())], npz::Compression::Deflate)?)?["x"].eval(),
        [-1, -2],
    );
    for bytes in [
        npy::to_bytes(x.sum(3)),
        safetensors::to_bytes([("x", x.sum(3))], &metadata),
        block_on_anywhere(safetensors::to_bytes_async([("x", x.sum(3))], &metadata)),
    ] {
        assert_refused(bytes, ErrorKind::Axis, &["sum: "]);
    }
    Ok(())
}

#[test]
fn a_generic_element_is_an_operand() {
    fn scaled<T: Element>(values: [T; 1], factor: T) -> Result<Tensor> {
        vector(values).mul(factor)
    }
    assert_holds(scaled([3_u8], 2), [6_u8]);
    assert_holds(scaled([0.1_f64], 3.0), [0.1 * 3.0]);
}

#[test]
fn closeness_is_of_shapes_too() -> Result<()> {
    let x = vector([1.0_f32, 2.0, 3.0]);
    assert!(block_on_anywhere(x.all_close_async(&x, 0.0, 0.0))? && !x.all_close(x.flip(0), 1e-5, 1.0)?);
    assert_refused(x.all_close(x.unsqueeze(0), 1.0, 1.0), ErrorKind::Shape, &["all_close: ", "[3]", "[1, 3]"]);
    assert_close!(x, &x + 0.01, atol = 0.02);
    Ok(())
}

#[test]
#[should_panic(expected = "2 of 3 elements differ, first at 1: 2.0 and 4.0")]
fn a_failed_assertion_says_where() {
    let x = vector([1.0_f32, 2.0, 3.0]);
    assert_close!(x, x.square());
}

#[test]
fn a_tensor_moves_to_another_device() -> Result<()> {
    let (other, x) = (fresh_gpu(), vector([1.0_f32, 2.0]));
    let moved = block_on_anywhere(x.flip(0).to_device_async(&other))?;
    assert_eq!(moved.device(), &other);
    assert_holds(moved.to_device(gpu()).add(&x), [3.0_f32, 3.0]);
    assert_refused(grad(|x| x[0].to_device(&other).sum(..), &[x]), ErrorKind::Value, &["to_device: ", "gradient"]);
    Ok(())
}

#[test]
fn a_width_is_that_of_each_element() -> Result<()> {
    let x = vector([1.5_f32, -2.25]);
    assert_eq!(format!("{x:6.1}"), "[   1.5   -2.2]");
    let sum = x.sum(..)?;
    assert_eq!(format!("{sum:7}|{sum:<7}|{sum:*^7.1}"), "  -0.75|-0.75  |*-0.8**");
    Ok(())
}

#[cfg(feature = "npy")]
#[test]
fn an_error_has_its_op_and_its_source() {
    use std::error::Error;

    assert_eq!(
        vector([1_u8]).add(256).map_err(|error| (error.kind(), error.op().map(String::from))).err(),
        Some((ErrorKind::Overflow, Some("add".into())))
    );
    let error = wgtensor::npy::load(gpu(), "there is no such file.npy").unwrap_err();
    let source = error.source().and_then(|source| source.downcast_ref::<std::io::Error>());
    assert_eq!(source.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
}
