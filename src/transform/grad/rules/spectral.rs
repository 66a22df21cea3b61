//! The rules of `eigh`, `eig` and `svd`.
//!
//! The vectors of tied values may turn freely among themselves. Where a result depends on them, the true gradient is the limit
//! of 0 / 0, which their cotangents do not determine, so it is refused.

use super::linalg::{Tolerances, identity, refused_where, sides};
use super::range::size;
use super::{Backward, Shares, adjoint, over};
use crate::dtype::Kind;
use crate::error::Result;
use crate::prelude::*;
use crate::transform::trace::is_transposing;

/// `values[j] - values[i]` in row `i` and column `j`.
fn gaps(values: &Tensor) -> Result<Tensor> {
    values.unsqueeze(-2).sub(values.unsqueeze(-1))
}

fn skew(x: &Tensor) -> Result<Tensor> {
    x.sub(adjoint(x))
}

fn largest(x: &Tensor) -> Result<Tensor> {
    size(x).max([-2, -1]).unsqueeze(-1)
}

/// For each pair of values, whether their gap is within the `reach` of either.
fn within(values: &Tensor, reach: &Tensor) -> Result<Tensor> {
    gaps(&values.stop_gradient()?).abs().le(reach.unsqueeze(-2).maximum(reach.unsqueeze(-1)))
}

/// Which pairs of values tie, and which values tie with another.
struct Ties {
    pairs: Tensor,
    values: Tensor,
}

impl Ties {
    /// Values tie if rounding may have parted them, or they are no further apart than `reach`.
    fn of(values: &Tensor, reach: &Tensor) -> Result<Self> {
        let pairs = within(values, &reach.maximum(rounding(values)?)?)?;
        Ok(Self { values: pairs.count_nonzero(-1).gt(1)?, pairs })
    }

    /// `x` over the gaps, and 0 at ties.
    fn over_gaps(&self, x: &Tensor, values: &Tensor) -> Result<Tensor> {
        over(x, &self.pairs.select(0, gaps(values))?)
    }
}

/// How far rounding may have moved each value of a normal matrix.
fn rounding(values: &Tensor) -> Result<Tensor> {
    size(values).max(keepdims(-1)).mul(Tolerances::of(values).rounding)
}

/// The cotangent of the values at `output`. Equal values share theirs, so that the choice of their vectors does not show.
fn by_values(call: &Backward, output: usize) -> Result<Tensor> {
    let (values, Some(by)) = (&call.outputs[output], &call.cotangents[output]) else { return call.cotangent(output) };
    let are_equal = within(values, &size(values).mul(Tolerances::of(values).rounding)?)?;
    are_equal.select(by.unsqueeze(-2), 0).sum(-1).div(are_equal.count_nonzero(-1))
}

/// Which columns the result depends on. One that was read along with its value counts even if its cotangent is 0, as that of
/// the vector of a zero is in `V diag(values) V*`.
fn used(by_columns: &Tensor, columns_read: &Tensor, values_read: &Tensor) -> Result<Tensor> {
    by_columns.any(-2).bitwise_or(columns_read.any(-2).bitwise_and(values_read))
}

/// Refuses `share` if a vector's phase matters. `own` has each vector's product with its cotangent, of the size `scale`.
fn unless_phase_matters(name: &'static str, share: Tensor, own: &Tensor, scale: &Tensor) -> Result<Tensor> {
    if own.dtype().kind() != Kind::Complex {
        return Ok(share);
    }
    let matters = own.imag().abs().gt(scale.mul(Tolerances::of(own).cancelling.sqrt()))?;
    refused_where(name, &share, &matters, "the result depends on the phase of vector", "which is arbitrary")
}

fn unless_tied(name: &'static str, share: &Tensor, is_bad: &Tensor) -> Result<Tensor> {
    refused_where(name, share, is_bad, "the result depends on the vector of value", "which ties with another")
}

