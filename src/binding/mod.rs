//! What this project's crate of arrays and its bindings need beside the public API. It may change in any release.

mod failures;
mod scatter;
mod views;

pub use failures::{error, renamed, unless};
pub use scatter::{Combine, GuardedWrite, scatter};
pub use views::{assign, detached_part, layout_within, positions, strided};
pub use wgpu::WasmNotSend;

use crate::DType;
#[cfg(all(feature = "npy", feature = "safetensors", not(target_family = "wasm")))]
pub use crate::formats::binding::PendingSave;
#[cfg(all(feature = "npy", feature = "safetensors"))]
pub use crate::formats::contents::FileContents;
pub use crate::graph::unobserved;
pub use crate::layout::{Layout, broadcast_shapes};
pub use crate::op::Op;
use crate::ops::elementwise::UFUNCS;
pub use crate::ops::elementwise::{NumpyBools, Ufunc, op};
#[cfg(not(target_family = "wasm"))]
pub use crate::runtime::search::{AdapterSummary, adapters};
pub use crate::transform::trace::check_write;

// This defines `ALIASES`.
include!(concat!(env!("OUT_DIR"), "/aliases.rs"));

/// A time, for [`check_write`].
pub fn moment() -> u64 {
    crate::graph::Node::moment()
}

/// Whether `x` stands for the examples of a `vmap`, and so cannot be read.
pub fn is_placeholder(x: &crate::Tensor) -> bool {
    x.view.is_placeholder()
}

/// Every elementwise op.
pub fn ufuncs() -> impl Iterator<Item = &'static Ufunc> {
    UFUNCS.iter().copied().flatten()
}

/// Its name in NumPy, or in ml_dtypes.
pub fn dtype_name(dtype: DType) -> &'static str {
    dtype.numpy_name()
}

/// The place among a shape's axes that `axis` names.
pub fn axis_of(shape: &[usize], axis: isize) -> crate::Result<usize> {
    crate::layout::resolve_axis(axis as i128, shape.len(), shape)
}

/// The name of an op in Python, where the options of a `_with` form are keywords.
pub fn op_name(op: &str) -> &str {
    let op = match op {
        "CustomOp::new" => "custom_op",
        "Quantized::new" => "quantize",
        "Quantized::from_bytes" => "frombytes",
        _ => op.strip_suffix("_with").or(op.strip_suffix("_async")).unwrap_or(op),
    };
    let of_ufunc = ufuncs().find(|ufunc| ufunc.op.name == op).and_then(|ufunc| ufunc.names.split_whitespace().next());
    of_ufunc.or_else(|| Some(ALIASES.iter().find(|(method, _)| *method == op)?.1)).unwrap_or(op)
}
