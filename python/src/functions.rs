//! The array crate's promotion, its functions of several operands, and its writes that have no key.

use pyo3::prelude::*;
use wgtensor::ErrorKind;
use wgtensor::binding::{error, renamed, unless};
use wgtensor_array::namespace::{self, Outside};
use wgtensor_array::{Array, Casting, Index};

use crate::arguments::{Code, Ints, Named, OrderOr, sizes};
use crate::array::{Output, PyArray, many, one};
use crate::device::{device, finish};
use crate::errors::exception;
use crate::keys::index;
use crate::operands::{Destination, Given, Input, Source, assigned, values};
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

/// Whether `dtype` is of the kind with this name, if there is one.
#[pyfunction]
pub fn is_of_kind(dtype: Code, kind: &str) -> Option<bool> {
    namespace::is_of_kind(dtype.0, kind)
}

#[pyfunction]
pub fn int_range(dtype: Code) -> (i128, i128) {
    wgtensor_array::int_range(dtype.0)
}

#[pyfunction]
pub fn broadcast_shapes(shapes: Vec<Vec<usize>>) -> PyResult<Vec<usize>> {
    within("broadcast_shapes", || namespace::common_shape(&shapes))
}

/// Indices into `size` entries, wrapped round or clipped if `mode` says so.
#[pyfunction]
pub fn brought_within(op: &str, indices: Input, size: usize, mode: &str) -> PyResult<Output> {
    within(op, || mode.parse::<Outside>()?.applied(indices.0, size)).map(Output)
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
    let (device, dtype) = (device(py)?, dtype.map(|dtype| dtype.0));
    many(renamed(op, || wgtensor_array::alike(device, &values(operands), dtype, casting.0)))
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
