//! Sorting, and the ops that search what is sorted.

use std::cmp::Ordering;

use wgtensor::DType::{self, C64, C128, F16, F32, F64, I8, I64, U8};
use wgtensor::{Result, Side, Tensor};

use super::{dtypes, level};
use crate::case::{Case, Level};
use crate::reference::dtypes::is_whole;
use crate::reference::{Array, Element};
use crate::samples;
use crate::trial::Trial;

/// Rows on both sides of a thread's 16 slots and of a workgroup's 4,096, and so many that a workgroup ends among them.
const SHORT: [[usize; 2]; 5] = [[2100, 2], [7, 16], [130, 17], [3, 257], [2, 4096]];
/// Just past those, and past two tiles of a radix sort.
const LONG: [[usize; 2]; 2] = [[2, 4097], [3, 6657]];

pub fn cases() -> Vec<Case> {
    let mut cases = vec![
        Case::new("top_k f32".into(), Level::Broad, |trial| first_k(trial, F32, true)),
        Case::new("top_k i64 bottom".into(), Level::Full, |trial| first_k(trial, I64, false)),
        Case::new("histogram f32".into(), Level::Sample, |trial| histogram(trial, F32, 77)),
        Case::new("histogram f64 many bins".into(), Level::Broad, |trial| histogram(trial, F64, 2049)),
    ];
    for dtype in [U8, F16, F32, I64, C128] {
        let level = level(dtype == F32, dtype == I64);
        cases.push(Case::new(format!("sort {dtype} short"), level, move |trial| sort(trial, dtype, &SHORT)));
        cases.push(Case::new(format!("sort {dtype} long"), level, move |trial| sort(trial, dtype, &LONG)));
    }
    for dtype in dtypes() {
        cases.push(Case::new(format!("searchsorted {dtype}"), level(dtype == F32, true), move |trial| {
            search(trial, dtype)
        }));
    }
    for dtype in [I8, F32, C64, C128] {
        cases.push(Case::new(format!("cummax cummin {dtype}"), Level::Broad, move |trial| running(trial, dtype)));
    }
    cases
}

/// NumPy's order: by which parts are NaN, then by the others.
pub fn order(a: Element, b: Element) -> Ordering {
    if is_whole(a.dtype) {
        return a.int().cmp(&b.int());
    }
    let key = |x: Element| (x.parts().map(f64::is_nan), x.parts().map(|part| if part.is_nan() { 0.0 } else { part }));
    key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
}

pub fn is_nan(x: Element) -> bool {
    x.parts().iter().any(|part| part.is_nan())
}

/// Many ties, among special values, those whose keys equal the padding's, and neighbours that differ in one bit.
fn tied(trial: &mut Trial, dtype: DType, shape: &[usize]) -> Array {
    let mut pool = samples::special_values(dtype);
    pool.extend([0, u128::MAX].map(|bits| Element::from_bits(dtype, bits)));
    for _ in 0..200 {
        let (bits, flipped) = (trial.rng.u128(..), trial.rng.usize(..8 * dtype.size_in_bytes()));
        pool.extend([bits, bits ^ 1 << flipped].map(|bits| Element::from_bits(dtype, bits)));
    }
    Array::from_fn(dtype, shape, |_| pool[trial.rng.usize(..pool.len())])
}

/// The first `kept` values of each row in order, and their indices.
fn sorted(array: &Array, kept: usize, descending: bool) -> (Array, Array) {
    let indices_of = |row: &Vec<Element>| {
        let mut indices: Vec<usize> = (0..row.len()).collect();
        indices.sort_by(|&a, &b| if descending { order(row[b], row[a]) } else { order(row[a], row[b]) });
        indices
    };
    let (indices, shape) = (Vec::from_iter(array.lanes(&[1]).iter().map(indices_of)), [array.shape[0], kept]);
    let values = array.gather(&shape, |at| at[1] = indices[at[0]][at[1]]);
    (values, Array::from_fn(I64, &shape, |at| Element::from_int(I64, indices[at[0]][at[1]] as i128)))
}

