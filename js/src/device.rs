//! The device that new arrays are made on.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::Promise;
use wgtensor::{DType, Device, DeviceBuilder};
use wgtensor_array::Number;
use wgtensor_array::namespace::Returned;

use crate::host::{Failure, Outcome, promise};
use crate::values::value;

thread_local! {
    static DEVICE: RefCell<Option<Device>> = const { RefCell::new(None) };
}

pub fn device() -> Outcome<Device> {
    DEVICE.with_borrow(Clone::clone).ok_or(Failure::Own("Uninitialized", "call `await init()` first"))
}

fn number(number: f64) -> Returned {
    Returned::Number(Number::Float(number))
}

/// Opens one through the `navigator.gpu` of the module's realm.
#[wasm_bindgen]
pub fn open(low_power: bool, baseline: bool, pool_limit: Option<f64>, memory_limit: Option<f64>) -> Promise {
    let builder = Device::builder().default_float(DType::F64).low_power(low_power).baseline(baseline);
    let builder = pool_limit.map(|bytes| bytes as u64).into_iter().fold(builder, DeviceBuilder::pool_limit);
    let builder = memory_limit.map(|bytes| bytes as u64).into_iter().fold(builder, DeviceBuilder::memory_limit);
    promise(async {
        let device = builder.build_async().await?;
        let info = device.info();
        let described = value(Returned::Fields(vec![
            ("name", Returned::Text(info.name.clone())),
            ("is_software", Returned::Number(Number::Bool(info.is_software))),
            ("max_array_bytes", number(info.max_tensor_bytes as f64)),
        ]));
        DEVICE.set(Some(device));
        Ok(described)
    })
}

/// Its `GPUDevice`.
#[wasm_bindgen(js_name = gpuDevice)]
pub fn gpu_device() -> Outcome<JsValue> {
    Ok(device()?.wgpu_device().as_webgpu().map_or(JsValue::UNDEFINED, |device| device.clone().into()))
}

#[wasm_bindgen]
pub fn synchronize() -> Outcome<Promise> {
    let done = device()?.synchronize_async();
    Ok(promise(async { done.await.map(|()| JsValue::UNDEFINED) }))
}

#[wasm_bindgen]
pub fn stats() -> Outcome<JsValue> {
    let stats = device()?.stats();
    let fields = [
        ("dispatches", stats.dispatches),
        ("pipelines", stats.pipelines),
        ("submits", stats.submits),
        ("reads", stats.reads),
        ("bytes_allocated", stats.bytes_allocated),
        ("bytes_live", stats.bytes_live),
        ("bytes_moved", stats.bytes_moved),
    ];
    Ok(value(Returned::Fields(fields.map(|(name, count)| (name, number(count as f64))).into())))
}

/// Records the kernels that run until it is finished or freed.
#[wasm_bindgen]
pub struct Profiler(wgtensor::Profiler);

#[wasm_bindgen]
impl Profiler {
    #[wasm_bindgen(constructor)]
    pub fn start() -> Outcome<Self> {
        Ok(Self(device()?.start_profile()?))
    }

    /// The table.
    pub fn finish(self) -> Promise {
        let profile = self.0.finish_async();
        promise(async { Ok(profile.await?.to_string()) })
    }
}
