//! Comparisons, the max/min family, tests and bitwise ops.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::Op;
use super::row::{Output, Row, Truth, table};
use crate::reference::dtypes::width;
use crate::reference::{Complex, Element, Real};

pub fn comparisons() -> Vec<Op> {
    table![
        extreme(op!(maximum(a, b)), Greater, true),
        extreme(op!(minimum(a, b)), Less, true),
        extreme(op!(fmax(a, b)), Greater, false),
        extreme(op!(fmin(a, b)), Less, false),
        op!(relu(x)).ints(|[x]| x.max(0)).floats(|[x]| clamp(x, 0.0, f64::INFINITY)).keeps_subnormals().either_zero(),
        op!(clamp(x, low, high))
            .ints(|[x, low, high]| x.max(low).min(high))
            .and_bools()
            .floats(|[x, low, high]| clamp(x, low, high))
            .pairs(|[x, low, high]| extreme_of([extreme_of([x, low], Greater, true)?, high], Less, true))
            .keeps_subnormals()
            .either_zero(),
        op!(add_relu(a, b))
            .elements(|[a, b]| wrapping_sum(a, b).max(0))
            .floats(|[a, b]| clamp(a + b, 0.0, f64::INFINITY))
            .either_zero(),
        op!(add_clamp(a, b, low, high))
            .elements(|[a, b, low, high]| wrapping_sum(a, b).max(low.int()).min(high.int()))
            .floats(|[a, b, low, high]| clamped_sum(a + b, low, high))
            .either_zero(),
        comparison(op!(eq(a, b)), &[Some(Equal)]),
        comparison(op!(ne(a, b)), &[Some(Less), Some(Greater), None]),
        comparison(op!(lt(a, b)), &[Some(Less)]),
        comparison(op!(le(a, b)), &[Some(Less), Some(Equal)]),
        comparison(op!(gt(a, b)), &[Some(Greater)]),
        comparison(op!(ge(a, b)), &[Some(Greater), Some(Equal)]),
        comparison(op!(nan_eq(a, b)), &[Some(Equal)])
            .floats_and_pairs(|[a, b]| a.order(b) == Some(Equal) || (a.is_nan() && b.is_nan())),
        test(op!(logical_and(a, b)), |[a, b]| !a.is_zero() && !b.is_zero()),
        test(op!(logical_or(a, b)), |[a, b]| !a.is_zero() || !b.is_zero()),
        test(op!(logical_xor(a, b)), |[a, b]| a.is_zero() != b.is_zero()),
        test(op!(logical_not(x)), |[x]| x.is_zero()),
        test(op!(is_nan(x)), |[x]| x.is_nan()),
        test(op!(is_inf(x)), |[x]| x.re.to_f64().is_infinite() || x.im.to_f64().is_infinite()),
        test(op!(is_finite(x)), |[x]| x.is_finite()),
    ]
}

pub fn bits() -> Vec<Op> {
    table![
        op!(bitwise_and(a, b)).ints(|[a, b]| a & b).and_bools(),
        op!(bitwise_or(a, b)).ints(|[a, b]| a | b).and_bools(),
        op!(bitwise_xor(a, b)).ints(|[a, b]| a ^ b).and_bools(),
        op!(bitwise_not(x)).elements(|[x]| Element::from_bits(x.dtype, !x.bits).int()).and_bools(),
        op!(shift_left(x, count)).elements(|[x, count]| x.int() << shift(count)),
        op!(shift_right(x, count)).elements(|[x, count]| x.int() >> shift(count)),
        op!(rotate_left(x, count)).elements(|[x, count]| rotate_left(x, count.int())),
        op!(rotate_right(x, count)).elements(|[x, count]| rotate_left(x, -count.int())),
        op!(count_ones(x)).elements(|[x]| x.bits.count_ones().into()),
    ]
}

fn test<const N: usize>(row: Row<N>, holds: fn([Complex; N]) -> bool) -> Row<N> {
    let row = row.ints(move |operands| holds(operands.map(|x| Real::Double(x as f64).into()))).and_bools();
    row.floats_and_pairs(holds).gives(Output::Bool).keeps_subnormals()
}

fn comparison(row: Row<2>, true_for: &'static [Option<Ordering>]) -> Row<2> {
    let row = row.ints(|[a, b]| true_for.contains(&Some(a.cmp(&b)))).and_bools();
    row.floats_and_pairs(|[a, b]| true_for.contains(&a.order(b))).gives(Output::Bool).keeps_subnormals()
}

fn extreme_of([a, b]: [Complex; 2], side: Ordering, nan_wins: bool) -> Option<Complex> {
    match a.order(b) {
        Some(order) => Some(if order == side { a } else { b }),
        // Two complex NaNs can differ in their other part, and either is right.
        None if a.is_nan() && b.is_nan() && !(a.im.is_zero() && b.im.is_zero()) => None,
        None => Some(if a.is_nan() == nan_wins { a } else { b }),
    }
}

fn extreme(row: Row<2>, side: Ordering, nan_wins: bool) -> Row<2> {
    let pick = move |operands| extreme_of(operands, side, nan_wins);
    let row = row.ints(move |[a, b]| if a.cmp(&b) == side { a } else { b }).and_bools();
    row.floats_and_pairs(pick).keeps_subnormals().either_zero()
}

fn clamp(x: f64, low: f64, high: f64) -> f64 {
    if x.is_nan() || low.is_nan() || high.is_nan() { f64::NAN } else { x.max(low).min(high) }
}

/// Where the sum and a limit are both subnormal, flushing the sum changes which of them wins.
fn clamped_sum(sum: f64, low: f64, high: f64) -> Truth {
    let subnormal_if_both_are = sum.abs().max(low.abs().min(high.abs())).min(1.0);
    Truth::scaled(Real::Double(clamp(sum, low, high)), 0.0).by_way_of(&[subnormal_if_both_are.into()])
}

fn wrapping_sum(a: Element, b: Element) -> i128 {
    Element::from_int(a.dtype, a.int() + b.int()).int()
}

/// A count that is negative or too large shifts everything out.
fn shift(count: Element) -> u32 {
    u32::try_from(count.int()).unwrap_or(u32::MAX).min(width(count.dtype))
}

fn rotate_left(x: Element, count: i128) -> i128 {
    let doubled = x.bits << count.rem_euclid(width(x.dtype).into());
    (doubled | (doubled >> width(x.dtype))) as i128
}
