// How the threads of a team pass values of the type `Exchanged` to each other. `Leaves` are its scalars and vectors.
// Which threads meet does not depend on the size of a subgroup, and so neither does any result.

struct Invocation {
    @builtin(local_invocation_index) index: u32,
#if $Subgroups
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_size) subgroup_size: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
#end
}

var<private> thread: u32;
#if $Subgroups
// Threads that are less than this far apart share a subgroup.
var<private> lanes: u32;
#end

fn number_thread(invocation: Invocation) {
#if $Subgroups
    // Nothing ties the local index to subgroups, so threads are numbered anew, provided that every subgroup is full.
    let full = invocation.subgroups * invocation.subgroup_size == $Threads;
    thread = select(invocation.index, invocation.subgroup * invocation.subgroup_size + invocation.lane, full);
    lanes = select(1u, invocation.subgroup_size, full);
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
    if apart < lanes {
        let lane = thread & (lanes - 1u);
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
