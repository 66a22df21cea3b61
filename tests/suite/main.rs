//! The integration tests, in one binary because linking wgpu is slow.
//!
//! They run on the adapter that `Device::new` picks. `WGTENSOR_TEST_LEVEL` (`sample`, `broad` or `full`) sets how much
//! the tests that compile many kernels cover.

mod api;
mod arbitrary_calls;
mod attention;
mod batches;
mod borrowed;
mod built_ins;
mod coherence;
mod common;
mod concurrency;
mod conformance;
mod contractions;
mod conveniences;
mod conversions;
mod counts;
mod custom_op;
mod default_float;
mod derivatives;
mod display;
mod donation;
mod eig;
mod elimination;
mod errors;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod exhaustion;
mod fft;
#[cfg(all(feature = "ndarray", feature = "npy", feature = "safetensors"))]
mod files;
mod gradient_accuracy;
mod gradient_costs;
mod gradient_degeneracy;
mod gradients;
mod graphs;
mod heap;
mod hostile;
mod householder;
mod kernels;
mod layers;
mod limits;
mod linalg;
mod literals;
mod long_rows;
#[cfg(target_os = "linux")]
mod matrix_units;
mod memory;
mod ordering;
mod pieces;
mod porting;
mod prelude;
mod profile;
mod programs;
mod quantized;
mod random;
mod random_programs;
mod sliced_products;
mod small_results;
mod standard_forms;
mod strategies;
mod translation;
#[cfg(target_os = "linux")]
mod validation;
#[cfg(target_os = "linux")]
mod vulkan_tools;
mod wgpu_interop;
