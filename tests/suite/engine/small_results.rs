//! A small result keeps no large input for long, and does not stand in the way of an update in place.

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Testing};

use super::programs::{cost, stored};
use crate::support::borrowed::assert_refused;
use crate::support::common::{fresh_gpu, gpu_with};

const MIB: u64 = 1 << 20;

type Probe = fn(&Tensor) -> Result<Tensor>;

const PROBES: [Probe; 13] = [
    |u| u.slice(s![5, 5]),
    |u| u.slice(s![.., 5]),
    |u| u.slice(s![5]).eval(),
    |u| u.slice(s![5]).contiguous(),
    |u| u.t().slice(s![..;-9, 3..5]).reshape(-1),
    |u| u.slice(s![5, 5]).mul(2).add(1),
    |u| u.slice(s![5]).cast(DType::F16),
    |u| u.mul(2).add(u).slice(s![7]),
    |u| u.diagonal(0, 0, 1),
    |u| Ok(u.unstack(0)?.swap_remove(3)),
    |u| Tensor::stack(&[u.slice(s![1, 2])?, u.slice(s![3, 4])?], 0),
    |u| u.take(&Tensor::full(u.device(), [], 3, DType::I32)?, 1),
    |u| u.square().max(..),
];

#[test]
fn a_log_of_small_results_holds_a_bounded_backlog() -> Result<()> {
    let steps: [Probe; 4] =
        [|u| u.mul(0.5).add(1), |u| u.softmax(0), |u| u.slice_assign(s![9], 1), |u| u.roll(1, 0).add(u).cumsum(1)];
    let gpu = gpu_with(Testing { dry_run: true, ..Testing::default() });
    for (number, probe) in PROBES.iter().enumerate() {
        for evaluates in [true, false] {
            let step = steps[(number + usize::from(evaluates)) % steps.len()];
            let (mut u, mut log) = (Tensor::ones(&gpu, [512, 512], DType::F32).eval()?, Vec::new());
            for _ in 0..if evaluates { 40 } else { 100 } {
                u = step(&u)?;
                if evaluates {
                    _ = u.eval()?;
                }
                log.push(probe(&u)?);
            }
            _ = u.eval()?;
            // With the pool, so that a peak within a run shows too.
            assert!(gpu.stats().bytes_allocated <= 28 * MIB, "probe {number}, {evaluates}: {:?}", gpu.stats());
            drop((u, log));
            gpu.synchronize()?;
        }
    }
    Ok(())
}

#[test]
fn slices_of_uploads_are_copied_out_though_no_op_comes_between() -> Result<()> {
    let (gpu, ones) = (fresh_gpu(), vec![1_u32; 1 << 20]);
    let firsts = (0..12).map(|_| Tensor::from_slice(&gpu, &ones, [ones.len()]).slice(s![0]));
    let firsts = firsts.collect::<Result<Vec<_>>>()?;
    assert!(gpu.stats().bytes_live <= 17 * MIB, "{:?}", gpu.stats());
    assert_eq!(Tensor::stack(&firsts, 0).to_vec::<u32>()?, [1; 12]);
    Ok(())
}

#[test]
fn small_results_keep_their_values_when_their_input_is_freed_or_updated() -> Result<()> {
    let gpu = fresh_gpu();
    for probe in PROBES {
        let want = probe(&stored(&gpu, &[200, 100])?).to_bytes()?;
        let kept = probe(&stored(&gpu, &[200, 100])?)?;
        gpu.synchronize()?;
        assert!(gpu.stats().bytes_live <= 1000, "{:?}", gpu.stats());
        assert!(kept.to_bytes()? == want);
        drop(kept);

        let mut u = stored(&gpu, &[200, 100])?;
        let kept = probe(&u)?;
        u = u.slice_assign(s![..10], 7)?;
        _ = u.eval()?;
        assert!(kept.to_bytes()? == want);
    }
    Ok(())
}

