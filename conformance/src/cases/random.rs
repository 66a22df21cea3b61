//! Random draws, each against its formula on the bits of a Philox on the CPU.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use wgtensor::DType::{self, BF16, Bool, F8E4M3, F8E4M3Fnuz, F8E5M2, F16, F32, F64, I8, I64, U64};
use wgtensor::{Pad, Result, Rng, Tensor, s};

use super::level;
use crate::case::{Case, Level};
use crate::reference::{Array, Element, Real, Want};
use crate::trial::Trial;

const LEN: usize = 1003;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![
        Case::new("random integers".into(), Level::Sample, integers),
        Case::new("random views".into(), Level::Broad, views),
        Case::new("random reduced".into(), Level::Broad, reduced),
        Case::new("random permutation".into(), Level::Broad, permutation),
    ];
    for dtype in [F32, F64] {
        cases.push(Case::new(format!("random uniform {dtype}"), Level::Sample, move |trial| uniform(trial, dtype)));
        let name = format!("random normal exponential {dtype}");
        cases.push(Case::new(name, level(dtype == F32, true), move |trial| shaped(trial, dtype)));
    }
    for dtype in [F8E4M3, F8E4M3Fnuz, F8E5M2, F16, BF16] {
        let name = format!("random rounded down {dtype}");
        cases.push(Case::new(name, level(false, dtype == F16), move |trial| rounded_down(trial, dtype)));
    }
    cases
}

/// The bits that a generator of the same key draws from.
struct Reference {
    key: u128,
    blocks: u64,
}

impl Reference {
    /// `len` values of `bits` each, from a fresh block on.
    fn next(&mut self, len: usize, bits: usize) -> Vec<u128> {
        let mut bytes = Vec::new();
        while 8 * bytes.len() < len * bits {
            self.blocks += 1;
            bytes.extend(self.block().iter().flat_map(|word| word.to_le_bytes()));
        }
        let value = |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte));
        bytes.chunks(bits / 8).take(len).map(value).collect()
    }

    fn block(&self) -> [u64; 4] {
        (0..10).fold([self.blocks, 0, 0, 0], |[a, b, c, d], round: u64| {
            let low_key = (self.key as u64).wrapping_add(round.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            let high_key = ((self.key >> 64) as u64).wrapping_add(round.wrapping_mul(0xbb67_ae85_84ca_a73b));
            let (left, right) = (u128::from(a) * 0xd2e7_470e_e14c_6c93, u128::from(c) * 0xca5a_8263_9512_1157);
            [(right >> 64) as u64 ^ b ^ low_key, right as u64, (left >> 64) as u64 ^ d ^ high_key, left as u64]
        })
    }

    fn units(&mut self, len: usize, dtype: DType) -> Vec<f64> {
        let (bits, digits) = (8 * dtype.size_in_bytes(), digits(dtype));
        self.next(len, bits)
            .iter()
            .map(|value| libm::scalbn((value >> (bits - digits)) as f64, -(digits as i32)))
            .collect()
    }
}

fn generators(trial: &mut Trial) -> (Rng, Reference) {
    let key = trial.rng.u128(..);
    (Rng::new(&trial.gpu, key.cast_signed()), Reference { key, blocks: 0 })
}

fn digits(dtype: DType) -> usize {
    if dtype == F32 { 24 } else { 53 }
}

/// The low `bits` of `value` as an odd fraction, cut to `digits`.
fn open(value: u128, bits: usize, digits: usize) -> Real {
    let odd = (value & ((1 << bits) - 1)) | 1;
    let cut = (odd.ilog2() as usize + 1).saturating_sub(digits);
    Real::Wide { significand: (odd >> cut) as i128, exponent: cut as isize - bits as isize }
}

fn ints(dtype: DType, values: impl IntoIterator<Item = i128>) -> Array {
    Array::vector(dtype, values.into_iter().map(|value| Element::from_int(dtype, value)))
}

fn uniform(trial: &mut Trial, dtype: DType) -> Result<()> {
    let (mut rng, mut reference) = generators(trial);
    for len in [0, 5, 8, LEN] {
        trial.expect_bits("random", rng.random([len], dtype)?, Array::from_floats(dtype, &reference.units(len, dtype)));
    }
    // There are so few floats in this range that many draws round to its end.
    let low = libm::scalbn(1.0, digits(dtype) as i32 - 3);
    let rounded = |unit: f64| Element::from_float(dtype, low + 2.0 * unit).parts()[0];
    let values = reference.units(LEN, dtype).into_iter().map(rounded);
    let values: Vec<_> = values.map(|value| if value == low + 2.0 { low } else { value }).collect();
    trial.expect_bits("uniform", rng.uniform(low, low + 2.0, [LEN], dtype)?, Array::from_floats(dtype, &values));
    Ok(())
}

fn rounded_down(trial: &mut Trial, dtype: DType) -> Result<()> {
    // Enough that some would round up to 1, and that some are subnormal.
    let (len, (mut rng, mut reference)) = (1 << 16, generators(trial));
    let floor = |value: f64| {
        let nearest = Element::from_float(dtype, value);
        let below = if value < 0.0 {
            (nearest.bits | 1 << (8 * dtype.size_in_bytes() - 1)) + 1
        } else {
            nearest.bits.wrapping_sub(1)
        };
        if nearest.parts()[0] > value { Element::from_bits(dtype, below) } else { nearest }
    };
    let floors = reference.units(len, F32).into_iter().map(floor);
    trial.expect_bits("random", rng.random([len], dtype)?, Array::vector(dtype, floors));
    let floors = reference.units(len, F32).into_iter().map(|unit| floor(unit / 2.0 - 0.25));
    trial.expect_bits("uniform", rng.uniform(-0.25, 0.25, [len], dtype)?, Array::vector(dtype, floors));
    Ok(())
}

