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

// Eigenvectors are rows, and only the blocks on the diagonal are used. `merged` is `mixes` times `children`.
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
    var to = first;
    for (var at = first; at < end; at++) {
        to += u32(precedes(child_value(at), at, value, own));
    }
    let edge = $T_from_bits(children[place(own, middle - u32(own < middle))]);
    let z = $T_negated_if(own >= middle && $T_signbit(coupling), $T_select(params.child == 1u, $T_one(), edge));
    if lane == 0u {
        save(POLES, to, value);
        save(WEIGHTS, to, $T_copysign(floored($T_mul(coupling, $T_square(z))), z));
        state[(matrix * STATE_ROWS + SOURCES) * params.side + to] = Stored(own);
    }
#end

#if $Stage == Roots
    // Bisection on the offset's bits finds each of them in one trip, however small it is. The first trip is at the
    // middle between the poles, and finds which is nearer.
    let is_last = own + 1u == end;
    let next = min(own + 1u, end - 1u);
    // The last root is no further than the sum of the weights, which is at most 4.
    let reach = $T_select(is_last, $T_from_F32(256.0), $T_mul(gap(next, own), $T_from_F32(0.5)));
    var low = bits_of($T_unit(1u));
    var high = bits_of($T_abs(reach));
    var pole = own;
    for (var trip = 0u; trip < $(32 * $Words)u + params.zero; trip++) {
        let tried = select(U64_shr_short(U64_add(low, high), 1u), high, trip == 0u);
        let offset = $T_negated_if(pole != own, of_bits(tried));
        var sum = $T_select(lane == 0u, offset, $T_zero());
        for (var at = first + lane; at < end; at += team_size()) {
            sum = $T_accumulate(sum, $T_abs(load(WEIGHTS, at)), closeness(at, pole, offset));
        }
        let is_short = $T_signbit(team_sum(sum));
        pole = select(pole, next, is_short && trip == 0u);
        low = select(low, tried, is_short && trip > 0u);
        high = select(tried, high, is_short);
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
            let coupled = $T_mul(load(FITTED, at), closeness(at, nearer_pole(own), load(OFFSETS, own)));
            let x = $T_mul($T_select(is_uncoupled, one_if(at == own), coupled), factor);
            squares = $T_accumulate(squares, x, x);
            let source = U64(state[(matrix * STATE_ROWS + SOURCES) * params.side + at]).x;
            mixes[place(own, source)] = $T_to_bits(x);
        }
        factor = $T_recip($T_sqrt(team_sum(squares)));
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
