// `take`, `take_along_axis` and `gather`. The outer index of the port `table` is what is picked from, and all of a
// block's columns share one picked index.

// Whether any index was out of range, then the two words of one that was.
@group(0) @binding($OwnBinding) var<storage, read_write> fault: array<atomic<u32>, 3>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let block = group * $Threads + thread;
    let row = block / params.blocks_across;
    let col = (block - row * params.blocks_across) * $Cols;
    if group >= params.end_group || row > params.out_last_row {
        return;
    }
    let index = indices_block(0u, row, col)[0];
    let from_end = $Signed && index.y == 0xffffffffu && index.x >= 0x80000000u;
    var picked = index.x + select(0u, params.axis_len, from_end);
    if (index.y != 0u && !from_end) || picked >= params.axis_len {
        if atomicExchange(&fault[0], 1u) == 0u {
            atomicStore(&fault[1], index.x);
            atomicStore(&fault[2], index.y);
        }
        picked = params.stand_in;
    }
    out_store(0u, row, col, table_block(picked, row, col));
}
