//! Operators that a tensor does not have, and what the compiler says to write instead.
//!
//! Only a trait of our own can carry a message. So each operator is implemented under a bound that no type meets, and
//! the compiler reports that bound. `==` and `<` go without: their traits' methods would hide `eq` and `lt` from a
//! `&&Tensor`.

use std::ops;

use super::Tensor;
use crate::Result;

#[diagnostic::on_unimplemented(
    message = "the number on the left of a tensor has to be an `i64` or an `f64`, not `{Self}`",
    label = "write `as i64` or `as f64` after the number, or put the tensor on the left",
    note = "a scalar takes the tensor's width, so that does not widen the result"
)]
pub trait LeftOf<Right> {
    fn never(self) -> !;
}

#[diagnostic::on_unimplemented(
    message = "a tensor never changes, so it has no `+=` or the like",
    label = "bind the name again, as in `x = (&x + y)?`"
)]
pub trait Assigned {
    fn never(self) -> !;
}

#[diagnostic::on_unimplemented(
    message = "a tensor is not indexed with `[]`, which could return no error",
    label = "write `x.slice(s![0, 1..])?`, or `x.take(&indices, axis)?` for a tensor of indices"
)]
pub trait Subscript {
    fn never(self) -> !;
}

macro_rules! refused {
    ($($trait:ident $method:ident $assign_trait:ident $assign:ident,)*) => {$(
        refused!(@left $trait $method: f32, i8, i16, i32, isize, u8, u16, u32, u64, usize);

        #[doc(hidden)]
        impl<T: Assigned> ops::$assign_trait<T> for Tensor {
            fn $assign(&mut self, right: T) {
                right.never()
            }
        }
    )*};
    (@left $trait:ident $method:ident: $($left:ty),*) => {$(
        refused!(@pair $trait $method: $left, Tensor);
        refused!(@pair $trait $method: $left, &Tensor);
    )*};
    (@pair $trait:ident $method:ident: $left:ty, $right:ty) => {
        // Without the lifetime, the compiler would check the bound here, and not where the operator is used.
        #[doc(hidden)]
        impl<'a> ops::$trait<$right> for $left
        where
            $left: LeftOf<&'a Tensor>,
        {
            type Output = Result<Tensor>;

            fn $method(self, _: $right) -> Result<Tensor> {
                self.never()
            }
        }
    };
}

refused! {
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign,
    Rem rem RemAssign rem_assign,
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign,
    Shl shl ShlAssign shl_assign,
    Shr shr ShrAssign shr_assign,
}

#[doc(hidden)]
impl<T: Subscript> ops::Index<T> for Tensor {
    type Output = Self;

    fn index(&self, subscript: T) -> &Self {
        subscript.never()
    }
}
