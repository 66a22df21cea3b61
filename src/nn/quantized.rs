//! Weights in ggml's blocks.

use std::fmt;
use std::str::FromStr;

use crate::dtype::DType;
use crate::error::{Error, Result, composed, ensure, error, named};
use crate::layout::{Shape, checked_len, sizes};
use crate::op::Kinds;
use crate::plan::QuantizedProduct;
use crate::tensor::Tensor;
use crate::{Device, IntoTensor, keepdims};

/// The weights in a block, and the bytes of its scale.
const BLOCK: usize = 32;
const SCALE_BYTES: usize = 2;

/// How a block of 32 weights is stored, after its `f16` scale. These are ggml's formats of the same names.
///
/// ```
/// # use wgtensor::QuantizedFormat;
/// assert_eq!("q4_0".parse::<QuantizedFormat>()?, QuantizedFormat::Q4_0);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QuantizedFormat {
    /// An `i8` for each weight: 34 bytes a block.
    Q8_0,
    /// Four bits for each, from -8 to 7: 18 bytes a block.
    Q4_0,
}

impl QuantizedFormat {
    fn bits(self) -> usize {
        if self == Self::Q8_0 { 8 } else { 4 }
    }

    fn code_bytes(self) -> usize {
        BLOCK * self.bits() / 8
    }
}

impl fmt::Display for QuantizedFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("q{}_0", self.bits()))
    }
}

impl FromStr for QuantizedFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = [Self::Q8_0, Self::Q4_0].into_iter().find(|format| format.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| error!(Value, "{name:?} is no quantised format; there are q8_0 and q4_0"))
    }
}

/// A matrix of weights whose rows are stored in blocks of 32, each with one scale. Cloning is cheap.
///
/// [`Tensor::linear`] multiplies by it without ever storing it decoded.
///
/// ```
/// # use wgtensor::prelude::*;
/// # use wgtensor::{Quantized, QuantizedFormat};
/// # let gpu = Device::new()?;
/// let w = Quantized::new(&Tensor::full(&gpu, [3, 32], 0.5, DType::F32)?, QuantizedFormat::Q4_0)?;
/// assert_eq!(Tensor::ones(&gpu, [32], DType::F32).linear(&w).to_vec::<f32>()?, [16.0; 3]);
///
/// let copy = Quantized::from_bytes(&gpu, &w.to_bytes()?, w.shape(), w.format())?;
/// assert_eq!(copy.dequantize().to_vec::<f32>()?, [0.5; 96]);
/// assert_eq!(copy.take(&Tensor::from_slice(&gpu, &[2, 0], [2])?).shape()?, [2, 32]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone)]
pub struct Quantized {
    format: QuantizedFormat,
    /// Apart from the scales, so that each block of them is aligned.
    codes: Tensor,
    scales: Tensor,
}

impl Quantized {
    /// The matrix `weights`, rounded as ggml does from `f32`. The work is queued at once, and no gradient passes it.
    ///
    /// A scale is an `f16`, so a block decodes to infinities and NaN once a weight passes about 8e6 in `Q8_0`, or 5e5 in `Q4_0`.
    ///
    /// # Errors
    ///
    /// Unless `weights` is a real matrix whose rows are whole blocks.
    pub fn new(weights: impl IntoTensor, format: QuantizedFormat) -> Result<Self> {
        let weights = &weights.into_tensor()?;
        composed("Quantized::new", || {
            weights.admitted(Kinds::FLOAT_VALUED)?;
            let [rows, blocks] = blocks_of(weights.shape())?;
            let x = weights.stop_gradient()?.reshape([rows, blocks, BLOCK])?.converted(DType::F32)?;
            let scales = match format {
                QuantizedFormat::Q8_0 => x.abs()?.max(keepdims(2))?.div(127)?,
                QuantizedFormat::Q4_0 => x.take_along_axis(&x.abs()?.argmax(keepdims(2))?, 2)?.div(-8)?,
            };
            let steps = x.mul(scales.eq(0)?.select(0, scales.recip()))?;
            let codes = match format {
                // Halves go away from zero.
                QuantizedFormat::Q8_0 => {
                    let whole = steps.trunc()?;
                    whole.add(steps.sub(&whole)?.mul(2)?.trunc())?.converted(DType::I8)?.bitcast(DType::U8)?
                }
                QuantizedFormat::Q4_0 => {
                    let codes = steps.add(8.5)?.converted(DType::U8)?.minimum(15)?;
                    codes.narrow(2, 0, BLOCK / 2)?.bitwise_or(codes.narrow(2, BLOCK / 2, BLOCK / 2)?.shift_left(4))?
                }
            };
            let [codes, scales] = Tensor::eval_all([codes, scales.squeeze(2)?.converted(DType::F16)?])?;
            Ok(Self { format, codes, scales })
        })
    }

