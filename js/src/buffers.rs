//! Copies between arrays and JavaScript's `GPUBuffer`s, and the pixels that a canvas gets that way.
//!
//! wgpu takes no buffer that it did not make. So it gets a second device, the lender, whose `createBuffer` gives the buffer
//! that `lib/realm.ts` has been lent.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::Promise;
use wgtensor::prelude::*;
use wgtensor::wgpu::{self, BufferUsages};
use wgtensor::{ErrorKind, Kind};
use wgtensor_array::Array;

use crate::handles;
use crate::host::{Failure, Outcome, promise, refusal};
use crate::values::object;

/// A copy to a texture takes rows of a multiple of 256 bytes.
const ROW_PIXELS: usize = 64;

thread_local! {
    static LENDER: RefCell<Option<wgpu::Device>> = const { RefCell::new(None) };
}

#[wasm_bindgen(js_name = openLender)]
pub async fn open_lender() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    if let Ok(adapter) = instance.request_adapter(&wgpu::RequestAdapterOptions::default()).await {
        LENDER.set(adapter.request_device(&wgpu::DeviceDescriptor::default()).await.ok().map(|(device, _)| device));
    }
}

/// The buffer that is lent now, which has this size and these flags of WebGPU's.
fn borrowed(size: f64, flags: u32) -> Outcome<wgpu::Buffer> {
    let known = [(4, BufferUsages::COPY_SRC), (8, BufferUsages::COPY_DST)];
    let usage =
        known.into_iter().filter(|(flag, _)| flags & flag != 0).fold(BufferUsages::empty(), |all, own| all | own.1);
    let descriptor = wgpu::BufferDescriptor { label: None, size: size as u64, usage, mapped_at_creation: false };
    let buffer = LENDER.with_borrow(|lender| Some(lender.as_ref()?.create_buffer(&descriptor)));
    buffer.ok_or(Failure::Own("Driver", "wgpu took no device to borrow buffers through"))
}

/// A copy of the lent buffer from `offset` on, with the shape and dtype of the array `like`.
#[wasm_bindgen(js_name = copyIn)]
pub fn copy_in(like: u32, size: f64, flags: u32, offset: f64) -> Outcome<JsValue> {
    let (like, buffer) = (handles::array(like)?, borrowed(size, flags)?);
    Ok(object(Array::new(Tensor::copy_from_buffer(like.device(), &buffer, offset as u64, like.shape(), like.dtype())?)))
}

/// Submits a copy to the lent buffer. The promise tells whether that got the right values.
#[wasm_bindgen(js_name = copyOut)]
pub fn copy_out(handle: u32, size: f64, flags: u32, offset: f64) -> Outcome<Promise> {
    let copied = handles::array(handle)?.tensor()?.copy_to_buffer_async(&borrowed(size, flags)?, offset as u64);
    Ok(promise(async { copied.await.map(|()| JsValue::UNDEFINED) }))
}

/// A channel from 0 to 255.
fn level(channel: &Tensor) -> wgtensor::Result<Tensor> {
    let scaled = match channel.dtype().kind() {
        Kind::Int => channel.clone(),
        _ => channel.cast(DType::F32).mul(255).round()?,
    };
    scaled.saturating_cast(DType::U8).cast(DType::U32)
}

/// A picture as RGBA in `u32`, with its colours times its alpha, and its rows padded for a copy to a texture.
#[wasm_bindgen]
pub fn pixels(handle: u32) -> Outcome<JsValue> {
    let x = handles::array(handle)?.tensor()?;
    let channels = match *x.shape() {
        [(1..), (1..)] => vec![x.clone()],
        [(1..), (1..), 1 | 3 | 4] => x.unstack(-1)?,
        ref shape => {
            let wanted = "a picture has a height, a width and, if it has a third axis, 1, 3 or 4 channels";
            return Err(refusal(ErrorKind::Shape, format_args!("{wanted}, not shape {shape:?}")));
        }
    };
    let levels = channels.iter().map(level).collect::<wgtensor::Result<Vec<_>>>()?;
    let packed = match &levels[..] {
        [red, green, blue, alpha] => {
            let [red, green, blue] = [red, green, blue].map(|level| level.mul_add(alpha, 127).floor_div(255));
            alpha.mul_add(256, blue).mul_add(256, green).mul_add(256, red)
        }
        [red, green, blue] => blue.mul_add(256, green).mul_add(256, red).add(0xff00_0000_u32),
        grey => grey[0].mul_add(0x01_0101, 0xff00_0000_u32),
    };
    let width = x.shape()[1];
    Ok(object(Array::new(packed.pad([(0, 0), (0, width.next_multiple_of(ROW_PIXELS) - width)], 0)?)))
}
