//! Convolutions.

use crate::IntoTensor;
use crate::error::{Result, composed, ensure, error};
use crate::layout::{IntList, PerAxis, checked_len};
use crate::op::Kinds;
use crate::plan::{ConvAxis, Convolution};
use crate::prelude::*;

/// No setting, and no padded axis, is longer than this, so that kernels can count in 32 bits.
pub(crate) const LONGEST: usize = i32::MAX as usize;
/// From this many positions in an image on, filters of one tap are a plain matrix product that fills its tiles.
const WIDE_IMAGE: usize = 128;

/// The options of [`Tensor::conv2d`] and its kin. A list has one number for each spatial axis, or one for all.
///
/// ```
/// let options = wgtensor::Conv::default().stride(2).padding([1, 0]).groups(4);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conv {
    stride: PerAxis<i128>,
    /// `None` keeps the size.
    padding: Option<PerAxis<i128>>,
    output_padding: PerAxis<i128>,
    dilation: PerAxis<i128>,
    groups: usize,
}

impl Default for Conv {
    fn default() -> Self {
        let all = |value| PerAxis::from_elem(value, 1);
        Self { stride: all(1), padding: Some(all(0)), output_padding: all(0), dilation: all(1), groups: 1 }
    }
}

impl Conv {
    /// The step from one window to the next: 1 by default.
    #[must_use]
    pub fn stride(self, stride: impl IntList) -> Self {
        Self { stride: stride.widen_all(), ..self }
    }

    /// The zeros at each end of an axis: none by default. A transposed convolution drops that many results there.
    #[must_use]
    pub fn padding(self, padding: impl IntList) -> Self {
        Self { padding: Some(padding.widen_all()), ..self }
    }

    /// As much padding as keeps the size, with an odd zero at the end. It needs a stride of 1, and no transposition.
    #[must_use]
    pub fn same_padding(self) -> Self {
        Self { padding: None, ..self }
    }

    /// The results that a transposed convolution adds at the end of an axis: fewer than the stride or the dilation.
    #[must_use]
    pub fn output_padding(self, output_padding: impl IntList) -> Self {
        Self { output_padding: output_padding.widen_all(), ..self }
    }

    /// The step from one tap of a window to the next: 1 by default.
    #[must_use]
    pub fn dilation(self, dilation: impl IntList) -> Self {
        Self { dilation: dilation.widen_all(), ..self }
    }

    /// Splits the channels and the filters into groups, each of which sees only its own: 1 by default.
    #[must_use]
    pub fn groups(self, groups: usize) -> Self {
        Self { groups, ..self }
    }

    /// The settings of each axis, and the number of its results.
    fn axes(&self, sizes: &[usize], taps: &[usize], is_transposed: bool) -> Result<(PerAxis<ConvAxis>, Vec<usize>)> {
        let list = |what, given, least| for_each_axis(what, given, sizes.len(), least);
        let (strides, dilations) = (list("stride", &self.stride, 1)?, list("dilation", &self.dilation, 1)?);
        let paddings = self.padding.as_deref().map(|given| list("padding", given, 0)).transpose()?;
        let extras = list("output padding", &self.output_padding, 0)?;
        let axis = |axis: usize| {
            let [size, stride, dilation, extra] = [sizes, &strides, &dilations, &extras].map(|list| list[axis] as i128);
            let window = dilation * (taps[axis] as i128 - 1) + 1;
            let can_keep_size = stride == 1 && !is_transposed;
            ensure!(
                paddings.is_some() || can_keep_size,
                Value,
                "same padding needs a stride of 1 and no transposition"
            );
            let both_ends = paddings.as_ref().map_or(window - 1, |paddings| 2 * paddings[axis] as i128);
            let (longest, results) = if is_transposed {
                let fits = extra < stride.max(dilation);
                ensure!(fits, Value, "output padding {extra} is below neither stride {stride} nor dilation {dilation}");
                let whole = (size - 1) * stride + window + extra;
                ensure!(whole > both_ends && size > 0, Shape, "padding and a size of {size} leave no results");
                (whole, whole - both_ends)
            } else {
                ensure!(extra == 0, Value, "only a transposed convolution has output padding, such as {extra}");
                let padded = size + both_ends;
                ensure!(window <= padded, Shape, "a window of {window} is larger than the padded size of {padded}");
                (padded, (padded - window) / stride + 1)
            };
            ensure!(longest <= LONGEST as i128, Limit, "a padded size of {longest} is past the limit of {LONGEST}");
            let padding = (both_ends / 2) as usize;
            Ok((ConvAxis { stride: strides[axis], dilation: dilations[axis], padding }, results as usize))
        };
        (0..sizes.len()).map(axis).collect()
    }
}

