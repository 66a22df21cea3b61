//! Powers and chains of matrices, and the cross product.

use super::Tensor;
use crate::IntoTensor;
use crate::error::{Result, composed, ensure};
use crate::layout::Int;
use crate::op::Kinds;
use crate::tensor::argument::{AsTensor, listed};

/// # Powers, chains and cross products
impl Tensor {
    /// The product of `exponent` copies of this matrix, or of its [inverse](Self::inv) if that is negative. Ints stay
    /// ints, and wrap, unless it is.
    #[doc = example!([1, 1, 1, 0] in [2, 2], "matrix_power(10)", i32: [89, 55, 55, 34])]
    /// # Errors
    ///
    /// If the matrices are not square or are bool, or as `inv`.
    pub fn matrix_power(&self, exponent: impl Int) -> Result<Self> {
        composed("matrix_power", || {
            let (side, exponent) = (self.square_shape()?.1, exponent.widen());
            Kinds::NUMBERS.admit(self.dtype(), self.device.default_float())?;
            if exponent == 0 {
                return Self::eye(&self.device, side, self.dtype())?.broadcast_to(self.shape());
            }
            let base = if exponent < 0 { self.inverse("matrix_power")? } else { self.clone() };
            let count = exponent.unsigned_abs();
            (0..count.ilog2()).rev().try_fold(base.clone(), |power, bit| {
                let squared = power.matmul(&power)?;
                if count >> bit & 1 == 1 { squared.matmul(&base) } else { Ok(squared) }
            })
        })
    }

    /// The product of a chain of matrices, in the order that takes the fewest multiplications. The first and the last may
    /// be vectors.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let (a, v) = (Tensor::ones(&gpu, [2, 2], DType::I32)?, Tensor::arange(&gpu, 1..3, DType::I32)?);
    /// assert_eq!(Tensor::multi_dot(&[&a, &a, &v]).to_vec::<i32>()?, [6, 6]); // as a (a v)
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are fewer than two, one has another rank, or neighbours do not fit as for [`matmul`](Self::matmul).
    pub fn multi_dot(factors: &[impl AsTensor]) -> Result<Self> {
        let factors = listed(factors)?;
        composed("multi_dot", || chained(&factors))
    }

    /// The cross products of the vectors along `axis`, which has size 3 in both tensors. The other axes broadcast.
    #[doc = example!([1, 0, 0], "cross(&x.roll(1, 0)?, -1)", i32: [0, 0, 1])]
    /// # Errors
    ///
    /// If `axis` is out of range or not of size 3, the shapes do not broadcast, or both are bool.
    pub fn cross(&self, other: impl IntoTensor, axis: impl Int) -> Result<Self> {
        let other = &other.into_tensor()?;
        composed("cross", || {
            let [a, b] = [self.beside(other.dtype()), other.beside(self.dtype())].map(|x| {
                let (own, shape) = (x.axis(axis)?, x.shape());
                ensure!(shape[own] == 3, Shape, "axis {own} of shape {shape:?} does not have size 3");
                x.moveaxis(own, -1)
            });
            let (a, b) = (a?, b?);
            let term = |x: &Self, y: &Self| x.roll(-1, -1)?.mul(y.roll(1, -1));
            let products = term(&a, &b)?.sub(term(&b, &a))?;
            products.moveaxis(-1, products.axis(axis)?)
        })
    }
}

fn chained(factors: &[&Tensor]) -> Result<Tensor> {
    let count = factors.len();
    ensure!(count >= 2, Value, "there have to be at least two factors, not {count}");
    // Factor `i` has `sides[i]` rows and `sides[i + 1]` columns.
    let mut sides = vec![if let [rows, _] = factors[0].shape() { *rows as f64 } else { 1.0 }];
    for (at, factor) in factors.iter().enumerate() {
        let (shape, is_last) = (factor.shape(), at == count - 1);
        let is_end_vector = shape.len() == 1 && (at == 0 || is_last);
        ensure!(shape.len() == 2 || is_end_vector, Shape, "factor {at} of shape {shape:?} is no matrix");
        sides.push(if is_end_vector && is_last { 1.0 } else { shape[shape.len() - 1] as f64 });
    }
    // For the factors from `first` to `last`: the fewest multiplications, and the last factor of the left half.
    let mut best = vec![vec![(0.0, 0); count]; count];
    for first in (0..count).rev() {
        for last in first + 1..count {
            let cost = |split: usize| {
                best[first][split].0 + best[split + 1][last].0 + sides[first] * sides[split + 1] * sides[last + 1]
            };
            let options = (first..last).map(|split| (cost(split), split));
            best[first][last] = options.fold((f64::INFINITY, first), |a, b| if b.0 < a.0 { b } else { a });
        }
    }
    product_of(factors, &best, 0, count - 1)
}

fn product_of(factors: &[&Tensor], best: &[Vec<(f64, usize)>], first: usize, last: usize) -> Result<Tensor> {
    if first == last {
        return Ok(factors[first].clone());
    }
    let split = best[first][last].1;
    product_of(factors, best, first, split)?.matmul(product_of(factors, best, split + 1, last))
}
