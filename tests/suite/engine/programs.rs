//! What whole programs cost, in counts that do not depend on the machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use wgtensor::Testing;
use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result};

use crate::support::borrowed::assert_refused;
use crate::support::common::{fresh_gpu, gpu, gpu_with};

/// Devices that plan with each set of kernels and run nothing, with the number of graphs and of kernels that each planned.
fn planners() -> [(Device, impl Fn() -> [u64; 2]); 2] {
    [false, true].map(|gpu_tuning| {
        let counts = Arc::new([0, 0].map(AtomicU64::new));
        let (schedules, kernels) = (Arc::clone(&counts), Arc::clone(&counts));
        let observe = move |event: &str| _ = schedules[0].fetch_add((event == "schedule").into(), Ordering::Relaxed);
        let rewrite = move |source: &str| {
            kernels[1].fetch_add(1, Ordering::Relaxed);
            source.to_owned()
        };
        let (observe, rewrite) = (Some(Arc::new(observe) as _), Some(Arc::new(rewrite) as _));
        let gpu =
            gpu_with(Testing { observe, rewrite, gpu_tuning: Some(gpu_tuning), dry_run: true, ..Testing::default() });
        (gpu, move || counts.each_ref().map(|count| count.load(Ordering::Relaxed)))
    })
}

/// A device that plans and runs nothing, and the number of its launches since the last look.
pub fn counting_launches(gpu_tuning: bool) -> (Device, impl Fn() -> u64) {
    let launches = Arc::new(AtomicU64::new(0));
    let counted = Arc::clone(&launches);
    let observe = move |event: &str| _ = counted.fetch_add((event != "schedule").into(), Ordering::Relaxed);
    let observe = Some(Arc::new(observe) as _);
    let gpu = gpu_with(Testing { observe, gpu_tuning: Some(gpu_tuning), dry_run: true, ..Testing::default() });
    (gpu, move || launches.swap(0, Ordering::Relaxed))
}

pub fn stored(gpu: &Device, shape: &[usize]) -> Result<Tensor> {
    let values = (0..shape.iter().product()).map(|at: usize| (at * 37 % 101) as f32 / 50.0 - 1.0);
    Tensor::from_slice(gpu, &values.collect::<Vec<_>>(), shape)
}

/// The dispatches that `work` takes, and the bytes that they move.
pub fn cost<T>(gpu: &Device, work: impl FnOnce() -> Result<T>) -> Result<[u64; 2]> {
    gpu.synchronize()?;
    let before = gpu.stats();
    let _result = work()?;
    gpu.synchronize()?;
    Ok([gpu.stats().dispatches - before.dispatches, gpu.stats().bytes_moved - before.bytes_moved])
}

#[test]
fn a_gpu_reduces_short_columns_in_one_dispatch() -> Result<()> {
    let (gpu, launches) = counting_launches(true);
    for shape in [[4096, 3], [4096, 300], [4096, 4096], [300, 20_000]] {
        let x = Tensor::ones(&gpu, shape, DType::F32).eval()?;
        launches();
        _ = Tensor::eval_all([x.sum(0)?, x.argmax(0)?, x.std(0, 1)?, x.softmax(0)?])?;
        assert_eq!(launches(), 4, "{shape:?}");
    }
    Ok(())
}

#[test]
fn ops_around_a_reduction_or_after_a_product_are_one_dispatch() -> Result<()> {
    let programs: [fn(&Tensor, &Tensor) -> Result<Tensor>; 7] = [
        |x, w| x.add(x).layer_norm(-1, 1e-5).mul(w).add(w).cast(DType::BF16),
        |x, w| x.mul(0.125).add(w).softmax(-1).cast(DType::F16),
        |x, w| x.sub(w).pow(2).sum(-1).sqrt().add(1),
        |x, w| x.matmul(&x.t()?).add(w.slice(s![..x.shape()[0]])).gelu(),
        |x, _| x.reshape((2, -1, 64)).softmax(-1).transpose(0, 1).reshape(-1),
        |x, _| x.pad([(1, 2), (3, 0)], Pad::Reflect).exp().max(-1),
        |x, w| x.mul(w).cast(DType::F16).rms_norm(-1, 1e-5).cast(DType::F32).mul(w),
    ];
    for gpu_tuning in [false, true] {
        let (gpu, launches) = counting_launches(gpu_tuning);
        for (rows, cols) in [(2, 768), (256, 768), (2, 4096), (100, 4096), (600, 4096)] {
            let (x, w) = (stored(&gpu, &[rows, cols])?, stored(&gpu, &[cols])?);
            for (number, program) in programs.iter().enumerate() {
                _ = program(&x, &w).eval()?;
                assert_eq!(launches(), 1, "program {number} on {rows} x {cols}, {}", gpu.info());
            }
        }
    }
    Ok(())
}

