//! The rules of linear algebra, each for the whole of an op.

pub use super::determinant::det;
pub use super::pseudo_inverse::pinv;
pub use super::spectral::{eig, eigh, svd};

use super::range::size;
use super::{Backward, Shares, adjoint, conjugated, over};
use crate::error::{Result, ensure, error};
use crate::plan::families::linalg::{Job, Triangle};
use crate::prelude::*;

/// When a difference that a rule divides by counts as 0, as shares of the numbers that it is the difference of.
pub(super) struct Tolerances {
    /// What rounding may have made of 0.
    pub rounding: f64,
    /// Below this, the quotient would have lost more than half of its digits.
    pub cancelling: f64,
}

impl Tolerances {
    /// For a matrix's values, or whatever else has one number for each of its columns.
    pub fn of(values: &Tensor) -> Self {
        let (eps, cancelling) = match values.dtype().part() {
            DType::F64 => (f64::EPSILON, 1e-8),
            _ => (f32::EPSILON.into(), 3e-5),
        };
        Self { rounding: eps * (8.0 + 4.0 * (values.shape()[values.rank() - 1] as f64).sqrt()), cancelling }
    }
}

/// `share`, spoilt with an error if any column of any matrix `is_bad`. The column's number stands between `what` and `why`.
pub(super) fn refused_where(
    name: &'static str,
    share: &Tensor,
    is_bad: &Tensor,
    what: &'static str,
    why: &'static str,
) -> Result<Tensor> {
    let (columns, is_batch) = (is_bad.shape()[is_bad.rank() - 1] as u64, is_bad.rank() > 1);
    let numbers = Tensor::indices(is_bad.device(), is_bad.len()).reshape(is_bad.shape()).add(1);
    let refusal = move |number: u64| {
        let (matrix, column) = ((number - 1) / columns, (number - 1) % columns);
        let place = if is_batch { format!(" of matrix {matrix}") } else { String::new() };
        error!(LinAlg, "there is no gradient: {what} {column}{place}, {why}")
    };
    let one = Tensor::ones(share.device(), [], share.dtype().part())?;
    share.mul(one.unless(&is_bad.select(numbers, 0).max(..)?, name, refusal))
}

pub(super) fn sides(x: &Tensor) -> [usize; 2] {
    [x.shape()[x.rank() - 2], x.shape()[x.rank() - 1]]
}

pub(super) fn identity(like: &Tensor) -> Result<Tensor> {
    like.indices_along(like.rank() - 1).eq(like.indices_along(like.rank() - 2))
}

/// `x` times the inverse of the adjoint of an upper triangle.
fn over_upper(x: &Tensor, upper: &Tensor) -> Result<Tensor> {
    adjoint(&upper.solve_triangular(&adjoint(x)?, Triangle::Upper)?)
}

