//! NumPy's answers on every GPU: fused tensor ops on wgpu compute shaders, in 18 dtypes.
//!
//! ```
//! use wgtensor::prelude::*;
//! use wgtensor::half;
//!
//! let gpu = Device::new()?;
//! let x = Tensor::arange(&gpu, 0..12, DType::F32).reshape([3, 4])?;
//! let bias = Tensor::from_slice(&gpu, &[0.5_f32, -1.0, 0.0, 2.0], [4])?;
//!
//! let y = (&x + &bias).silu().cast(DType::BF16)?; // nothing has run; this will be one kernel
//! let values: Vec<half::bf16> = y.to_vec()?;
//!
//! let centred = (&x - x.mean(keepdims(-1)))?;
//! assert_eq!(centred.slice(s![0, ..;3]).to_vec::<f32>()?, [-1.5, 1.5]);
//! # Ok::<(), wgtensor::Error>(())
//! ```
//!
//! Open a [`Device`], make a [`Tensor`] on it, and find the ops among that type's methods. Every op returns a
//! [`Result`], and reports a mistake in shapes or dtypes itself. With the [`prelude`], that `Result` has the same methods,
//! so a statement takes one `?`. No shape, dtype or value makes it panic.
//!
//! In a browser nothing blocks: use [`Device::request`] and the `_async` reads.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![cfg_attr(test, allow(clippy::unwrap_used))]
// wgpu's types are neither `Send` nor `Sync` on the web, where the same `Arc`s serve one thread.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

mod cache;
mod device;
mod dtype;
mod error;
mod formats;
mod graph;
mod hash;
mod kernel;
mod layout;
mod op;
mod plan;
pub mod prelude;
mod primitive;
mod runtime;
mod schedule;
mod sync;
mod tensor;
mod testing;
mod text;

pub use device::{Device, DeviceBuilder, DeviceInfo, KernelProfile, MatrixUnits, Profile, Profiler, Stats};
pub use dtype::{DType, Element};
pub use error::{Error, ErrorKind, Result};
#[cfg(any(feature = "npy", feature = "safetensors"))]
pub use formats::NamedTensors;
#[cfg(all(feature = "unstable-binding", feature = "npy", feature = "safetensors", not(target_family = "wasm")))]
#[doc(hidden)]
pub use formats::binding::{FileContents, PendingSave};
#[cfg(feature = "safetensors")]
pub use formats::safetensors;
#[cfg(feature = "npy")]
pub use formats::{npy, npz};
/// The version of half whose `f16` and `bf16` are [`Element`]s.
#[doc(no_inline)]
pub use half;
pub use layout::{Axes, Int, IntList, Slice, keepdims};
/// The version of ndarray whose arrays this crate takes and gives.
#[cfg(feature = "ndarray")]
#[doc(no_inline)]
pub use ndarray;
/// The version of num-complex whose `Complex` is an [`Element`].
#[doc(no_inline)]
pub use num_complex;
pub use plan::Tuning;
pub use plan::linalg::Triangle;
pub use tensor::{
    Attention, Bins, Conv, CrossEntropy, FftNorm, FftOptions, Interpolate, Interpolation, LeastSquares, MatrixNorm,
    Operand, Pad, Pool, Pullback, Quantized, QuantizedFormat, Reduction, Rng, Rope, Side, Tensor, Unique, Weights,
    grad, value_and_grad, vjp,
};
#[cfg(feature = "custom-op")]
pub use tensor::{CustomOp, OperandList};
/// The version of wgpu whose types this crate takes and gives.
#[cfg(feature = "wgpu-31")]
#[doc(no_inline)]
pub use wgpu;
#[cfg(feature = "unstable-testing")]
#[doc(hidden)]
pub use {
    kernel::{Conversions, Narrowing, Widening},
    testing::Testing,
};

/// Runs the Rust in the guides as doctests.
#[cfg(doctest)]
mod guides {
    #[doc = include_str!("../docs/numpy.md")]
    struct Numpy;
    #[doc = include_str!("../docs/devices.md")]
    struct Devices;
    #[doc = include_str!("../docs/nn.md")]
    struct Networks;
    #[doc = include_str!("../docs/gradients.md")]
    struct Gradients;
    #[cfg(feature = "wgpu-31")]
    #[doc = include_str!("../docs/interop.md")]
    struct Interop;
    #[cfg(feature = "custom-op")]
    #[doc = include_str!("../docs/custom-ops.md")]
    struct CustomOps;
}
