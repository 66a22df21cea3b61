//! Sums of products, and outer products.

use super::calculus::both;
use super::prelude::*;
use crate::functions::in_one_dtype;

functions! { device;
    /// The product of the matrices in the last two axes, or of vectors. Other axes broadcast. It is computed in `dtype`.
    fn matmul(x1: Tensor, x2: Tensor; dtype: Option<DType> = null, casting: Casting = "same_kind") -> Tensor {
        crate::matmul(x1, x2, dtype, casting)
    }

    /// A sum of products in Einstein's notation, multiplied in a cheap order. Of one operand, with nothing to sum, it is a view.
    fn einsum(
        subscripts: String, operands: Rest<Array>; dtype: Option<DType> = null, casting: Casting = "safe",
    ) -> Array {
        if let ([x], None) = (&operands.0[..], dtype) {
            return x.einsum(&subscripts);
        }
        let operands = in_one_dtype(operands.0.iter().map(Array::tensor).collect::<Result<_>>()?, dtype, casting)?;
        Tensor::einsum(&subscripts, &operands).map(Array::result)
    }

    /// The sum of products over the last `axes` axes of `a` and the first of `b`, or over a list of axes of each.
    fn tensordot(a: Tensor, b: Tensor, axes: Either<usize, Vec<Vec<isize>>> = 2) -> Tensor {
        let (a, b) = both(a, b)?;
        match axes {
            Either::First(count) => {
                let (left, right, fits) = (Sizes(a.shape()), Sizes(b.shape()), count <= a.rank().min(b.rank()));
                ensure!(fits, Shape, "shapes {left} and {right} do not both have {count} axes");
                a.tensordot(&b, Vec::from_iter(a.rank() - count..a.rank()), Vec::from_iter(0..count))
            }
            Either::Second(lists) => {
                ensure!(lists.len() == 2, Value, "`axes` is a number, or has the axes of `a` and those of `b`");
                a.tensordot(b, &lists[0], &lists[1])
            }
        }
    }

    /// The sum of products over the last axis of `a` and the last but one of `b`, or its only one. Scalars multiply.
    fn dot(a: Tensor, b: Tensor) -> Tensor {
        crate::dot(a, b, 2)
    }

    /// The sum of products over the last axis of each. Scalars multiply.
    fn inner(a: Tensor, b: Tensor) -> Tensor {
        crate::dot(a, b, 1)
    }

    /// The dot products of the vectors along an axis, with those of `x1` conjugated. The other axes broadcast.
    fn vecdot(x1: Tensor, x2: Tensor; axis: isize = -1) -> Tensor {
        let (a, b) = both(x1, x2)?;
        a.moveaxis(axis, -1).vecdot(b.moveaxis(axis, -1), -1)
    }

    /// The dot product of the flattened arrays, with `a` conjugated.
    fn vdot(a: Tensor, b: Tensor) -> Tensor {
        ensure!(a.len() == b.len(), Shape, "shapes {} and {} differ in size", Sizes(a.shape()), Sizes(b.shape()));
        vecdot(device, a.reshape(-1)?, b.reshape(-1)?, 0)
    }

    /// The cross products of the vectors of size 3 along an axis.
    fn cross(a: Tensor, b: Tensor; axis: isize = -1) -> Tensor {
        let (a, b) = both(a, b)?;
        a.moveaxis(axis, -1).cross(b.moveaxis(axis, -1), -1).moveaxis(-1, axis)
    }

    /// The matrix of each element of `a` times each of `b`. Both are flattened first.
    fn outer(a: Tensor, b: Tensor) -> Tensor {
        let (a, b) = both(a, b)?;
        a.outer(b)
    }

    /// The Kronecker product: for each element of `a`, a block of that times `b`.
    fn kron(a: Tensor, b: Tensor) -> Tensor {
        let (a, b) = both(a, b)?;
        a.kron(b)
    }

    /// The sum of a diagonal of the matrices in two axes. Without a `dtype`, bools and ints give 64 bits.
    fn trace(a: Tensor, offset: i64 = 0, axis1: isize = 0, axis2: isize = 1, dtype: Option<DType> = null) -> Tensor {
        let in_dtype = |x: Tensor| dtype.map_or(Ok(x.clone()), |dtype| cast(x, dtype));
        in_dtype(in_dtype(a)?.trace(offset, axis1, axis2)?)
    }
}
