//! The process's one device, which opens when it is first needed.

use std::collections::HashMap;
use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning};
use pyo3::prelude::*;
use wgtensor::prelude::*;

use crate::errors::exception;
use crate::process::{check_not_forked, is_forked, wait, wait_within_op};

static DEVICE: OnceLock<Device> = OnceLock::new();

pub fn device(py: Python<'_>) -> PyResult<&'static Device> {
    check_not_forked()?;
    let device = DEVICE.get().map_or_else(|| wait(py, open), Ok)?;
    // Not where it is opened, since Ctrl-C may end the wait for that.
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    if let Some(warning) = device.warning().filter(|_| !HAS_WARNED.swap(true, Ordering::Relaxed)) {
        PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(format!("wgtensor is {warning}"))?, 1)?;
    }
    Ok(device)
}

fn open() -> wgtensor::Result<&'static Device> {
    static OPENING: Mutex<()> = Mutex::new(());
    let _alone = OPENING.lock();
    if let Some(device) = DEVICE.get() {
        return Ok(device);
    }
    let builder = Device::builder().default_float(DType::F64).delegate_backlog(|evaluation| {
        let device = DEVICE.get()?;
        wait_within_op(move || device.evaluate_backlog(evaluation))
    });
    let device = builder.build()?;
    Ok(DEVICE.get_or_init(|| device))
}

/// Waits for the work that is queued. `synchronize` would also start what is still lazy.
pub fn drain() {
    if let Some(device) = DEVICE.get() {
        // A device that has failed has nothing left to wait for.
        let _ = Tensor::from_slice(device, &[0_u32], [1]).to_bytes();
    }
}

/// The adapter's name and backend.
#[pyfunction]
pub fn device_name(py: Python<'_>) -> PyResult<String> {
    Ok(device(py)?.info().to_string())
}

/// Waits until the device has done all that was queued.
#[pyfunction]
pub fn synchronize(py: Python<'_>) -> PyResult<()> {
    let device = device(py)?;
    wait(py, || device.synchronize())
}

/// The device's counters by name.
#[pyfunction]
pub fn stats(py: Python<'_>) -> PyResult<HashMap<&'static str, u64>> {
    let stats = device(py)?.stats();
    Ok(HashMap::from([
        ("dispatches", stats.dispatches),
        ("pipelines", stats.pipelines),
        ("submits", stats.submits),
        ("bytes_allocated", stats.bytes_allocated),
        ("bytes_live", stats.bytes_live),
        ("bytes_moved", stats.bytes_moved),
    ]))
}

/// A kernel's name, calls, seconds and bytes moved.
type Kernel = (String, u64, Option<f64>, u64);

/// Records the kernels that run until it is finished or dropped.
#[pyclass(module = "wgtensor._native")]
pub struct Profiler(Mutex<Option<wgtensor::Profiler>>);

#[pymethods]
impl Profiler {
    #[new]
    fn start(py: Python<'_>) -> PyResult<Self> {
        Ok(Self(Mutex::new(Some(device(py)?.start_profile().map_err(exception)?))))
    }

    /// The printed table, and its rows.
    fn finish(&self, py: Python<'_>) -> PyResult<(String, Vec<Kernel>)> {
        check_not_forked()?;
        let profiler = self.take().ok_or_else(|| PyRuntimeError::new_err("the profile is finished already"))?;
        let profile = wait(py, || profiler.finish())?;
        let rows = profile.kernels().iter().map(|kernel| {
            (kernel.name.clone(), kernel.calls, kernel.time.map(|time| time.as_secs_f64()), kernel.bytes_moved)
        });
        Ok((profile.to_string(), rows.collect()))
    }
}

impl Profiler {
    fn take(&self) -> Option<wgtensor::Profiler> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Drop for Profiler {
    fn drop(&mut self) {
        if is_forked() {
            std::mem::forget(self.take());
        }
    }
}