/// The setting called `what` for each of so many axes, where one number may stand for all.
pub(crate) fn for_each_axis(what: &str, given: &[i128], axes: usize, least: usize) -> Result<PerAxis<usize>> {
    let fits = given.len() == 1 || given.len() == axes;
    ensure!(fits, Value, "{what} {given:?} is neither one number nor one for each of {axes} spatial axes");
    let is_in_range = given.iter().all(|value| (least as i128..=LONGEST as i128).contains(value));
    ensure!(is_in_range, Value, "{what} {given:?} is not within {least}..={LONGEST}");
    Ok(given.iter().cycle().take(axes).map(|&value| value as usize).collect())
}

/// # Convolutions
///
/// As in PyTorch, these are cross-correlations. The tensor is `[images, channels, spatial..]`, with or without its first
/// axis, in any layout. `weight` is `[filters, channels / groups, taps..]`, or for a transposed convolution
/// `[channels, filters / groups, taps..]`, and `bias` is `[filters]`.
///
/// They are float-valued, in the promoted dtype of the tensor and `weight`, and have the bound of
/// [`matmul`](Self::matmul). Narrow floats are summed in `f32` and rounded once, after the bias. Elementwise ops on the
/// result run in the same kernel.
impl Tensor {
    /// A convolution along the last axis.
    #[doc = example!([1, 2, 3] in [1, 3], "conv1d(&x.unsqueeze(0)?, None, Conv::default().padding(1))", f32: [8.0, 14.0, 8.0])]
    /// # Errors
    ///
    /// If an operand is complex, the shapes and groups do not fit, a window is larger than the padded input, or an
    /// option is out of range.
    pub fn conv1d(&self, weight: impl IntoTensor, bias: Option<&Self>, options: Conv) -> Result<Self> {
        let weight = &weight.into_tensor()?;
        self.convolved("conv1d", 1, false, (weight, bias), &options)
    }

    /// A convolution along the last two axes.
    #[doc = example!([1, 2, 3, 4] in [1, 1, 2, 2], "conv2d(&x, None, Conv::default().same_padding())", f32: [30.0, 14.0, 11.0, 4.0])]
    /// # Errors
    ///
    /// As [`conv1d`](Self::conv1d).
    pub fn conv2d(&self, weight: impl IntoTensor, bias: Option<&Self>, options: Conv) -> Result<Self> {
        let weight = &weight.into_tensor()?;
        self.convolved("conv2d", 2, false, (weight, bias), &options)
    }

    /// A convolution along the last three axes.
    #[doc = example!([1, 2, 3, 4] in [1, 1, 2, 1, 2], "conv3d(&x, None, Conv::default())", f32: [30.0])]
    /// # Errors
    ///
    /// As [`conv1d`](Self::conv1d).
    pub fn conv3d(&self, weight: impl IntoTensor, bias: Option<&Self>, options: Conv) -> Result<Self> {
        let weight = &weight.into_tensor()?;
        self.convolved("conv3d", 3, false, (weight, bias), &options)
    }

    /// The adjoint of [`conv1d`](Self::conv1d): each element adds its multiple of the filters to a window of the result.
    #[doc = example!([1, 2] in [1, 1, 2], "conv_transpose1d(&x, None, Conv::default().stride(3))", f32: [1.0, 2.0, 0.0, 2.0, 4.0])]
    /// # Errors
    ///
    /// If an operand is complex, the shapes and groups do not fit, the padding leaves no results, or an option is out of
    /// range.
    pub fn conv_transpose1d(&self, weight: impl IntoTensor, bias: Option<&Self>, options: Conv) -> Result<Self> {
        let weight = &weight.into_tensor()?;
        self.convolved("conv_transpose1d", 1, true, (weight, bias), &options)
    }