pub fn eigh(call: &Backward) -> Result<Shares> {
    let (values, v, by_values) = (&call.outputs[0], &call.outputs[1], by_values(call, 0)?);
    let Some(by_v) = &call.cotangents[1] else {
        return call.each(|_| v.mul(by_values.unsqueeze(-2)).matmul(&adjoint(v)?));
    };
    let ties = Ties::of(values, &size(values).mul(Tolerances::of(values).cancelling)?)?;
    let along = adjoint(v).matmul(by_v)?;
    let inner = identity(v).select(by_values.unsqueeze(-1), ties.over_gaps(&skew(&along).mul(0.5)?, values))?;
    let share = v.matmul(&inner).matmul(&adjoint(v)?)?;
    let share = unless_phase_matters("eigh", share, &along.diagonal(0, -2, -1)?, &largest(by_v)?)?;
    let is_bad = used(by_v, &call.read(1)?, &call.read(0)?).bitwise_and(&ties.values)?;
    call.each(|_| unless_tied("eigh", &share, &is_bad))
}

pub fn eig(call: &Backward) -> Result<Shares> {
    let (values, mut v, tolerances) = (&call.outputs[0], call.outputs[1].clone(), Tolerances::of(&call.outputs[0]));
    // How far each value moves if each entry changes by a random share of itself, which no scaling of the matrix affects.
    let (a, right) = (size(&call.inputs[0])?, size(&v)?);
    let (left, unit) = (size(&v.stop_gradient()?.inverse("eig")?)?, a.max(keepdims([-2, -1]))?);
    let squares = left.square().matmul(&over(&a, &unit).square()?).mul(right.transpose(-2, -1).square());
    let sensitivity = squares.sum(keepdims(-1)).sqrt().mul(unit).squeeze(-1).fmax(size(values))?;

    let mut inner = identity(&v).select(by_values(call, 0).unsqueeze(-1), 0)?;
    if let Some(by_v) = &call.cotangents[1] {
        let ties = Ties::of(values, &sensitivity.mul(tolerances.cancelling)?)?;
        let along = adjoint(&v).matmul(by_v)?;
        let own = along.diagonal(0, -2, -1)?;
        // The vectors have length 1, so what would stretch them is taken out.
        let across = along.sub(adjoint(&v).matmul(&v.mul(own.real().unsqueeze(-2))?))?;
        inner =
            unless_phase_matters("eig", inner.add(ties.over_gaps(&across, &values.conj()?))?, &own, &largest(by_v)?)?;
        inner = unless_tied("eig", &inner, &used(by_v, &call.read(1)?, &call.read(0)?).bitwise_and(&ties.values)?)?;
    } else {
        v = without_phases(&v)?;
    }
    let lacks_vectors = left.max(-1).le(tolerances.rounding.powf(-0.25)).logical_not();
    let is_defective = Ties::of(values, &sensitivity.mul(tolerances.rounding)?)?.values.bitwise_and(lacks_vectors);
    let (share, is_bad) = (adjoint(&v).solve(&inner.matmul(&adjoint(&v)?)?)?, is_defective.bitwise_and(call.read(0))?);
    call.each(|_| refused_where("eig", &share, &is_bad, "the result depends on value", "which is defective"))
}

/// The same vectors, for a formula that is known not to depend on their phases. Rounding then cannot make it seem to.
fn without_phases(v: &Tensor) -> Result<Tensor> {
    let rule = |call: &Backward| {
        let (v, by_v) = (&call.inputs[0], call.cotangent(0)?);
        call.each(|_| by_v.sub(Tensor::complex(0, v.conj().mul(&by_v).sum(keepdims(-2)).imag()).mul(v)))
    };
    Tensor::by_rule(&[v], rule, |v| Ok(v[0].clone()))
}

/// The left or the right singular vectors, as columns.
struct Basis {
    vectors: Tensor,
    by_vectors: Tensor,
    /// The vectors' products with their cotangents.
    along: Tensor,
    is_used: Tensor,
    /// Whether there is room outside the span of the vectors.
    is_long: bool,
    /// Whether the result depends on the further vectors of a full matrix, and whether on how those are chosen.
    further: Option<[Tensor; 2]>,
}

