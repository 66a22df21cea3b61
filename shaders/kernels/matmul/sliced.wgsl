// Products in software f64, done by the GPU's f32 multipliers (Ozaki's scheme).
//
// The inner axis is cut into slabs of 16 real numbers. Within a slab, each row of `a` and each column of `b` is a line of
// fixed-point numbers with one exponent, which are sliced into digits of 10 bits. Sums of the digits' products stay
// whole numbers below 2^24, so they are exact however a driver fuses or reorders them. Where the terms are tiny beside
// their lines' largest elements, fixed point would lose their digits, and that slab of that result is done term by term.
//
// A complex product is a real one of twice the inner size: a row holds re and im in turns, and a column gives two lines,
// (re, -im) for the real parts and (im, re) for the imaginary ones.
//
// A workgroup has 32 lines of each operand, and each of its 16 x 16 threads 2 x 2 real results.

alias Quad = array<F64, 4>;

// The four real numbers of a line from the inner index `k` on, with zeros from the unit's end on.
#for Port in a, b
fn $Port_quad(unit: Unit, line: u32, k: u32) -> Quad {
    let inner = min(k, (unit.end - 1u) & ~$(4 / $Parts - 1)u);
#if $Port == a
    let row = min(unit.place.y * 32u + line, params.out_last_row);
    let corner = vec2(0u, row);
#else
    let col = min((unit.place.x * 32u + line) / $Parts, params.out_last_col);
    let corner = vec2(col, 0u);
#end
#if $Axes > 0
    find_windows(unit.batch, corner);
#end
#if $Port == a
    let values = a_block(unit.batch, row, inner);
#else
    let values = b_block(unit.batch, inner, col);
#end
#for L in 0..4 / $Parts
    let value_$L = $T_select(k + $L < unit.end, values[$L], $T());
#end
    return Quad(
#for L in 0..4 / $Parts
#if $T == F64
        value_$L,
#else
#if $Port == a
        value_$L.re,
        value_$L.im,
#else
        select(value_$L.re, value_$L.im, (line & 1u) == 1u),
        select(F64_neg(value_$L.im), value_$L.re, (line & 1u) == 1u),
#end
#end
#end
    );
}
#end

// The largest exponent field of a quad in the upper half of a word, and in the lower a bit for each number but zero.
fn summary_of(quad: Quad, quarter: u32) -> u32 {
    var field = 1u;
    var nonzero = 0u;
#for L in 0..4
    field = max(field, F64_exponent_field(quad[$L]));
    nonzero |= u32(!F64_is_zero(quad[$L])) << $L;
#end
    return (field << 16u) | (nonzero << (4u * quarter));
}

// A number as d0 + d1 / 2^10 + .. + d4 / 2^40 + r5 / 2^50. The digits are whole, d0 is at most 256 and the others at most
// 512. r4 and r3 are all that follows from d4 and from d3 on, rounded.
struct Digits {
    // d0, d1, d2, d3.
    high: vec4<f32>,
    // d4, r5, r4, r3.
    low: vec4<f32>,
}

// `field` is the largest exponent field of the line, which makes d4 worth 2^(field - 1070).
fn digits_of(x: F64, field: u32) -> Digits {
    let significand = F64_significand(x);
    let leading = U64_shr_short(significand, 5u);
    let words = shifted_right(vec3(significand.x << 27u, leading), field - max(F64_exponent_field(x), 1u), 0u);
    // With half of its range added to each digit, it rounds to nearest, and the next one takes the sign.
    let biased = U64_add(words.yz, U64(0x20080200u + (words.x >> 31u), 0x80u));
    let fields = vec4(U64_shr_short(biased, 30u).x, biased.x >> 20u, biased.x >> 10u, biased.x) & vec4(1023u);
    let unit = F32_negated_if(F64_signbit(x), 1.0);
    let lower = vec4<f32>(fields) * unit - 512.0 * unit;
    let r5 = f32(bitcast<i32>(words.x)) * (0x1p-22f * unit);
    let r4 = lower.w + r5 * 0x1p-10f;
    return Digits(vec4(f32(biased.y >> 8u) * unit, lower.xyz), vec4(lower.w, r5, r4, lower.z + r4 * 0x1p-10f));
}

