//! The rules of linear algebra, each for the whole of an op.

use super::{Call, Shares, adjoint, conjugated, over};
use crate::error::{Result, ensure};
use crate::plan::linalg::{Job, Triangle};
use crate::prelude::*;

/// What stands in for a pivot of 0, beside the largest entry: too small to show in any dtype that is factored.
const TINY_PIVOT: f64 = 1e-17;

fn sides(x: &Tensor) -> [usize; 2] {
    [x.shape()[x.rank() - 2], x.shape()[x.rank() - 1]]
}

fn identity(like: &Tensor) -> Result<Tensor> {
    like.indices_along(like.rank() - 1).eq(like.indices_along(like.rank() - 2))
}

/// `x` times the inverse of the adjoint of an upper triangle.
fn over_upper(x: &Tensor, upper: &Tensor) -> Result<Tensor> {
    adjoint(&upper.solve_triangular(&adjoint(x)?, Triangle::Upper)?)
}

/// `values[j] - values[i]` in row `i` and column `j`.
fn gaps(values: &Tensor) -> Result<Tensor> {
    values.unsqueeze(-2).sub(values.unsqueeze(-1))
}

fn skew(x: &Tensor) -> Result<Tensor> {
    x.sub(adjoint(x))
}

pub fn solve(job: Job, call: &Call) -> Result<Shares> {
    let (a, is_vector) = (adjoint(&call.inputs[0])?, call.inputs[1].rank() == 1);
    let columns = |x: Tensor| if is_vector { x.unsqueeze(-1) } else { Ok(x) };
    let (x, g) = (columns(call.outputs[0].clone())?, columns(call.cotangent(0)?)?);
    let by_b = match job {
        Job::Triangular(triangle) => a.solve_triangular(&g, triangle.transposed()),
        _ => a.solve(&g),
    };
    call.each(|at| match (at, job) {
        (0, Job::Triangular(triangle)) => {
            let (whole, skipped) = (by_b.matmul(&adjoint(&x)?).neg(), i32::from(triangle.has_unit_diagonal()));
            if triangle.is_upper() { whole.triu(skipped) } else { whole.tril(-skipped) }
        }
        (0, _) => by_b.matmul(&adjoint(&x)?).neg(),
        _ if is_vector => by_b.squeeze(-1),
        _ => by_b.clone(),
    })
}

/// The cofactors, which a singular matrix has too.
pub fn det(call: &Call) -> Result<Shares> {
    let (p, l, u) = call.inputs[0].lu()?;
    let largest = u.stop_gradient().abs().max(keepdims([-2, -1]))?;
    let u = u.add(identity(&u).bitwise_and(u.eq(0)).select(largest.eq(0).select(1, largest).mul(TINY_PIVOT), 0))?;
    // The determinant may leave the range where the cofactors do not, so half of its size is applied last.
    let pivots = u.diagonal(0, -2, -1)?;
    let roots = pivots.stop_gradient().abs().log2().mul(0.5).round().exp2()?;
    let first = conjugated(&pivots.div(&roots).prod(-1).mul(p.stop_gradient().det())?)?;
    let [first, last] = [Ok(first), roots.prod(-1).mul(call.cotangent(0))].map(|x| x.unsqueeze(-1).unsqueeze(-1));
    let scaled = identity(&u).select(first, 0)?;
    call.each(|_| p.matmul(&adjoint(&l).solve_triangular(&over_upper(&scaled, &u)?, Triangle::UnitUpper)?).mul(&last))
}

pub fn slogdet(call: &Call) -> Result<Shares> {
    let turning = conjugated(&call.outputs[0]).mul(call.cotangent(0))?;
    let factor = turning.sub(turning.real()).add(call.cotangent(1));
    call.each(|_| adjoint(&call.inputs[0].inverse("slogdet")?).mul(factor.unsqueeze(-1).unsqueeze(-1)))
}

