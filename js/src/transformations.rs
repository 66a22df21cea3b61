//! The crate's transformations, of JavaScript functions from a list of arrays to a list of arrays. Those get bases of their own.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::{self, Function};
use wgtensor::binding::{error, unobserved};
use wgtensor::{BatchAxes, ErrorKind, Tensor};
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

/// The tangents of the results.
#[wasm_bindgen]
pub fn jvp(function: &Function, inputs: &js_sys::Array, tangents: &js_sys::Array) -> Outcome<js_sys::Array> {
    let tangents = tensors(tangents)?;
    calling(function, inputs, |f, inputs| wgtensor::jvp(f, inputs, &tangents)).map(|(_, changes)| objects(changes))
}

/// The blocks of `jacfwd`, `hessian` or else `jacrev`.
#[wasm_bindgen]
pub fn blocks(name: &str, function: &Function, inputs: &js_sys::Array) -> Outcome<js_sys::Array> {
    let blocks = calling(function, inputs, |f, inputs| match name {
        "jacfwd" => wgtensor::jacfwd(f, inputs),
        "hessian" => wgtensor::hessian(f, inputs),
        _ => wgtensor::jacrev(f, inputs),
    });
    blocks.map(objects)
}

#[wasm_bindgen]
pub fn checkpoint(function: &Function, inputs: &js_sys::Array) -> Outcome<js_sys::Array> {
    calling(function, inputs, |f, inputs| wgtensor::checkpoint(f, inputs)).map(objects)
}

/// A list of ints and nulls. It is read when `vmap` converts it, which for the results is after the function has run.
struct Axes<'a>(&'a js_sys::Array);

impl From<Axes<'_>> for BatchAxes {
    fn from(axes: Axes) -> Self {
        Vec::from_iter(axes.0.iter().map(|axis| axis.as_f64().map(|axis| axis as i64))).into()
    }
}

/// `function` fills `out_axes`.
#[wasm_bindgen]
pub fn vmap(
    function: &Function,
    inputs: &js_sys::Array,
    in_axes: &js_sys::Array,
    out_axes: &js_sys::Array,
) -> Outcome<js_sys::Array> {
    calling(function, inputs, |f, inputs| wgtensor::vmap(f, inputs, Axes(in_axes), Axes(out_axes))).map(objects)
}
