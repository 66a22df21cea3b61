//! Statistics, partitions, sets, convolutions of vectors and calculus. The Python tests compare them with NumPy at length.

use wgtensor::num_complex::Complex32;
use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Testing};

use crate::support::common::{block_on_anywhere, fresh_gpu, gpu, gpu_with, rng};
use crate::support::literals::{assert_holds, assert_near, assert_refused, vector};

const NAN: f32 = f32::NAN;
const INF: f32 = f32::INFINITY;

fn small_ints(stream: u64, len: usize) -> Vec<i32> {
    let mut rng = rng(stream);
    (0..len).map(|_| rng.i32(-9..10)).collect()
}

#[test]
fn each_method_has_its_quantile() -> Result<()> {
    let x = vector([40.0, NAN, 10.0, 20.0, 80.0_f32]);
    let methods = "linear lower higher nearest midpoint inverted_cdf averaged_inverted_cdf closest_observation \
                   interpolated_inverted_cdf hazen weibull median_unbiased normal_unbiased";
    let found =
        methods.split(' ').map(|name| x.nanquantile_with(0.25, 0, name.parse()?)).collect::<Result<Vec<_>>>()?;
    assert_near(Tensor::stack(&found, 0), [17.5, 10., 20., 20., 15., 10., 15., 10., 10., 15., 12.5, 85. / 6., 14.375]);
    assert_holds(vector([i64::MAX, 0]).quantile_with(1, 0, QuantileMethod::Higher), [i64::MAX]);
    assert_holds(x.quantile_with(0.0, 0, QuantileMethod::Lower), [NAN]);
    assert_refused("best".parse::<QuantileMethod>(), ErrorKind::Value, &["\"best\"", "hazen"]);
    Ok(())
}

#[test]
fn weights_of_0_are_never_picked_and_bad_ones_are_refused() -> Result<()> {
    let x = vector([1.0, 2.0, 3.0, NAN, NAN, NAN, 7.0, NAN, 5.0_f32]).reshape([3, 3])?;
    let by = |weights: [i32; 3]| x.nanquantile_with(vector([0.0, 1.0]), 1, QuantileMethod::Weighted(vector(weights)));
    assert_holds(by([0, 2, 1]), [2.0, NAN, 5.0, 3.0, NAN, 5.0]);
    assert_refused(by([1, -1, 1]).to_bytes(), ErrorKind::Value, &["nanquantile_with: ", "negative"]);
    assert_refused(by([0, 1, 0]).to_bytes(), ErrorKind::Value, &["nanquantile_with: ", "sum"]);
    assert_refused(x.average(vector([1, 2]), 1), ErrorKind::Shape, &["average: ", "[2]", "[3, 3]"]);
    Ok(())
}

#[test]
fn ranks_near_an_end_are_found_without_a_sort() -> Result<()> {
    const LEN: usize = 1 << 16;
    let gpu = fresh_gpu();
    let x = Tensor::arange(&gpu, 0..LEN, DType::U32).mul(0x9e37_79b9_u32).remainder(LEN).cast(DType::F32).eval()?;
    let moved = |result: &Tensor| {
        let before = gpu.stats().bytes_moved;
        result.eval().map(|_| gpu.stats().bytes_moved - before)
    };
    let sorting = moved(&x.sort(0, false)?)?;
    for rank in [3, LEN - 4] {
        let (parted, quantile) = (x.partition(rank, 0)?, x.quantile(rank as f64 / (LEN - 1) as f64, 0)?);
        assert!(2 * moved(&parted)?.max(moved(&quantile)?) < sorting);
        assert_near(Ok(quantile), [rank as f64]);
        assert_eq!(x.take(x.argpartition(rank, 0), 0).to_vec::<f32>()?, parted.to_vec::<f32>()?);
        let mut values = parted.to_vec::<f32>()?;
        values[..rank].sort_by(f32::total_cmp);
        values[rank + 1..].sort_by(f32::total_cmp);
        assert!(values.into_iter().eq((0..LEN).map(|value| value as f32)));
    }
    assert_holds(x.slice_assign(s![9], NAN).quantile(0.0, 0), [NAN]);
    assert_refused(x.partition([0, LEN], 0), ErrorKind::Value, &["partition: ", "65536"]);
    Ok(())
}

