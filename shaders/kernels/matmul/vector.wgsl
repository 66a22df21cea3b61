// Products of a few rows with a large matrix `b`, which is read once, 16 bytes at a time. A team of 2^team_shift threads
// shares a tile, and takes the inner axis in turns. Neighbouring threads read neighbouring memory: with `AlongInner`
// they are members of one team, and otherwise they belong to teams whose tiles lie side by side.

alias Exchanged = array<$T, $Cols>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    let teams = $($Threads)u >> params.team_shift;
#if $AlongInner
    let spacing = 1u;
    let team = thread >> params.team_shift;
    let member = thread & ((1u << params.team_shift) - 1u);
#else
    let spacing = teams;
    let team = thread & (teams - 1u);
    let member = thread >> countTrailingZeros(teams);
#end
    let unit = unit_at(group);
    let corner = vec2<u32>((unit.place.x * teams + team) * $Cols, unit.place.y * $Rows);
    let end = select(0u, unit.end, corner.x <= params.out_last_col);
    var tile = multiply(unit.batch, corner, unit.first + member * $Depth, end, $($Depth)u << params.team_shift);

    for (var apart = spacing; apart < (spacing << params.team_shift); apart <<= 1u) {
#for R in 0..$Rows
        let both_$R = partners(Exchanged(
#for C in 0..$Cols
            tile.at_$R_$C,
#end
        ), apart);
#for C in 0..$Cols
        tile.at_$R_$C = $T_add(both_$R.lower[$C], both_$R.upper[$C]);
#end
#end
    }
    if member == 0u {
        store_tile(tile, unit.layer, corner);
    }
}
