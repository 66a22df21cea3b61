// How every matrix product is divided. A unit is a patch of one batch's result, summed over one split of the inner
// axis. Where there are several splits, their results are stored as further batches.

struct Unit {
    // Its batch and split, numbered together.
    layer: u32,
    batch: u32,
    // Its column and row among the patches.
    place: vec2<u32>,
    first: u32,
    end: u32,
}

fn unit_at(number: u32) -> Unit {
    let layer_units = params.units_across * params.units_down;
    let layer = number / layer_units;
    // Units go down one band of columns before the next, so that the band's part of `b` stays in the cache.
    let in_layer = number - layer * layer_units;
    let left = in_layer / (params.band_units * params.units_down) * params.band_units;
    let in_band = in_layer - left * params.units_down;
    let width = min(params.band_units, params.units_across - left);
    let split = layer / params.batches;
    let first = split * params.split_len;
    let end = min(first + params.split_len, params.a_last_col + 1u);
    return Unit(layer, layer - split * params.batches, vec2(left + in_band % width, in_band / width), first, end);
}
