//! What the conformance cases leave of the special functions: gradients, exact values and dtypes.

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result};

use crate::support::common::gpu;
use crate::support::literals::assert_refused;

type Function = fn(&Tensor) -> Result<Tensor>;

fn slope(function: &dyn Fn(&Tensor) -> Result<Tensor>, x: &Tensor) -> Result<Tensor> {
    Ok(grad(|x| function(&x[0]).sum(..), &[x])?.remove(0))
}

/// Compares each derivative up to `order` with the differences of the one before.
fn assert_derivatives(name: &str, function: &dyn Fn(&Tensor) -> Result<Tensor>, points: &[f32], order: u32) {
    let step = |x: f32| if x == 0.0 { 1.0 / 64.0 } else { x.abs() / 64.0 };
    let around = Vec::from_iter(points.iter().flat_map(|&x| [-2.0, -1.0, 0.0, 1.0, 2.0].map(|k| x + k * step(x))));
    let x = Tensor::from_slice(gpu(), &around, [around.len()]).unwrap();
    let [values, slopes] = [function(&x), slope(function, &x)].map(|y| y.to_vec::<f32>().unwrap());
    for ((&x, y), got) in points.iter().zip(values.chunks(5)).zip(slopes.chunks(5)) {
        let want = (8.0 * (y[3] - y[1]) - (y[4] - y[0])) / (12.0 * step(x));
        let allowed = 1e-3 * want.abs() + 1e-6 * y[2].abs().max(y[4].abs()) / step(x);
        assert!((got[2] - want).abs() <= allowed, "the slope of {name} at {x} is {}, not {want}", got[2]);
    }
    if order > 1 {
        assert_derivatives(&format!("the slope of {name}"), &|x| slope(function, x), points, order - 1);
    }
}

macro_rules! rows {
    ($(|$x:ident| $call:expr, $points:expr;)*) => {
        [$((stringify!($call), (|$x| $call) as Function, &$points[..])),*]
    };
}

fn like(x: &Tensor, value: f32) -> Result<Tensor> {
    x.stop_gradient().mul(0).add(value)
}

#[test]
fn gradients_match_differences() {
    let (line, half_line, unit) = ([-2.5, 0.0, 0.5], [0.25, 1.5, 4.5], [0.125, 0.5, 0.75]);
    let rows = rows! {
        |x| x.erfc().add(x.ndtr()), line;
        |x| x.erfinv().add(x.ndtri()).add(x.logit()), unit;
        |x| x.erfcinv().add(x.entr()), unit;
        |x| x.gamma().add(x.gammaln()).add(x.gammasgn()), [-1.5, 0.25, 4.5];
        |x| x.log_expit().add(x.j0()).add(x.i0()), line;
        |x| x.y0().add(x.y1().mul(2)), half_line;
        |x| x.k0().add(x.k1().mul(2)), half_line;
        |x| x.exp1().add(x.expi()), half_line;
        |x| x.xlogy(x.add(1)).add(x.xlog1py(x.mul(2))), half_line;
        |x| x.rel_entr(x.square()).add(x.kl_div(x.add(2))), half_line;
        |x| x.beta(x.add(1)), half_line;
        |x| like(x, 2.5).gammaincc(x), half_line;
        |x| like(x, 2.5).zeta(x), half_line;
    };
    for (name, function, points) in rows {
        assert_derivatives(name, &function, points, 1);
    }
}

/// Far out and at 0, the plain formulas for these cancel or divide by zero.
#[test]
fn gradients_nest_and_keep_their_digits() {
    let rows = rows! {
        |x| x.erfcx(), [-1.5, 0.0, 3.0, 9.0, 1e4];
        |x| x.log_ndtr(), [-1e4, -13.0, -2.0, 0.0, 2.0];
        |x| x.exprel(), [-1e3, -0.2, 0.0, 3.0];
        |x| x.j1(), [0.0, 0.4, 4.5];
        |x| x.i1(), [0.0, -0.4, 4.5];
        |x| x.i0e(), [-1e6, -2.0, 0.4, 25.0];
        |x| x.i1e(), [-1e6, -2.0, 0.4, 25.0];
        |x| x.digamma(), [-1.5, 0.25, 1e4];
        |x| x.betaln(2), [0.25, 3.0, 40.0, 1e7];
        |x| like(x, 2.5).gammainc(x), [0.25, 2.5, 6.0];
        |x| like(x, 2.5).betainc(1.5, x), [0.125, 0.5, 0.75];
    };
    for (name, function, points) in rows {
        assert_derivatives(name, &function, points, 2);
    }
}

