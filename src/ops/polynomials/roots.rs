//! From a polynomial to its roots, and back.

use crate::dtype::Kind;
use crate::error::{Result, composed, ensure};
use crate::op::Kinds;
use crate::prelude::*;

impl Tensor {
    /// The roots of this [polynomial](Self#polynomials), from the largest magnitude down. They are complex: the
    /// [eigenvalues](Self::eigvals) of its companion matrix. The simple roots of a real polynomial are exactly real, or exact
    /// conjugates. If its first coefficient is 0, all are NaN.
    #[doc = example!([1.0_f32, -3.0, 2.0], "roots().real()", about [2.0, 1.0])]
    /// # Errors
    ///
    /// If this is no vector; and as `eigvals`.
    pub fn roots(&self) -> Result<Self> {
        composed("roots", || {
            let degree = self.terms()?.saturating_sub(1);
            let p = self.cast(self.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?)?;
            if degree == 0 {
                return Self::zeros(&self.device, 0, p.dtype().complex());
            }
            let below = Self::shifted_eye(&self.device, degree, degree, -1, p.dtype())?;
            let top = p.part(0, 1, degree).div(p.part(0, 0, 1)).neg();
            let roots = below.indices_along(0).eq(0).select(top, below).eigvals()?;
            let roots = if p.dtype().kind() == Kind::Complex {
                roots
            } else {
                roots.in_conjugate_pairs(f64::INFINITY.into())?
            };
            let roots = roots.sort(0, true)?;
            roots.take(roots.abs().argsort(0, true), 0)
        })
    }

    /// The [polynomial](Self#polynomials) with these roots whose first coefficient is 1, float-valued. For a square matrix
    /// it is the characteristic polynomial, which is real if the matrix is.
    #[doc = example!([1, 2], "poly()", f32: [1.0, -3.0, 2.0])]
    /// # Errors
    ///
    /// If this is neither a vector nor a square matrix; and for a matrix as [`eigvals`](Self::eigvals).
    pub fn poly(&self) -> Result<Self> {
        composed("poly", || {
            let (shape, dtype) = (self.shape(), self.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?);
            let fits = matches!(shape, [_]) || matches!(shape, [rows, cols] if rows == cols);
            ensure!(fits, Shape, "shape {shape:?} is neither a vector nor a square matrix");
            let p = with_roots(&if self.rank() == 2 { self.eigvals() } else { self.cast(dtype.computed_in()) }?);
            if dtype.kind() == Kind::Complex { p } else { p.real().cast(dtype) }
        })
    }
}

/// Multiplies the factors in pairs, and then those products, so the launches grow with the logarithm of their number.
fn with_roots(roots: &Tensor) -> Result<Tensor> {
    let count = roots.len().next_power_of_two();
    // A further root of 0 only adds a 0 after the last coefficient.
    let mut factors = roots.neg().pad([(0, count - roots.len())], 0).unsqueeze(1)?.preceded_by(1, 1, 1)?;
    while let [rows @ (2..), width] = *factors.shape() {
        let (left, right) = (factors.slice(s![..;2]), factors.slice(s![1..;2]));
        let windows = left.pad([(0, 0), (width - 1, width - 1)], 0).sliding_window(width, 1);
        factors = windows.mul(right.flip(1).reshape([rows / 2, 1, width])).sum(2)?;
    }
    factors.without_axes(&[0]).narrow(0, 0, roots.len() + 1)
}
