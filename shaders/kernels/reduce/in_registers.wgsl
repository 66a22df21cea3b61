// Softmax and the norms, in f32, of rows that fit in a team's registers: one read and one write of each element, and one `exp`.
// A team is 2^team_shift neighbouring threads. They take the row's blocks in turns, and each holds up to `Blocks`.

alias Exchanged = array<F32, 1>;

// The greater value for softmax, and that of the greater magnitude for the norms.
fn F32_peak(a: F32, b: F32) -> F32 {
#if $Acc == Exponentials
    // A NaN that loses still spoils the row, by way of the sum.
    return F32_select(I32_ordered_as_F32(bitcast<i32>(a)) < I32_ordered_as_F32(bitcast<i32>(b)), b, a);
#else
    return F32_larger(a, b);
#end
}

#for Merge in peak, add
fn team_$Merge(own: F32) -> F32 {
    var merged = own;
    for (var apart = 1u; apart < (1u << params.team_shift); apart <<= 1u) {
        let both = partners(Exchanged(merged), apart);
        merged = F32_$Merge(both.lower[0], both.upper[0]);
    }
    return merged;
}
#end

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    let row = group * ($($Threads)u >> params.team_shift) + (thread >> params.team_shift);
    let member = thread & ((1u << params.team_shift) - 1u);
    let cols = select(0u, params.cols, row <= params.last_row);

    // What lies past the row's end weighs nothing.
#if $Acc == Exponentials
    let padding = F32_neg(F32_infinity());
#else
    let padding = F32_zero();
#end
#for B in 0..$Blocks
    let col_$B = (member + ($($B)u << params.team_shift)) * $Cols;
    var loaded_$B = array<F32, $Cols>();
    if col_$B < cols {
        loaded_$B = x_block(0u, row, col_$B);
    }
#end
    var peak = padding;
#for B in 0..$Blocks
#for C in 0..$Cols
    let inside_$B_$C = col_$B + select(0u, $($C)u, $Ragged) < cols;
    var x_$B_$C = F32_select(inside_$B_$C, loaded_$B[$C], padding);
    peak = F32_peak(peak, x_$B_$C);
#end
#end
    peak = team_peak(peak);

#if $Op == softmax
    var total = F32_zero();
#for B in 0..$Blocks
#for C in 0..$Cols
    x_$B_$C = F32_exp_below(x_$B_$C, peak);
    total = F32_add(total, x_$B_$C);
#end
#end
    let norm = F32_recip(team_add(total));
#end

#if $Op == log_softmax
    // The peaks, which weigh 1 each, are counted apart, so that a small sum of the others keeps its digits.
    var others = F32_zero();
    var peaks = 0u;
#for B in 0..$Blocks
#for C in 0..$Cols
    let is_peak_$B_$C = F32_eq(x_$B_$C, peak);
    others = F32_add(others, F32_select(is_peak_$B_$C, F32(), F32_exp(F32_sub(x_$B_$C, peak))));
    peaks += u32(is_peak_$B_$C);
#end
#end
    others = F32_add(team_add(others), F32_sub(team_add(F32_from_U32(peaks)), F32_one()));
    let outcome = F32_Exponentials(peak, others);
#end

#if $Acc != Exponentials
    let scale = F32_scale_of(peak);
    let per_unit = F32_per_unit(scale);
    var squares = F32_zero();
#end

#if $Op == rms_norm
#for B in 0..$Blocks
#for C in 0..$Cols
    squares = F32_add(squares, F32_square(F32_mul(x_$B_$C, per_unit)));
#end
#end
    let outcome = F32_Squares(team_add(squares), scale);
#end

#if $Op == layer_norm
    // Measured from one of the values, the mean rounds to the nearest float. What is left of it then cancels no digit.
    let pivot = F32_mul(peak, per_unit);
    let share = F32_recip(F32_from_U32(params.cols));
    var gaps = F32_zero();
#for B in 0..$Blocks
#for C in 0..$Cols
    gaps = F32_add(gaps, F32_select(inside_$B_$C, F32_sub(F32_mul(x_$B_$C, per_unit), pivot), F32()));
#end
#end
    let mean = F32_mul_add(team_add(gaps), share, pivot);
    var deviations = F32_zero();
#for B in 0..$Blocks
#for C in 0..$Cols
    let deviation_$B_$C = F32_select(inside_$B_$C, F32_sub(F32_mul(x_$B_$C, per_unit), mean), F32());
    deviations = F32_add(deviations, deviation_$B_$C);
    squares = F32_add(squares, F32_square(deviation_$B_$C));
#end
#end
    deviations = team_add(deviations);
    let rest = F32_mul(deviations, share);
    let outcome = F32_Moments(mean, rest, F32_sub(team_add(squares), F32_mul(rest, deviations)), params.cols, scale);
#end

#if $Op != softmax
    let result = F32_$Op_finish(outcome, params.cols, vec2<u32>(params.setting_low, params.setting_high));
#end
#for B in 0..$Blocks
    if col_$B < cols {
        out_store(0u, row, col_$B, array(
#for C in 0..$Cols
#if $Op == softmax
            F32_mul(x_$B_$C, norm),
#else
            F32_$Op_apply(x_$B_$C, result),
#end
#end
        ));
    }
#end
}
