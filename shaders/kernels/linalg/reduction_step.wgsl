// One reflection of a reduction from both sides, as in LAPACK's latrd and labrd. It clears `x` after its `head`.
//
// `work` has the matrix's columns as its lines, or for a reflection from the right its rows. They are not changed within
// a panel: entry `i` of line `j` is `work[j][i]`, less the sum of `near[t][i] * far[t][j]` over the `terms` so far. This
// adds the terms of one more reflection, and finds the next `x`. A team takes one index, as both `i` and `j`.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
@group(0) @binding(2) var<storage, read_write> near: array<Stored>;
// It also has what `reduction_products.wgsl` found.
@group(0) @binding(3) var<storage, read_write> far: array<Stored>;
@group(0) @binding(4) var<storage, read_write> reflections: array<Stored>;

var<private> panel: u32;

fn near_at(at: u32) -> $T {
    return $T_from_bits(near[panel + at]);
}

fn far_at(at: u32) -> $T {
    return $T_from_bits(far[panel + at]);
}

#if $Hermitian
// `t* A t`, where `t` is the tail of `x`. The whole workgroup sums it. Terms come in pairs, each the other's adjoint.
fn quadratic_form() -> $R {
    var sum = $T_zero();
    for (var at = params.head + 1u + thread; at < params.len + params.terms; at += $Threads) {
        let is_term = at >= params.len;
        let term = select(0u, at - params.len, is_term);
        let product = far_at(select(params.by_lines + at, params.by_terms + term, is_term));
        let partner = $T_neg($T_conj(far_at(params.by_terms + (term ^ 1u))));
        sum = $T_accumulate(sum, product, $T_select(is_term, partner, near_at(params.x + min(at, params.len - 1u))));
    }
    var total = $T_real(sum);
    for (var apart = 1u; apart < $Threads + params.zero; apart *= 2u) {
        let both = partners(Exchanged(vec4(bits_of(total), 0u, 0u)), apart);
        total = $R_add(of_bits(both.lower[0].xy), of_bits(both.upper[0].xy));
    }
    return total;
}
#end

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let matrix = unit / params.indices;
    let own = unit - matrix * params.indices;
    panel = matrix * params.panel_size;
    let tau = far_at(params.by_terms + params.terms);
    let factor = far_at(params.by_terms + params.terms + 1u);
    let has_line = own >= params.first_line && own < params.lines;

    // Of a line: its entry at the head, its product with `v`, and what it loses of `v`. A Hermitian matrix needs those
    // of the head's line too.
    var entry: $T;
    var overlap: $T;
    var loss: $T;
    var head_excess: $R;
    var head_loss: $T;
    for (var round = select(1u, 0u, $Hermitian); round < 2u + params.zero; round++) {
        head_loss = loss;
        let line = select(params.head, min(own, params.lines - 1u), round == 1u);
        var product: $T;
        for (var turn = 0u; turn < 2u + params.zero; turn++) {
            entry = product;
            var sum = $T_zero();
            for (var term = lane; term < params.terms && has_line; term += team_size()) {
                let row = term * params.panel_pitch;
                let weight = $T_select(turn == 0u, near_at(row + params.head), far_at(params.by_terms + term));
                sum = $T_accumulate(sum, weight, far_at(row + line));
            }
            var stale = $T_zero();
            if has_line {
                let given = $T_from_bits(work[(matrix * params.lines + line) * params.len + params.head]);
                stale = $T_select(turn == 0u, given, far_at(params.by_lines + line));
            }
            product = $T_sub(stale, team_sum(sum));
        }
        overlap = $T_accumulate(entry, $T_conj(factor), product);
        loss = $T_mul($T_conj(tau), overlap);
#if $Hermitian
        if round == 0u {
            head_excess = $R_sub($R_add($T_real(overlap), $T_real(overlap)), $T_real(entry));
        }
#end
    }
#if $Hermitian
    // Half of `|tau|^2 v* A v`.
    let curvature = $R_mul_add(squared_size(factor), quadratic_form(), head_excess);
    let shift = $R_mul($R_mul(squared_size(tau), curvature), $R_unit($R_UNIT_SCALE - 1u));
#end
    if lane != 0u {
        return;
    }

    let row = panel + params.terms * params.panel_pitch + own;
    let x = near_at(params.x + min(own, params.len - 1u));
    let v = $T_select(own > params.head, $T_mul(x, factor), one_if(own == params.head));
    if own < params.len {
        near[row] = $T_to_bits(v);
        if params.is_kept != 0u {
            let stored = (matrix * params.count + params.number) * params.pitch;
            reflections[stored + own] = $T_to_bits(v);
            if own == 0u {
                reflections[stored + params.len] = $T_to_bits(tau);
            }
            let cleared = $T_select(own == params.head, far_at(params.by_terms + params.terms + 2u), $T_zero());
            let place = (matrix * params.lines + params.number) * params.len + own;
            work[place] = $T_to_bits($T_select(own < params.head, x, cleared));
        }
    }
#if $Hermitian
    if has_line {
        // The reflections from both sides take `v u + conj(u v)'` from the matrix.
        let u = $T_sub(loss, times_real($T_conj(v), shift));
        let head_u = $T_sub(head_loss, of_real(shift));
        far[row] = $T_to_bits(u);
        near[row + params.panel_pitch] = $T_to_bits($T_conj(u));
        far[row + params.panel_pitch] = $T_to_bits($T_conj(v));
        near[panel + params.next_x + own] = $T_to_bits($T_accumulate($T_conj($T_sub(entry, u)), $T_neg(head_u), v));
    }
#else
    if has_line {
        far[row] = $T_to_bits(loss);
        // The same reflection from the right is the one that clears `conj(x)`.
        let next = $T_select(params.repeats != 0u, $T_conj(x), $T_sub(entry, loss));
        far[panel + params.next_x + own] = $T_to_bits(next);
    }
#end
}
