//! The integration tests, in one binary because linking wgpu is slow.
//!
//! They run on the adapter that `Device::new` picks. `WGTENSOR_TEST_LEVEL` (`sample`, `broad` or `full`) sets how much
//! the tests that compile many kernels cover.

mod api;
mod conformance;
mod engine;
#[cfg(all(feature = "ndarray", feature = "npy", feature = "safetensors"))]
mod files;
mod grad;
mod nn;
mod ops;
mod runtime;
mod shaders;
mod support;
mod transform;
