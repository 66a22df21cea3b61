//! The axes that a reduction runs over.

use std::ops::RangeFull;

use super::{IntList, PerAxis};
use crate::error::{Result, ensure};

/// A choice of axes: `..` for all, one axis, a list such as `[0, 2]`, or any of these inside [`keepdims`].
/// Negative axes count from the end.
///
/// ```
/// # use wgtensor::{DType, Device, Tensor};
/// # let gpu = Device::new()?;
/// let x = Tensor::ones(&gpu, [2, 3, 4], DType::F32)?;
/// assert_eq!(x.sum(..)?.rank(), 0);
/// assert_eq!(x.sum(-1)?.shape(), [2, 3]);
/// assert_eq!(x.sum([0, 2])?.shape(), [3]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Axes {
    /// `None` is all of them.
    chosen: Option<PerAxis<i128>>,
    pub(crate) keepdims: bool,
}

/// Makes a reduction leave `axes` in its result with size 1, so that the result broadcasts against the input.
///
/// ```
/// # use wgtensor::{Device, Tensor, keepdims};
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, 3.0, 10.0, 30.0], [2, 2])?;
/// let centred = (&x - x.mean(keepdims(-1)))?;
/// assert_eq!(centred.to_vec::<f32>()?, [-1.0, 1.0, -10.0, 10.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub fn keepdims(axes: impl Into<Axes>) -> Axes {
    Axes { keepdims: true, ..axes.into() }
}

impl From<RangeFull> for Axes {
    fn from(_: RangeFull) -> Self {
        Self { chosen: None, keepdims: false }
    }
}

impl<T: IntList> From<T> for Axes {
    fn from(axes: T) -> Self {
        Self { chosen: Some(axes.widen_all()), keepdims: false }
    }
}

impl Axes {
    pub(crate) fn is_all(&self) -> bool {
        self.chosen.is_none()
    }

    /// `resolve`, for an op that is no reduction.
    pub(crate) fn resolve_plain(&self, shape: &[usize]) -> Result<PerAxis<usize>> {
        ensure!(!self.keepdims, Value, "`keepdims` is for reductions only");
        self.resolve(shape)
    }

    /// `resolve_plain`, for an op that can be done along one axis twice.
    pub(crate) fn resolve_with_repeats(&self, shape: &[usize]) -> Result<PerAxis<usize>> {
        match &self.chosen {
            Some(axes) if !self.keepdims => axes.iter().map(|&axis| resolve_axis(axis, shape.len(), shape)).collect(),
            _ => self.resolve_plain(shape),
        }
    }

    /// The chosen axes of `shape` in the order given, each at most once.
    pub(crate) fn resolve(&self, shape: &[usize]) -> Result<PerAxis<usize>> {
        let Some(chosen) = &self.chosen else { return Ok((0..shape.len()).collect()) };
        let mut axes = PerAxis::new();
        for &axis in chosen {
            let axis = resolve_axis(axis, shape.len(), shape)?;
            ensure!(!axes.contains(&axis), Shape, "axes {:?} name axis {axis} of shape {shape:?} twice", &chosen[..]);
            axes.push(axis);
        }
        Ok(axes)
    }
}

/// `axis` as a position among `positions`, which is the rank of `shape`, or one more where an axis is added.
pub(crate) fn resolve_axis(axis: i128, positions: usize, shape: &[usize]) -> Result<usize> {
    let positions = positions as i128;
    ensure!((-positions..positions).contains(&axis), Axis, "axis {axis} is out of range for shape {shape:?}");
    Ok(axis.rem_euclid(positions) as usize)
}
