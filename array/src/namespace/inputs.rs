//! The types that a parameter can have.

use std::fmt;

use wgtensor::Axes;
use wgtensor::binding::dtype_name;

use super::prelude::*;
use super::{Stream, lists};

/// The type of a parameter or a result, for a binding to put in its host's terms.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    /// An array, a number, or nested lists of those.
    ArrayLike,
    /// An array itself.
    Array,
    /// An int that counts or names something.
    Int,
    /// A real number.
    Float,
    /// A number as an element of some dtype.
    Element,
    /// A bool.
    Flag,
    /// A string.
    Text,
    /// The name of a dtype.
    DType,
    /// One part of a key, or a list of them.
    Key,
    /// Weights in blocks.
    Quantized,
    /// What a method is called on.
    Receiver,
    /// No value.
    Nothing,
    /// One of these strings.
    Choice(&'static [&'static str]),
    /// A list.
    List(&'static Self),
    /// All further arguments.
    Rest(&'static Self),
    /// One of two. For a result, the first is what the defaults give.
    Either(&'static Self, &'static Self),
    /// Arrays that have both an order and names.
    Record(&'static [&'static str]),
    /// Values by name.
    Fields(&'static [(&'static str, Self)]),
    /// A result that has to be waited for.
    Later(&'static Self),
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Choice(names) => return write!(f, "one of \"{}\"", names.join("\", \"")),
            Self::List(item) => return write!(f, "a list, each entry {item}"),
            Self::Rest(item) => return write!(f, "each {item}"),
            Self::Either(one, Self::List(_)) => return write!(f, "{one} or a list of them"),
            Self::Either(one, Self::Nothing) => return one.fmt(f),
            Self::Either(one, other) => return write!(f, "{one}, or {other}"),
            Self::ArrayLike => "an array, a number or a list",
            Self::Array => "an array",
            Self::Int => "an int",
            Self::Float | Self::Element => "a number",
            Self::Flag => "true or false",
            Self::Text => "a string",
            Self::DType => "the name of a dtype",
            Self::Nothing => "null",
            _ => "something else",
        })
    }
}

pub trait Input: Sized {
    const TYPE: Type;

    /// `None` if the argument is of another type.
    fn convert(given: &Argument, device: &Device) -> Result<Option<Self>>;
}

macro_rules! inputs {
    ($($type:ty: $described:expr, |$given:pat_param, $device:pat_param| $body:expr;)*) => {$(
        impl $crate::namespace::Input for $type {
            const TYPE: $crate::namespace::Type = $described;

            fn convert($given: &Argument, $device: &Device) -> Result<Option<Self>> {
                $body
            }
        }
    )*};
}

/// Makes a type a parameter that is given as one of some strings.
macro_rules! choices {
    ($($type:ty { $($name:literal => $value:expr),+ $(,)? })*) => {inputs! {$(
        $type: $crate::namespace::Type::Choice(&[$($name),+]), |given, _| Ok(match given {
            $(Argument::Text(text) if text == $name => Some($value),)+
            _ => None,
        });
    )*}};
}

/// An array that is written to.
pub struct Destination(pub Array);

/// Indices or counts, in whose lists whole numbers are ints.
pub struct Whole(pub Value);

/// NumPy's `where`, which is nothing if it is true for every element.
pub struct Mask(pub Option<Array>);

/// Operands that are joined or chained.
pub enum Arrays {
    List(Vec<Argument>),
    /// The entries of one array, which has some. It stays whole, since a part for each would be as many copies.
    Block(Array),
}

/// All further arguments.
pub struct Rest<T>(pub Vec<T>);

pub enum Either<A, B> {
    First(A),
    Second(B),
}

/// Some axes, or with `None` all.
pub type Axis = Option<Vec<isize>>;

pub fn axes(chosen: Axis, keeps: bool) -> Axes {
    let axes = chosen.map_or_else(|| Axes::from(..), Axes::from);
    if keeps { keepdims(axes) } else { axes }
}

impl Arrays {
    /// For each, the array that it makes alone.
    pub fn arrays(&self, device: &Device) -> Result<Vec<Array>> {
        match self {
            Self::List(items) => items.iter().map(|each| each.array(device, None)).collect(),
            Self::Block(block) => super::joining::unstack(device, block.clone(), 0),
        }
    }

    pub fn tensors(&self, device: &Device) -> Result<Vec<Tensor>> {
        match self {
            Self::List(items) => items.iter().map(|each| each.tensor(device)).collect(),
            Self::Block(_) => self.arrays(device)?.iter().map(Array::tensor).collect(),
        }
    }
}

fn narrowed<T: TryFrom<i128>>(given: &Argument) -> Result<Option<T>> {
    let refusal = |int| match int {
        ..0 if T::try_from(-1).is_err() => error!(Value, "a size or a count cannot be {int}"),
        _ => error!(TooLarge, "{int} is too far from 0 for a size, a count or an axis"),
    };
    given.int().map(|int| T::try_from(int).map_err(|_| refusal(int))).transpose()
}

fn parsed<T: std::str::FromStr<Err = wgtensor::Error>>(given: &Argument) -> Result<Option<T>> {
    if let Argument::Text(text) = given { text.parse().map(Some) } else { Ok(None) }
}

