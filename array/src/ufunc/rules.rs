//! What NumPy's ufuncs have beyond the ops that they call.

use wgtensor::binding::{Combine, Op, op, unless};
use wgtensor::prelude::*;
use wgtensor::{Axes, Operand, Result};

use crate::Number;

/// An op on a tensor and the further operands that it asks for.
pub type Call = fn(&Tensor, &mut dyn FnMut() -> Operand) -> Result<Tensor>;
type Reduce = fn(&Tensor, Axes) -> Result<Tensor>;
type Scan = fn(&Tensor, usize) -> Result<Tensor>;

#[derive(Clone, Copy)]
pub struct Rules {
    pub ints: Ints,
    /// What stands in for the op's own method.
    pub call: Option<Call>,
    /// The op that gives the same for swapped operands.
    pub mirror: Option<&'static Op>,
    pub grouping: Grouping,
    pub identity: Option<Number>,
    /// Whether its reductions of bools and ints have 64 bits.
    pub widens: bool,
    /// The tensor crate's own forms of `reduce` and `accumulate`, with NumPy's names for them, and of `at`.
    pub reduce: Option<(&'static str, Reduce)>,
    pub scan: Option<(&'static str, Scan)>,
    pub combine: Option<Combine>,
}

/// The dtype in which bools and ints are computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ints {
    /// Their own, or for a float-valued op the narrowest float that holds them.
    Usual,
    /// `f64`, whatever their width.
    Double,
    /// Their own, though the op is float-valued.
    Kept,
    /// Their own, and the second operand cannot be negative.
    Exponent,
    /// `f64`, to which narrower floats are widened too.
    Widest,
    /// As usual for the first operand. The second stays an int, and has no say.
    Scale,
}

/// How a run of operands can be put together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// From the left alone.
    InTurn,
    /// In any order.
    Free,
    /// As a sum, once all but the first are negated.
    Negated,
}

pub const PLAIN: Rules = Rules {
    ints: Ints::Usual,
    call: None,
    mirror: None,
    grouping: Grouping::InTurn,
    identity: None,
    widens: false,
    reduce: None,
    scan: None,
    combine: None,
};

const fn free(identity: Option<Number>) -> Rules {
    Rules { grouping: Grouping::Free, identity, ..PLAIN }
}

const fn mirrored(mirror: &'static Op) -> Rules {
    Rules { mirror: Some(mirror), ..PLAIN }
}

const ZERO: Option<Number> = Some(Number::Int(0));
const ONE: Option<Number> = Some(Number::Int(1));

