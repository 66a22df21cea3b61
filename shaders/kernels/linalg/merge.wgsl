// One level of Cuppen's divide and conquer, for real tridiagonal matrices whose largest entry is near 1. It merges the
// eigensystems of neighbouring blocks of `child` rows. A team takes one index of one matrix.
//
// In the eigenvectors of its two children, a block is `diag(poles) + z z'`. Its eigenvalues are the roots of
// `1 + sum(weights / (poles - x))`, with `weights = z^2`: one between each two poles, and one after the last.
//
// LAPACK deflates equal poles and tiny weights, which makes sizes depend on the data. Here each pole is moved `SPACING`
// further than the last, and no weight is under a floor. Both changes are below a rounding error. A root is held as
// its offset from the nearer pole, so every difference keeps all its digits, and that keeps the vectors orthogonal.

// Each matrix has these rows of `side` entries.
@group(0) @binding(1) var<storage, read_write> state: array<Stored>;
const VALUES = 0u;
const COUPLINGS = 1u;
const POLES = 2u;
// With the sign of z.
const WEIGHTS = 3u;
// Where each pole was before they were sorted.
const SOURCES = 4u;
const OFFSETS = 5u;
const FITTED = 6u;
const STATE_ROWS = 7u;

// Eigenvectors are rows, and only the blocks on the diagonal are used. `merged` is `mixes` times `children`. The values
// depend on no more than each vector's first and last entries, so with a `pitch` of 2 only those are kept.
@group(0) @binding(2) var<storage, read_write> children: array<Stored>;
@group(0) @binding(3) var<storage, read_write> mixes: array<Stored>;
@group(0) @binding(4) var<storage, read_write> merged: array<Stored>;

// The floor is (eps / 8)^2. A root beside a far lighter pole would be placed by rounding errors alone.
#if $T == F32
const SPACING = 0x1p-40f;
const FLOOR_SCALE = F32_UNIT_SCALE - 52u;
#else
const SPACING = 0x1p-100f;
const FLOOR_SCALE = F64_UNIT_SCALE - 110u;
#end

const SECANT_STEPS = 20u;

var<private> matrix: u32;

fn load(row: u32, at: u32) -> $T {
    return $T_from_bits(state[(matrix * STATE_ROWS + row) * params.side + at]);
}

fn save(row: u32, at: u32, x: $T) {
    state[(matrix * STATE_ROWS + row) * params.side + at] = $T_to_bits(x);
}

fn place(row: u32, col: u32) -> u32 {
    return (matrix * params.side + row) * params.pitch + col;
}

// How far the pole `to` lies above the pole `base`.
fn gap(to: u32, base: u32) -> $T {
    return $T_add($T_sub(load(POLES, to), load(POLES, base)), $T_from_F32(f32(i32(to - base)) * SPACING));
}

fn nearer_pole(root: u32) -> u32 {
    return root + u32($T_signbit(load(OFFSETS, root)));
}

// `offset / (poles[at] - x)`, where x lies `offset` from its nearer pole. That is at most 1 in size.
fn closeness(at: u32, pole: u32, offset: $T) -> $T {
    return $T_div(offset, $T_sub(gap(at, pole), offset));
}

// Where the line through two points crosses zero, or `x0` if it is level. It starts from the point that is nearer zero.
fn secant(x0: $T, y0: $T, x1: $T, y1: $T) -> $T {
    let rise = $T_sub(y1, y0);
    let is_first_nearer = leading_word(y0) < leading_word(y1);
    let step = $T_mul($T_select(is_first_nearer, y0, y1), $T_div($T_sub(x1, x0), rise));
    return $T_select(leading_word(rise) == 0u, x0, $T_sub($T_select(is_first_nearer, x0, x1), step));
}

// An entry of a root's vector, before that is normalised.
fn mix_entry(root: u32, at: u32, is_uncoupled: bool) -> $T {
    let coupled = $T_mul(load(FITTED, at), closeness(at, nearer_pole(root), load(OFFSETS, root)));
    return $T_select(is_uncoupled, one_if(at == root), coupled);
}

