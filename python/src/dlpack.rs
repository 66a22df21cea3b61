//! The dtype in a DLPack capsule. NumPy does the rest, but most of its releases know neither bfloat16 nor float8, so those
//! pass through it labelled as unsigned ints.

use std::ffi::c_void;

use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// How `DLTensor` starts, and so `DLManagedTensor` too.
#[repr(C)]
struct Head {
    data: *mut c_void,
    device: [i32; 2],
    rank: i32,
    code: u8,
    bits: u8,
}

/// How `DLManagedTensorVersioned` starts in version 1.
#[repr(C)]
struct VersionedHead {
    major: u32,
    minor: u32,
    context: *mut c_void,
    deleter: *mut c_void,
    flags: u64,
    tensor: Head,
}

fn head(capsule: &Bound<'_, PyCapsule>) -> PyResult<*mut Head> {
    if capsule.is_valid_checked(Some(c"dltensor")) {
        return Ok(capsule.pointer_checked(Some(c"dltensor"))?.as_ptr().cast());
    }
    let versioned = capsule.pointer_checked(Some(c"dltensor_versioned"))?.as_ptr().cast::<VersionedHead>();
    // SAFETY: a capsule of this name points to a struct that starts with its version, which gives the rest of its layout.
    unsafe {
        match (*versioned).major {
            1 => Ok(&raw mut (*versioned).tensor),
            major => Err(pyo3::exceptions::PyBufferError::new_err(format!("DLPack {major} is not supported"))),
        }
    }
}

/// The `DLDataTypeCode` and the bits of the elements.
#[pyfunction]
pub fn dlpack_dtype(capsule: &Bound<'_, PyCapsule>) -> PyResult<(u8, u8)> {
    let head = head(capsule)?;
    // SAFETY: a capsule that still has its name owns the struct.
    Ok(unsafe { ((*head).code, (*head).bits) })
}

/// Gives the elements another `DLDataTypeCode`. Their size stays.
#[pyfunction]
pub fn set_dlpack_code(capsule: &Bound<'_, PyCapsule>, code: u8) -> PyResult<()> {
    let head = head(capsule)?;
    // SAFETY: as above, and no consumer has seen the struct yet.
    unsafe { (*head).code = code };
    Ok(())
}
