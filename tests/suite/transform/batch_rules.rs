//! The batch rules where indices differ between examples, on the kernels of large inputs, and in what they cost.

use std::ops::Range;

use wgtensor::prelude::*;
use wgtensor::{CustomOp, Result, grad, jacfwd, jacrev, vmap};

use super::{Examples, choices_of_axes, wave};
use crate::engine::programs::counting_launches;
use crate::support::common::{fresh_gpu, gpu};

struct Case {
    text: &'static str,
    shapes: &'static [&'static [usize]],
    /// The inputs by which it is differentiated too.
    by: &'static [usize],
    body: fn(&[Tensor]) -> Result<Tensor>,
}

macro_rules! cases {
    ($($by:expr, |$($x:ident $shape:tt),+| $body:expr;)+) => {
        vec![$(Case {
            text: stringify!($body),
            shapes: &[$(&$shape),+],
            by: &$by,
            body: |inputs| {
                let [$($x),+] = inputs else { unreachable!() };
                $body
            },
        }),+]
    };
}

/// Ints below `len`, some of which repeat.
fn below(x: &Tensor, len: i32) -> Result<Tensor> {
    x.abs().mul(f64::from(len) - 0.01).cast(DType::I32)
}

fn regular(x: &Tensor) -> Result<Tensor> {
    x.add(Tensor::eye(x.device(), x.shape()[0], DType::F32).mul(x.shape()[0]))
}

fn cases() -> Vec<Case> {
    cases!(
        [0], |x [3, 4, 2], at [5]| x.take(below(at, 4), 1);
        [0], |x [3, 4], at [3, 2]| x.take_along_axis(below(at, 4), 1);
        [1], |x [3, 4, 2], v [3, 5, 2], at [5]| x.index_add(below(at, 4), v, 1);
        [0, 1], |x [4], v [6], at [6]| x.scatter(&[below(at, 4)], v);
        [], |x [4], at []| x.scatter_max(&[below(at, 4)], 0.5);
        [2], |x [5], at [4], y [4]| x.interp(at.sort(0, false), y);
        [], |x [7], set [3]| below(x, 5).isin(below(set, 5));
        [], |x [50], edges [4]| Ok(x.histogram(edges.sort(0, false)?, None)?.0);
        [], |x [5000]| x.argsort(0, false);
        [], |x [2, 7]| x.argmax(1).add(x.gt(0).count_nonzero(..));
        [], |x [2, 67]| x.fft(1);
        [0, 1], |w [6, 5], x [5]| w.matmul(x);
        [0], |a [3, 3], b [3]| regular(a).solve(b);
        [], |a [70, 70], b [70]| regular(a).solve(b);
        [], |a [70, 66], b [70]| Ok(a.add(Tensor::eye(a.device(), 70, DType::F32).narrow(1, 0, 66).mul(30)).lstsq(b)?.solution);
        [], |x [2, 32], w [3, 32]| x.linear(&Quantized::new(w, QuantizedFormat::Q8_0)?);
        [1], |x [1, 2, 5], w [3, 2, 2]| x.conv1d(w, None, Conv::default());
        [1], |q [2, 3, 4], k [1, 5, 4]| q.scaled_dot_product_attention(k, k, Attention::default());
        [], |a [3], b []| CustomOp::new("f", "fn f(a: f32, b: f32) -> f32 { return a * a - b; }")?.apply((a, b));
    )
}

fn examples(gpu: &Device, case: &Case, seeds: Range<usize>, axes: Vec<Option<usize>>) -> Result<Examples> {
    let example = |seed: usize| (0..).zip(case.shapes).map(|(at, shape)| wave(gpu, shape, 3 * seed + at)).collect();
    Examples::new(seeds.map(example).collect::<Result<_>>()?, axes)
}

#[test]
fn any_operand_may_be_mapped_or_shared() -> Result<()> {
    for case in cases() {
        for axes in choices_of_axes(case.shapes.len()) {
            let examples = examples(gpu(), &case, 0..3, axes.clone())?;
            assert!(examples.maps_as_a_loop(&case.body)?, "{} over {axes:?}", case.text);
            for &at in case.by {
                assert!(examples.gradients_are_a_loops(&case.body, at)?, "{} over {axes:?}, by {at}", case.text);
            }
        }
    }
    Ok(())
}