#[test]
fn a_copy_of_any_part_holds_that_part_alone() -> Result<()> {
    let gpu = fresh_gpu();
    let half = stored(&gpu, &[200, 100]).slice(s![..100]).contiguous()?;
    gpu.synchronize()?;
    assert_eq!(gpu.stats().bytes_live, 4 * half.len() as u64);
    let most = half.slice(s![4..]).contiguous().eval()?;
    drop(half);
    assert_eq!(gpu.stats().bytes_live, 4 * most.len() as u64);
    let row = most.slice(s![3])?;
    drop(most);
    _ = row.eval()?;
    assert!(gpu.stats().bytes_live <= 512, "{:?}", gpu.stats());
    Ok(())
}

#[test]
fn parts_are_not_copied_while_that_would_free_nothing() -> Result<()> {
    let gpu = fresh_gpu();
    let (x, rows) = (stored(&gpu, &[200, 100])?, stored(&gpu, &[200, 100]).unstack(0)?);
    let (row, doubled) = (x.slice(s![3])?, x.slice(s![4]).mul(2)?);
    gpu.synchronize()?;
    assert!(row.eval().to_bytes()? == rows[3].eval().to_bytes()?);
    assert_eq!(gpu.stats().dispatches, 0);
    assert_eq!(cost(&gpu, || doubled.add(&row).add(&rows[9]).eval())?[0], 1);
    assert_eq!(cost(&gpu, || row.matmul(&x.t()?).eval())?[0], 1);
    Ok(())
}

#[test]
fn an_update_that_only_small_results_stand_in_the_way_of_is_in_place() -> Result<()> {
    const ROWS: usize = 400;
    type Turn = fn(Tensor, usize, &mut Vec<Tensor>) -> Result<Tensor>;
    let turns: [Turn; 5] = [
        |x, at, log| {
            log.push(x.slice(s![at])?);
            x.slice_assign(s![at + 1], log[at].add(1))
        },
        |x, at, log| {
            log.push(x.slice(s![at]).add(0)?);
            x.slice_assign(s![at + 1], log[at].add(1))
        },
        |x, at, log| {
            log.push(x.slice(s![at])?);
            x.slice_assign(s![at + 1], &log[at]).slice_assign(s![at + 1], log[at].add(1))
        },
        |x, at, log| {
            let before = x.slice(s![at])?;
            let x = x.slice_assign(s![at + 1], before.add(1))?;
            log.push(before.mul(1)?);
            Ok(x)
        },
        |x, at, log| {
            log.push(x.slice(s![at])?);
            x.scatter_add(&[Tensor::full(x.device(), [], at + 1, DType::I32)?], log[at].add(1))
        },
    ];
    let gpu = fresh_gpu();
    for (number, turn) in turns.iter().enumerate() {
        for evaluates in [true, false] {
            let (mut x, mut log) = (Tensor::zeros(&gpu, [ROWS, 64], DType::I32).eval()?, Vec::new());
            let before = gpu.stats().bytes_moved;
            for at in 0..40 {
                x = turn(x, at, &mut log)?;
                if evaluates {
                    _ = x.eval()?;
                }
            }
            let column = x.slice(s![..41, 0]).to_vec::<i32>()?;
            let moved = gpu.stats().bytes_moved - before;
            assert!(moved <= 40 * 12 * 256, "turn {number}, {evaluates}: {moved} bytes");
            assert!(column.into_iter().eq(0..=40));
            assert!(Tensor::stack(&log, 0).slice(s![.., 63]).to_vec::<i32>()?.into_iter().eq(0..40));
        }
    }
    Ok(())
}

#[test]
fn a_small_result_that_fails_does_not_fail_the_update_that_it_is_run_for() -> Result<()> {
    let spoil =
        |source: &str| if source.contains("I32_count_ones") { "not WGSL".to_owned() } else { source.to_owned() };
    let gpu = gpu_with(Testing { rewrite: Some(std::sync::Arc::new(spoil)), ..Testing::default() });
    let mut x = Tensor::ones(&gpu, [100, 100], DType::I32).eval()?;
    let failing = x.slice(s![0]).count_ones()?;
    x = x.slice_assign(s![0], 5)?;
    assert_eq!(x.slice(s![0, ..2]).to_vec::<i32>()?, [5, 5]);
    gpu.synchronize()?;
    assert_refused(failing.to_bytes(), ErrorKind::Driver, &[]);
    Ok(())
}
