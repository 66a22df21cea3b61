//! The layers of neural networks that take a struct of options. Each function is the crate's method of that name.

use pyo3::prelude::*;
use wgtensor::{Attention, Conv, CrossEntropy, Interpolate, Interpolation, Pool, Reduction, Rope};

use crate::array::{Output, one};
use crate::errors::unknown;
use crate::operands::{Input, optional};

#[pyfunction]
pub fn attention(
    queries: Input,
    keys: Input,
    values: Input,
    mask: Option<Input>,
    is_causal: bool,
    scale: Option<f64>,
) -> PyResult<Output> {
    let options = scale.into_iter().fold(Attention::default().causal(is_causal), Attention::scale);
    one(queries.0.scaled_dot_product_attention(&keys.0, &values.0, options.mask(optional(&mask))))
}

#[pyfunction]
pub fn rope(x: Input, positions: Input, base: f64, interleaved: bool) -> PyResult<Output> {
    one(x.0.rope(&positions.0, Rope::default().base(base).interleaved(interleaved)))
}

/// `steps` are the stride, the dilation and the output padding. Without `padding`, the size is kept.
#[pyfunction]
pub fn conv(
    name: &str,
    x: Input,
    weight: Input,
    bias: Option<Input>,
    steps: (Vec<i64>, Vec<i64>, Vec<i64>),
    padding: Option<Vec<i64>>,
    groups: usize,
) -> PyResult<Output> {
    let (weight, bias) = (&weight.0, optional(&bias));
    let options = Conv::default().stride(steps.0).dilation(steps.1).output_padding(steps.2).groups(groups);
    let options = if let Some(padding) = padding { options.padding(padding) } else { options.same_padding() };
    one(by_name!(x.0, name, (weight, bias, options): conv1d conv2d conv3d conv_transpose1d conv_transpose2d))
}

/// `steps` are the stride, the padding and the dilation.
#[pyfunction]
pub fn pool(
    name: &str,
    x: Input,
    kernel: Vec<i64>,
    steps: (Vec<i64>, Vec<i64>, Vec<i64>),
    ceil_mode: bool,
    count_include_pad: bool,
) -> PyResult<Output> {
    let options = Pool::default().stride(steps.0).padding(steps.1).dilation(steps.2);
    let options = options.ceil_mode(ceil_mode).count_include_pad(count_include_pad);
    one(by_name!(x.0, name, (kernel, options): max_pool1d max_pool2d avg_pool1d avg_pool2d))
}

#[pyfunction]
pub fn interpolate(
    x: Input,
    size: Option<Vec<i64>>,
    scale_factor: Option<Vec<f64>>,
    mode: &str,
    align_corners: bool,
    recompute_scale_factor: bool,
    antialias: bool,
) -> PyResult<Output> {
    let mode = match mode {
        "nearest" => Interpolation::Nearest,
        "nearest-exact" => Interpolation::NearestExact,
        "linear" | "bilinear" | "trilinear" => Interpolation::Linear,
        "bicubic" => Interpolation::Cubic,
        _ => return Err(unknown("interpolate", "mode", mode)),
    };
    let options = Interpolate::default().mode(mode).align_corners(align_corners).antialias(antialias);
    let options = size.into_iter().fold(options, Interpolate::size);
    let options = scale_factor.into_iter().fold(options, Interpolate::scale_factors);
    one(x.0.interpolate(options.recompute_scale_factor(recompute_scale_factor)))
}

#[pyfunction]
pub fn cross_entropy(
    x: Input,
    target: Input,
    weight: Option<Input>,
    ignore_index: i64,
    reduction: &str,
    label_smoothing: f64,
) -> PyResult<Output> {
    let reduction = match reduction {
        "mean" => Reduction::Mean,
        "sum" => Reduction::Sum,
        "none" => Reduction::None,
        _ => return Err(unknown("cross_entropy", "reduction", reduction)),
    };
    let options = CrossEntropy::default().ignore_index(ignore_index).reduction(reduction).weight(optional(&weight));
    one(x.0.cross_entropy(&target.0, options.label_smoothing(label_smoothing)))
}