fn adam([p, m, v]: [Tensor; 3], g: &Tensor) -> Result<[Tensor; 3]> {
    let (m, v) = (m.mul(0.9).add(g.mul(0.1))?, v.mul(0.99).add(g.square().mul(0.01))?);
    Ok([p.sub(m.mul(1e-3).div(v.abs().sqrt().add(1e-8)))?, m, v])
}

#[test]
fn a_step_of_adam_is_one_dispatch_for_each_parameter() -> Result<()> {
    let gpu = fresh_gpu();
    let inputs = [0; 8].map(|_| stored(&gpu, &[64, 64]).unwrap());
    let step = |of: &[Tensor]| adam([0, 1, 2].map(|at| of[at].clone()), &of[3]);
    assert_eq!(
        cost(&gpu, || Tensor::eval_all([step(&inputs[..4])?, step(&inputs[4..])?].concat()))?,
        [2, 2 * 7 * 4 * 64 * 64]
    );
    Ok(())
}

#[test]
fn a_loop_settles_by_its_third_turn_though_only_its_parameter_is_evaluated() -> Result<()> {
    for (gpu, planned) in planners() {
        let (g, mut state) = (stored(&gpu, &[500])?, [0; 3].map(|_| stored(&gpu, &[500]).unwrap()));
        let mut counts = Vec::new();
        for _ in 0..30 {
            state = adam(state, &g)?;
            _ = state[0].eval()?;
            counts.push(planned());
        }
        assert_eq!((counts[2][1], counts[3][0]), (counts[29][1], counts[29][0]), "{counts:?}");
    }
    Ok(())
}

#[test]
fn a_loop_of_several_variables_repeats_its_kernels_without_eval() -> Result<()> {
    let leapfrog = |[x, v, work]: [Tensor; 3], g: &Tensor| {
        let v = v.sub(x.sin().mul(g).mul(0.01))?;
        Ok([x.add(v.mul(0.01))?, v.clone(), work.add(v.square())?])
    };
    for turn in [adam, leapfrog] {
        for ((gpu, planned), is_fresh) in planners().into_iter().chain(planners()).zip([true, false, false, true]) {
            let (g, mut state) = (stored(&gpu, &[500])?, [0; 3].map(|_| stored(&gpu, &[500]).unwrap()));
            let mut kernels = Vec::new();
            for _ in 0..1000 {
                state = turn(state, &if is_fresh { stored(&gpu, &[500])? } else { g.clone() })?;
                kernels.push(planned()[1]);
            }
            // With a new input each turn, bindings run out at several places in turn.
            let most = if is_fresh { 8 } else { kernels[300].min(5) };
            assert!(kernels[999] <= most, "{} and then {}", kernels[300], kernels[999]);
        }
    }
    Ok(())
}

#[test]
fn a_loop_on_an_empty_tensor_is_scheduled_as_seldom_as_any() -> Result<()> {
    let [(gpu, planned), _] = planners();
    let last = (0..2000).try_fold(stored(&gpu, &[0, 3])?, |x, _| x.add(1))?;
    assert!(planned()[0] <= 20, "{:?}", planned());
    assert_eq!(last.eval()?.shape(), [0, 3]);
    Ok(())
}

#[test]
fn results_of_one_input_are_one_dispatch_though_a_reduction_comes_between() -> Result<()> {
    let gpu = fresh_gpu();
    let x = stored(&gpu, &[64, 64])?;
    assert_eq!(cost(&gpu, || Tensor::eval_all([x.add(1)?, x.sum(0)?, x.mul(2)?]))?[0], 2);
    Ok(())
}

#[test]
fn a_column_that_is_used_as_it_is_and_broadcast_stays_in_its_kernel() -> Result<()> {
    let gpu = fresh_gpu();
    let (x, column) = (stored(&gpu, &[37, 12])?, stored(&gpu, &[37, 1])?);
    let shared = column.exp().sin()?;
    assert_eq!(cost(&gpu, || shared.square().add(&x).mul(&shared).eval())?[0], 1);
    Ok(())
}

