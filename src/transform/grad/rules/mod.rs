//! The table of rules. Each is written with tensor ops, so it fuses, and has a gradient itself.

pub mod attention;
pub mod axes;
mod determinant;
mod factors;
mod indexing;
pub mod linalg;
pub mod lookups;
mod products;
mod pseudo_inverse;
pub mod range;
mod spectral;

use super::{Backward, Shares, Tensor};
use crate::dtype::Kind;
use crate::error::{Error, Result, error};
use crate::ops::elementwise::gradient_of_step;
use crate::plan::{Family, Routine};
use crate::primitive::Primitive;

/// For all but [`lookups`], whose shares are not dense.
pub fn of(primitive: &Primitive, call: &Backward) -> Result<Shares> {
    match primitive {
        Primitive::Elementwise(step) => gradient_of_step(step, call),
        Primitive::Routine(routine) => of_routine(&**routine, call),
        Primitive::Pick(_) => Err(missing("a lookup")),
        Primitive::Indices | Primitive::Sibling(_) => Err(missing("an op of several results")),
    }
}

fn of_routine(routine: &dyn Routine, call: &Backward) -> Result<Shares> {
    match routine.family() {
        Family::Assemble(own) => indexing::assemble(own, call),
        Family::Attend(own) => attention::attention(own, call),
        Family::Convolution(own) => products::convolution(own, call),
        Family::Cumulative(own) => axes::scan(own, call),
        Family::Fourier(own) => products::fourier(own, call),
        Family::Matmul(own) => products::matmul(own, call),
        Family::QuantizedProduct(own) => products::quantized(own, call),
        Family::Reduce(own) => axes::reduction(own, call),
        Family::Scatter(own) => indexing::scatter(own, call),
        Family::Sort(own) => indexing::sort(own, call),
        // These give only ints, or run beneath a rule for the whole of an op. A gather is a lookup.
        Family::AttendBackwards(_)
        | Family::Count(_)
        | Family::Elimination(_)
        | Family::Gather(_)
        | Family::Matrices
        | Family::Reflect(_)
        | Family::Rejection
        | Family::Schur(_)
        | Family::Search => Err(missing(routine.name())),
    }
}

pub fn missing(op: &str) -> Error {
    error!(Value, "{op} has no gradient; `stop_gradient` before it takes it as a constant")
}

pub fn conjugated(x: &Tensor) -> Result<Tensor> {
    if x.dtype().kind() == Kind::Complex { x.conj() } else { Ok(x.clone()) }
}

fn adjoint(x: &Tensor) -> Result<Tensor> {
    conjugated(x)?.transpose(-2, -1)
}

/// `x / y`, and 0 where `y` is. The other branch never divides by 0, so its own gradient is finite too.
pub fn over(x: &Tensor, y: &Tensor) -> Result<Tensor> {
    let is_zero = y.eq(0)?;
    is_zero.select(0, x.div(is_zero.select(1, y)))
}
