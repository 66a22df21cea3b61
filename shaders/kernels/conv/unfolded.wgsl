// Makes a matrix product a convolution. This stands in for the port of the operand `Unfolded`: a matrix that is never
// stored, with a line for each window of the input. A block has `Taps` inner indices of `Windows` lines.
#if $Axes > 0

// Finding a window takes divisions, so a thread finds its own once, and all its blocks are of those.
#for W in 0..$Windows
var<private> window_$W: Spot;
#end

fn find_windows(batch: u32, corner: vec2<u32>) {
#for W in 0..$Windows
#if $Unfolded == a
    window_$W = window_at(batch, min(corner.y + $W, params.out_last_row));
#else
    window_$W = window_at(batch, min(corner.x + $W, params.out_last_col));
#end
#end
}

#if $Unfolded == a
fn a_block(batch: u32, row: u32, inner: u32) -> array<$Element, $($Windows * $Taps)> {
#else
fn b_block(batch: u32, inner: u32, col: u32) -> array<$Element, $($Windows * $Taps)> {
#end
#for Run in 0..$Taps / $Channels
    let tap_$Run = tap_at(min(inner + $($Run * $Channels), params.a_last_col + 1u - $Channels));
#for W in 0..$Windows
    let values_$W_$Run = tapped(window_$W, tap_$Run);
#end
#end
    return array(
#for At in 0..$Windows * $Taps
#if $Unfolded == a
        values_$($At / $Taps)_$($At % $Taps / $Channels)[$($At % $Channels)],
#else
        values_$($At % $Windows)_$($At / $Windows / $Channels)[$($At / $Windows % $Channels)],
#end
#end
    );
}
#end
