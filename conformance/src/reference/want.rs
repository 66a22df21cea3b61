//! What one result may be.

use std::fmt;

use wgtensor::DType;

use super::annex_g::Special;
use super::dtypes::{Kind, computed, is_whole, kind, part};
use super::{Complex, Element, Format, Real};

#[derive(Clone, Copy)]
pub enum Want {
    /// The library promises nothing for these operands.
    Anything,
    /// Every bit, a NaN's too.
    Bits(Element),
    Near(Near),
    /// A special value. A part that is none, such as an angle, may be off by this many ULP.
    Special(Special, f64),
}

/// A true value, and how far from it a float or complex result may lie.
#[derive(Clone, Copy)]
pub struct Near {
    pub value: Complex,
    /// In ULP of the type computed in; 0 asks for the correctly rounded result.
    pub bound: f64,
    /// The ULP are those of this, where it is larger than the value.
    pub scale: f64,
    pub signed_zero: bool,
    /// The device may treat subnormal results, and those on the way to them, as zero.
    pub flushes: bool,
    pub saturates: bool,
}

impl Want {
    /// This value with the sign of its zeros, or any NaN for a NaN.
    pub fn exactly(element: Element) -> Self {
        if is_whole(element.dtype) {
            return Self::Bits(element);
        }
        Self::Near(Near { signed_zero: true, ..Near::new(element.double(), 0.0, 0.0) })
    }

    pub fn within(bound: f64, value: impl Into<Complex>, scale: f64) -> Self {
        Self::Near(Near::new(value.into(), bound, scale))
    }

    /// The error in ULP if `got` is right. It is 0 for narrow floats, whose last rounding hides it.
    pub fn admits(&self, got: Element) -> Option<f64> {
        match self {
            Self::Anything => Some(0.0),
            Self::Bits(element) => (got == *element).then_some(0.0),
            Self::Special(special, bound) => {
                let admits_part = |part: usize| {
                    let (truth, found) = (special.parts[part], got.parts()[part]);
                    let found = if special.open_signs[part] { found.copysign(truth) } else { found };
                    let bound = if truth.fract() == 0.0 { 0.0 } else { *bound };
                    let near = Near { signed_zero: true, ..Near::new(Complex::ZERO, bound, 0.0) };
                    near.admits_part(got.dtype, found, Real::Double(truth), truth.abs())
                };
                admits_part(0).and(admits_part(1)).map(|_| 0.0)
            }
            Self::Near(near) => {
                let size = near.value.size().max(near.scale);
                let [re, im] = got.parts();
                let error = near.admits_part(got.dtype, re, near.value.re, size)?;
                if kind(got.dtype) == Kind::Float {
                    return Some(error);
                }
                Some(error.max(near.admits_part(got.dtype, im, near.value.im, size)?))
            }
        }
    }

    /// The best result there is in `dtype`.
    pub fn nearest(&self, dtype: DType) -> Option<Element> {
        match self {
            Self::Anything => None,
            Self::Bits(element) => Some(*element),
            Self::Special(Special { parts: [re, im], .. }, _) => Some(Element::from_parts(dtype, *re, *im)),
            Self::Near(near) => {
                let [re, im] = [near.value.re, near.value.im].map(|part| near.correctly_rounded(dtype, part));
                Some(Element::from_parts(dtype, re, im))
            }
        }
    }
}

impl Near {
    pub fn new(value: Complex, bound: f64, scale: f64) -> Self {
        Self { value, bound, scale, signed_zero: false, flushes: false, saturates: false }
    }

    fn admits_part(&self, dtype: DType, got: f64, truth: Real, size: f64) -> Option<f64> {
        if truth.is_nan() {
            return got.is_nan().then_some(0.0);
        }
        let (stored, wide) = (Format::of(dtype), Format::of(computed(dtype)));
        // Each of the few terms that make up an inexact result may have been flushed.
        let flush_slack = wide.smallest_normal() * if self.bound == 0.0 { 1.0 } else { 4.0 };
        if self.flushes && got == 0.0 && !truth.is_zero() && truth.abs() < Real::Double(flush_slack) {
            return Some(0.0);
        }
        if self.signed_zero && stored.has_negative_zero() && (got == 0.0 || truth.is_zero()) {
            let has_the_sign = got.is_sign_negative() == truth.rough().is_sign_negative();
            (got == 0.0 && has_the_sign).then_some(())?;
        }
        let between = |low: f64, high: f64| {
            let overflows_to_nan = !stored.has_infinity() && (low.is_infinite() || high.is_infinite());
            (low..=high).contains(&got) || (got.is_nan() && overflows_to_nan)
        };
        if self.bound == 0.0 || !truth.is_finite() {
            let nearest = self.correctly_rounded(dtype, truth);
            return between(nearest, nearest).then_some(0.0);
        }
        let ulp = wide.ulp(size);
        let error_shows = part(dtype) == computed(dtype) && got.abs() < stored.largest;
        let error = if error_shows { ((truth - got) / ulp).to_f64().abs() } else { 0.0 };
        let is_within = |slack: f64| {
            let end = |slack: f64| self.stored(dtype, (truth + slack).to_f64());
            if error_shows { error <= slack / ulp } else { between(end(-slack), end(slack)) }
        };
        if is_within(self.bound * ulp) {
            return Some(error);
        }
        (self.flushes && is_within(self.bound * ulp + flush_slack)).then_some(0.0)
    }

