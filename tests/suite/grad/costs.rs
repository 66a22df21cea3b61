//! What gradients cost, in counts that do not depend on the machine.

use wgtensor::prelude::*;
use wgtensor::{Result, Testing, grad, value_and_grad, vjp};

use crate::engine::programs::counting_launches;
use crate::support::common::{fresh_gpu, gpu_with};

fn wave(gpu: &Device, shape: &[usize]) -> Result<Tensor> {
    Tensor::arange(gpu, 0..shape.iter().product::<usize>(), DType::F32).sin().mul(0.1).reshape(shape).eval()
}

#[test]
fn a_loop_of_assignments_costs_what_it_writes() -> Result<()> {
    let (gpu, rows) = (fresh_gpu(), 300);
    let filled = |x: &[Tensor]| {
        let empty = Tensor::zeros(&gpu, [rows, 256], DType::F32)?;
        (0..rows).try_fold(empty, |all, row| all.slice_assign(s![row], &x[0])).square().sum(..)
    };
    let slopes = grad(filled, &[Tensor::ones(&gpu, [256], DType::F32)?])?;
    assert_eq!(slopes[0].to_vec::<f32>()?, [600.0; 256]);
    assert!(gpu.stats().bytes_moved <= 30 * 1024 * rows as u64, "{:?}", gpu.stats());
    Ok(())
}

#[test]
fn a_recurrence_within_a_tensor_saves_only_the_rows_that_it_reads() -> Result<()> {
    let (gpu, rows) = (fresh_gpu(), 150);
    let last = |x: &[Tensor]| {
        let first = Tensor::ones(&gpu, [rows + 1, 256], DType::F32)?;
        let next = |all: Tensor, row: usize| all.slice_assign(s![row + 1], all.slice(s![row]).mul(&x[0]));
        (0..rows).try_fold(first, next).slice(s![-1]).sum(..)
    };
    let slopes = grad(last, &[Tensor::ones(&gpu, [256], DType::F32)?])?;
    assert_eq!(slopes[0].to_vec::<f32>()?, [rows as f32; 256]);
    assert!(gpu.stats().bytes_moved <= 40 * 1024 * rows as u64, "{:?}", gpu.stats());
    Ok(())
}

#[test]
fn a_loop_of_lookups_costs_what_it_reads() -> Result<()> {
    const TURNS: usize = 60;
    type Lookup = fn(&Tensor, &Tensor) -> Result<Tensor>;
    let lookups: [Lookup; 9] = [
        |x, id| x.take(id, 0),
        |x, id| x.take(id, 1),
        |x, id| x.t().take(id, 0),
        |x, id| x.slice(s![3.., ..;-1]).take(id, 0),
        |x, id| x.gather(&[id, id]),
        |x, id| x.t().flip(1).gather(&[id, &id.add(1)?]),
        |x, id| x.take_along_axis(&id.broadcast_to([1, 300])?.contiguous()?, 0),
        |x, id| x.reshape(-1).take(id, 0),
        |x, id| x.take(id, 0).add(x.slice(s![7])).add(x.slice(s![.., 9])),
    ];
    let gpu = fresh_gpu();
    let table = Tensor::ones(&gpu, [300, 300], DType::F32).eval()?;
    let places = Tensor::arange(&gpu, 0..table.len(), DType::I32).reshape([300, 300])?;
    let ids = Tensor::arange(&gpu, 0..TURNS, DType::I32).mul(37).remainder(50).eval().unstack(0)?;
    for (number, lookup) in lookups.iter().enumerate() {
        let before = gpu.stats().bytes_moved;
        let loss = |x: &[Tensor]| {
            ids.iter().try_fold(x[0].sum(..)?, |total, id| total.add(lookup(&x[0], id).sum(..))).add(x[0].sum(..))
        };
        let slopes = grad(loss, &[&table])?[0].to_vec::<f32>()?;
        let moved = gpu.stats().bytes_moved - before;
        assert!(moved <= 25 * 4 * table.len() as u64, "lookup {number}: {moved} bytes");

        let mut want = vec![2.0; table.len()];
        for id in &ids {
            let read = match number {
                8 => vec![places.take(id, 0)?, places.slice(s![7])?, places.slice(s![.., 9])?],
                _ => vec![lookup(&places, id)?],
            };
            for part in read {
                part.to_vec::<i32>()?.into_iter().for_each(|place| want[place as usize] += 1.0);
            }
        }
        assert!(slopes == want, "lookup {number}");
    }
    Ok(())
}

