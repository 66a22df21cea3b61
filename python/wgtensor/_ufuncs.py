# Written by scripts/generate-python: change the Rust, not this.
"""The functions that work element by element. Operands broadcast, and are promoted as in NumPy."""

from ._array import Array, ArrayLike
from ._operands import binary, unary

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "cbrt",
    "ceil",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "divide",
    "equal",
    "exp",
    "exp2",
    "expm1",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "greater",
    "greater_equal",
    "hypot",
    "imag",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "mod",
    "negative",
    "nextafter",
    "not_equal",
    "pow",
    "power",
    "real",
    "reciprocal",
    "remainder",
    "right_shift",
    "round",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
]


def abs(x: ArrayLike, /) -> Array:
    """The magnitude, for ints (the lowest wraps), floats and complex, which gives its part's dtype within 4 ULP."""
    return Array(unary("abs", x))


absolute = abs


def acos(x: ArrayLike, /) -> Array:
    """The inverse cosine."""
    return Array(unary("acos", x))


arccos = acos


def acosh(x: ArrayLike, /) -> Array:
    """The inverse hyperbolic cosine."""
    return Array(unary("acosh", x))


arccosh = acosh


def asin(x: ArrayLike, /) -> Array:
    """The inverse sine."""
    return Array(unary("asin", x))


arcsin = asin


def asinh(x: ArrayLike, /) -> Array:
    """The inverse hyperbolic sine."""
    return Array(unary("asinh", x))


arcsinh = asinh


def atan(x: ArrayLike, /) -> Array:
    """The inverse tangent."""
    return Array(unary("atan", x))


arctan = atan


