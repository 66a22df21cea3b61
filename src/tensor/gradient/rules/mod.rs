//! The table of rules. Each is written with tensor ops, so it fuses, and has a gradient itself.

mod activations;
mod attention;
pub mod axes;
mod determinant;
pub mod elementwise;
mod factors;
mod indexing;
pub mod linalg;
pub mod lookups;
mod products;
mod pseudo_inverse;
mod range;
mod spectral;

use std::any::Any;

use super::{Call, Shares, Tensor};
use crate::dtype::Kind;
use crate::error::{Error, Result, error};
use crate::plan::{
    Assemble, Attend, Convolution, Cumulative, Fourier, Matmul, QuantizedProduct, Reduction, Routine, Scatter, Sort,
};
use crate::primitive::Primitive;

/// For all but [`lookups`], whose shares are not dense.
pub fn of(primitive: &Primitive, call: &Call) -> Result<Shares> {
    match primitive {
        Primitive::Elementwise(step) => elementwise::of_step(step, call),
        Primitive::Routine(routine) => of_routine(&**routine, call),
        Primitive::Pick(_) => Err(missing("a lookup")),
        Primitive::Indices | Primitive::Sibling(_) => Err(missing("an op of several results")),
    }
}

/// The routines that are not here give only ints, or run beneath a rule for the whole of an op, as those of `linalg` do.
fn of_routine(routine: &dyn Routine, call: &Call) -> Result<Shares> {
    macro_rules! table {
        ($($type:ty => $rule:path,)*) => {$(
            if let Some(own) = (routine as &dyn Any).downcast_ref::<$type>() {
                return $rule(own, call);
            }
        )*};
    }
    table! {
        Assemble => indexing::assemble,
        Attend => attention::attention,
        Convolution => products::convolution,
        Cumulative => axes::scan,
        Fourier => products::fourier,
        Matmul => products::matmul,
        QuantizedProduct => products::quantized,
        Reduction => axes::reduction,
        Scatter => indexing::scatter,
        Sort => indexing::sort,
    }
    Err(missing(routine.name()))
}

fn missing(op: &str) -> Error {
    error!(Value, "{op} has no gradient; `stop_gradient` before it takes it as a constant")
}

fn conjugated(x: &Tensor) -> Result<Tensor> {
    if x.dtype().kind() == Kind::Complex { x.conj() } else { Ok(x.clone()) }
}

fn adjoint(x: &Tensor) -> Result<Tensor> {
    conjugated(x)?.transpose(-2, -1)
}

/// `x / y`, and 0 where `y` is. The other branch never divides by 0, so its own gradient is finite too.
fn over(x: &Tensor, y: &Tensor) -> Result<Tensor> {
    let is_zero = y.eq(0)?;
    is_zero.select(0, x.div(is_zero.select(1, y)))
}
