//! What elimination gives: LU, Cholesky, solutions, inverses and determinants.

use super::Tensor;
use crate::IntoTensor;
use crate::dtype::DType;
use crate::error::{Result, composed, error};
use crate::layout::{broadcast_shapes, checked_len};
use crate::plan::families::linalg::{Elimination, Job, Triangle};
use crate::transform::grad::linalg as rules;

/// # Linear systems
///
/// The last two axes are the matrix, and any before them are batches. Matrices are factored in `f32`, `f64`, `c64` or
/// `c128`. Bool and ints are cast as for a float-valued op, and narrower floats are an error. Residuals are within
/// `eps * (16 + 4 n)` of the matrix's Frobenius norm.
///
/// A singular or indefinite matrix makes reading the result, or anything computed from it, an error of the kind
/// [`LinAlg`](crate::ErrorKind::LinAlg), which names the first such matrix that was found. The forms `_with_status`
/// tell which matrices those are instead.
impl Tensor {
    /// `(p, l, u)` whose product is this matrix, by partial pivoting: a permutation, a lower triangle with ones on its
    /// diagonal, and an upper triangle. A singular matrix is no error.
    #[doc = example!([1.0_f32, 2.0, 2.0, 2.0] in [2, 2], "lu()?.2", f32: [2.0, 2.0, 0.0, 1.0])]
    /// # Errors
    ///
    /// If the rank is under 2, or `p` is past the limits.
    pub fn lu(&self) -> Result<(Self, Self, Self)> {
        self.with_rule("lu", rules::lu, |x| {
            let ((batch, [rows, cols]), a) = (x.matrix_shape()?, x.matrices()?);
            let (matrices, steps) = (a.shape()[0], rows.min(cols));
            let (both, order) = a.packed_lu("lu")?;
            let p = Self::indices(&x.device, rows)?.unsqueeze(1)?.eq(order.part(1, 0, rows).unsqueeze(1))?;
            let ones = a.identities([matrices, rows, steps])?;
            let l = both.part(2, 0, steps).tril(-1)?.add(ones)?;
            let u = both.part(1, 0, steps).triu(0)?;
            Ok((p.converted(a.dtype())?.in_batches(batch)?, l.in_batches(batch)?, u.in_batches(batch)?))
        })
    }

    /// The lower triangle `l` for which `l` times its conjugate transpose is this Hermitian, positive definite matrix.
    /// Only the matrix's lower triangle is read.
    #[doc = example!([4.0_f32, 2.0, 2.0, 10.0] in [2, 2], "cholesky()", f32: [2.0, 0.0, 1.0, 3.0])]
    /// # Errors
    ///
    /// If the matrices are not square, or, on reading, one is not positive definite.
    pub fn cholesky(&self) -> Result<Self> {
        self.with_rule("cholesky", |call| rules::cholesky(false, call), |x| Ok(x.cholesky_factor(false, false)?.0))
    }

    /// The conjugate transpose of [`cholesky`](Self::cholesky), for which only the upper triangle is read.
    #[doc = example!([4.0_f32, 2.0, 2.0, 10.0] in [2, 2], "cholesky_upper()", f32: [2.0, 1.0, 0.0, 3.0])]
    /// # Errors
    ///
    /// As `cholesky`.
    #[doc(alias = "cholesky")]
    pub fn cholesky_upper(&self) -> Result<Self> {
        self.with_rule("cholesky", |call| rules::cholesky(true, call), |x| Ok(x.cholesky_factor(true, false)?.0))
    }

    /// [`cholesky`](Self::cholesky), and for each matrix a bool: whether it is positive definite. The factor of one that
    /// is not is NaN, and passes on no gradient.
    #[doc = example!([4.0_f32, -1.0] in [2, 1, 1], "cholesky_with_status()?.1", bool: [true, false])]
    /// # Errors
    ///
    /// If the matrices are not square.
    pub fn cholesky_with_status(&self) -> Result<(Self, Self)> {
        composed("cholesky_with_status", || {
            let mut is_good = None;
            let factor = |x: &[&Self]| {
                let factor;
                (factor, is_good) = x[0].cholesky_factor(false, true)?;
                Ok(factor)
            };
            Self::by_rule(&[self], |call| rules::cholesky(false, call), factor)?.nan_unless(is_good, 2)
        })
    }

