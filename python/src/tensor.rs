//! A tensor as Python holds it. Each method is the crate's method of that name.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use wgtensor::{DType, Pad, Tensor};

use crate::device::device;
use crate::elementwise::floor_divide;
use crate::errors::exception;
use crate::operands::{Code, Subscript, Value, axes, slices};
use crate::process::{Unforked, wait};

/// An immutable tensor.
#[pyclass(frozen, name = "Tensor", module = "wgtensor._native")]
pub struct Handle(Unforked<Tensor>);

impl Handle {
    pub fn new(tensor: Tensor) -> Self {
        Self(Unforked::new(tensor))
    }

    pub fn get(&self) -> PyResult<&Tensor> {
        self.0.get()
    }
}

pub fn tensors(handles: &[Bound<'_, Handle>]) -> PyResult<Vec<Tensor>> {
    handles.iter().map(|handle| handle.get().get().cloned()).collect()
}

pub fn one(result: wgtensor::Result<Tensor>) -> PyResult<Handle> {
    result.map(Handle::new).map_err(exception)
}

pub fn many(result: wgtensor::Result<Vec<Tensor>>) -> PyResult<Vec<Handle>> {
    Ok(result.map_err(exception)?.into_iter().map(Handle::new).collect())
}

#[pymethods]
impl Handle {
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.shape())
    }

    #[getter]
    fn code(&self) -> usize {
        let dtype = self.0.dtype();
        DType::ALL.iter().take_while(|&&other| other != dtype).count()
    }

    #[getter]
    fn rank(&self) -> usize {
        self.0.rank()
    }

    #[getter]
    fn is_traced(&self) -> bool {
        Tensor::is_being_differentiated(&self.0)
    }

    #[getter]
    fn size(&self) -> usize {
        self.0.len()
    }

    #[staticmethod]
    fn full(py: Python<'_>, shape: Vec<usize>, value: Value, dtype: Code) -> PyResult<Self> {
        one(Tensor::full(device(py)?, shape, value.0, dtype.0))
    }

    #[staticmethod]
    fn arange(py: Python<'_>, count: usize, dtype: Code) -> PyResult<Self> {
        one(Tensor::arange(device(py)?, 0..count, dtype.0))
    }

    #[staticmethod]
    fn arange_by(py: Python<'_>, start: Value, stop: Value, step: Value, dtype: Code) -> PyResult<Self> {
        one(Tensor::arange_by(device(py)?, start.0, stop.0, step.0, dtype.0))
    }

    #[staticmethod]
    fn shifted_eye(py: Python<'_>, rows: usize, columns: usize, offset: isize, dtype: Code) -> PyResult<Self> {
        one(Tensor::shifted_eye(device(py)?, rows, columns, offset, dtype.0))
    }

    #[staticmethod]
    fn linspace(py: Python<'_>, first: Value, last: Value, count: usize, dtype: Code) -> PyResult<Self> {
        one(Tensor::linspace(device(py)?, first.0, last.0, count, dtype.0))
    }

    #[staticmethod]
    fn concat(parts: Vec<Bound<'_, Self>>, axis: isize) -> PyResult<Self> {
        one(Tensor::concat(&tensors(&parts)?, axis))
    }

    #[staticmethod]
    fn stack(parts: Vec<Bound<'_, Self>>, axis: isize) -> PyResult<Self> {
        one(Tensor::stack(&tensors(&parts)?, axis))
    }

    #[staticmethod]
    fn meshgrid(coordinates: Vec<Bound<'_, Self>>) -> PyResult<Vec<Self>> {
        many(Tensor::meshgrid(&tensors(&coordinates)?))
    }

    #[staticmethod]
    fn eval_all(py: Python<'_>, wanted: Vec<Bound<'_, Self>>) -> PyResult<Vec<Self>> {
        let wanted = tensors(&wanted)?;
        Ok(wait(py, || Tensor::eval_all(wanted))?.into_iter().map(Self::new).collect())
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        let tensor = self.get()?.clone();
        wait(py, move || Ok(tensor.to_string()))
    }

    fn unary(&self, name: &str) -> PyResult<Self> {
        by_name!(self.name())
    }

    fn binary(&self, name: &str, other: Value) -> PyResult<Self> {
        if name == "floor_div" {
            return one(floor_divide(self.get()?, other.0));
        }
        by_name!(self.name(other.0 => impl Into<Operand>))
    }

    fn reduce(&self, name: &str, chosen: Option<Vec<isize>>, keepdims: bool) -> PyResult<Self> {
        by_name!(self.name(axes(chosen, keepdims) => impl Into<Axes>))
    }

    fn spread(&self, name: &str, chosen: Option<Vec<isize>>, keepdims: bool, correction: f64) -> PyResult<Self> {
        by_name!(self.name(axes(chosen, keepdims) => impl Into<Axes>, correction => impl Correction))
    }

    fn with_int(&self, name: &str, int: isize) -> PyResult<Self> {
        by_name!(self.name(int => impl Int))
    }

    fn with_ints(&self, name: &str, ints: Vec<isize>) -> PyResult<Self> {
        by_name!(self.name(ints => impl IntList))
    }

    fn with_count(&self, name: &str, count: usize, axis: isize) -> PyResult<Self> {
        by_name!(self.name(count => usize, axis => impl Int))
    }

    fn over_axes(&self, name: &str, amounts: Vec<isize>, chosen: Option<Vec<isize>>) -> PyResult<Self> {
        by_name!(self.name(amounts => impl IntList, axes(chosen, false) => impl Into<Axes>))
    }

    fn layer_norm(&self, shape: Vec<usize>, weight: Option<&Self>, bias: Option<&Self>, eps: f64) -> PyResult<Self> {
        let (weight, bias) = (weight.map(Self::get).transpose()?, bias.map(Self::get).transpose()?);
        one(self.get()?.layer_norm_with(shape, weight, bias, eps))
    }

    fn rms_norm(&self, shape: Vec<usize>, weight: Option<&Self>, eps: f64) -> PyResult<Self> {
        one(self.get()?.rms_norm_with(shape, weight.map(Self::get).transpose()?, eps))
    }

    fn softplus(&self, beta: f64, threshold: f64) -> PyResult<Self> {
        one(self.get()?.softplus_with(beta, threshold))
    }

    fn gather(&self, name: &str, indices: &Self, axis: isize) -> PyResult<Self> {
        by_name!(self.name(indices.get()? => impl IntoTensor, axis => impl Int))
    }

    fn select(&self, if_true: Value, if_false: Value) -> PyResult<Self> {
        one(self.get()?.select(if_true.0, if_false.0))
    }

    fn is_close(&self, other: Value, rtol: f64, atol: f64) -> PyResult<Self> {
        one(self.get()?.is_close(other.0, rtol, atol))
    }

    fn clamp(&self, low: Value, high: Value) -> PyResult<Self> {
        one(self.get()?.clamp(low.0, high.0))
    }

    fn bitcast(&self, dtype: Code) -> PyResult<Self> {
        one(self.get()?.bitcast(dtype.0))
    }

    fn cast(&self, dtype: Code) -> PyResult<Self> {
        one(self.get()?.cast(dtype.0))
    }

    fn matmul(&self, other: &Self) -> PyResult<Self> {
        one(self.get()?.matmul(other.get()?))
    }

    fn matmul_as(&self, other: &Self, dtype: Code) -> PyResult<Self> {
        one(self.get()?.matmul_as(other.get()?, dtype.0))
    }

    #[staticmethod]
    fn einsum(formula: &str, operands: Vec<Bound<'_, Self>>) -> PyResult<Self> {
        one(Tensor::einsum(formula, &tensors(&operands)?))
    }

    fn tensordot(&self, other: &Self, own_axes: Vec<isize>, other_axes: Vec<isize>) -> PyResult<Self> {
        one(self.get()?.tensordot(other.get()?, own_axes, other_axes))
    }

    fn vecdot(&self, other: &Self, axis: isize) -> PyResult<Self> {
        one(self.get()?.vecdot(other.get()?, axis))
    }

    fn outer(&self, other: &Self) -> PyResult<Self> {
        one(self.get()?.outer(other.get()?))
    }

    fn kron(&self, other: &Self) -> PyResult<Self> {
        one(self.get()?.kron(other.get()?))
    }

    fn trace(&self, offset: isize, rows: isize, columns: isize) -> PyResult<Self> {
        one(self.get()?.trace(offset, rows, columns))
    }

    fn broadcast_to(&self, shape: Vec<usize>) -> PyResult<Self> {
        one(self.get()?.broadcast_to(shape))
    }

    fn transpose(&self, a: isize, b: isize) -> PyResult<Self> {
        one(self.get()?.transpose(a, b))
    }

    fn moveaxis(&self, source: Vec<isize>, destination: Vec<isize>) -> PyResult<Self> {
        one(self.get()?.moveaxis(source, destination))
    }

    fn diagonal(&self, offset: isize, rows: isize, columns: isize) -> PyResult<Self> {
        one(self.get()?.diagonal(offset, rows, columns))
    }

    fn unstack(&self, axis: isize) -> PyResult<Vec<Self>> {
        many(self.get()?.unstack(axis))
    }

    fn one_hot(&self, classes: usize) -> PyResult<Self> {
        one(self.get()?.one_hot(classes))
    }

    fn slice(&self, key: Vec<Subscript>) -> PyResult<Self> {
        one(self.get()?.slice(slices(key)))
    }

    fn slice_assign(&self, key: Vec<Subscript>, value: Value) -> PyResult<Self> {
        one(self.get()?.slice_assign(slices(key), value.0))
    }

    fn pad(&self, widths: Vec<(usize, usize)>, mode: &str, constant: Value) -> PyResult<Self> {
        let mode = match mode {
            "constant" => Pad::Constant(constant.0),
            "edge" => Pad::Edge,
            "reflect" => Pad::Reflect,
            "symmetric" => Pad::Symmetric,
            "wrap" => Pad::Wrap,
            _ => {
                let known = "'constant', 'edge', 'reflect', 'symmetric' or 'wrap'";
                return Err(PyValueError::new_err(format!("pad: `mode` has to be {known}, not '{mode}'")));
            }
        };
        one(self.get()?.pad(widths, mode))
    }
}
