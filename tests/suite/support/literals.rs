//! Small tensors written out in a test, and checks of results against values written out beside them.

use std::fmt::Debug;

use bytemuck::pod_read_unaligned;
use wgtensor::{DType, Element, ErrorKind, Result, Tensor};

use super::common::gpu;

pub fn vector<T: Element, const N: usize>(values: [T; N]) -> Tensor {
    Tensor::from_slice(gpu(), &values, [N]).unwrap()
}

/// Checks the dtype and the elements. NaN equals NaN, and the sign of zero counts.
#[track_caller]
pub fn assert_holds<T: Element + Debug, const N: usize>(tensor: Result<Tensor>, expected: [T; N]) {
    assert_eq!(format!("{:?}", tensor.unwrap().to_vec::<T>().unwrap()), format!("{expected:?}"));
}

/// Checks the parts of floats or complex numbers, of 32 bits or more, to about 16 ULP of the largest one.
#[track_caller]
pub fn assert_near<const N: usize>(tensor: Result<Tensor>, expected: [f64; N]) {
    let tensor = tensor.unwrap();
    let bytes = tensor.to_bytes().unwrap();
    let (parts, epsilon): (Vec<f64>, _) = if matches!(tensor.dtype(), DType::F64 | DType::C128) {
        (bytes.chunks(8).map(pod_read_unaligned::<f64>).collect(), f64::EPSILON)
    } else {
        (bytes.chunks(4).map(pod_read_unaligned::<f32>).map(f64::from).collect(), f32::EPSILON.into())
    };
    let bound = 16.0 * epsilon * expected.iter().fold(0.0, |most, part| part.abs().max(most));
    let near = parts.len() == N && parts.iter().zip(expected).all(|(part, expected)| (part - expected).abs() <= bound);
    assert!(near, "{parts:?} is not near {expected:?}");
}

/// Checks the kind of an error, and that its text has each of `words`.
#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, kind: ErrorKind, words: &[&str]) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && words.iter().all(|word| error.to_string().contains(word)), "{error:?}");
}
