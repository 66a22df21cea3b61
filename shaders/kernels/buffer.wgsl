// One tensor's buffer, as an array of units of `Narrowest` words. Indices count in the units that a function moves.
// A buffer that is larger than a binding is `Segmented` into two.

#if Written
#if PartialWords
alias Name_Unit = atomic<u32>;
#else
alias Name_Unit = Words_Narrowest;
#end
@group(0) @binding(Binding) var<storage, read_write> Name: array<Name_Unit>;
#if Segmented
@group(0) @binding(SecondBinding) var<storage, read_write> Name_rest: array<Name_Unit>;
#end

#if PartialWords
// Threads share a word here, because a row of narrow elements does not end on one or each thread has just one result.
fn Name_write_bits(index: u32, width: u32, bits: u32) {
    let word = index / (32u / width);
    let shift = (index * width) & 31u;
    let others = ~(((1u << width) - 1u) << shift);
#if Segmented
    if word >= arrayLength(&Name) {
        atomicAnd(&Name_rest[word - arrayLength(&Name)], others);
        atomicOr(&Name_rest[word - arrayLength(&Name)], bits << shift);
        return;
    }
#end
    atomicAnd(&Name[word], others);
    atomicOr(&Name[word], bits << shift);
}
#else
fn Name_write(index: u32, words: Name_Unit) {
#if Segmented
    if index >= arrayLength(&Name) {
        Name_rest[index - arrayLength(&Name)] = words;
        return;
    }
#end
    Name[index] = words;
}
#end
#else
@group(0) @binding(Binding) var<storage, read> Name: array<Words_Narrowest>;
#if Segmented
@group(0) @binding(SecondBinding) var<storage, read> Name_rest: array<Words_Narrowest>;
#end
#for Width, Units in Widths

fn Name_read_Width(index: u32) -> Words_Width {
#if Units == 1
#if Segmented
    if index >= arrayLength(&Name) {
        return Name_rest[index - arrayLength(&Name)];
    }
#end
    return Name[index];
#else
    return Words_Width(
#for I in 0..Units
        Name_read_Narrowest(index * Units + I),
#end
    );
#end
}
#end
#if PartialWords

fn Name_read_bits(index: u32, width: u32) -> u32 {
    return (Name_read_1(index / (32u / width)) >> ((index * width) & 31u)) & ((1u << width) - 1u);
}
#end
#end
