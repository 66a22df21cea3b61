//! A random generator as Python holds it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use wgtensor::{Rng, RngState};

use crate::device::device;

/// A place in a stream of random numbers. Threads take turns at it. It holds no device, so making one opens none.
#[pyclass(frozen, name = "Rng", module = "wgtensor._native")]
pub struct Generator(Mutex<RngState>);

impl Generator {
    pub fn lock(&self, py: Python<'_>) -> MutexGuard<'_, RngState> {
        // An op may release the GIL, so a thread that waits for its turn must not hold that.
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Generator {
    #[new]
    fn new(key: u128, blocks: u64, children: u64) -> Self {
        Self(Mutex::new(RngState { key, blocks, children }))
    }

    fn state(&self, py: Python<'_>) -> (u128, u64, u64) {
        let RngState { key, blocks, children } = *self.lock(py);
        (key, blocks, children)
    }

    fn restore(&self, py: Python<'_>, key: u128, blocks: u64, children: u64) {
        *self.lock(py) = RngState { key, blocks, children };
    }

    fn spawn(&self, py: Python<'_>) -> PyResult<Self> {
        let (device, mut state) = (device(py)?, self.lock(py));
        let mut rng = Rng::from_state(device, *state);
        let child = rng.spawn();
        *state = rng.state();
        Ok(Self(Mutex::new(child.state())))
    }
}