    /// The adjoint of [`conv2d`](Self::conv2d).
    #[doc = example!([1, 2] in [1, 1, 2, 1], "conv_transpose2d(&x, None, Conv::default())", f32: [1.0, 4.0, 4.0])]
    /// # Errors
    ///
    /// As [`conv_transpose1d`](Self::conv_transpose1d).
    pub fn conv_transpose2d(&self, weight: impl IntoTensor, bias: Option<&Self>, options: Conv) -> Result<Self> {
        let weight = &weight.into_tensor()?;
        self.convolved("conv_transpose2d", 2, true, (weight, bias), &options)
    }

    fn convolved(
        &self,
        name: &'static str,
        spatial: usize,
        is_transposed: bool,
        (weight, bias): (&Self, Option<&Self>),
        options: &Conv,
    ) -> Result<Self> {
        composed(name, || {
            bias.into_iter().chain([weight]).try_for_each(|other| self.device.check_same(&other.device))?;
            let dtype =
                Kinds::FLOAT_VALUED.admit(self.dtype().promote(weight.dtype())?, self.device.default_float())?;
            let (input, weights) =
                self.beside(dtype).in_groups(weight.beside(dtype), spatial, is_transposed, options.groups)?;
            let (axes, sizes) = options.axes(&input.shape()[3..], &weights.shape()[3..], is_transposed)?;
            let filters = options.groups.saturating_mul(weights.shape()[1]);
            let shape = [&self.shape()[..self.rank() - spatial - 1], &[filters], &sizes].concat();
            let grouped = [&input.shape()[..2], &weights.shape()[1..2], &sizes].concat();

            let summed_in = dtype.computed_in();
            let gives = if bias.is_some() { summed_in } else { dtype };
            let is_pointwise = weights.shape()[3..].iter().all(|&taps| taps == 1)
                && axes.iter().all(|axis| (axis.stride, axis.padding) == (1, 0))
                && input.shape()[3..] == sizes[..];
            let sums = if checked_len(&shape)? == 0 || input.is_empty() {
                Self::filled(&self.device, &shape, 0.into(), gives)?
            } else if is_pointwise && sizes.iter().product::<usize>() >= WIDE_IMAGE {
                let [weights, input] = [weights.flatten(2, -1), input.flatten(3, -1)].map(|each| each.cast(dtype));
                weights.matmul_as(&input?, gives)?
            } else {
                let convolution = Convolution { name, axes, is_transposed, dtype: summed_in };
                let [sums] = input.apply(convolution, [&weights], [(gives, &grouped)])?;
                sums
            };
            let sums = sums.reshape(shape)?;
            let Some(bias) = bias else { return Ok(sums) };
            ensure!(
                bias.shape() == [filters],
                Shape,
                "a bias of shape {:?} is not for {filters} filters",
                bias.shape()
            );
            sums.add(bias.with_layout(bias.layout().repeat_at(1, &sizes)).converted(summed_in)).cast(dtype)
        })
    }

    /// This tensor as `[images, groups, channels, spatial..]`, and `weight` as `[groups, filters, channels, taps..]`.
    fn in_groups(&self, weight: &Self, spatial: usize, is_transposed: bool, groups: usize) -> Result<(Self, Self)> {
        let (shape, given, rank) = (self.shape(), weight.shape(), spatial + 2);
        let refusal = |why: String| error!(Shape, "shape {shape:?} and a weight of shape {given:?} do not fit: {why}");
        ensure!((1..=LONGEST).contains(&groups), Value, "there cannot be {groups} groups");
        let input = if self.rank() + 1 == rank { self.with_new_axis(0)? } else { self.clone() };
        if input.rank() != rank || weight.rank() != rank {
            return Err(refusal(format!("both need rank {rank}, or the first rank {}", rank - 1)));
        }
        if !given[0].is_multiple_of(groups) || given[2..].contains(&0) {
            return Err(refusal(format!("the weight needs taps, and a first size that {groups} groups divide")));
        }
        let weights = weight.reshape([&[groups, given[0] / groups], &given[1..]].concat())?;
        let weights = if is_transposed { weights.transpose(1, 2)? } else { weights };
        let (images, channels) = (input.shape()[0], weights.shape()[2]);
        if channels.checked_mul(groups) != Some(input.shape()[1]) {
            return Err(refusal(format!("{} channels are not {groups} groups of {channels}", input.shape()[1])));
        }
        Ok((input.reshape([&[images, groups, channels], &input.shape()[2..]].concat())?, weights))
    }
}
