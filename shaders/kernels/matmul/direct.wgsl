// Matrix products in which each thread is a unit, and shares nothing with the others. That suits many tiny matrices,
// dtypes whose arithmetic dwarfs their loads, and a CPU.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let unit = unit_at(group * $Threads + thread);
    if group >= params.end_group || unit.layer >= params.layers {
        return;
    }
    let corner = unit.place * vec2<u32>($Cols, $Rows);
    store_tile(multiply(unit.batch, corner, unit.first, unit.end, $Depth), unit.layer, corner);
}