#[test]
fn windows_that_overlap_cost_what_they_read() -> Result<()> {
    let gpu = fresh_gpu();
    let x = Tensor::ones(&gpu, [10_000], DType::F32).eval()?;
    let slopes = grad(|x| x[0].sliding_window(3, 0).sum(..), &[x])?[0].to_vec::<f32>()?;
    assert_eq!(slopes[..4], [1.0, 2.0, 3.0, 3.0]);
    assert!(gpu.stats().bytes_moved <= 20 * 4 * 10_000, "{:?}", gpu.stats());
    Ok(())
}

/// A transformer's layer with heads of 16, from its input, and a weight and a bias for each of two norms and four products.
fn layer(inputs: &[Tensor]) -> Result<Tensor> {
    let (x, [rows, _]) = (&inputs[0], inputs[0].dims()?);
    let norm = |x: &Tensor, at: usize| x.layer_norm(-1, 1e-5).mul(&inputs[at]).add(&inputs[at + 1]);
    let dense = |x: Result<Tensor>, at: usize| x.linear(&inputs[at]).add(&inputs[at + 1]);
    let heads = dense(norm(x, 1), 5).reshape((rows, 3, -1, 16)).permute([1, 2, 0, 3]).unstack(0)?;
    let mixed = heads[0].scaled_dot_product_attention(&heads[1], &heads[2], Attention::default().causal(true));
    let x = dense(mixed.transpose(0, 1).flatten(1, 2), 7).add(x)?;
    dense(dense(norm(&x, 3), 9).gelu(), 11).add(x).square().mean(..)
}

fn layer_inputs(gpu: &Device, rows: usize, width: usize) -> Result<Vec<Tensor>> {
    let products = [[3, 1], [1, 1], [4, 1], [1, 4]].map(|times| times.map(|times| times * width));
    let products = products.into_iter().flat_map(|shape| [shape.to_vec(), vec![shape[0]]]);
    let shapes = [vec![rows, width]].into_iter().chain(vec![vec![width]; 4]).chain(products);
    shapes.map(|shape| wave(gpu, &shape)).collect()
}

#[test]
fn a_layer_and_its_gradient_take_at_most_three_and_a_half_times_its_dispatches() -> Result<()> {
    for (gpu_tuning, rows, width) in [(false, 512, 128), (true, 512, 128), (true, 4096, 1024)] {
        let (gpu, launches) = counting_launches(gpu_tuning);
        let inputs = layer_inputs(&gpu, rows, width)?;
        launches();
        _ = layer(&inputs).eval()?;
        let forward = launches();
        let (loss, slopes) = value_and_grad(layer, &inputs)?;
        Tensor::eval_all([slopes, vec![loss]].concat())?;
        let both = launches();
        assert!(2 * both <= 7 * forward, "{both} dispatches against {forward} for {rows} rows on {}", gpu.info());
    }
    Ok(())
}

#[test]
fn parts_of_a_gradient_that_share_words_are_written_in_one_dispatch() -> Result<()> {
    for gpu_tuning in [false, true] {
        let gpu = gpu_with(Testing { gpu_tuning: Some(gpu_tuning), ..Default::default() });
        for (shape, axis) in [([5, 21], 1), ([3, 11], 0)] {
            let x = Tensor::arange(&gpu, 0..shape[0] * shape[1], DType::F16).reshape(shape).eval()?;
            let parts = x.chunk(3, axis)?;
            let (_, pullback) = vjp(|x| x[0].chunk(3, axis), &[&x])?;
            let before = gpu.stats().dispatches;
            assert_eq!(pullback.apply(parts)?[0].to_bytes()?, x.to_bytes()?);
            assert_eq!(gpu.stats().dispatches - before, 1);
        }
    }
    Ok(())
}

