//! The array crate's promotion, its functions of several operands, and its writes that have no key.

use pyo3::prelude::*;
use wgtensor::binding::{error, renamed, unless};
use wgtensor::{ErrorKind, Pad, Tensor};
use wgtensor_array::{Array, Casting, Index};

use crate::arguments::{Code, Flag, Ints, Named, OrderOr, sizes};
use crate::array::{Output, PyArray, one};
use crate::device::{device, finish};
use crate::errors::{exception, unknown};
use crate::keys::index;
use crate::operands::{Destination, Given, Input, Mask, Source, Term, assigned, values};
use crate::process::wait;

/// Runs `body`, whose errors then bear the name of the package's function `op`.
fn within<T>(op: &str, body: impl FnOnce() -> wgtensor::Result<T>) -> PyResult<T> {
    renamed(op, body).map_err(exception)
}

/// The dtype that these promote to, with some of Python's numbers.
#[pyfunction]
pub fn result_type(dtypes: Vec<Code>, numbers: Vec<Given>) -> Code {
    let weak = numbers.iter().map(|number| number.0.dtype().kind()).max().unwrap_or(wgtensor::Kind::Bool);
    Code(wgtensor_array::result_type(dtypes.iter().map(|dtype| dtype.0), weak))
}

#[pyfunction]
pub fn can_cast(from_: Code, to: Code, casting: Named<Casting>) -> bool {
    casting.0.allows(from_.0, to.0)
}

fn in_one_dtype(
    py: Python<'_>,
    op: &str,
    given: Vec<Given>,
    dtype: Option<Code>,
    casting: Casting,
) -> PyResult<Vec<Tensor>> {
    let device = device(py)?;
    within(op, || wgtensor_array::alike(device, &values(given), dtype.map(|dtype| dtype.0), casting))
}

/// Copies in one dtype: that given, or else the one that the operands promote to as arrays.
#[pyfunction]
#[pyo3(signature = (op, operands, dtype = None, casting = Named(Casting::Unsafe)))]
pub fn alike(
    py: Python<'_>,
    op: &str,
    operands: Vec<Given>,
    dtype: Option<Code>,
    casting: Named<Casting>,
) -> PyResult<Vec<Output>> {
    Ok(in_one_dtype(py, op, operands, dtype, casting.0)?.into_iter().map(Output).collect())
}

/// `concat`, or with `is_new_axis` `stack`.
#[pyfunction]
pub fn join(
    py: Python<'_>,
    parts: Vec<Given>,
    axis: isize,
    is_new_axis: bool,
    dtype: Option<Code>,
    casting: Named<Casting>,
) -> PyResult<Output> {
    let parts = in_one_dtype(py, if is_new_axis { "stack" } else { "concat" }, parts, dtype, casting.0)?;
    one(if is_new_axis { Tensor::stack(&parts, axis) } else { Tensor::concat(&parts, axis) })
}

#[pyfunction]
pub fn einsum(
    py: Python<'_>,
    formula: &str,
    operands: Vec<Given>,
    dtype: Option<Code>,
    casting: Named<Casting>,
) -> PyResult<Output> {
    one(Tensor::einsum(formula, &in_one_dtype(py, "einsum", operands, dtype, casting.0)?))
}

#[pyfunction]
pub fn select(condition: Input, if_true: Given, if_false: Given) -> PyResult<PyArray> {
    wgtensor_array::select(&condition.0, &if_true.0, &if_false.0).map(Array::new).map(PyArray::new).map_err(exception)
}

#[pyfunction]
pub fn clip(py: Python<'_>, x: Given, low: Option<Given>, high: Option<Given>) -> PyResult<Output> {
    one(wgtensor_array::clip(device(py)?, &x.0, low.map(|low| low.0), high.map(|high| high.0)))
}

#[pyfunction]
pub fn is_close(py: Python<'_>, a: Given, b: Given, rtol: Given, atol: Given, equal_nan: Flag) -> PyResult<Output> {
    one(wgtensor_array::is_close(device(py)?, &[a.0, b.0, rtol.0, atol.0], equal_nan.0))
}