    /// A matrix of this `shape` from its blocks, as a GGUF file holds them.
    ///
    /// # Errors
    ///
    /// If `shape` is no matrix whose rows are whole blocks, or `bytes` do not fill them exactly or do not fit the device.
    pub fn from_bytes(device: &Device, bytes: &[u8], shape: impl Shape, format: QuantizedFormat) -> Result<Self> {
        let shape = &sizes("Quantized::from_bytes", shape)?[..];
        named("Quantized::from_bytes", || {
            let ([rows, blocks], size, given) = (blocks_of(shape)?, SCALE_BYTES + format.code_bytes(), bytes.len());
            let needed = (rows * blocks) as u64 * size as u64;
            ensure!(given as u64 == needed, Shape, "{format} {shape:?} takes {needed} bytes, but {given} were given");
            let (scales, codes): (Vec<_>, Vec<_>) = bytes.chunks(size).map(|block| block.split_at(SCALE_BYTES)).unzip();
            Ok(Self {
                format,
                codes: Tensor::uploaded(device, &codes.concat(), &[rows, blocks, format.code_bytes()], DType::U8)?,
                scales: Tensor::uploaded(device, &scales.concat(), &[rows, blocks], DType::F16)?,
            })
        })
    }

    /// The blocks, as [`from_bytes`](Self::from_bytes) takes them.
    ///
    /// # Errors
    ///
    /// If work that they depend on failed.
    #[cfg(not(target_family = "wasm"))]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        named("to_bytes", || {
            Ok(joined(
                self.format,
                &self.scales.wait_for(Tensor::collect_bytes)?,
                &self.codes.wait_for(Tensor::collect_bytes)?,
            ))
        })
    }

    /// [`to_bytes`](Self::to_bytes) without blocking, on every target.
    ///
    /// # Errors
    ///
    /// As its blocking twin.
    pub fn to_bytes_async(&self) -> impl Future<Output = Result<Vec<u8>>> + use<> {
        let (format, scales, codes) = (self.format, self.scales.to_bytes_async(), self.codes.to_bytes_async());
        async move { Ok(joined(format, &scales.await?, &codes.await?)) }
    }

    /// The rows and columns of the matrix.
    pub fn shape(&self) -> [usize; 2] {
        [self.scales.shape()[0], self.scales.shape()[1] * BLOCK]
    }

    /// The format of its blocks.
    pub fn format(&self) -> QuantizedFormat {
        self.format
    }

    /// The weights as `f32`, which holds each exactly. The result is lazy.
    ///
    /// # Errors
    ///
    /// [As any op](Tensor#errors).
    pub fn dequantize(&self) -> Result<Tensor> {
        composed("dequantize", || self.decoded(&self.codes, &self.scales))
    }

    /// The rows that `indices` name as `f32`, as in an embedding. Only those are decoded.
    ///
    /// # Errors
    ///
    /// As [`Tensor::take`].
    pub fn take(&self, indices: impl IntoTensor) -> Result<Tensor> {
        let indices = &indices.into_tensor()?;
        composed("take", || self.decoded(&self.codes.take(indices, 0)?, &self.scales.take(indices, 0)?))
    }

    fn decoded(&self, codes: &Tensor, scales: &Tensor) -> Result<Tensor> {
        let codes = codes.unsqueeze(-2)?;
        let steps = match self.format {
            QuantizedFormat::Q8_0 => codes.bitcast(DType::I8)?,
            QuantizedFormat::Q4_0 => {
                let shifts = Tensor::indices(codes.device(), 2)?.mul(4)?.unsqueeze(1)?;
                codes.shift_right(shifts)?.bitwise_and(15)?.converted(DType::I32)?.sub(8)?
            }
        };
        let weights = steps.converted(DType::F32)?.mul(scales.unsqueeze(-1)?.unsqueeze(-1))?;
        weights.reshape([&scales.shape()[..scales.rank() - 1], &self.shape()[1..]].concat())
    }

    /// The weights that `product` has as these operands.
    pub(crate) fn of(product: &QuantizedProduct, codes: &Tensor, scales: &Tensor) -> Self {
        let format = if product.bits == 8 { QuantizedFormat::Q8_0 } else { QuantizedFormat::Q4_0 };
        Self { format, codes: codes.clone(), scales: scales.clone() }
    }

    /// `x` times its transpose.
    pub(crate) fn product_with(&self, x: &Tensor) -> Result<Tensor> {
        let (dtype, [width, inner]) = (x.admitted(Kinds::FLOAT_VALUED)?, self.shape());
        let shape = [&x.shape()[..x.rank() - 1], &[width]].concat();
        if inner == 0 {
            return Tensor::filled(x.device(), &shape, 0.into(), dtype);
        }
        let product = QuantizedProduct { bits: self.format.bits(), computed_in: dtype.computed_in() };
        let [result] = x.apply(product, [&self.codes, &self.scales], [(dtype, &shape)])?;
        Ok(result)
    }
}

/// Shows the format and shape, and never touches the GPU.
impl fmt::Debug for Quantized {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Quantized({} {:?})", self.format, self.shape())
    }
}

/// The rows of a matrix, and the blocks in each.
fn blocks_of(shape: &[usize]) -> Result<[usize; 2]> {
    checked_len(shape)?;
    match *shape {
        [rows, cols] if cols.is_multiple_of(BLOCK) => Ok([rows, cols / BLOCK]),
        _ => Err(error!(Shape, "shape {shape:?} is no matrix whose rows are whole blocks of {BLOCK}")),
    }
}

fn joined(format: QuantizedFormat, scales: &[u8], codes: &[u8]) -> Vec<u8> {
    let blocks = scales.chunks(SCALE_BYTES).zip(codes.chunks(format.code_bytes()));
    blocks.flat_map(<[&[u8]; 2]>::from).collect::<Vec<_>>().concat()
}
