// Polynomials in 64-bit fixed point, where a step needs no aligning or normalising.

// A signed number with 62 bits of fraction.
alias Q62 = vec2<u32>;
// A number in [0, 1) with 64 bits of fraction. Sums wrap, so it also serves for a signed number in [-1/2, 1/2).
alias Q64 = vec2<u32>;

const Q62_ONE = Q62(0u, 0x40000000u);

// `value * fraction`, in the format of `value`.
fn I64_mul_Q64(value: I64, fraction: Q64) -> I64 {
    return U64_sub(U64_mul_high_rough(value, fraction), select(U64(), fraction, I64_signbit(value)));
}

// |x| modulo 1.
fn Q64_from_F80(x: F80) -> Q64 {
    let count = u32(min(abs(x.exponent + 1), 63));
    return select(U64_shl(x.mantissa, count), U64_shr(x.mantissa, count), x.exponent < 0);
}

// For a positive `x`.
fn F80_from_Q62(x: Q62) -> F80 {
    return F80_from_parts(false, x, -62);
}

// The tables come from scripts/f64_constants.py. The bounds are constant so that Mesa unrolls the loop: lavapipe 22
// runs it 25 times slower rolled. SwiftShader leaves it rolled, which halves its compile time.
#for NAME, COUNT in EXP 12, ATANH 9, SINE 9, ATAN 14, ERFCX 24
fn Q62_series_$NAME(x: Q64) -> Q62 {
    var terms: array<Q62, $COUNT> = Q62_$NAME_TERMS;
    var sum = Q62_$NAME_TERMS[0];
    for (var at = 1u; at < $COUNT; at++) { // trips: $COUNT
        sum = U64_add(I64_mul_Q64(sum, x), terms[at]);
    }
    return sum;
}
#end
