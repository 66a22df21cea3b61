//! Sorting, quantiles, sets, counts and scatters: the edges, the errors and the costs. The conformance cases have the rest.

use std::sync::Arc;
use std::thread;

use wgtensor::num_complex::Complex32;
use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Stats, Testing};

use crate::support::common::{block_on_anywhere, fresh_gpu, gpu, gpu_with};
use crate::support::literals::{assert_holds, assert_near, assert_refused, vector};

const NAN: f32 = f32::NAN;

/// `0..len` in a scattered order, for a `len` that is a power of two.
fn shuffled(gpu: &Device, len: usize) -> Result<Tensor> {
    Tensor::arange(gpu, 0..len, DType::U32).mul(0x9e37_79b9_u32).remainder(len).eval()
}

/// The stats before and after `work`, on a device that runs no kernel.
fn planned(prepare: impl Fn(&Device) -> Result<Tensor>, work: impl Fn(Tensor) -> Result<Tensor>) -> Result<[Stats; 2]> {
    let gpu = gpu_with(Testing { dry_run: true, ..Testing::default() });
    let x = prepare(&gpu)?;
    let before = gpu.stats();
    let _result = work(x).eval()?;
    Ok([before, gpu.stats()])
}

#[test]
fn segments_of_several_tiles_are_sorted() -> Result<()> {
    const LEN: usize = 1 << 22;
    let keys = shuffled(gpu(), LEN)?.cast(DType::U8)?;
    let order = keys.argsort(0, false)?;
    let ranks = keys.take(&order, 0).cast(DType::I64).mul(LEN).add(&order)?;
    assert_holds(ranks.diff(1, 0).gt(0).all(..), [true]);
    Ok(())
}

#[test]
fn any_axis_is_sorted_and_an_empty_one_too() -> Result<()> {
    let x = vector([3, 1, 2, 1, 9, 0]).reshape([3, 2])?;
    assert_holds(x.sort(0, false), [2, 0, 3, 1, 9, 1]);
    assert_holds(x.top_k(2, 0).map(|(_, indices)| indices), [2_i64, 0, 0, 1]);
    assert!(x.top_k(0, 1)?.0.to_vec::<i32>()?.is_empty());
    assert_eq!(x.narrow(0, 0, 0).argsort(0, true).eval().shape()?, [0, 2]);
    assert_refused(x.bottom_k(3, 1), ErrorKind::Value, &["bottom_k: ", "3", "[3, 2]"]);
    assert_refused(x.sort(2, false), ErrorKind::Axis, &["sort: ", "axis 2"]);
    Ok(())
}

#[test]
fn sorting_keeps_to_its_passes_and_its_memory() -> Result<()> {
    const BYTES: u64 = 4 << 22;
    let gpu = fresh_gpu();
    let rows = Tensor::from_slice(&gpu, &[0.0_f32; 2 * 4096], [2, 4096])?;
    _ = Tensor::eval_all([rows.sort(1, false)?, rows.argsort(1, true)?])?;
    assert_eq!(gpu.stats().dispatches, 2);

    let long = |gpu: &Device| Tensor::from_bytes(gpu, &vec![0; BYTES as usize], [4, 1 << 20], DType::F32);
    let [before, after] = planned(long, |x| x.sort(1, false))?;
    assert!(after.bytes_allocated - before.bytes_allocated <= 3 * BYTES, "{after:?}");
    Ok(())
}

#[test]
fn top_k_and_a_histogram_read_their_values_once() -> Result<()> {
    let gpu = fresh_gpu();
    let x = shuffled(&gpu, 1 << 18).cast(DType::F32).eval()?;
    let moved = |result: Tensor| {
        let before = gpu.stats().bytes_moved;
        result.eval().map(|_| (gpu.stats().bytes_moved - before) as f64 / f64::from(4 << 18))
    };
    let (largest, counts) = (x.top_k(3, 0)?.0, x.histogram((2, 0.0..=10.0), None)?.0);
    assert!(moved(largest.clone())? < 1.1 && moved(counts.clone())? < 1.1);
    assert_holds(Ok(largest), [262_143.0_f32, 262_142.0, 262_141.0]);
    assert_holds(Ok(counts), [5_i64, 6]);
    Ok(())
}