// What one result gathers over a slab.
struct Sums {
    // The products of the digits whose places add up to this.
#for Level in 0..5
    level_$Level: f32,
#end
    // All later levels, rounded. The operands have a half each, so that a matrix times its transpose is symmetric.
    tail_a: f32,
    tail_b: f32,
    // At most four times the sum of the terms' magnitudes, in units of level 0.
    size: f32,
}

fn tail(sum: f32, own: Digits, other: Digits) -> f32 {
    return sum + own.high.x * other.low.y + own.high.y * other.low.z + (own.high.z + own.low.w * 0x1p-11f) * other.low.w;
}

fn accumulated(sums: Sums, a: Digits, b: Digits) -> Sums {
#for Side in a, b
    let $Side_digits = array($Side.high.x, $Side.high.y, $Side.high.z, $Side.high.w, $Side.low.x);
#end
    return Sums(
#for Level in 0..5
        sums.level_$Level
#for Place in 0..$Level + 1
            + a_digits[$Place] * b_digits[$($Level - $Place)]
#end
        ,
#end
        tail(sums.tail_a, a, b),
        tail(sums.tail_b, b, a),
        sums.size + abs(a.high.x) * abs(b.high.x),
    );
}

// `fields` is the sum of those of the two lines. A unit of the result is 2^-56 of one of level 0.
fn Wide_from_Sums(sums: Sums, fields: u32) -> Wide {
    let rest = i32((sums.tail_a + sums.tail_b) * 64.0);
#for Level in 0..5
    let level_$Level = i32(sums.level_$Level);
#end
    let carried_4 = level_4 + (rest >> 16u);
#for Level in 3, 2, 1, 0
    let carried_$Level = level_$Level + (carried_$($Level + 1) >> 10u);
#end
    let low = u32(rest) + (u32(level_4) << 16u) + (u32(level_3) << 26u);
    let middle = u32(carried_3 >> 6u) + (u32(level_2) << 4u) + (u32(level_1) << 14u) + (u32(level_0) << 24u);
    return Wide(vec3(low, middle, u32(carried_0 >> 8u)), i32(fields) - 2116);
}

// A bit for each term of a slab that is not zero, from the summaries of its lines. Zero times infinity is not.
fn terms_of(a: u32, b: u32) -> u32 {
    return select(a & b & 0xffffu, 0xffffu, max(a, b) >= 0x7ff0000u);
}

// The tails are off by at most two units of level 5 for each term, which this keeps below 2^-51 of the terms' magnitudes.
fn is_accurate(sums: Sums, a: u32, b: u32) -> bool {
    return (max(a, b) < 0x7ff0000u) & (sums.size >= 16.0 * f32(countOneBits(a & b & 0xffffu)));
}

struct Slab {
    sum: Wide,
    // Bit 0 for a term of infinity, bit 1 for one of minus infinity, and both for NaN.
    infinities: u32,
}

fn term_by_term(unit: Unit, lines: vec2<u32>, k: u32, terms: u32) -> Slab {
    var slab = Slab();
    for (var left = terms; left != 0u; left &= left - 1u) {
        let at = countTrailingZeros(left);
#for Port, Line in a y, b x
        let $Port = $Port_quad(unit, lines.$Line, k + (at & 12u) / $Parts);
        let $Port_even = select($Port[0], $Port[2], (at & 2u) != 0u);
        let $Port_factor = select($Port_even, select($Port[1], $Port[3], (at & 2u) != 0u), (at & 1u) != 0u);
#end
        let term = F80_mul(F80_from_F64(a_factor), F80_from_F64(b_factor));
        slab.sum = Wide_add(slab.sum, Wide_from_F80(term));
        slab.infinities |= select(select(0u, 1u + u32(term.is_negative), F80_is_inf(term)), 3u, term.is_nan);
    }
    return slab;
}

fn finished(total: Wide, infinities: u32) -> F64 {
    let infinity = F64_negated_if(infinities == 2u, F64_INFINITY);
    return select(select(infinity, F64_NAN, infinities == 3u), F64_from_Wide(total), infinities == 0u);
}

// One number of each line and quarter of a slab. The spare places put a line's quarters in different banks.
const QUARTER = 66u;
var<workgroup> stage_high: array<vec4<f32>, $Buffers * 4 * QUARTER>;
var<workgroup> stage_low: array<vec4<f32>, $Buffers * 4 * QUARTER>;
var<workgroup> quarter_summaries: array<u32, 256>;
// Those of `a`, then those of `b`.
var<workgroup> line_summaries: array<u32, 64>;

