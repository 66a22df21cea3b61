// One tensor's buffer, as an array of units of `Narrowest` words. Indices count in the units that a function moves.
// Where one binding is too small, it is `Segmented` into two. `Unit` is the type of a unit in memory: `Words` or
// `Pairs`, from pairs.wgsl. `Load` gives what a pointer to a unit points to.

#let Stored = $Unit_$Narrowest
#if $Written
#if $PartialWords
alias $Name_Element = atomic<u32>;
#else
alias $Name_Element = $Stored;
#end
@group(0) @binding($Binding) var<storage, read_write> $Name: array<$Name_Element>;
#if $Segmented
@group(0) @binding($SecondBinding) var<storage, read_write> $Name_rest: array<$Name_Element>;
#end

#if $PartialWords
// Threads share a word here, because a row of narrow elements does not end on one or each thread has just one result.
fn $Name_write_masked(word: u32, mask: u32, bits: u32) {
#if $Segmented
    if word >= arrayLength(&$Name) {
        atomicAnd(&$Name_rest[word - arrayLength(&$Name)], ~mask);
        atomicOr(&$Name_rest[word - arrayLength(&$Name)], bits & mask);
        return;
    }
#end
#if $Shifts
    if mask == 0xffffffffu {
        atomicStore(&$Name[word], bits);
        return;
    }
#end
    atomicAnd(&$Name[word], ~mask);
    atomicOr(&$Name[word], bits & mask);
}

fn $Name_write_bits(index: u32, width: u32, bits: u32) {
    let shift = (index * width) & 31u;
    $Name_write_masked(index / (32u / width), ((1u << width) - 1u) << shift, bits << shift);
}
#for Width in $Shifted

// Stores up to `count` elements of `size` bytes from any element on. Only the words at the two ends can be shared.
fn $Name_write_shifted_$Width(index: u32, size: u32, count: u32, words: Words_$Width) {
    let shift = ((index * size) & 3u) * 8u;
    let end = shift + min(count, $(4 * $Width)u / size) * size * 8u;
    var mask = 0xffffffffu << shift;
    var spilled = 0u;
#for W in 0..$Width + 1
#if $W == $Width
    let own_$W = 0u;
#else
#if $Width == 1
    let own_$W = words;
#else
    let own_$W = words[$W];
#end
#end
    if end > $(32 * $W)u {
        mask &= 0xffffffffu >> ($(32 * $W + 32)u - min(end, $(32 * $W + 32)u));
        $Name_write_masked(index / (4u / size) + $W, mask, (own_$W << shift) | spilled);
    }
    mask = 0xffffffffu;
    spilled = (own_$W >> 1u) >> (31u - shift);
#end
}
#end
#else
fn $Name_write_$Narrowest(index: u32, words: Words_$Narrowest) {
#if $Unit == Pairs
    let unit = $Stored_from_words(words);
#else
    let unit = words;
#end
#if $Segmented
    if index >= arrayLength(&$Name) {
        $Name_rest[index - arrayLength(&$Name)] = unit;
        return;
    }
#end
    $Name[index] = unit;
}
#for Width, Half, Low, High in 2 1 .x .y, 4 2 .xy .zw, 8 4 [0] [1]
#if $Narrowest < $Width && $Half < $Widest

fn $Name_write_$Width(index: u32, words: Words_$Width) {
    $Name_write_$Half(2u * index, words$Low);
    $Name_write_$Half(2u * index + 1u, words$High);
}
#end
#end
#end
#else
@group(0) @binding($Binding) var<storage, read> $Name: array<$Stored>;
#if $Segmented
@group(0) @binding($SecondBinding) var<storage, read> $Name_rest: array<$Stored>;
#end
#end
#if $Read

fn $Name_read_$Narrowest(index: u32) -> Words_$Narrowest {
#if $Segmented
    var unit: $Stored;
    if index < arrayLength(&$Name) {
        unit = $Load(&$Name[index]);
    } else {
        unit = $Load(&$Name_rest[index - arrayLength(&$Name)]);
    }
#else
    let unit = $Load(&$Name[index]);
#end
#if $Unit == Pairs
    return $Stored_to_words(unit);
#else
    return unit;
#end
}
#for Width, Half in $Wider

fn $Name_read_$Width(index: u32) -> Words_$Width {
    return Words_$Width($Name_read_$Half(2u * index), $Name_read_$Half(2u * index + 1u));
}
#end
#for Width in $Shifted

// The vector that starts at any element, from the two aligned ones around it. `index` counts elements of `size` bytes.
fn $Name_read_shifted_$Width(index: u32, size: u32) -> Words_$Width {
    var units = arrayLength(&$Name);
#if $Segmented
    units += arrayLength(&$Name_rest);
#end
    let last = units / $($Width / $Narrowest)u - 1u;
    let lanes = $(4 * $Width)u / size;
    let low = $Name_read_$Width(min(index / lanes, last));
    let high = $Name_read_$Width(min((index + lanes - 1u) / lanes, last));
    return Words_$Width_shifted(low, high, index * size, size);
}
#end
#if $PartialWords

fn $Name_read_bits(index: u32, width: u32) -> u32 {
    return ($Name_read_1(index / (32u / width)) >> ((index * width) & 31u)) & ((1u << width) - 1u);
}
#end
#end
#if $Touched

// The cheapest load that brings a unit into the cache. A second segment goes without.
fn $Name_touch(index: u32) -> u32 {
    let at = min(index, arrayLength(&$Name) - 1u);
#if $Written && $PartialWords
    return atomicLoad(&$Name[at]);
#else
#if $Narrowest == 1
    return $Name[at];
#else
    return u32($Name[at].x);
#end
#end
}
#end
