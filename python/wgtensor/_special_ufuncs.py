# Written by scripts/generate-python: change the Rust, not this.
"""The functions that work element by element. Operands broadcast, and are promoted as in NumPy."""

from ._ufunc import Binary, Ternary, Unary

__all__ = [
    "beta",
    "betainc",
    "betaln",
    "digamma",
    "entr",
    "erf",
    "erfc",
    "erfcinv",
    "erfcx",
    "erfinv",
    "exp1",
    "expi",
    "expit",
    "exprel",
    "gamma",
    "gammainc",
    "gammaincc",
    "gammaln",
    "gammasgn",
    "i0",
    "i0e",
    "i1",
    "i1e",
    "j0",
    "j1",
    "k0",
    "k1",
    "kl_div",
    "log_expit",
    "log_ndtr",
    "logit",
    "ndtr",
    "ndtri",
    "psi",
    "rel_entr",
    "xlog1py",
    "xlogy",
    "y0",
    "y1",
]
beta: Binary = Binary("beta", "`gamma(x1) * gamma(x2) / gamma(x1 + x2)`.")
betainc: Ternary = Ternary(
    "betainc",
    "The regularised incomplete beta function: the chance that a beta variable of shapes `x1` and `x2` is below "
    "`x3`. Only `x3` has a gradient.",
)
betaln: Binary = Binary("betaln", "The logarithm of the magnitude of `beta`.")
digamma: Unary = Unary("digamma", "The derivative of `gammaln`.")
psi: Unary = digamma
entr: Unary = Unary("entr", "`-x * log(x)`: 0 at 0, and `-inf` below.")
erf: Unary = Unary("erf", "The error function, of real numbers.")
erfc: Unary = Unary("erfc", "`1 - erf(x)`, with all its digits in the tail.")
erfcinv: Unary = Unary("erfcinv", "The inverse of `erfc`, from 0 to 2.")
erfcx: Unary = Unary("erfcx", "`exp(x^2) * erfc(x)`, which does not underflow.")
erfinv: Unary = Unary("erfinv", "The inverse of `erf`, from -1 to 1.")
exp1: Unary = Unary("exp1", "The exponential integral E1, of `exp(-t) / t` from `x` on. It is NaN below 0.")
expi: Unary = Unary("expi", "The exponential integral Ei, the principal value of that of `exp(t) / t` up to `x`.")
expit: Unary = Unary("expit", "`1 / (1 + exp(-x))`.")
exprel: Unary = Unary("exprel", "`(exp(x) - 1) / x`, and 1 at 0.")
gamma: Unary = Unary(
    "gamma",
    "The gamma function, which is `(x - 1)!` for a whole number. It is infinite at 0, and NaN at the other poles.",
)
gammainc: Binary = Binary(
    "gammainc",
    "The regularised lower incomplete gamma function: the chance that a gamma variable of shape `x1` is below `x2`."
    " Only `x2` has a gradient.",
)
gammaincc: Binary = Binary("gammaincc", "`1 - gammainc`, with all its digits in the tail. Only `x2` has a gradient.")
gammaln: Unary = Unary("gammaln", "The logarithm of the magnitude of `gamma`.")
gammasgn: Unary = Unary("gammasgn", "The sign of `gamma`.")
i0: Unary = Unary("i0", "The modified Bessel function of the first kind, of order 0.")
i0e: Unary = Unary("i0e", "`exp(-abs(x)) * i0(x)`, which does not overflow.")
i1: Unary = Unary("i1", "The modified Bessel function of the first kind, of order 1.")
i1e: Unary = Unary("i1e", "`exp(-abs(x)) * i1(x)`, which does not overflow.")
j0: Unary = Unary("j0", "The Bessel function of the first kind, of order 0.")
j1: Unary = Unary("j1", "The Bessel function of the first kind, of order 1.")
k0: Unary = Unary("k0", "The modified Bessel function of the second kind, of order 0. It is NaN below 0.")
k1: Unary = Unary("k1", "The modified Bessel function of the second kind, of order 1. It is NaN below 0.")
kl_div: Binary = Binary("kl_div", "`rel_entr(x2) - x1 + x2`, with all its digits where the two are close.")
log_expit: Unary = Unary("log_expit", "The logarithm of `sigmoid`, with all its digits in both tails.")
log_ndtr: Unary = Unary("log_ndtr", "The logarithm of `ndtr`, with all its digits in both tails.")
logit: Unary = Unary("logit", "`log(x / (1 - x))`, the inverse of `sigmoid`.")
ndtr: Unary = Unary("ndtr", "The standard normal distribution function.")
ndtri: Unary = Unary("ndtri", "The inverse of `ndtr`: the quantiles of the standard normal distribution.")
rel_entr: Binary = Binary("rel_entr", "`x1 * log(x1 / x2)`: 0 where `x1` is, and infinite where either is negative.")
xlog1py: Binary = Binary("xlog1py", "`x1 * log1p(x2)`, and 0 where `x1` is, unless `x2` is NaN.")
xlogy: Binary = Binary("xlogy", "`x1 * log(x2)`, and 0 where `x1` is, unless `x2` is NaN.")
y0: Unary = Unary("y0", "The Bessel function of the second kind, of order 0. It is NaN below 0.")
y1: Unary = Unary("y1", "The Bessel function of the second kind, of order 1. It is NaN below 0.")
