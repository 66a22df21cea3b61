//! A host's values, before a parameter has a say in what they mean.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, Mutex};

use wgtensor::RngState;

use super::lists;
use super::prelude::*;

/// A place in a stream of random numbers, which a draw moves on.
pub type Stream = Arc<Mutex<RngState>>;

/// What a caller gave for a parameter.
#[derive(Clone)]
pub enum Argument {
    /// The host's null.
    None,
    /// A number whose kind the host knows.
    Number(Number),
    /// A number of a host that writes 2 and 2.0 alike. It is an `f64`, but a whole one serves as an int too.
    Plain(f64),
    /// A number that promotes as an array of this dtype does.
    Typed(Number, DType),
    /// A string.
    Text(String),
    /// A dtype, of a host that has more than names for them.
    DType(DType),
    /// An array.
    Array(Array),
    /// A list.
    List(Vec<Self>),
    /// A list of plain numbers alone.
    Row(Vec<f64>),
    /// Weights in blocks.
    Quantized(Quantized),
    /// A generator's state.
    Stream(Stream),
    /// What no function takes, in the host's words.
    Other(String),
}

/// The int that a plain number is, if it is one that no neighbour rounds to.
fn whole(number: f64) -> Option<i128> {
    (number.fract() == 0.0 && number.abs() < 2_f64.powi(53)).then_some(i128::from(number as i64))
}

impl Argument {
    /// The entries of a list.
    pub(super) fn items(&self) -> Option<Cow<'_, [Self]>> {
        match self {
            Self::List(items) => Some(items.into()),
            Self::Row(numbers) => Some(numbers.iter().copied().map(Self::Plain).collect()),
            _ => None,
        }
    }

    /// A plain number is an int here if it can be.
    pub(super) fn number(&self) -> Option<Number> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Plain(number) if number == 0.0 && number.is_sign_negative() => Some(Number::Float(number)),
            Self::Plain(number) => Some(whole(number).map_or(Number::Float(number), Number::Int)),
            _ => None,
        }
    }

    pub(super) fn int(&self) -> Option<i128> {
        match *self {
            Self::Number(Number::Int(int)) => Some(int),
            Self::Plain(number) => whole(number),
            _ => None,
        }
    }

    pub(super) fn is_array_like(&self) -> bool {
        matches!(
            self,
            Self::Number(_) | Self::Plain(_) | Self::Typed(..) | Self::Array(_) | Self::List(_) | Self::Row(_)
        )
    }

    /// An array as it is, and a new one of numbers and lists. That has `dtype`, which ints have to fit.
    pub fn array(&self, device: &Device, dtype: Option<DType>) -> Result<Array> {
        match self {
            Self::Array(array) => Ok(array.clone()),
            &Self::Typed(number, own) => Value::Typed(number, own).tensor(device).map(Array::result),
            Self::List(_) | Self::Row(_) => lists::tensor(self, device, dtype).map(Array::new),
            &Self::Plain(number) => {
                Value::Weak(Number::Float(number)).assigned(device, dtype.unwrap_or(DType::F64)).map(Array::result)
            }
            &Self::Number(number) => {
                let value = Value::Weak(number);
                value.assigned(device, dtype.unwrap_or(value.dtype())).map(Array::result)
            }
            _ => Err(error!(Value, "an operand has to be an array, a number or a list of them, not {self}")),
        }
    }

    pub(super) fn tensor(&self, device: &Device) -> Result<Tensor> {
        if let Self::Array(array) = self { array.tensor() } else { self.array(device, None)?.tensor() }
    }

    /// As an operand, for which a number has no width.
    pub fn value(&self, device: &Device) -> Result<Value> {
        if let &Self::Typed(number, dtype) = self {
            return Ok(Value::Typed(number, dtype));
        }
        self.number().map_or_else(|| self.array(device, None).map(Value::Array), |number| Ok(number.into()))
    }
}

impl From<Value> for Argument {
    fn from(value: Value) -> Self {
        match value {
            Value::Array(array) => Self::Array(array),
            Value::Weak(number) => Self::Number(number),
            Value::Typed(number, dtype) => Self::Typed(number, dtype),
        }
    }
}

/// Operands that are promoted together. Plain numbers are floats unless there is something else to go by.
pub fn operands(device: &Device, given: &[Argument]) -> Result<Vec<Value>> {
    let are_floats = given.iter().all(|each| matches!(each, Argument::Plain(_)));
    let has_ints = || given.iter().any(|each| matches!(each, Argument::Array(x) if x.dtype().kind() < Kind::Float));
    let value = |each: &Argument| match *each {
        Argument::Plain(number) if are_floats => Ok(Number::Float(number).into()),
        // Ints have no -0, which is easily had by chance.
        Argument::Plain(number) if number == 0.0 && has_ints() => Ok(Number::Int(0).into()),
        _ => each.value(device),
    };
    given.iter().map(value).collect()
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.items()) {
            (_, Some(items)) => {
                f.write_str("[")?;
                for (at, item) in items.iter().take(4).enumerate() {
                    write!(f, "{}{item}", if at == 0 { "" } else { ", " })?;
                }
                f.write_str(if items.len() > 4 { ", ...]" } else { "]" })
            }
            (Self::Number(Number::Bool(flag)), _) => write!(f, "{flag}"),
            (Self::Number(Number::Int(int)), _) => write!(f, "{int}"),
            (Self::Number(number) | Self::Typed(number, _), _) => write!(f, "{:?}", number.real()),
            (Self::Plain(number), _) if number.abs() >= 1e21 => write!(f, "{number:e}"),
            (Self::Plain(number), _) => write!(f, "{number}"),
            (Self::Text(text), _) => write!(f, "{text:?}"),
            (Self::DType(dtype), _) => write!(f, "{dtype}"),
            (Self::Array(x), _) => write!(f, "an array of {} and shape {}", x.dtype(), Sizes(x.shape())),
            (Self::Quantized(_), _) => f.write_str("quantised weights"),
            (Self::Stream(_), _) => f.write_str("a generator"),
            (Self::Other(words), _) => f.write_str(words),
            _ => f.write_str("null"),
        }
    }
}