#[test]
fn quantiles_lie_between_neighbours_and_nan_wins() -> Result<()> {
    let x = vector([4.0, 1.0, 10.0, 2.0, 5.0, NAN, 0.0, 1.0]).reshape([2, 4])?;
    assert_holds(x.median(1), [3.0, NAN]);
    assert_holds(x.narrow(1, 0, 0).median(1), [NAN, NAN]);
    assert_holds(vector([f32::MAX; 2]).median(0), [f32::MAX]);
    let quantiles = x.quantile(vector([0.0, 0.25, 1.0]), keepdims(1))?;
    assert_eq!(quantiles.shape(), [3, 2, 1]);
    assert_holds(Ok(quantiles), [1.0, NAN, 1.75, NAN, 10.0, NAN]);
    assert_refused(x.quantile(1.5, 0), ErrorKind::Value, &["quantile: ", "1.5"]);
    assert_refused(x.quantile(vector([0.0, -2.0, 1.0]), 1).to_bytes(), ErrorKind::Value, &["quantile: ", "-2"]);
    Ok(())
}

#[test]
fn nan_is_passed_over_unless_there_is_nothing_else() -> Result<()> {
    let x = vector([NAN, -3.0, -1.0, NAN, NAN, NAN]).reshape([2, 3])?;
    assert_holds(x.nansum(1), [-4.0_f32, 0.0]);
    assert_holds(x.nanmean(1), [-2.0, NAN]);
    assert_holds(x.cast(DType::F8E4M3).nanmax(1).cast(DType::F32), [-1.0, NAN]);
    assert_holds(vector([Complex32::new(0.0, NAN), Complex32::new(1.0, 2.0)]).nanmin(0), [Complex32::new(1.0, 2.0)]);
    assert_refused(x.narrow(1, 0, 0).nanmax(1), ErrorKind::Shape, &["nanmax: ", "empty"]);
    Ok(())
}

#[test]
fn masks_keep_what_they_mark() -> Result<()> {
    let x = vector([0_u8, 1, 2, 0, 0, 5, 0, 0]).reshape([4, 2])?;
    let [rows, cols] = &block_on_anywhere(x.nonzero_async())?[..] else { panic!("not an index for each axis") };
    assert_holds(x.gather(&[rows, cols]), [1_u8, 2, 5]);
    assert_holds(x.mask_select(vector([true, false, true, false])), [0_u8, 1, 0, 5]);
    assert!(x.mask_select(&x.gt(9)?).to_vec::<u8>()?.is_empty());
    assert!(x.narrow(0, 0, 0).nonzero()?[1].to_vec::<i64>()?.is_empty());
    assert_refused(x.mask_select(vector([true; 2])), ErrorKind::Index, &["mask_select: ", "[2]", "[4, 2]"]);
    assert_refused(x.take(vector([4]), 0).nonzero(), ErrorKind::Index, &["take: ", "index 4"]);
    Ok(())
}

#[test]
fn unique_keeps_the_first_zero_and_merges_nan_on_request() -> Result<()> {
    let x = vector([NAN, -0.0, 2.0, 0.0, -NAN, 2.0]);
    let unique = x.unique(true)?;
    assert_holds(Ok(unique.values), [-0.0, 2.0, NAN]);
    assert_holds(Ok(unique.first_indices), [1_i64, 2, 0]);
    assert_holds(Ok(unique.inverse), [2_i64, 0, 1, 0, 2, 1]);
    assert_holds(Ok(x.unique(false)?.counts), [2_i64, 2, 1, 1]);
    assert!(x.narrow(0, 0, 0).unique(true)?.counts.to_vec::<i64>()?.is_empty());
    assert_holds(x.isin(vector([0.0, NAN])), [false, true, false, true, false, false]);
    Ok(())
}

#[test]
fn isin_compares_u64_with_signed_ints_exactly() {
    let (unsigned, signed) = (vector([u64::MAX, 1 << 63, (1 << 53) + 1, 0]), vector([-1, i64::MAX, 1 << 53, 0]));
    assert_holds(unsigned.isin(&signed), [false, false, false, true]);
    assert_holds(signed.isin(&unsigned), [false, false, false, true]);
}

