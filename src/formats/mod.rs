//! Other libraries' arrays and files, each behind a Cargo feature.

#[cfg(any(feature = "npy", feature = "safetensors"))]
mod causes;
#[cfg(all(any(feature = "npy", feature = "safetensors"), not(target_family = "wasm")))]
mod disk;
#[cfg(any(feature = "npy", feature = "safetensors"))]
mod named_tensors;
#[cfg(feature = "ndarray")]
mod ndarray;
#[cfg(feature = "npy")]
pub mod npy;
#[cfg(feature = "npy")]
pub mod npz;
#[cfg(any(feature = "npy", feature = "safetensors"))]
mod parts;
#[cfg(feature = "safetensors")]
pub mod safetensors;
