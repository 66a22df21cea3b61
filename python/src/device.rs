//! The process's one device, which opens when it is first needed.

use std::collections::HashMap;
use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};
use std::task::{Context, Poll, Waker};

use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning, PyValueError};
use pyo3::prelude::*;
use wgtensor::prelude::*;
use wgtensor::{DeviceBuilder, ErrorKind};

use crate::errors::exception;
use crate::process::{check_not_forked, is_forked, next_device, wait, wait_within_op};

/// One that is lost is never dropped, so that no call has to count references to the next.
static DEVICE: RwLock<Option<&'static Device>> = RwLock::new(None);

fn opened() -> Option<&'static Device> {
    *DEVICE.read().unwrap_or_else(PoisonError::into_inner)
}

pub fn device(py: Python<'_>) -> PyResult<&'static Device> {
    check_not_forked()?;
    let device = opened().map_or_else(|| wait(py, || open(None)).map(|(device, _)| device), Ok)?;
    // Not where it is opened, since Ctrl-C may end the wait for that.
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    if let Some(warning) = device.warning().filter(|_| !HAS_WARNED.swap(true, Ordering::Relaxed)) {
        PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(format!("wgtensor is {warning}"))?, 1)?;
    }
    Ok(device)
}

/// The device, and whether it has the options of `builder`. With that, one that is lost is replaced.
fn open(builder: Option<DeviceBuilder>) -> wgtensor::Result<(&'static Device, bool)> {
    static OPTIONS: Mutex<String> = Mutex::new(String::new());
    let mut options = OPTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    let is_lost = |device: &Device| device.synchronize().is_err_and(|error| error.kind() == ErrorKind::DeviceLost);
    let (may_replace, builder) = (builder.is_some(), builder.unwrap_or_default());
    let asked = format!("{builder:?}");
    if let Some(device) = opened().filter(|device| !(may_replace && is_lost(device))) {
        return Ok((device, *options == asked));
    }
    let builder = builder.default_float(DType::F64).delegate_backlog(|evaluation| {
        let device = opened()?;
        wait_within_op(move || device.evaluate_backlog(evaluation))
    });
    let device = Box::leak(Box::new(builder.build()?));
    if DEVICE.write().unwrap_or_else(PoisonError::into_inner).replace(device).is_some() {
        next_device();
    }
    *options = asked;
    Ok((device, true))
}

/// An adapter's name or place in `adapters`.
#[derive(FromPyObject)]
pub enum AdapterChoice {
    Index(usize),
    Name(String),
}

/// Opens the device with the builder's options of these names.
#[pyfunction]
pub fn configure(
    py: Python<'_>,
    adapter: Option<AdapterChoice>,
    low_power: Option<bool>,
    baseline: Option<bool>,
    matrix_units: Option<bool>,
    pool_limit: Option<u64>,
    memory_limit: Option<u64>,
) -> PyResult<()> {
    let mut builder = match adapter {
        Some(AdapterChoice::Index(index)) => {
            let count = adapters(py)?.len();
            if index >= count {
                return Err(PyValueError::new_err(format!(
                    "configure: there is no adapter {index}, only {count} from 0 on"
                )));
            }
            Device::builder().adapter_index(index)
        }
        Some(AdapterChoice::Name(name)) => Device::builder().adapter_name(name),
        None => Device::builder(),
    };
    builder = low_power.into_iter().fold(builder, DeviceBuilder::low_power);
    builder = baseline.into_iter().fold(builder, DeviceBuilder::baseline);
    builder = matrix_units.into_iter().fold(builder, DeviceBuilder::matrix_units);
    builder = pool_limit.into_iter().fold(builder, DeviceBuilder::pool_limit);
    builder = memory_limit.into_iter().fold(builder, DeviceBuilder::memory_limit);
    match wait(py, || open(Some(builder)))? {
        (_, true) => Ok(()),
        (device, false) => Err(PyRuntimeError::new_err(format!(
            "configure: {} is open already with other options; call this before the first array",
            device.info()
        ))),
    }
}

/// Each adapter's name and backend, and whether it is software.
#[pyfunction]
pub fn adapters(py: Python<'_>) -> PyResult<Vec<(String, String, bool)>> {
    let found = wait(py, || Ok(wgtensor::binding::adapters()))?;
    Ok(found.into_iter().map(|adapter| (adapter.name, adapter.backend, adapter.is_software)).collect())
}

/// The result of a call that seldom has to read.
pub fn finish<T: Send + 'static>(
    py: Python<'_>,
    call: impl Future<Output = wgtensor::Result<T>> + Send + 'static,
) -> PyResult<T> {
    let mut call = Box::pin(call);
    match call.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result.map_err(exception),
        Poll::Pending => wait(py, || pollster::block_on(call)),
    }
}

/// Waits for the work that is queued. `synchronize` would also start what is still lazy.
pub fn drain() {
    if let Some(device) = opened() {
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
        ("reads", stats.reads),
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
