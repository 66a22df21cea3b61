//! What the page in `site/` asks of the GPU. Input, drawing and timing are JavaScript's.

mod check;
mod mandelbrot;
mod workload;

use wasm_bindgen::prelude::*;
use wgtensor::Device;

/// A device for JavaScript to hold.
#[wasm_bindgen]
pub struct Gpu(Device);

#[wasm_bindgen]
impl Gpu {
    /// Rejects where the browser has no WebGPU.
    pub async fn request() -> Result<Gpu, JsError> {
        Ok(Self(Device::request().await?))
    }

    #[wasm_bindgen(getter)]
    pub fn name(&self) -> String {
        self.0.info().name.clone()
    }

    #[wasm_bindgen(getter, js_name = isSoftware)]
    pub fn is_software(&self) -> bool {
        self.0.info().is_software
    }
}
