//! Linear algebra. The methods flatten their batches, so all that they call works on `[matrices, rows, cols]`.

mod balance;
mod eig;
mod expm;
mod least_squares;
mod norms;
mod products;
mod qr;
mod solve;
mod spectral;

pub use least_squares::LeastSquares;
pub use norms::MatrixNorm;

use crate::dtype::{DType, Kind};
use crate::error::{Result, composed, ensure, error};
use crate::layout::checked_len;
use crate::tensor::{Params, Tensor};
use crate::transform::grad::{Backward, Shares};

/// Powers of two that bring some magnitudes near 1, and back, without rounding.
struct Scale {
    unit: Tensor,
    per_unit: Tensor,
}

impl Scale {
    fn of(largest: &Tensor) -> Result<Self> {
        let (dtype, is_single) = (largest.dtype(), largest.dtype() == DType::F32);
        let (bits, one, bias) = if is_single { (DType::U32, 1_u64 << 23, 127) } else { (DType::U64, 1 << 52, 1023) };
        // It stays one short of either end, so that both powers are normal numbers.
        let exponent = largest.bitcast(bits)?.bitwise_and((2 * bias + 1) * one)?.clamp(one, (2 * bias - 1) * one)?;
        let per_unit = exponent.full_like(2 * bias * one)?.sub(&exponent)?.bitcast(dtype)?;
        Ok(Self { unit: exponent.bitcast(dtype)?, per_unit })
    }

    /// The same, but NaN where `largest` is not finite, so that no result of such a matrix looks right.
    fn or_nan(largest: &Tensor) -> Result<Self> {
        let Self { unit, per_unit } = Self::of(largest)?;
        Ok(Self { unit, per_unit: largest.is_finite()?.select(per_unit, f64::NAN)? })
    }

    /// The same for the largest entry of each matrix.
    fn of_matrices(matrices: &Tensor) -> Result<Self> {
        Self::or_nan(&matrices.larger_part()?.max(crate::keepdims([1, 2]))?)
    }
}

impl Tensor {
    /// The op `name`, whose gradient is `rule`.
    fn with_rule<Y: Params>(
        &self,
        name: &'static str,
        rule: impl Fn(&Backward) -> Result<Shares> + Send + Sync + 'static,
        compute: impl FnOnce(&Self) -> Result<Y>,
    ) -> Result<Y> {
        composed(name, || Self::by_rule(&[self], rule, |x| compute(x[0])))
    }

    /// The axes before the last two, and the sizes of those.
    fn matrix_shape(&self) -> Result<(&[usize], [usize; 2])> {
        let (batch, &sides) =
            self.shape().split_last_chunk().ok_or_else(|| error!(Shape, "shape {:?} has no matrix", self.shape()))?;
        Ok((batch, sides))
    }

    fn square_shape(&self) -> Result<(&[usize], usize)> {
        let (batch, [rows, cols]) = self.matrix_shape()?;
        ensure!(rows == cols, Shape, "the matrices of shape {:?} are not square", self.shape());
        Ok((batch, rows))
    }

    /// The dtype in which matrices of `dtype` are factored.
    fn factored_in(&self, dtype: DType) -> Result<DType> {
        let dtype = dtype.float_valued(self.device.default_float());
        ensure!(dtype.size_in_bytes() >= 4, DType, "not defined for {dtype}: cast it to f32");
        Ok(dtype)
    }

    /// As `[matrices, rows, cols]`, in the dtype that it is factored in.
    fn matrices(&self) -> Result<Self> {
        let (batch, [rows, cols]) = self.matrix_shape()?;
        self.converted(self.factored_in(self.dtype())?)?.reshape([checked_len(batch)?, rows, cols])
    }

    /// With `batch` in place of its first axis.
    fn in_batches(&self, batch: &[usize]) -> Result<Self> {
        self.reshape([batch, &self.shape()[1..]].concat())
    }

    /// The first rows and columns of the identity, in this tensor's dtype.
    fn identities(&self, [matrices, rows, cols]: [usize; 3]) -> Result<Self> {
        let (down, across) = (Self::indices(&self.device, rows)?, Self::indices(&self.device, cols)?);
        down.unsqueeze(1)?.eq(across)?.converted(self.dtype())?.broadcast_to([matrices, rows, cols])
    }

    /// The identity of `rows` and `cols`, with these matrices in its first rows and columns.
    fn within_identities(&self, [rows, cols]: [usize; 2]) -> Result<Self> {
        let [matrices, height, width] = self.dims()?;
        if [height, width] == [rows, cols] {
            return Ok(self.clone());
        }
        self.identities([matrices, rows, cols])?.slice_assign(crate::s![.., ..height, ..width], self)
    }

    fn transposed(&self) -> Result<Self> {
        self.transpose(-2, -1)
    }

    fn is_complex(&self) -> bool {
        self.dtype().kind() == Kind::Complex
    }

    /// `conj` and `real`, which leave real matrices where they are.
    fn conjugated(&self) -> Result<Self> {
        if self.is_complex() { self.conj() } else { Ok(self.clone()) }
    }

    fn real_part(&self) -> Result<Self> {
        if self.is_complex() { self.real() } else { Ok(self.clone()) }
    }

    /// Each part times a real `factor`. A complex product would make NaN of an infinite part's zero.
    fn times_real(&self, factor: &Self) -> Result<Self> {
        self.each_part(|part| part.mul(factor))
    }

    /// The magnitude of the larger part, which unlike `abs` is cheap and cannot overflow.
    fn larger_part(&self) -> Result<Self> {
        if self.is_complex() { self.real()?.abs()?.maximum(self.imag()?.abs()) } else { self.abs() }
    }
}
