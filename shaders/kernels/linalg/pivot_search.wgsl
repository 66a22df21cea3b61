// How a team finds the largest entry of a column.

// A row that might give the next pivot: two words of its entry's size, its number, and a word that goes along.
alias Candidate = vec4<u32>;
const NO_CANDIDATE = Candidate(0u, 0u, 0xffffffffu, 0u);

// As in LAPACK, a complex size is |re| + |im|.
fn candidate(x: $T, row: u32, passenger: u32) -> Candidate {
#if $T == $R
    return Candidate(bits_of($R_abs(x)), row, passenger);
#else
    return Candidate(bits_of($R_abs($R_add($R_abs(x.re), $R_abs(x.im)))), row, passenger);
#end
}

// The larger, or of two equals the one in the earlier row.
fn better(a: Candidate, b: Candidate) -> Candidate {
    return select(a, b, U64_lt(a.xy, b.xy) || (all(a.xy == b.xy) && b.z < a.z));
}

fn team_best(own: Candidate) -> Candidate {
    var best = own;
    for (var apart = 1u; apart < team_size(); apart *= 2u) {
        let both = meet(best, apart);
        best = better(both.lower[0], both.upper[0]);
    }
    return best;
}
