//! Prints tensors as NumPy prints arrays.

mod digits;
mod floats;
mod nesting;

#[cfg(not(target_family = "wasm"))]
use std::fmt;

use super::Tensor;
use crate::dtype::{DType, Kind};
use crate::error::{Result, ensure};
use crate::layout::Layout;
use floats::Style;
use nesting::{Axis, EDGE, nested, right_aligned};

/// A tensor with more elements shows only the ends of its long axes.
const SUMMARY_THRESHOLD: usize = 1000;
/// Short axes are never summarised, so a tensor with many of them could fill the host's memory with text.
const MOST_SHOWN: usize = 1 << 20;

/// Reads the values and prints them as NumPy's `str` does. It never fails: if the read does, it shows the dtype, the
/// shape and the error. On the web, where nothing may block, it shows what `Debug` does.
///
/// A float gets the fewest digits that identify it in its dtype, and in an array at most 8 decimals, or as many as
/// `{:.3}` says. A width, as in `{:8.3}`, is that of each element. Past 1000 elements only the ends of each axis are shown, and only those are read.
///
/// ```
/// # use wgtensor::{DType, Device, Tensor};
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, -2.5, 0.12345, f32::NAN], [2, 2])?;
/// assert_eq!(format!("{x:.3}"), "[[ 1.    -2.5  ]\n [ 0.123    nan]]");
/// let long = Tensor::arange(&gpu, 0..5000, DType::I32)?;
/// assert_eq!(long.to_string(), "[   0    1    2 ... 4997 4998 4999]");
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[cfg(not(target_family = "wasm"))]
impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text(f.precision(), f.width().unwrap_or(0)) {
            Ok(text) if self.rank() == 0 && f.align().is_some() => aligned(text.trim_start(), f),
            Ok(text) => f.write_str(&text),
            Err(error) => write!(f, "{self:?} <{error}>"),
        }
    }
}

/// `Formatter::pad`, but for the precision, which that would take for the length of the text.
#[cfg(not(target_family = "wasm"))]
fn aligned(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let spare = f.width().unwrap_or(0).saturating_sub(text.len());
    let before = match f.align() {
        Some(fmt::Alignment::Left) => 0,
        Some(fmt::Alignment::Center) => spare / 2,
        _ => spare,
    };
    let fill = |count: usize| f.fill().to_string().repeat(count);
    let (before, after) = (fill(before), fill(spare - before));
    write!(f, "{before}{text}{after}")
}

impl Tensor {
    #[cfg(not(target_family = "wasm"))]
    fn text(&self, precision: Option<usize>, width: usize) -> Result<String> {
        if self.is_empty() {
            return Ok("[]".into());
        }
        Ok(self.text_of(&self.shown_values()?.wait_for(Self::collect_bytes)?, precision, width))
    }

    /// What `Display` prints on native, for bindings that cannot block.
    #[cfg(feature = "unstable-binding")]
    #[doc(hidden)]
    pub fn text_async(x: &Self) -> impl Future<Output = Result<String>> + use<> {
        let (x, read) = (x.clone(), x.shown_values().map(|shown| shown.future_of(Self::collect_bytes)));
        async move { Ok(x.text_of(&read?.await?, None, 0)) }
    }

    fn shown_axes(&self) -> Vec<Axis> {
        self.shape().iter().map(|&size| Axis::new(size, self.len() > SUMMARY_THRESHOLD)).collect()
    }

    fn shown_values(&self) -> Result<Self> {
        let shown = if self.is_empty() { self.clone() } else { self.shown_part(&self.shown_axes()) };
        ensure!(shown.len() <= MOST_SHOWN, Limit, "{} values to print are past the limit of {MOST_SHOWN}", shown.len());
        shown.converted(self.dtype().computed_in())
    }

    /// `bytes` are those of its shown values.
    fn text_of(&self, bytes: &[u8], precision: Option<usize>, width: usize) -> String {
        if self.is_empty() {
            return "[]".into();
        }
        let (axes, dtype) = (self.shown_axes(), self.dtype());
        let style = Style { dtype: dtype.part(), precision, alone: axes.is_empty() };
        let words = match dtype.kind() {
            Kind::Bool => bools(bytes, style.alone),
            Kind::Int => ints(bytes, dtype),
            Kind::Float => style.reals(&float_values(bytes, style.dtype)),
            Kind::Complex => style.complexes(&float_values(bytes, style.dtype)),
        };
        nested(&Vec::from_iter(words.iter().map(|word| format!("{word:>width$}"))), &axes)
    }

    /// The shown elements as one view, in which an axis with a gap has become two: which end, and where in that end.
    fn shown_part(&self, axes: &[Axis]) -> Self {
        let split = self.layout().axes().zip(axes).flat_map(|((size, stride), axis)| {
            if axis.has_gap { [(2, (size - EDGE) as i64 * stride), (EDGE, stride)] } else { [(1, 0), (size, stride)] }
        });
        // Without its axes of size 1, a view of at most 2^31 elements is within the limit on rank.
        self.with_layout(Layout::new(split.filter(|&(size, _)| size != 1), self.layout().offset()))
    }
}

fn bools(bytes: &[u8], alone: bool) -> Vec<String> {
    let truth = if alone { "True" } else { " True" };
    bytes.iter().map(|&byte| if byte == 0 { "False" } else { truth }.into()).collect()
}

fn ints(bytes: &[u8], dtype: DType) -> Vec<String> {
    let word = |bytes: &[u8]| {
        let negative = dtype.is_signed_int() && bytes.last().is_some_and(|&top| top >= 0x80);
        bytes.iter().rfold(-i128::from(negative), |high, &byte| high << 8 | i128::from(byte)).to_string()
    };
    right_aligned(bytes.chunks_exact(dtype.size_in_bytes()).map(word).collect())
}

/// The floats in `bytes`, where a narrow `dtype` has been widened to `f32`.
fn float_values(bytes: &[u8], dtype: DType) -> Vec<f64> {
    if dtype == DType::F64 {
        bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect()
    } else {
        bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect()
    }
}
