//! Views and copies of one array.

use pyo3::prelude::*;
use wgtensor_array::{Array, Casting};

use crate::arguments::{Code, Flag, Ints, Named, OrderOr, sizes};
use crate::array::PyArray;
use crate::operands::Source;

/// The methods of the array crate's `Array` that give a view or a copy.
#[pyclass(frozen, name = "views", module = "wgtensor._native")]
pub struct Views;

#[pymethods]
impl Views {
    /// An array as it is, and one of anything else that an op takes.
    #[staticmethod]
    fn operand(x: Source<'_>) -> Bound<'_, PyArray> {
        x.object
    }

    #[staticmethod]
    fn as_array(x: Source) -> PyResult<PyArray> {
        x.derive(Array::as_array)
    }

    #[staticmethod]
    fn converted(x: Source, dtype: Option<Code>, order: OrderOr<'K'>, casting: Named<Casting>) -> PyResult<PyArray> {
        x.derive(|x| x.converted(dtype.map_or(x.dtype(), |dtype| dtype.0), order.0, casting.0))
    }

    #[staticmethod]
    fn reshape(x: Source, shape: Ints, order: OrderOr<'C'>, copy: Option<bool>) -> PyResult<PyArray> {
        x.derive(|x| x.reshape(&shape.0, order.0, copy))
    }

    #[staticmethod]
    fn ravel(x: Source, order: OrderOr<'C'>, copy: bool) -> PyResult<PyArray> {
        x.derive(|x| x.ravel(order.0, copy))
    }

    #[staticmethod]
    fn transposed(x: Source) -> PyResult<PyArray> {
        x.derive(Array::transposed)
    }

    #[staticmethod]
    fn real(x: Source) -> PyResult<PyArray> {
        x.derive(Array::real)
    }

    #[staticmethod]
    fn imag(x: Source) -> PyResult<PyArray> {
        x.derive(Array::imag)
    }

    #[staticmethod]
    fn view(x: Source, dtype: Code) -> PyResult<PyArray> {
        x.derive(|x| x.view(dtype.0))
    }

    #[staticmethod]
    fn as_strided(x: Source, shape: Ints, strides: Vec<i64>, writeable: Flag) -> PyResult<PyArray> {
        let shape = sizes("as_strided", shape)?;
        x.derive(|x| x.as_strided(&shape, &strides).map(|view| if writeable.0 { view } else { view.read_only() }))
    }

    #[staticmethod]
    fn shares_memory(a: Source, b: Source, exactly: bool) -> bool {
        if exactly { a.array.shares_memory(&b.array) } else { a.array.may_share_memory(&b.array) }
    }
}
