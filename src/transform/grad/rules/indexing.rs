//! The rules of ops that move elements.

use super::{Backward, Shares, factors};
use crate::error::Result;
use crate::layout::Layout;
use crate::plan::{Assemble, Reducer, Scatter, Sort, Sorted};
use crate::prelude::*;
use crate::transform::grad::backward::widened;
use crate::transform::grad::cotangents::assembled;

const ADDING: Option<Reducer> = Some(Reducer::SUM);

pub fn assemble(assemble: &Assemble, call: &Backward) -> Result<Shares> {
    let g = call.cotangent(0)?;
    call.each(|at| match at.checked_sub(assemble.has_base.into()) {
        Some(part) => g.seen_as(&assemble.parts[part]),
        None => {
            let zeros = |part: &Layout| Ok((part.clone(), Tensor::zeros(g.device(), part.shape(), g.dtype())?));
            assembled(Some(&g), assemble.parts.iter().map(zeros).collect::<Result<_>>()?, g.shape())
        }
    })
}

pub fn sort(sort: &Sort, call: &Backward) -> Result<Shares> {
    let (x, last) = (&call.inputs[0], call.inputs[0].rank() - 1);
    let order = x.sorted_along(last, Sort { gives: Sorted::Indices, ..*sort })?;
    call.each(|_| call.cotangent(0).take_along_axis(&order.argsort(last, false)?, last))
}

pub fn scatter(scatter: &Scatter, call: &Backward) -> Result<Shares> {
    let ([base, y, g], entries, values) = (call.widened()?, &call.inputs[1], widened(&call.inputs[2])?);
    let (axes, shape) = (scatter.axes.clone(), base.shape());
    let onto = |base: Result<Tensor>, values: Result<Tensor>, reducer| {
        base?.placed("grad", axes.clone(), entries, &values?, reducer)
    };
    // For each value, the element of a tensor like the result that it went to, or 0 if it was left out or replaced.
    let count: usize = shape[axes.clone()].iter().product();
    let places = places_of_values(entries, count, scatter.reducer.is_none())?;
    let rows = |x: &Tensor, len: usize| {
        x.reshape([shape[..axes.start].iter().product(), len, shape[axes.end..].iter().product()])
    };
    let for_input = |at: usize, whole: &Tensor| match at {
        0 => Ok(whole.clone()),
        _ if count == 0 => Tensor::zeros(whole.device(), values.shape(), whole.dtype()),
        _ => {
            let taken = rows(whole, count)?.take_in_range(&places.minimum(count - 1)?, 1)?;
            places.lt(count).unsqueeze(-1).select(&taken, taken.zeros_like()).reshape(values.shape())
        }
    };
    if scatter.reducer == Some(Reducer::PROD) {
        // An element of the base is one more factor of its destination.
        let len = places.len();
        let joined = |base: &Tensor, values: &Tensor| Tensor::concat(&[rows(base, count)?, rows(values, len)?], 1);
        let keys = Tensor::concat(&[&Tensor::indices(g.device(), count)?, &places], 0)?;
        let (all, by_all) = (joined(&base, &values)?, joined(&g, &for_input(2, &g)?)?);
        let shares = factors::grouped(&all, &by_all, &keys, count + 1, len + 1)?;
        return call.each(|at| match at {
            0 => shares.part(1, 0, count).reshape(shape),
            _ => shares.part(1, count, len).reshape(values.shape()),
        });
    }
    let own = |at: usize| if at == 0 { &base } else { &values };
    let counting =
        |base: Result<Tensor>, values: Result<Tensor>| onto(base.cast(DType::U32), values.cast(DType::U32), ADDING);
    call.each(|at| match scatter.reducer {
        None if at == 0 => onto(Ok(g.clone()), values.zeros_like(), None),
        None | ADDING => for_input(at, &g),
        Some(_) => {
            let is_extreme = |at: usize| own(at).nan_eq(for_input(at, &y));
            is_extreme(at).select(for_input(at, &g.div(counting(is_extreme(0), is_extreme(2)))?), 0)
        }
    })
}

/// The destination of each value in their first order, and `count` for one that is left out, or where only the `last` stays.
fn places_of_values(entries: &Tensor, count: usize, only_last: bool) -> Result<Tensor> {
    let mut places = entries.cast(DType::U32).minimum(count)?;
    if only_last && !places.is_empty() {
        places = places.pad([(0, 1)], count).narrow(0, 1, places.len()).eq(&places).select(count, &places)?;
    }
    if entries.dtype() == DType::U32 {
        return Ok(places);
    }
    places.zeros_like()?.placed("grad", 0..1, &entries.shift_right(32).cast(DType::U32)?, &places, None)
}