fn shaped(trial: &mut Trial, dtype: DType) -> Result<()> {
    let (len, bits, (mut rng, mut reference)) = (201, 8 * dtype.size_in_bytes(), generators(trial));
    let pairs = reference.next(len, 2 * bits);
    trial.expect("standard_normal", rng.standard_normal([len], dtype)?, (dtype, &[len]), move || {
        let normal = |pair: u128| {
            let (second, kept) = (pair >> bits, if dtype == F32 { 24 } else { 64 });
            let radius = (open(pair, bits, kept).log().to_f64() * -2.0).sqrt();
            let angle = open(second >> (bits - kept), kept, kept).to_f64() * FRAC_PI_4;
            let quarters = if dtype == F32 { second ^ 1 } else { second };
            let wave = if quarters & 1 == 0 { libm::sin(angle) } else { libm::sin(FRAC_PI_2 - angle) };
            Want::within(8.0, Real::Double(if quarters & 2 == 0 { radius * wave } else { -radius * wave }), 0.0)
        };
        pairs.into_iter().map(normal).collect()
    });
    let singles = reference.next(len, bits);
    trial.expect("exponential", rng.exponential(2, [len], dtype)?, (dtype, &[len]), move || {
        let wait = |single: u128| open(single, bits, digits(dtype)).log() * Real::Double(-2.0);
        singles.into_iter().map(|single| Want::within(4.0, wait(single), 0.0)).collect()
    });
    let chances: Vec<f64> = (0..len).map(|at| (at % 5) as f64 / 4.0).collect();
    let hits = reference.next(len, bits).into_iter().zip(&chances);
    let hits = ints(Bool, hits.map(|(single, &chance)| (open(single, bits, digits(dtype)).to_f64() < chance).into()));
    trial.expect_bits("bernoulli", rng.bernoulli(trial.upload(&Array::from_floats(dtype, &chances))?, [len])?, hits);
    Ok(())
}

fn integers(trial: &mut Trial) -> Result<()> {
    let (mut rng, mut reference) = generators(trial);
    let ranges: [(DType, i128, i128); 7] = [
        (I8, -128, 128),
        (I64, -5, -4),
        (I64, 7, 7 + (1 << 32)),
        (I64, 0, (1 << 32) + 1),
        (I64, -3 << 61, 3 << 61),
        (U64, 1, 1 << 64),
        (U64, 0, 1 << 64),
    ];
    for (dtype, low, high) in ranges {
        let count = (high - low).cast_unsigned();
        let scaled = |value: u128| match count <= 1 << 32 {
            true => (value * count) >> 64,
            false => ((value >> 64) * count + ((u128::from(value as u64) * count) >> 64)) >> 64,
        };
        let values = reference.next(LEN, if count <= 1 << 32 { 64 } else { 128 });
        let values = ints(dtype, values.into_iter().map(|value| low + scaled(value).cast_signed()));
        trial.expect_bits(&format!("integers {low}..{high}"), rng.integers(low, high, [LEN], dtype)?, values);
    }
    Ok(())
}

/// Elements that are not aligned with their blocks of Philox, lie apart, or have computed indices.
fn views(trial: &mut Trial) -> Result<()> {
    let (mut rng, mut reference) = generators(trial);
    let mut draw = || {
        let values = Array::from_floats(F32, &reference.units(21 * 37, F32));
        Result::Ok((rng.random([21, 37], F32)?, values.reshape(&[21, 37])))
    };
    let (x, values) = draw()?;
    trial.expect_bits("a ragged slice", x.slice(s![.., 3..;2])?.abs()?, values.pick(1, (3..37).step_by(2)));
    let (x, values) = draw()?;
    trial.expect_bits("transposed", x.t()?.abs()?, values.permute(&[1, 0]));
    let (x, values) = draw()?;
    trial.expect_bits("padded", x.pad([(0, 0), (2, 0)], Pad::Wrap)?, values.pick(1, (35..37).chain(0..37)));
    Ok(())
}

fn reduced(trial: &mut Trial) -> Result<()> {
    let (mut rng, mut reference) = generators(trial);
    for (shape, axis) in [([5, 1000], 1), ([5, 1003], 1), ([100, 64], 0)] {
        let values = Array::from_floats(F32, &reference.units(shape[0] * shape[1], F32)).reshape(&shape);
        let greatest = |lane: Vec<Element>| lane.into_iter().max_by_key(|element| element.bits);
        let greatest = Array::vector(F32, values.lanes(&[axis]).into_iter().filter_map(greatest));
        trial.expect_bits("max", rng.random(shape, F32)?.max(axis)?, greatest);
    }
    Ok(())
}

fn permutation(trial: &mut Trial) -> Result<()> {
    let (mut rng, mut reference) = generators(trial);
    let (keys, mut order) = (reference.next(LEN, 64), Vec::from_iter(0..LEN as i128));
    order.sort_by_key(|&at| keys[at as usize]);
    trial.expect_bits("permutation", rng.permutation(LEN)?, ints(I64, order));
    let nothing = Tensor::full(&trial.gpu, [2, 3], f32::NEG_INFINITY, F32)?;
    trial.expect_unreadable(rng.categorical(&nothing, 1), "categorical");
    Ok(())
}
