"""The distributions that `Generator` and `RandomState` share."""

from __future__ import annotations

from .._arguments import ArrayLike, Ints, into
from .._dtypes import DTypeLike, float64
from .._native import Array
from .._rules import random_rules
from ._parameters import Drawn, covariance_tolerance, draw, parameter, refuse_if, shape_of, size_for, whole
from ._picks import Picks


class Distributions(Picks):
    __slots__ = ()

    def random(self, size: Ints | None = None, dtype: DTypeLike = float64, out: Array | None = None) -> Drawn:
        """Floats from 0 to below 1. They are NumPy's for `Philox(key=seed)` while draws are multiples of 8 long."""
        size = size_for("random", size, dtype, out)
        return into("random", draw(self._rng, random_rules.random, [], size, dtype), out)

    def uniform(
        self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Drawn:
        """Floats from `low` to below `high`."""
        return draw(self._rng, random_rules.uniform, [parameter(low), parameter(high)], size, dtype)

    def standard_normal(self, size: Ints | None = None, dtype: DTypeLike = float64, out: Array | None = None) -> Drawn:
        """Finite normal floats of mean 0 and standard deviation 1."""
        size = size_for("standard_normal", size, dtype, out)
        return into("standard_normal", draw(self._rng, random_rules.standard_normal, [], size, dtype), out)

    def normal(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Drawn:
        """Normal floats of mean `loc` and standard deviation `scale`."""
        return draw(self._rng, random_rules.normal, [parameter(loc), parameter(scale)], size, dtype)

    def lognormal(
        self, mean: ArrayLike = 0.0, sigma: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Drawn:
        """The exponentials of normal floats."""
        return draw(self._rng, random_rules.lognormal, [parameter(mean), parameter(sigma)], size, dtype)

    def standard_exponential(
        self, size: Ints | None = None, dtype: DTypeLike = float64, method: str = "zig", out: Array | None = None
    ) -> Drawn:
        """Exponential floats of mean 1. They are drawn by inversion, whatever the `method`."""
        size = size_for("standard_exponential", size, dtype, out)
        return into("standard_exponential", draw(self._rng, random_rules.standard_exponential, [], size, dtype), out)

    def exponential(self, scale: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """Exponential floats of mean `scale`."""
        return draw(self._rng, random_rules.exponential, [parameter(scale)], size, dtype)

    def laplace(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Drawn:
        """Floats whose distance from `loc`, on either side, is exponential with mean `scale`."""
        return draw(self._rng, random_rules.laplace, [parameter(loc), parameter(scale)], size, dtype)

    def logistic(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Drawn:
        """Floats that are below `x` with probability `expit((x - loc) / scale)`."""
        return draw(self._rng, random_rules.logistic, [parameter(loc), parameter(scale)], size, dtype)

    def gumbel(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Drawn:
        """Floats that are below `x` with probability `exp(-exp((loc - x) / scale))`."""
        return draw(self._rng, random_rules.gumbel, [parameter(loc), parameter(scale)], size, dtype)

    def standard_cauchy(self, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """Floats of density `1 / (pi (1 + x**2))`."""
        return draw(self._rng, random_rules.standard_cauchy, [], size, dtype)

    def rayleigh(self, scale: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """The lengths of vectors of two normal floats of standard deviation `scale`."""
        return draw(self._rng, random_rules.rayleigh, [parameter(scale)], size, dtype)

    def weibull(self, a: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """Floats that are above `x` with probability `exp(-x**a)`."""
        return draw(self._rng, random_rules.weibull, [parameter(a)], size, dtype)

    def pareto(self, a: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """Floats that are above `x` with probability `(1 + x)**-a`."""
        return draw(self._rng, random_rules.pareto, [parameter(a)], size, dtype)

    def power(self, a: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """Floats from 0 to 1 that are below `x` with probability `x**a`."""
        return draw(self._rng, random_rules.power, [parameter(a)], size, dtype)

    def triangular(
        self,
        left: ArrayLike,
        mode: ArrayLike,
        right: ArrayLike,
        size: Ints | None = None,
        *,
        dtype: DTypeLike = float64,
    ) -> Drawn:
        """Floats whose density rises evenly from `left` to `mode`, and falls evenly to `right`."""
        return draw(
            self._rng, random_rules.triangular, [parameter(left), parameter(mode), parameter(right)], size, dtype
        )

    def wald(self, mean: ArrayLike, scale: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """Inverse Gaussian floats, whose variance is `mean**3 / scale`."""
        return draw(self._rng, random_rules.wald, [parameter(mean), parameter(scale)], size, dtype)

    def vonmises(
        self, mu: ArrayLike, kappa: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Drawn:
        """Angles from -pi to pi whose density is in proportion to `exp(kappa cos(x - mu))`."""
        return draw(self._rng, random_rules.vonmises, [parameter(mu), parameter(kappa)], size, dtype)

    def standard_gamma(
        self, shape: ArrayLike, size: Ints | None = None, dtype: DTypeLike = float64, out: Array | None = None
    ) -> Drawn:
        """Floats whose density is in proportion to `x**(shape - 1) exp(-x)`."""
        size = size_for("standard_gamma", size, dtype, out)
        return into(
            "standard_gamma", draw(self._rng, random_rules.standard_gamma, [parameter(shape)], size, dtype), out
        )

    def gamma(
        self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Drawn:
        """`scale * standard_gamma(shape)`."""
        return draw(self._rng, random_rules.gamma, [parameter(shape), parameter(scale)], size, dtype)

    def beta(self, a: ArrayLike, b: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """Floats from 0 to 1 whose density is in proportion to `x**(a - 1) (1 - x)**(b - 1)`."""
        return draw(self._rng, random_rules.beta, [parameter(a), parameter(b)], size, dtype)

    def chisquare(self, df: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """Sums of the squares of `df` standard normal floats."""
        return draw(self._rng, random_rules.chisquare, [parameter(df)], size, dtype)

    def noncentral_chisquare(
        self, df: ArrayLike, nonc: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Drawn:
        """`chisquare` of normal floats whose means' squares sum to `nonc`."""
        return draw(self._rng, random_rules.noncentral_chisquare, [parameter(df), parameter(nonc)], size, dtype)

    def f(self, dfnum: ArrayLike, dfden: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """`chisquare(dfnum) / dfnum` over `chisquare(dfden) / dfden`."""
        return draw(self._rng, random_rules.f, [parameter(dfnum), parameter(dfden)], size, dtype)

    def noncentral_f(
        self,
        dfnum: ArrayLike,
        dfden: ArrayLike,
        nonc: ArrayLike,
        size: Ints | None = None,
        *,
        dtype: DTypeLike = float64,
    ) -> Drawn:
        """`f` with a `noncentral_chisquare` above."""
        return draw(
            self._rng, random_rules.noncentral_f, [parameter(dfnum), parameter(dfden), parameter(nonc)], size, dtype
        )

    def standard_t(self, df: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Drawn:
        """Student's t with `df` degrees of freedom."""
        return draw(self._rng, random_rules.standard_t, [parameter(df)], size, dtype)

    def poisson(self, lam: ArrayLike = 1.0, size: Ints | None = None) -> Drawn:
        """The numbers of events that come independently, `lam` of them on average."""
        return draw(self._rng, random_rules.poisson, [parameter(lam)], size)

    def binomial(self, n: ArrayLike, p: ArrayLike, size: Ints | None = None) -> Drawn:
        """The numbers of successes in `n` trials of probability `p`."""
        return draw(self._rng, random_rules.binomial, [whole(n), parameter(p)], size)

    def negative_binomial(self, n: ArrayLike, p: ArrayLike, size: Ints | None = None) -> Drawn:
        """The numbers of failures before `n` successes of probability `p`."""
        return draw(self._rng, random_rules.negative_binomial, [parameter(n), parameter(p)], size)

    def hypergeometric(self, ngood: ArrayLike, nbad: ArrayLike, nsample: ArrayLike, size: Ints | None = None) -> Drawn:
        """The numbers of good items among `nsample` that are taken from `ngood` good and `nbad` bad ones."""
        return draw(self._rng, random_rules.hypergeometric, [whole(ngood), whole(nbad), whole(nsample)], size)

    def geometric(self, p: ArrayLike, size: Ints | None = None) -> Drawn:
        """The numbers of trials up to and with the first success of probability `p`."""
        return draw(self._rng, random_rules.geometric, [parameter(p)], size)

    def logseries(self, p: ArrayLike, size: Ints | None = None) -> Drawn:
        """Positive ints whose probability is in proportion to `p**k / k`."""
        return draw(self._rng, random_rules.logseries, [parameter(p)], size)

    def zipf(self, a: ArrayLike, size: Ints | None = None) -> Drawn:
        """Positive ints whose probability is in proportion to `k**-a`."""
        return draw(self._rng, random_rules.zipf, [parameter(a)], size)

    def dirichlet(self, alpha: ArrayLike, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Array:
        """Shares that sum to 1 along a last axis, whose means are in proportion to `alpha`."""
        shapes = parameter(alpha)
        refuse_if("dirichlet", shapes, lambda alpha: alpha < 0, "`alpha` has to be 0 or more")
        return random_rules.dirichlet(self._rng, shapes, size, dtype)

    def multinomial(self, n: ArrayLike, pvals: ArrayLike, size: Ints | None = None) -> Array:
        """How often each category along the last axis of `pvals` comes in `n` trials. The last takes what is left of 1."""
        trials, chances = whole(n), parameter(pvals)
        refuse_if("multinomial", trials, lambda n: n < 0, "`n` has to be 0 or more")
        refuse_if("multinomial", chances, lambda p: ~((p >= 0) & (p <= 1)), "`pvals` have to be from 0 to 1")
        excess = "`pvals` before the last have to sum to at most 1"
        refuse_if("multinomial", chances, lambda p: (p.itemsize == 8) & (p[..., :-1].sum(-1) > 1 + 1e-12), excess)
        return random_rules.multinomial(self._rng, trials, chances, size)

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Ints | None = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
        dtype: DTypeLike = float64,
    ) -> Array:
        """Normal vectors along a last axis. The methods 'svd' and 'eigh' are the same, and take a singular `cov`.

        A `cov` on the GPU is not read, so where NumPy would warn of it, reading the result is an error.
        """
        centre, matrix = parameter(mean), parameter(cov)
        if len(shape_of(centre)) != 1:
            raise ValueError(f"multivariate_normal: `mean` has to be a vector, not of shape {shape_of(centre)}")
        tolerance = 0.0 if method == "cholesky" else covariance_tolerance(matrix, check_valid, tol)
        return random_rules.multivariate_normal(self._rng, centre, matrix, size, tolerance, method, dtype)