    /// The `x` for which `l` times its conjugate transpose times `x` is `b`, where `l` is the lower triangle of this matrix,
    /// as [`cholesky`](Self::cholesky) gives it. `b` is as for [`solve`](Self::solve).
    #[doc = example!([4.0_f32, 2.0, 2.0, 5.0] in [2, 2], "cholesky().cholesky_solve(x.slice(s![0]))", f32: [1.0, 0.0])]
    /// # Errors
    ///
    /// As `solve`.
    pub fn cholesky_solve(&self, b: impl IntoTensor) -> Result<Self> {
        let (b, name) = (&b.into_tensor()?, "cholesky_solve");
        composed(name, || {
            let half = self.solved(name, Job::Triangular(Triangle::Lower), b)?;
            let columns = if b.rank() == 1 { half.unsqueeze(-1)? } else { half };
            let x = self.transposed()?.conjugated()?.solved(name, Job::Triangular(Triangle::Upper), &columns)?;
            if b.rank() == 1 { x.squeeze(-1) } else { Ok(x) }
        })
    }

    /// The `x` for which this matrix times `x` is `b`. As in NumPy 2, `b` is a vector if its rank is 1, and otherwise
    /// matrices whose batches broadcast with these.
    #[doc = example!([0.0_f32, 2.0, 4.0, 0.0] in [2, 2], "solve(&Tensor::ones(&gpu, [2], DType::F32)?)", f32: [0.25, 0.5])]
    /// # Errors
    ///
    /// If the matrices are not square or do not fit `b`, or, on reading, one is singular.
    pub fn solve(&self, b: impl IntoTensor) -> Result<Self> {
        let b = &b.into_tensor()?;
        composed("solve", || self.solved("solve", Job::Solve, b))
    }

    /// [`solve`](Self::solve), and for each system a bool: whether its matrix is regular. The solution for a singular
    /// one is NaN, and passes on no gradient.
    #[doc = example!([2.0_f32, 0.0] in [2, 1, 1], "solve_with_status(&x)?.1", bool: [true, false])]
    /// # Errors
    ///
    /// If the matrices are not square or do not fit `b`.
    pub fn solve_with_status(&self, b: impl IntoTensor) -> Result<(Self, Self)> {
        let b = &b.into_tensor()?;
        composed("solve_with_status", || {
            let (x, is_good) = self.solved_as("solve_with_status", Job::Solve, b, true)?;
            x.nan_unless(is_good, b.rank().min(2))
        })
    }

    /// [`solve`](Self::solve) for one triangle of this matrix. The rest is not used.
    #[doc = example!([2.0_f32, 1.0, 9.0, 1.0] in [2, 2], "solve_triangular(&x.slice(s![0])?, wgtensor::Triangle::Upper)", f32: [0.5, 1.0])]
    /// # Errors
    ///
    /// As `solve`.
    pub fn solve_triangular(&self, b: impl IntoTensor, triangle: Triangle) -> Result<Self> {
        let b = &b.into_tensor()?;
        composed("solve_triangular", || self.solved("solve_triangular", Job::Triangular(triangle), b))
    }

    /// The inverse.
    #[doc = example!([1.0_f32, 2.0, 0.0, 4.0] in [2, 2], "inv()", f32: [1.0, -0.5, 0.0, 0.25])]
    /// # Errors
    ///
    /// If the matrices are not square, or, on reading, one is singular.
    pub fn inv(&self) -> Result<Self> {
        composed("inv", || self.inverse("inv"))
    }

    /// The determinant, which overflows only where its value does.
    #[doc = example!([1.0_f32, 2.0, 4.0, 4.0] in [2, 2], "det()", f32: [-4.0])]
    /// # Errors
    ///
    /// If the matrices are not square.
    pub fn det(&self) -> Result<Self> {
        self.with_rule("det", rules::det, |x| {
            let (pivots, is_odd) = x.pivots("det")?;
            let product = pivots.prod(-1)?;
            // The sum turns -0 into 0.
            is_odd.select(product.neg(), &product)?.add(0)
        })
    }

