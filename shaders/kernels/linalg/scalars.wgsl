// What lets one algorithm serve real and complex matrices. `T` is an entry, and `R` its real part.

alias Stored = Words_$Words;

// The leading word of a magnitude is close to its logarithm, so sizes are compared by adding and comparing words. That
// cannot overflow, and costs nothing beside software f64.
#if $R == F32
const DOUBLING = 1u << 23u;
const DIGITS = 23u * DOUBLING;
#else
const DOUBLING = 1u << 20u;
const DIGITS = 52u * DOUBLING;
#end
const WORD_OF_ONE = $R_UNIT_SCALE * DOUBLING;
const WORD_OF_INFINITY = 2u * WORD_OF_ONE + DOUBLING;

#if $T == $R
fn of_parts(re: $R, im: $R) -> $T {
    return re;
}

fn times_real(x: $T, factor: $R) -> $T {
    return $R_mul(x, factor);
}

fn squared_size(x: $T) -> $R {
    return $R_square(x);
}

fn leading_word(x: $T) -> u32 {
    return $R_leading_word(x);
}
#else
fn of_parts(re: $R, im: $R) -> $T {
    return $T(re, im);
}

fn times_real(x: $T, factor: $R) -> $T {
    return $T($R_mul(x.re, factor), $R_mul(x.im, factor));
}

fn squared_size(x: $T) -> $R {
    return $T_norm_sqr(x);
}

fn leading_word(x: $T) -> u32 {
    return max($R_leading_word(x.re), $R_leading_word(x.im));
}
#end

// `is_below` orders all values, NaN too, so that ranks by it are always a permutation.
#if $R == F32
fn bits_of(x: $R) -> U64 {
    return U64(F32_to_bits(x), 0u);
}

fn of_bits(bits: U64) -> $R {
    return F32_from_bits(bits.x);
}

fn is_below(a: $R, b: $R) -> bool {
    return F32_rank(a) < F32_rank(b);
}

fn not_a_number() -> $R {
    return F32_nan();
}
#else
fn bits_of(x: $R) -> U64 {
    return x;
}

fn of_bits(bits: U64) -> $R {
    return bits;
}

fn is_below(a: $R, b: $R) -> bool {
    return I64_lt(F64_rank(a), F64_rank(b));
}

fn not_a_number() -> $R {
    return F64_NAN;
}
#end

fn of_real(x: $R) -> $T {
    return of_parts(x, $R_zero());
}

fn one_if(condition: bool) -> $T {
    return $T_select(condition, $T_one(), $T_zero());
}

fn conj_if(condition: bool, x: $T) -> $T {
    return of_parts($T_real(x), $R_negated_if(condition, $T_imag(x)));
}

// The scale, as in ops/scales.wgsl, of the magnitude that has this leading word.
fn scale_of(word: u32) -> u32 {
    return clamp(word / DOUBLING, 1u, 2u * $R_UNIT_SCALE - 1u);
}

// Whether the value at one index comes before that at another, in a stable sort.
fn precedes(a: $R, a_index: u32, b: $R, b_index: u32) -> bool {
    return select(is_below(a, b), !is_below(b, a), a_index < b_index);
}