    fn correctly_rounded(&self, dtype: DType, truth: Real) -> f64 {
        self.stored(dtype, Format::of(computed(dtype)).round(truth.to_f64()))
    }

    fn stored(&self, dtype: DType, value: f64) -> f64 {
        let format = Format::of(dtype);
        format.round(if self.saturates { format.saturate(value) } else { value })
    }
}

impl fmt::Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Anything => write!(f, "anything"),
            Self::Bits(element) => write!(f, "{element:?} (bits {:#x})", element.bits),
            Self::Special(Special { parts: [re, im], .. }, _) => write!(f, "{re:?}{im:+?}i"),
            Self::Near(Near { value, bound, .. }) => {
                write!(f, "{:?}", value.re.to_f64())?;
                if !value.im.is_zero() {
                    write!(f, "{:+?}i", value.im.to_f64())?;
                }
                if *bound == 0.0 { Ok(()) } else { write!(f, " within {bound} ULP") }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use wgtensor::DType::{C64, F8E4M3, F16, F32, F64};

    use super::*;

    #[test]
    fn a_bound_holds_to_a_fraction_of_an_ulp() {
        let want = Want::within(4.0, Real::wide(1.0) + f64::EPSILON / 4.0, 0.0);
        let error = |ulps: f64| want.admits(Element::from_float(F64, 1.0 + ulps * f64::EPSILON));
        assert_eq!([0.0, 4.0, 5.0, -4.0, f64::NAN].map(error), [Some(0.25), Some(3.75), None, None, None]);
    }

    #[test]
    fn a_narrow_result_may_round_either_way_only_beside_a_tie() {
        let tie = 1.0 + 0.5 / 1024.0;
        let admitted = |truth: f64| {
            let want = Want::within(4.0, Real::Double(truth), 0.0);
            [1.0, 1.0 + 1.0 / 1024.0].map(|got| want.admits(Element::from_float(F16, got)).is_some())
        };
        assert_eq!([tie - 1e-5, tie, tie + 1e-5].map(admitted), [[true, false], [true, true], [false, true]]);
    }

    #[test]
    fn special_values_are_told_apart() {
        let values =
            [0.0, -0.0, 1e-45, f64::INFINITY, f64::NEG_INFINITY, f64::NAN].map(|x| Element::from_float(F32, x));
        for want in values {
            assert_eq!(values.map(|got| Want::exactly(want).admits(got).is_some()), values.map(|got| got == want));
        }
    }

    #[test]
    fn a_special_value_has_its_signs_unless_they_are_open() {
        let want = Want::Special(Special { parts: [f64::INFINITY, 0.0], open_signs: [true, false] }, 8.0);
        let admits = |(re, im)| want.admits(Element::from_parts(C64, re, im)).is_some();
        let results =
            [(f64::INFINITY, 0.0), (-f64::INFINITY, 0.0), (f64::INFINITY, -0.0), (3e38, 0.0), (f64::NAN, 0.0)];
        assert_eq!(results.map(admits), [true, true, false, false, false]);
    }

    #[test]
    fn only_a_result_that_is_subnormal_before_rounding_may_be_flushed() {
        let admits_zero = |factor: f64| {
            let near = Near::new((Real::wide(f64::MIN_POSITIVE) * factor).into(), 0.0, 0.0);
            Want::Near(Near { flushes: true, ..near }).admits(Element::from_float(F64, 0.0)).is_some()
        };
        assert_eq!([1.0_f64.next_down(), 1.0].map(admits_zero), [true, false]);
    }

    #[test]
    fn only_an_overflow_may_give_nan() {
        let admits_nan = |truth| Want::within(4.0, Real::Double(truth), 0.0).admits(Element::from_bits(F8E4M3, 0x7f));
        assert_eq!([400.0, 500.0].map(admits_nan), [None, Some(0.0)]);
    }
}
