//! The transform of one axis, of any length.

use smallvec::smallvec;

use crate::dtype::Scalar;
use crate::error::Result;
use crate::graph::Argument;
use crate::kernel::{Function, Step};
use crate::layout::{PerAxis, checked_len};
use crate::op::{Gives, Kinds, Op};
use crate::plan::{Fourier, share_of_turn};
use crate::{DType, Tensor};

static CHIRP_C64: Op = Op::new("chirp_C64", Kinds::INTS, Gives::Always(DType::C64));
static CHIRP_C128: Op = Op::new("chirp_C128", Kinds::INTS, Gives::Always(DType::C128));

#[derive(Clone, Copy)]
pub struct Transform {
    pub name: &'static str,
    pub axis: usize,
    /// Its points, of which the input may have fewer or more.
    pub len: usize,
    /// How many of them the result keeps.
    pub kept: usize,
    pub is_inverse: bool,
    pub scale: f64,
}

impl Transform {
    /// The transform of `x`, whose dtype is `f32`, `f64` or complex.
    pub fn of(self, x: &Tensor) -> Result<Tensor> {
        let (x, dtype) = (x.narrow(self.axis, 0, x.shape()[self.axis].min(self.len))?, x.dtype().complex());
        let with_len = |len: usize| {
            let mut shape = PerAxis::from_slice(x.shape());
            shape[self.axis] = len;
            shape
        };
        let elements = checked_len(&with_len(self.len))?;
        if x.is_empty() {
            return Tensor::zeros(&x.device, with_len(self.kept), dtype);
        }
        if !Fourier::takes(self.len) {
            return self.as_convolution(&x, dtype);
        }
        let Self { name, axis, len, is_inverse, .. } = self;
        let (scale, bytes) = (self.scale.to_bits(), dtype.bytes_for(elements));
        let routine = Fourier { name, axis, len, is_inverse, scale, dtype, bytes };
        let [result] = x.apply(routine, [], [(dtype, &with_len(self.kept))])?;
        Ok(result)
    }

    /// Bluestein's algorithm. As `2 j k` is `j² + k² - (k - j)²`, the transform is a convolution between two products
    /// with a chirp, and a convolution can be padded to a power of two.
    fn as_convolution(self, x: &Tensor, dtype: DType) -> Result<Tensor> {
        let (given, after) = (x.shape()[self.axis], vec![1; x.rank() - 1 - self.axis]);
        let along_axis = |row: &Tensor| row.with_layout(row.layout().repeat_at(1, &after));
        let padded = (given as u64 + self.kept as u64 - 1).next_power_of_two();
        let padded = checked_len(&[usize::try_from(padded).unwrap_or(usize::MAX)])?;
        let forward = Self { len: padded, kept: padded, is_inverse: false, scale: 1.0, ..self };

        let chirp = self.chirp(x, given.max(self.kept), dtype)?;
        // The lags from 0 up, then those below 0, which have wrapped to the end. No result needs any between them.
        let lags = Tensor::indices(&x.device, padded)?;
        let is_ahead = lags.lt(self.kept)?;
        let distances = is_ahead.select(&lags, lags.neg()?.add(padded))?;
        let filter = chirp.take_in_range(&distances.minimum(chirp.len() - 1)?, 0)?.conj()?;
        let filter = is_ahead.bitwise_or(distances.lt(given))?.select(filter, 0)?;
        let response = Self { axis: 0, scale: (padded as f64).recip(), ..forward }.of(&filter)?;

        let spectrum = forward.of(&x.mul(along_axis(&chirp.narrow(0, 0, given)?))?)?.mul(along_axis(&response))?;
        let convolved = Self { len: padded, is_inverse: true, ..self }.of(&spectrum)?;
        convolved.mul(along_axis(&chirp.narrow(0, 0, self.kept)?))
    }

    /// `exp(-pi i k² / len)` for each `k` below `count`, or for an inverse transform its conjugate.
    fn chirp(self, beside: &Tensor, count: usize, dtype: DType) -> Result<Tensor> {
        let step = share_of_turn(2 * self.len as u64, 128);
        let step = if self.is_inverse { step.wrapping_neg() } else { step };
        let word = |word: u64| Scalar::Int(word.into()).to(DType::U64).map(Argument::Constant);
        let indices = Argument::View(Tensor::indices(&beside.device, count)?.view);
        let arguments = smallvec![indices, word(step as u64)?, word((step >> 64) as u64)?];
        let function = Function::Op(if dtype == DType::C64 { &CHIRP_C64 } else { &CHIRP_C128 });
        let step = Step { function, computed_in: DType::U64, dtype };
        Ok(beside.with_view(beside.engine().elementwise(step, arguments, &[count])?))
    }
}
