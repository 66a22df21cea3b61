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
//! let centred = math!(x - x.mean(keepdims(-1)))?;
//! assert_eq!(centred.slice(s![0, ..;3]).to_vec::<f32>()?, [-1.5, 1.5]);
//! # Ok::<(), wgtensor::Error>(())
//! ```
//!
//! Open a [`Device`], make a [`Tensor`] on it, and find the ops among that type's methods. Every op returns a
//! [`Result`], and reports a mistake in shapes or dtypes itself. With the [`prelude`], that `Result` has the same methods,
//! so a statement takes one `?`, and in [`math!`] so does any formula. No shape, dtype or value makes it panic.
//!
//! In a browser nothing blocks: use [`Device::request`] and the `_async` reads.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![cfg_attr(test, allow(clippy::unwrap_used))]
// wgpu's types are neither `Send` nor `Sync` on the web, where the same `Arc`s serve one thread.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

/// A test hook's value with the feature `unstable-testing`. Without it, only the second is compiled.
macro_rules! hook {
    ($tested:expr, $plain:expr) => {
        std::cfg_select! { feature = "unstable-testing" => { $tested } _ => { $plain } }
    };
}

// Its macros write the docs and the operators of all ops.
#[macro_use]
mod tensor;

#[cfg(feature = "unstable-binding")]
#[doc(hidden)]
pub mod binding;
mod cache;
mod device;
mod dtype;
mod error;
mod formats;
mod graph;
mod hash;
mod kernel;
mod layout;
mod modules;
mod nn;
mod op;
mod ops;
mod plan;
pub mod prelude;
mod primitive;
mod runtime;
mod schedule;
mod sync;
#[cfg(feature = "unstable-testing")]
mod testing;
mod text;
mod transform;

pub use device::{Device, DeviceBuilder, DeviceInfo, KernelProfile, MatrixUnits, Profile, Profiler, Stats};
pub use dtype::{DType, Element, Kind};
pub use error::{Error, ErrorKind, Result};
#[cfg(any(feature = "npy", feature = "safetensors"))]
pub use formats::NamedTensors;
#[cfg(feature = "safetensors")]
pub use formats::safetensors;
#[cfg(feature = "npy")]
pub use formats::{npy, npz};
/// The version of half whose `f16` and `bf16` are [`Element`]s.
#[doc(no_inline)]
pub use half;
pub use layout::{Axes, Int, IntList, Shape, Slice, keepdims};
/// The version of ndarray whose arrays this crate takes and gives.
#[cfg(feature = "ndarray")]
#[doc(no_inline)]
pub use ndarray;
pub use nn::attention::Attention;
pub use nn::conv::Conv;
pub use nn::linear::{IntoWeights, Weights};
pub use nn::loss::{CrossEntropy, Reduction};
pub use nn::pool::Pool;
pub use nn::quantized::{Quantized, QuantizedFormat};
pub use nn::resize::{Interpolate, Interpolation};
pub use nn::rope::Rope;
/// The version of num-complex whose `Complex` is an [`Element`].
#[doc(no_inline)]
pub use num_complex;
pub use ops::create::windows::Window;
#[cfg(feature = "custom-op")]
pub use ops::elementwise::custom::{CustomOp, OperandList};
pub use ops::fft::{FftNorm, FftOptions};
pub use ops::linalg::{LeastSquares, MatrixNorm};
pub use ops::order::search::Side;
pub use ops::order::sets::Unique;
pub use ops::random::{Factoring, Rng, RngState};
pub use ops::reduce::variance::Correction;
pub use ops::shape::extend::Pad;
pub use ops::statistics::bin_rules::BinRule;
pub use ops::statistics::convolve::ConvolveMode;
pub use ops::statistics::histogram::Bins;
pub use ops::statistics::quantile::QuantileMethod;
pub use plan::Tuning;
pub use plan::families::linalg::Triangle;
#[doc(hidden)]
pub use tensor::formula;
pub use tensor::{AsTensor, IntoTensor, Operand, OptionalTensor, Params, Tensor, Visitor};
pub use transform::checkpoint::checkpoint;
pub use transform::custom_vjp::custom_vjp;
pub use transform::grad::{Loss, Pullback, grad, grad_with, value_and_grad, vjp};
pub use transform::jacobians::{hessian, jacfwd, jacrev};
pub use transform::jvp::jvp;
pub use transform::vmap::{BatchAxes, vmap};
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
    #[doc = include_str!("../docs/rust.md")]
    struct Rust;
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
