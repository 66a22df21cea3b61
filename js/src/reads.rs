//! Reads, each of which starts at its call.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::{Promise, Uint8Array};
use wgtensor::{DType, Tensor};

use crate::handles::{self, Held, with_held};
use crate::host::{Outcome, promise};

fn bytes(read: impl Future<Output = wgtensor::Result<Vec<u8>>> + 'static) -> Promise {
    promise(async { Ok(Uint8Array::new_from_slice(&read.await?)) })
}

/// The elements' bytes. With `widens`, those of narrow floats as `f32`.
#[wasm_bindgen]
pub fn read(handle: u32, widens: bool) -> Outcome<Promise> {
    let x = handles::array(handle)?.tensor()?;
    let is_narrow = x.dtype().is_float() && x.dtype().size_in_bytes() < 4;
    Ok(bytes(if widens && is_narrow { x.cast(DType::F32)? } else { x }.to_bytes_async()))
}

#[wasm_bindgen(js_name = readBlocks)]
pub fn read_blocks(handle: u32) -> Outcome<Promise> {
    let weights = with_held(handle, |held| if let Held::Quantized(own) = held { Some(own.clone()) } else { None })?;
    Ok(bytes(weights.to_bytes_async()))
}

#[wasm_bindgen]
pub fn text(handle: u32) -> Outcome<Promise> {
    Ok(promise(Tensor::text_async(&handles::array(handle)?.tensor()?)))
}