pub fn lu(call: &Call) -> Result<Shares> {
    let ([rows, cols], p) = (sides(&call.inputs[0]), &call.outputs[0]);
    let side = rows.min(cols);
    let down = |x: &Tensor| Result::<_>::Ok([x.narrow(-2, 0, side)?, x.narrow(-2, side, rows - side)?]);
    let across = |x: &Tensor| Result::<_>::Ok([x.narrow(-1, 0, side)?, x.narrow(-1, side, cols - side)?]);
    let ([l, l_rest], [by_l, by_l_rest]) = (down(&call.outputs[1])?, down(&call.cotangent(1).tril(-1)?)?);
    let ([u, u_rest], [by_u, by_u_rest]) = (across(&call.outputs[2])?, across(&call.cotangent(2).triu(0)?)?);
    let lower = adjoint(&l).matmul(&by_l).sub(by_u_rest.matmul(&adjoint(&u_rest)?)).tril(-1);
    let upper = by_u.matmul(&adjoint(&u)?).sub(adjoint(&l_rest).matmul(&by_l_rest)).triu(0);
    let top = Tensor::concat(&[over_upper(&lower.add(upper)?, &u)?, by_u_rest], -1)?;
    let top = adjoint(&l).solve_triangular(&top, Triangle::UnitUpper)?;
    let all = if rows > cols { Tensor::concat(&[top, over_upper(&by_l_rest, &u)?], -2)? } else { top };
    call.each(|_| p.matmul(&all))
}

/// As of a function of Hermitian matrices, so the gradient is one too.
pub fn cholesky(upper: bool, call: &Call) -> Result<Shares> {
    let as_upper = |x: &Tensor| if upper { Ok(x.clone()) } else { adjoint(x) };
    let (u, g) = (as_upper(&call.outputs[0])?, as_upper(&call.cotangent(0)?)?);
    call.each(|_| u.solve_triangular(&over_upper(&mirrored(&g.matmul(&adjoint(&u)?)?).mul(0.5)?, &u)?, Triangle::Upper))
}

/// The Hermitian matrix with the upper triangle of `x`.
fn mirrored(x: &Tensor) -> Result<Tensor> {
    let above = x.triu(1)?;
    identity(x).select(x.real(), above.add(adjoint(&above)))
}

pub fn qr(call: &Call) -> Result<Shares> {
    let (a, q, r, [rows, cols]) = (&call.inputs[0], &call.outputs[0], &call.outputs[1], sides(&call.inputs[0]));
    let side = rows.min(cols);
    ensure!(sides(q)[1] == side, Value, "a complete qr of shape {:?} is not unique, so it has no gradient", a.shape());
    let across = |x: &Tensor| Result::<_>::Ok([x.narrow(-1, 0, side)?, x.narrow(-1, side, cols - side)?]);
    let ([r, _], [by_r, by_rest], [_, a_rest]) = (across(r)?, across(&call.cotangent(1).triu(0)?)?, across(a)?);
    let by_q = call.cotangent(0).add(a_rest.matmul(&adjoint(&by_rest)?))?;
    let inner = mirrored(&by_r.matmul(&adjoint(&r)?).sub(adjoint(q).matmul(&by_q))?)?;
    call.each(|_| Tensor::concat(&[over_upper(&q.matmul(&inner).add(&by_q)?, &r)?, q.matmul(&by_rest)?], -1))
}

/// Eigenvectors of equal values may turn freely, so nothing flows between them. The same goes for `eig` and `svd`.
pub fn eigh(call: &Call) -> Result<Shares> {
    let (values, v) = (&call.outputs[0], &call.outputs[1]);
    let turning = match &call.cotangents[1] {
        Some(by_v) => over(&skew(&adjoint(v).matmul(by_v)?)?, &gaps(values).mul(2)?)?,
        None => v.zeros_like()?,
    };
    call.each(|_| v.matmul(&identity(v).select(call.cotangent(0).unsqueeze(-1), &turning)?).matmul(&adjoint(v)?))
}

