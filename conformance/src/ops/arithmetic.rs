//! Arithmetic, rounding, and the parts of complex numbers.

use wgtensor::Tensor;

use super::Op;
use super::row::{Output, Row, Truth, table};
use crate::reference::dtypes::float_valued;
use crate::reference::{Complex, Real, annex_g};

pub fn rows() -> Vec<Op> {
    let rounding = |row: Row<1>, round: fn(f64) -> f64| row.ints(|[x]| x).floats(move |[x]| round(x));
    table![
        op!(add(a, b)).ints(|[a, b]| a + b).and_bools().floats_and_pairs(|[a, b]| a + b),
        op!(sub(a, b)).ints(|[a, b]| a - b).floats_and_pairs(|[a, b]| a - b),
        op!(mul(a, b))
            .ints(|[a, b]| a.wrapping_mul(b))
            .and_bools()
            .floats(|[a, b]| product(a, b))
            .complexes(4, |[a, b]| a * b),
        op!(neg(x)).ints(|[x]| -x).floats_and_pairs(|[x]| -x).keeps_subnormals(),
        op!(square(x)).ints(|[x]| x.wrapping_mul(x)).floats(|[x]| x * x).complexes(4, |[z]| z * z),
        op!(div(a, b)).floats(|[a, b]| a / b).complexes(8, |[a, b]| a / b).long(),
        op!(recip(x)).floats(|[x]| 1.0 / x).complexes(8, |[z]| Complex::ONE / z).long(),
        op!(fmod(a, b)).ints(|[a, b]| a.checked_rem(b).unwrap_or(0)).floats(|[a, b]| libm::fmod(a, b)).long(),
        op!(remainder(a, b))
            .ints(|[a, b]| if b == 0 { 0 } else { a - b * int_floor_div(a, b) })
            .floats(|[a, b]| remainder(a, b))
            .long(),
        op!(floor_div(a, b)).ints(|[a, b]| int_floor_div(a, b)).reals(4, |[a, b]| floor_div(a, b)).whole().long(),
        op!(pow(a, b))
            .ints(|[a, b]| int_pow(a, b))
            .reals(4, |[a, b]| a.pow(b))
            .complexes(8, |[a, b]| complex_pow(a, b))
            .long(),
        op!(abs(x))
            .ints(|[x]| x.abs())
            .floats(|[x]| x.abs())
            .complexes(4, |[z]| z.re.hypot(z.im))
            .specials(annex_g::abs)
            .gives(Output::Part)
            .keeps_subnormals(),
        op!(sign(x))
            .ints(|[x]| x.signum())
            .floats(|[x]| if x == 0.0 { x } else { x.signum() })
            .complexes(8, |[z]| z.scaled_down(z.norm_sqr().sqrt()))
            .specials(annex_g::sign)
            .composed()
            .keeps_subnormals()
            .either_zero(),
        op!(fabs(x)).floats(|[x]| x.abs()).keeps_subnormals(),
        op!(heaviside(x, at_zero))
            .floats(|[x, at_zero]| if x == 0.0 { at_zero } else { x.signum().clamp(0.0, 1.0) })
            .keeps_subnormals(),
        op!(gcd(a, b)).ints(|[a, b]| gcd(a, b)).long(),
        op!(lcm(a, b)).ints(|[a, b]| (a.abs() / gcd(a, b).max(1)).wrapping_mul(b.abs())).long(),
        rounding(op!(floor(x)), f64::floor),
        rounding(op!(ceil(x)), f64::ceil),
        rounding(op!(trunc(x)), f64::trunc),
        rounding(op!(round(x)), f64::round_ties_even).composed().pairs(|[z]| {
            let [re, im] = [z.re, z.im].map(|part| part.to_f64().round_ties_even().into());
            Complex { re, im }
        }),
        // A NaN's sign is free, and widening a narrow one may lose it.
        op!(signbit(x))
            .floats(|[x]| (!x.is_nan()).then_some(x.is_sign_negative()))
            .gives(Output::Bool)
            .keeps_subnormals(),
        op!(copysign(a, b)).floats(|[a, b]| (!b.is_nan()).then_some(a.copysign(b))).keeps_subnormals(),
        op!(conj(x)).ints(|[x]| x).floats_and_pairs(|[z]| z.conj()).keeps_subnormals(),
        op!(real(x)).ints(|[x]| x).floats_and_pairs(|[z]| z.re).gives(Output::Part).keeps_subnormals(),
        op!(imag(x)).ints(|[_]| 0).floats_and_pairs(|[z]| z.im).gives(Output::Part).keeps_subnormals(),
        op!(angle(z)).complexes(4, |[z]| z.angle()).specials(annex_g::angle).gives(Output::Part),
        op!(norm_sqr(z)).complexes(4, |[z]| z.norm_sqr()).gives(Output::Part),
        Row::new("complex", |[re, im]| Tensor::complex(re, im))
            .floats(|[re, im]| Complex { re: re.into(), im: im.into() })
            .gives(Output::Complex),
        op!(mul_add(a, b, c))
            .ints(|[a, b, c]| a.wrapping_mul(b).wrapping_add(c))
            .reals(4, |[a, b, c]| Truth::sum(a * b, c).by_way_of(&[a * b]))
            .complexes(4, |[a, b, c]| Truth::sum(a * b, c))
            .either_zero(),
        op!(scale_add(a, b, scale))
            .reals(4, |[a, b, scale]| Truth::sum(a * scale, b).by_way_of(&[a * scale]))
            .either_zero(),
        op!(bilinear(a, b, alpha, beta))
            .reals(4, |[a, b, alpha, beta]| Truth::sum(a * alpha, b * beta).by_way_of(&[a * alpha, b * beta]))
            .either_zero(),
        Row::new("conv_scale_add", |[c, d, input, weight, output]| {
            c.conv_scale_add(d, input, weight, output, float_valued(c.dtype()))
        })
        .reals(4, conv_scale_add)
        .gives(Output::Saturated)
        .either_zero(),
    ]
}

