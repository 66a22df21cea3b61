// Finds powers of two for a diagonal similarity that makes each row about as long as its column, by Osborne's iteration
// with LAPACK's rules. A team takes one matrix, and goes over its rows again and again until none changes.
//
// It sees only the sizes of the entries: each is the exponent field and the first `Fraction` bits, or 0 for a zero. The
// exponents stay apart from the digits, so nothing overflows however far the entries are from each other.

// For each row its exponent, and whether the last sweep changed that. Only the lane of that number touches them.
@group(0) @binding(1) var<storage, read_write> state: array<vec2<i32>>;

// `sum * 4^exponent`
struct Squares {
    exponent: i32,
    sum: f32,
}

const NO_SQUARES = Squares(-0x10000000, 0.0);

fn square(size: u32, doublings: i32) -> Squares {
    let digits = bitcast<f32>(0x3f800000u | ((size << $(23 - $Fraction)u) & 0x007fffffu));
    return Squares(select(i32(size >> $($Fraction)u) + doublings, NO_SQUARES.exponent, size == 0u), digits * digits);
}

fn merged(a: Squares, b: Squares) -> Squares {
    let exponent = max(a.exponent, b.exponent);
    let weights = vec2<u32>(127 + 2 * max(vec2(a.exponent, b.exponent) - exponent, vec2(-60))) << vec2(23u);
    return Squares(exponent, F32_add(a.sum * bitcast<f32>(weights.x), b.sum * bitcast<f32>(weights.y)));
}

fn words_of(squares: Squares) -> vec2<u32> {
    return vec2(bitcast<u32>(squares.exponent), bitcast<u32>(squares.sum));
}

fn of_words(words: vec2<u32>) -> Squares {
    return Squares(bitcast<i32>(words.x), bitcast<f32>(words.y));
}

// How often to double a column and halve its row, given their lengths without its own `exponent`. A step has to shorten
// the two by 5%, which it does where one is 2.33 times the other. The diagonal counts, so that a matrix that it
// dominates is left alone: scaling that would only magnify the errors of its vectors.
fn correction(row: Squares, col: Squares, exponent: i32) -> i32 {
    let doublings = row.exponent - col.exponent - 2 * exponent;
    // The logarithm of the ratio of the squares, in sixteenths.
    let ratio = 32 * doublings + ((bitcast<i32>(row.sum) - bitcast<i32>(col.sum)) >> 19u);
    let is_worthwhile = abs(ratio) > 40 && min(row.exponent, col.exponent) > NO_SQUARES.exponent;
    return select(0, sign(ratio) * ((abs(ratio) + 31) >> 6u), is_worthwhile);
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let start = unit * params.side;
    for (var sweep = params.first_sweep; sweep < params.end_sweep; sweep++) {
        var is_moving = false;
        for (var at = lane; at < params.side; at += team_size()) {
            if sweep == 0u {
                state[start + at] = vec2(0, 1);
            }
            is_moving |= state[start + at].y != 0;
        }
        if !holds_anywhere(is_moving) {
            break;
        }
        for (var k = 0u; k < params.side; k++) {
            var row = NO_SQUARES;
            var col = NO_SQUARES;
            for (var at = lane; at < params.side; at += team_size()) {
                let exponent = state[start + at].x;
                row = merged(row, square(u32(sizes_block(unit, k, at)[0]), exponent));
                col = merged(col, square(u32(sizes_block(unit, at, k)[0]), -exponent));
            }
            for (var apart = 1u; apart < team_size(); apart *= 2u) {
                let both = meet(vec4(words_of(row), words_of(col)), apart);
                row = merged(of_words(both.lower[0].xy), of_words(both.upper[0].xy));
                col = merged(of_words(both.lower[0].zw), of_words(both.upper[0].zw));
            }
            if lane == (k & (team_size() - 1u)) {
                let exponent = state[start + k].x;
                let change = correction(row, col, exponent);
                state[start + k] = vec2(exponent + change, change);
            }
        }
    }
}
