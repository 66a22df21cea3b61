//! Python's arrays and numbers as the crate's operands. What is neither goes through the package's `_host`.

use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::type_hint_identifier;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt, PyTuple};
use wgtensor::{DType, Operand, Tensor};
use wgtensor_array::{Array, Number, Value};

use crate::arguments::Code;
use crate::array::PyArray;
use crate::device::device;
use crate::errors::{Foreign, exception};

const ARRAY_LIKE: PyStaticExpr = type_hint_identifier!("wgtensor._arguments", "ArrayLike");

fn number(given: &Bound<'_, PyAny>) -> PyResult<Option<Number>> {
    Ok(Some(if let Ok(float) = given.cast_exact::<PyFloat>() {
        Number::Float(float.value())
    } else if given.is_exact_instance_of::<PyInt>() {
        let huge =
            || given.extract().or_else(|_| PyResult::Ok(if given.gt(0)? { f64::INFINITY } else { -f64::INFINITY }));
        let int = given.extract::<i64>().map(i128::from).or_else(|_| given.extract());
        int.map(Number::Int).or_else(|_| huge().map(Number::Huge))?
    } else if let Ok(flag) = given.cast_exact::<PyBool>() {
        Number::Bool(flag.is_true())
    } else if let Ok(complex) = given.cast_exact::<PyComplex>() {
        Number::Complex(complex.real(), complex.imag())
    } else {
        return Ok(None);
    }))
}

fn plain(given: &Bound<'_, PyAny>) -> PyResult<Option<Value>> {
    match given.cast_exact::<PyArray>() {
        Ok(array) => Ok(Some(array.try_borrow()?.get()?.clone().into())),
        Err(_) => Ok(number(given)?.map(Value::Weak)),
    }
}

/// `given` as a value. It is to be assigned to elements of a `dtype`, unless that gives `None`.
pub fn assigned<'py>(
    given: &Bound<'py, PyAny>,
    dtype: impl FnOnce() -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Value> {
    static OPERAND: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if let Some(value) = plain(given)? {
        return Ok(value);
    }
    let converted = OPERAND.import(given.py(), "wgtensor._host", "operand")?.call1((given, dtype()?))?;
    if let Ok((item, Code(dtype))) = converted.extract::<(Bound<'_, PyAny>, Code)>()
        && let Some(number) = number(&item)?
    {
        return Ok(Value::Typed(number, dtype));
    }
    Ok(converted.cast_exact::<PyArray>()?.try_borrow()?.get()?.clone().into())
}

/// An array, or a number that promotes as it does in NumPy.
pub struct Given(pub Value);

impl FromPyObject<'_, '_> for Given {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = ARRAY_LIKE;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        assigned(&given, || Ok(given.py().None().into_bound(given.py()))).map(Self)
    }
}

pub fn values(given: Vec<Given>) -> Vec<Value> {
    given.into_iter().map(|each| each.0).collect()
}

/// The values that an array has now. A number has its default dtype.
pub struct Input(pub Tensor);

impl FromPyObject<'_, '_> for Input {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = ARRAY_LIKE;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match given.cast_exact::<PyArray>() {
            Ok(array) => array.try_borrow()?.get()?.tensor(),
            Err(_) => Given::extract(given)?.0.tensor(device(given.py())?),
        }
        .map(Self)
        .map_err(exception)
    }
}

pub fn tensors(given: Vec<Input>) -> Vec<Tensor> {
    given.into_iter().map(|each| each.0).collect()
}

/// An operand of the tensor crate, for which one of Python's numbers has no width.
pub struct Term(pub Operand);

impl FromPyObject<'_, '_> for Term {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = ARRAY_LIKE;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match number(&given)? {
            Some(number) => number.beside(DType::F64).map(Self).map_err(exception),
            None => Ok(Self(Input::extract(given)?.0.into())),
        }
    }
}

/// An array, with the object that its views name as their `base`.
pub struct Source<'py> {
    pub object: Bound<'py, PyArray>,
    pub array: Array,
}

impl<'py> FromPyObject<'_, 'py> for Source<'py> {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = ARRAY_LIKE;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(object) = given.cast_exact::<PyArray>() {
            return Ok(Self { array: object.try_borrow()?.get()?.clone(), object: object.to_owned() });
        }
        let array = match Given::extract(given)?.0 {
            Value::Array(array) => array,
            number => Array::result(number.tensor(device(given.py())?).map_err(exception)?),
        };
        Ok(Self { object: Bound::new(given.py(), PyArray::new(array.clone()))?, array })
    }
}

impl Source<'_> {
    /// The array or view that `op` makes of it.
    pub fn derive(&self, op: impl FnOnce(&Array) -> wgtensor::Result<Array>) -> PyResult<PyArray> {
        PyArray::derived(&self.object, op(&self.array).map_err(exception)?)
    }
}

/// An array that is written to: an `out`, which may be alone in a tuple.
pub struct Destination<'py>(pub Source<'py>);

impl<'py> FromPyObject<'_, 'py> for Destination<'py> {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("wgtensor._arguments", "Out");

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let given = match given.cast::<PyTuple>() {
            Ok(tuple) if tuple.len() == 1 => tuple.get_item(0)?,
            _ => given.to_owned(),
        };
        if !given.is_exact_instance_of::<PyArray>() {
            let kind = given.get_type().fully_qualified_name()?;
            return Err(Foreign::new_err(format!("only an array of wgtensor can be written to, not a {kind}")));
        }
        given.extract().map(Self)
    }
}

pub fn destination(out: &Option<Destination>) -> Option<Array> {
    out.as_ref().map(|out| out.0.array.clone())
}

/// The object `out`, which has been written to, or without one a new object for `result`.
pub fn delivered<'py>(
    py: Python<'py>,
    result: wgtensor::Result<Array>,
    out: Option<Destination<'py>>,
) -> PyResult<Bound<'py, PyArray>> {
    let result = result.map_err(exception)?;
    out.map_or_else(|| Bound::new(py, PyArray::new(result)), |out| Ok(out.0.object))
}

/// NumPy's `where`, which is `True` for every element.
pub struct Mask(pub Option<Array>);

impl FromPyObject<'_, '_> for Mask {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = ARRAY_LIKE;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let is_everywhere = given.is(PyBool::new(given.py(), true));
        Ok(Self(if is_everywhere { None } else { Some(given.extract::<Source>()?.array) }))
    }
}
