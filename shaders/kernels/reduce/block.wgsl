// The accumulator of the first `count` of some `values`, which start at column `col`.

#if !$FromPartials
fn accumulated(col: u32, count: u32, values: array<$T, $Cols>) -> Accumulator {
#if $Acc == Moments || $Acc == Squares
    // Merging these takes far more than lifting a value does, so a block shares one scale and one mean.
    var scale = $T_scale_of(values[0]);
#for C in 1..$Cols
    scale = max(scale, select(0u, $T_scale_of(values[$C]), $C < count));
#end
    let per_unit = $T_per_unit(scale);
    let first = $T_mul(values[0], per_unit);
#if $Acc == Squares
    var squares = $T_square(first);
#for C in 1..$Cols
    squares = $T_add(squares, $T_select($C < count, $T_square($T_mul(values[$C], per_unit)), $T()));
#end
    return Accumulator(squares, scale);
#else
    // 0, or the NaN that an infinity makes of the variance.
    let nothing = $T_sub(first, first);
    var gaps = nothing;
#for C in 1..$Cols
    let gap_$C = $T_select($C < count, $T_sub($T_mul(values[$C], per_unit), first), $T());
    gaps = $T_add(gaps, gap_$C);
#end
#if $Cols == 1
    return Accumulator(first, nothing, nothing, count, scale);
#else
    let offset = $T_mul(gaps, $T_share(1u, count));
    var squares = $T_square(offset);
#for C in 1..$Cols
    squares = $T_add(squares, $T_select($C < count, $T_square($T_sub(gap_$C, offset)), $T()));
#end
    return Accumulator(first, offset, squares, count, scale);
#end
#end
#else
    var total = $T_$Acc_lift(values[0], col);
#for C in 1..$Cols
    if $C < count {
        total = $T_$Acc_merge(total, $T_$Acc_lift(values[$C], col + $C));
    }
#end
    return total;
#end
}
#end
