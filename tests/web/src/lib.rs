//! Tests that need a browser. The `*.test.js` files call them, and take an error or a panic for a failure.

mod api;
mod conformance;
mod failures;
mod runtime;

use wasm_bindgen::prelude::*;
use wgtensor::{Device, Testing};

type Outcome<T = ()> = Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(text: &str);
}

/// The view of WebGPU from outside that `spy.js` gives.
#[wasm_bindgen(js_namespace = spy)]
extern "C" {
    #[wasm_bindgen(js_name = liveBytes)]
    fn live_bytes() -> f64;
    #[wasm_bindgen(js_name = refuseNextBuffer)]
    fn refuse_next_buffer();
    #[wasm_bindgen(js_name = refuseNextDevice)]
    fn refuse_next_device();
    #[wasm_bindgen(js_name = forgetLimit)]
    fn forget_limit(name: &str);
    #[wasm_bindgen(js_name = forgetFeature)]
    fn forget_feature(name: &str);
    #[wasm_bindgen(js_name = poseAsGpu)]
    fn pose_as_gpu();
    fn maps() -> u32;
    #[wasm_bindgen(js_name = destroyDevices)]
    fn destroy_devices();
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// A device with no optional feature and WebGPU's default limits.
async fn gpu_with(testing: Testing) -> Outcome<Device> {
    Ok(Device::builder().baseline(true).testing(testing).build_async().await?)
}

async fn gpu() -> Outcome<Device> {
    gpu_with(Testing::default()).await
}
