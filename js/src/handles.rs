//! What JavaScript's objects stand for. Each has a number from 1 on, and one that was disposed has 0.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;
use wgtensor::{Pullback, Quantized};
use wgtensor_array::Array;
use wgtensor_array::namespace::Returned;

use crate::host::{Failure, Outcome};
use crate::writes;

pub enum Held {
    Array(Array),
    Quantized(Quantized),
    Pullback(Pullback),
    /// The arrays of an `eval` that has been put off.
    Evaluation(Vec<Array>),
    /// A result that has been waited for. It becomes objects in the scope that asked for it.
    Returned(Returned),
}

#[derive(Default)]
struct Table {
    entries: Vec<Option<Held>>,
    free: Vec<u32>,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

pub const DISPOSED: Failure = Failure::Own(
    "Disposed",
    "an array was disposed, by `dispose`, `using` or the end of its `scope`; to have it after that, return it or `keep` it",
);

pub fn hold(held: Held) -> u32 {
    TABLE.with_borrow_mut(|table| {
        let handle = table.free.pop().unwrap_or_else(|| {
            table.entries.push(None);
            table.entries.len() as u32
        });
        table.entries[handle as usize - 1] = Some(held);
        handle
    })
}

pub fn release(handle: u32) -> Option<Held> {
    TABLE.with_borrow_mut(|table| {
        let held = table.entries.get_mut((handle as usize).checked_sub(1)?)?.take()?;
        table.free.push(handle);
        Some(held)
    })
}

/// `pick` must not call back into JavaScript.
pub fn with_held<T>(handle: u32, pick: impl FnOnce(&mut Held) -> Option<T>) -> Outcome<T> {
    TABLE
        .with_borrow_mut(|table| pick(table.entries.get_mut((handle as usize).checked_sub(1)?)?.as_mut()?))
        .ok_or(DISPOSED)
}

fn described<T>(handle: u32, describe: impl FnOnce(&Array) -> T) -> Outcome<T> {
    with_held(handle, |held| if let Held::Array(array) = held { Some(describe(array)) } else { None })
}

pub fn array(handle: u32) -> Outcome<Array> {
    writes::settled(described(handle, Array::clone)?)
}

#[wasm_bindgen]
pub fn free(handle: u32) {
    drop(release(handle));
}

#[wasm_bindgen]
pub fn shape(handle: u32) -> Outcome<Vec<usize>> {
    with_held(handle, |held| match held {
        Held::Array(array) => Some(array.shape().into()),
        Held::Quantized(weights) => Some(weights.shape().into()),
        _ => None,
    })
}

/// Its dtype's place in `DType::ALL`.
#[wasm_bindgen]
pub fn dtype(handle: u32) -> Outcome<u32> {
    described(handle, |array| array.dtype() as u32)
}
