//! Finds a browser's adapters, and asks it what wgpu does not.

use wasm_bindgen_futures::js_sys::{self, Reflect};
use wasm_bindgen_futures::wasm_bindgen::{JsCast, JsValue};

use super::adapter::AdapterOptions;
use crate::error::{Error, error};

/// A browser lists no adapters, but may answer another request with another.
pub struct Adapters {
    /// The last comes next. Each says whether to ask for low power, and whether for a software adapter.
    requests: Vec<(bool, bool)>,
}

impl Adapters {
    pub fn new(options: &AdapterOptions) -> Self {
        let low_power = options.low_power();
        Self { requests: vec![(low_power, true), (!low_power, false), (low_power, false)] }
    }

    pub async fn next(&mut self) -> Option<wgpu::Adapter> {
        use wgpu::PowerPreference::{HighPerformance, LowPower};
        // Without WebGPU, making an instance panics.
        if !wgpu::util::is_browser_webgpu_supported().await {
            return None;
        }
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        while let Some((low_power, force_fallback_adapter)) = self.requests.pop() {
            let power_preference = if low_power { LowPower } else { HighPerformance };
            let options =
                wgpu::RequestAdapterOptions { power_preference, force_fallback_adapter, ..Default::default() };
            if let Ok(adapter) = instance.request_adapter(&options).await {
                return Some(adapter);
            }
        }
        None
    }

    pub fn why_none(&self) -> Error {
        error!(
            NoAdapter,
            "this browser offers no WebGPU adapter. Use a current Chrome, Edge, Firefox or Safari with hardware acceleration on, and serve the page from HTTPS or localhost"
        )
    }
}

/// wgpu asks for every limit that it knows by name, and a browser refuses a request with a name that it does not know.
pub fn refusal(cause: &wgpu::RequestDeviceError) -> Error {
    error!(NoAdapter, "an old browser refuses limits that it does not know, so update yours. It said: {cause}")
}

/// Whether the browser's WGSL has the extension of this name. wgpu knows only some.
pub fn has_language_feature(name: &str) -> bool {
    let path = ["navigator", "gpu", "wgslLanguageFeatures"];
    let features = path.into_iter().fold(js_sys::global().into(), |object, name| property(&object, name));
    // It is no `Set`, but has the method.
    features.is_object() && features.unchecked_ref::<js_sys::Set>().has(&name.into())
}

fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or(JsValue::UNDEFINED)
}
