// What every kernel starts with.
@group(0) @binding(0) var<uniform> params: Params;

// A kernel's workgroups are numbered in one dimension. A dispatch runs those from `first_group` to `end_group`, laid
// out in two dimensions, since one holds only 65,535.
fn begin(id: vec3<u32>) -> u32 {
    opaque_zero = params.zero;
    return params.first_group + id.y * params.groups_across + id.x;
}
