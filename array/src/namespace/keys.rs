//! Keys for a host that has no slices of its own, and the other members of an array.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::prelude::*;
use super::{Input, Returned, Type, lists};
use crate::{Index, Write};

pub struct Key(Vec<Index>);

pub struct Flags([bool; 3]);

inputs! {
    Key: Type::Key, |given, device| {
        let mut parts = Vec::new();
        extend(&mut parts, given, device)?;
        Ok(Some(Self(parts)))
    };
}

const FLAGS: [(&str, Type); 3] =
    [("c_contiguous", Type::Flag), ("f_contiguous", Type::Flag), ("writeable", Type::Flag)];

outputs! {
    Flags: Type::Fields(&FLAGS), |flags| {
        Returned::Fields(FLAGS.iter().zip(flags.0).map(|(field, flag)| (field.0, flag.returned())).collect())
    };
}

/// An int past `isize` is as far out of range as the last one within it.
fn saturated(int: i128) -> isize {
    int.clamp(isize::MIN as i128, isize::MAX as i128) as isize
}

/// One part of what Python has between square brackets.
fn parsed(part: &str) -> Option<Index> {
    let int = |text: &str| text.trim().parse().ok().map(saturated);
    let bound = |text: &str| if text.trim().is_empty() { Some(None) } else { int(text).map(Some) };
    Some(match Vec::from_iter(part.trim().split(':'))[..] {
        ["..."] => Index::Ellipsis,
        ["None" | "null" | "newaxis"] => Index::NewAxis,
        [index] => Index::Int(int(index)?),
        [start, stop] => Index::Range(Slice::new(bound(start)?, bound(stop)?, 1)),
        [start, stop, step] => Index::Range(Slice::new(bound(start)?, bound(stop)?, bound(step)?.unwrap_or(1))),
        _ => return None,
    })
}

/// Whether a list that holds this has to be a list of parts, as what `nonzero` gives is.
fn is_no_index(item: &Argument) -> bool {
    matches!(item, Argument::Text(_) | Argument::None) || matches!(item, Argument::Array(x) if x.rank() > 0)
}

fn extend(parts: &mut Vec<Index>, given: &Argument, device: &Device) -> Result<()> {
    match given {
        Argument::Text(text) => {
            for part in text.split(',') {
                let refusal =
                    || error!(Index, "{:?} in the key {text:?} is no int, slice, `...` or `None`", part.trim());
                parts.push(parsed(part).ok_or_else(refusal)?);
            }
        }
        Argument::None => parts.push(Index::NewAxis),
        Argument::Array(array) => parts.push(Index::Array(array.clone())),
        Argument::Number(Number::Bool(_)) => parts.push(Index::Array(given.array(device, None)?)),
        Argument::List(items) if items.iter().any(is_no_index) => {
            items.iter().try_for_each(|item| extend(parts, item, device))?;
        }
        Argument::List(_) | Argument::Row(_) => parts.push(match lists::ints(given, device)? {
            (ints, Some((least, greatest))) => Index::Bounded(Array::new(ints), least, greatest),
            (other, None) => Index::Array(Array::new(other)),
        }),
        _ => {
            let refusal = || error!(Index, "a key holds ints, strings of slices, null, lists and arrays, not {given}");
            parts.push(Index::Int(saturated(given.int().ok_or_else(refusal)?)));
        }
    }
    Ok(())
}

fn joined(given: Rest<Key>) -> Vec<Index> {
    given.0.into_iter().flat_map(|key| key.0).collect()
}

fn key_of(device: &Device, given: &Argument) -> Result<Vec<Index>> {
    Ok(Rest::convert(given, device)?.map(joined).unwrap_or_default())
}

fn assigned(x: &Array, value: &Argument) -> Result<Value> {
    value.number().map_or_else(|| value.array(x.device(), Some(x.dtype())).map(Value::from), |number| Ok(number.into()))
}

/// The result of a call that has nothing to wait for.
pub fn at_once<T>(call: impl Future<Output = Result<T>>) -> Result<T> {
    match pin!(call).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => Err(error!(Value, "it would have to wait for the device")),
    }
}

/// `x[key] = value`, where `key` is a list of parts.
pub fn assignment(x: &Array, key: &Argument, value: &Argument) -> Result<Later<Write>> {
    later(x.clone().assignment(key_of(x.device(), key)?, assigned(x, value)?))
}

/// A ufunc's `at`, for the same.
pub fn at(ufunc: Ufunc, x: &Array, key: &Argument, value: Option<&Argument>) -> Result<Later<Write>> {
    // A list has no dtype of its own to go by, as a number has none.
    let listed =
        |value: &Argument| if x.dtype().kind() < Kind::Float { Whole::convert(value, x.device()) } else { Ok(None) };
    let value = value.map(|value| listed(value)?.map_or_else(|| value.value(x.device()), |whole| Ok(whole.0)));
    later(ufunc.at(x.clone(), key_of(x.device(), key)?, value.transpose()?))
}

/// Writes `values` to the places that `take_along_axis` would read.
pub(super) fn put_along_axis(x: Array, indices: &Argument, values: &Argument, axis: isize) -> Result<()> {
    let mut parts = Vec::new();
    extend(&mut parts, indices, x.device())?;
    let (Some(indices), true) = (parts.pop(), parts.is_empty()) else {
        return Err(error!(Index, "the indices have to be an array of ints"));
    };
    let (key, values) = (Index::along_axis(&x, indices, axis)?, assigned(&x, values)?);
    at_once(x.assignment(key, values))?.apply()
}

functions! { device;
    /// What a key names. With a mask, whose count has to be read, it comes later.
    fn get(x: Array, key: Rest<Key>) -> Either<Array, Later<Array>> {
        let mut key = joined(key);
        let scalar = |part: &Index| matches!(part, Index::Array(index) if index.is_scalar());
        if key.iter().any(|part| matches!(part, Index::Array(mask) if mask.dtype() == DType::Bool)) {
            return later(x.get(key)).map(Either::Second);
        }
        let is_basic = |part: &Index| scalar(part) || !matches!(part, Index::Array(_) | Index::Bounded(..));
        let is_element = key.len() == x.rank() && key.iter().all(|part| scalar(part) || matches!(part, Index::Int(_)));
        if is_element || !key.iter().any(scalar) || !key.iter().all(is_basic) {
            return at_once(x.get(key)).map(Either::First);
        }
        // NumPy gives a view, whose place would have to be read. A write to a copy must not pass for one to that.
        for part in &mut key {
            if let Index::Array(index) = part {
                *index = index.as_array()?;
            }
        }
        Ok(Either::First(at_once(x.get(key))?.read_only()))
    }

    /// The same bytes as `dtype`. If that has another size, so does the last axis.
    fn view(x: Array, dtype: Option<DType> = null) -> Array {
        x.view(dtype.unwrap_or(x.dtype()))
    }

    /// A copy of the elements along one axis.
    fn flatten(x: Array, order: Order = "C") -> Array {
        x.ravel(order, true)
    }

    /// The same values, as a constant for every gradient that is being taken.
    fn stop_gradient(x: Tensor) -> Tensor {
        x.stop_gradient()
    }

    /// The bytes from one element to the next along each axis.
    fn strides(x: Array) -> Vec<i64> {
        Ok(x.strides())
    }

    /// How the elements lie, and whether they can be written to.
    fn flags(x: Array) -> Flags {
        Ok(Flags([x.is_row_major(), x.is_column_major(), x.is_writeable()]))
    }

    /// Writes the result of a call to its `out`.
    fn store(out: Destination, result: Array) -> () {
        out.0.store("out", &result, Casting::SameKind)
    }
}
