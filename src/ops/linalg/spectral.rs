//! Hermitian eigenvalues, and singular values.
//!
//! Small matrices take Jacobi's method. Larger ones are reflected to a real tridiagonal matrix, whose eigenvectors are
//! then reflected back. Where only the values are wanted, no vector is formed.

use super::qr::Reflections;
use super::{Scale, Tensor};
use crate::error::{Result, composed};
use crate::plan::families::linalg::{Form, Jacobi, Tridiagonal};
use crate::transform::grad::linalg as rules;

/// With this many times as many rows as columns, a matrix has its singular values found from its R.
const TALL: usize = 2;

/// # Hermitian eigenvalues, and singular values
///
/// Shapes, dtypes and bounds are those of the [orthogonal factorisations](#orthogonal-factorisations). The sign or
/// phase of a vector may differ from NumPy's.
impl Tensor {
    /// The eigenvalues of this Hermitian matrix, which are real and rise, and its orthonormal eigenvectors as columns.
    /// Only the lower triangle is used.
    #[doc = example!([2.0_f32, 1.0, 1.0, 2.0] in [2, 2], "eigh()?.0", about [1.0, 3.0])]
    /// # Errors
    ///
    /// If the matrices are not square.
    pub fn eigh(&self) -> Result<(Self, Self)> {
        composed("eigh", || self.hermitian_eigensystem("eigh"))
    }

    /// The eigenvalues of [`eigh`](Self::eigh).
    #[doc = example!([2.0_f32, 1.0, 1.0, 2.0] in [2, 2], "eigvalsh()", about [1.0, 3.0])]
    /// # Errors
    ///
    /// If the matrices are not square.
    pub fn eigvalsh(&self) -> Result<Self> {
        // Their gradient takes the vectors.
        let name = "eigvalsh";
        composed(
            name,
            || if self.is_traced() { Ok(self.hermitian_eigensystem(name)?.0) } else { self.eigenvalues(name) },
        )
    }

    /// `(u, s, vh)`: two unitary matrices, and the singular values, which are real and fall. As in NumPy, `u` and `vh`
    /// are square. For a matrix that is not, [`svd_reduced`](Self::svd_reduced) is cheaper and usually enough.
    #[doc = example!([0.0_f32, 2.0, -3.0, 0.0] in [2, 2], "svd()?.1", f32: [3.0, 2.0])]
    /// # Errors
    ///
    /// If the rank is under 2.
    pub fn svd(&self) -> Result<(Self, Self, Self)> {
        composed("svd", || self.singular_system("svd", true))
    }

    /// [`svd`](Self::svd) with one column of `u` and one row of `vh` for each singular value. This matrix is `u`, with
    /// its columns scaled by `s`, times `vh`.
    #[doc = example!([3.0_f32, 4.0] in [2, 1], "svd_reduced()?.0.abs()", about [0.6, 0.8])]
    /// # Errors
    ///
    /// As `svd`.
    #[doc(alias = "svd")]
    pub fn svd_reduced(&self) -> Result<(Self, Self, Self)> {
        composed("svd", || self.singular_system("svd", false))
    }

    /// The singular values of [`svd`](Self::svd).
    #[doc = example!([0.0_f32, 2.0, -3.0, 0.0] in [2, 2], "svdvals()", f32: [3.0, 2.0])]
    /// # Errors
    ///
    /// If the rank is under 2.
    pub fn svdvals(&self) -> Result<Self> {
        composed("svdvals", || self.singular_values("svdvals"))
    }

    fn hermitian_eigensystem(&self, name: &'static str) -> Result<(Self, Self)> {
        Self::by_rule(&[self], rules::eigh, |x| x[0].diagonalised(name))
    }

    fn diagonalised(&self, name: &'static str) -> Result<(Self, Self)> {
        let ((batch, side), a) = (self.square_shape()?, self.matrices()?);
        let (dtype, matrices, device) = (a.dtype(), a.shape()[0], &self.engine().capabilities);
        let jacobi = Jacobi::hermitian(name, side);
        let [values, vectors] = if a.is_empty() {
            [Self::zeros(&self.device, [matrices, side], dtype.part())?, a]
        } else if jacobi.suits(device, dtype) {
            a.apply(jacobi, [], [(dtype.part(), &[matrices, side]), (dtype, a.shape())])?
        } else {
            Tridiagonal::check(device, dtype.part(), matrices, side)?;
            let (bands, q) = Bands::of_hermitian(name, &a)?;
            let (values, vectors) = bands.eigensystem()?;
            [values, q.times(&vectors.transposed()?)?]
        };
        Ok((values.in_batches(batch)?, vectors.in_batches(batch)?))
    }

