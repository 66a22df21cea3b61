//! The integration tests, in one binary because linking wgpu is slow.
//!
//! They run on the adapter that `Device::new` picks. `WGTENSOR_TEST_LEVEL` (`sample`, `broad` or `full`) sets how much
//! the tests that compile many kernels cover.

mod api;
mod built_ins;
mod common;
mod conformance;
mod display;
mod graphs;
mod hostile;
mod kernels;
mod literals;
mod porting;
mod translation;
