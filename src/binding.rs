//! What this project's Python package needs beside the public API. It may change in any release.

use crate::DType;
#[cfg(all(feature = "npy", feature = "safetensors", not(target_family = "wasm")))]
pub use crate::formats::binding::{FileContents, PendingSave};
pub use crate::graph::unobserved;
use crate::ops::elementwise::UFUNCS;
pub use crate::ops::elementwise::{NumpyBools, Ufunc};

// This defines `ALIASES`, and `method_by_name!(tensor.name(argument => type, ..))`, which calls the method of that name
// among those with parameters of these types. With `tensor.name() as list`, it may give several tensors.
include!(concat!(env!("OUT_DIR"), "/binding.rs"));

/// Every elementwise op.
pub fn ufuncs() -> impl Iterator<Item = &'static Ufunc> {
    UFUNCS.iter().copied().flatten()
}

/// Its name in NumPy, or in ml_dtypes.
pub fn dtype_name(dtype: DType) -> &'static str {
    dtype.numpy_name()
}

/// The name of an op in Python, where the options of a `_with` form are keywords.
pub fn op_name(op: &str) -> &str {
    let op = match op {
        "Quantized::new" => "quantize",
        "Quantized::from_bytes" => "frombytes",
        _ => op.strip_suffix("_with").unwrap_or(op),
    };
    let of_ufunc = ufuncs().find(|ufunc| ufunc.method() == op).and_then(|ufunc| ufunc.names.split_whitespace().next());
    of_ufunc.or_else(|| Some(ALIASES.iter().find(|(method, _)| *method == op)?.1)).unwrap_or(op)
}
