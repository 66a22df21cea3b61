//! Seeded operands: the values where implementations go wrong, and ordinary ones.

use std::f64::consts::{FRAC_PI_2, LN_2, PI, TAU};

use fastrand::Rng;
use wgtensor::DType;

use crate::reference::dtypes::{Kind, computed, int_range, is_unsigned, is_whole, kind, width};
use crate::reference::{Array, Element, Format};

/// Random bits, so NaNs, subnormals and the whole range of an int.
pub fn any_bits(rng: &mut Rng, dtype: DType, shape: &[usize]) -> Array {
    Array::from_fn(dtype, shape, |_| Element::from_bits(dtype, rng.u128(..)))
}

/// Values of magnitude up to 4.
pub fn everyday(rng: &mut Rng, dtype: DType, shape: &[usize]) -> Array {
    Array::from_fn(dtype, shape, |_| match kind(dtype) {
        Kind::Bool => Element::from_bits(dtype, rng.u128(..)),
        Kind::Int => Element::from_int(dtype, rng.i128(if is_unsigned(dtype) { 0..=4 } else { -4..=4 })),
        _ => Element::from_parts(dtype, up_to(rng, 4.0), up_to(rng, 4.0)),
    })
}

/// Ints over their whole range, and floats whose sums stay far from overflow.
pub(crate) fn terms(rng: &mut Rng, dtype: DType, shape: &[usize]) -> Array {
    if is_whole(dtype) { any_bits(rng, dtype, shape) } else { everyday(rng, dtype, shape) }
}

/// Values whose product neither vanishes nor overflows.
pub(crate) fn factors(rng: &mut Rng, dtype: DType, shape: &[usize]) -> Array {
    Array::from_fn(dtype, shape, |_| {
        let (size, angle) = (1.0 + up_to(rng, 0.005), up_to(rng, PI));
        match kind(dtype) {
            Kind::Bool => Element::from_int(dtype, rng.i128(0..40)),
            Kind::Int => Element::from_bits(dtype, rng.u128(..) | 1),
            Kind::Float => Element::from_float(dtype, size.copysign(angle)),
            Kind::Complex => Element::from_parts(dtype, size * angle.cos(), size * angle.sin()),
        }
    })
}

/// One vector per operand: every combination where there are at most 65,536, else special values against each other
/// and draws from the hard regions.
pub(crate) fn operands(rng: &mut Rng, dtype: DType, arity: usize) -> Vec<Array> {
    let is_exhaustive = width(dtype) as usize * arity <= 16;
    let specials = special_values(dtype);
    let grid: Vec<Element> = match arity {
        _ if is_exhaustive => (0..1 << width(dtype)).map(|bits| Element::from_bits(dtype, bits)).collect(),
        1 | 2 => specials.clone(),
        _ => Vec::new(),
    };
    let combinations = grid.len().pow(arity as u32);
    let column =
        |operand: usize| (0..combinations).map(|row| grid[row / grid.len().pow(operand as u32) % grid.len()]).collect();
    let mut columns: Vec<Vec<Element>> = (0..arity).map(column).collect();

    // The reference for f64 is a thousand times slower than that for f32.
    let draws = if computed(dtype) == DType::F64 { 2001 } else { 12_001 };
    for _ in 0..if is_exhaustive { 0 } else { draws } {
        let shared = Region::random(rng);
        let first = draw(rng, dtype, shared, &specials);
        columns[0].push(first);
        for column in &mut columns[1..] {
            let region = if rng.bool() { shared } else { Region::random(rng) };
            column.push(if rng.u8(..8) == 0 { cancelling(rng, first) } else { draw(rng, dtype, region, &specials) });
        }
    }
    columns.into_iter().map(|column| Array::vector(dtype, column)).collect()
}

/// Values of `source` at and beside the midpoints of `target`, where rounding twice shows.
pub(crate) fn beside_ties(rng: &mut Rng, source: DType, target: DType) -> Vec<Element> {
    let format = Format::of(target);
    let mut elements = Vec::new();
    for _ in 0..300 {
        let (exponent, odd) =
            (rng.i32(format.min_exponent - 30..130), (rng.u64(..) >> (62 - format.mantissa_bits)) | 1);
        let tie = if is_whole(source) {
            let room = width(source).saturating_sub(format.mantissa_bits + 2);
            Element::from_int(source, i128::from(odd) << rng.u32(..=room))
        } else {
            let exponent = if rng.bool() { exponent } else { format.min_exponent + rng.i32(-3..32) };
            let below = format.round(libm::scalbn(up_to(rng, 2.0), exponent));
            Element::from_float(source, below + format.ulp(below) / 2.0)
        };
        elements.extend(with_neighbours(tie));
    }
    elements
}

pub(crate) fn with_neighbours(element: Element) -> [Element; 3] {
    [-1, 0, 1].map(|step| Element::from_bits(element.dtype, element.bits.wrapping_add_signed(step)))
}

fn up_to(rng: &mut Rng, size: f64) -> f64 {
    (2.0 * rng.f64() - 1.0) * size
}

