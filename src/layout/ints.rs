//! The integer types and lists that axes, bounds and new shapes are written in.

use super::PerAxis;

/// An axis or a bound: `i32`, `i64`, `isize` or `usize`. This trait is sealed.
///
/// ```
/// # use wgtensor::{DType, Device, Tensor};
/// # let x = Tensor::zeros(&Device::new()?, [2, 3], DType::F32)?;
/// assert_eq!(x.unsqueeze(-1)?.shape(), x.unsqueeze(x.rank())?.shape());
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "an axis or a bound is an `i32`, `i64`, `isize` or `usize`, not `{Self}`",
    label = "for another int, write `as i64` after it"
)]
pub trait Int: sealed::Widen {}

/// Axes or sizes: one [`Int`], an array, slice or `Vec` of them, or a tuple of up to eight. This trait is sealed.
///
/// ```
/// # use wgtensor::{DType, Device, Tensor};
/// # let x = Tensor::zeros(&Device::new()?, [2, 3], DType::F32)?;
/// let rows: usize = 3;
/// assert_eq!(x.reshape((rows, -1))?.shape(), x.reshape([3, 2])?.shape());
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub trait IntList: sealed::WidenAll {}

impl<T: sealed::WidenAll> IntList for T {}

pub(super) mod sealed {
    pub trait Widen: Copy {
        #[doc(hidden)]
        fn widen(self) -> i128;
    }

    #[diagnostic::on_unimplemented(
        message = "`{Self}` is no list of axes or sizes",
        label = "write one int, or an array, slice, `Vec` or tuple of them, as in `(rows, -1)`",
        note = "each is an `i32`, `i64`, `isize` or `usize`"
    )]
    pub trait WidenAll {
        #[doc(hidden)]
        fn widen_all(&self) -> super::PerAxis<i128>;

        /// Tells `[3]` from `3`.
        #[doc(hidden)]
        fn is_list(&self) -> bool {
            true
        }
    }
}

use sealed::{Widen, WidenAll};

macro_rules! ints {
    ($($int:ty),*) => {$(
        impl Int for $int {}

        impl Widen for $int {
            fn widen(self) -> i128 {
                self as i128
            }
        }

        impl WidenAll for $int {
            fn widen_all(&self) -> PerAxis<i128> {
                [*self][..].widen_all()
            }

            fn is_list(&self) -> bool {
                false
            }
        }
    )*};
}

ints!(i32, i64, isize, usize);

impl<T: Int> WidenAll for [T] {
    fn widen_all(&self) -> PerAxis<i128> {
        self.iter().map(|int| int.widen()).collect()
    }
}

impl<T: Int> WidenAll for Vec<T> {
    fn widen_all(&self) -> PerAxis<i128> {
        self[..].widen_all()
    }
}

impl<T: WidenAll + ?Sized> WidenAll for &T {
    fn widen_all(&self) -> PerAxis<i128> {
        T::widen_all(self)
    }

    fn is_list(&self) -> bool {
        T::is_list(self)
    }
}

// Only `usize` has an impl for the empty array, so that `[]` needs no annotation.
impl<const N: usize> WidenAll for [usize; N] {
    fn widen_all(&self) -> PerAxis<i128> {
        self[..].widen_all()
    }
}

macro_rules! signed_arrays {
    ($($len:literal)*) => {$(signed_arrays!($len: i32, i64, isize);)*};
    ($len:literal: $($int:ty),*) => {$(
        impl WidenAll for [$int; $len] {
            fn widen_all(&self) -> PerAxis<i128> {
                self[..].widen_all()
            }
        }
    )*};
}

signed_arrays!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33);

macro_rules! tuples {
    () => {
        impl WidenAll for () {
            fn widen_all(&self) -> PerAxis<i128> {
                PerAxis::new()
            }
        }
    };
    ($first:ident $($rest:ident)*) => {
        impl<$first: Int, $($rest: Int),*> WidenAll for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn widen_all(&self) -> PerAxis<i128> {
                let ($first, $($rest),*) = self;
                PerAxis::from_slice(&[$first.widen(), $($rest.widen()),*])
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);
