// Sines of multiples of pi, whose arguments reduce exactly.

#import special/arithmetic
#import special/fits/half_turns

#for T in F32, F80
// `sin(pi rest) / pi`, for a rest within 1/2 of zero.
fn $T_sine_over_pi(rest: $T) -> $T {
    return $T_mul(rest, $T_sinc_fit($T_square($T_scaled(rest, 1))));
}

// Whether `sin(pi x)` is negative, where it is not zero.
fn $T_is_in_odd_half_turn(x: $T) -> bool {
    return $T_signbit($T_select($T_is_within(x, $T_ONE), x, $T_off_whole($T_scaled(x, -1))));
}

// `sin(pi x) / pi`.
fn $T_sine_of_half_turns(x: $T) -> $T {
    return $T_negated_if($T_is_in_odd_half_turn(x), $T_sine_over_pi($T_abs($T_off_whole(x))));
}
#end
