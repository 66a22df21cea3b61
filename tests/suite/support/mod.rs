//! What the other groups share.

pub mod borrowed;
pub mod common;
pub mod functions;
pub mod heap;
pub mod kernels;
pub mod literals;
#[cfg(target_os = "linux")]
pub mod vulkan_tools;