fn sort(trial: &mut Trial, dtype: DType, shapes: &[[usize; 2]]) -> Result<()> {
    for shape in shapes {
        let array = tied(trial, dtype, shape);
        let (x, descending) = (trial.upload(&array)?, trial.rng.bool());
        trial.expect_bits("sort", x.sort(1, descending)?, sorted(&array, shape[1], descending).0);
        trial.expect_bits("argsort", x.argsort(1, !descending)?, sorted(&array, shape[1], !descending).1);
    }
    Ok(())
}

/// The first of the last row lies past its last whole group.
fn first_k(trial: &mut Trial, dtype: DType, descending: bool) -> Result<()> {
    let mut array = tied(trial, dtype, &[2, 5003]);
    array.elements[5003..].fill(Element::from_int(dtype, 0));
    array.elements[2 * 5003 - 1] = Element::from_int(dtype, if descending { 1 } else { -1 });
    let x = trial.upload(&array)?;
    let (got, want) = (if descending { x.top_k(50, 1)? } else { x.bottom_k(50, 1)? }, sorted(&array, 50, descending));
    trial.expect_bits("values", got.0, want.0);
    trial.expect_bits("indices", got.1, want.1);
    Ok(())
}

fn counts(shape: &[usize], count: impl Fn(usize) -> usize) -> Array {
    Array::from_fn(I64, shape, |at| Element::from_int(I64, count(at[0]) as i128))
}

fn search(trial: &mut Trial, dtype: DType) -> Result<()> {
    let (mut table, values) = (tied(trial, dtype, &[301]), tied(trial, dtype, &[200]));
    table.elements.sort_by(|&a, &b| order(a, b));
    let values = Array::vector(dtype, values.elements.into_iter().chain(table.elements.iter().copied()));
    let (x, y) = (trial.upload(&table)?, trial.upload(&values)?);
    for (side, last_before) in [(Side::Left, Ordering::Less), (Side::Right, Ordering::Equal)] {
        let rank =
            |at: usize| table.elements.partition_point(|&entry| order(entry, values.elements[at]) <= last_before);
        trial.expect_bits("searchsorted", x.searchsorted(&y, side)?, counts(&values.shape, rank));
    }
    Ok(())
}

/// The values lie on each edge, and beside it on both sides.
fn histogram(trial: &mut Trial, dtype: DType, bins: usize) -> Result<()> {
    let edge = |at: usize| if at == bins { 3.0 } else { at as f64 * (5.0 / bins as f64) - 2.0 };
    let edges = Array::from_floats(dtype, &Vec::from_iter((0..=bins).map(edge)));
    let beside = |edge: &Element| [u128::MAX, 0, 1].map(|step| Element::from_bits(dtype, edge.bits.wrapping_add(step)));
    let others = [tied(trial, dtype, &[501]), samples::everyday(&mut trial.rng, dtype, &[20_000])];
    let values = Array::vector(
        dtype,
        edges.elements.iter().flat_map(beside).chain(others.into_iter().flat_map(|array| array.elements)),
    );
    let mut want = vec![0; bins];
    for &value in values.elements.iter().filter(|value| (-2.0..=3.0).contains(&value.parts()[0])) {
        want[edges.elements[..bins].partition_point(|&edge| order(edge, value).is_le()) - 1] += 1;
    }
    let (got, found) = trial.upload(&values)?.histogram((bins, -2.0..=3.0), None)?;
    trial.expect_bits("counts", got, counts(&[bins], |bin| want[bin]));
    trial.expect_values("edges", found, edges);
    Ok(())
}

/// The second row has a NaN in its middle.
fn running(trial: &mut Trial, dtype: DType) -> Result<()> {
    let mut array = samples::terms(&mut trial.rng, dtype, &[2, 300]);
    array.elements[450] = Element::from_float(dtype, f64::NAN);
    let x: Tensor = trial.upload(&array)?;
    for (name, got, beaten) in [("cummax", x.cummax(1)?, Ordering::Less), ("cummin", x.cummin(1)?, Ordering::Greater)] {
        let mut best = array.elements[0];
        let want = Array::from_fn(dtype, &array.shape, |at| {
            let next = array.at(at);
            if at[1] == 0 || (!is_nan(best) && (is_nan(next) || order(best, next) == beaten)) {
                best = next;
            }
            best
        });
        trial.expect_values(name, got, want);
    }
    Ok(())
}
