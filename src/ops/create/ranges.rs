//! Sequences with any step, and any diagonal of ones.

use crate::dtype::{Kind, Scalar};
use crate::error::{Result, composed, ensure, error};
use crate::layout::{Int, too_many_elements};
use crate::prelude::*;
use crate::tensor::Operand;
use crate::tensor::operand::Value;

/// # More ways to create
impl Tensor {
    /// NumPy's `arange`: `start`, `start + step` and so on, short of `stop`. The three are real scalars.
    ///
    /// Ints are counted exactly, and floats in `f64`. As in NumPy, the step that is taken is that between the first two
    /// values, after they are rounded to `f64`, or truncated for an int dtype.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::arange_by(&gpu, 9, 0, -4, DType::U8).to_vec::<u8>()?, [9, 5, 1]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the step is 0, the count is not finite or is past the limits, or `dtype` is an int that does not hold them all.
    #[doc(alias = "arange")]
    pub fn arange_by(
        device: &Device,
        start: impl Into<Operand>,
        stop: impl Into<Operand>,
        step: impl Into<Operand>,
        dtype: DType,
    ) -> Result<Self> {
        let given = [start.into().0?, stop.into().0?, step.into().0?];
        composed("arange_by", || {
            let [start, stop, step] = given.map(RealScalar::new);
            let (start, stop, step) = (start?, stop?, step?);
            ensure!(step.float != 0.0, Value, "the step is 0");
            let len = RealScalar::count(start, stop, step)?;
            let (first, stride) = (start.float, if len > 1 { start.float + step.float - start.float } else { 0.0 });
            let whole = match (start.int, step.int) {
                (Some(first), Some(stride)) => Some((first, stride)),
                _ if dtype.kind() != Kind::Int => None,
                _ => Some((first as i128, ((first + stride) as i128).saturating_sub(first as i128))),
            };
            let indices = Self::indices(device, len)?;
            if let Some((first, stride)) = whole {
                let last = first.saturating_add(stride.saturating_mul(len.saturating_sub(1) as i128));
                let exact = if dtype.kind() == Kind::Int { dtype } else { DType::I64 };
                let fits = Scalar::Int(first).to(exact).and(Scalar::Int(last).to(exact));
                if fits.is_ok() || len == 0 {
                    // Unsigned ints wrap, so the values come out right even where the step does not fit.
                    let unsigned = if exact.size_in_bytes() == 8 { DType::U64 } else { DType::U32 };
                    let wrapped = |int: i128| int.rem_euclid(1 << (8 * unsigned.size_in_bytes()));
                    let steps =
                        if stride == 1 { indices.cast(unsigned) } else { indices.cast(unsigned).mul(wrapped(stride)) };
                    return steps.add(wrapped(first)).cast(exact).cast(dtype);
                }
                if dtype.kind() == Kind::Int {
                    fits?;
                }
            }
            indices.cast(DType::F64).mul(stride).add(first).cast(dtype)
        })
    }

    /// A matrix with ones on the diagonal `offset`, and zeros elsewhere. The main diagonal is 0, and those above it are
    /// positive.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::shifted_eye(&gpu, 2, 3, 1, DType::I32).to_vec::<i32>()?, [0, 1, 0, 0, 0, 1]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the matrix is past the limits.
    #[doc(alias = "eye")]
    pub fn shifted_eye(device: &Device, rows: usize, columns: usize, offset: impl Int, dtype: DType) -> Result<Self> {
        composed("shifted_eye", || {
            Self::ones(device, [rows, columns], dtype)?
                .triangle(offset.widen(), |columns, diagonal| columns.eq(diagonal))
        })
    }
}

/// A real scalar, and its exact value if it is an int.
#[derive(Clone, Copy)]
struct RealScalar {
    float: f64,
    int: Option<i128>,
}

impl RealScalar {
    fn new(value: Value) -> Result<Self> {
        match value {
            Value::Scalar(Scalar::Bool(flag)) => Ok(Self { float: flag.into(), int: Some(flag.into()) }),
            Value::Scalar(Scalar::Int(int)) => Ok(Self { float: int as f64, int: Some(int) }),
            Value::Scalar(Scalar::Float(float)) => Ok(Self { float, int: None }),
            Value::Scalar(complex) => Err(error!(DType, "{complex} is no real number")),
            Value::Tensor(tensor) => Err(error!(DType, "a tensor of shape {:?} is no scalar", tensor.shape())),
        }
    }

    fn count(start: Self, stop: Self, step: Self) -> Result<usize> {
        let counting = || format!("counting from {:?} to {:?} by {:?}", start.float, stop.float, step.float);
        let is_ahead = |ordering: Option<_>| ordering == step.float.partial_cmp(&0.0);
        let count = if let (Some(start), Some(stop), Some(step)) = (start.int, stop.int, step.int) {
            if is_ahead(stop.partial_cmp(&start)) { stop.abs_diff(start).div_ceil(step.unsigned_abs()) } else { 0 }
        } else {
            let steps = (stop.float - start.float) / step.float;
            ensure!(steps.is_finite(), Value, "there is no {}", counting());
            // A step so long that the quotient vanishes still leaves the first value.
            (steps.ceil() as u128).max(is_ahead(stop.float.partial_cmp(&start.float)).into())
        };
        count.try_into().map_err(|_| too_many_elements(format_args!("{}", counting())))
    }
}
