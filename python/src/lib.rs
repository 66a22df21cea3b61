//! The native module of the Python package: a handle to a tensor, and the crate's methods on it.
//!
//! NumPy's signatures, defaults and promotion are in the Python files, whose `_native.pyi` is generated from this module.

#[macro_use]
mod by_name;

mod device;
mod dlpack;
mod elementwise;
mod errors;
mod fft;
mod files;
mod gradients;
mod host;
mod layers;
mod linalg;
mod linear;
mod operands;
mod order;
mod process;
mod random;
mod tensor;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;
    use wgtensor::DType;

    #[pymodule_export]
    use crate::device::{Profiler, device_name, stats, synchronize};
    #[pymodule_export]
    use crate::dlpack::{dlpack_dtype, set_dlpack_code};
    #[pymodule_export]
    use crate::elementwise::{Declaration, declarations};
    #[pymodule_export]
    use crate::fft::{fft_frequencies, fft_shift, fft_transform};
    #[pymodule_export]
    use crate::files::{load, save_named, save_npy};
    #[pymodule_export]
    use crate::gradients::{Pullback, grad};
    #[pymodule_export]
    use crate::host::{HostBytes, download, upload};
    #[pymodule_export]
    use crate::layers::{adaptive_avg_pool2d, attention, conv, cross_entropy, group_norm, interpolate, pool, rope};
    #[pymodule_export]
    use crate::linalg::{
        LinAlgError, cross, factorise, lstsq, matrix_norm, matrix_power, matrix_rank, pinv, solve, solve_triangular,
        vector_norm,
    };
    #[pymodule_export]
    use crate::linear::{Blocks, linear};
    #[pymodule_export]
    use crate::order::{
        bincount, first_k, gather, histogram, interp, isin, mask_select, nonzero, quantile, repeat_by, scatter,
        scatter_along, searchsorted, sort, unique,
    };
    #[pymodule_export]
    use crate::process::{after_fork, skip_wait_at_exit};
    #[pymodule_export]
    use crate::random::Generator;
    #[pymodule_export]
    use crate::tensor::Handle;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// NumPy's names of the dtypes. A dtype's code is its place in this list.
    #[pyfunction]
    fn dtype_names() -> Vec<&'static str> {
        DType::ALL.iter().copied().map(wgtensor::binding::dtype_name).collect()
    }
}
