//! Opens a device on the best adapter that allows it.

use super::Gpu;
#[cfg(target_family = "wasm")]
use super::browser::Adapters;
#[cfg(not(target_family = "wasm"))]
use super::search::Adapters;
#[cfg(not(target_family = "wasm"))]
use crate::error::error;
use crate::error::{Error, Result};

/// What the caller asked for. The environment fills in what is left open.
#[derive(Clone, Debug, Default)]
pub struct AdapterOptions {
    pub name: Option<String>,
    /// A place in the list of all adapters.
    #[cfg(all(feature = "unstable-binding", not(target_family = "wasm")))]
    pub index: Option<usize>,
    pub low_power: Option<bool>,
    pub baseline: Option<bool>,
    pub matrix_units: Option<bool>,
}

impl AdapterOptions {
    pub fn baseline(&self) -> bool {
        self.baseline.unwrap_or_else(|| std::env::var("WGTENSOR_BASELINE").is_ok_and(|value| value == "1"))
    }

    pub(super) fn low_power(&self) -> bool {
        self.low_power.unwrap_or_else(|| wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower))
    }
}

/// Together these give kernels f64 values and their bits.
pub const HARDWARE_F64: wgpu::Features = wgpu::Features::SHADER_F64.union(wgpu::Features::SHADER_INT64);

/// What `build` makes of the best adapter that can be opened, and that it accepts. If a GPU was passed over, also why.
pub async fn open<T>(options: &AdapterOptions, mut build: impl FnMut(Gpu) -> Result<T>) -> Result<(T, Option<String>)> {
    let (mut adapters, mut failures, mut first_kind, mut lost_gpu) =
        (Adapters::new(options), String::new(), None, false);
    while let Some(adapter) = adapters.next().await {
        match request(&adapter, options).await.and_then(&mut build) {
            Ok(built) => return Ok((built, lost_gpu.then_some(failures))),
            Err(cause) => {
                let wgpu::AdapterInfo { name, backend, device_type, .. } = adapter.get_info();
                let failure = format!("{name} [{backend}] could not be opened: {cause}");
                if !failures.ends_with(failure.trim()) {
                    failures.extend([if failures.is_empty() { "" } else { "; " }, failure.trim()]);
                }
                first_kind.get_or_insert(cause.kind());
                lost_gpu |= device_type != wgpu::DeviceType::Cpu;
            }
        }
    }
    Err(first_kind.map_or_else(|| adapters.why_none(), |kind| Error::new(kind, format_args!("{failures}"))))
}

async fn request(adapter: &wgpu::Adapter, options: &AdapterOptions) -> Result<Gpu> {
    #[cfg(not(target_family = "wasm"))]
    if !super::search::computes(adapter) {
        return Err(error!(NoAdapter, "its driver has no compute shaders"));
    }
    let offered = adapter.limits();
    let mut required_limits = wgpu::Limits::default().or_worse_values_from(&offered);
    let mut required_features = wgpu::Features::empty();
    if !options.baseline() {
        required_limits.max_buffer_size = offered.max_buffer_size;
        required_limits.max_storage_buffer_binding_size = offered.max_storage_buffer_binding_size;
        required_limits.max_compute_workgroup_storage_size = offered.max_compute_workgroup_storage_size;
        required_features = adapter.features()
            & (HARDWARE_F64 | wgpu::Features::SUBGROUP | wgpu::Features::SHADER_F16 | wgpu::Features::TIMESTAMP_QUERY);
    }
    #[cfg_attr(target_family = "wasm", expect(unused_mut))]
    let mut descriptor =
        wgpu::DeviceDescriptor { label: Some("wgtensor"), required_features, required_limits, ..Default::default() };
    #[cfg(target_family = "wasm")]
    let matrix_size = Err("browsers offer none");
    #[cfg(not(target_family = "wasm"))]
    let matrix_size = super::matrix_units::size(adapter, options)?;
    #[cfg(not(target_family = "wasm"))]
    if matrix_size.is_ok() {
        descriptor.required_features |= super::matrix_units::FEATURES;
        // SAFETY: the one experimental feature serves generated kernels, each of which is checked before its first use.
        descriptor.experimental_features = unsafe { wgpu::ExperimentalFeatures::enabled() };
    }
    let opened = adapter.request_device(&descriptor).await;
    #[cfg(target_family = "wasm")]
    let (device, queue) = opened.map_err(|cause| super::browser::refusal(&cause))?;
    #[cfg(not(target_family = "wasm"))]
    let (device, queue) = opened.map_err(|cause| error!(NoAdapter, "{cause}"))?;
    let mut gpu = Gpu::owned(device, queue);
    gpu.matrix_size = matrix_size;
    Ok(gpu)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_that_fails_gives_way_to_the_next_and_the_error_names_them_all() {
        let (options, mut tried) = (AdapterOptions::default(), Vec::new());
        let refuse = |gpu: Gpu| -> Result<()> {
            tried.push(gpu.device.adapter_info());
            Err(error!(Limit, "refusal {}", tried.len()))
        };
        let error = pollster::block_on(open(&options, refuse)).unwrap_err().to_string();
        for (number, wgpu::AdapterInfo { name, backend, .. }) in (1..).zip(&tried) {
            assert!(error.contains(&format!("{name} [{backend}] could not be opened: refusal {number}")), "{error}");
        }
        let mut left = tried.len();
        let take_last = |gpu: Gpu| {
            left -= 1;
            if left == 0 { Ok(gpu.device.adapter_info()) } else { Err(error!(Limit, "refused")) }
        };
        assert_eq!(
            pollster::block_on(open(&options, take_last)).ok().map(|(info, _)| info),
            Some(tried.pop().unwrap())
        );
    }
}