#[test]
fn a_failure_spares_the_results_that_only_share_its_kernel() -> Result<()> {
    let (x, indices) = (stored(gpu(), &[4, 4])?, Tensor::from_slice(gpu(), &[0, 1, 2, 9], [4])?);
    let spoiled = x.take(&indices, 0).eval()?;
    let clean: [fn(&Tensor) -> Result<Tensor>; 3] = [|x| x.matmul(x), |x| x.log_softmax(-1), |x| x.add(1)];
    for clean in clean {
        let spared = clean(&x)?;
        let [_, sum] = Tensor::eval_all([spared.clone(), spared.add(&spoiled)?])?;
        assert_refused(sum.to_bytes(), ErrorKind::Index, &["index 9"]);
        assert_eq!(spared.to_bytes()?, clean(&x).to_bytes()?);
    }
    let [first, second] = Tensor::eval_all([x.add(&spoiled)?, x.mul(2)?])?;
    assert_refused(first.to_bytes(), ErrorKind::Index, &["index 9"]);
    assert_eq!(second.to_bytes()?, x.mul(2).to_bytes()?);
    Ok(())
}

#[test]
fn a_loop_of_layers_settles_with_and_without_eval() -> Result<()> {
    for ((gpu, planned), evaluates) in planners().into_iter().chain(planners()).zip([true, false, false, true]) {
        let w = stored(&gpu, &[256, 256])?;
        let turns = |x: Tensor, count: usize| {
            let last = (0..count).try_fold(x, |x, _| {
                let next = x.matmul(&w).tanh().add(&x).layer_norm(-1, 1e-5)?;
                if evaluates { next.eval() } else { Ok(next) }
            });
            last.eval()
        };
        let x = turns(stored(&gpu, &[64, 256])?, 3)?;
        let ([schedules, kernels], held) = (planned(), gpu.stats().bytes_allocated);
        _ = turns(x, 700)?;
        assert_eq!(planned()[1], kernels);
        assert!(!evaluates || (planned()[0], gpu.stats().bytes_allocated) == (schedules, held));
        assert!(gpu.stats().bytes_allocated <= held + (1 << 20), "{:?}", gpu.stats());
    }
    Ok(())
}

#[test]
fn decoding_compiles_at_most_twice_on_the_way() -> Result<()> {
    for ((gpu, planned), dtype) in
        planners().into_iter().chain(planners()).zip([DType::F32, DType::F16, DType::F16, DType::F32])
    {
        let (query, mut cache) =
            (stored(&gpu, &[4, 1, 64]).cast(dtype).eval()?, Tensor::zeros(&gpu, [4, 4100, 64], dtype).eval()?);
        let mut compiled_at = Vec::new();
        for len in (1..=600).chain(2040..=2060).chain(4090..=4096) {
            let before = planned()[1];
            cache = cache.slice_assign(s![.., len - 1..len], &query)?;
            let keys = cache.slice(s![.., ..len])?;
            let mixed = query.matmul(&keys.transpose(-1, -2)?).mul(0.125).softmax(-1).matmul(&keys)?;
            _ = mixed.eval()?;
            compiled_at.extend((len > 3 && planned()[1] > before).then_some(len));
        }
        assert!(compiled_at.len() <= 2, "{dtype} on {}: {compiled_at:?}", gpu.info());
    }
    Ok(())
}

#[test]
fn a_costly_node_runs_once_however_it_is_held() -> Result<()> {
    let gpu = fresh_gpu();
    let x = stored(&gpu, &[64, 64])?;
    let product = x.matmul(&x)?;
    let shifted = x.matmul(&x).add(1)?;
    assert_eq!(cost(&gpu, || Tensor::eval_all([product.tanh()?, shifted.tanh()?]))?[0], 2);
    assert_eq!(cost(&gpu, || product.eval())?[0], 0);
    assert_eq!(cost(&gpu, || shifted.eval())?, [1, 2 * 4 * 64 * 64]);
    Ok(())
}

#[test]
fn synchronize_finishes_the_reductions_that_are_held_and_no_others() -> Result<()> {
    let gpu = fresh_gpu();
    let x = stored(&gpu, &[64, 64])?;
    let (total, lazy) = (x.sum(0)?, x.exp()?);
    drop(x.cumsum(0)?);
    assert_eq!(gpu.stats().dispatches, 0);
    gpu.synchronize()?;
    assert_eq!(gpu.stats().dispatches, 1);
    assert_eq!([cost(&gpu, || total.eval())?[0], cost(&gpu, || lazy.eval())?[0]], [0, 1]);
    Ok(())
}

#[test]
fn results_that_are_kept_unread_do_not_keep_their_inputs() -> Result<()> {
    let (gpu, ones) = (fresh_gpu(), vec![1_u32; 1 << 20]);
    let totals =
        (0..40).map(|_| Tensor::from_slice(&gpu, &ones, [ones.len()]).sum(..).add(1)).collect::<Result<Vec<_>>>()?;
    assert!(gpu.stats().bytes_live <= 16 << 20, "{:?}", gpu.stats());
    assert_eq!(Tensor::stack(&totals, 0).to_vec::<u64>()?, [(1 << 20) + 1; 40]);

    let upload = || Tensor::from_slice(&gpu, &ones, [ones.len()]);
    let products = (0..20).map(|_| upload().matmul(&upload()?)).collect::<Result<Vec<_>>>()?;
    assert!(gpu.stats().bytes_live <= 24 << 20, "{:?}", gpu.stats());
    assert_eq!(Tensor::stack(&products, 0).to_vec::<u32>()?, [1 << 20; 20]);
    Ok(())
}

