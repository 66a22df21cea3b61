//! Variances and standard deviations.

use crate::dtype::Kind;
use crate::error::{Result, composed};
use crate::layout::Axes;
use crate::op::Kinds;
use crate::plan::Reducer;
use crate::tensor::Tensor;

/// What the count of a variance is lessened by, NumPy's `ddof`: an int or a float. This trait is sealed.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let x = Tensor::from_slice(&Device::new()?, &[1.0_f32, 5.0], 2)?;
/// assert_eq!([x.var(.., 0).to_scalar::<f32>()?, x.var(.., 1.5).to_scalar()?], [4.0, 16.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub trait Correction: sealed::AsFloat {}

mod sealed {
    pub trait AsFloat {
        #[doc(hidden)]
        fn number(self) -> f64;
    }
}

macro_rules! corrections {
    ($($type:ty),*) => {$(
        impl Correction for $type {}

        impl sealed::AsFloat for $type {
            #[allow(clippy::unnecessary_cast)]
            fn number(self) -> f64 {
                self as f64
            }
        }
    )*};
}

corrections!(i32, i64, isize, u32, u64, usize, f32, f64);

/// # Spreads
///
/// These are float-valued [reductions](Self#reductions), and give the part's dtype for complex numbers. They stay
/// accurate when the mean dwarfs the spread, and ints are centred before they become floats.
impl Tensor {
    /// The variance: the squared magnitudes of the deviations, over the count less `correction`.
    #[doc = example!([1, 2, 3], "var(.., 1)", about [1.0])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice.
    pub fn var(&self, axes: impl Into<Axes>, correction: impl Correction) -> Result<Self> {
        composed("var", || self.spread(Reducer::VAR, &axes.into(), correction.number()))
    }

    /// The standard deviation: the root of [`var`](Self::var).
    #[doc = example!([1, 5], "std(.., 0)", about [2.0])]
    /// # Errors
    ///
    /// As `var`.
    pub fn std(&self, axes: impl Into<Axes>, correction: impl Correction) -> Result<Self> {
        composed("std", || self.spread(Reducer::STD, &axes.into(), correction.number()))
    }

    pub(super) fn spread(&self, reducer: Reducer, axes: &Axes, correction: f64) -> Result<Self> {
        let (reduced, is_root) = (axes.resolve(self.shape())?, reducer == Reducer::STD);
        if self.dtype().kind() == Kind::Complex {
            let [re, im] = [self.real()?, self.imag()?].map(|part| part.spread(reducer, axes, correction));
            // Unlike a sum, `hypot` would let an infinity hide a NaN.
            let (re, im) = (re?, im?);
            return if is_root { re.hypot(&im)?.maximum(re.maximum(im)) } else { re.add(im) };
        }
        if correction >= 0.0 && correction.fract() == 0.0 {
            return self.centred(&reduced)?.statistic(reducer, Kinds::FLOAT_VALUED, axes, correction as usize);
        }
        // The kernels take whole corrections. Any other is a factor on the uncorrected variance.
        let count: f64 = reduced.iter().map(|&axis| self.shape()[axis] as f64).product();
        let factor = if correction >= count { f64::INFINITY } else { count / (count - correction) };
        let uncorrected = self.converted(self.dtype().computed_in())?.spread(reducer, axes, 0.0)?;
        uncorrected.mul(if is_root { factor.sqrt() } else { factor })?.converted(self.admitted(Kinds::FLOAT_VALUED)?)
    }
}
