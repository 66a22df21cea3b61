//! The native module of the Python package: the array crate's arrays, and the tensor crate's methods on them.
//!
//! NumPy's signatures and Python's protocols are in the Python files, whose `_native.pyi` is generated from this module.

mod arguments;
mod array;
mod custom_op;
mod declared;
mod device;
mod dlpack;
mod errors;
mod files;
mod function;
mod functions;
mod host;
mod keys;
mod linear;
mod operands;
mod ops;
mod process;
mod random;
mod rules;
mod transformations;
mod ufuncs;
mod views;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;
    use wgtensor::DType;

    #[pymodule_export]
    use crate::array::PyArray;
    #[pymodule_export]
    use crate::custom_op::CustomOp;
    #[pymodule_export]
    use crate::device::{Profiler, adapters, configure, device_name, stats, synchronize};
    #[pymodule_export]
    use crate::dlpack::{dlpack_dtype, set_dlpack_code};
    #[pymodule_export]
    use crate::files::{load, save_named, save_npy};
    #[pymodule_export]
    use crate::function::Function;
    #[pymodule_export]
    use crate::functions::{
        alike, broadcast_shapes, brought_within, can_cast, clip, element, evaluate, full, int_range, is_of_kind,
        matmul, put_along_axis, result_type, select, spoilt_if, store,
    };
    #[pymodule_export]
    use crate::host::{HostBytes, download, upload};
    #[pymodule_export]
    use crate::linear::Blocks;
    #[pymodule_export]
    use crate::ops::Ops;
    #[pymodule_export]
    use crate::process::{after_fork, skip_wait_at_exit};
    #[pymodule_export]
    use crate::random::Generator;
    #[pymodule_export]
    use crate::rules::{Rule, rules};
    #[pymodule_export]
    use crate::transformations::{Pullback, blocks, checkpoint, custom_vjp, grad, jvp, vmap};
    #[pymodule_export]
    use crate::ufuncs::{PyUfunc, mean, ufuncs};
    #[pymodule_export]
    use crate::views::Views;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// NumPy's names of the dtypes. A dtype's code is its place in this list.
    #[pyfunction]
    fn dtype_names() -> Vec<&'static str> {
        DType::ALL.iter().copied().map(wgtensor::binding::dtype_name).collect()
    }
}
