//! A random generator as Python holds it. Each method is the crate's method of that name.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use wgtensor::{Rng, Tensor};

use crate::arguments::Code;
use crate::array::Output;
use crate::device::device;
use crate::errors::exception;
use crate::operands::{Input, Term, optional};
use crate::process::Unforked;

/// A place in a stream of random numbers. Threads take turns at it.
#[pyclass(frozen, name = "Rng", module = "wgtensor._native")]
pub struct Generator(Unforked<Mutex<Rng>>);

impl Generator {
    fn of(rng: Rng) -> Self {
        Self(Unforked::new(Mutex::new(rng)))
    }

    fn with<T>(&self, body: impl FnOnce(&mut Rng) -> T) -> PyResult<T> {
        let rng = self.0.get()?;
        // An op may release the GIL, so a thread that waits for its turn must not hold that.
        Python::attach(|py| Ok(body(&mut rng.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner))))
    }

    fn draw(&self, body: impl FnOnce(&mut Rng) -> wgtensor::Result<Tensor>) -> PyResult<Output> {
        self.with(body)?.map(Output).map_err(exception)
    }
}

#[pymethods]
impl Generator {
    #[new]
    fn new(py: Python<'_>, key: u128) -> PyResult<Self> {
        Ok(Self::of(Rng::new(device(py)?, key.cast_signed())))
    }

    fn copy(&self) -> PyResult<Self> {
        self.with(|rng| Self::of(rng.clone()))
    }

    fn spawn(&self) -> PyResult<Self> {
        self.with(|rng| Self::of(rng.spawn()))
    }

    fn random(&self, shape: Vec<usize>, dtype: Code) -> PyResult<Output> {
        self.draw(|rng| rng.random(shape, dtype.0))
    }

    fn standard_normal(&self, shape: Vec<usize>, dtype: Code) -> PyResult<Output> {
        self.draw(|rng| rng.standard_normal(shape, dtype.0))
    }

    fn uniform(&self, low: Term, high: Term, shape: Vec<usize>, dtype: Code) -> PyResult<Output> {
        self.draw(|rng| rng.uniform(low.0, high.0, shape, dtype.0))
    }

    fn normal(&self, mean: Term, std: Term, shape: Vec<usize>, dtype: Code) -> PyResult<Output> {
        self.draw(|rng| rng.normal(mean.0, std.0, shape, dtype.0))
    }

    fn exponential(&self, scale: Term, shape: Vec<usize>, dtype: Code) -> PyResult<Output> {
        self.draw(|rng| rng.exponential(scale.0, shape, dtype.0))
    }

    fn integers(&self, low: Term, high: Term, shape: Vec<usize>, dtype: Code) -> PyResult<Output> {
        self.draw(|rng| rng.integers(low.0, high.0, shape, dtype.0))
    }

    fn bernoulli(&self, p: Term, shape: Vec<usize>) -> PyResult<Output> {
        self.draw(|rng| rng.bernoulli(p.0, shape))
    }

    fn categorical(&self, logits: Input, axis: isize) -> PyResult<Output> {
        let logits = &logits.0;
        self.draw(|rng| rng.categorical(logits, axis))
    }

    fn choice(&self, items: Input, shape: Vec<usize>, replace: bool, weights: Option<Input>) -> PyResult<Output> {
        let (items, weights) = (&items.0, optional(&weights));
        self.draw(|rng| rng.choice(items, shape, replace, weights))
    }

    fn permutation(&self, length: usize) -> PyResult<Output> {
        self.draw(|rng| rng.permutation(length))
    }
}
