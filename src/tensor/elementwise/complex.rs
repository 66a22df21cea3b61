//! The parts of complex numbers.

use crate::tensor::promote::apply;
use crate::{Operand, Result, Tensor, op};

methods! {
    /// # Complex numbers
    impl Tensor {
        /// The complex conjugate. Ints and floats are their own.
        fn conj() { [Complex32::new(1.0, 2.0)], "conj()", Complex32: [Complex32::new(1.0, -2.0)] }
        /// The real part. Ints and floats are their own.
        fn real() { [Complex32::new(1.0, 2.0)], "real()", f32: [1.0] }
        /// The imaginary part. That of ints and floats is zero.
        fn imag() { [Complex32::new(1.0, 2.0)], "imag()", f32: [2.0] }
        /// The angle of complex numbers, from -π to π, within 4 ULP.
        fn angle() { [Complex32::new(1.0, 2.0)], "angle()", about [1.1071] }
        /// The squared magnitude of complex numbers, within 4 ULP.
        fn norm_sqr() { [Complex32::new(3.0, 4.0)], "norm_sqr()", f32: [25.0] }
    }
}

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
        apply(op::complex, [re.into(), im.into()])
    }
}
