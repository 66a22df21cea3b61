//! The array crate's declared functions. The package's own add what only Python has, such as `out` or a wait.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use wgtensor_array::Array;
use wgtensor_array::namespace::{Argument, Function, MODULES, Returned, Type};

use crate::array::PyArray;
use crate::declared::{Call, input_hint, output_hint};
use crate::device::device;
use crate::errors::exception;
use crate::process::wait;
use crate::random::Generator;

/// A function that takes an argument for each of its parameters, in their order.
#[pyclass(frozen, module = "wgtensor._native")]
pub struct Rule {
    function: &'static Function,
    #[pyo3(get)]
    name: &'static str,
}

/// Each rule by its module and name, as in `linalg.inv` or `.sum`.
#[pyfunction]
pub fn rules() -> BTreeMap<String, Rule> {
    let rule = |function: &'static Function| Rule { function, name: function.names().next().unwrap_or_default() };
    let each = MODULES.iter().flat_map(|(module, functions)| functions.iter().map(move |own| (module, rule(own))));
    each.map(|(module, rule)| (format!("{module}.{}", rule.name), rule)).collect()
}

#[pymethods]
impl Rule {
    /// Its type, as Python writes it.
    #[getter]
    fn hint(&self) -> String {
        let parameters = Vec::from_iter(self.function.parameters().map(input_hint));
        format!("Callable[[{}], {}]", parameters.join(", "), output_hint(&self.function.output))
    }

    #[pyo3(signature = (*_arguments))]
    fn __call__<'py>(&self, _arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let (py, mut call) = (_arguments.py(), Call::new(self.name));
        let mut arguments = Vec::with_capacity(_arguments.len());
        for (parameter, given) in self.function.parameters().zip(_arguments) {
            arguments.push(call.argument(parameter, &given)?);
        }
        let device = device(py)?;
        let returned = if let [Type::Receiver] = self.function.positional.first().map(|first| *first.of_type).as_slice()
        {
            let generator = _arguments.get_item(0)?.cast_into::<Generator>()?;
            // The turn is taken as Python allows it, so the function gets a stream of its own.
            let mut state = generator.get().lock(py);
            let stream = Arc::new(Mutex::new(*state));
            arguments[0] = Argument::Stream(stream.clone());
            let returned = self.function.call(device, &arguments);
            *state = *stream.lock().unwrap_or_else(PoisonError::into_inner);
            returned
        } else {
            self.function.call(device, &arguments)
        };
        let returned = returned.map_err(exception)?;
        call.out.take().map_or_else(|| result(py, &mut call, returned), |out| Ok(out.into_any()))
    }
}

/// An object for `array`, which may be a view of an argument, or with `is_kept` that argument.
fn object<'py>(py: Python<'py>, call: &mut Call<'py>, array: Array, is_kept: bool) -> PyResult<Bound<'py, PyAny>> {
    let mut owner = None;
    for (at, source) in call.sources.iter().enumerate() {
        let own = source.try_borrow()?;
        if is_kept && array.is_same_view(own.get()?) && array.is_writeable() == own.get()?.is_writeable() {
            // Two arguments may be the same view, and each comes back once.
            return Ok(call.sources.remove(at).into_any());
        }
        owner = owner.or(array.has_base_of(own.get()?).then_some(source));
    }
    match owner {
        Some(owner) => PyArray::derived(owner, array)?.into_bound_py_any(py),
        None => PyArray::new(array).into_bound_py_any(py),
    }
}

fn result<'py>(py: Python<'py>, call: &mut Call<'py>, returned: Returned) -> PyResult<Bound<'py, PyAny>> {
    let mut each =
        |items: Vec<Returned>| items.into_iter().map(|item| result(py, call, item)).collect::<PyResult<Vec<_>>>();
    match returned {
        Returned::Array(array) => object(py, call, array, false),
        Returned::Kept(array) => object(py, call, array, true),
        // Within `vmap` it cannot be read.
        Returned::Truth(flag) => object(py, call, Array::result(flag), false),
        Returned::List(items) => PyList::new(py, each(items)?).map(Bound::into_any),
        Returned::Record(_, items) => PyTuple::new(py, each(items)?).map(Bound::into_any),
        Returned::Fields(fields) => {
            PyTuple::new(py, each(fields.into_iter().map(|field| field.1).collect())?).map(Bound::into_any)
        }
        Returned::Later(later) => {
            let op = call.op;
            result(py, call, wait(py, move || wgtensor::binding::renamed(op, || pollster::block_on(later)))?)
        }
        // The package asks for no other kind.
        _ => Ok(py.None().into_bound(py)),
    }
}
