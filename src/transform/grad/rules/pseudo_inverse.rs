//! The rule of `pinv`, which takes no singular vectors' gradient, and so holds at ties.

use super::linalg::sides;
use super::range::size;
use super::{Backward, Shares, adjoint};
use crate::error::Result;
use crate::prelude::*;

/// For a rank that stays as it is. `truncates` says that the values that do not count may be more than rounding errors.
pub fn pinv(truncates: bool, call: &Backward) -> Result<Shares> {
    let [rows, cols] = sides(&call.inputs[0]);
    // No product is then square in the longer side.
    let tall = |x: &Tensor| if rows < cols { adjoint(x) } else { Ok(x.clone()) };
    let (a, p, g) = (tall(&call.inputs[0])?, tall(&call.outputs[0])?, tall(&call.cotangent(0)?)?);
    let unit = size(&p).max(keepdims([-2, -1]))?;
    let unit = unit.eq(0).select(1, &unit)?;
    let (a, p) = (a.mul(&unit)?, p.div(&unit)?);
    let (p_h, g_h) = (adjoint(&p)?, adjoint(&g)?);
    let (gram, projection, g_p_h, p_g_h) = (p.matmul(&p_h)?, p.matmul(&a)?, g.matmul(&p_h)?, p.matmul(&g_h)?);

    // What turns the kept left vectors out of their span, and what turns the right ones, short of a factor `p_h`.
    let mut left = g_h.sub(a.matmul(&p_g_h)).matmul(&gram)?;
    let mut right = p_g_h.sub(p_g_h.matmul(&projection))?;
    if truncates {
        // Between a kept value and a dropped one, that is divided by the difference of their squares, not by the first alone.
        let dropped = dropped_part(&a, &projection)?;
        let dropped_gram = adjoint(&dropped).matmul(&dropped)?;
        let series = |first: Result<Tensor>| stein(&dropped_gram, &gram, &first?);
        left = left.add(dropped.matmul(&g_p_h).matmul(&gram))?;
        left = left.add(dropped.matmul(&series(adjoint(&dropped).matmul(&left).matmul(&gram))?))?;
        right = adjoint(&series(adjoint(&right.add(gram.matmul(&g.matmul(&dropped)?))?))?)?;
    }
    call.each(|_| tall(&left.add(p_h.matmul(&right.sub(&g_p_h)?)).mul(&unit).mul(&unit)?))
}

/// `a - a projection`, with the digits that the difference would lose.
fn dropped_part(a: &Tensor, projection: &Tensor) -> Result<Tensor> {
    let (u, s, vh) = a.stop_gradient().svd_reduced()?;
    let rank = projection.diagonal(0, -2, -1).real().sum(keepdims(-1)).round();
    let exact = u.mul(s.indices_along(s.rank() - 1).lt(rank).select(0, &s).unsqueeze(-2)).matmul(&vh);
    let difference = a.sub(a.matmul(projection))?;
    difference.sub(difference.stop_gradient()).add(exact)
}

/// The `x` of Stein's equation `x - m x n = b`, for Hermitian `m` and `n`.
fn stein(m: &Tensor, n: &Tensor, b: &Tensor) -> Result<Tensor> {
    let rule = |call: &Backward| {
        let (m, n, x) = (&call.inputs[0], &call.inputs[1], &call.outputs[0]);
        let by_b = stein(m, n, &call.cotangent(0)?)?;
        call.each(|at| match at {
            0 => by_b.matmul(&adjoint(&x.matmul(n)?)?),
            1 => adjoint(&m.matmul(x)?).matmul(&by_b),
            _ => Ok(by_b.clone()),
        })
    };
    Tensor::by_rule(&[m, n, b], rule, |inputs| {
        let ((down, left), (across, right)) = (inputs[0].eigh()?, inputs[1].eigh()?);
        let divisors = down.unsqueeze(-1).mul(across.unsqueeze(-2)).neg().add(1);
        left.matmul(&adjoint(&left).matmul(inputs[2]).matmul(&right).div(divisors)?).matmul(&adjoint(&right)?)
    })
}
