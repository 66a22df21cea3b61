//! Rust's operators, as names for methods.

use std::ops;

use super::promote::apply;
use super::{Operand, Tensor};
use crate::Result;
use crate::ops::elementwise::op;

macro_rules! binary {
    ($($trait:ident $method:ident $op:ident,)*) => {$(
        binary!(@right $trait $method $op: Tensor, &Tensor);
        // A second float type on the left would leave `1.0 - &x` without an inferred type, and likewise for ints.
        binary!(@left $trait $method $op: Result<Tensor>, &Result<Tensor>, i64, f64);
    )*};
    (@right $trait:ident $method:ident $op:ident: $($left:ty),*) => {$(
        impl<T: Into<Operand>> ops::$trait<T> for $left {
            type Output = Result<Tensor>;

            fn $method(self, right: T) -> Result<Tensor> {
                apply(&op::$op, [self.into(), right.into()])
            }
        }
    )*};
    (@left $trait:ident $method:ident $op:ident: $($left:ty),*) => {$(
        binary!(@pair $trait $method $op: $left, Tensor);
        binary!(@pair $trait $method $op: $left, &Tensor);
    )*};
    (@pair $trait:ident $method:ident $op:ident: $left:ty, $right:ty) => {
        impl ops::$trait<$right> for $left {
            type Output = Result<Tensor>;

            fn $method(self, right: $right) -> Result<Tensor> {
                apply(&op::$op, [self.into(), right.into()])
            }
        }
    };
}

/// Gives a macro each operator's trait, method and op.
macro_rules! with_binary_operators {
    ($macro:ident) => {
        $macro! {
            Add add add,
            Sub sub sub,
            Mul mul mul,
            Div div div,
            Rem rem remainder,
            BitAnd bitand bitwise_and,
            BitOr bitor bitwise_or,
            BitXor bitxor bitwise_xor,
            Shl shl shift_left,
            Shr shr shift_right,
        }
    };
}

with_binary_operators!(binary);

macro_rules! unary {
    ($($trait:ident $method:ident $op:ident: $($operand:ty),*;)*) => {$($(
        impl ops::$trait for $operand {
            type Output = Result<Tensor>;

            fn $method(self) -> Result<Tensor> {
                apply(&op::$op, [self.into()])
            }
        }
    )*)*};
}

unary! {
    Neg neg neg: Tensor, &Tensor;
    Not not bitwise_not: Tensor, &Tensor;
}