#[test]
fn counts_that_are_negative_or_too_many_are_refused() -> Result<()> {
    assert_holds(vector([1, 1]).bincount(Some(&vector([0.5_f32, 2.0])), 3), [0.0_f32, 2.5, 0.0]);
    assert_holds(vector([0_u8; 0]).bincount(None, 1), [0_i64]);
    assert_refused(vector([1, -4]).bincount(None, 0), ErrorKind::Value, &["bincount: ", "-4"]);
    assert_refused(vector([u64::MAX]).bincount(None, 0), ErrorKind::TooLarge, &["bincount: ", "limit"]);
    assert_holds(vector([7, 8]).repeat_by(vector([0, 0]), 0), [0; 0]);
    assert_refused(vector([7, 8]).repeat_by(vector([5, -1]), 0), ErrorKind::Value, &["repeat_by: ", "-1"]);
    assert_refused(vector([7, 8]).repeat_by(vector([i64::MAX; 2]), 0), ErrorKind::TooLarge, &["repeat_by: ", "limit"]);
    Ok(())
}

#[test]
fn a_histogram_needs_edges_that_rise() -> Result<()> {
    let (x, weights) = (vector([0.0, 1.0, 4.0, 9.0, NAN]), vector([1, 2, 4, 8, 16]));
    assert_holds(Ok(x.histogram(vector([1.0_f32, 1.0, 4.0]), Some(&weights))?.0), [0, 6]);
    assert_near(Ok(vector([3.0_f32; 5]).histogram(2, None)?.1), [2.5, 3.0, 3.5]);
    assert_refused(x.histogram(2, None)?.0.to_bytes(), ErrorKind::Value, &["histogram: ", "not finite"]);
    assert_refused(x.histogram(vector([1.0_f32, 3.0, 2.0]), None)?.0.to_bytes(), ErrorKind::Value, &["edge 2"]);
    assert_refused(x.histogram((2, 1.0..=0.0), None), ErrorKind::Value, &["histogram: ", "from 1.0 to 0.0"]);
    assert_refused(x.histogram(0, None), ErrorKind::Value, &["histogram: ", "one bin"]);
    Ok(())
}

#[test]
fn a_scatter_out_of_range_spoils_its_result_alone() -> Result<()> {
    let x = vector([1, 2, 3]);
    let spoiled = x.scatter_add(&[vector([0, 3])], 5)?;
    assert_refused(spoiled.to_bytes(), ErrorKind::Index, &["scatter_add: ", "index 3", "[3]"]);
    assert_holds(x.scatter(&[vector([0; 0])], 5), [1, 2, 3]);
    assert_refused(x.scatter(&[&x, &x], 0), ErrorKind::Index, &["scatter: ", "[3]", "2"]);
    assert_refused(x.index_add(&x, vector([1, 2]), 0), ErrorKind::Shape, &["index_add: ", "[2]", "[3]"]);
    assert_refused(x.scatter_max(&[&x], 1_i64 << 40), ErrorKind::Overflow, &["scatter_max: ", "i32"]);
    Ok(())
}

#[test]
fn a_cast_does_not_change_what_a_scatter_combines() {
    let (x, indices) = (vector([1_u8, 200]), [vector([0, 1])]);
    assert_holds(x.scatter_max(&indices, vector([-1, 256])), [1_u8, 255]);
    assert_holds(x.scatter_min(&indices, vector([-1, 256])), [0_u8, 200]);
    assert_refused(x.scatter_mul(&indices, 0.5), ErrorKind::DType, &["scatter_mul: ", "floats", "u8"]);
    assert_refused(x.index_add(&indices[0], vector([0.5_f32; 2]), 0), ErrorKind::DType, &["index_add: ", "u8"]);
}

#[test]
fn a_scatter_into_what_nothing_else_holds_costs_what_it_writes() -> Result<()> {
    let gpu = fresh_gpu();
    let mut table = Tensor::from_slice(&gpu, &vec![1.0_f32; 1 << 18], [4, 1 << 12, 16])?;
    table = table.index_add(&Tensor::from_slice(&gpu, &[7, 9, 7], [3])?, 2.0, 1)?;
    _ = table.eval()?;
    assert!(gpu.stats().bytes_moved < 4096, "{:?}", gpu.stats());
    assert_holds(table.slice(s![3, 6..10, 15]), [1.0_f32, 5.0, 1.0, 3.0]);
    Ok(())
}

