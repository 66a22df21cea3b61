//! Writes through a key. Some have to wait for a count, and until then their array must not give its old values.

use std::cell::RefCell;
use std::task::{Context, Poll, Waker};

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::Promise;
use wgtensor_array::namespace::{self, Later};
use wgtensor_array::{Array, Write};

use crate::calls::ufunc;
use crate::handles;
use crate::host::{Failure, Outcome, promise};
use crate::values::argument;

thread_local! {
    static WAITING: RefCell<Vec<Array>> = RefCell::default();
}

/// The array, unless a write to its base is still waiting.
pub fn settled(array: Array) -> Outcome<Array> {
    match WAITING.with_borrow(|waiting| waiting.iter().any(|other| other.has_base_of(&array))) {
        true => {
            Err(Failure::Own("Value", "a `set` or `at` of this array has to read a count first, so await that call"))
        }
        false => Ok(array),
    }
}

fn apply(target: Array, mut write: Later<Write>) -> Outcome<Option<Promise>> {
    if let Poll::Ready(write) = write.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        write?.apply()?;
        return Ok(None);
    }
    WAITING.with_borrow_mut(|waiting| waiting.push(target.clone()));
    Ok(Some(promise(async move {
        let write = write.await;
        WAITING.with_borrow_mut(|waiting| waiting.retain(|other| !other.has_base_of(&target)));
        write?.apply().map(|()| JsValue::UNDEFINED)
    })))
}

#[wasm_bindgen]
pub fn set(handle: u32, key: &JsValue, value: &JsValue) -> Outcome<Option<Promise>> {
    let target = handles::array(handle)?;
    let write = namespace::assignment(&target, &argument(key)?, &argument(value)?)?;
    apply(target, write)
}

#[wasm_bindgen]
pub fn at(place: usize, handle: u32, key: &JsValue, value: &JsValue) -> Outcome<Option<Promise>> {
    let (ufunc, target) = (*ufunc(place)?, handles::array(handle)?);
    let value = (ufunc.arity() > 1).then(|| argument(value)).transpose()?;
    let write = namespace::at(ufunc, &target, &argument(key)?, value.as_ref())?;
    apply(target, write)
}