/// A rule then meets the routine that it made itself.
#[test]
fn a_mapped_function_may_be_mapped_again() -> Result<()> {
    for case in cases().into_iter().filter(|case| case.shapes.iter().all(|shape| shape.iter().all(|&size| size < 60))) {
        let choices = choices_of_axes(case.shapes.len());
        for (inner, outer) in choices.iter().zip(choices.iter().cycle().skip(1)) {
            let batch = |seed: usize| Ok(examples(gpu(), &case, 3 * seed..3 * seed + 3, inner.clone())?.batch);
            let examples = Examples::new((0..2).map(batch).collect::<Result<_>>()?, outer.clone())?;
            let mapped = |inputs: &[Tensor]| vmap(case.body, inputs, inner.clone(), 0);
            assert!(examples.maps_as_a_loop(&mapped)?, "{} over {inner:?} and {outer:?}", case.text);
        }
    }
    Ok(())
}

#[test]
fn examples_may_lie_along_any_axis_and_there_may_be_none() -> Result<()> {
    let f = |x: &[Tensor]| x[0].reshape(-1).slice(s![1..;2]).cumsum(0).add(x[0].t().flip(0).slice(s![0]).sum(..));
    let each = (0..3).map(|seed| Ok(vec![wave(gpu(), &[2, 4], seed)?])).collect::<Result<Vec<_>>>()?;
    for axis in 0..3 {
        assert!(Examples::new(each.clone(), vec![Some(axis)])?.maps_as_a_loop(&f)?);
    }
    assert_eq!(vmap(f, &[wave(gpu(), &[2, 0, 4], 0)], -2, -1).shape()?, [4, 0]);
    assert_eq!(vmap(|x| x[0].sum(..), &[wave(gpu(), &[2, 0], 0)], 0, 0).to_vec::<f32>()?, [0.0; 2]);
    Ok(())
}

#[test]
fn dispatches_do_not_grow_with_the_batch() -> Result<()> {
    let (gpu, launches) = counting_launches(true);
    for case in cases() {
        for axes in choices_of_axes(case.shapes.len()) {
            let mut counts = Vec::new();
            for size in [4, 64] {
                let shape = |at: usize| [axes[at].map(|_| size).as_slice(), case.shapes[at]].concat();
                let batch = Vec::from_iter((0..axes.len()).map(|at| wave(&gpu, &shape(at), at)));
                launches();
                drop(vmap(case.body, &batch, axes.clone(), 0).eval()?);
                counts.push(launches());
            }
            assert!(counts[0] > 0 && counts[1] <= counts[0], "{} over {axes:?}: {counts:?}", case.text);
        }
    }
    Ok(())
}

#[test]
fn gradients_for_each_example_and_jacobians_are_one_pass() -> Result<()> {
    let gpu = fresh_gpu();
    let (rows, w) = (wave(&gpu, &[32, 5], 0)?, wave(&gpu, &[5], 1)?);
    let dispatches = |results: Result<Vec<Tensor>>| {
        let before = gpu.stats().dispatches;
        Tensor::eval_all(results?).map(|_| gpu.stats().dispatches - before)
    };
    let slope = |x: &[Tensor]| grad(|w| x[0].matmul(&w[0]).tanh(), &[&w]);
    assert!(dispatches(vmap(slope, &[&rows], 0, 0))? <= 3);
    assert!(dispatches(jacrev(|w| rows.matmul(&w[0]).tanh(), &[&w]))? <= 3);
    assert!(dispatches(jacfwd(|w| rows.matmul(&w[0]).tanh(), &[&w]))? <= 4);
    Ok(())
}

#[test]
fn a_mapped_loop_of_assignments_stays_in_place() -> Result<()> {
    let (gpu, rows) = (fresh_gpu(), 100);
    let run = |x: &[Tensor]| {
        let next = |all: Tensor, row: usize| all.slice_assign(s![row + 1], all.slice(s![row]).add(&x[0]));
        (0..rows).try_fold(Tensor::zeros(&gpu, [rows + 1, 64], DType::F32)?, next).slice(s![-1, 0])
    };
    assert_eq!(vmap(run, &[Tensor::ones(&gpu, [4, 64], DType::F32)], 0, 0).to_vec::<f32>()?, [rows as f32; 4]);
    assert!(gpu.stats().bytes_moved <= 10 * 1024 * rows as u64, "{:?}", gpu.stats());
    Ok(())
}
