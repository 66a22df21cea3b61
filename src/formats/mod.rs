//! Other libraries' arrays and files, each behind a Cargo feature.

#[cfg(all(feature = "unstable-binding", feature = "npy", feature = "safetensors", not(target_family = "wasm")))]
pub mod binding;
#[cfg(any(feature = "npy", feature = "safetensors"))]
mod causes;
#[cfg(all(feature = "unstable-binding", feature = "npy", feature = "safetensors"))]
pub mod contents;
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
#[cfg(any(feature = "npy", feature = "safetensors"))]
mod signatures;

#[cfg(any(feature = "npy", feature = "safetensors"))]
pub use named_tensors::NamedTensors;
