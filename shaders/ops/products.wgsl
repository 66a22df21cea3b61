// The accumulators of float products. sums.wgsl describes their form.
//
// The exponent is kept apart, so only the result can overflow. What is near 1 is kept as its excess over 1: rounding
// (1 + a)(1 - b) itself would go down at every tie, and a tree of such products would drift.

// |x| over 2^exponent, for a normal number.
fn F32_without_power(x: F32, exponent: i32) -> F32 {
    return bitcast<f32>(F32_magnitude_bits(x) - (u32(exponent) << 23u));
}

fn F64_without_power(x: F64, exponent: i32) -> F64 {
    return F64(x.x, F64_leading_word(x) - (u32(exponent) << 20u));
}

#for C, F in C64 F32, C128 F64
// The value kind 2^exponent (1 + excess), where the kind is 1, 0 or infinity with either sign, or NaN.
struct $F_Product {
    kind: $F,
    excess: $F,
    exponent: I64,
}

fn $F_Product_empty() -> $F_Product {
    return $F_Product($F_one(), $F_zero(), I64());
}

fn $F_Product_lift(value: $F, index: u32) -> $F_Product {
#if $F == F32
    let x = F32_flushed(value);
    let raised = 0;
#else
    let raised = select(0, 64, F64_exponent_field(value) == 0u);
    let x = F64_mul(value, F64_unit(F64_UNIT_SCALE + u32(raised)));
#end
    let exponent = $F_nearest_exponent(x);
    let kind = $F_select($F_is_finite(x) & !$F_is_zero(x), $F_copysign($F_one(), x), x);
    return $F_Product(kind, $F_sub($F_without_power(x, exponent), $F_one()), I64_from_I32(exponent - raised));
}

fn $F_Product_merge(a: $F_Product, b: $F_Product) -> $F_Product {
    let excess = $F_add(a.excess, $F_mul_add(a.excess, b.excess, b.excess));
    let carry = $F_nearest_exponent($F_add(excess, $F_one()));
    let factor = $F_unit($F_UNIT_SCALE - u32(carry));
    return $F_Product(
        $F_mul(a.kind, b.kind),
        $F_add($F_exact_mul(excess, factor), $F_sub(factor, $F_one())),
        I64_add(I64_add(a.exponent, b.exponent), I64_from_I32(carry)),
    );
}

fn $F_prod_finish(product: $F_Product, count: u32, setting: vec2<u32>) -> $F {
    let size = $F_copysign($F_times_power($F_add(product.excess, $F_one()), product.exponent), product.kind);
    return $F_select($F_is_finite(product.kind) & !$F_is_zero(product.kind), size, product.kind);
}

// The value 2^exponent (base + z). The base is 1 or -1 where the value is that near to it, and else 0.
struct $C_Product {
    z: $C,
    exponent: I64,
    base: i32,
}

fn $C_Product_empty() -> $C_Product {
    return $C_Product($C_zero(), I64(), 1);
}

// base + z, where a base of 0 keeps the sign of a zero.
fn $C_Product_whole(product: $C_Product) -> $C {
    let re = $F_add(product.z.re, $F_negated_if(product.base < 0, $F_one()));
    return $C($F_select(product.base == 0, product.z.re, re), product.z.im);
}

fn $C_is_slight(z: $C) -> bool {
    return $F_scale_of($F_larger(z.re, z.im)) < $F_UNIT_SCALE - 4u;
}

fn $C_Product_lift(value: $C, index: u32) -> $C_Product {
    let limit = i32($F_UNIT_SCALE) - 1;
    let exponent = clamp($F_nearest_exponent($F_larger(value.re, value.im)), -limit, limit);
    let factor = $F_unit($F_UNIT_SCALE - u32(exponent));
    let z = $C($F_mul(value.re, factor), $F_mul(value.im, factor));
    let excess = $C($F_sub(z.re, $F_copysign($F_one(), z.re)), z.im);
    let is_near = $C_is_slight(excess);
    return $C_Product($C_select(is_near, excess, z), I64_from_I32(exponent), select(0, select(1, -1, $F_signbit(z.re)), is_near));
}

fn $C_times_base(z: $C, base: i32) -> $C {
    return $C($F_negated_if(base < 0, z.re), $F_negated_if(base < 0, z.im));
}

fn $C_Product_merge(a: $C_Product, b: $C_Product) -> $C_Product {
    let base = a.base * b.base;
    let cross = $C_mul($C_select(base != 0, a.z, $C_Product_whole(a)), $C_select(base != 0, b.z, $C_Product_whole(b)));
    let excess = $C_add($C_times_base(a.z, b.base), $C_add($C_times_base(b.z, a.base), cross));
    var product = $C_Product($C_select(base != 0, excess, cross), I64(), base);
    // A first factor stays as it is: 1 + 0i times an infinity would have a NaN.
    if a.base == 1 && $C_is_zero(a.z) {
        product = $C_Product(b.z, I64(), b.base);
    } else if base == 0 || !$C_is_slight(excess) {
        product = $C_Product_lift($C_Product_whole(product), 0u);
    }
    product.exponent = I64_add(product.exponent, I64_add(a.exponent, b.exponent));
    return product;
}

fn $C_prod_finish(product: $C_Product, count: u32, setting: vec2<u32>) -> $C {
    let z = $C_Product_whole(product);
    return $C($F_times_power(z.re, product.exponent), $F_times_power(z.im, product.exponent));
}
#end