/// `a * b`, unrounded where rounding could make a normal number of a subnormal one, which hardware may flush.
fn product(a: f64, b: f64) -> Real {
    if (a * b).abs() == f64::MIN_POSITIVE { Real::wide(a) * Real::wide(b) } else { Real::Double(a * b) }
}

fn int_floor_div(a: i128, b: i128) -> i128 {
    if b == 0 { 0 } else { (a * b.signum()).div_euclid(b.abs()) }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

fn int_pow(base: i128, power: i128) -> i128 {
    if power < 0 && base.abs() != 1 {
        return 0;
    }
    let factor = |bit: u32| if (power >> bit) & 1 == 1 { base } else { 1 };
    (0..64).rev().fold(1, |result: i128, bit| result.wrapping_mul(result).wrapping_mul(factor(bit)))
}

fn remainder(a: f64, b: f64) -> f64 {
    match libm::fmod(a, b) {
        0.0 => 0.0_f64.copysign(b),
        rest if (rest < 0.0) != (b < 0.0) => rest + b,
        rest => rest,
    }
}

fn floor_div(a: Real, b: Real) -> Real {
    if b.is_zero() {
        return a / b;
    }
    let rest = libm::fmod(a.to_f64(), b.to_f64());
    let is_rounded_up = rest != 0.0 && (rest < 0.0) != (b < Real::ZERO);
    let quotient = (a - rest) / b - f64::from(is_rounded_up);
    if quotient.is_zero() { quotient.copysign(a / b) } else { quotient }
}

fn complex_pow(base: Complex, power: Complex) -> Option<Truth> {
    if base.is_zero() {
        let is_positive = power.im.is_zero() && power.re > Real::ZERO;
        let value = if power.is_zero() { Some(Complex::ONE) } else { is_positive.then_some(Complex::ZERO) };
        return value.map(|value| Truth::scaled(value, 0.0));
    }
    let log = base.log();
    let conditioning = 1.0 + power.size() * (1.0 + log.size());
    // The bound is linear in the exponent's error, which holds only while that error is small.
    (conditioning < 1e4).then(|| {
        let value = (power * log).exp();
        Truth::scaled(value, (value.re.hypot(value.im) * conditioning).to_f64())
    })
}

fn conv_scale_add([c, d, input, weight, output]: [Real; 5]) -> Truth {
    let product = c * input * weight;
    let larger_term = (product * output).rough().abs().max((d * output).rough().abs());
    Truth::scaled((product + d) * output, larger_term).by_way_of(&[c * input, product, product + d, larger_term.into()])
}
