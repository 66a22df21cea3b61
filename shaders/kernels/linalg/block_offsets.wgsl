// Balancing leaves a common factor free in each block of a block triangular matrix. This finds by how many halvings to
// scale down each block's columns, and up its rows, so that no entry above the blocks is too large. A team takes one matrix.
//
// `excess` has the halvings that each of those entries needs, which may be far below zero. Within a block it is `INSIDE`.

const INSIDE = i32(-0x80000000);

// Only the lane of a row's number touches its entry.
@group(0) @binding(1) var<storage, read_write> halvings: array<i32>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let start = unit * params.side;
    for (var col = 0u; col < params.side; col++) {
        var most = 0;
        for (var row = lane; row < col; row += team_size()) {
            let own = excess_block(unit, row, col)[0];
            most = max(most, halvings[start + row] + select(own, 0, own == INSIDE));
        }
        most = i32(team_max(u32(most)));
        for (var row = lane; row <= col; row += team_size()) {
            if excess_block(unit, row, col)[0] == INSIDE {
                halvings[start + row] = most;
            }
        }
    }
}