#[pyfunction]
pub fn matmul(a: Input, b: Input, dtype: Option<Code>, casting: Named<Casting>) -> PyResult<Output> {
    one(wgtensor_array::matmul(a.0, b.0, dtype.map(|dtype| dtype.0), casting.0))
}

/// An array, never a scalar, with `value` broadcast to `shape`.
#[pyfunction]
pub fn full(
    py: Python<'_>,
    op: &str,
    shape: Ints,
    value: Given,
    dtype: Option<Code>,
    order: OrderOr<'C'>,
) -> PyResult<PyArray> {
    let (device, shape) = (device(py)?, sizes(op, shape)?);
    within(op, || wgtensor_array::full(device, &shape, &value.0, dtype.map(|dtype| dtype.0), order.0)).map(PyArray::new)
}

/// A scalar or a new array in `dtype`. One of Python's numbers has to fit that.
#[pyfunction]
pub fn element(py: Python<'_>, op: &str, value: &Bound<'_, PyAny>, dtype: Code) -> PyResult<Output> {
    let (device, value) = (device(py)?, assigned(value, || dtype.into_pyobject(py))?);
    let is_weak = value.strong_dtype().is_none();
    within(op, || if is_weak { value.assigned(device, dtype.0) } else { value.cast(device, dtype.0)?.contiguous() })
        .map(Output)
}

/// `value` is the mode's constant, end value or number of entries.
#[pyfunction]
pub fn pad(x: Input, widths: Vec<(usize, usize)>, mode: &str, value: &Bound<'_, PyAny>) -> PyResult<Output> {
    let mode = match mode {
        "constant" | "empty" => Pad::Constant(value.extract::<Given>()?.0.assigned(x.0.device(), x.0.dtype()).into()),
        "edge" => Pad::Edge,
        "reflect" => Pad::Reflect,
        "symmetric" => Pad::Symmetric,
        "wrap" => Pad::Wrap,
        "odd reflect" => Pad::OddReflect,
        "odd symmetric" => Pad::OddSymmetric,
        "linear_ramp" => Pad::LinearRamp(value.extract::<Term>()?.0),
        "maximum" => Pad::Maximum(value.extract()?),
        "minimum" => Pad::Minimum(value.extract()?),
        "mean" => Pad::Mean(value.extract()?),
        "median" => Pad::Median(value.extract()?),
        _ => return Err(unknown("pad", "mode", mode)),
    };
    one(x.0.pad(widths, mode))
}

/// Writes the `result` of the package's function `op` to its `out`, and gives that.
#[pyfunction]
pub fn store<'py>(
    op: &str,
    result: Source,
    out: Destination<'py>,
    casting: Named<Casting>,
) -> PyResult<Bound<'py, PyArray>> {
    out.0.array.store(op, &result.array, casting.0).map(|()| out.0.object).map_err(exception)
}

/// The same values, unless the bool `fails` is true: then reading them is an error with this `message`.
#[pyfunction]
pub fn spoilt_if(x: Input, fails: Input, message: String) -> PyResult<Output> {
    one(unless(&x.0, &fails.0, "vmap", move |_| error(ErrorKind::Value, format_args!("{message}"))))
}

#[pyfunction]
pub fn copy_to(target: Destination, source: Given, mask: Mask, casting: Named<Casting>) -> PyResult<()> {
    target.0.array.copy_from(&source.0, mask.0.as_ref(), casting.0).map_err(exception)
}

#[pyfunction]
pub fn put_along_axis<'py>(
    x: Destination,
    indices: &Bound<'py, PyAny>,
    values: &Bound<'py, PyAny>,
    axis: isize,
) -> PyResult<()> {
    let (py, x) = (values.py(), x.0.array);
    let key = Index::along_axis(&x, index(indices)?, axis).map_err(exception)?;
    let values = assigned(values, || Code(x.dtype()).into_pyobject(py))?;
    finish(py, x.assignment(key, values))?.apply().map_err(exception)
}

/// Plans the arrays together and queues their work.
#[pyfunction]
pub fn evaluate(py: Python<'_>, arrays: Vec<Source>) -> PyResult<()> {
    let arrays = arrays.into_iter().map(|each| each.array).collect();
    wait(py, || Array::evaluate(arrays))
}
