// Where a convolution's windows lie in its input. The port `x` has the channels of a group as its rows, and all other
// axes as one: the column is a sum of coordinates times strides. What lies in the padding is never read.
#if $Axes > 0

// A window's first element, or the way from there to one of its taps. Negative numbers wrap.
struct Spot {
    channel: u32,
    col: u32,
#for A in 0..$Axes
    at$A: u32,
#end
}

// `position` counts the results of all images in row-major order.
fn window_at(group: u32, position: u32) -> Spot {
    var spot: Spot;
    var rest = position;
#for Back in 0..$Axes
#let A = $($Axes - 1 - $Back)
    spot.at$A = rest % params.results$A * params.step$A + params.start$A;
    spot.col += spot.at$A * params.stride$A;
    rest /= params.results$A;
#end
    spot.col += rest * params.image_stride + group * params.group_stride;
    return spot;
}

// A division by its reciprocal in fixed point, which is exact below 2^31.
fn quotient_by(dividend: u32, reciprocal: u32, shift: u32) -> u32 {
    return U32_mul_wide(dividend << 1u, reciprocal).y >> shift;
}

// `inner` counts the channels of each tap if `ByChannels`, and otherwise the taps of each channel.
fn tap_at(inner: u32) -> Spot {
    var spot: Spot;
    var rest = inner;
#if $ByChannels
    rest = quotient_by(inner, params.channels_reciprocal, params.channels_shift);
    spot.channel = inner - rest * params.channels;
#end
#for Back in 0..$Axes
#let A = $($Axes - 1 - $Back)
#if $A == 0 && $ByChannels
    spot.at$A = rest * params.spacing$A;
#else
    let outer$A = quotient_by(rest, params.taps_reciprocal$A, params.taps_shift$A);
    spot.at$A = (rest - outer$A * params.taps$A) * params.spacing$A;
    rest = outer$A;
#end
    spot.col += spot.at$A * params.stride$A;
#end
#if !$ByChannels
    spot.channel = rest;
#end
    return spot;
}

// `Channels` channels of one tap of a window.
fn tapped(window: Spot, tap: Spot) -> array<$Element, $Channels> {
    var is_inside = true;
#for A in 0..$Axes
    is_inside &= window.at$A + tap.at$A < params.size$A;
#end
    let values = x_block(0u, tap.channel, select(0u, window.col + tap.col, is_inside));
    return array(
#for C in 0..$Channels
        $Element_select(is_inside, values[$C], $Element()),
#end
    );
}
#end