fn staged(at: u32) -> Digits {
    return Digits(stage_high[at], stage_low[at]);
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    let unit = unit_at(group);
    let across = thread & 15u;
    let down = thread >> 4u;

    // A thread fetches a quarter of one line. Neighbouring threads go the way in which the operand lies.
    let side = thread >> 7u;
    let along_inner = select($AAlongInner, $BAlongInner, side == 1u);
    let line = select(thread, thread >> 2u, along_inner) & 31u;
    let quarter = select(thread >> 5u, thread, along_inner) & 3u;
    // Even lines are staged apart from odd ones, so that neighbouring threads read neighbouring words.
    let own = quarter * QUARTER + 32u * side + 16u * (line & 1u) + (line >> 1u);

#for At in 0..4
    var total_$At = Wide();
#end
    var infinities = 0u;
    var stage = 0u;
    for (var k = unit.first; k < unit.end; k += $Depth) {
        var quad: Quad;
        if side == 0u {
            quad = a_quad(unit, line, k + quarter * $(4 / $Parts));
        } else {
            quad = b_quad(unit, line, k + quarter * $(4 / $Parts));
        }
        quarter_summaries[64u * quarter + 32u * side + line] = summary_of(quad, quarter);
        workgroupBarrier();
#for Q in 0..4
        let summary_$Q = quarter_summaries[$(64 * $Q)u + 32u * side + line];
#end
        let field = max(max(summary_0, summary_1), max(summary_2, summary_3)) >> 16u;
        if quarter == 0u {
            line_summaries[32u * side + line] = (field << 16u) | ((summary_0 | summary_1 | summary_2 | summary_3) & 0xffffu);
        }

#for At in 0..4
        var sums_$At = Sums();
#end
        // The opaque bound keeps this a loop, which then fits a small cache of instructions.
        for (var turn = 0u; turn < 4u + params.zero; turn++) {
            let digits = digits_of(quad[0], field);
            quad = Quad(quad[1], quad[2], quad[3], quad[3]);
            stage_high[stage + own] = digits.high;
            stage_low[stage + own] = digits.low;
            workgroupBarrier();
#for Q in 0..4
#for Odd in 0..2
            let a_$Q_$Odd = staged(stage + $Q * QUARTER + down + $(16 * $Odd));
            let b_$Q_$Odd = staged(stage + $Q * QUARTER + across + $(32 + 16 * $Odd));
#end
#for At in 0..4
            sums_$At = accumulated(sums_$At, a_$Q_$($At / 2), b_$Q_$($At % 2));
#end
#end
#if $Buffers == 2
            stage = 4u * QUARTER - stage;
#else
            workgroupBarrier();
#end
        }

        var inaccurate = 0u;
#for At in 0..4
        let row_$At = line_summaries[2u * down + $($At / 2)];
        let col_$At = line_summaries[2u * across + $(32 + $At % 2)];
        var slab_$At = Wide_from_Sums(sums_$At, (row_$At >> 16u) + (col_$At >> 16u));
        inaccurate |= u32(!is_accurate(sums_$At, row_$At, col_$At)) << $At;
#end
        for (; inaccurate != 0u; inaccurate &= inaccurate - 1u) {
            let at = countTrailingZeros(inaccurate);
            let lines = 2u * vec2(across, down) + vec2(at & 1u, at >> 1u);
            let slab = term_by_term(unit, lines, k, terms_of(line_summaries[lines.y], line_summaries[32u + lines.x]));
            infinities |= slab.infinities << (2u * at);
#for At in 0..4
            slab_$At = Wide_select(at == $At, slab.sum, slab_$At);
#end
        }
#for At in 0..4
        total_$At = Wide_add(total_$At, slab_$At);
#end
    }

#for At in 0..4
    let result_$At = finished(total_$At, (infinities >> $(2 * $At)u) & 3u);
#end
#if $T == F64
    let tile = Tile(result_0, result_1, result_2, result_3);
#else
    let tile = Tile(C128(result_0, result_1), C128(result_2, result_3));
#end
    store_tile(tile, unit.layer, (16u * unit.place + vec2(across, down)) * vec2<u32>($Cols, $Rows));
}
