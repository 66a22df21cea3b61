//! Finds the native adapters, from the best to the worst.

use wgpu::{Backends, DeviceType};

use super::adapter::AdapterOptions;
use crate::error::{Error, error};

const SOFTWARE_RANK: u8 = 3;

pub struct Adapters {
    wanted: String,
    low_power: bool,
    /// The last comes next. Starting OpenGL takes time, so it waits until the others have no GPU left to offer.
    unsearched: Vec<Backends>,
    /// Of two that rank alike, the earlier comes first, which puts Vulkan before DirectX 12.
    found: Vec<wgpu::Adapter>,
    unwanted_names: Vec<String>,
}

pub fn computes(adapter: &wgpu::Adapter) -> bool {
    adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
}

/// An adapter that has not been opened.
#[cfg(feature = "unstable-binding")]
#[derive(Clone, Debug)]
pub struct AdapterSummary {
    /// As its driver gives it.
    pub name: String,
    /// The graphics API.
    pub backend: String,
    /// Whether it runs on the CPU.
    pub is_software: bool,
}

/// Every adapter, from the best to the worst.
#[cfg(feature = "unstable-binding")]
pub fn adapters() -> Vec<AdapterSummary> {
    let summary = |adapter: wgpu::Adapter| {
        let wgpu::AdapterInfo { name, backend, device_type, .. } = adapter.get_info();
        AdapterSummary { name, backend: backend.to_string(), is_software: device_type == DeviceType::Cpu }
    };
    every_adapter().map(summary).collect()
}

/// In an order that no option changes, so that a place in it names one.
#[cfg(feature = "unstable-binding")]
fn every_adapter() -> impl Iterator<Item = wgpu::Adapter> {
    let unfiltered = AdapterOptions { name: Some(String::new()), low_power: Some(false), ..Default::default() };
    let mut adapters = Adapters::new(&unfiltered);
    std::iter::from_fn(move || pollster::block_on(adapters.next()))
}

impl Adapters {
    pub fn new(options: &AdapterOptions) -> Self {
        #[cfg(feature = "unstable-binding")]
        if let Some(index) = options.index {
            let found = every_adapter().nth(index).into_iter().collect();
            return Self { found, unsearched: Vec::new(), ..Self::new(&AdapterOptions::default()) };
        }
        let allowed = Backends::from_env().unwrap_or_default();
        Self {
            wanted: options.name.clone().or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()).unwrap_or_default(),
            low_power: options.low_power(),
            unsearched: [allowed & Backends::GL, allowed - Backends::GL]
                .into_iter()
                .filter(|set| !set.is_empty())
                .collect(),
            found: Vec::new(),
            unwanted_names: Vec::new(),
        }
    }

    pub async fn next(&mut self) -> Option<wgpu::Adapter> {
        while self.found.iter().all(|adapter| self.rank(adapter) == SOFTWARE_RANK)
            && let Some(backends) = self.unsearched.pop()
        {
            self.search(backends).await;
        }
        let best = (0..self.found.len()).min_by_key(|&at| self.rank(&self.found[at]))?;
        Some(self.found.remove(best))
    }

    fn rank(&self, adapter: &wgpu::Adapter) -> u8 {
        match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => u8::from(self.low_power),
            DeviceType::IntegratedGpu => u8::from(!self.low_power),
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => SOFTWARE_RANK,
        }
    }

    async fn search(&mut self, backends: Backends) {
        // wgpu's debug builds would load the driver's validation layers, which slow every dispatch. And its checks of
        // indirect calls, of which this crate makes none, would limit buffers to 4 GiB.
        let descriptor = wgpu::InstanceDescriptor {
            backends,
            flags: wgpu::InstanceFlags::empty().with_env(),
            ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
        };
        for adapter in wgpu::Instance::new(descriptor).enumerate_adapters(backends).await {
            let wgpu::AdapterInfo { name, device_type, .. } = adapter.get_info();
            match name.to_lowercase().contains(&self.wanted.to_lowercase()) {
                // A GPU that cannot compute fails to open, so that the user hears of it.
                true if computes(&adapter) || device_type != DeviceType::Cpu => self.found.push(adapter),
                false if computes(&adapter) => self.unwanted_names.push(name),
                _ => {}
            }
        }
    }

    pub fn why_none(&self) -> Error {
        let Self { wanted, unwanted_names, .. } = self;
        if !unwanted_names.is_empty() {
            return error!(NoAdapter, "no adapter's name contains {wanted:?}; there are {unwanted_names:?}");
        }
        let narrowed =
            std::env::var("WGPU_BACKEND").map(|names| format!(" with WGPU_BACKEND={names}")).unwrap_or_default();
        error!(
            NoAdapter,
            "no GPU adapter was found{narrowed}. Install your GPU's Vulkan, Metal or DirectX 12 driver, or Mesa's \
             software driver (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)"
        )
    }
}
