use ndarray::{Array, Array1, ArrayD, Ix2, ShapeBuilder, arr0, array, s};
use wgtensor::{DType, ErrorKind, Tensor};

use super::assert_refused;
use crate::support::common::{block_on_anywhere, gpu};

#[test]
fn any_strides_make_the_round_trip() {
    let block = Array::from_shape_fn((3, 4, 5), |(i, j, k)| (100 * i + 10 * j + k) as i16);
    let (fortran, row, scalar) =
        (Array::from_shape_vec((2, 3).f(), vec![1, 2, 3, 4, 5, 6]).unwrap(), array![7, 8], arr0(9));
    let views = [
        block.view().into_dyn(),
        block.view().permuted_axes([2, 0, 1]).into_dyn(),
        block.slice(s![..;-1, 1..;2, ..;-2]).into_dyn(),
        block.slice(s![1, .., ..]).into_dyn(),
        block.slice(s![.., 2..2, ..]).into_dyn(),
        fortran.view().into_dyn(),
        row.broadcast((3, 2)).unwrap().into_dyn(),
        scalar.view().into_dyn(),
    ];
    for view in views {
        let tensor = Tensor::from_ndarray(gpu(), &view).unwrap();
        assert_eq!(tensor.to_vec::<i16>().unwrap(), view.iter().copied().collect::<Vec<_>>());
        let back: ArrayD<i16> = tensor.to_ndarray().unwrap();
        assert_eq!(back, view);
    }
}

#[test]
fn a_view_of_a_tensor_is_read_in_its_own_order() {
    let tensor = Tensor::from_ndarray(gpu(), &array![[true, false, false], [true, true, false]]).unwrap();
    let read = tensor.transpose(0, 1).unwrap().to_ndarray_async::<bool, Ix2>();
    assert_eq!(pollster::block_on(read).unwrap(), array![[true, true], [false, true], [false, false]]);
}

#[test]
fn a_wrong_rank_or_dtype_and_a_vast_broadcast_are_errors() {
    let tensor = Tensor::zeros(gpu(), [2], DType::F32).unwrap();
    assert_refused(tensor.to_ndarray::<f32, Ix2>(), ErrorKind::Shape, "to_ndarray: shape [2] does not have rank 2");
    let ints: Result<Array1<i32>, _> = tensor.to_ndarray();
    assert_refused(ints, ErrorKind::DType, "to_ndarray: the tensor is f32, but i32");
    assert_refused(
        block_on_anywhere(tensor.to_ndarray_async::<i32, ndarray::Ix1>()),
        ErrorKind::DType,
        "to_ndarray_async: ",
    );
    let one = arr0(1.0_f64);
    assert_refused(Tensor::from_ndarray(gpu(), &one.broadcast([1 << 20; 2]).unwrap()), ErrorKind::TooLarge, "limit");
}
