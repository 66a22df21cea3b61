// The integer arithmetic under software floats: shifts, products, quotients and roots of 64-bit mantissas.

// Cheaper shifts, for a count from 1 to 31.
fn U64_shl_short(x: U64, count: u32) -> U64 {
    return U64(x.x << (count & 31u), (x.y << (count & 31u)) | (x.x >> ((32u - count) & 31u)));
}

fn U64_shr_short(x: U64, count: u32) -> U64 {
    return U64((x.x >> (count & 31u)) | (x.y << ((32u - count) & 31u)), x.y >> (count & 31u));
}

// Sets the lowest bit if a one is shifted out, which is all that rounding needs to know of it. A count stops at 63.
fn U64_shr_sticky(x: U64, count: u32) -> U64 {
    let is_long = count >= 32u;
    let within = min(count, 63u) & 31u;
    let low = select(x.x, x.y, is_long);
    let high = select(x.y, 0u, is_long);
    let lost = select(0u, x.x, is_long) | ((low << 1u) << (31u - within));
    return U64((low >> within) | ((high << 1u) << (31u - within)) | min(lost, 1u), high >> within);
}

fn U64_add_word(x: U64, word: u32) -> U64 {
    let low = x.x + word;
    return U64(low, x.y + u32(low < word));
}

// `x * digit` modulo 2^64, for a digit below 2^16.
fn U64_mul_digit(x: U64, digit: u32) -> U64 {
    let carry = ((x.x >> 16u) * digit + (((x.x & 0xffffu) * digit) >> 16u)) >> 16u;
    return U64(x.x * digit, x.y * digit + carry);
}

// The high word of a product, up to 2 too low. It is exact where all of the low word is zero.
fn U32_mul_high_rough(a: u32, b: u32) -> u32 {
    let a_high = a >> 16u;
    let b_high = b >> 16u;
    return a_high * b_high + ((a_high * (b & 0xffffu)) >> 16u) + (((a & 0xffffu) * b_high) >> 16u);
}

// The high half of a product, up to 6 too low.
fn U64_mul_high_rough(a: U64, b: U64) -> U64 {
    let partial = U64_add_word(U32_mul_wide(a.y, b.y), U32_mul_high_rough(a.y, b.x));
    return U64_add_word(partial, U32_mul_high_rough(a.x, b.y));
}

// The high half of a product, with the lowest bit set if the low half is not zero.
fn U64_mul_high_sticky(a: U64, b: U64) -> U64 {
    let lowest = U32_mul_wide(a.x, b.x);
    let first = U64_add_word(U32_mul_wide(a.y, b.x), lowest.y);
    let second = U64_add_word(U32_mul_wide(a.x, b.y), first.x);
    let high = U64_add_word(U64_add_word(U32_mul_wide(a.y, b.y), first.y), second.y);
    return U64(high.x | min(lowest.x | second.x, 1u), high.y);
}

// Division and square root find 15 bits at a time. An f32 estimates each digit, and the remainder is kept exactly, so
// the answer does not depend on the estimate. This factor keeps an estimate low even where `/` and `sqrt` are several
// ULP off; it is then short by less than 2, which the next digit makes up.
const U64_DIGIT_SHORTFALL = 0x1.ffffcp-1f;

// What `U64_next_digit` needs to know of a divisor in [2^61, 2^62).
fn U64_digit_rate(divisor: U64) -> f32 {
    return (32768.0 * U64_DIGIT_SHORTFALL) / f32(i32(divisor.y));
}

fn U64_next_digit(rest: U64, rate: f32) -> u32 {
    return u32(i32(f32(i32(rest.y)) * rate));
}

// `dividend * 2^60 / divisor`, for a divisor in [2^61, 2^62) and a dividend below twice that.
fn U64_divide_scaled(dividend: U64, divisor: U64) -> U64_Division {
    let rate = U64_digit_rate(divisor);
    var rest = dividend;
#for PLACE in 0..4
    let digit_$PLACE = U64_next_digit(rest, rate);
    rest = U64_sub(U64_shl_short(rest, 15u), U64_mul_digit(divisor, digit_$PLACE));
#end
    let fits = !U64_lt(rest, divisor);
    let upper = (digit_0 << 15u) + digit_1;
    let lower = (digit_2 << 15u) + digit_3 + u32(fits);
    let quotient = U64_add_word(U64(upper << 30u, upper >> 2u), lower);
    return U64_Division(quotient, select(rest, U64_sub(rest, divisor), fits));
}

// `dividend * 2^places` modulo `divisor`, with the same ranges.
fn U64_modulo_scaled(dividend: U64, divisor: U64, places: u32) -> U64 {
    let rate = U64_digit_rate(divisor);
    var rest = dividend;
    for (var left = i32(places); left > 0; left -= 15) { // trips: 140
        let count = u32(min(left, 15));
        let digit = U64_next_digit(rest, rate) >> (15u - count);
        rest = U64_sub(U64_shl_short(rest, count), U64_mul_digit(divisor, digit));
    }
    return select(U64_sub(rest, divisor), rest, U64_lt(rest, divisor));
}

// The square root of `square * 2^60`, rounded down, for a square in [2^60, 2^62).
fn U64_root_scaled(square: U64) -> U64 {
    let estimate = sqrt(f32(i32(square.y)));
    let rate = U64_DIGIT_SHORTFALL / estimate;
    let leading = u32(i32(estimate * (2.0 * U64_DIGIT_SHORTFALL)));
    var rest = U64_sub(U64_shl_short(square, 15u), U64(0u, (leading * leading) << 13u));
    var root = U64(0u, leading << 13u);
#for PLACE in 30u, 15u, 0u
    let digit_$PLACE = U64_next_digit(rest, rate);
    let longer_$PLACE = U64_add(root, U64(digit_$PLACE << $PLACE, (digit_$PLACE >> 1u) >> (31u - $PLACE)));
    rest = U64_sub(U64_shl_short(rest, 15u), U64_mul_digit(U64_add(root, longer_$PLACE), digit_$PLACE));
    root = longer_$PLACE;
#end
    return U64_add_word(root, u32(U64_lt(U64_shl_short(root, 1u), rest)));
}
