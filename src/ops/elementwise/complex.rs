//! The parts of complex numbers.

use num_complex::Complex64;

use super::Declaration;
use super::derivatives::UNCHANGED;
use crate::dtype::Kind;
use crate::op::{Gives, Kinds, Op};
use crate::tensor::promote::apply;
use crate::transform::grad::over;
use crate::{Operand, Result};

elementwise! {
    /// # Complex numbers
    impl Tensor {
        /// The complex conjugate. Ints and floats are their own.
        pub fn conj() {
            dtypes: NUMBERS => Same,
            gradient: Share(|p| p.g.conj()),
            numpy: "conj conjugate",
            numpy_bools: AsInts,
            example: ([Complex32::new(1.0, 2.0)], "conj()", Complex32: [Complex32::new(1.0, -2.0)]),
        }

        /// The real part. Ints and floats are their own.
        pub fn real() {
            dtypes: NUMBERS => Part,
            gradient: UNCHANGED,
            numpy: "real",
            numpy_bools: Kept,
            example: ([Complex32::new(1.0, 2.0)], "real()", f32: [1.0]),
        }

        /// The imaginary part. That of ints and floats is zero.
        pub fn imag() {
            dtypes: NUMBERS => Part,
            gradient: Share(|p| Tensor::complex(0, p.g)),
            numpy: "imag",
            numpy_bools: Kept,
            example: ([Complex32::new(1.0, 2.0)], "imag()", f32: [2.0]),
        }

        /// The angle of complex numbers, from -π to π, within 4 ULP.
        pub fn angle() {
            dtypes: COMPLEX => Part,
            gradient: Share(|p| over(p.g, &p.x.conj()?).mul(Complex64::I)),
            numpy: "angle",
            example: ([Complex32::new(1.0, 2.0)], "angle()", about [1.1071]),
        }

        /// The squared magnitude of complex numbers, within 4 ULP.
        pub fn norm_sqr() {
            dtypes: COMPLEX => Part,
            gradient: Share(|p| p.x.mul(p.g).mul(2)),
            example: ([Complex32::new(3.0, 4.0)], "norm_sqr()", f32: [25.0]),
        }
    }
}

static COMPLEX: Op = Op::new("complex", Kinds::FLOAT_VALUED, Gives::Complex);

/// It is no method, and so no row of the table.
pub const FROM_PARTS: Declaration =
    Declaration { op: &COMPLEX, gradient: Share(|p| if p.at == 0 { p.g.real() } else { p.g.imag() }) };

impl Tensor {
    /// Complex numbers from their parts: `c128` from `f64`, and `c64` from every other real dtype.
    ///
    /// ```
    /// # use num_complex::Complex32;
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let re = Tensor::from_slice(&gpu, &[1.0_f32], [1])?;
    /// assert_eq!(Tensor::complex(&re, -2.0).to_vec::<Complex32>()?, [Complex32::new(1.0, -2.0)]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a part is complex, neither is a tensor, or they do not broadcast.
    pub fn complex(re: impl Into<Operand>, im: impl Into<Operand>) -> Result<Self> {
        apply(&COMPLEX, [re.into(), im.into()])
    }

    /// `function` of a real tensor, or of both parts of a complex one.
    pub(crate) fn each_part(&self, function: impl Fn(&Self) -> Result<Self>) -> Result<Self> {
        if self.dtype().kind() != Kind::Complex {
            return function(self);
        }
        Self::complex(function(&self.real()?), function(&self.imag()?))
    }
}
