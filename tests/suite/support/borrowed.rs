//! Devices that a test opens with wgpu itself, to choose their limits.

use std::sync::OnceLock;

use wgtensor::{Device, ErrorKind, Result, Testing};

use super::common::gpu;

/// The largest tensor on a [`small_gpu`]. It takes two bindings.
pub const SMALL_BYTES: usize = 64 << 10;

/// Opens one on the back end that the other tests run on, which is OpenGL where there is no Vulkan driver.
pub fn open(required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        backends: gpu().wgpu_device().adapter_info().backend.into(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(descriptor);
    let adapter = pollster::block_on(wgpu::util::initialize_adapter_from_env_or_default(&instance, None))
        .unwrap_or_else(|error| panic!("the tests need an adapter: {error}"));
    let required_limits = required_limits.or_worse_values_from(&adapter.limits());
    pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }))
        .unwrap()
}

/// Any error that reaches such a device's own handler is a panic.
pub fn gpu_within(limits: wgpu::Limits, testing: Testing) -> Device {
    let (device, queue) = open(limits);
    Device::builder().testing(testing).build_from_wgpu(device, queue).unwrap()
}

pub fn small_limits() -> wgpu::Limits {
    let bytes = SMALL_BYTES as u64;
    wgpu::Limits { max_buffer_size: bytes, max_storage_buffer_binding_size: bytes / 2, ..Default::default() }
}

/// A shared device whose limits on bytes are cheap to reach.
pub fn small_gpu() -> &'static Device {
    static GPU: OnceLock<Device> = OnceLock::new();
    GPU.get_or_init(|| gpu_within(small_limits(), Testing::default()))
}

/// Asserts that `result` is an error of `kind` whose text has each of `parts`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, kind: ErrorKind, parts: &[&str]) {
    let Err(error) = result else { panic!("expected a {kind:?} error with {parts:?}") };
    assert!(
        error.kind() == kind && parts.iter().all(|part| error.to_string().contains(part)),
        "{error:?} lacks {parts:?}"
    );
}
