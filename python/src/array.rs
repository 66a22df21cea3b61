//! The class `Array`, as far as it is native. The package adds the rest of its methods.

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{IntoPyObjectExt, PyTypeInfo};
use wgtensor::Tensor;
use wgtensor_array::{Array, Number, Order, Value};

use crate::arguments::{Code, Ints, OrderOr};
use crate::device::finish;
use crate::errors::exception;
use crate::functions::full;
use crate::keys::Key;
use crate::operands::{Given, assigned};
use crate::process::Unforked;

/// An array on the GPU. Make one with `asarray`, `zeros` and the like. As in NumPy, calling the class is `empty`.
///
/// Ops are lazy: they run when values are read, or on `eval`. Slices and reshapes are views, as in NumPy.
#[pyclass(weakref, name = "Array", module = "wgtensor._native")]
pub struct PyArray {
    array: Unforked<Array>,
    /// The array that it is a view of. That is no view itself, so there are no cycles.
    owner: Option<Py<PyArray>>,
}

impl PyArray {
    pub fn new(array: Array) -> Self {
        Self { array: Unforked::new(array), owner: None }
    }

    /// `array`, which may be a view of `source`.
    pub fn derived(source: &Bound<'_, Self>, array: Array) -> PyResult<Self> {
        let own = source.try_borrow()?;
        let owner = || own.owner.as_ref().unwrap_or(source.as_unbound()).clone_ref(source.py());
        Ok(Self { owner: array.has_base_of(&own.array).then(owner), array: Unforked::new(array) })
    }

    pub fn get(&self) -> PyResult<&Array> {
        self.array.get()
    }
}

/// A tensor that goes to Python as a new array, or if it has no axes as a scalar.
pub struct Output(pub Tensor);

impl<'py> IntoPyObject<'py> for Output {
    type Target = PyArray;
    type Output = Bound<'py, PyArray>;
    type Error = PyErr;

    const OUTPUT_TYPE: PyStaticExpr = PyArray::TYPE_HINT;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Bound::new(py, PyArray::new(Array::result(self.0)))
    }
}

pub fn one(result: wgtensor::Result<Tensor>) -> PyResult<Output> {
    result.map(Output).map_err(exception)
}

pub fn many(result: wgtensor::Result<Vec<Tensor>>) -> PyResult<Vec<Output>> {
    Ok(result.map_err(exception)?.into_iter().map(Output).collect())
}

#[pymethods]
impl PyArray {
    #[new]
    #[pyo3(signature = (shape, dtype = None, *, order = OrderOr(Order::C)))]
    fn empty(py: Python<'_>, shape: Ints, dtype: Option<Code>, order: OrderOr<'C'>) -> PyResult<Self> {
        let zero = Given(Value::Weak(Number::Float(0.0)));
        full(py, "ndarray", shape, zero, dtype, order)
    }

    /// The length of each axis. Assigning to it reshapes this array, if that takes no copy.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.array.shape())
    }

    #[setter]
    fn set_shape(&mut self, shape: Ints) -> PyResult<()> {
        let reshaped = self.get()?.reshape(&shape.0, Order::C, None).map_err(exception)?;
        if !reshaped.has_base_of(&self.array) {
            return Err(PyAttributeError::new_err("this shape takes a copy, so use `reshape`"));
        }
        self.array = Unforked::new(reshaped);
        Ok(())
    }

    /// The bytes from one element to the next along each axis.
    #[getter]
    fn strides<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.array.strides())
    }

    /// The type of the elements.
    #[getter]
    fn dtype(&self) -> Code {
        Code(self.array.dtype())
    }

    /// The number of axes.
    #[getter]
    fn ndim(&self) -> usize {
        self.array.rank()
    }

    /// The number of elements.
    #[getter]
    fn size(&self) -> usize {
        self.array.size()
    }

    /// The bytes of one element.
    #[getter]
    fn itemsize(&self) -> usize {
        self.array.dtype().size_in_bytes()
    }

    /// The bytes of all elements, were they stored.
    #[getter]
    fn nbytes(&self) -> u64 {
        self.size() as u64 * self.itemsize() as u64
    }

    /// The array that this is a view of, or `None`.
    #[getter]
    fn base(&self, py: Python<'_>) -> Option<Py<Self>> {
        self.owner.as_ref().map(|owner| owner.clone_ref(py))
    }

    #[getter]
    fn _is_scalar(&self) -> bool {
        self.array.is_scalar()
    }

    #[getter]
    fn _is_traced(&self) -> PyResult<bool> {
        Ok(self.get()?.is_traced())
    }

    #[getter]
    fn _is_placeholder(&self) -> PyResult<bool> {
        Ok(self.get()?.is_placeholder())
    }

    #[getter]
    fn _is_row_major(&self) -> bool {
        self.array.is_row_major()
    }

    #[getter]
    fn _is_column_major(&self) -> bool {
        self.array.is_column_major()
    }

    #[getter]
    fn _is_writeable(&self) -> bool {
        self.array.is_writeable()
    }

    fn _set_writeable(&mut self, is_writeable: bool) -> PyResult<()> {
        let mut array = self.get()?.clone();
        array.set_writeable(is_writeable).map_err(exception)?;
        self.array = Unforked::new(array);
        Ok(())
    }

    /// Makes this object stand for the elements of `other`.
    fn _become(&mut self, other: &Self) -> PyResult<()> {
        *self = Self::new(other.get()?.clone());
        Ok(())
    }

    fn __len__(&self) -> PyResult<usize> {
        self.array.shape().first().copied().ok_or_else(|| PyTypeError::new_err("an array of shape () has no length"))
    }

    fn __getitem__(this: &Bound<'_, Self>, key: Key) -> PyResult<Self> {
        let array = this.try_borrow()?.get()?.clone();
        if let Some(rows) = array.rows(&key.0) {
            return rows.map(Self::new).map_err(exception);
        }
        Self::derived(this, finish(this.py(), array.get(key.0))?)
    }

    fn __setitem__(this: &Bound<'_, Self>, key: Key, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, array) = (this.py(), this.try_borrow()?.get()?.clone());
        let value = assigned(value, || Code(array.dtype()).into_bound_py_any(py))?;
        finish(py, array.assignment(key.0, value))?.apply().map_err(exception)
    }
}
