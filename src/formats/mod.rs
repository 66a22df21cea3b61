//! Other libraries' arrays and files, each behind a Cargo feature.

#[cfg(all(any(feature = "npy", feature = "safetensors"), not(target_family = "wasm")))]
mod disk;
#[cfg(feature = "ndarray")]
mod ndarray;
#[cfg(feature = "npy")]
pub mod npy;
#[cfg(feature = "npy")]
pub mod npz;
#[cfg(feature = "safetensors")]
pub mod safetensors;
#[cfg(any(feature = "npy", feature = "safetensors"))]
mod stream;