impl Basis {
    fn of(call: &Backward, output: usize) -> Result<Self> {
        let columns = |x: &Tensor| if output == 0 { Ok(x.clone()) } else { adjoint(x) };
        let (all, by_all) = (columns(&call.outputs[output])?, columns(&call.cotangent(output)?)?);
        let (side, [len, count]) = (sides(&call.inputs[0]).into_iter().min().unwrap_or(0), sides(&all));
        let (own, rest) = (|x: &Tensor| x.narrow(-1, 0, side), |x: &Tensor| x.narrow(-1, side, count - side));
        let (vectors, mut by_vectors, mut further) = (own(&all)?, own(&by_all)?, None);
        let is_used = used(&by_vectors, &own(&columns(&call.read(output)?)?)?, &call.read(1)?)?;
        if count > side && call.cotangents[output].is_some() {
            // They follow the others, and do not turn among themselves.
            let (rest, by_rest) = (rest(&all)?, rest(&by_all)?);
            by_vectors = by_vectors.sub(rest.matmul(&adjoint(&by_rest).matmul(&vectors)?))?;
            let turning = largest(&skew(&adjoint(&rest).matmul(&by_rest)?)?)?;
            let matters = turning.gt(largest(&by_all).mul(Tolerances::of(&turning).cancelling.sqrt()))?;
            further = Some([by_rest.any([-2, -1]).unsqueeze(-1)?, matters]);
        }
        let along = adjoint(&vectors).matmul(&by_vectors)?;
        Ok(Self { vectors, by_vectors, along, is_used, is_long: len > side, further })
    }
}

pub fn svd(call: &Backward) -> Result<Shares> {
    let (s, by_s, [u, v]) = (&call.outputs[1], by_values(call, 1)?, [Basis::of(call, 0)?, Basis::of(call, 2)?]);
    if call.cotangents[0].is_none() && call.cotangents[2].is_none() {
        // A value of 0 is a kink like that of `abs`. Its square has a second derivative all the same.
        let dropped = if is_transposing() { by_s.clone() } else { by_s.stop_gradient()? };
        let by_s = by_s.sub(s.eq(0).select(dropped, 0))?;
        return call.each(|_| u.vectors.mul(by_s.unsqueeze(-2)).matmul(&adjoint(&v.vectors)?));
    }
    let ties = Ties::of(s, &size(s).mul(Tolerances::of(s).cancelling)?)?;
    let (is_zero, [skew_u, skew_v]) = (s.le(rounding(s))?, [skew(&u.along)?, skew(&v.along)?]);
    let nonzero = is_zero.select(0, s)?;
    let sums = s.unsqueeze(-2).add(s.unsqueeze(-1));
    let sums = is_zero.unsqueeze(-2).bitwise_and(is_zero.unsqueeze(-1)).select(0, sums)?;
    let turning = ties.over_gaps(&skew_u.add(&skew_v)?, s).add(over(&skew_u.sub(&skew_v)?, &sums)).mul(0.5)?;
    let inner = turning.add(identity(&turning).select(by_s.unsqueeze(-1), 0))?;
    let outside =
        |basis: &Basis| over(&basis.by_vectors.sub(basis.vectors.matmul(&basis.along))?, &nonzero.unsqueeze(-2)?);
    let left = u.vectors.matmul(&inner)?;
    let mut share = if u.is_long { left.add(outside(&u))? } else { left }.matmul(&adjoint(&v.vectors)?)?;
    if v.is_long {
        share = share.add(u.vectors.matmul(&adjoint(&outside(&v)?)?))?;
    }

    let own = u.along.add(&v.along).diagonal(0, -2, -1)?;
    share = unless_phase_matters("svd", share, &own, &largest(&u.by_vectors).maximum(largest(&v.by_vectors))?)?;
    let mut is_bad = u.is_used.bitwise_or(&v.is_used).bitwise_and(&ties.values)?;
    // A zero ties with all that lies outside the span, and leaves its two complex vectors a phase each.
    if own.dtype().kind() == Kind::Complex {
        is_bad = u.is_used.bitwise_and(&v.is_used).bitwise_and(&is_zero).bitwise_or(is_bad)?;
    }
    for basis in [&u, &v].into_iter().filter(|basis| basis.is_long) {
        is_bad = basis.is_used.bitwise_and(&is_zero).bitwise_or(is_bad)?;
        if let Some([is_used, matters]) = &basis.further {
            is_bad = is_used.bitwise_and(&is_zero).bitwise_or(is_bad)?;
            let what = "the result depends on the vectors after vector";
            let last = s.indices_along(s.rank() - 1).eq(sides(&inner)[0] - 1).bitwise_and(matters)?;
            share = refused_where("svd", &share, &last, what, "which are arbitrary")?;
        }
    }
    call.each(|_| unless_tied("svd", &share, &is_bad))
}
