//! Matrix products.

use crate::IntoTensor;
use crate::dtype::DType;
use crate::error::{Result, error, named};
use crate::layout::broadcast_shapes;
use crate::op::Kinds;
use crate::plan::Matmul;
use crate::tensor::Tensor;

/// # Matrix products
impl Tensor {
    /// The matrix product, for ints (which wrap), floats and complex, in the promoted dtype.
    ///
    /// Shapes work as in NumPy: the last two axes are the matrix, any before them are batches that broadcast, and a
    /// vector is a row on the left and a column on the right. Transposed and broadcast operands are read in place.
    /// Elementwise ops on the result, such as a bias and an activation, run in the same kernel. Floats are within
    /// `8 + sqrt(k)` ULP of the product of the magnitudes, where `k` is the inner size.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "matmul(&x.transpose(0, 1)?)", i32: [5, 11, 11, 25])]
    /// # Errors
    ///
    /// If the inner sizes differ, the batches do not broadcast, an operand has rank 0, or both are bool. So too if
    /// the product is too large to store, even where an epilogue would narrow it.
    pub fn matmul(&self, other: impl IntoTensor) -> Result<Self> {
        let other = &other.into_tensor()?;
        named("matmul", || self.product(other, |promoted| promoted))
    }

    /// [`matmul`](Self::matmul) with its sums [cast](Self::cast) to `dtype`. Floats narrower than `f32` are summed in `f32`
    /// and rounded once, and ints narrower than `i32` are summed in `i32`.
    #[doc = example!([100_i8, 100], "matmul_as(&x, DType::I32)", i32: [20_000])]
    /// # Errors
    ///
    /// As `matmul`, and if the sums cannot be cast to `dtype`.
    #[doc(alias = "matmul")]
    pub fn matmul_as(&self, other: impl IntoTensor, dtype: DType) -> Result<Self> {
        let other = &other.into_tensor()?;
        let summed_in = |promoted: DType| match promoted.size_in_bytes() {
            4.. => promoted,
            _ if promoted.is_float() => dtype,
            _ => DType::I32,
        };
        named("matmul_as", || self.product(other, summed_in)?.converted(dtype))
    }

    /// `gives` is the result's dtype for that of the promoted operands.
    fn product(&self, other: &Self, gives: impl FnOnce(DType) -> DType) -> Result<Self> {
        self.device.check_same(&other.device)?;
        let promoted = Kinds::NUMBERS.admit(self.dtype().promote(other.dtype())?, self.device.default_float())?;
        let refusal = |why: &str| error!(Shape, "shapes {:?} and {:?} do not fit: {why}", self.shape(), other.shape());
        let matrix = |x: &Self, axis: usize| {
            let x = x.beside(promoted);
            if x.rank() == 1 { x.with_new_axis(axis) } else { Ok(x.clone()) }
        };
        let (a, b) = (matrix(self, 0)?, matrix(other, 1)?);
        let ([a_batch @ .., _, a_inner], [b_batch @ .., b_inner, _]) = (a.shape(), b.shape()) else {
            return Err(refusal("each needs at least one axis"));
        };
        if a_inner != b_inner {
            return Err(refusal(&format!("the inner sizes are {a_inner} and {b_inner}")));
        }
        let batch = broadcast_shapes(a_batch, b_batch).map_err(|_| refusal("the batches do not broadcast"))?;
        let (dtype, shape) =
            (gives(promoted), [&batch[..], &[a.shape()[a_batch.len()], b.shape()[b_batch.len() + 1]]].concat());
        let [product] = if self.engine().capabilities.narrowest_bytes(dtype, &shape)? == 0 || *a_inner == 0 {
            [Self::filled(&self.device, &shape, 0.into(), dtype)?]
        } else {
            a.apply(Matmul { promoted }, [&b], [(dtype, &shape)])?
        };
        let added = [(self.rank() == 1).then_some(batch.len()), (other.rank() == 1).then_some(batch.len() + 1)];
        Ok(product.without_axes(&added.into_iter().flatten().collect::<Vec<_>>()))
    }
}