pub fn solve(job: Job, gives_status: bool, call: &Backward) -> Result<Shares> {
    let (a, is_vector) = (adjoint(&call.inputs[0])?, call.inputs[1].rank() == 1);
    let columns = |x: Tensor| if is_vector { x.unsqueeze(-1) } else { Ok(x) };
    let (x, g) = (columns(call.outputs[0].clone())?, columns(call.cotangent(0)?)?);
    let by_b = match job {
        Job::Triangular(triangle) => a.solve_triangular(&g, triangle.transposed()),
        _ => a.solved_as("solve", job, &g, gives_status).map(|(x, _)| x),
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

pub fn slogdet(call: &Backward) -> Result<Shares> {
    let turning = conjugated(&call.outputs[0]).mul(call.cotangent(0))?;
    let factor = turning.sub(turning.real()).add(call.cotangent(1));
    call.each(|_| adjoint(&call.inputs[0].inverse("slogdet")?).mul(factor.unsqueeze(-1).unsqueeze(-1)))
}

pub fn lu(call: &Backward) -> Result<Shares> {
    let ([rows, cols], p) = (sides(&call.inputs[0]), &call.outputs[0]);
    let side = rows.min(cols);
    let down = |x: &Tensor| Result::<_>::Ok([x.narrow(-2, 0, side)?, x.narrow(-2, side, rows - side)?]);
    let across = |x: &Tensor| Result::<_>::Ok([x.narrow(-1, 0, side)?, x.narrow(-1, side, cols - side)?]);
    let ([l, l_rest], [by_l, by_l_rest]) = (down(&call.outputs[1])?, down(&call.cotangent(1).tril(-1)?)?);
    let ([u, u_rest], [by_u, by_u_rest]) = (across(&call.outputs[2])?, across(&call.cotangent(2).triu(0)?)?);
    // The entries of `l` are quotients by each pivot that has a row below it. The gradient does not depend on a last one.
    let terms = size(&l).transpose(-2, -1).mul(size(&u)).sum(-2)?;
    let is_lost = size(&u.diagonal(0, -2, -1)?).le(terms.mul(Tolerances::of(&terms).cancelling))?;
    let is_bad = is_lost.bitwise_and(terms.indices_along(terms.rank() - 1).lt(rows - 1))?;
    let u = identity(&u).bitwise_and(is_lost.unsqueeze(-1)).select(1, &u)?;
    let lower = adjoint(&l).matmul(&by_l).sub(by_u_rest.matmul(&adjoint(&u_rest)?)).tril(-1);
    let upper = by_u.matmul(&adjoint(&u)?).sub(adjoint(&l_rest).matmul(&by_l_rest)).triu(0);
    let top = Tensor::concat(&[over_upper(&lower.add(upper)?, &u)?, by_u_rest], -1)?;
    let top = adjoint(&l).solve_triangular(&top, Triangle::UnitUpper)?;
    let all = if rows > cols { Tensor::concat(&[top, over_upper(&by_l_rest, &u)?], -2)? } else { top };
    call.each(|_| {
        refused_where("lu", &p.matmul(&all)?, &is_bad, "the factors are quotients by pivot", "which is as good as 0")
    })
}

/// As of a function of Hermitian matrices, so the gradient is one too.
pub fn cholesky(upper: bool, call: &Backward) -> Result<Shares> {
    let as_upper = |x: &Tensor| if upper { Ok(x.clone()) } else { adjoint(x) };
    let (u, g) = (as_upper(&call.outputs[0])?, as_upper(&call.cotangent(0)?)?);
    call.each(|_| u.solve_triangular(&over_upper(&mirrored(&g.matmul(&adjoint(&u)?)?).mul(0.5)?, &u)?, Triangle::Upper))
}

/// The Hermitian matrix with the upper triangle of `x`.
fn mirrored(x: &Tensor) -> Result<Tensor> {
    let above = x.triu(1)?;
    identity(x).select(x.real(), above.add(adjoint(&above)))
}

pub fn qr(call: &Backward) -> Result<Shares> {
    let (a, q, r, [rows, cols]) = (&call.inputs[0], &call.outputs[0], &call.outputs[1], sides(&call.inputs[0]));
    let side = rows.min(cols);
    ensure!(sides(q)[1] == side, Value, "a complete qr of shape {:?} is not unique, so it has no gradient", a.shape());
    // A column in the span of those before it leaves its own vector arbitrary, and all that follow.
    let r = r.narrow(-1, 0, side)?;
    let lengths = size(&r).max(-2)?;
    let is_lost = size(&r.diagonal(0, -2, -1)?).le(lengths.mul(Tolerances::of(&lengths).cancelling)).cummax(-1)?;
    let is_bad = call.read(0).any(-2).bitwise_or(call.read(1).any(-1)).bitwise_and(&is_lost)?;
    let widened = |x: Result<Tensor>, fill: i32| {
        let rank = x.rank()?;
        x.pad(Vec::from_iter((1..=rank).map(|axis| (0, if axis == rank { cols - side } else { 0 }))), fill)
    };
    // Those columns of `r`, and the ones past the square, are only the products of `q` with the matrix's.
    let (is_late, by_r) = (widened(is_lost.cast(DType::U32), 1).ne(0).unsqueeze(-2)?, call.cotangent(1).triu(0)?);
    let (by_late, by_early) = (is_late.select(&by_r, 0)?, is_late.select(0, &by_r).narrow(-1, 0, side)?);
    let by_q = call.cotangent(0).add(a.matmul(&adjoint(&by_late)?))?;
    let inner = mirrored(&by_early.matmul(&adjoint(&r)?).sub(adjoint(q).matmul(&by_q))?)?;
    let regular = identity(&r).bitwise_and(is_lost.unsqueeze(-1)).select(1, &r)?;
    let share = widened(over_upper(&q.matmul(&inner).add(&by_q)?, &regular), 0).add(q.matmul(&by_late))?;
    let (what, why) = ("the result depends on the vector of column", "which is arbitrary as the rank is short");
    call.each(|_| refused_where("qr", &share, &is_bad, what, why))
}

/// Of an order other than 0 and the infinities, whose result has kept its axes. At 0 it is 0.
pub fn norm(order: f64, call: &Backward) -> Result<Shares> {
    let [x, y, g] = call.widened()?;
    call.each(|_| {
        if order == 2.0 {
            return direction(&x, &y).mul(&g);
        }
        let share = over(&x, &y)?;
        if order > 2.0 && order % 2.0 == 0.0 {
            // A polynomial, which has every derivative at 0.
            return conjugated(&share).mul(&share).real().pow(order / 2.0 - 1.0).mul(&share).mul(&g);
        }
        let is_zero = x.eq(0).bitwise_or(y.eq(0))?;
        let (x, y) = (is_zero.select(1, &x)?, is_zero.select(1, &y)?);
        // A quotient may be out of range where a low power of it is not.
        let powers = match order - 1.0 {
            low if low.abs() < 1.0 => x.abs().pow(low).div(y.pow(low)),
            high => x.abs().div(y).pow(high),
        };
        is_zero.select(0, powers.mul(x.sign())).mul(&g)
    })
}

/// `x` over its 2-norm, and 0 at 0.
fn direction(x: &Tensor, norms: &Tensor) -> Result<Tensor> {
    let axes = Vec::from_iter((0..x.rank()).filter(|&axis| norms.shape()[axis] == 1));
    let rule = move |call: &Backward| {
        let (unit, kept) = (&call.outputs[0], || keepdims(&axes[..]));
        // Beside a dominant element, the first projection cancels. The second restores what that lost.
        let across = |g: &Tensor| g.sub(conjugated(unit).mul(g).real().sum(kept()).mul(unit));
        call.each(|_| over(&across(&across(&call.cotangent(0)?)?)?, &call.inputs[0].vector_norm(2.0, kept())?))
    };
    Tensor::by_rule(&[x], rule, |x| over(x[0], &norms.stop_gradient()?))
}
