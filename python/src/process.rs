//! What keeps the process sound around the device: the GIL, Ctrl-C, fork and exit.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::mpsc::{RecvTimeoutError, SendError, Sender, channel};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::exception;

/// How long Ctrl-C can go unnoticed.
const PATIENCE: Duration = Duration::from_millis(20);

type Job = Box<dyn FnOnce() + Send>;

static HAS_USED_DRIVER: AtomicBool = AtomicBool::new(false);
static IS_FORKED: AtomicBool = AtomicBool::new(false);
static DEVICE_NUMBER: AtomicU32 = AtomicU32::new(0);
static SKIPS_WAIT_AT_EXIT: AtomicBool = AtomicBool::new(false);
/// Shared by the threads that are in the driver without the GIL, and taken for good at exit.
static DRIVER: RwLock<()> = RwLock::new(());
static IDLE_WORKERS: Mutex<Vec<Sender<Job>>> = Mutex::new(Vec::new());

thread_local! {
    /// Whether this thread is in the crate without the GIL.
    static IS_DETACHED: Cell<bool> = const { Cell::new(false) };
    /// The exception that ended a wait or a call of Python within an op, until that op has returned its error.
    static INTERRUPTION: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Tells the module that it now runs in a forked child.
#[pyfunction]
pub fn after_fork() {
    IS_FORKED.store(HAS_USED_DRIVER.load(SeqCst), SeqCst);
}

/// Whether this is a child, in which the driver's threads are gone and its locks may be held for ever.
pub fn is_forked() -> bool {
    IS_FORKED.load(SeqCst)
}

pub fn check_not_forked() -> PyResult<()> {
    if is_forked() {
        return Err(PyRuntimeError::new_err(
            "the GPU was opened before this process was forked, so only the parent can use it; start processes with \
             multiprocessing's \"spawn\" or \"forkserver\" method",
        ));
    }
    Ok(())
}

/// Tells the module that a lost device has been given up.
pub fn next_device() {
    DEVICE_NUMBER.fetch_add(1, SeqCst);
}

/// A value that holds buffers. Freeing one takes locks and calls the driver, neither of which a forked child may do.
pub struct Unforked<T>(ManuallyDrop<T>, u32);

impl<T> Unforked<T> {
    pub fn new(value: T) -> Self {
        Self(ManuallyDrop::new(value), DEVICE_NUMBER.load(SeqCst))
    }

    /// For work on the device. A child may only look at the value, through `Deref`.
    pub fn get(&self) -> PyResult<&T> {
        if self.1 != DEVICE_NUMBER.load(SeqCst) {
            return Err(PyRuntimeError::new_err("this belongs to a device that was lost, and its values with it"));
        }
        check_not_forked().map(|()| &*self.0)
    }
}

impl<T> Deref for Unforked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Drop for Unforked<T> {
    fn drop(&mut self) {
        if !is_forked() {
            // SAFETY: this is the field's only drop, and nothing uses it afterwards.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}

fn prepare_for_driver(_: Python<'_>) -> PyResult<()> {
    check_not_forked()?;
    if !HAS_USED_DRIVER.swap(true, SeqCst) {
        // SAFETY: the thread is attached, and `at_exit` calls nothing of Python's.
        unsafe { pyo3::ffi::Py_AtExit(Some(at_exit)) };
    }
    Ok(())
}

fn in_driver<T>(work: impl FnOnce() -> T) -> T {
    let _shared = DRIVER.read().unwrap_or_else(PoisonError::into_inner);
    IS_DETACHED.set(true);
    let result = work();
    IS_DETACHED.set(false);
    result
}

/// Does `work` on this thread without the GIL. It is for work that borrows Python's memory, so Ctrl-C has to wait.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> wgtensor::Result<T> + Send) -> PyResult<T> {
    prepare_for_driver(py)?;
    py.detach(|| in_driver(work)).map_err(exception)
}

/// Waits for `work` without the GIL, until it is done or a signal's handler raises.
///
/// It runs on another thread, because not only reads block: so do compiling a kernel and submitting to a full queue.
pub fn wait<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> wgtensor::Result<T> + Send + 'static,
) -> PyResult<T> {
    prepare_for_driver(py)?;
    let (answer, answers) = channel();
    let worker = hand_over(Box::new(move || in_driver(|| drop(answer.send(work())))))?;
    let answers = Mutex::new(answers);
    loop {
        match py.detach(|| answers.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(PATIENCE)) {
            Ok(result) => {
                IDLE_WORKERS.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
                return result.map_err(exception);
            }
            // If this returns, the worker finishes its job unheard and ends.
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the GPU's thread failed")),
        }
    }
}

/// `wait`, for the work that an op sets off when much has been left lazy. So any op may release the GIL, and a lock that
/// is held around one has to be taken with `lock_py_attached`.
pub fn wait_within_op<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    if IS_DETACHED.get() {
        return Some(work());
    }
    Python::attach(|py| wait(py, || Ok(work()))).map_err(|exception| INTERRUPTION.set(Some(exception))).ok()
}

/// The error that takes `exception` through the crate, to be raised on the other side.
pub fn interrupted_by(exception: PyErr) -> wgtensor::Error {
    INTERRUPTION.set(Some(exception));
    wgtensor::binding::error(wgtensor::ErrorKind::Value, format_args!("the function raised an exception"))
}

pub fn take_interruption() -> Option<PyErr> {
    INTERRUPTION.take()
}

/// Gives `job` to an idle worker, or else to a new one, and returns that worker.
fn hand_over(mut job: Job) -> PyResult<Sender<Job>> {
    if let Some(worker) = IDLE_WORKERS.lock().unwrap_or_else(PoisonError::into_inner).pop() {
        match worker.send(job) {
            Ok(()) => return Ok(worker),
            Err(SendError(returned)) => job = returned,
        }
    }
    let (worker, jobs) = channel::<Job>();
    let serve = move || [job].into_iter().chain(jobs).for_each(|job| job());
    // Shader compilers recurse deeply, so it gets as much stack as a main thread.
    thread::Builder::new().name("wgtensor".into()).stack_size(8 << 20).spawn(serve)?;
    Ok(worker)
}

/// Lets the process end with work in flight, which is safe where a signal will end it.
#[pyfunction]
pub fn skip_wait_at_exit() {
    SKIPS_WAIT_AT_EXIT.store(true, SeqCst);
}

/// Drivers crash if the process runs their destructors while they work. This comes after Python's last statement, and
/// after it has given up its signal handlers, so Ctrl-C cuts the wait short.
extern "C" fn at_exit() {
    if !is_forked() && !SKIPS_WAIT_AT_EXIT.load(SeqCst) {
        std::mem::forget(DRIVER.write());
        IS_DETACHED.set(true);
        crate::device::drain();
    }
}
