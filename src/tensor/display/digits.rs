//! The decimal digits of a float of any dtype. Rust finds the shortest ones only for `f32` and `f64`.

use crate::dtype::DType;
use crate::dtype::narrow::Format;

/// This many decimals identify any `f64` in scientific notation, and any from 0.0001 up without it.
const ENOUGH_DECIMALS: usize = 24;

/// A magnitude in decimal.
pub struct Digits {
    pub whole: String,
    pub fraction: String,
    /// The power of ten, in scientific notation.
    pub exponent: Option<i32>,
}

/// How the finite magnitudes of one dtype are written.
#[derive(Clone, Copy)]
pub struct Notation {
    pub dtype: DType,
    pub scientific: bool,
}

impl Notation {
    /// The fewest digits that identify `magnitude`, with no more than `most` decimals.
    pub fn shortest(self, magnitude: f64, most: Option<usize>) -> Digits {
        let most = most.map_or(ENOUGH_DECIMALS, |most| most.min(ENOUGH_DECIMALS));
        let identifying = (0..most).find_map(|decimals| self.identifying(magnitude, decimals));
        let mut digits = identifying.unwrap_or_else(|| self.with_decimals(magnitude, most));
        digits.fraction.truncate(digits.fraction.trim_end_matches('0').len());
        digits
    }

    pub fn with_decimals(self, magnitude: f64, decimals: usize) -> Digits {
        self.identifying(magnitude, decimals).unwrap_or_else(|| self.nearest(magnitude, decimals))
    }

    /// The digits with this many decimals that round to `magnitude`, if there are any.
    fn identifying(self, magnitude: f64, decimals: usize) -> Option<Digits> {
        let identifies = |digits: &Digits| digits.bits(self.dtype) == Some(bits(self.dtype, magnitude));
        let nearest = self.nearest(magnitude, decimals);
        // Floats lie closer together below a power of two, so the next decimal up may do where the nearest does not.
        if identifies(&nearest) { Some(nearest) } else { nearest.next_up().filter(identifies) }
    }

    fn nearest(self, magnitude: f64, decimals: usize) -> Digits {
        let text = if self.scientific { format!("{magnitude:.decimals$e}") } else { format!("{magnitude:.decimals$}") };
        let (number, exponent) = text.split_once('e').unwrap_or((&text, ""));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        Digits { whole: whole.into(), fraction: fraction.into(), exponent: exponent.parse().ok() }
    }
}

impl Digits {
    /// With the last digit raised by one, unless that makes it longer.
    fn next_up(&self) -> Option<Self> {
        let all = format!("{}{}", self.whole, self.fraction);
        let raised = format!("{:01$}", all.parse::<u128>().ok()? + 1, all.len());
        let (whole, fraction) = raised.split_at(self.whole.len());
        (raised.len() == all.len()).then(|| Self { whole: whole.into(), fraction: fraction.into(), ..*self })
    }

    /// Those of the nearest value of `dtype`.
    fn bits(&self, dtype: DType) -> Option<u64> {
        let text = format!("{}.{}e{}", self.whole, self.fraction, self.exponent.unwrap_or(0));
        // Nine digits can lie so near the middle of two `f32` that rounding to `f64` first picks the wrong one.
        let value = if dtype == DType::F32 { text.parse::<f32>().map(f64::from) } else { text.parse() };
        value.ok().map(|value| bits(dtype, value))
    }
}

/// The bits of `magnitude` rounded to `dtype`. They are ordered as the rounded magnitudes are.
pub fn bits(dtype: DType, magnitude: f64) -> u64 {
    match Format::of(dtype) {
        Some(format) => format.encode(magnitude).into(),
        None if dtype == DType::F32 => (magnitude as f32).to_bits().into(),
        None => magnitude.to_bits(),
    }
}