/// The ops that are not [`PLAIN`].
pub static RULES: &[(&Op, Rules)] = &[
    (
        &op::add,
        Rules {
            mirror: Some(&op::add),
            widens: true,
            reduce: Some(("sum", |x, axes| x.sum(axes))),
            scan: Some(("cumsum", |x, axis| x.cumsum(axis))),
            combine: Some(Combine::Add),
            ..free(ZERO)
        },
    ),
    (
        &op::mul,
        Rules {
            mirror: Some(&op::mul),
            widens: true,
            reduce: Some(("prod", |x, axes| x.prod(axes))),
            scan: Some(("cumprod", |x, axis| x.cumprod(axis))),
            combine: Some(Combine::Multiply),
            ..free(ONE)
        },
    ),
    (
        &op::maximum,
        Rules {
            reduce: Some(("max", |x, axes| x.max(axes))),
            scan: Some(("maximum", |x, axis| x.cummax(axis))),
            combine: Some(Combine::Maximum),
            ..free(None)
        },
    ),
    (
        &op::minimum,
        Rules {
            reduce: Some(("min", |x, axes| x.min(axes))),
            scan: Some(("minimum", |x, axis| x.cummin(axis))),
            combine: Some(Combine::Minimum),
            ..free(None)
        },
    ),
    (
        &op::logical_and,
        Rules {
            reduce: Some(("all", |x, axes| x.all(axes))),
            scan: Some(("logical_and", |x, axis| x.cast(DType::Bool).cummin(axis))),
            combine: Some(Combine::Minimum),
            ..free(ONE)
        },
    ),
    (
        &op::logical_or,
        Rules {
            reduce: Some(("any", |x, axes| x.any(axes))),
            scan: Some(("logical_or", |x, axis| x.cast(DType::Bool).cummax(axis))),
            combine: Some(Combine::Maximum),
            ..free(ZERO)
        },
    ),
    (&op::fmax, Rules { reduce: Some(("fmax", |x, axes| x.nanmax(axes))), ..free(None) }),
    (&op::fmin, Rules { reduce: Some(("fmin", |x, axes| x.nanmin(axes))), ..free(None) }),
    (
        &op::logaddexp,
        Rules {
            reduce: Some(("logaddexp", |x, axes| x.logsumexp(axes))),
            ..free(Some(Number::Float(f64::NEG_INFINITY)))
        },
    ),
    (&op::bitwise_and, free(Some(Number::Int(-1)))),
    (&op::bitwise_or, free(ZERO)),
    (&op::bitwise_xor, free(ZERO)),
    (&op::logical_xor, free(ZERO)),
    (&op::hypot, free(ZERO)),
    (&op::gcd, free(ZERO)),
    (&op::lcm, free(None)),
    (&op::logaddexp2, free(Some(Number::Float(f64::NEG_INFINITY)))),
    (&op::float_power, Rules { ints: Ints::Widest, ..PLAIN }),
    (&op::ldexp, Rules { ints: Ints::Scale, ..PLAIN }),
    (&op::sub, Rules { grouping: Grouping::Negated, ..PLAIN }),
    (&op::div, Rules { ints: Ints::Double, ..PLAIN }),
    (&op::recip, Rules { ints: Ints::Kept, call: Some(reciprocal), ..PLAIN }),
    (&op::pow, Rules { ints: Ints::Exponent, ..PLAIN }),
    (&op::floor_div, Rules { call: Some(floor_divide), ..PLAIN }),
    (&op::eq, mirrored(&op::eq)),
    (&op::ne, mirrored(&op::ne)),
    (&op::lt, mirrored(&op::gt)),
    (&op::le, mirrored(&op::ge)),
    (&op::gt, mirrored(&op::lt)),
    (&op::ge, mirrored(&op::le)),
];

/// That of an int is truncated.
fn reciprocal(x: &Tensor, _: &mut dyn FnMut() -> Operand) -> Result<Tensor> {
    if x.dtype().kind() == wgtensor::Kind::Int { x.abs().eq(1).select(x, 0) } else { x.recip() }
}

pub fn positive(x: &Tensor, _: &mut dyn FnMut() -> Operand) -> Result<Tensor> {
    ensure!(x.dtype() != DType::Bool, DType, "not defined for {}", x.dtype());
    x.contiguous()
}

/// With an infinite operand, the array API standard has the plain quotient: infinity over 2 is not NaN, and 1 over minus
/// infinity is not -1.
fn floor_divide(x: &Tensor, next: &mut dyn FnMut() -> Operand) -> Result<Tensor> {
    let divisor = next();
    let floored = x.floor_div(divisor.clone())?;
    if !floored.dtype().is_float() {
        return Ok(floored);
    }
    // The divisor may be a number, whose product with 0 tells whether it is finite.
    let is_plain = x.is_inf().bitwise_or(x.zeros_like().mul(divisor.clone()).is_nan());
    is_plain.select(x.div(divisor).stop_gradient(), floored)
}

/// Signed ints that spoil a power if one is negative.
pub fn exponents(given: &Tensor) -> Result<Tensor> {
    let refusal = |bits: u64| negative_power(bits.cast_signed().into());
    unless(given, &given.minimum(0).cast(DType::I64).cast(DType::U64)?, "pow", refusal)
}

pub fn negative_power(exponent: i128) -> wgtensor::Error {
    error!(Value, "ints cannot be raised to the negative power {exponent}")
}
