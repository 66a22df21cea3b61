# Written by scripts/generate-python: change the Rust, not this.
"""The functions that work element by element. Operands broadcast, and are promoted as in NumPy."""

from ._ufunc import Binary, Unary

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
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
    "bitwise_count",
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
    "deg2rad",
    "degrees",
    "divide",
    "equal",
    "exp",
    "exp2",
    "expm1",
    "fabs",
    "float_power",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "gcd",
    "greater",
    "greater_equal",
    "heaviside",
    "hypot",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "lcm",
    "ldexp",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logaddexp2",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "mod",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "power",
    "rad2deg",
    "radians",
    "reciprocal",
    "remainder",
    "right_shift",
    "rint",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "spacing",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
]
abs: Unary = Unary(
    "abs", "The magnitude, for ints (the lowest wraps), floats and complex, which gives its part's dtype within 4 ULP."
)
absolute: Unary = abs
acos: Unary = Unary("acos", "The inverse cosine.")
arccos: Unary = acos
acosh: Unary = Unary("acosh", "The inverse hyperbolic cosine.")
arccosh: Unary = acosh
add: Binary = Binary("add", "`x1 + x2`, for every dtype. On bool it is *or*.")
asin: Unary = Unary("asin", "The inverse sine.")
arcsin: Unary = asin
asinh: Unary = Unary("asinh", "The inverse hyperbolic sine.")
arcsinh: Unary = asinh
atan: Unary = Unary("atan", "The inverse tangent.")
arctan: Unary = atan
atan2: Binary = Binary("atan2", "The angle of the point whose y is `x1` and whose x is `x2`, from -π to π.")
arctan2: Binary = atan2
atanh: Unary = Unary("atanh", "The inverse hyperbolic tangent.")
arctanh: Unary = atanh
bitwise_and: Binary = Binary("bitwise_and", "`x1 & x2`, for bool and ints.")
bitwise_count: Unary = Unary("bitwise_count", "The number of set bits in the magnitude of ints, as `u8`.")
bitwise_or: Binary = Binary("bitwise_or", "`x1 | x2`, for bool and ints.")
bitwise_xor: Binary = Binary("bitwise_xor", "`x1 ^ x2`, for bool and ints.")
cbrt: Unary = Unary("cbrt", "The real cube root, which is exact for a perfect cube.")
ceil: Unary = Unary("ceil", "Rounds up, for ints and floats.")
conj: Unary = Unary("conj", "The complex conjugate. Ints and floats are their own.")
conjugate: Unary = conj
copysign: Binary = Binary("copysign", "The magnitude of `x1` with the sign of `x2`, float-valued.")
cos: Unary = Unary("cos", "The cosine, of radians.")
cosh: Unary = Unary("cosh", "The hyperbolic cosine.")
deg2rad: Unary = Unary("deg2rad", "Degrees as radians, of real numbers.")
radians: Unary = deg2rad
divide: Binary = Binary(
    "divide", "`x1 / x2`, float-valued or complex. Complex is within 8 ULP, and overflows only where the result does."
)
true_divide: Binary = divide
equal: Binary = Binary("equal", "`x1 == x2`, as bool.")
exp: Unary = Unary("exp", "e to the power `x`.")
exp2: Unary = Unary("exp2", "2 to the power `x`. For complex numbers, the bound holds up to an imaginary part of 1e15.")
expm1: Unary = Unary("expm1", "`exp(x) - 1`, accurate near zero.")
fabs: Unary = Unary("fabs", "[`abs`](Self::abs) of real numbers, float-valued.")
float_power: Binary = Binary("float_power", "[`pow`](Self::pow) in `f64`, or in `c128` if either operand is complex.")
floor: Unary = Unary("floor", "Rounds down, for ints and floats.")
floor_divide: Binary = Binary(
    "floor_divide",
    "The quotient rounded down, as Python's `//`. An int by zero gives 0; a float is a whole number within 4 ULP.",
)
fmax: Binary = Binary("fmax", "The larger of the two. NaN loses.")
fmin: Binary = Binary("fmin", "The smaller of the two. NaN loses.")
fmod: Binary = Binary(
    "fmod", "The remainder with the sign of `x1`, as Rust's `%`, for ints and floats. An int by zero gives 0."
)
gcd: Binary = Binary("gcd", "The greatest common divisor. That of two zeros is 0.")
greater: Binary = Binary("greater", "`x1 > x2`, as bool.")
greater_equal: Binary = Binary("greater_equal", "`x1 >= x2`, as bool.")
heaviside: Binary = Binary("heaviside", "0 below zero, `x2` there, and 1 above, float-valued. NaN stays NaN.")
hypot: Binary = Binary("hypot", "`sqrt(self² + other²)` without overflow.")
invert: Unary = Unary("invert", "`!x`, for bool and ints.")
bitwise_invert: Unary = invert
bitwise_not: Unary = invert
isfinite: Unary = Unary("isfinite", "Whether it is neither infinite nor NaN.")
isinf: Unary = Unary("isinf", "Whether it, or a part of it, is infinite.")
isnan: Unary = Unary("isnan", "Whether it is NaN.")
lcm: Binary = Binary("lcm", "The least common multiple, and 0 if either is.")
ldexp: Binary = Binary("ldexp", "`x1` times 2 to the power `x2`, which is an int and has no say in the dtype.")
left_shift: Binary = Binary(
    "left_shift", "`x1 << x2`, for ints. A count that is negative or at least the width shifts everything out."
)
bitwise_left_shift: Binary = left_shift
less: Binary = Binary("less", "`x1 < x2`, as bool.")
less_equal: Binary = Binary("less_equal", "`x1 <= x2`, as bool.")
log: Unary = Unary("log", "The natural logarithm.")
log10: Unary = Unary("log10", "The logarithm to base 10.")
log1p: Unary = Unary("log1p", "`log(1 + x)`, accurate near zero.")
log2: Unary = Unary("log2", "The logarithm to base 2.")
logaddexp: Binary = Binary(
    "logaddexp", "`log(exp(x1) + exp(x2))` without overflow, within 4 ULP of the result or of 1."
)
logaddexp2: Binary = Binary("logaddexp2", "[`logaddexp`](Self::logaddexp) to base 2.")
logical_and: Binary = Binary("logical_and", "Whether both are nonzero.")
logical_not: Unary = Unary("logical_not", "Whether it is zero.")
logical_or: Binary = Binary("logical_or", "Whether either is nonzero.")
logical_xor: Binary = Binary("logical_xor", "Whether exactly one is nonzero.")
maximum: Binary = Binary("maximum", "The larger of the two. NaN wins.")
minimum: Binary = Binary("minimum", "The smaller of the two. NaN wins.")
multiply: Binary = Binary("multiply", "`x1 * x2`, for every dtype. On bool it is *and*; complex is within 4 ULP.")
negative: Unary = Unary("negative", "`-x`, for ints, floats and complex.")
nextafter: Binary = Binary(
    "nextafter",
    "The neighbour of `x1` in the direction of `x2`, or `x2` where they are equal. It is float-valued and exact, "
    "and steps through the subnormals. Narrow floats step in their own dtype, to which a scalar is rounded.",
)
not_equal: Binary = Binary("not_equal", "`x1 != x2`, as bool. NaN differs from everything.")
positive: Unary = Unary("positive", "`+x`, which is a copy.")
pow: Binary = Binary(
    "pow", "`x1` to the power `x2`, for ints, floats (within 4 ULP, with C99's special cases) and complex."
)
power: Binary = pow
rad2deg: Unary = Unary("rad2deg", "Radians as degrees, of real numbers.")
degrees: Unary = rad2deg
reciprocal: Unary = Unary("reciprocal", "`1 / x`, float-valued or complex (within 8 ULP).")
remainder: Binary = Binary(
    "remainder", "The remainder with the sign of `x2`, as Python's `%`, for ints and floats. An int by zero gives 0."
)
mod: Binary = remainder
right_shift: Binary = Binary(
    "right_shift",
    "`x1 >> x2`, for ints, keeping the sign. A count that is negative or at least the width shifts everything out.",
)
bitwise_right_shift: Binary = right_shift
rint: Unary = Unary("rint", "[`round`](Self::round), float-valued or complex.")
sign: Unary = Unary(
    "sign", "-1, 0 or 1 for ints and floats, and `x / abs(x)` for complex numbers (within 8 ULP). NaN stays NaN."
)
signbit: Unary = Unary("signbit", "Whether the sign bit is set, float-valued.")
sin: Unary = Unary("sin", "The sine, of radians.")
sinh: Unary = Unary("sinh", "The hyperbolic sine.")
spacing: Unary = Unary(
    "spacing",
    "The step from `x` to the next float away from zero, and NaN for an infinity. As in NumPy, the step of an `f16`"
    " is upwards instead.",
)
sqrt: Unary = Unary("sqrt", "The square root, correctly rounded.")
square: Unary = Unary("square", "`x * x`, for ints, floats and complex (within 4 ULP).")
subtract: Binary = Binary("subtract", "`x1 - x2`, for ints, floats and complex.")
tan: Unary = Unary("tan", "The tangent, of radians.")
tanh: Unary = Unary("tanh", "The hyperbolic tangent.")
trunc: Unary = Unary("trunc", "Rounds towards zero, for ints and floats.")
