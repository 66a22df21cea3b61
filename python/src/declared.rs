//! Python's values as the arguments of a declared function, by the types of its parameters.

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};
use wgtensor_array::namespace::{Argument, Parameter, Type};
use wgtensor_array::{Number, Value};

use crate::arguments::{Code, is_list};
use crate::array::PyArray;
use crate::linear::Blocks;
use crate::operands::{Destination, Given};

/// What a call's result may have to refer to.
pub struct Call<'py> {
    pub op: &'static str,
    /// The arrays among its arguments.
    pub sources: Vec<Bound<'py, PyArray>>,
    pub out: Option<Bound<'py, PyArray>>,
}

/// Whether `None` stands for the default, as it does for a `dtype` and an `order`.
fn takes_none(parameter: &Parameter) -> bool {
    match parameter.of_type {
        Type::DType => !parameter.default.is_empty(),
        Type::Choice(_) => parameter.name() == "order",
        _ => false,
    }
}

/// Whether `given` is plainly of this type. A list counts only with `as_list`.
fn is_of(of_type: &Type, given: &Bound<'_, PyAny>, as_list: bool) -> PyResult<bool> {
    Ok(match of_type {
        Type::Nothing => given.is_none(),
        Type::Int => given.is_instance_of::<PyInt>(),
        Type::Text | Type::Choice(_) => given.is_instance_of::<PyString>(),
        Type::Array | Type::ArrayLike => given.is_exact_instance_of::<PyArray>(),
        Type::Quantized => given.is_instance_of::<Blocks>(),
        Type::List(_) => as_list && is_list(given)?,
        Type::Either(one, other) => is_of(one, given, as_list)? || is_of(other, given, as_list)?,
        _ => false,
    })
}

/// Of two types, that which is more open gets what is plainly of neither.
fn openness(of_type: &Type) -> u8 {
    match of_type {
        Type::Nothing => 0,
        Type::Text | Type::Choice(_) | Type::Array | Type::Quantized => 1,
        Type::List(_) => 2,
        Type::Int => 3,
        Type::Either(one, other) => openness(one).max(openness(other)),
        _ => 4,
    }
}

/// The error of a conversion, with the names of the function and of the parameter that is its `subject`.
fn explained(error: PyErr, subject: &str, wanted: &str, given: &Bound<'_, PyAny>) -> PyErr {
    let py = given.py();
    if error.is_instance_of::<PyOverflowError>(py) {
        return PyValueError::new_err(format!("{subject} cannot be {given}, which is past the range of 64 bits"));
    }
    match given.get_type().name() {
        // An array says itself why it is no number.
        _ if given.is_exact_instance_of::<PyArray>() => {
            PyErr::from_type(error.get_type(py), format!("{subject}: {}", error.value(py)))
        }
        Ok(kind) if error.is_instance_of::<PyTypeError>(py) => {
            let found = if given.is_none() { "None".into() } else { format!("of the type {kind}") };
            PyTypeError::new_err(format!("{subject} cannot be {found}: it has to be {wanted}"))
        }
        _ => error,
    }
}

impl<'py> Call<'py> {
    pub fn new(op: &'static str) -> Self {
        Self { op, sources: Vec::new(), out: None }
    }

    pub fn argument(&mut self, parameter: &Parameter, given: &Bound<'py, PyAny>) -> PyResult<Argument> {
        if given.is_none() && takes_none(parameter) {
            return Ok(Argument::Text(parameter.default.trim_matches('"').into()));
        }
        self.converted(parameter, parameter.of_type, given)
    }

    fn converted(&mut self, parameter: &Parameter, of_type: &Type, given: &Bound<'py, PyAny>) -> PyResult<Argument> {
        let op = self.op;
        let refusal = |error, wanted| explained(error, &format!("{op}: `{}`", parameter.name()), wanted, given);
        Ok(match of_type {
            Type::Either(_, Type::Nothing) if given.is_none() => Argument::None,
            Type::Either(only, Type::Nothing) => self.converted(parameter, only, given)?,
            Type::Either(one, other) => {
                // Of one or several, a list is always the several.
                let is_first = is_of(one, given, !matches!(other, Type::List(_)))?
                    || !is_of(other, given, true)? && openness(one) >= openness(other);
                self.converted(parameter, if is_first { one } else { other }, given)?
            }
            Type::List(item) | Type::Rest(item) => {
                let each = given.try_iter()?.map(|entry| self.converted(parameter, item, &entry?));
                Argument::List(each.collect::<PyResult<_>>()?)
            }
            Type::ArrayLike | Type::Element => {
                let Given(value) = given.extract()?;
                if let Value::Array(array) = &value {
                    let uploaded = |_| Bound::new(given.py(), PyArray::new(array.clone()));
                    self.sources.push(given.cast_exact::<PyArray>().cloned().or_else(uploaded)?);
                }
                value.into()
            }
            Type::Array => {
                let Destination(target) = given.extract()?;
                if parameter.name() == "out" {
                    self.out = Some(target.object);
                }
                Argument::Array(target.array)
            }
            Type::Int => {
                let int: i64 = given.extract().map_err(|error| refusal(error, "an integer"))?;
                Argument::Number(Number::Int(int.into()))
            }
            Type::Float => {
                Argument::Number(Number::Float(given.extract().map_err(|error| refusal(error, "a real number"))?))
            }
            Type::Flag => Argument::Number(Number::Bool(given.is_truthy()?)),
            Type::DType => Argument::DType(given.extract::<Code>()?.0),
            Type::Quantized => Argument::Quantized(given.cast::<Blocks>()?.get().weights()?.clone()),
            Type::Text | Type::Choice(_) => {
                Argument::Text(given.extract().map_err(|error| refusal(error, "a string"))?)
            }
            _ => Argument::None,
        })
    }
}

fn hint(of_type: &Type) -> String {
    match of_type {
        Type::Either(Type::Int, Type::List(Type::Int)) => "Ints",
        Type::Either(_, Type::List(Type::Either(..))) => "Any",
        Type::Either(one, other) => return format!("{} | {}", hint(one), hint(other)),
        Type::List(item) | Type::Rest(item) => return format!("Iterable[{}]", hint(item)),
        Type::ArrayLike | Type::Element => "ArrayLike",
        Type::Array => "Out",
        Type::Int => "SupportsIndex",
        Type::Float => "float",
        Type::Text | Type::Choice(_) => "str",
        Type::DType => "DTypeLike",
        Type::Quantized => "Blocks",
        Type::Receiver => "Rng",
        Type::Nothing => "None",
        _ => "object",
    }
    .into()
}

pub fn input_hint(parameter: &Parameter) -> String {
    hint(parameter.of_type) + if takes_none(parameter) { " | None" } else { "" }
}

pub fn output_hint(of_type: &Type) -> String {
    match of_type {
        Type::Array | Type::Later(Type::Flag) => "Array".into(),
        Type::Later(result) => output_hint(result),
        Type::List(item) => format!("list[{}]", output_hint(item)),
        Type::Record(names) => format!("tuple[{}]", vec!["Array"; names.len()].join(", ")),
        Type::Fields(fields) => {
            format!("tuple[{}]", Vec::from_iter(fields.iter().map(|field| output_hint(&field.1))).join(", "))
        }
        Type::Either(one, other) if output_hint(one) == output_hint(other) => output_hint(one),
        Type::Nothing => "None".into(),
        _ => "Any".into(),
    }
}
