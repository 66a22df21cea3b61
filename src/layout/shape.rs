//! The ways to write the shape of a new tensor.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::ints::sealed::WidenAll;
use super::{Int, PerAxis};
use crate::error::{Result, error};

/// A shape: one [`Int`], a tuple of up to eight, or an array, slice or `Vec` of `usize`. This trait is sealed.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::zeros(&gpu, 3, DType::F32).broadcast_to((2, 3))?;
/// assert_eq!(Tensor::ones(&gpu, x.shape(), DType::U8).shape()?, [2, 3]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub trait Shape: sealed::Sizes {}

impl<T: sealed::Sizes + ?Sized> Shape for T {}

mod sealed {
    #[diagnostic::on_unimplemented(
        message = "`{Self}` is no shape",
        label = "write one int, a tuple of ints, or an array, slice or `Vec` of `usize`",
        note = "for a value that is `AsRef<[usize]>`, write `.as_ref()` after it"
    )]
    pub trait Sizes {
        #[doc(hidden)]
        fn sizes(&self) -> crate::Result<super::PerAxis<usize>>;
    }
}

use sealed::Sizes;

/// The sizes of a shape that `op` was given.
pub(crate) fn sizes(op: &'static str, shape: impl Shape) -> Result<PerAxis<usize>> {
    shape.sizes().map_err(|error| error.during(op))
}

fn not_negative(ints: &[i128]) -> Result<PerAxis<usize>> {
    let sizes = ints.iter().map(|&size| usize::try_from(size)).collect::<Result<_, _>>();
    sizes.map_err(|_| error!(Shape, "shape {ints:?} has a size that is negative or too large"))
}

impl Sizes for [usize] {
    fn sizes(&self) -> Result<PerAxis<usize>> {
        Ok(PerAxis::from_slice(self))
    }
}

macro_rules! shapes {
    ($(|$this:ident| $sizes:expr => $([$($generics:tt)*] $type:ty),+;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Sizes for $type {
            fn sizes(&self) -> Result<PerAxis<usize>> {
                let $this = self;
                $sizes
            }
        }
    )+)*};
}

// An array is of `usize` alone, since that is what gives `[1 << 31]` its type.
shapes! {
    |list| list[..].sizes() => [const N: usize] [usize; N], [] Vec<usize>, [] Cow<'_, [usize]>;
    |list| list[..].sizes() => [A: smallvec::Array<Item = usize>] SmallVec<A>;
    |pointer| T::sizes(pointer) => [T: Sizes + ?Sized] &T, [T: Sizes + ?Sized] &mut T, [T: Sizes + ?Sized] Box<T>;
    |pointer| T::sizes(pointer) => [T: Sizes + ?Sized] Rc<T>, [T: Sizes + ?Sized] Arc<T>;
    |ints| not_negative(&ints.widen_all()) => [] i32, [] i64, [] isize, [] usize, [] (), [A: Int] (A,);
    |ints| not_negative(&ints.widen_all()) => [A: Int, B: Int] (A, B), [A: Int, B: Int, C: Int] (A, B, C);
    |ints| not_negative(&ints.widen_all()) => [A: Int, B: Int, C: Int, D: Int] (A, B, C, D);
    |ints| not_negative(&ints.widen_all()) => [A: Int, B: Int, C: Int, D: Int, E: Int] (A, B, C, D, E);
    |ints| not_negative(&ints.widen_all()) => [A: Int, B: Int, C: Int, D: Int, E: Int, F: Int] (A, B, C, D, E, F);
    |ints| not_negative(&ints.widen_all()) =>
        [A: Int, B: Int, C: Int, D: Int, E: Int, F: Int, G: Int] (A, B, C, D, E, F, G),
        [A: Int, B: Int, C: Int, D: Int, E: Int, F: Int, G: Int, H: Int] (A, B, C, D, E, F, G, H);
}
