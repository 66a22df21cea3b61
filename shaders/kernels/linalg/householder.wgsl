// The reflection `H = I - tau v v*` for which `H* x` is zero but for a real first entry, with LAPACK's signs.

struct Reflection {
    // What the first entry becomes.
    head: $R,
    tau: $T,
    // `v` starts with 1, and goes on with the scaled entries of `x` times this.
    factor: $T,
}

// `head` and the sum of all `squares` are scaled, so that the largest entry is near 1.
fn reflection(head: $T, squares: $R) -> Reflection {
    let beta = $R_copysign($R_sqrt(squares), $R_neg($T_real(head)));
    let lead = of_parts($R_sub($T_real(head), beta), $T_imag(head));
#if $T == $R
    return Reflection(beta, $R_neg($R_div(lead, beta)), $R_recip(lead));
#else
    let tau = times_real(lead, $R_neg($R_recip(beta)));
    return Reflection(beta, tau, times_real($T_conj(lead), $R_recip(squared_size(lead))));
#end
}

// Whether `x` has that form already. `tail` is the largest leading word after its head. Subnormals count as zero.
fn needs_no_reflection(head: $T, tail: u32) -> bool {
    return max(tail, $R_leading_word($T_imag(head))) < DOUBLING;
}
