//! The crate's transformations, of JavaScript functions from a list of arrays to a list of arrays. Those get bases of their own.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::{self, Function};
use wgtensor::binding::{error, unobserved};
use wgtensor::{ErrorKind, Tensor};
use wgtensor_array::Array;

use crate::handles::{Held, hold, with_held};
use crate::host::{Failure, Outcome};
use crate::values::{arrays, object};

/// The user's function, as the crate takes one.
type Callback<'a> = &'a mut dyn FnMut(&[Tensor]) -> wgtensor::Result<Vec<Tensor>>;

fn tensors(given: &js_sys::Array) -> Outcome<Vec<Tensor>> {
    arrays(given)?.iter().map(|array| Ok(array.tensor()?)).collect()
}

fn objects(tensors: Vec<Tensor>) -> js_sys::Array {
    tensors.into_iter().map(Array::result).map(object).collect()
}

/// Runs `transformation`. What `function` throws passes through the crate as an error, and is thrown again.
fn calling<T>(
    function: &Function,
    given: &js_sys::Array,
    transformation: impl FnOnce(Callback, &[Tensor]) -> wgtensor::Result<T>,
) -> Outcome<T> {
    let (given, mut failure) = (arrays(given)?, None);
    let inputs = given.iter().map(Array::tensor).collect::<wgtensor::Result<Vec<_>>>()?;
    let mut callback = |inputs: &[Tensor]| {
        let alike = |(own, old): (&Tensor, &Array)| {
            if old.is_scalar() { Array::result(own.clone()) } else { Array::new(own.clone()) }
        };
        let inputs: js_sys::Array = inputs.iter().zip(&given).map(alike).map(object).collect();
        // As in JAX, a function may use an array that is also one of its arguments, and ignore that argument.
        let returned = unobserved(|| function.call1(&JsValue::UNDEFINED, &inputs)).map_err(Failure::Thrown);
        returned.and_then(|results| tensors(results.unchecked_ref())).map_err(|own| {
            failure = Some(own);
            error(ErrorKind::Value, format_args!("the function threw"))
        })
    };
    let result = transformation(&mut callback, &inputs);
    failure.map_or(result.map_err(Failure::from), Err)
}

/// The gradients of the one array that `function` lists.
#[wasm_bindgen]
pub fn grad(function: &Function, inputs: &js_sys::Array) -> Outcome<js_sys::Array> {
    calling(function, inputs, |f, inputs| wgtensor::grad(|inputs| Ok(f(inputs)?.swap_remove(0)), inputs)).map(objects)
}

/// A handle for [`pull_back`].
#[wasm_bindgen]
pub fn vjp(function: &Function, inputs: &js_sys::Array) -> Outcome<u32> {
    calling(function, inputs, |f, inputs| wgtensor::vjp(f, inputs)).map(|(_, pullback)| hold(Held::Pullback(pullback)))
}

#[wasm_bindgen(js_name = pullBack)]
pub fn pull_back(handle: u32, cotangents: &js_sys::Array) -> Outcome<js_sys::Array> {
    let pullback = with_held(handle, |held| if let Held::Pullback(own) = held { Some(own.clone()) } else { None })?;
    Ok(objects(pullback.apply(tensors(cotangents)?)?))
}
