// How the threads of a team pass values of the type `Exchanged` to each other. `Leaves` are its scalars and vectors.
// Which threads meet does not depend on the size of a subgroup, and so neither does any result.

struct Invocation {
    @builtin(local_invocation_index) index: u32,
#if $Subgroups
#if !$Browser
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_size) subgroup_size: u32,
#end
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
#end
}

var<private> thread: u32;
#if $Subgroups
// `full_lanes` is the size of a subgroup if every one is full, and otherwise 1. Threads that are less than that far apart
// share one.
#if $Browser
// `kernel/subgroups.rs` adds its parameters.
fn full_lanes() -> u32 {
    return select(1u, subgroup_width, subgroup_count * subgroup_width == $Threads);
}
#else
var<private> lanes: u32;

fn full_lanes() -> u32 {
    return lanes;
}
#end
#end

fn number_thread(invocation: Invocation) {
#if $Subgroups
#if !$Browser
    lanes = select(1u, invocation.subgroup_size, invocation.subgroups * invocation.subgroup_size == $Threads);
#end
    // Nothing ties the local index to subgroups, so threads are numbered anew.
    thread = select(invocation.index, invocation.subgroup * full_lanes() + invocation.lane, full_lanes() > 1u);
#else
    thread = invocation.index;
#end
}

var<workgroup> exchange: array<Exchanged, $Threads>;

struct Partners {
    lower: Exchanged,
    upper: Exchanged,
}

// The values of this thread and of the one whose number differs by the bit `apart`. All threads have to call it together.
fn partners(own: Exchanged, apart: u32) -> Partners {
    var both: Partners;
#if $Subgroups
    if apart < full_lanes() {
        let lane = thread & (full_lanes() - 1u);
#for Leaf in $Leaves
        both.lower$Leaf = subgroupShuffle(own$Leaf, lane & ~apart);
        both.upper$Leaf = subgroupShuffle(own$Leaf, lane | apart);
#end
        return both;
    }
#end
    exchange[thread] = own;
    workgroupBarrier();
    both = Partners(exchange[thread & ~apart], exchange[thread | apart]);
    workgroupBarrier();
    return both;
}