#[test]
fn nan_is_passed_over_by_spreads_medians_and_positions() -> Result<()> {
    let x = vector([1e6, NAN, 1e6 + 2.0, NAN, NAN, NAN, 4.0, NAN, NAN]).reshape([3, 3])?;
    assert_holds(x.nanvar(1, 1), [2.0, NAN, NAN]);
    assert_holds(x.nanmedian(1), [1e6 + 1.0, NAN, 4.0]);
    assert_holds(x.slice(s![..;2]).nanargmax(1), [2_i64, 0]);
    assert_refused(x.nanargmin(1).to_bytes(), ErrorKind::Value, &["nanargmin: ", "NaN"]);
    Ok(())
}

#[test]
fn covariances_keep_their_digits_and_take_batches() -> Result<()> {
    let times = vector([0_i64, 2, 4, 0, 1, 1, 0, 6]).add(1_i64 << 40).reshape([2, 2, 2])?;
    assert_holds(times.cov(1), [2.0_f32, -4.0, -4.0, 8.0, 0.0, 0.0, 0.0, 18.0]);
    let z = vector([Complex32::ONE, -Complex32::ONE, Complex32::I, -Complex32::I]).reshape([2, 2])?;
    assert_near(z.corrcoef(), [1.0, 0.0, 0.0, -1.0, 0.0, 1.0, 1.0, 0.0]);
    assert_refused(
        z.cov_with(1, Some(&vector([1, -1])), None).to_bytes(),
        ErrorKind::Value,
        &["cov_with: ", "negative"],
    );
    Ok(())
}

#[test]
fn convolutions_of_long_ints_are_exact_in_every_mode() -> Result<()> {
    let (a, b) = (small_ints(0, 4400), small_ints(1, 4200));
    let mut full = vec![0; a.len() + b.len() - 1];
    a.iter().enumerate().for_each(|(at, x)| full[at..].iter_mut().zip(&b).for_each(|(sum, tap)| *sum += x * tap));
    let (x, taps) = (Tensor::from_slice(gpu(), &a, a.len())?, Tensor::from_slice(gpu(), &b, b.len())?);
    assert_eq!(taps.convolve(&x, ConvolveMode::Same).to_vec::<i32>()?, full[2099..][..4400]);
    assert_eq!(x.correlate(taps.flip(0), ConvolveMode::Valid).to_vec::<i32>()?, full[4199..4400]);
    assert_refused(x.convolve(x.narrow(0, 0, 0), ConvolveMode::Full), ErrorKind::Shape, &["convolve: ", "[0]"]);
    Ok(())
}

#[test]
fn the_gradient_by_a_short_filter_sums_a_long_signal() -> Result<()> {
    let x = Tensor::arange(gpu(), 0..5000, DType::F32)?;
    let by_taps = grad(|taps| x.convolve(&taps[0], ConvolveMode::Same).sum(0), &[vector([0.0_f32; 3])])?;
    assert_holds(Ok(by_taps[0].clone()), [12_497_500.0_f32, 12_497_500.0, 12_492_501.0]);
    Ok(())
}

#[test]
fn an_infinite_tap_reaches_only_its_own_results() -> Result<()> {
    assert_holds(vector([1.0_f32, -1.0]).convolve(vector([1.0, 1.0, INF]), ConvolveMode::Full), [1.0, 0.0, INF, -INF]);
    let ones = Tensor::ones(gpu(), [20_000], DType::C64)?;
    let taps = ones.narrow(0, 0, 100).slice_assign(s![50], NAN)?;
    let spoiled = ones.convolve(taps, ConvolveMode::Full).is_nan().to_vec::<bool>()?;
    assert!(spoiled.into_iter().eq((0..20_099).map(|at| (50..20_050).contains(&at))));
    Ok(())
}

#[test]
fn dispatches_do_not_grow_with_the_elements() -> Result<()> {
    let gpu = gpu_with(Testing { dry_run: true, ..Testing::default() });
    let x = Tensor::from_slice(&gpu, &vec![0.0_f32; 1 << 20], 1 << 20)?;
    let dispatches = |result: Result<Tensor>| {
        let before = gpu.stats().dispatches;
        result.eval().map(|_| gpu.stats().dispatches - before)
    };
    assert!(dispatches(x.convolve(x.narrow(0, 0, 9), ConvolveMode::Same))? <= 10);
    assert!(dispatches(x.correlate(&x, ConvolveMode::Valid))? <= 6);
    assert!(dispatches(x.gradient(0.5, 0, 2))? <= 6);
    assert!(dispatches(x.unwrap_phase(0))? <= 6);
    Ok(())
}