    /// The determinant's sign, or for complex its direction, and the logarithm of its magnitude. Those of a singular
    /// matrix are 0 and `-inf`.
    #[doc = example!([1.0_f32, 2.0, 4.0, 4.0] in [2, 2], "slogdet()?.1", about [1.3863])]
    /// # Errors
    ///
    /// If the matrices are not square.
    pub fn slogdet(&self) -> Result<(Self, Self)> {
        self.with_rule("slogdet", rules::slogdet, |x| {
            let (pivots, is_odd) = x.pivots("slogdet")?;
            let sign = pivots.sign()?.prod(-1)?;
            Ok((is_odd.select(sign.neg(), &sign)?.add(0)?, pivots.abs()?.log()?.sum(-1)?))
        })
    }

    pub(crate) fn inverse(&self, name: &'static str) -> Result<Self> {
        let side = self.square_shape()?.1;
        self.solved(name, Job::Solve, &Self::eye(&self.device, side, self.factored_in(self.dtype())?)?)
    }

    /// With a status, a bad pivot is taken for 1.
    fn cholesky_factor(&self, upper: bool, gives_status: bool) -> Result<(Self, Option<Self>)> {
        let ((batch, side), a) = (self.square_shape()?, self.matrices()?);
        if a.is_empty() {
            return Ok((a.in_batches(batch)?, None));
        }
        let turned = |x: Self| if upper { Ok(x) } else { x.transposed() };
        let (a, device) = (turned(a)?, &self.engine().capabilities);
        let cholesky = Elimination { name: "cholesky", job: Job::Cholesky, batch: batch.to_vec(), gives_status };
        cholesky.check(device, a.dtype(), a.dims()?, 0)?;
        let (factor, is_good) = a.after_elimination(cholesky, None)?;
        let is_small = Elimination::is_small(device, a.dtype(), side, side);
        Ok((turned(if is_small { factor } else { factor.triu(0)? })?.in_batches(batch)?, is_good))
    }

    /// Its result, and where it gives a status, whether each matrix is good.
    fn after_elimination(&self, elimination: Elimination, b: Option<&Self>) -> Result<(Self, Option<Self>)> {
        let result = (self.dtype(), b.unwrap_or(self).shape());
        if !elimination.gives_status {
            let [x] = self.apply(elimination, b, [result])?;
            return Ok((x, None));
        }
        let batch = elimination.batch.clone();
        let [x, status] = self.apply(elimination, b, [result, (DType::U32, &self.shape()[..1])])?;
        Ok((x, Some(status.eq(0)?.reshape(batch)?)))
    }

    /// With NaN in the last `axes` of each batch that is not good, and whether each is. Empty ones have no status.
    fn nan_unless(&self, is_good: Option<Self>, axes: usize) -> Result<(Self, Self)> {
        let (batch, own) = self.shape().split_at(self.rank() - axes);
        let is_good = is_good.map_or_else(|| Self::ones(&self.device, [], DType::Bool), Ok)?.broadcast_to(batch)?;
        let each = is_good.with_layout(is_good.layout().repeat_at(batch.len(), own));
        Ok((each.select(self, f64::NAN)?, is_good))
    }

    /// The diagonal of U, and whether the rows were swapped an odd number of times.
    fn pivots(&self, name: &'static str) -> Result<(Self, Self)> {
        let (batch, side) = self.square_shape()?;
        let (both, order) = self.matrices()?.packed_lu(name)?;
        let is_odd = order.part(1, side, 1).bitwise_and(1)?.eq(1)?;
        Ok((both.diagonal(0, 1, 2)?.in_batches(batch)?, is_odd.reshape(batch)?))
    }

