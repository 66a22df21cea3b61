// The F64 primitives that need no arithmetic: tests, signs and comparisons, all on the bits.

const F64_SIGN_BIT = 0x80000000u;
const F64_INFINITY = F64(0u, 0x7ff00000u);
const F64_NAN = F64(0u, 0x7ff80000u);
const F64_LARGEST = F64(0xffffffffu, 0x7fefffffu);

fn F64_infinity() -> F64 {
    return F64_INFINITY;
}

fn F64_exponent_field(x: F64) -> u32 {
    return (x.y >> 20u) & 0x7ffu;
}

// The 53 digits as an integer. A subnormal lacks the leading one, and scales as if its exponent field were 1.
fn F64_significand(x: F64) -> U64 {
    return U64(x.x, (x.y & 0xfffffu) | (min(F64_exponent_field(x), 1u) << 20u));
}

// The high word of |x|, made odd where the low word is not zero: enough to tell zero, infinity and NaN apart.
fn F64_summary(x: F64) -> u32 {
    return (x.y & 0x7fffffffu) | min(x.x, 1u);
}

#for TEST, OPERATOR in is_nan >, is_inf ==, is_finite <
fn F64_$TEST(x: F64) -> BOOL {
    return F64_summary(x) $OPERATOR F64_INFINITY.y;
}
#end

fn F64_is_zero(x: F64) -> BOOL {
    return F64_summary(x) == 0u;
}

fn F64_signbit(x: F64) -> BOOL {
    return x.y >= F64_SIGN_BIT;
}

// As unsigned ints, these order as the magnitudes do, with NaN last.
fn F64_abs(x: F64) -> F64 {
    return F64(x.x, x.y & 0x7fffffffu);
}

fn F64_neg(x: F64) -> F64 {
    return F64(x.x, x.y ^ F64_SIGN_BIT);
}

fn F64_negated_if(condition: bool, x: F64) -> F64 {
    return F64(x.x, x.y ^ select(0u, F64_SIGN_BIT, condition));
}

fn F64_copysign(x: F64, signed_like: F64) -> F64 {
    return F64(x.x, (x.y & 0x7fffffffu) | (signed_like.y & F64_SIGN_BIT));
}

// An int that orders as `x` does, and is the same for both zeros.
fn F64_rank(x: F64) -> I64 {
    return I64_negated_if(F64_signbit(x), F64_abs(x));
}

#for NAME in eq, lt, le
fn F64_$NAME(a: F64, b: F64) -> BOOL {
    return (max(F64_summary(a), F64_summary(b)) <= F64_INFINITY.y) & I64_$NAME(F64_rank(a), F64_rank(b));
}
#end
