// What every kernel starts with.
struct Params {
#for Field in $Fields
    $Field: u32,
#end
}

#if $Hoisted
// Software drivers would load and bounds-check a parameter again on every trip of a loop.
@group(0) @binding(0) var<uniform> bound_params: Params;
var<private> params: Params;
#else
@group(0) @binding(0) var<uniform> params: Params;
#end

// A kernel's workgroups are numbered in one dimension. A dispatch runs those from `first_group` to `end_group`, laid
// out in two dimensions, since one holds only 65,535.
fn begin(id: vec3<u32>) -> u32 {
#if $Hoisted
    // `id.z` is 0. Where a branch depends on uniforms alone, lavapipe 22 may compile their values into the kernel, again
    // for each dispatch, and with `zero` known the float barrier would be gone.
#for Field in $Fields
    params.$Field = bound_params.$Field | id.z;
#end
#end
    opaque_zero = params.zero;
    return params.first_group + id.y * params.groups_across + id.x;
}