#[test]
fn gradients_at_the_ends_are_the_limits() -> Result<()> {
    let vector = |values: &[f32]| Tensor::from_slice(gpu(), values, [values.len()]);
    let (shapes, zeros) = (vector(&[0.5, 1.0, 2.0])?, vector(&[0.0; 3])?);
    let is_about =
        |got: Result<Tensor>, want: &[f32]| got.is_close(vector(want), 1e-5, 0.0).all(..).to_scalar::<bool>();
    assert!(is_about(slope(&|x| shapes.gammainc(x), &zeros), &[f32::INFINITY, 1.0, 0.0])?);
    assert!(is_about(slope(&|x| shapes.betainc(3, x), &zeros), &[f32::INFINITY, 3.0, 0.0])?);
    assert!(is_about(slope(&|y| zeros.xlogy(y), &zeros), &[0.0; 3])?);
    Ok(())
}

#[test]
fn a_gradient_without_a_closed_form_is_an_error() -> Result<()> {
    let x = Tensor::from_slice(gpu(), &[2.0_f32], [1])?;
    let functions: [(&str, Function); 7] = [
        ("gammainc", |a| a.gammainc(1)),
        ("gammaincc", |a| a.gammaincc(1)),
        ("betainc", |a| a.betainc(1, 0.5)),
        ("betainc", |b| like(b, 1.0).betainc(b, 0.5)),
        ("zeta", |s| s.zeta(1)),
        ("riemann_zeta", |s| s.riemann_zeta()),
        ("polygamma", |n| like(n, 1.0).polygamma(n)),
    ];
    for (name, function) in functions {
        assert_refused(slope(&function, &x), ErrorKind::Value, &[name, "no gradient"]);
    }
    Ok(())
}

#[test]
fn factorials_are_exact() -> Result<()> {
    let factorials = (1..=22).scan(1.0, |product, n| Some(std::mem::replace(product, *product * f64::from(n))));
    let want = Vec::from_iter(factorials);
    assert_eq!(Tensor::arange(gpu(), 1..23, DType::F64).gamma().to_vec::<f64>()?, want);
    let of_ints = Tensor::arange(gpu(), 1..15, DType::U8).gamma().to_vec::<f32>()?;
    assert_eq!(Vec::from_iter(of_ints.into_iter().map(f64::from)), want[..14]);
    Ok(())
}

#[test]
fn a_weighted_logsumexp_has_signs_and_leaves_out_what_has_no_weight() -> Result<()> {
    let x = Tensor::from_slice(gpu(), &[500.0, 500.0, f32::NAN, 7.0, 7.0, f32::INFINITY], [2, 3])?;
    let weights = Tensor::from_slice(gpu(), &[1, -2, 0, 3, -3, 0], [2, 3])?;
    let (size, sign) = x.weighted_logsumexp(weights, 1)?;
    assert_eq!([size.to_vec::<f32>()?, sign.to_vec()?], [[500.0, f32::NEG_INFINITY], [-1.0, 0.0]]);
    let of_nothing = Tensor::zeros(gpu(), [0], DType::F32)?.weighted_logsumexp(1, 0)?.0;
    assert_eq!(of_nothing.to_scalar::<f32>()?, f32::NEG_INFINITY);
    Ok(())
}

#[test]
fn complex_numbers_are_refused() -> Result<()> {
    let z = Tensor::ones(gpu(), [1], DType::C64)?;
    assert_refused(z.gamma(), ErrorKind::DType, &["gamma", "c64"]);
    assert_refused(z.polygamma(1), ErrorKind::DType, &["polygamma", "c64"]);
    Ok(())
}