def atan2(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The angle of the point whose y is `x1` and whose x is `x2`, from -π to π."""
    return Array(binary("atan2", x1, x2))


arctan2 = atan2


def atanh(x: ArrayLike, /) -> Array:
    """The inverse hyperbolic tangent."""
    return Array(unary("atanh", x))


arctanh = atanh


def bitwise_and(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 & x2`, for bool and ints."""
    return Array(binary("bitwise_and", x1, x2))


def bitwise_or(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 | x2`, for bool and ints."""
    return Array(binary("bitwise_or", x1, x2))


def bitwise_xor(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 ^ x2`, for bool and ints."""
    return Array(binary("bitwise_xor", x1, x2))


def cbrt(x: ArrayLike, /) -> Array:
    """The real cube root, which is exact for a perfect cube."""
    return Array(unary("cbrt", x))


def ceil(x: ArrayLike, /) -> Array:
    """Rounds up, for ints and floats."""
    return Array(unary("ceil", x))


def conj(x: ArrayLike, /) -> Array:
    """The complex conjugate. Ints and floats are their own."""
    return Array(unary("conj", x))


conjugate = conj


def copysign(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The magnitude of `x1` with the sign of `x2`, float-valued."""
    return Array(binary("copysign", x1, x2))


def cos(x: ArrayLike, /) -> Array:
    """The cosine, of radians."""
    return Array(unary("cos", x))


def cosh(x: ArrayLike, /) -> Array:
    """The hyperbolic cosine."""
    return Array(unary("cosh", x))


def divide(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 / x2`, float-valued or complex. Complex is within 8 ULP, and overflows only where the result does."""
    return Array(binary("div", x1, x2))


true_divide = divide


def equal(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 == x2`, as bool."""
    return Array(binary("eq", x1, x2))


def exp(x: ArrayLike, /) -> Array:
    """e to the power `x`."""
    return Array(unary("exp", x))


def exp2(x: ArrayLike, /) -> Array:
    """2 to the power `x`. For complex numbers, the bound holds up to an imaginary part of 1e15."""
    return Array(unary("exp2", x))


def expm1(x: ArrayLike, /) -> Array:
    """`exp(x) - 1`, accurate near zero."""
    return Array(unary("expm1", x))


def floor(x: ArrayLike, /) -> Array:
    """Rounds down, for ints and floats."""
    return Array(unary("floor", x))


def floor_divide(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The quotient rounded down, as Python's `//`. An int by zero gives 0; a float is a whole number within 4 ULP."""
    return Array(binary("floor_div", x1, x2))


def fmax(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The larger of the two. NaN loses."""
    return Array(binary("fmax", x1, x2))


def fmin(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The smaller of the two. NaN loses."""
    return Array(binary("fmin", x1, x2))


def fmod(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The remainder with the sign of `x1`, as Rust's `%`, for ints and floats. An int by zero gives 0."""
    return Array(binary("fmod", x1, x2))


def greater(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 > x2`, as bool."""
    return Array(binary("gt", x1, x2))


def greater_equal(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 >= x2`, as bool."""
    return Array(binary("ge", x1, x2))


def hypot(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`sqrt(self² + other²)` without overflow."""
    return Array(binary("hypot", x1, x2))


def imag(x: ArrayLike, /) -> Array:
    """The imaginary part. That of ints and floats is zero."""
    return Array(unary("imag", x))


def invert(x: ArrayLike, /) -> Array:
    """`!x`, for bool and ints."""
    return Array(unary("bitwise_not", x))


bitwise_invert = bitwise_not = invert


def isfinite(x: ArrayLike, /) -> Array:
    """Whether it is neither infinite nor NaN."""
    return Array(unary("is_finite", x))


def isinf(x: ArrayLike, /) -> Array:
    """Whether it, or a part of it, is infinite."""
    return Array(unary("is_inf", x))


def isnan(x: ArrayLike, /) -> Array:
    """Whether it is NaN."""
    return Array(unary("is_nan", x))


def left_shift(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 << x2`, for ints. A count that is negative or at least the width shifts everything out."""
    return Array(binary("shift_left", x1, x2))


bitwise_left_shift = left_shift


def less(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 < x2`, as bool."""
    return Array(binary("lt", x1, x2))


def less_equal(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 <= x2`, as bool."""
    return Array(binary("le", x1, x2))


def log(x: ArrayLike, /) -> Array:
    """The natural logarithm."""
    return Array(unary("log", x))


def log10(x: ArrayLike, /) -> Array:
    """The logarithm to base 10."""
    return Array(unary("log10", x))


def log1p(x: ArrayLike, /) -> Array:
    """`log(1 + x)`, accurate near zero."""
    return Array(unary("log1p", x))


def log2(x: ArrayLike, /) -> Array:
    """The logarithm to base 2."""
    return Array(unary("log2", x))


def logaddexp(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`log(exp(x1) + exp(x2))` without overflow, within 4 ULP of the result or of 1."""
    return Array(binary("logaddexp", x1, x2))


def logical_and(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """Whether both are nonzero."""
    return Array(binary("logical_and", x1, x2))


def logical_not(x: ArrayLike, /) -> Array:
    """Whether it is zero."""
    return Array(unary("logical_not", x))


def logical_or(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """Whether either is nonzero."""
    return Array(binary("logical_or", x1, x2))


def logical_xor(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """Whether exactly one is nonzero."""
    return Array(binary("logical_xor", x1, x2))


def negative(x: ArrayLike, /) -> Array:
    """`-x`, for ints, floats and complex."""
    return Array(unary("neg", x))


def nextafter(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The neighbour of `x1` in the direction of `x2`, or `x2` where they are equal. It is float-valued and exact,
    and steps through the subnormals. Narrow floats step in their own dtype, to which a scalar is rounded.
    """
    return Array(binary("nextafter", x1, x2))


def not_equal(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 != x2`, as bool. NaN differs from everything."""
    return Array(binary("ne", x1, x2))


def pow(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1` to the power `x2`, for ints, floats (within 4 ULP, with C99's special cases) and complex."""
    return Array(binary("pow", x1, x2))


power = pow


def real(x: ArrayLike, /) -> Array:
    """The real part. Ints and floats are their own."""
    return Array(unary("real", x))


def reciprocal(x: ArrayLike, /) -> Array:
    """`1 / x`, float-valued or complex (within 8 ULP)."""
    return Array(unary("recip", x))


def remainder(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The remainder with the sign of `x2`, as Python's `%`, for ints and floats. An int by zero gives 0."""
    return Array(binary("remainder", x1, x2))


mod = remainder


def right_shift(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 >> x2`, for ints, keeping the sign. A count that is negative or at least the width shifts everything
    out.
    """
    return Array(binary("shift_right", x1, x2))


bitwise_right_shift = right_shift


def round(x: ArrayLike, /) -> Array:
    """Rounds to the nearest whole number, and halves to the even one, for ints, floats and each part of complex
    numbers.
    """
    return Array(unary("round", x))


def sign(x: ArrayLike, /) -> Array:
    """-1, 0 or 1 for ints and floats, and `x / abs(x)` for complex numbers (within 8 ULP). NaN stays NaN."""
    return Array(unary("sign", x))


def signbit(x: ArrayLike, /) -> Array:
    """Whether the sign bit is set, float-valued."""
    return Array(unary("signbit", x))


def sin(x: ArrayLike, /) -> Array:
    """The sine, of radians."""
    return Array(unary("sin", x))


def sinh(x: ArrayLike, /) -> Array:
    """The hyperbolic sine."""
    return Array(unary("sinh", x))


def sqrt(x: ArrayLike, /) -> Array:
    """The square root, correctly rounded."""
    return Array(unary("sqrt", x))


def square(x: ArrayLike, /) -> Array:
    """`x * x`, for ints, floats and complex (within 4 ULP)."""
    return Array(unary("square", x))


def subtract(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 - x2`, for ints, floats and complex."""
    return Array(binary("sub", x1, x2))


def tan(x: ArrayLike, /) -> Array:
    """The tangent, of radians."""
    return Array(unary("tan", x))


def tanh(x: ArrayLike, /) -> Array:
    """The hyperbolic tangent."""
    return Array(unary("tanh", x))


def trunc(x: ArrayLike, /) -> Array:
    """Rounds towards zero, for ints and floats."""
    return Array(unary("trunc", x))