#[test]
fn many_equal_terms_for_one_element_do_not_drift() -> Result<()> {
    let indices = Tensor::zeros(gpu(), [300_000], DType::I32)?;
    assert_near(vector([0.0_f32]).scatter_add(&[indices], 0.1), [300_000.0 * f64::from(0.1_f32)]);
    Ok(())
}

#[test]
fn an_update_in_place_happens_once_for_two_threads() -> Result<()> {
    // The other thread starts on the same sum while the first is between its claim and its dispatch.
    let (start, started) = std::sync::mpsc::channel();
    let pause = move |event: &str| {
        if event.starts_with("scatter") && start.send(()).is_ok() {
            thread::sleep(std::time::Duration::from_millis(100));
        }
    };
    let gpu = gpu_with(Testing { observe: Some(Arc::new(pause)), ..Testing::default() });
    let sum = Tensor::from_slice(&gpu, &[1, 2], [2]).scatter_add(&[Tensor::zeros(&gpu, [1], DType::I32)?], 10)?;
    let shared = sum.clone();
    let other = thread::spawn(move || started.recv().map(|()| shared.to_vec::<i32>()));
    assert_eq!(sum.to_vec::<i32>()?, [11, 2]);
    assert_eq!(other.join().unwrap().unwrap()?, [11, 2]);
    Ok(())
}

#[test]
fn searches_compare_u64_with_signed_ints_exactly() -> Result<()> {
    const BIG: i128 = 1 << 62;
    let unsigned = [0, 1, BIG, BIG + 1, BIG + 3, 2 * BIG - 1, 2 * BIG, 4 * BIG - 1];
    let signed = [-2 * BIG, -1, 0, BIG + 1, BIG + 2, 2 * BIG - 1];
    let negative = [-9, -1];
    let upload = |values: &[i128]| match values[0] < 0 {
        true => Tensor::from_slice(gpu(), &Vec::from_iter(values.iter().map(|&x| x as i64)), [values.len()]),
        false => Tensor::from_slice(gpu(), &Vec::from_iter(values.iter().map(|&x| x as u64)), [values.len()]),
    };
    for (sorted, values) in [(&unsigned[..], &signed[..]), (&signed, &unsigned), (&negative, &unsigned)] {
        let (edges, x) = (upload(sorted)?, upload(values)?);
        for side in [Side::Left, Side::Right] {
            let rank = |&x: &i128| sorted.partition_point(|&at| at < x || at == x && side == Side::Right) as i64;
            assert_eq!(edges.searchsorted(&x, side).to_vec::<i64>()?, Vec::from_iter(values.iter().map(rank)));
        }
        let holds = |bin: &[i128], x: i128| bin[0] <= x && (x < bin[1] || x == bin[1] && sorted.ends_with(bin));
        let want = sorted.windows(2).map(|bin| values.iter().filter(|&&x| holds(bin, x)).count() as i64);
        for weights in [None, Some(&Tensor::ones(gpu(), [values.len()], DType::I64)?)] {
            assert_eq!(x.histogram(&edges, weights)?.0.to_vec::<i64>()?, Vec::from_iter(want.clone()));
        }
    }
    Ok(())
}

#[test]
fn searches_do_not_round_ints_to_a_narrow_float() -> Result<()> {
    let ints = Tensor::from_slice(gpu(), &[(1 << 24) - 1, 1 << 24, (1 << 24) + 1, (1 << 24) + 2], [4])?;
    let floats = Tensor::from_slice(gpu(), &[0.0_f32, 16_777_216.0], [2])?;
    assert_eq!(floats.searchsorted(&ints, Side::Left).to_vec::<i64>()?, [1, 1, 2, 2]);
    assert_eq!(ints.searchsorted(&floats.slice(s![1])?, Side::Right).to_scalar::<i64>()?, 2);
    assert_eq!(ints.isin(&floats).to_vec::<bool>()?, [false, true, false, false]);
    assert_eq!(ints.histogram(&floats, None)?.0.to_vec::<i64>()?, [2]);
    let times = ints.cast(DType::I64).add(1_i64 << 40)?;
    let line = times.interp(&times.slice(s![..;3])?, &Tensor::from_slice(gpu(), &[0.0_f32, 3.0], [2])?);
    assert_eq!(line.to_vec::<f32>()?, [0.0, 1.0, 2.0, 3.0]);
    Ok(())
}
