//! Chooses one notation for a tensor's floats, and lines them up at their decimal points.

use super::digits::{Digits, Notation, bits};
use super::nesting::right_aligned;
use crate::DType;

const DEFAULT_PRECISION: usize = 8;
const SMALLEST_POSITIONAL: f64 = 1e-4;
/// The largest ratio between two magnitudes that are shown together without exponents.
const WIDEST_SPREAD: f64 = 1e3;

/// How floats, or the parts of complex numbers, are to be printed.
#[derive(Clone, Copy)]
pub struct Style {
    pub dtype: DType,
    /// The most decimals, where the caller chose that.
    pub precision: Option<usize>,
    /// Whether the tensor has rank 0. NumPy prints that as Python prints a number.
    pub alone: bool,
}

impl Style {
    pub fn reals(self, values: &[f64]) -> Vec<String> {
        if self.alone {
            values.iter().map(|&value| self.number(value, "", ".0")).collect()
        } else {
            self.column(values, "")
        }
    }

    /// From real and imaginary parts in turn.
    pub fn complexes(self, parts: &[f64]) -> Vec<String> {
        let (re, im): (Vec<_>, Vec<_>) = parts.as_chunks().0.iter().map(|&[re, im]| (re, im)).unzip();
        match (&re[..], &im[..]) {
            (&[re], &[im]) if self.alone && re.to_bits() == 0 => vec![self.number(im, "", "") + "j"],
            (&[re], &[im]) if self.alone => vec![format!("({}{}j)", self.number(re, "", ""), self.number(im, "+", ""))],
            _ => {
                let word =
                    |(re, im): (String, String)| format!("{re}{:1$}", format!("{}j", im.trim_end()), im.len() + 1);
                self.column(&re, "").into_iter().zip(self.column(&im, "+")).map(word).collect()
            }
        }
    }

    /// The magnitude from which a value has an exponent. The narrow floats that NumPy lacks follow `f16`.
    fn smallest_scientific(self) -> f64 {
        match self.dtype {
            DType::F64 if self.alone => 1e16,
            DType::F64 => 1e8,
            DType::F32 => 1e6,
            _ => 1e3,
        }
    }

    /// A value by itself. `plus` goes before it unless it is negative, and `whole_ending` after a whole number.
    fn number(self, value: f64, plus: &str, whole_ending: &str) -> String {
        if !value.is_finite() {
            return special(value, plus);
        }
        let scientific = value != 0.0 && !(SMALLEST_POSITIONAL..self.smallest_scientific()).contains(&value.abs());
        let Digits { whole, fraction, exponent } =
            Notation { dtype: self.dtype, scientific }.shortest(value.abs(), self.precision);
        let point = match (fraction.is_empty(), scientific) {
            (false, _) => ".",
            (true, false) => whole_ending,
            (true, true) => "",
        };
        format!("{}{whole}{point}{fraction}{}", sign(value, plus), suffix(exponent, 0))
    }

    /// Words of one width. `plus` goes before each value that is not negative.
    fn column(self, values: &[f64], plus: &str) -> Vec<String> {
        let notation = self.notation(values);
        let most = self.precision.or(Some(DEFAULT_PRECISION));
        let shortest: Vec<_> =
            values.iter().map(|value| value.is_finite().then(|| notation.shortest(value.abs(), most))).collect();
        let finite = shortest.iter().flatten();
        let decimals = finite.clone().map(|digits| digits.fraction.len()).max().unwrap_or(0);
        let suffix_width = finite.map(|digits| suffix(digits.exponent, 0).len()).max().unwrap_or(0);
        let words = values.iter().zip(shortest).map(|(&value, shortest)| {
            let Some(shortest) = shortest else { return special(value, plus) };
            let Digits { whole, fraction, exponent } =
                if notation.scientific { notation.with_decimals(value.abs(), decimals) } else { shortest };
            format!("{}{whole}.{fraction:decimals$}{}", sign(value, plus), suffix(exponent, suffix_width))
        });
        right_aligned(words.collect())
    }

    fn notation(self, values: &[f64]) -> Notation {
        let magnitudes = values.iter().map(|value| value.abs()).filter(|value| value.is_finite() && *value != 0.0);
        let (least, most) = (magnitudes.clone().fold(f64::INFINITY, f64::min), magnitudes.fold(0.0, f64::max));
        // NumPy rounds both sides of these comparisons to the dtype.
        let less = |a, b| bits(self.dtype, a) < bits(self.dtype, b);
        let scientific =
            most >= self.smallest_scientific() || less(least, SMALLEST_POSITIONAL) || less(WIDEST_SPREAD, most / least);
        Notation { dtype: self.dtype, scientific }
    }
}

fn sign(value: f64, plus: &str) -> &str {
    if value.is_sign_negative() && !value.is_nan() { "-" } else { plus }
}

fn special(value: f64, plus: &str) -> String {
    format!("{}{}", sign(value, plus), if value.is_nan() { "nan" } else { "inf" })
}

/// An exponent as in `e+05`, with more zeros where it has to fill `width`.
fn suffix(exponent: Option<i32>, width: usize) -> String {
    exponent.map_or_else(String::new, |exponent| format!("e{exponent:+00$}", width.max(4) - 1))
}