#[test]
fn a_training_loop_learns_and_is_steady() -> Result<()> {
    let gpu = fresh_gpu();
    let mut inputs = layer_inputs(&gpu, 96, 64)?;
    let mut history = Vec::new();
    for _ in 0..6 {
        let (loss, slopes) = value_and_grad(layer, &inputs)?;
        let stepped = inputs.into_iter().zip(slopes).map(|(input, slope)| input - slope * 0.001);
        inputs = Tensor::eval_all(stepped.collect::<Result<Vec<_>>>()?)?;
        let (loss, stats) = (loss.to_scalar::<f32>()?, gpu.stats());
        history.push((loss, (stats.bytes_allocated, stats.bytes_live, stats.pipelines)));
    }
    assert!(history.is_sorted_by(|a, b| a.0 > b.0), "{history:?}");
    assert!(history[3..].iter().all(|(_, held)| *held == history[2].1), "{history:?}");
    Ok(())
}

#[test]
fn saved_values_are_freed_on_the_way_back() -> Result<()> {
    const LAYERS: u64 = 12;
    let gpu = fresh_gpu();
    let (x, weights) = (wave(&gpu, &[1024, 32])?, wave(&gpu, &[32, 32])?);
    let (each, before) = (4 * x.len() as u64, gpu.stats());
    let slopes = grad(|w| (0..LAYERS).try_fold(x.clone(), |x, _| x.matmul(&w[0]).relu()).sum(..), &[&weights])?;
    let slopes = Tensor::eval_all(slopes)?;
    let after = gpu.stats();
    assert!(after.bytes_allocated - before.bytes_allocated <= (LAYERS + 5) * each, "{before:?} {after:?}");
    assert_eq!(after.bytes_live - before.bytes_live, 4 * slopes[0].len() as u64);
    Ok(())
}

#[test]
fn the_memory_for_attention_grows_with_the_length() -> Result<()> {
    for (dtype, learned) in [(DType::F32, 1), (DType::F64, 1), (DType::F32, 2)] {
        let held = |rows: usize| {
            let gpu = gpu_with(Testing { dry_run: true, ..Default::default() });
            let q = wave(&gpu, &[rows, 16]).cast(dtype).eval()?;
            let options = |x: &[Tensor]| x[1..].iter().fold(Attention::default(), Attention::mask);
            let attended = |x: &[Tensor]| x[0].scaled_dot_product_attention(&x[0], &x[0], options(x)).sum(..);
            Tensor::eval_all(grad(attended, &[q, wave(&gpu, &[rows])?][..learned])?)?;
            Result::<_>::Ok(gpu.stats().bytes_allocated)
        };
        let (short, long) = (held(1024)?, held(4096)?);
        assert!(long <= 5 * short, "{dtype}: {long} bytes against {short}");
    }
    Ok(())
}

#[test]
fn the_gradients_of_rolls_rotations_and_constant_pads_fuse() -> Result<()> {
    let (gpu, launches) = counting_launches(true);
    let (x, positions) = (wave(&gpu, &[6, 8])?, Tensor::arange(&gpu, 0..6, DType::I32)?);
    let moved = |x: &Tensor| x.pad([(0, 0), (1, 3)], 0).roll([1, -2], [0, 1]).rope(&positions, Rope::default());
    let (seed, (_, pullback)) = (wave(&gpu, &[6, 12])?, vjp(|x| Ok([moved(&x[0])?]), &[x])?);
    launches();
    _ = pullback.apply([seed])?[0].contiguous().eval()?;
    assert_eq!(launches(), 1);
    Ok(())
}

#[test]
fn the_gradient_of_cross_entropy_passes_over_the_logits_once() -> Result<()> {
    let gpu = fresh_gpu();
    let (logits, classes) = (wave(&gpu, &[64, 1000])?, Tensor::arange(&gpu, -1..63, DType::I32).eval()?);
    // The first sample is ignored, so its NaNs do not count.
    let logits = logits.slice_assign(s![0], f32::NAN).eval()?;
    let options = CrossEntropy::default().ignore_index(-1).reduction(Reduction::Sum);
    let before = gpu.stats().bytes_moved;
    let slopes = grad(|x| x[0].cross_entropy(&classes, options), &[&logits])?[0].eval()?;
    assert!(gpu.stats().bytes_moved - before < 9 * logits.len() as u64);

    let logs = logits.log_softmax(-1).slice(s![1..])?;
    let wanted = Tensor::shifted_eye(&gpu, 63, 1000, 0, DType::Bool).select(logs.expm1(), logs.exp());
    assert!(slopes.eq(wanted.pad([(1, 0), (0, 0)], 0)).all(..).to_scalar::<bool>()?);
    Ok(())
}
