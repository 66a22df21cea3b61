//! The exponential of a matrix, by scaling and squaring.
//!
//! The host does not know the norms, so it queues as many squarings as any matrix may need, and each matrix keeps the
//! results of as many as its own norm asks for.

use crate::error::{Result, composed, error};
use crate::prelude::*;

/// Taylor's series is summed in blocks of this many terms, which share their powers.
const BLOCK: usize = 4;

impl Tensor {
    /// The exponential of each square matrix. Shapes and dtypes work as for [linear systems](#linear-systems), and a matrix
    /// that is not finite gives NaN. It takes 55 matrix products in 64 bits and 37 in 32, whatever the values.
    #[doc = example!([0.0_f32, 2.0, 0.0, 0.0] in [2, 2], "expm()", f32: [1.0, 2.0, 0.0, 1.0])]
    /// # Errors
    ///
    /// If the matrices are not square, or, on reading, the magnitudes in a column sum to 2⁴⁸ or more; 2³² in 32 bits.
    pub fn expm(&self) -> Result<Self> {
        composed("expm", || {
            let (batch, a) = (self.square_shape()?.0, self.matrices()?);
            if a.is_empty() { a } else { exponential(&a)? }.in_batches(batch)
        })
    }
}

fn exponential(a: &Tensor) -> Result<Tensor> {
    // At a norm of 1, the terms after these blocks are below a rounding error.
    let (blocks, most_squarings) = if a.dtype().part() == DType::F64 { (5, 48) } else { (3, 32) };
    let norm = a.stop_gradient().abs().sum(keepdims(1)).max(keepdims(2))?;
    let is_finite = a.is_finite().all(keepdims([1, 2]))?;
    let is_too_large = norm.ge(2_f64.powi(most_squarings)).bitwise_and(&is_finite)?;
    let squarings = norm.frexp()?.1.maximum(0)?;
    let scale = is_finite.select(norm.ones_like().ldexp(squarings.neg()), f64::NAN)?;
    let scale = scale
        .unless(&is_too_large, "expm", move |_| error!(Limit, "a matrix has a 1-norm of 2^{most_squarings} or more"))?;

    // The result is `rest` and a diagonal of ones or zeros. Adding a 1 would round away the digits of an entry that stays
    // near it, as a slow mode does beside a fast one. An entry that decays needs its own digits, so then it takes its 1.
    let is_diagonal = a.indices_along(1).eq(a.indices_along(2))?;
    let mut rest = series_less_identity(&a.times_real(&scale)?, blocks)?;
    let mut has_one = is_diagonal.broadcast_to(a.shape())?;
    for done in 0..most_squarings {
        let ones = has_one.diagonal(0, 1, 2).cast(a.dtype().part())?;
        let squared = rest.matmul(&rest).add(rest.times_real(&ones.unsqueeze(1).add(ones.unsqueeze(2))?));
        let next = squarings.gt(done).select(squared, &rest)?;
        let has_decayed = next.real().lt(-0.5).bitwise_and(&has_one)?;
        (rest, has_one) = (next.add(&has_decayed)?, has_one.bitwise_xor(has_decayed)?);
    }
    rest.add(has_one)
}

/// By Paterson and Stockmeyer's scheme.
fn series_less_identity(a: &Tensor, blocks: usize) -> Result<Tensor> {
    let mut powers = vec![a.identities(a.dims()?)?, a.clone()];
    for degree in 2..=BLOCK {
        powers.push(powers[degree - 1].matmul(a)?);
    }
    let factorial = |degree: usize| (1..=degree).map(|factor| factor as f64).product::<f64>();
    let mut sum = a.zeros_like()?;
    for degree in (1..blocks * BLOCK).rev() {
        sum = sum.add(powers[degree % BLOCK].mul(factorial(degree).recip()))?;
        if degree % BLOCK == 0 {
            sum = sum.matmul(&powers[BLOCK])?;
        }
    }
    Ok(sum)
}
