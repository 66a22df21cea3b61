//! Devices, seeds and settings that every test module shares.

use std::env;
use std::sync::OnceLock;

use wgtensor::{Device, Testing};
use wgtensor_conformance::{Level, Rng};

/// The device that tests share, so that they share its compiled kernels.
pub fn gpu() -> &'static Device {
    static GPU: OnceLock<Device> = OnceLock::new();
    GPU.get_or_init(fresh_gpu)
}

/// A device that no other test touches, for tests that count dispatches, pipelines or bytes.
pub fn fresh_gpu() -> Device {
    gpu_with(Testing::default())
}

pub fn gpu_with(testing: Testing) -> Device {
    Device::builder().testing(testing).build().unwrap_or_else(|error| panic!("the tests need an adapter: {error}"))
}

/// Takes only a future that any executor can run, so that a call to it keeps that promise from slipping.
pub fn block_on_anywhere<T>(future: impl Future<Output = T> + Send + 'static) -> T {
    pollster::block_on(future)
}

/// `WGTENSOR_TEST_SEED`, or 0.
pub fn seed() -> u64 {
    env::var("WGTENSOR_TEST_SEED").map_or(0, |seed| seed.parse().expect("WGTENSOR_TEST_SEED is a whole number"))
}

/// Random numbers that depend only on `stream` and [`seed`].
pub fn rng(stream: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed()).u64(..) ^ stream)
}

/// `WGTENSOR_TEST_LEVEL`, where it is set.
pub fn level_or(default: Level) -> Level {
    env::var("WGTENSOR_TEST_LEVEL").map_or(default, |level| level.parse().expect("WGTENSOR_TEST_LEVEL"))
}
