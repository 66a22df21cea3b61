// What the kernels of Gaussian elimination share.

fn is_singular(pivot: $T) -> bool {
#if $R == F32
    // Division takes a subnormal for zero.
    return leading_word(pivot) < DOUBLING;
#else
    return $T_is_zero(pivot);
#end
}

// A pivot of zero is replaced by 1.
fn usable(pivot: $T) -> $T {
    return $T_select(is_singular(pivot), $T_one(), pivot);
}

// Where `row` is once the rows `a` and `b` have been swapped.
fn after_swap(row: u32, a: u32, b: u32) -> u32 {
    return select(select(row, a, row == b), b, row == a);
}