    /// The results of [`Job::Lu`].
    fn packed_lu(&self, name: &'static str) -> Result<(Self, Self)> {
        let shape @ [matrices, rows, _] = self.dims()?;
        if self.is_empty() {
            let unswapped = Self::indices(&self.device, rows + 1)?.remainder(rows.max(1))?;
            return Ok((self.clone(), unswapped.broadcast_to([matrices, rows + 1])?));
        }
        let lu = Elimination { name, job: Job::Lu, batch: Vec::new(), gives_status: false };
        lu.check(&self.engine().capabilities, self.dtype(), shape, 0)?;
        Ok(self.apply(lu, [], [(self.dtype(), &shape), (DType::U32, &[matrices, rows + 1])])?.into())
    }

    pub(super) fn solved(&self, name: &'static str, job: Job, b: &Self) -> Result<Self> {
        Ok(self.solved_as(name, job, b, false)?.0)
    }

    /// With a status, a pivot of 0 is taken for 1.
    pub(crate) fn solved_as(
        &self,
        name: &'static str,
        job: Job,
        b: &Self,
        gives_status: bool,
    ) -> Result<(Self, Option<Self>)> {
        let mut is_good = None;
        let solve = |both: &[&Self]| {
            let x;
            (x, is_good) = both[0].eliminated(name, job, both[1], gives_status)?;
            Ok(x)
        };
        Ok((Self::by_rule(&[self, b], move |call| rules::solve(job, gives_status, call), solve)?, is_good))
    }

    fn eliminated(&self, name: &'static str, job: Job, b: &Self, gives_status: bool) -> Result<(Self, Option<Self>)> {
        let (own_batch, side) = self.square_shape()?;
        let (columns, batch) = self.right_sides(b)?;
        let (count, width, dtype) = (checked_len(&batch)?, columns.matrix_shape()?.1[1], columns.dtype());
        let stacked = |x: &Self, cols: usize| {
            x.converted(dtype)?.broadcast_to([&batch[..], &[side, cols]].concat())?.reshape([count, side, cols])
        };
        let eliminated = |a: Self, b: Self, batch: Vec<usize>| {
            let elimination = Elimination { name, job, batch, gives_status };
            elimination.check(&self.engine().capabilities, dtype, a.dims()?, b.shape()[2])?;
            a.after_elimination(elimination, Some(&b))
        };
        let is_small = Elimination::is_small(&self.engine().capabilities, dtype, side, side + width);
        let (x, is_good) = match stacked(&columns, width)? {
            empty if empty.is_empty() => (empty, None),
            // One large matrix is factored once, with all of the batches as its right-hand sides.
            all if count > 1 && checked_len(own_batch)? == 1 && !is_small => {
                let a = self.converted(dtype)?.reshape([1, side, side])?;
                let (x, is_good) =
                    eliminated(a, all.transpose(0, 1)?.reshape([1, side, count * width])?, own_batch.to_vec())?;
                (x.reshape([side, count, width])?.transpose(0, 1)?, is_good)
            }
            all => eliminated(stacked(self, side)?, all, batch.clone())?,
        };
        Ok((if b.rank() == 1 { x.without_axes(&[2]) } else { x }.in_batches(&batch)?, is_good))
    }

    /// `b` as matrices in the dtype that it shares with these, and the batches that the two broadcast to.
    pub(super) fn right_sides(&self, b: &Self) -> Result<(Self, Vec<usize>)> {
        self.device.check_same(&b.device)?;
        let (own_batch, [rows, _]) = self.matrix_shape()?;
        let refusal = |why: &str| error!(Shape, "shapes {:?} and {:?} do not fit: {why}", self.shape(), b.shape());
        let columns = if b.rank() == 1 { b.with_new_axis(1)? } else { b.clone() };
        let (batch, [len, _]) = columns.matrix_shape().map_err(|_| refusal("the second needs at least one axis"))?;
        if len != rows {
            return Err(refusal(&format!("they have {rows} and {len} rows")));
        }
        let batch = broadcast_shapes(own_batch, batch).map_err(|_| refusal("the batches do not broadcast"))?;
        Ok((columns.converted(self.factored_in(self.dtype().promote(b.dtype())?)?)?, batch.to_vec()))
    }
}