pub(crate) fn special_values(dtype: DType) -> Vec<Element> {
    if is_whole(dtype) {
        let (range, bits) = (int_range(dtype), i128::from(width(dtype)));
        let powers =
            [7, 8, 15, 16, 24, 31, 32, 53, 63, 64].into_iter().flat_map(|n| [(1 << n) - 1, 1 << n, (1 << n) + 1]);
        let sizes = [0, 1, 2, 3, 7, bits - 1, bits, bits + 1, range.end() - 1].into_iter().chain(powers);
        let values = sizes.flat_map(|size| [size, -size]).filter(|value| range.contains(value));
        return values.map(|value| Element::from_int(dtype, value)).collect();
    }
    let format = Format::of(dtype);
    let (huge, tiny, epsilon) = (format.largest, format.smallest_normal(), format.ulp(1.0));
    if kind(dtype) == Kind::Complex {
        let parts =
            [0.0, -0.0, 1.0, -2.0, 0.6 * huge, -3.0 * tiny, tiny / 8.0, f64::INFINITY, -f64::INFINITY, f64::NAN];
        return parts.iter().flat_map(|&re| parts.map(|im| Element::from_parts(dtype, re, im))).collect();
    }
    let ordinary = [0.0, 0.1, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 6.0, 10.0, 1e-5, 1e10, FRAC_PI_2, PI, f64::INFINITY];
    let beside_one = [1.0 + epsilon, 1.0 - epsilon / 2.0, 0.5 - epsilon / 4.0];
    let last_fractions = [1.0 / epsilon - 0.5, 1.0 / epsilon + 1.0, 2.0 / epsilon];
    let range_ends = [huge, huge.sqrt(), tiny, tiny * (1.0 - epsilon), tiny * epsilon];
    let ends_of_exp = [huge.ln(), huge.ln() + LN_2, huge.log2(), tiny.ln(), (tiny * epsilon).ln()];
    let sizes = [&ordinary[..], &beside_one, &last_fractions, &range_ends, &ends_of_exp].concat();
    let values = sizes.iter().flat_map(|&size| [size, -size]).chain([f64::NAN]);
    values.map(|value| Element::from_float(dtype, value)).collect()
}

#[derive(Clone, Copy)]
enum Region {
    Special,
    AnyBits,
    UpTo(f64),
    RangeOfExp,
    ManyMagnitudes,
    BesideOne,
    HalvesAndWholes,
    BesideRightAngles,
    RangeEnds,
}

impl Region {
    fn random(rng: &mut Rng) -> Self {
        use Region::*;
        let uniform = [UpTo(1.0), UpTo(4.0), UpTo(20.0), RangeOfExp];
        let hard =
            [Special, AnyBits, AnyBits, ManyMagnitudes, BesideOne, HalvesAndWholes, BesideRightAngles, RangeEnds];
        if rng.u8(..3) == 0 { uniform[rng.usize(..uniform.len())] } else { hard[rng.usize(..hard.len())] }
    }

    fn draw(self, rng: &mut Rng, format: Format) -> f64 {
        let digits = format.mantissa_bits as i32;
        let size = match self {
            Self::Special | Self::AnyBits => return format.decode(rng.u64(..)),
            Self::UpTo(size) => rng.f64() * size,
            Self::RangeOfExp => rng.f64() * format.largest.ln() * 1.2,
            Self::ManyMagnitudes => libm::scalbn(1.0 + rng.f64(), rng.i32(-digits - 8..digits + 16)),
            Self::BesideOne => 1.0 + libm::scalbn(up_to(rng, 1.0), -rng.i32(1..digits)),
            Self::HalvesAndWholes => f64::from(rng.u8(..80)) / 2.0,
            Self::BesideRightAngles => (rng.u32(..) >> rng.u32(..32)) as f64 * FRAC_PI_2,
            Self::RangeEnds if rng.bool() => format.largest * rng.f64(),
            Self::RangeEnds => libm::scalbn(rng.f64(), format.min_exponent + rng.i32(-digits..digits)),
        };
        if rng.bool() { size } else { -size }
    }
}

fn draw(rng: &mut Rng, dtype: DType, region: Region, specials: &[Element]) -> Element {
    let format = Format::of(dtype);
    match (kind(dtype), region) {
        (_, Region::Special) => specials[rng.usize(..specials.len())],
        (_, Region::AnyBits) => Element::from_bits(dtype, rng.u128(..)),
        (Kind::Bool | Kind::Int, Region::UpTo(_)) => Element::from_int(dtype, rng.i128(-8..72)),
        (Kind::Bool | Kind::Int, _) => Element::from_int(dtype, (rng.i64(..) >> rng.u32(64 - width(dtype)..64)).into()),
        (Kind::Float, _) => Element::from_float(dtype, region.draw(rng, format)),
        (Kind::Complex, Region::BesideOne) => {
            let (size, angle) = (region.draw(rng, format), rng.f64() * TAU);
            Element::from_parts(dtype, size * angle.cos(), size * angle.sin())
        }
        (Kind::Complex, _) => {
            let other = if rng.bool() { region } else { Region::random(rng) };
            Element::from_parts(dtype, region.draw(rng, format), other.draw(rng, format))
        }
    }
}

/// A value a few steps from `element` or from its negation, so that sums and remainders cancel.
fn cancelling(rng: &mut Rng, element: Element) -> Element {
    let sign = u128::from(rng.bool()) << (width(element.dtype) - 1);
    Element::from_bits(element.dtype, element.bits.wrapping_add_signed(rng.i128(-3..=3)) ^ sign)
}