    fn eigenvalues(&self, name: &'static str) -> Result<Self> {
        let ((batch, side), a) = (self.square_shape()?, self.matrices()?);
        let (dtype, shape, jacobi) = (a.dtype(), [a.shape()[0], side], Jacobi::hermitian(name, side));
        let [values] = if a.is_empty() {
            [Self::zeros(&self.device, shape, dtype.part())?]
        } else if jacobi.suits(&self.engine().capabilities, dtype) {
            a.apply(jacobi, [], [(dtype.part(), &shape)])?
        } else {
            [Bands::of_hermitian(name, &a)?.0.eigenvalues()?]
        };
        values.in_batches(batch)
    }

    /// S alone, unless its gradient will take the vectors.
    pub(super) fn singular_values(&self, name: &'static str) -> Result<Self> {
        if self.is_traced() {
            return Ok(self.singular_system(name, false)?.1);
        }
        let ((batch, [rows, cols]), a) = (self.matrix_shape()?, self.matrices()?);
        if rows < cols { a.transposed()? } else { a }.tall_singular_values(name)?.in_batches(batch)
    }

    fn tall_singular_values(&self, name: &'static str) -> Result<Self> {
        let (dtype, [matrices, rows, cols]) = (self.dtype(), self.dims()?);
        let jacobi = Jacobi { name, is_hermitian: false, rows, cols, left_cols: cols };
        if self.is_empty() {
            Self::zeros(&self.device, [matrices, cols], dtype.part())
        } else if jacobi.suits(&self.engine().capabilities, dtype) {
            let [s] = self.apply(jacobi, [], [(dtype.part(), &[matrices, cols])])?;
            Ok(s)
        } else if rows / TALL >= cols {
            self.triangularised(name)?.0.part(1, 0, cols).tall_singular_values(name)
        } else {
            upper_half(&Bands::of_any(name, self)?.0.eigenvalues()?)?.maximum(0)
        }
    }

    /// U, S and Vh.
    pub(super) fn singular_system(&self, name: &'static str, full_matrices: bool) -> Result<(Self, Self, Self)> {
        Self::by_rule(&[self], rules::svd, |x| x[0].decomposed(name, full_matrices))
    }

    fn decomposed(&self, name: &'static str, full_matrices: bool) -> Result<(Self, Self, Self)> {
        let ((batch, [rows, cols]), a) = (self.matrix_shape()?, self.matrices()?);
        let [s, vh, u] = if rows < cols {
            let [s, vh, u] = a.transposed()?.tall_singular_system(name, full_matrices)?;
            [s, u.transposed()?, vh.transposed()?]
        } else {
            a.tall_singular_system(name, full_matrices)?
        };
        Ok((u.in_batches(batch)?, s.in_batches(batch)?, vh.in_batches(batch)?))
    }

    /// S, Vh and U.
    fn tall_singular_system(&self, name: &'static str, full_matrices: bool) -> Result<[Self; 3]> {
        let (dtype, [matrices, rows, cols], device) = (self.dtype(), self.dims()?, &self.engine().capabilities);
        let left_cols = if full_matrices { rows } else { cols };
        let (right, left) = ([matrices, cols, cols], [matrices, rows, left_cols]);
        if self.is_empty() {
            let s = Self::zeros(&self.device, [matrices, cols], dtype.part())?;
            return Ok([s, self.identities(right)?, self.identities(left)?]);
        }
        let jacobi = Jacobi { name, is_hermitian: false, rows, cols, left_cols };
        if jacobi.suits(device, dtype) {
            return self.apply(jacobi, [], [(dtype.part(), &[matrices, cols]), (dtype, &right), (dtype, &left)]);
        }
        Tridiagonal::check(device, dtype.part(), matrices, 2 * cols)?;
        let (s, vh, q, u) = if rows / TALL >= cols {
            let (r, q) = self.triangularised(name)?;
            let [s, vh, u] = r.part(1, 0, cols).tall_singular_system(name, false)?;
            (s, vh, q, u)
        } else {
            let (bands, [q, p]) = Bands::of_any(name, self)?;
            let [s, v, u] = bands.singular_system()?;
            (s, p.times(&v)?.transposed()?, q, u)
        };
        Ok([s, vh, q.times(&u.within_identities([rows, left_cols])?)?])
    }
}

/// Real symmetric tridiagonal matrices, as [`Tridiagonal`] takes them.
struct Bands {
    name: &'static str,
    entries: Tensor,
    /// What their eigenvalues are then multiplied by, in turn.
    units: [Tensor; 2],
}

