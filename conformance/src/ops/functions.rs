//! Elementary functions and activations.

use super::Op;
use super::row::{Row, Truth, table};
use crate::reference::dtypes::computed;
use crate::reference::{Complex, Format, Real, annex_g};

pub fn elementary() -> Vec<Op> {
    let real = |row: Row<1>, function: fn(Real) -> Real| row.reals(4, move |[x]| function(x));
    let both =
        |row, on_reals, function: fn(Complex) -> Complex| real(row, on_reals).complexes(8, move |[z]| function(z));
    table![
        op!(sqrt(x)).floats(|[x]| x.sqrt()).complexes(8, |[z]| z.sqrt()).specials(annex_g::sqrt),
        both(op!(exp(x)), Real::exp, Complex::exp).specials(annex_g::exp),
        real(op!(log(x)), Real::log).complexes(8, |[z]| Truth::scaled(z.log(), 1.0)).specials(annex_g::log),
        both(op!(sin(x)), Real::sin, Complex::sin).specials(annex_g::sin),
        both(op!(cos(x)), Real::cos, Complex::cos).specials(annex_g::cos),
        both(op!(tan(x)), Real::tan, Complex::tan).specials(annex_g::tan),
        both(op!(sinh(x)), Real::sinh, Complex::sinh).specials(annex_g::sinh),
        both(op!(cosh(x)), Real::cosh, Complex::cosh).specials(annex_g::cosh),
        both(op!(tanh(x)), Real::tanh, Complex::tanh).specials(annex_g::tanh),
        real(op!(rsqrt(x)), |x| Real::ONE / x.sqrt()),
        real(op!(cbrt(x)), |x| (x.abs().log() / 3.0).exp().copysign(x)),
        real(op!(exp2(x)), |x| (x * x.ln_2()).exp()).complexes(8, |[z]| complex_exp2(z)).composed(),
        both(op!(expm1(x)), Real::expm1, Complex::expm1).specials(annex_g::expm1).composed(),
        real(op!(log2(x)), Real::log2).complexes(8, |[z]| log_to_base(z, 2.0)).specials(annex_g::log2).composed(),
        real(op!(log10(x)), Real::log10).complexes(8, |[z]| log_to_base(z, 10.0)).specials(annex_g::log10).composed(),
        both(op!(log1p(x)), Real::log1p, Complex::log1p).specials(annex_g::log1p).composed(),
        both(op!(asin(x)), Real::asin, Complex::asin).specials(annex_g::asin).composed(),
        both(op!(acos(x)), Real::acos, Complex::acos).specials(annex_g::acos).composed(),
        both(op!(atan(x)), Real::atan, Complex::atan).specials(annex_g::atan).composed(),
        both(op!(asinh(x)), Real::asinh, Complex::asinh).specials(annex_g::asinh).composed(),
        // libm's gives numbers for some large negative arguments.
        real(op!(acosh(x)), |x| if x < Real::ONE { Real::NAN } else { x.acosh() })
            .complexes(8, |[z]| z.acosh())
            .specials(annex_g::acosh)
            .composed(),
        both(op!(atanh(x)), Real::atanh, Complex::atanh).specials(annex_g::atanh).composed(),
        real(op!(erf(x)), Real::erf),
        op!(atan2(y, x)).reals(4, |[y, x]| y.atan2(x)),
        op!(hypot(a, b)).reals(4, |[a, b]| a.hypot(b)),
        op!(logaddexp(a, b)).reals(4, |[a, b]| Truth::scaled(logaddexp(a, b), 1.0)).either_zero(),
        op!(logaddexp2(a, b)).reals(4, |[a, b]| Truth::scaled(logaddexp2(a, b), 1.0)).either_zero(),
        real(op!(deg2rad(x)), |x| x * (x.pi() / 180.0)),
        real(op!(rad2deg(x)), |x| x / (x.pi() / 180.0)),
    ]
    .into_iter()
    .map(lengthened)
    .collect()
}

pub fn activations() -> Vec<Op> {
    let alone = |row: Row<1>, gate: Gate| row.reals(8, move |[x]| gated(x, gate));
    let after = |row: Row<2>, combine: fn(f64, f64) -> f64, gate: Gate| {
        row.reals_in_dtype(8, move |[a, b], dtype| {
            let rounded = Format::of(computed(dtype)).round(combine(a.to_f64(), b.to_f64()));
            gated(if a.is_zero() { b } else { a }.like(rounded), gate)
        })
    };
    table![
        op!(sigmoid(x)).reals(8, |[x]| sigmoid(x)),
        op!(softplus(x)).reals(8, |[x]| logaddexp(x, Real::ZERO)),
        alone(op!(silu(x)), sigmoid),
        alone(op!(gelu(x)), normal_distribution),
        alone(op!(fast_gelu(x)), tanh_gate),
        alone(op!(hardswish(x)), hard_gate),
        after(op!(add_silu(a, b)), |a, b| a + b, sigmoid),
        after(op!(add_hardswish(a, b)), |a, b| a + b, hard_gate),
        after(op!(add_fast_gelu(a, b)), |a, b| a + b, tanh_gate),
        after(op!(mul_fast_gelu(a, b)), |a, b| a * b, tanh_gate),
    ]
    .into_iter()
    .map(|op| Op { signed_zero: false, ..lengthened(op) })
    .collect()
}

fn log_to_base(z: Complex, base: f64) -> Truth {
    Truth::scaled(z.log().scaled_down(Real::wide(base).log()), 1.0)
}

/// Further out, the reference's own log 2 has too few digits.
fn complex_exp2(z: Complex) -> Option<Complex> {
    let [re, im] = [z.re, z.im].map(|part| Real::wide(part.to_f64())).map(|part| part * part.ln_2());
    (z.im.rough().abs() < 1e10).then(|| Complex { re, im }.exp())
}

fn lengthened(op: Op) -> Op {
    Op { is_long: true, ..op }
}

type Gate = fn(Real) -> Real;

fn gated(x: Real, gate: Gate) -> Truth {
    let value = if x.rough() == f64::NEG_INFINITY { Real::ZERO } else { x * gate(x) };
    Truth::scaled(value, x.rough().abs().min(1.0))
}

fn sigmoid(x: Real) -> Real {
    Real::ONE / ((-x).exp() + 1.0)
}

fn normal_distribution(x: Real) -> Real {
    ((x / x.like(2.0).sqrt()).erf() + 1.0) / 2.0
}

fn tanh_gate(x: Real) -> Real {
    sigmoid((x + x * x * x * 44_715.0 / 1e6) * (x.like(8.0) / x.pi()).sqrt())
}

fn hard_gate(x: Real) -> Real {
    (x + 3.0).clamp(0.0, 6.0) / 6.0
}

fn logaddexp(a: Real, b: Real) -> Real {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    if a == b { a + a.ln_2() } else { high + (low - high).exp().log1p() }
}

fn logaddexp2(a: Real, b: Real) -> Real {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    if a == b { a + 1.0 } else { high + ((low - high) * a.ln_2()).exp().log1p() / a.ln_2() }
}
