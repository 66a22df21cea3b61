//! Calls of the array crate's functions and ufuncs, by their places in its tables.

use std::sync::{Arc, Mutex, PoisonError};

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys;
use wgtensor::binding::FileContents;
use wgtensor::{Rng, RngState};
use wgtensor_array::namespace::{Argument, Function, MODULES, Returned, operands};
use wgtensor_array::{Array, Ufunc};

use crate::device::device;
use crate::handles::{self, Held, hold, release, with_held};
use crate::host::{Failure, Outcome};
use crate::values::{argument, arguments, arrays, copied, object, value, vector};

const MISMATCH: Failure = Failure::Own("Driver", "the wasm file belongs to another release of the package");

fn function(group: usize, place: usize) -> Outcome<&'static Function> {
    MODULES.get(group).and_then(|(_, functions)| functions.get(place)).ok_or(MISMATCH)
}

pub fn ufunc(place: usize) -> Outcome<&'static Ufunc> {
    Ufunc::with_the_crates().get(place).ok_or(MISMATCH)
}

#[wasm_bindgen]
pub fn call(group: usize, place: usize, given: &js_sys::Array) -> Outcome<JsValue> {
    Ok(value(function(group, place)?.call(&device()?, &arguments(given)?)?))
}

/// A generator's state is its key's two words, and its counts of blocks and children.
fn state_of(words: &[u64]) -> Outcome<RngState> {
    let &[low, high, blocks, children] = words else { return Err(MISMATCH) };
    Ok(RngState { key: u128::from(high) << 64 | u128::from(low), blocks, children })
}

fn words_of(RngState { key, blocks, children }: RngState) -> [u64; 4] {
    [key as u64, (key >> 64) as u64, blocks, children]
}

/// A call of a generator's method, which moves `words` on.
#[wasm_bindgen]
pub fn draw(group: usize, place: usize, words: &mut [u64], given: &js_sys::Array) -> Outcome<JsValue> {
    let stream = Arc::new(Mutex::new(state_of(words)?));
    let given = [vec![Argument::Stream(stream.clone())], arguments(given)?].concat();
    let result = function(group, place)?.call(&device()?, &given)?;
    words.copy_from_slice(&words_of(*stream.lock().unwrap_or_else(PoisonError::into_inner)));
    Ok(value(result))
}

/// The state of a new generator.
#[wasm_bindgen]
pub fn spawn(words: &mut [u64]) -> Outcome<Vec<u64>> {
    let mut rng = Rng::from_state(&device()?, state_of(words)?);
    let child = rng.spawn();
    words.copy_from_slice(&words_of(rng.state()));
    Ok(words_of(child.state()).into())
}

/// A ufunc of `count` operands, without options. Each is a handle, or if that is negative the number after it.
#[wasm_bindgen]
pub fn apply(place: usize, count: usize, a: i32, plain_a: f64, b: i32, plain_b: f64) -> Outcome<JsValue> {
    let operand = |handle: i32, plain| match u32::try_from(handle) {
        Ok(handle) => handles::array(handle).map(Argument::Array),
        Err(_) => Ok(Argument::Plain(plain)),
    };
    let (device, given) = (device()?, [operand(a, plain_a)?, operand(b, plain_b)?]);
    Ok(object(ufunc(place)?.plainly(&device, &operands(&device, given.get(..count).ok_or(MISMATCH)?)?)?))
}

/// An operator such as `+=`. The handle of a scalar then stands for the new one.
#[wasm_bindgen(js_name = applyInPlace)]
pub fn apply_in_place(place: usize, handle: u32, other: &JsValue) -> Outcome<()> {
    let target = handles::array(handle)?;
    let other = operands(target.device(), &[Argument::Array(target.clone()), argument(other)?])?.swap_remove(1);
    if let Some(scalar) = ufunc(place)?.in_place(&target, other)? {
        drop(with_held(handle, |held| Some(std::mem::replace(held, Held::Array(scalar))))?);
    }
    Ok(())
}

/// A handle for [`evaluate`], which keeps the arrays until then.
#[wasm_bindgen]
pub fn evaluation(given: &js_sys::Array) -> Outcome<u32> {
    Ok(hold(Held::Evaluation(arrays(given)?)))
}

#[wasm_bindgen]
pub fn evaluate(evaluation: u32) -> Outcome<()> {
    let Some(Held::Evaluation(arrays)) = release(evaluation) else { return Err(MISMATCH) };
    Ok(Array::evaluate(arrays)?)
}

/// The array of a `.npy` file, or a list of the names and arrays in another.
#[wasm_bindgen]
pub fn load(bytes: &js_sys::Uint8Array) -> Outcome<JsValue> {
    let array = |tensor| Returned::Array(Array::new(tensor));
    Ok(value(match FileContents::from_bytes(&device()?, &copied(bytes)?)? {
        FileContents::Npy(tensor) => array(tensor),
        FileContents::Npz(named) | FileContents::Safetensors(named) => Returned::List(
            named.into_iter().map(|(name, tensor)| Returned::List(vec![Returned::Text(name), array(tensor)])).collect(),
        ),
    }))
}

/// A vector of these bytes, in the dtype of the array `like`.
#[wasm_bindgen]
pub fn upload(bytes: &js_sys::Uint8Array, like: u32) -> Outcome<JsValue> {
    Ok(object(vector(bytes, handles::array(like)?.dtype())?))
}

/// Weights of the bytes of their blocks.
#[wasm_bindgen(js_name = loadBlocks)]
pub fn load_blocks(bytes: &js_sys::Uint8Array, rows: usize, columns: usize, format: &str) -> Outcome<JsValue> {
    let weights = wgtensor::Quantized::from_bytes(&device()?, &copied(bytes)?, [rows, columns], format.parse()?)?;
    Ok(value(Returned::Quantized(weights)))
}