impl Bands {
    /// Those that are similar to the Hermitian matrices with the lower triangles of `a`, and the Q that leads there.
    fn of_hermitian(name: &'static str, a: &Tensor) -> Result<(Self, Reflections)> {
        let cols = Tensor::indices(&a.device, a.shape()[2])?;
        let rows = cols.unsqueeze(1)?;
        let lower = || rows.eq(&cols)?.select(a.real_part(), rows.gt(&cols)?.select(a, 0));
        let scale = Scale::of_matrices(&lower()?)?;
        let whole = rows.ge(&cols)?.select(lower(), a.transposed()?.conjugated())?;
        let (reduced, q) = whole.times_real(&scale.per_unit)?.reduced(name, Form::Tridiagonal)?;
        let diagonal = reduced.diagonal(0, 1, 2)?.real_part()?;
        Ok((Self::new(name, &diagonal, &padded(&reduced.diagonal(-1, 1, 2)?)?, scale)?, q))
    }

    /// Golub and Kahan's, for matrices that are not wide, and the Q and P that make those bidiagonal. They have zeros on
    /// the diagonal, and the two bands interleaved beside it. Their eigenvalues are the singular values and their
    /// negatives, and their vectors interleave those of V and U.
    fn of_any(name: &'static str, a: &Tensor) -> Result<(Self, [Reflections; 2])> {
        let (scale, [matrices, _, side]) = (Scale::of_matrices(a)?, a.dims()?);
        let ([diagonal, above], both) = a.times_real(&scale.per_unit)?.bidiagonalised(name)?;
        let beside = Tensor::stack(&[diagonal.real_part()?, padded(&above)?], 2)?.reshape([matrices, 2 * side])?;
        Ok((Self::new(name, &beside.zeros_like()?, &beside, scale)?, both))
    }

    /// The bands are those of matrices that were divided by `scale`.
    fn new(name: &'static str, diagonal: &Tensor, beside: &Tensor, scale: Scale) -> Result<Self> {
        let entries = Tensor::stack(&[diagonal, beside], 1)?;
        let Scale { unit, per_unit } = Scale::of_matrices(&entries)?;
        Ok(Self { name, entries: entries.mul(per_unit)?, units: [unit, scale.unit] })
    }

    fn unscaled(&self, values: &Tensor) -> Result<Tensor> {
        Ok(values.mul(&self.units[0])?.mul(&self.units[1])?.without_axes(&[1]))
    }

    /// They rise.
    fn eigenvalues(&self) -> Result<Tensor> {
        let (dtype, [matrices, _, side]) = (self.entries.dtype(), self.entries.dims()?);
        let [values] = self.entries.apply(Tridiagonal { name: self.name }, [], [(dtype, &[matrices, 1, side])])?;
        self.unscaled(&values)
    }

    /// The same, and the eigenvectors as rows.
    fn eigensystem(&self) -> Result<(Tensor, Tensor)> {
        let (dtype, [matrices, _, side]) = (self.entries.dtype(), self.entries.dims()?);
        let results = [(dtype, &[matrices, 1, side][..]), (dtype, &[matrices, side, Tridiagonal::pitch(side)])];
        let [values, vectors] = self.entries.apply(Tridiagonal { name: self.name }, [], results)?;
        Ok((self.unscaled(&values)?, vectors.part(2, 0, side)))
    }

    /// S, V and U of the bidiagonal matrices that these stand for.
    fn singular_system(&self) -> Result<[Tensor; 3]> {
        let (values, vectors) = self.eigensystem()?;
        let (matrices, side) = (values.shape()[0], values.shape()[1] / 2);
        let halves = upper_half(&vectors)?.reshape([matrices, side, side, 2])?.permute([3, 0, 2, 1])?;
        // A value near 0 is near its negative too. Their vectors mix, which leaves the halves short of orthogonal. QR
        // corrects each vector by those of the larger values, so the product changes by no more than a rounding error.
        let (q, r) = halves.reshape([2 * matrices, side, side])?.orthogonalised(self.name, side)?;
        let corrected = r.diagonal(0, 1, 2)?.unsqueeze(1)?.lt(0)?.select(q.neg(), &q)?;
        Ok([upper_half(&values)?.maximum(0)?, corrected.part(0, 0, matrices), corrected.part(0, matrices, matrices)])
    }
}

/// A real band beside the diagonal, with a 0 after it.
fn padded(band: &Tensor) -> Result<Tensor> {
    band.real_part()?.pad([(0, 0), (0, 1)], 0)
}

/// The larger half of some rising values, or their vectors, from the largest down.
fn upper_half(x: &Tensor) -> Result<Tensor> {
    let half = x.shape()[1] / 2;
    x.part(1, half, half).flip(1)
}
