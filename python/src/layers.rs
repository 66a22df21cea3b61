//! The layers of neural networks. Each function is the crate's method of that name.

use pyo3::prelude::*;
use wgtensor::{Attention, Conv, CrossEntropy, Interpolate, Interpolation, Pool, Reduction, Rope, Tensor};

use crate::errors::unknown;
use crate::tensor::{Handle, one};

fn optional(handle: Option<&Handle>) -> PyResult<Option<&Tensor>> {
    handle.map(Handle::get).transpose()
}

#[pyfunction]
pub fn attention(
    queries: &Handle,
    keys: &Handle,
    values: &Handle,
    mask: Option<&Handle>,
    is_causal: bool,
    scale: Option<f64>,
) -> PyResult<Handle> {
    let options = scale.into_iter().fold(Attention::default().causal(is_causal), Attention::scale);
    one(queries.get()?.scaled_dot_product_attention(keys.get()?, values.get()?, options.mask(optional(mask)?)))
}

#[pyfunction]
pub fn rope(x: &Handle, positions: &Handle, base: f64, interleaved: bool) -> PyResult<Handle> {
    one(x.get()?.rope(positions.get()?, Rope::default().base(base).interleaved(interleaved)))
}

/// `steps` are the stride, the dilation and the output padding. Without `padding`, the size is kept.
#[pyfunction]
pub fn conv(
    name: &str,
    x: &Handle,
    weight: &Handle,
    bias: Option<&Handle>,
    steps: (Vec<i64>, Vec<i64>, Vec<i64>),
    padding: Option<Vec<i64>>,
    groups: usize,
) -> PyResult<Handle> {
    let (weight, bias) = (weight.get()?, optional(bias)?);
    let options = Conv::default().stride(steps.0).dilation(steps.1).output_padding(steps.2).groups(groups);
    let options = if let Some(padding) = padding { options.padding(padding) } else { options.same_padding() };
    by_name!(x.name(weight => impl IntoTensor, bias => Option<&Tensor>, options => Conv))
}

/// `steps` are the stride, the padding and the dilation.
#[pyfunction]
pub fn pool(
    name: &str,
    x: &Handle,
    kernel: Vec<i64>,
    steps: (Vec<i64>, Vec<i64>, Vec<i64>),
    ceil_mode: bool,
    count_include_pad: bool,
) -> PyResult<Handle> {
    let options = Pool::default().stride(steps.0).padding(steps.1).dilation(steps.2);
    let options = options.ceil_mode(ceil_mode).count_include_pad(count_include_pad);
    by_name!(x.name(kernel => impl IntList, options => Pool))
}

#[pyfunction]
pub fn adaptive_avg_pool2d(x: &Handle, size: Vec<i64>) -> PyResult<Handle> {
    one(x.get()?.adaptive_avg_pool2d(size))
}

#[pyfunction]
pub fn interpolate(
    x: &Handle,
    size: Option<Vec<i64>>,
    scale_factor: Option<Vec<f64>>,
    mode: &str,
    align_corners: bool,
    recompute_scale_factor: bool,
    antialias: bool,
) -> PyResult<Handle> {
    let mode = match mode {
        "nearest" => Interpolation::Nearest,
        "nearest-exact" => Interpolation::NearestExact,
        "linear" | "bilinear" | "trilinear" => Interpolation::Linear,
        "bicubic" => Interpolation::Cubic,
        _ => return Err(unknown(mode)),
    };
    let options = Interpolate::default().mode(mode).align_corners(align_corners).antialias(antialias);
    let options = size.into_iter().fold(options, Interpolate::size);
    let options = scale_factor.into_iter().fold(options, Interpolate::scale_factors);
    one(x.get()?.interpolate(options.recompute_scale_factor(recompute_scale_factor)))
}

#[pyfunction]
pub fn group_norm(
    x: &Handle,
    groups: usize,
    weight: Option<&Handle>,
    bias: Option<&Handle>,
    eps: f64,
) -> PyResult<Handle> {
    one(x.get()?.group_norm(groups, optional(weight)?, optional(bias)?, eps))
}

#[pyfunction]
pub fn cross_entropy(
    x: &Handle,
    target: &Handle,
    weight: Option<&Handle>,
    ignore_index: i64,
    reduction: &str,
    label_smoothing: f64,
) -> PyResult<Handle> {
    let reduction = match reduction {
        "mean" => Reduction::Mean,
        "sum" => Reduction::Sum,
        "none" => Reduction::None,
        _ => return Err(unknown(reduction)),
    };
    let options = CrossEntropy::default().ignore_index(ignore_index).reduction(reduction).weight(optional(weight)?);
    one(x.get()?.cross_entropy(target.get()?, options.label_smoothing(label_smoothing)))
}
