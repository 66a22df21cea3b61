//! A random generator as Python holds it. Each method is the crate's method of that name.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use wgtensor::{Rng, Tensor};

use crate::device::device;
use crate::errors::exception;
use crate::operands::{Code, Value};
use crate::process::check_not_forked;
use crate::tensor::Handle;

/// A place in a stream of random numbers. Threads take turns at it.
#[pyclass(frozen, name = "Rng", module = "wgtensor._native")]
pub struct Generator(Mutex<Rng>);

impl Generator {
    fn with<T>(&self, body: impl FnOnce(&mut Rng) -> T) -> PyResult<T> {
        check_not_forked()?;
        // An op may release the GIL, so a thread that waits for its turn must not hold that.
        Python::attach(|py| Ok(body(&mut self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner))))
    }

    fn draw(&self, body: impl FnOnce(&mut Rng) -> wgtensor::Result<Tensor>) -> PyResult<Handle> {
        self.with(body)?.map(Handle::new).map_err(exception)
    }
}

#[pymethods]
impl Generator {
    #[new]
    fn new(py: Python<'_>, key: u128) -> PyResult<Self> {
        Ok(Self(Mutex::new(Rng::new(device(py)?, key.cast_signed()))))
    }

    fn copy(&self) -> PyResult<Self> {
        self.with(|rng| Self(Mutex::new(rng.clone())))
    }

    fn spawn(&self) -> PyResult<Self> {
        self.with(|rng| Self(Mutex::new(rng.spawn())))
    }

    fn random(&self, shape: Vec<usize>, dtype: Code) -> PyResult<Handle> {
        self.draw(|rng| rng.random(shape, dtype.0))
    }

    fn standard_normal(&self, shape: Vec<usize>, dtype: Code) -> PyResult<Handle> {
        self.draw(|rng| rng.standard_normal(shape, dtype.0))
    }

    fn uniform(&self, low: Value, high: Value, shape: Vec<usize>, dtype: Code) -> PyResult<Handle> {
        self.draw(|rng| rng.uniform(low.0, high.0, shape, dtype.0))
    }

    fn normal(&self, mean: Value, std: Value, shape: Vec<usize>, dtype: Code) -> PyResult<Handle> {
        self.draw(|rng| rng.normal(mean.0, std.0, shape, dtype.0))
    }

    fn exponential(&self, scale: Value, shape: Vec<usize>, dtype: Code) -> PyResult<Handle> {
        self.draw(|rng| rng.exponential(scale.0, shape, dtype.0))
    }

    fn integers(&self, low: Value, high: Value, shape: Vec<usize>, dtype: Code) -> PyResult<Handle> {
        self.draw(|rng| rng.integers(low.0, high.0, shape, dtype.0))
    }

    fn bernoulli(&self, p: Value, shape: Vec<usize>) -> PyResult<Handle> {
        self.draw(|rng| rng.bernoulli(p.0, shape))
    }

    fn categorical(&self, logits: &Handle, axis: isize) -> PyResult<Handle> {
        let logits = logits.get()?;
        self.draw(|rng| rng.categorical(logits, axis))
    }

    fn choice(&self, items: &Handle, shape: Vec<usize>, replace: bool, weights: Option<&Handle>) -> PyResult<Handle> {
        let (items, weights) = (items.get()?, weights.map(Handle::get).transpose()?);
        self.draw(|rng| rng.choice(items, shape, replace, weights))
    }

    fn permutation(&self, length: usize) -> PyResult<Handle> {
        self.draw(|rng| rng.permutation(length))
    }
}
