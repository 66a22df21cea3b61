// What every kernel starts with.
#if Hoisted
// Software drivers would load and bounds-check a parameter again on every trip of a loop.
@group(0) @binding(0) var<uniform> bound_params: Params;
var<private> params: Params;
#else
@group(0) @binding(0) var<uniform> params: Params;
#end

// A kernel's workgroups are numbered in one dimension. A dispatch runs those from `first_group` to `end_group`, laid
// out in two dimensions, since one holds only 65,535.
fn begin(id: vec3<u32>) -> u32 {
#if Hoisted
    params = bound_params;
#end
    opaque_zero = params.zero;
    return params.first_group + id.y * params.groups_across + id.x;
}
