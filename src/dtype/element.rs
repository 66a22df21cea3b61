//! The Rust types that tensors are made from and read into.

use half::{bf16, f16};
use num_complex::Complex;

use super::{DType, Scalar};

/// A Rust type that stands for a [`DType`]. This trait is sealed.
///
/// The three f8 dtypes have none: [`cast`](crate::Tensor::cast) them, or use
/// [`from_bytes`](crate::Tensor::from_bytes) and [`to_bytes`](crate::Tensor::to_bytes).
///
/// ```
/// # use wgtensor::{DType, Element};
/// assert_eq!(<wgtensor::num_complex::Complex<f32>>::DTYPE, DType::C64);
/// ```
#[diagnostic::on_unimplemented(
    message = "no dtype has elements of `{Self}`",
    label = "use `bool`, an int of 8 to 64 bits, `f16`, `bf16`, `f32`, `f64` or a `Complex`",
    note = "data is one flat slice, with its shape beside it; indices are `i64`, not `usize`"
)]
pub trait Element: sealed::Bytes + Copy + Send + Sync + 'static {
    /// The dtype of a tensor of these.
    const DTYPE: DType;
}

mod sealed {
    pub trait Bytes: Sized {
        #[doc(hidden)]
        fn to_element_bytes(elements: &[Self]) -> &[u8];

        #[doc(hidden)]
        fn element_scalar(self) -> super::Scalar;

        /// The element that exactly fills `bytes`.
        #[doc(hidden)]
        fn from_element_bytes(bytes: &[u8]) -> Self;

        /// `bytes` as elements, where that takes no conversion.
        #[doc(hidden)]
        fn in_place(_bytes: &[u8]) -> Option<&[Self]> {
            None
        }
    }
}

impl Element for bool {
    const DTYPE: DType = DType::Bool;
}

impl sealed::Bytes for bool {
    fn to_element_bytes(elements: &[Self]) -> &[u8] {
        bytemuck::cast_slice(elements)
    }

    fn element_scalar(self) -> Scalar {
        Scalar::Bool(self)
    }

    #[inline]
    fn from_element_bytes(bytes: &[u8]) -> Self {
        bytes != [0]
    }
}

macro_rules! elements {
    (|$value:ident| $scalar:expr; $($type:ty => $dtype:ident),*) => {$(
        impl Element for $type {
            const DTYPE: DType = DType::$dtype;
        }

        impl sealed::Bytes for $type {
            fn to_element_bytes(elements: &[Self]) -> &[u8] {
                bytemuck::cast_slice(elements)
            }

            #[allow(clippy::useless_conversion)] // one row serves `f64` and the narrower floats
            fn element_scalar(self) -> Scalar {
                let $value = self;
                $scalar
            }

            #[inline]
            fn from_element_bytes(bytes: &[u8]) -> Self {
                bytemuck::pod_read_unaligned(bytes)
            }

            fn in_place(bytes: &[u8]) -> Option<&[Self]> {
                bytemuck::try_cast_slice(bytes).ok()
            }
        }
    )*};
}

elements!(|int| Scalar::Int(int.into()); i8 => I8, i16 => I16, i32 => I32, i64 => I64);
elements!(|int| Scalar::Int(int.into()); u8 => U8, u16 => U16, u32 => U32, u64 => U64);
elements!(|float| Scalar::Float(float.into()); f16 => F16, bf16 => BF16, f32 => F32, f64 => F64);
elements!(|z| Scalar::Complex(z.re.into(), z.im.into()); Complex<f32> => C64, Complex<f64> => C128);
