//! JavaScript's values as the array crate's, and back.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::{self, Float64Array, Uint8Array};
use wgtensor::binding::dtype_name;
use wgtensor::{DType, ErrorKind, Tensor};
use wgtensor_array::namespace::{Argument, Returned};
use wgtensor_array::{Array, Number};

use crate::device::device;
use crate::handles::{Held, hold, release, with_held};
use crate::host::{Outcome, promise, refusal, with_host};
use crate::writes;

/// What `classify` gives in place of a handle.
const OTHER: i32 = -1;
const LIST: i32 = -2;
const ROW: i32 = -3;
const TYPED_ARRAY: i32 = -4;

/// The most axes, and the lists that a call puts around its arguments.
const MOST_DEPTH: usize = 32 + 3;

pub fn argument(value: &JsValue) -> Outcome<Argument> {
    nested(value, 0)
}

pub fn arguments(values: &js_sys::Array) -> Outcome<Vec<Argument>> {
    (0..values.length()).map(|at| argument(&values.get(at))).collect()
}

pub fn arrays(values: &js_sys::Array) -> Outcome<Vec<Array>> {
    let device = device()?;
    arguments(values)?.iter().map(|each| Ok(each.array(&device, None)?)).collect()
}

fn nested(value: &JsValue, depth: usize) -> Outcome<Argument> {
    if value.is_null() {
        return Ok(Argument::None);
    }
    Ok(match with_host(|host| host.classify(value)) {
        OTHER => simple(value),
        LIST if depth == MOST_DEPTH => {
            return Err(refusal(ErrorKind::Limit, format_args!("a list has more than 32 axes")));
        }
        LIST => {
            let (list, mut items) = (value.unchecked_ref::<js_sys::Array>(), Vec::new());
            // What follows a bad entry is not needed to refuse that, and may be a billion holes.
            while items.len() < list.length() as usize && !matches!(items.last(), Some(Argument::Other(_))) {
                items.push(nested(&list.get(items.len() as u32), depth + 1)?);
            }
            Argument::List(items)
        }
        ROW => Argument::Row(Float64Array::new(value).to_vec()),
        TYPED_ARRAY => {
            let (name, bytes) = with_host(|host| (host.dtype_of(value), host.bytes_of(value)));
            let dtype = DType::ALL.iter().copied().find(|&dtype| dtype_name(dtype) == name).unwrap_or(DType::U8);
            Argument::Array(vector(&bytes, dtype)?)
        }
        handle => {
            let held = with_held(handle as u32, |held| match held {
                Held::Array(array) => Some(Argument::Array(array.clone())),
                Held::Quantized(weights) => Some(Argument::Quantized(weights.clone())),
                _ => None,
            })?;
            if let Argument::Array(array) = held { Argument::Array(writes::settled(array)?) } else { held }
        }
    })
}

fn simple(value: &JsValue) -> Argument {
    let int = || i128::try_from(value.clone()).ok();
    value
        .as_f64()
        .map(Argument::Plain)
        .or_else(|| value.as_bool().map(|flag| Argument::Number(Number::Bool(flag))))
        .or_else(|| value.as_string().map(Argument::Text))
        .or_else(|| value.is_bigint().then(int)?.map(|int| Argument::Number(Number::Int(int))))
        .unwrap_or_else(|| Argument::Other(with_host(|host| host.describe(value))))
}

/// The bytes in the module's memory, whose end is an error here and not an abort.
pub fn copied(bytes: &Uint8Array) -> Outcome<Vec<u8>> {
    let (mut copy, len) = (Vec::new(), bytes.length() as usize);
    let refused = |_| refusal(ErrorKind::OutOfMemory, format_args!("{len} bytes do not fit the module's memory"));
    copy.try_reserve_exact(len).map_err(refused)?;
    copy.resize(len, 0);
    bytes.copy_to(&mut copy);
    Ok(copy)
}

pub fn vector(bytes: &Uint8Array, dtype: DType) -> Outcome<Array> {
    let bytes = copied(bytes)?;
    Ok(Array::new(Tensor::from_bytes(&device()?, &bytes, bytes.len().div_ceil(dtype.size_in_bytes()), dtype)?))
}

pub fn object(array: Array) -> JsValue {
    let handle = hold(Held::Array(array));
    with_host(|host| host.array(handle))
}

/// What comes later is a promise of a handle for [`take`].
pub fn value(returned: Returned) -> JsValue {
    let record = |names: &[&str], values: Vec<Returned>, is_list| {
        let values = values.into_iter().map(value).collect();
        with_host(|host| host.record(&names.join(" "), values, is_list))
    };
    match returned {
        Returned::Nothing => JsValue::UNDEFINED,
        Returned::Array(array) | Returned::Kept(array) => object(array),
        Returned::Truth(flag) => {
            let read = flag.to_scalar_async();
            value(Returned::Later(Box::pin(async { Ok(Returned::Number(Number::Bool(read.await?))) })))
        }
        Returned::Number(Number::Bool(flag)) => flag.into(),
        Returned::Number(Number::Int(int)) => int.into(),
        Returned::Number(Number::Float(real) | Number::Huge(real) | Number::Complex(real, _)) => real.into(),
        Returned::Text(text) => text.into(),
        Returned::Quantized(weights) => {
            let handle = hold(Held::Quantized(weights));
            with_host(|host| host.quantized(handle))
        }
        Returned::List(items) => items.into_iter().map(value).collect::<js_sys::Array>().into(),
        Returned::Record(names, items) => record(names, items, true),
        Returned::Fields(fields) => {
            let (names, values): (Vec<_>, _) = fields.into_iter().unzip();
            record(&names, values, false)
        }
        Returned::Later(result) => promise(async { Ok(hold(Held::Returned(result.await?))) }).into(),
    }
}

#[wasm_bindgen]
pub fn take(handle: u32) -> JsValue {
    if let Some(Held::Returned(returned)) = release(handle) { value(returned) } else { JsValue::UNDEFINED }
}
