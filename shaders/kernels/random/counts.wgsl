// Poisson, binomial and hypergeometric draws, by the ratio of uniforms under Stadlober's hat (1990).
//
// Each is a count in a table of 1, 2 or 4 cells whose margins are fixed, and its probability is in proportion to the
// product of the cells' Poisson probabilities at their means. Those are computed from their distances to the means, so
// that no large logarithms cancel.

struct Table {
    // The cells where the draw is 0. The first and the fourth rise with it, and the others fall.
    cells: array<U64, $Cells>,
    means: array<F80, $Cells>,
    variance: F80,
    // The most likely draw is this, rounded down.
    peak: F80,
    largest: U64,
    // The first cell has the least mean, so that it keeps its digits. The result is `origin` plus or minus that cell.
    origin: U64,
    is_mirrored: bool,
}

fn whole(count: U64) -> F80 {
    return F80_from_parts(false, count, 0);
}

// Of |x|, which is below 2^64.
fn whole_part(x: F80) -> U64 {
    return select(U64_shr(x.mantissa, u32(63 - x.exponent)), U64(), x.exponent < 0);
}

#if $Cells == 1
fn table_of(element: u32) -> Table {
    let mean = unpacked(first_block(0u, 0u, element)[0]);
    return Table(array<U64, 1>(), array<F80, 1>(mean), mean, mean, U64(0xffffffffu, 0x7fffffffu), U64(), false);
}
#end

#if $Cells == 2
// The operands are the weights of success and of failure, and the number of trials.
fn table_of(element: u32) -> Table {
    let success = unpacked(first_block(0u, 0u, element)[0]);
    let failure = unpacked(second_block(0u, 0u, element)[0]);
    let count = third_block(0u, 0u, element)[0];
    let is_mirrored = is_smaller(failure, success);
    let chance = F80_div(F80_select(is_mirrored, failure, success), F80_add(success, failure));
    let mean = F80_mul(whole(count), chance);
    return Table(
        array<U64, 2>(U64(), count),
        array<F80, 2>(mean, F80_sub(whole(count), mean)),
        F80_mul(mean, F80_sub(F80_ONE, chance)),
        F80_add(mean, chance),
        count,
        select(U64(), count, is_mirrored),
        is_mirrored,
    );
}
#end

#if $Cells == 4
// The operands are the numbers of good items, of bad ones, and of those that are taken.
fn table_of(element: u32) -> Table {
    let good = first_block(0u, 0u, element)[0];
    let bad = second_block(0u, 0u, element)[0];
    let taken = third_block(0u, 0u, element)[0];
    let total = U64_add(good, bad);
    let left = U64_sub(total, taken);
    let counts_bad = U64_lt(bad, good);
    let counts_left = U64_lt(left, taken);
    let rare = select(good, bad, counts_bad);
    let frequent = select(bad, good, counts_bad);
    let sample = select(taken, left, counts_left);

    let share = F80_div(whole(sample), whole(total));
    let rare_mean = F80_mul(whole(rare), share);
    let frequent_mean = F80_mul(whole(frequent), share);
    let last_mean = F80_sub(whole(frequent), frequent_mean);
    let origin = select(U64(), sample, counts_bad);
    return Table(
        array<U64, 4>(U64(), rare, sample, U64_sub(frequent, sample)),
        array<F80, 4>(rare_mean, F80_sub(whole(rare), rare_mean), frequent_mean, last_mean),
        F80_div(F80_mul(rare_mean, last_mean), whole(U64_sub(total, U64(1u, 0u)))),
        F80_div(
            F80_mul(whole(U64_add_word(sample, 1u)), whole(U64_add_word(rare, 1u))),
            F80_add(whole(total), real(2.0)),
        ),
        select(rare, sample, U64_lt(sample, rare)),
        select(origin, U64_sub(good, origin), counts_left),
        counts_bad != counts_left,
    );
}
#end

// What Stirling's formula leaves of `ln(count!)`. `inverse` is `1 / (count + 1)`.
fn stirling_error(count: U64, inverse: F80) -> F80 {
    var terms = STIRLING_TERMS;
    var table = STIRLING_TABLE;
    let square = Q64_from_F80(F80_square(inverse));
    var sum = STIRLING_TERMS[0];
    for (var at = 1u; at < STIRLING_TERM_COUNT; at++) {
        sum = U64_add(I64_mul_Q64(sum, square), terms[at]);
    }
    let is_listed = (count.y == 0u) & (count.x < STIRLING_TABLE_LEN);
    return F80_mul(inverse, F80_from_Q62(select(sum, table[min(count.x, STIRLING_TABLE_LEN - 1u)], is_listed)));
}

// Minus the logarithm of the Poisson probability of `count`, but for a term that depends on `mean` alone.
fn surprise(count: U64, mean: F80) -> F80 {
    let next = whole(U64_add_word(count, 1u));
    let inverse = F80_div(F80_ONE, next);
    let gap = F80_sub(mean, next);
    var ratio = F80_log_parts(F80_mul(mean, inverse));
    ratio.less_one = F80_select(F80_is_zero(ratio.power), F80_mul(gap, inverse), ratio.less_one);
    let middle = F80_from_parts(false, U64_shl_short(count, 1u) | U64(1u, 0u), -1);
    return F80_add(F80_sub(gap, F80_mul(middle, F80_log_of_parts(ratio))), stirling_error(count, inverse));
}

fn draw(element: u32) -> I64 {
    var table = table_of(element);
    let mean = table.means[0];
    let is_certain = F80_is_zero(mean) | mean.is_nan;
    let mode = select(whole_part(table.peak), U64(), is_certain);
    // The hat is centred half a step past the mean. Its constants are sqrt(2 / e) and 3/2 - sqrt(3 / e), rounded up.
    let centre = F80_add(mean, real(0.5));
    let above = F80_add(F80_mul(real(0.8578), F80_sqrt(F80_add(table.variance, real(0.5)))), real(0.4495));
    let below = F80_select(is_smaller(centre, above), centre, above);
    let width = F80_add(above, below);
    let past_mode = F80_sub(centre, whole(mode));

    var drawn = mode;
    var least = F80_ZERO;
    // Trial 0 only weighs the mode, so that there is one copy of that code.
    for (var trial = 0u; (trial < $Trials) & !is_certain; trial++) {
        let bits = random_half_block(element, trial);
        let height = open(bits.xy);
        let offset = F80_add(past_mode, F80_div(F80_sub(F80_mul(width, open(bits.zw)), below), height));
        let steps = select(whole_part(offset), ~whole_part(offset), offset.is_negative);
        let value = select(U64_add(mode, steps), mode, trial == 0u);
        var total = F80_ZERO;
        for (var cell = 0u; cell < $Cells; cell++) {
            let change = I64_negated_if((cell == 1u) | (cell == 2u), value);
            total = F80_add(total, surprise(U64_add(table.cells[cell], change), table.means[cell]));
        }
        least = F80_select(trial == 0u, total, least);
        let is_possible = (trial > 0u) & (offset.exponent < 62) & !U64_lt(table.largest, value);
        if is_possible & is_smaller(F80_square(height), F80_exp(F80_sub(least, total))) {
            drawn = value;
            break;
        }
    }
    return U64_add(table.origin, I64_negated_if(table.is_mirrored, drawn));
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let element = group * $Threads + thread;
    if group < params.end_group && element <= params.out_last_col {
        store(element, draw(element));
    }
}
