// Stein's algorithm, which needs no division. Each trip takes at least one digit from the larger of two odd numbers.

fn U32_trailing_zeros(x: U32) -> U32 {
    return countTrailingZeros(x);
}

fn U64_trailing_zeros(x: U64) -> U64 {
    return U64(select(countTrailingZeros(x.x), 32u + countTrailingZeros(x.y), x.x == 0u), 0u);
}

#for M, TRIPS in U32 64, U64 128
fn $M_odd_part(x: $M) -> $M {
    return $M_shift_right(x, $M_trailing_zeros(x));
}

fn $M_common_divisor(a: $M, b: $M) -> $M {
    let has_zero = $M_is_zero(a) | $M_is_zero(b);
    var kept = $M_odd_part(a | select($M(), b, has_zero));
    var rest = select(b, $M(), has_zero);
    while !$M_is_zero(rest) { // trips: $TRIPS
        let odd = $M_odd_part(rest);
        let is_smaller = $M_lt(odd, kept);
        rest = $M_negated_if(is_smaller, $M_sub(odd, kept));
        kept = select(kept, odd, is_smaller);
    }
    return $M_shift_left(kept, $M_trailing_zeros(a | b));
}
#end

#for T, M in $MAGNITUDES
fn $T_gcd(a: $T, b: $T) -> $T {
    return $T_from_bits($M_common_divisor($M_magnitude_of_$T(a), $M_magnitude_of_$T(b)));
}
#end
