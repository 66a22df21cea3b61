// From the product of a query and a key to its score, and the reading of the `Ports`, each with the length of its rows.

// One past the last key of a split that the queries up to `last_row` see.
fn end_of(split: u32, last_row: u32) -> u32 {
    let end = min((split + 1u) * params.split_len, params.key_last_row + 1u);
    return select(end, min(end, last_row + 1u), params.is_causal != 0u);
}

fn scale() -> $T {
    return $T_from_setting(vec2(params.scale_low, params.scale_high));
}

// A scale below 1 is applied in two factors, so that a product overflows only where its score does: a power of two on the query,
// and the rest on the product.
fn early_field() -> u32 {
#if $T == F32
    return clamp(F32_leading_word(scale()) >> 23u, 1u, F32_UNIT_SCALE);
#else
    return clamp(F64_exponent_field(scale()), 1u, F64_UNIT_SCALE);
#end
}

fn early_scale() -> $T {
    return $T_unit(early_field());
}

fn late_scale() -> $T {
    return $T_mul(scale(), $T_unit(2u * $T_UNIT_SCALE - early_field()));
}

// What is added to the score of a query and a key. It is -inf where the key is hidden.
fn bias(head: u32, row: u32, key: u32, end: u32) -> $T {
#if $Masked
    let term = mask_block(head, min(row, params.mask_last_row), min(key, params.mask_last_col))[0];
#else
    let term = $T();
#end
    return $T_select((key < end) & ((params.is_causal == 0u) | (key <= row)), term, nothing());
}

fn sees(head: u32, row: u32, key: u32, end: u32) -> bool {
    return !is_nothing(bias(head, row, key, end));
}

// The product of a hidden key may be NaN or +inf, which adding -inf would not hide.
fn score(scaled_product: $T, term: $T) -> $T {
#if $Masked
    return $T_select(is_nothing(term), term, $T_add(scaled_product, term));
#else
    return $T_select(is_nothing(term), term, scaled_product);
#end
}

#for Port, Len in $Ports
// Four columns of a row, with zeros past the end of either.
fn $Port_quad(head: u32, row: u32, col: u32) -> Quad {
    let loaded = $Port_block(head, min(row, params.$Port_last_row), min(col, params.$Port_last_col & ~3u));
    return cut(loaded, select(0u, $Len - min(col, $Len), row <= params.$Port_last_row));
}
#end
