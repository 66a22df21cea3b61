// From the product of a query and a key to its score, and the reading of the `Ports`, each with the length of its rows.

// One past the last key of a split that the queries up to `last_row` see.
fn end_of(split: u32, last_row: u32) -> u32 {
    let end = min((split + 1u) * params.split_len, params.key_last_row + 1u);
    return select(end, min(end, last_row + 1u), params.is_causal != 0u);
}

fn scale() -> $T {
    return $T_from_setting(vec2(params.scale_low, params.scale_high));
}

fn score(product: $T, head: u32, row: u32, key: u32, end: u32) -> $T {
    var value = $T_mul(product, scale());
#if $Masked
    value = $T_add(value, mask_block(head, min(row, params.mask_last_row), min(key, params.mask_last_col))[0]);
#end
    return $T_select((key < end) & ((params.is_causal == 0u) | (key <= row)), value, nothing());
}

#for Port, Len in $Ports
// Four columns of a row, with zeros past the end of either.
fn $Port_quad(head: u32, row: u32, col: u32) -> Quad {
    let loaded = $Port_block(head, min(row, params.$Port_last_row), min(col, params.$Port_last_col & ~3u));
    return cut(loaded, select(0u, $Len - min(col, $Len), row <= params.$Port_last_row));
}
#end