#[test]
fn sets_keep_one_nan_of_each_side() -> Result<()> {
    let (a, b) = (vector([3.0, NAN, 1.0, 3.0, NAN]), vector([NAN, 3.0, 2.0]));
    assert_holds(a.union1d(&b), [1.0, 2.0, 3.0, NAN]);
    assert_holds(block_on_anywhere(a.intersect1d_async(&b)), [3.0_f32]);
    assert_holds(a.setdiff1d(&b), [1.0, NAN]);
    assert_holds(a.setxor1d(&b), [1.0, 2.0, NAN, NAN]);
    assert_holds(a.narrow(0, 0, 0).setxor1d(a.narrow(0, 0, 0)), [0.0_f32; 0]);
    Ok(())
}

#[test]
fn unique_rows_are_in_lexical_order() -> Result<()> {
    let values = Vec::from_iter(small_ints(2, 60 * 5).into_iter().map(|value| value % 2));
    let x = Tensor::from_slice(gpu(), &values, [60, 5])?;
    let rows = std::collections::BTreeSet::from_iter(values.chunks(5));
    let unique = x.unique_with(true, 0)?;
    assert_eq!(unique.values.to_vec::<i32>()?, Vec::from_iter(rows.into_iter().flatten().copied()));
    assert_eq!(unique.values.take(&unique.inverse, 0).to_vec::<i32>()?, values);
    let order = Tensor::lexsort(&x.flip(1)?.unstack(1)?, 0)?;
    assert_holds(unique.inverse.take(order, 0).diff(1, 0).ge(0).all(..), [true]);

    let with_nan = vector([NAN, 1.0, NAN, 1.0]).reshape([2, 2])?;
    assert_holds(Ok(with_nan.unique_with(true, 0)?.counts), [2_i64]);
    assert_holds(Ok(with_nan.unique_with(false, 0)?.counts), [1_i64, 1]);
    Ok(())
}

#[test]
fn bins_are_numbered_counted_and_chosen() -> Result<()> {
    let x = vector([0.0, 1.0, 4.0, 9.0, NAN]);
    assert_holds(x.digitize(vector([4, 1]), false), [2_i64, 1, 0, 0, 0]);
    assert_refused(x.digitize(vector([1, 4, 2]), true).to_bytes(), ErrorKind::Value, &["digitize: ", "rise and fall"]);
    let bins = [(2, 0.0..=4.0).into(), (&vector([0.0_f32, 0.5])).into()];
    assert_near(Ok(Tensor::histogramdd(&[&x, &x.mul(0)?], &bins, None, true)?.0), [2.0 / 3.0, 1.0 / 3.0]);
    assert_eq!(block_on_anywhere(x.histogram_bin_count_async(BinRule::Sturges, Some(0.0..=18.0)))?, 6);
    assert_refused(x.histogram_bin_count(BinRule::Sqrt, None), ErrorKind::Value, &["histogram_bin_count: ", "finite"]);
    Ok(())
}

#[test]
fn slopes_are_exact_for_a_parabola() -> Result<()> {
    let x = vector([0.0_f32, 1.0, 3.0, 7.0]);
    assert_near(x.square().gradient(x.diff(1, 0), 0, 2), [0.0, 2.0, 6.0, 14.0]);
    assert_near(x.trapezoid(x.diff(1, 0), 0), [24.5]);
    assert_holds(vector([0.0, NAN, 4.0]).gradient(vector([1, 1]), 0, 1), [NAN, 2.0, NAN]);
    assert_refused(x.gradient(&x, 0, 1), ErrorKind::Shape, &["gradient: ", "4 steps"]);
    assert_holds(x.narrow(0, 0, 1).interp(vector([NAN, 1.0]), vector([0, 10])), [NAN]);
    assert_holds(vector([1_u8, 3, 0, 1]).unwrap_phase_with(0, 4, None), [1_u8, 3, 4, 5]);
    Ok(())
}