#[test]
fn eval_of_a_slice_stores_that_slice_and_no_more() -> Result<()> {
    let gpu = fresh_gpu();
    let (x, part) = (stored(&gpu, &[400, 300])?, s![90..10;-2, 7..50]);
    let slice = x.t().exp().slice(part)?;
    assert_eq!(cost(&gpu, || slice.eval())?, [1, 2 * 4 * 40 * 43]);
    assert_eq!(cost(&gpu, || Tensor::eval_all([slice.clone(), slice.t()?]))?, [0, 0]);

    let of_stored = x.t().exp().eval().slice(part)?;
    for view in [|x: &Tensor| x.t(), |x: &Tensor| x.flip(..).reshape([4, 10, 43]), |x: &Tensor| x.slice(s![3..])] {
        assert!(view(&slice).to_bytes()? == view(&of_stored).to_bytes()?);
    }
    for lazy in [slice, x.t().exp().slice(part)?] {
        assert!(lazy.sum(..).to_bytes()? == of_stored.sum(..).to_bytes()?);
        assert!(lazy.cumsum(1).to_bytes()? == of_stored.cumsum(1).to_bytes()?);
    }
    Ok(())
}

#[test]
fn matmul_as_keeps_the_wide_sums() -> Result<()> {
    let halves = Tensor::full(gpu(), [2, 3], 300, DType::F16)?;
    assert_eq!(halves.matmul_as(&halves.t()?, DType::F32).to_vec::<f32>()?, [270_000.0; 4]);
    let (signed, unsigned) = (Tensor::full(gpu(), [3], -128, DType::I8)?, Tensor::full(gpu(), [3], 255, DType::U8)?);
    assert_eq!(signed.matmul_as(&unsigned, DType::I64).to_scalar::<i64>()?, -97_920);
    assert_eq!(unsigned.matmul_as(&unsigned, DType::F32).to_scalar::<f32>()?, 195_075.0);
    let complex = halves.cast(DType::C64)?;
    assert_refused(complex.matmul_as(&halves.t()?, DType::F32), ErrorKind::DType, &["matmul_as: ", "c64"]);
    Ok(())
}

#[test]
fn an_index_is_checked_even_where_nothing_is_picked() -> Result<()> {
    let (hollow, index) = (Tensor::zeros(gpu(), [3, 0], DType::F32)?, |at: i32| Tensor::from_slice(gpu(), &[at], [1]));
    assert_eq!(hollow.take(&index(2)?, 0).add(1).sum(..).to_scalar::<f32>()?, 0.0);
    let (taken, words) = (hollow.take(&index(9)?, 0)?, ["take: ", "index 9", "[3, 0]"]);
    assert_refused(taken.to_bytes(), ErrorKind::Index, &words);
    assert_refused(taken.add(1).sum(..).to_bytes(), ErrorKind::Index, &words);
    assert_refused(hollow.take_along_axis(&index(9).unsqueeze(0)?, 0).to_bytes(), ErrorKind::Index, &["index 9"]);
    assert_refused(Tensor::zeros(gpu(), [0, 0], DType::F32).take(&index(0)?, 0), ErrorKind::Index, &["[0, 0]"]);
    Ok(())
}

#[test]
fn a_refused_reduction_names_the_shape_that_was_asked_for() -> Result<()> {
    let refused = Tensor::zeros(gpu(), [1 << 31, 0], DType::C128).sum(1);
    assert_refused(refused, ErrorKind::TooLarge, &["sum: ", "c128 [2147483648] "]);
    Ok(())
}

#[test]
fn the_memory_of_scheduling_grows_as_the_graph_does() -> Result<()> {
    let gpu = gpu_with(Testing { dry_run: true, ..Testing::default() });
    let x = stored(&gpu, &[4])?;
    let peak = |nodes: usize| {
        let chain = |_| (0..50).try_fold(x.clone(), |y, at| y.add(at));
        let (results, peak) = crate::support::heap::with_peak(|| {
            Tensor::eval_all((0..nodes / 50).map(chain).collect::<Result<Vec<_>>>()?)
        });
        results.map(|_| peak)
    };
    let [_, small, large] = [peak(100)?, peak(10_000)?, peak(100_000)?];
    assert!(large <= 12 * small, "{small} and {large} bytes");
    Ok(())
}
