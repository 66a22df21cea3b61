// The upper triangle T for which a block of reflections is `I - V T V*`. It is the inverse of the triangle that has
// `1 / tau` on its diagonal and `V* V` above it. A team finds one column by back substitution, with a lane for each row.

@group(0) @binding(1) var<storage, read> reflections: array<Stored>;
@group(0) @binding(2) var<storage, read> products: array<Stored>;
@group(0) @binding(3) var<storage, read_write> factors: array<Stored>;

var<workgroup> solved: array<Stored, $Threads>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let block = unit / params.side;
    let col = unit - block * params.side;
    let matrix = block / params.blocks;
    let within = (block - matrix * params.blocks) * params.side;
    let origin = matrix * params.size + (params.first_row + within) * params.factor_pitch;
    let number = matrix * params.count + params.first + within + min(lane, params.side - 1u);
    let tau = $T_from_bits(reflections[number * params.pitch + params.len]);

    var x = one_if(lane == col);
    for (var below = params.side; below > 0u; below--) {
        let row = below - 1u;
        let shared_at = (team_index << params.team_shift) + row;
        if lane == row && row <= col {
            x = $T_mul(tau, x);
            solved[shared_at] = $T_to_bits(x);
        }
        workgroupBarrier();
        if lane < row && row <= col {
            let product = $T_conj($T_from_bits(products[origin + row * params.factor_pitch + lane]));
            x = $T_accumulate(x, $T_neg(product), $T_from_bits(solved[shared_at]));
        }
    }
    if lane < params.side {
        let is_adjoint = params.is_adjoint != 0u;
        let place = select(lane * params.factor_pitch + col, col * params.factor_pitch + lane, is_adjoint);
        factors[origin + place] = $T_to_bits(conj_if(is_adjoint, x));
    }
}
