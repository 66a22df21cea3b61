//! Devices, memory, batches and threads.

pub mod batches;
pub mod concurrency;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub mod exhaustion;
pub mod memory;
pub mod profile;
pub mod wgpu_interop;
