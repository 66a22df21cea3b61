//! A random generator as Python holds it. Each draw is the crate's method of that name.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use wgtensor::{Factoring, Rng, RngState, Tensor};

use crate::arguments::Code;
use crate::array::Output;
use crate::device::device;
use crate::errors::exception;
use crate::operands::{Input, Term, optional};

/// A place in a stream of random numbers. Threads take turns at it. It holds no device, so making one opens none.
#[pyclass(frozen, name = "Rng", module = "wgtensor._native")]
pub struct Generator(Mutex<RngState>);

impl Generator {
    fn lock(&self, py: Python<'_>) -> MutexGuard<'_, RngState> {
        // An op may release the GIL, so a thread that waits for its turn must not hold that.
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    fn with<T>(&self, py: Python<'_>, body: impl FnOnce(&mut Rng) -> T) -> PyResult<T> {
        let (device, mut state) = (device(py)?, self.lock(py));
        let mut rng = Rng::from_state(device, *state);
        let result = body(&mut rng);
        *state = rng.state();
        Ok(result)
    }

    fn draw(&self, py: Python<'_>, body: impl FnOnce(&mut Rng) -> wgtensor::Result<Tensor>) -> PyResult<Output> {
        self.with(py, body)?.map(Output).map_err(exception)
    }
}

/// PyO3 takes one block of methods, and expands no macro inside it. A law takes its parameters, a shape, and a dtype if
/// its row names one.
macro_rules! methods {
    (laws { $($law:ident($($parameter:ident: $kind:ty),*) $($dtype:ident)?;)* } $($others:tt)*) => {
        #[pymethods]
        impl Generator {
            $(fn $law(&self, py: Python<'_>, $($parameter: $kind,)* shape: Vec<usize> $(, $dtype: Code)?) -> PyResult<Output> {
                self.draw(py, |rng| rng.$law($($parameter.0,)* shape $(, $dtype.0)?))
            })*

            $($others)*
        }
    };
}

methods! {
    laws {
        bernoulli(p: Term);
        beta(a: Term, b: Term) dtype;
        binomial(n: Term, p: Term);
        chisquare(df: Term) dtype;
        dirichlet(alpha: Input) dtype;
        exponential(scale: Term) dtype;
        f(dfnum: Term, dfden: Term) dtype;
        gamma(k: Term, scale: Term) dtype;
        geometric(p: Term);
        gumbel(loc: Term, scale: Term) dtype;
        hypergeometric(ngood: Term, nbad: Term, nsample: Term);
        integers(low: Term, high: Term) dtype;
        laplace(loc: Term, scale: Term) dtype;
        logistic(loc: Term, scale: Term) dtype;
        lognormal(mean: Term, sigma: Term) dtype;
        logseries(p: Term);
        multinomial(n: Term, pvals: Input);
        multivariate_hypergeometric(colors: Input, nsample: Term);
        negative_binomial(n: Term, p: Term);
        noncentral_chisquare(df: Term, nonc: Term) dtype;
        noncentral_f(dfnum: Term, dfden: Term, nonc: Term) dtype;
        normal(mean: Term, std: Term) dtype;
        pareto(a: Term) dtype;
        poisson(lam: Term);
        power(a: Term) dtype;
        random() dtype;
        rayleigh(scale: Term) dtype;
        standard_cauchy() dtype;
        standard_exponential() dtype;
        standard_gamma(k: Term) dtype;
        standard_normal() dtype;
        standard_t(df: Term) dtype;
        triangular(left: Term, mode: Term, right: Term) dtype;
        uniform(low: Term, high: Term) dtype;
        vonmises(mu: Term, kappa: Term) dtype;
        wald(mean: Term, scale: Term) dtype;
        weibull(a: Term) dtype;
        zipf(a: Term);
    }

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
        self.with(py, |rng| Self(Mutex::new(rng.spawn().state())))
    }

    /// Without a `tolerance`, it is by Cholesky's factor.
    fn multivariate_normal(
        &self,
        py: Python<'_>,
        mean: Input,
        cov: Input,
        tolerance: Option<f64>,
        shape: Vec<usize>,
        dtype: Code,
    ) -> PyResult<Output> {
        let factoring = tolerance.map_or(Factoring::Cholesky, |tolerance| Factoring::Eigh { tolerance });
        self.draw(py, |rng| rng.multivariate_normal(mean.0, cov.0, factoring, shape, dtype.0))
    }

    fn categorical(&self, py: Python<'_>, logits: Input, axis: isize) -> PyResult<Output> {
        self.draw(py, |rng| rng.categorical(logits.0, axis))
    }

    fn choice(&self, py: Python<'_>, items: Input, shape: Vec<usize>, replace: bool, p: Option<Input>) -> PyResult<Output> {
        self.draw(py, |rng| rng.choice(items.0, shape, replace, optional(&p)))
    }

    fn permutation(&self, py: Python<'_>, length: usize) -> PyResult<Output> {
        self.draw(py, |rng| rng.permutation(length))
    }

    fn permuted(&self, py: Python<'_>, x: Input, axis: isize) -> PyResult<Output> {
        self.draw(py, |rng| rng.permuted(x.0, axis))
    }

    fn bytes(&self, py: Python<'_>, length: usize) -> PyResult<Output> {
        self.draw(py, |rng| rng.bytes(length))
    }
}