fn source_of(pole: u32) -> u32 {
    return U64(state[(matrix * STATE_ROWS + SOURCES) * params.side + pole]).x;
}

// The first or last entry of a child's vector, which is in the column `col` of a whole matrix.
fn edge(row: u32, col: u32, is_last: bool) -> $T {
    let entry = $T_from_bits(children[place(row, select(col, u32(is_last), params.pitch == 2u))]);
    return $T_select(params.child == 1u, $T_one(), entry);
}

fn floored(weight: $T) -> $T {
    return $T_larger(weight, $T_unit(FLOOR_SCALE));
}

// An eigenvalue of a child. A child of one row is its diagonal entry, less what the merges will add.
fn child_value(at: u32) -> $T {
    var value = load(VALUES, at);
    if params.child == 1u {
        let before = $T_select(at > 0u, load(COUPLINGS, max(at, 1u) - 1u), $T_zero());
        value = $T_sub(value, $T_add($T_abs(before), $T_abs(load(COUPLINGS, at))));
    }
    return value;
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    matrix = unit / params.side;
    let own = unit - matrix * params.side;
    let first = own & ~(2u * params.child - 1u);
    let middle = min(first + params.child, params.side);
    let end = min(middle + params.child, params.side);
    // The last coupling is 0. Without one, a merge only sorts.
    let coupling = load(COUPLINGS, middle - 1u);
    let is_uncoupled = leading_word(coupling) < FLOOR_SCALE * DOUBLING;

#if $Stage == Poles
    let value = child_value(own);
    var before = 0u;
    for (var at = first + lane; at < end; at += team_size()) {
        before += u32(precedes(child_value(at), at, value, own));
    }
    for (var apart = 1u; apart < team_size(); apart *= 2u) {
        let both = meet(vec4(before), apart);
        before = both.lower[0].x + both.upper[0].x;
    }
    let to = first + before;
    let is_upper = own < middle;
    let z = $T_negated_if(!is_upper && $T_signbit(coupling), edge(own, middle - u32(is_upper), is_upper));
    if lane == 0u {
        save(POLES, to, value);
        save(WEIGHTS, to, $T_copysign(floored($T_mul(coupling, $T_square(z))), z));
        state[(matrix * STATE_ROWS + SOURCES) * params.side + to] = Stored(own);
    }
#end

#if $Stage == Roots
    // The offset lies between `low` and `high`, which close in until they are neighbours. The first trip is at the middle
    // between the poles, and finds which is nearer. About ten secant steps follow, on the function times the offset, which
    // is nearly straight. Where they fail, bisection on the offset's bits finds one of those in each trip.
    let is_last = own + 1u == end;
    let next = min(own + 1u, end - 1u);
    // The last root is no further than the sum of the weights, which is at most 4.
    let reach = $T_select(is_last, $T_from_F32(256.0), $T_mul(gap(next, own), $T_from_F32(0.5)));
    var low = bits_of($T_unit(1u));
    var high = bits_of($T_abs(reach));
    var pole = own;
    var tried = high;
    var previous = $T_zero();
    var previous_sum: $T;
    var push = 1u;
    var is_open = lane < team_size();
    for (var trip = 0u; trip < SECANT_STEPS + $(32 * $Words)u + params.zero; trip++) {
        let size = of_bits(tried);
        let offset = $T_negated_if(pole != own, size);
        var sum = $T_select(lane == 0u, offset, $T_zero());
        for (var at = first + lane; at < end && is_open; at += team_size()) {
            sum = $T_accumulate(sum, $T_abs(load(WEIGHTS, at)), closeness(at, pole, offset));
        }
        sum = team_sum(sum);
        if trip == 0u {
            pole = select(pole, next, $T_signbit(sum));
            sum = $T_abs(sum);
            previous_sum = $T_neg($T_abs(load(WEIGHTS, pole)));
        }
        let is_short = $T_signbit(sum);
        low = select(low, tried, is_open && is_short);
        high = select(high, tried, is_open && !is_short);
        is_open = is_open && U64_lt(U64_add(low, U64(1u, 0u)), high);
        if !holds_anywhere(is_open) {
            break;
        }

        // A step that hardly moves is pushed on, further each time, so that it lands on the root's other side.
        var guess = bits_of(secant(previous, previous_sum, size, sum));
        let margin = U64(push, 0u);
        if !U64_lt(U64_add(tried, margin), guess) && !U64_lt(guess, U64_sub(tried, margin)) {
            guess = select(U64_sub(tried, margin), U64_add(tried, margin), is_short);
            push *= 2u;
        }
        previous = size;
        previous_sum = sum;
        let is_usable = trip + 1u < SECANT_STEPS && U64_lt(low, guess) && U64_lt(guess, high);
        tried = select(U64_shr_short(U64_add(low, high), 1u), guess, is_usable);
    }
    if lane == 0u {
        let offset = $T_negated_if(pole != own, of_bits(high));
        // The spacing is left out again, which must not change the order.
        var value = $T_add(load(POLES, pole), offset);
        value = $T_select(!is_last && is_below(load(POLES, next), value), load(POLES, next), value);
        value = $T_select(is_uncoupled || is_below(value, load(POLES, own)), load(POLES, own), value);
        save(OFFSETS, own, offset);
        save(VALUES, own, value);
    }
#end

#if $Stage == Fit
    // The z for which the computed roots are exact, by Löwner's formula, as Gu and Eisenstat proposed.
    var product = $T_one();
    for (var root = first + lane; root < end; root += team_size()) {
        let paired = root + u32(root >= own);
        let divisor = $T_select(paired == end, $T_one(), gap(min(paired, end - 1u), own));
        product = $T_mul(product, $T_div($T_add(gap(nearer_pole(root), own), load(OFFSETS, root)), divisor));
    }
    product = team_product(product);
    if lane == 0u {
        save(FITTED, own, $T_copysign($T_sqrt(product), load(WEIGHTS, own)));
    }
#end

#if $Stage == Vectors
    var squares = $T_zero();
    var factor = $T_one();
    // The first pass finds the length.
    for (var turn = 0u; turn < 2u + params.zero; turn++) {
        for (var at = first + lane; at < end; at += team_size()) {
            let x = $T_mul(mix_entry(own, at, is_uncoupled), factor);
            squares = $T_accumulate(squares, x, x);
            if turn == 1u {
                mixes[place(own, source_of(at))] = $T_to_bits(x);
            }
        }
        factor = $T_recip($T_sqrt(team_sum(squares)));
    }
#end

#if $Stage == Edges
    var factor: $T;
    // The passes find the length, the first entry and the last.
    for (var turn = 0u; turn < 3u + params.zero; turn++) {
        var sum = $T_zero();
        for (var at = first + lane; at < end; at += team_size()) {
            let x = mix_entry(own, at, is_uncoupled);
            let source = source_of(at);
            let entry = $T_select((source < middle) == (turn == 1u), edge(source, 0u, turn == 2u), $T_zero());
            sum = $T_accumulate(sum, x, $T_select(turn == 0u, x, entry));
        }
        sum = team_sum(sum);
        if turn == 0u {
            factor = $T_recip($T_sqrt(sum));
        } else if lane == 0u {
            merged[place(own, turn - 1u)] = $T_to_bits($T_mul(sum, factor));
        }
    }
#end

#if $Stage == Product
    for (var col = first + lane; col < end; col += team_size()) {
        let inner = select(vec2(middle, end), vec2(first, middle), col < middle);
        var sum = $T_zero();
        for (var k = inner.x; k < inner.y; k++) {
            sum = $T_accumulate(sum, $T_from_bits(mixes[place(own, k)]), $T_from_bits(children[place(k, col)]));
        }
        merged[place(own, col)] = $T_to_bits(sum);
    }
#end
}
