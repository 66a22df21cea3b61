//! The types that a result can have.

use std::pin::Pin;

use wgtensor::binding::WasmNotSend;
use wgtensor::binding::dtype_name;

use super::Type;
use super::prelude::*;

/// A result that waits for the device. It has taken its operands' values already.
pub type Later<T> = Pin<Box<dyn Pending<T>>>;

/// A future that another thread can wait for, where there are threads.
pub trait Pending<T>: Future<Output = Result<T>> + WasmNotSend {}

impl<T, F: Future<Output = Result<T>> + WasmNotSend> Pending<T> for F {}

pub fn later<T>(result: impl Pending<T> + 'static) -> Result<Later<T>> {
    Ok(Box::pin(result))
}

/// An array that is an argument itself, where that was as asked for already.
pub struct Kept(pub Array);

/// One bool on the device.
pub struct Truth(pub Tensor);

/// What a function gives.
pub enum Returned {
    /// No value.
    Nothing,
    /// An array.
    Array(Array),
    /// An array, for which a host gives an argument's own object if that is the same view.
    Kept(Array),
    /// One bool on the device, for the host to read.
    Truth(Tensor),
    /// A number on the host.
    Number(Number),
    /// A string.
    Text(String),
    /// Weights in blocks.
    Quantized(Quantized),
    /// A list.
    List(Vec<Self>),
    /// A list whose entries have names too.
    Record(&'static [&'static str], Vec<Self>),
    /// Values by name.
    Fields(Vec<(&'static str, Self)>),
    /// One that has to be waited for.
    Later(Later<Self>),
}

pub trait Output {
    const TYPE: Type;

    fn returned(self) -> Returned;
}

macro_rules! outputs {
    ($($type:ty: $described:expr, |$own:pat_param| $body:expr;)*) => {$(
        impl $crate::namespace::Output for $type {
            const TYPE: $crate::namespace::Type = $described;

            fn returned(self) -> $crate::namespace::Returned {
                let $own = self;
                $body
            }
        }
    )*};
}

/// Declares results of several tensors, which are made of a tuple by `of`.
macro_rules! records {
    ($($name:ident($($field:ident),+);)*) => {$(
        pub struct $name([Tensor; Self::NAMES.len()]);

        impl $name {
            const NAMES: &[&str] = &[$(stringify!($field)),+];

            fn of(parts: impl Into<[Tensor; Self::NAMES.len()]>) -> Self {
                Self(parts.into())
            }
        }

        outputs! {
            $name: $crate::namespace::Type::Record($name::NAMES), |record| {
                let parts = record.0.into_iter().map($crate::namespace::Output::returned).collect();
                $crate::namespace::Returned::Record($name::NAMES, parts)
            };
        }
    )*};
}

outputs! {
    (): Type::Nothing, |()| Returned::Nothing;
    Array: Type::Array, |array| Returned::Array(array);
    Tensor: Type::Array, |tensor| Returned::Array(Array::result(tensor));
    Kept: Type::Array, |kept| Returned::Kept(kept.0);
    Truth: Type::Later(&Type::Flag), |truth| Returned::Truth(truth.0);
    bool: Type::Flag, |flag| Returned::Number(Number::Bool(flag));
    usize: Type::Int, |count| Returned::Number(Number::Float(count as f64));
    i64: Type::Int, |count| Returned::Number(Number::Float(count as f64));
    String: Type::Text, |text| Returned::Text(text);
    DType: Type::DType, |dtype| Returned::Text(dtype_name(dtype).into());
    Quantized: Type::Quantized, |weights| Returned::Quantized(weights);
}

impl<T: Output> Output for Vec<T> {
    const TYPE: Type = Type::List(&T::TYPE);

    fn returned(self) -> Returned {
        Returned::List(self.into_iter().map(T::returned).collect())
    }
}

impl<A: Output, B: Output> Output for Either<A, B> {
    const TYPE: Type = Type::Either(&A::TYPE, &B::TYPE);

    fn returned(self) -> Returned {
        match self {
            Self::First(first) => first.returned(),
            Self::Second(second) => second.returned(),
        }
    }
}

impl<T: Output + 'static> Output for Later<T> {
    const TYPE: Type = Type::Later(&T::TYPE);

    fn returned(self) -> Returned {
        Returned::Later(Box::pin(async { self.await.map(T::returned) }))
    }
}
