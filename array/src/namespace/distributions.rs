//! The distributions whose elements are drawn each by itself.

use super::Stream;
use super::prelude::*;
use super::random::{Size, draw};

functions! { device;
    /// Floats from 0 to below 1. They are NumPy's for `Philox(key=seed)` while draws are multiples of 8 long.
    fn random(stream: Stream, size: Size = null, dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[], &|rng, _, size| rng.random(size, dtype))
    }

    /// Floats from `low` to below `high`.
    fn uniform(stream: Stream, low: Value = 0, high: Value = 1, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[low, high], &|rng, next, size| rng.uniform(next(), next(), size, dtype))
    }

    /// Finite normal floats of mean 0 and standard deviation 1.
    fn standard_normal(stream: Stream, size: Size = null, dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[], &|rng, _, size| rng.standard_normal(size, dtype))
    }

    /// Normal floats of mean `loc` and standard deviation `scale`.
    fn normal(stream: Stream, loc: Value = 0, scale: Value = 1, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[loc, scale], &|rng, next, size| rng.normal(next(), next(), size, dtype))
    }

    /// The exponentials of normal floats.
    fn lognormal(
        stream: Stream, mean: Value = 0, sigma: Value = 1, size: Size = null; dtype: DType = "float64",
    ) -> Tensor {
        draw(device, &stream, size, &[mean, sigma], &|rng, next, size| rng.lognormal(next(), next(), size, dtype))
    }

    /// Exponential floats of mean 1.
    fn standard_exponential(stream: Stream, size: Size = null, dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[], &|rng, _, size| rng.standard_exponential(size, dtype))
    }

    /// Exponential floats of mean `scale`.
    fn exponential(stream: Stream, scale: Value = 1, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[scale], &|rng, next, size| rng.exponential(next(), size, dtype))
    }

    /// Floats whose distance from `loc`, on either side, is exponential with mean `scale`.
    fn laplace(
        stream: Stream, loc: Value = 0, scale: Value = 1, size: Size = null; dtype: DType = "float64",
    ) -> Tensor {
        draw(device, &stream, size, &[loc, scale], &|rng, next, size| rng.laplace(next(), next(), size, dtype))
    }

    /// Floats that are below `x` with probability `expit((x - loc) / scale)`.
    fn logistic(
        stream: Stream, loc: Value = 0, scale: Value = 1, size: Size = null; dtype: DType = "float64",
    ) -> Tensor {
        draw(device, &stream, size, &[loc, scale], &|rng, next, size| rng.logistic(next(), next(), size, dtype))
    }

    /// Floats that are below `x` with probability `exp(-exp((loc - x) / scale))`.
    fn gumbel(stream: Stream, loc: Value = 0, scale: Value = 1, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[loc, scale], &|rng, next, size| rng.gumbel(next(), next(), size, dtype))
    }

    /// Floats of density `1 / (pi (1 + x ** 2))`.
    fn standard_cauchy(stream: Stream, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[], &|rng, _, size| rng.standard_cauchy(size, dtype))
    }

    /// The lengths of vectors of two normal floats of standard deviation `scale`.
    fn rayleigh(stream: Stream, scale: Value = 1, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[scale], &|rng, next, size| rng.rayleigh(next(), size, dtype))
    }

    /// Floats that are above `x` with probability `exp(-(x ** a))`.
    fn weibull(stream: Stream, a: Value, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[a], &|rng, next, size| rng.weibull(next(), size, dtype))
    }

    /// Floats that are above `x` with probability `(1 + x) ** -a`.
    fn pareto(stream: Stream, a: Value, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[a], &|rng, next, size| rng.pareto(next(), size, dtype))
    }

    /// Floats from 0 to 1 that are below `x` with probability `x ** a`.
    fn power(stream: Stream, a: Value, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[a], &|rng, next, size| rng.power(next(), size, dtype))
    }

    /// Floats whose density rises evenly from `left` to `mode`, and falls evenly to `right`.
    fn triangular(
        stream: Stream, left: Value, mode: Value, right: Value, size: Size = null; dtype: DType = "float64",
    ) -> Tensor {
        draw(device, &stream, size, &[left, mode, right], &|rng, next, size| {
            rng.triangular(next(), next(), next(), size, dtype)
        })
    }

    /// Inverse Gaussian floats, whose variance is `mean ** 3 / scale`.
    fn wald(stream: Stream, mean: Value, scale: Value, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[mean, scale], &|rng, next, size| rng.wald(next(), next(), size, dtype))
    }

    /// Angles from -pi to pi whose density is in proportion to `exp(kappa cos(x - mu))`.
    fn vonmises(stream: Stream, mu: Value, kappa: Value, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[mu, kappa], &|rng, next, size| rng.vonmises(next(), next(), size, dtype))
    }

    /// Floats whose density is in proportion to `x ** (shape - 1) exp(-x)`.
    fn standard_gamma(stream: Stream, shape: Value, size: Size = null, dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[shape], &|rng, next, size| rng.standard_gamma(next(), size, dtype))
    }

    /// `scale * standard_gamma(shape)`.
    fn gamma(stream: Stream, shape: Value, scale: Value = 1, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[shape, scale], &|rng, next, size| rng.gamma(next(), next(), size, dtype))
    }

    /// Floats from 0 to 1 whose density is in proportion to `x ** (a - 1) (1 - x) ** (b - 1)`.
    fn beta(stream: Stream, a: Value, b: Value, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[a, b], &|rng, next, size| rng.beta(next(), next(), size, dtype))
    }

    /// Sums of the squares of `df` standard normal floats.
    fn chisquare(stream: Stream, df: Value, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[df], &|rng, next, size| rng.chisquare(next(), size, dtype))
    }

    /// `chisquare` of normal floats whose means' squares sum to `nonc`.
    fn noncentral_chisquare(
        stream: Stream, df: Value, nonc: Value, size: Size = null; dtype: DType = "float64",
    ) -> Tensor {
        draw(device, &stream, size, &[df, nonc], &|rng, next, size| {
            rng.noncentral_chisquare(next(), next(), size, dtype)
        })
    }

    /// `chisquare(dfnum) / dfnum` over `chisquare(dfden) / dfden`.
    fn f(stream: Stream, dfnum: Value, dfden: Value, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[dfnum, dfden], &|rng, next, size| rng.f(next(), next(), size, dtype))
    }

    /// `f` with a `noncentral_chisquare` above.
    fn noncentral_f(
        stream: Stream, dfnum: Value, dfden: Value, nonc: Value, size: Size = null; dtype: DType = "float64",
    ) -> Tensor {
        draw(device, &stream, size, &[dfnum, dfden, nonc], &|rng, next, size| {
            rng.noncentral_f(next(), next(), next(), size, dtype)
        })
    }

    /// Student's t with `df` degrees of freedom.
    fn standard_t(stream: Stream, df: Value, size: Size = null; dtype: DType = "float64") -> Tensor {
        draw(device, &stream, size, &[df], &|rng, next, size| rng.standard_t(next(), size, dtype))
    }

    /// Bools that are true with probability `p`.
    fn bernoulli(stream: Stream, p: Value = 0.5, size: Size = null) -> Tensor {
        draw(device, &stream, size, &[p], &|rng, next, size| rng.bernoulli(next(), size))
    }

    /// The numbers of events that come independently, `lam` of them on average.
    fn poisson(stream: Stream, lam: Value = 1, size: Size = null) -> Tensor {
        draw(device, &stream, size, &[lam], &|rng, next, size| rng.poisson(next(), size))
    }

    /// The numbers of successes in `n` trials of probability `p`.
    fn binomial(stream: Stream, n: Whole, p: Value, size: Size = null) -> Tensor {
        draw(device, &stream, size, &[n.0, p], &|rng, next, size| rng.binomial(next(), next(), size))
    }

    /// The numbers of failures before `n` successes of probability `p`.
    fn negative_binomial(stream: Stream, n: Value, p: Value, size: Size = null) -> Tensor {
        draw(device, &stream, size, &[n, p], &|rng, next, size| rng.negative_binomial(next(), next(), size))
    }

    /// The numbers of good items among `nsample` that are taken from `ngood` good and `nbad` bad ones.
    fn hypergeometric(stream: Stream, ngood: Whole, nbad: Whole, nsample: Whole, size: Size = null) -> Tensor {
        draw(device, &stream, size, &[ngood.0, nbad.0, nsample.0], &|rng, next, size| {
            rng.hypergeometric(next(), next(), next(), size)
        })
    }

    /// The numbers of trials up to and with the first success of probability `p`.
    fn geometric(stream: Stream, p: Value, size: Size = null) -> Tensor {
        draw(device, &stream, size, &[p], &|rng, next, size| rng.geometric(next(), size))
    }

    /// Positive ints whose probability is in proportion to `p ** k / k`.
    fn logseries(stream: Stream, p: Value, size: Size = null) -> Tensor {
        draw(device, &stream, size, &[p], &|rng, next, size| rng.logseries(next(), size))
    }

    /// Positive ints whose probability is in proportion to `k ** -a`.
    fn zipf(stream: Stream, a: Value, size: Size = null) -> Tensor {
        draw(device, &stream, size, &[a], &|rng, next, size| rng.zipf(next(), size))
    }
}