pub fn eig(call: &Call) -> Result<Shares> {
    let (values, v) = (&call.outputs[0], &call.outputs[1]);
    let along = adjoint(v).matmul(&call.cotangent(1)?)?;
    // The vectors have length 1, so what would stretch them is taken out.
    let across = along.sub(adjoint(v).matmul(&v.mul(along.diagonal(0, -2, -1).real().unsqueeze(-2))?))?;
    let inner = identity(v).select(call.cotangent(0).unsqueeze(-1), over(&across, &gaps(values).conj()?))?;
    call.each(|_| adjoint(v).solve(&inner.matmul(&adjoint(v)?)?))
}

/// The vectors that only full matrices have follow the others, and do not turn among themselves.
pub fn svd(call: &Call) -> Result<Shares> {
    let (s, side) = (&call.outputs[1], call.outputs[1].shape()[call.outputs[1].rank() - 1]);
    let (u, v) = (call.outputs[0].narrow(-1, 0, side)?, adjoint(&call.outputs[2].narrow(-2, 0, side)?)?);
    let (across, down) = (s.unsqueeze(-2)?, s.unsqueeze(-1)?);
    if call.cotangents[0].is_none() && call.cotangents[2].is_none() {
        return call.each(|_| u.mul(call.cotangent(1).unsqueeze(-2)).matmul(&adjoint(&v)?));
    }
    let folded = |all: &Tensor, by_all: &Tensor| {
        let (own, rest) = (|x: &Tensor| x.narrow(-1, 0, side), |x: &Tensor| x.narrow(-1, side, sides(x)[1] - side));
        own(by_all).sub(rest(all).matmul(&adjoint(&rest(by_all)?).matmul(&own(all)?)?))
    };
    let by_u = folded(&call.outputs[0], &call.cotangent(0)?)?;
    let by_v = folded(&adjoint(&call.outputs[2])?, &adjoint(&call.cotangent(2)?)?)?;
    let (along_u, along_v) = (adjoint(&u).matmul(&by_u)?, adjoint(&v).matmul(&by_v)?);
    let turning = over(&skew(&along_u).mul(&across).add(skew(&along_v).mul(&down))?, &gaps(&s.square()?)?);
    let own = over(&skew(&along_u)?, &across.mul(2)?).add(call.cotangent(1).unsqueeze(-1));
    let inner = identity(&along_u).select(own, turning)?;
    // What leaves the span of the vectors, on the longer side.
    let outside = |basis: &Tensor, by: &Tensor, along: &Tensor| over(&by.sub(basis.matmul(along))?, &across);
    let left = u.matmul(&inner).add(outside(&u, &by_u, &along_u)).matmul(&adjoint(&v)?);
    call.each(|_| left.add(u.matmul(&adjoint(&outside(&v, &by_v, &along_v)?)?)))
}

/// For a rank that stays as it is.
pub fn pinv(call: &Call) -> Result<Shares> {
    let (a, p, g) = (&call.inputs[0], &call.outputs[0], &call.cotangent(0)?);
    let (p_h, g_h) = (adjoint(p)?, adjoint(g)?);
    let (left, right) = (g_h.matmul(p).matmul(&p_h)?, p_h.matmul(p).matmul(&g_h)?);
    let outside = left.sub(a.matmul(&p.matmul(&left)?)).add(right.sub(right.matmul(p).matmul(a)));
    call.each(|_| outside.sub(p_h.matmul(g).matmul(&p_h)))
}

/// Of an order other than 0 and the infinities, whose result has kept its axes. At 0 it is 0.
pub fn norm(order: f64, call: &Call) -> Result<Shares> {
    let [x, y, g] = call.widened()?;
    call.each(|_| {
        let share = over(&x, &y)?;
        if order == 2.0 {
            return share.mul(&g);
        }
        let is_zero = share.eq(0)?;
        is_zero.select(0, is_zero.select(1, share.abs()).pow(order - 2.0).mul(&share)).mul(&g)
    })
}