fn dtype(name: &str) -> Result<DType> {
    DType::ALL.iter().copied().find(|&dtype| dtype_name(dtype) == name).ok_or_else(|| {
        let names = Vec::from_iter(DType::ALL.iter().copied().map(dtype_name));
        error!(DType, "there is no dtype {name:?}; the dtypes are {}", names.join(", "))
    })
}

inputs! {
    Argument: Type::ArrayLike, |given, _| Ok(given.is_array_like().then(|| given.clone()));
    Array: Type::ArrayLike, |given, device| given.is_array_like().then(|| given.array(device, None)).transpose();
    Tensor: Type::ArrayLike, |given, device| given.is_array_like().then(|| given.tensor(device)).transpose();
    Value: Type::ArrayLike, |given, device| given.is_array_like().then(|| given.value(device)).transpose();
    Operand: Type::ArrayLike, |given, device| Value::convert(given, device)?.map(|own| own.plain(device)).transpose();
    Whole: Type::ArrayLike, |given, device| match given {
        Argument::List(_) | Argument::Row(_) => Ok(Some(Self(lists::ints(given, device)?.0.into()))),
        _ => Ok(given.int().map(|int| Number::Int(int).into()).or(Value::convert(given, device)?).map(Self)),
    };
    Destination: Type::Array, |given, _| Ok(if let Argument::Array(x) = given { Some(Self(x.clone())) } else { None });
    Mask: Type::ArrayLike, |given, device| match given {
        Argument::Number(Number::Bool(true)) => Ok(Some(Self(None))),
        _ => Ok(Array::convert(given, device)?.map(|mask| Self(Some(mask)))),
    };
    Arrays: Type::Either(&Type::Array, &Type::List(&Type::ArrayLike)), |given, _| match given {
        Argument::Array(x) if x.rank() == 0 => Err(error!(DType, "{given} has no entries")),
        Argument::Array(x) if x.shape()[0] == 0 => Ok(Some(Self::List(Vec::new()))),
        Argument::Array(x) => Ok(Some(Self::Block(x.clone()))),
        _ => Ok(given.items().map(|items| Self::List(items.into_owned()))),
    };
    Number: Type::Element, |given, _| Ok(given.int().map(Number::Int).or(given.number()));
    isize: Type::Int, |given, _| narrowed(given);
    usize: Type::Int, |given, _| narrowed(given);
    i64: Type::Int, |given, _| narrowed(given);
    f64: Type::Float, |given, _| Ok(given.number().map(Number::real));
    bool: Type::Flag, |given, _| Ok(if let Argument::Number(Number::Bool(flag)) = given { Some(*flag) } else { None });
    String: Type::Text, |given, _| Ok(if let Argument::Text(text) = given { Some(text.clone()) } else { None });
    DType: Type::DType, |given, _| match given {
        Argument::DType(dtype) => Ok(Some(*dtype)),
        Argument::Text(name) => dtype(name).map(Some),
        _ => Ok(None),
    };
    Casting: Type::Choice(&["no", "equiv", "safe", "same_kind", "unsafe"]), |given, _| parsed(given);
    Order: Type::Choice(&["C", "F", "A", "K"]), |given, _| parsed(given);
    ConvolveMode: Type::Choice(&["full", "same", "valid"]), |given, _| parsed(given);
    QuantizedFormat: Type::Choice(&["q8_0", "q4_0"]), |given, _| parsed(given);
    super::Outside: Type::Choice(&["raise", "wrap", "clip"]), |given, _| parsed(given);
    QuantileMethod: Type::Text, |given, _| parsed(given);
    Quantized: Type::Quantized, |given, _| Ok(if let Argument::Quantized(w) = given { Some(w.clone()) } else { None });
    Stream: Type::Receiver, |given, _| Ok(if let Argument::Stream(own) = given { Some(own.clone()) } else { None });
    Ufunc: Type::Receiver, |given, _| {
        Ok(narrowed(given)?.and_then(|at: usize| Self::with_the_crates().get(at).copied()))
    };
}

impl<T: Input> Input for Option<T> {
    const TYPE: Type = Type::Either(&T::TYPE, &Type::Nothing);

    fn convert(given: &Argument, device: &Device) -> Result<Option<Self>> {
        if let Argument::None = given { Ok(Some(None)) } else { Ok(T::convert(given, device)?.map(Some)) }
    }
}

/// One, or a list of any number.
impl<T: Input> Input for Vec<T> {
    const TYPE: Type = Type::Either(&T::TYPE, &Type::List(&T::TYPE));

    fn convert(given: &Argument, device: &Device) -> Result<Option<Self>> {
        let items = given.items().unwrap_or(std::slice::from_ref(given).into());
        let mut all = Self::new();
        for item in items.iter() {
            let Some(item) = T::convert(item, device)? else { return Ok(None) };
            all.push(item);
        }
        Ok(Some(all))
    }
}

impl<T: Input> Input for Rest<T> {
    const TYPE: Type = Type::Rest(&T::TYPE);

    fn convert(given: &Argument, device: &Device) -> Result<Option<Self>> {
        Ok(Vec::convert(given, device)?.map(Self))
    }
}

impl<A: Input, B: Input> Input for Either<A, B> {
    const TYPE: Type = Type::Either(&A::TYPE, &B::TYPE);

    fn convert(given: &Argument, device: &Device) -> Result<Option<Self>> {
        match A::convert(given, device)? {
            Some(first) => Ok(Some(Self::First(first))),
            None => Ok(B::convert(given, device)?.map(Self::Second)),
        }
    }
}
