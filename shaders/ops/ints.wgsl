// The ops of bool and the ints that are the same at every width.

#for NAME, OPERATOR in add |, mul &, bitwise_and &, bitwise_or |, bitwise_xor !=, eq ==
fn BOOL_$NAME(a: BOOL, b: BOOL) -> BOOL {
    return a $OPERATOR b;
}
#end

fn BOOL_bitwise_not(x: BOOL) -> BOOL {
    return !x;
}

fn BOOL_lt(a: BOOL, b: BOOL) -> BOOL {
    return !a & b;
}

#for T in BOOL, I8, I16, I32, I64, U8, U16, U32, U64
fn $T_le(a: $T, b: $T) -> BOOL {
    return !$T_lt(b, a);
}

fn $T_is_zero(x: $T) -> BOOL {
    return $T_eq(x, $T());
}

#for TEST, ANSWER in is_nan false, is_inf false, is_finite true
fn $T_$TEST(x: $T) -> BOOL {
    return $ANSWER;
}
#end
#end

fn BOOL_signbit(x: BOOL) -> BOOL {
    return false;
}

#for M in U32, U64
struct $M_Division {
    quotient: $M,
    rest: $M,
}
#end

// M is the unsigned type that holds a magnitude.
#for T, M in $MAGNITUDES
#for NAME, OPERATOR in and &, or |, xor ^
fn $T_bitwise_$NAME(a: $T, b: $T) -> $T {
    return a $OPERATOR b;
}
#end

fn $T_bitwise_not(x: $T) -> $T {
    return $T_from_bits(~$M(x));
}

fn $T_rotate_right(x: $T, count: $T) -> $T {
    return $T_rotate_left(x, $T_neg(count));
}

#for NAME in floor, ceil, trunc, round
fn $T_$NAME(x: $T) -> $T {
    return x;
}
#end

fn $T_neg(x: $T) -> $T {
    return $T_sub($T(), x);
}

fn $T_negated_if(condition: bool, x: $T) -> $T {
    return select(x, $T_neg(x), condition);
}

fn $T_abs(x: $T) -> $T {
    return $T_negated_if($T_signbit(x), x);
}

fn $T_divide_magnitudes(a: $T, b: $T) -> $M_Division {
    return $M_divide($M_magnitude_of_$T(a), $M_magnitude_of_$T(b));
}

fn $T_fmod(a: $T, b: $T) -> $T {
    return $T_negated_if($T_signbit(a), $T_from_bits($T_divide_magnitudes(a, b).rest));
}

fn $T_remainder(a: $T, b: $T) -> $T {
    let rest = $T_fmod(a, b);
    return select(rest, $T_add(rest, b), !$T_is_zero(rest) & ($T_signbit(a) != $T_signbit(b)));
}

fn $T_floor_div(a: $T, b: $T) -> $T {
    let division = $T_divide_magnitudes(a, b);
    let is_negative = $T_signbit(a) != $T_signbit(b);
    let truncated = $T_negated_if(is_negative, $T_from_bits(division.quotient));
    return $T_sub(truncated, $T_from_BOOL(is_negative & !$M_is_zero(division.rest)));
}

fn $T_pow(base: $T, exponent: $T) -> $T {
    var result = $T_one();
    var power = base;
    // A negative exponent leaves something only of 1 and -1, and then its last bit decides.
    var bits = $T_to_bits(select(exponent, exponent & $T_one(), $T_signbit(exponent)));
#if $M == U32
    while bits != 0u { // trips: 32
#else
    while !U64_is_zero(bits) { // trips: 64
#end
        result = select($T_mul(result, power), result, $M_is_zero(bits & $M_one()));
        power = $T_mul(power, power);
        bits = $M_shift_right(bits, $M_one());
    }
    return select(result, $T(), $T_signbit(exponent) & $T_ne($T_abs(base), $T_one()));
}
#end
