//! Scans, softmax and the norms.

use wgtensor::DType::{self, F16, F32, F64, I32, U8};
use wgtensor::{Result, Tensor, s};

use super::reductions::{EXTENTS, Extent, ONE_AXIS, extents_for};
use super::{dtypes, level};
use crate::case::{Case, Level};
use crate::ops::folds::{SWEEPS, Sweep};
use crate::reference::dtypes::is_whole;
use crate::reference::{Array, Element, Real, Want};
use crate::samples;
use crate::trial::Trial;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![
        Case::new("rows refusals".into(), Level::Sample, refusals),
        Case::new("rows softmax log_softmax f32 infinite and large".into(), Level::Broad, infinite_and_large),
        Case::new("rows softmax f32 many long rows".into(), Level::Broad, many_long_rows),
        Case::new("rows softmax f16 rows of 5001".into(), Level::Broad, |trial| softmax_of(trial, F16, &[2, 5001])),
        Case::new("rows softmax f32 many tiny rows".into(), Level::Broad, |trial| softmax_of(trial, F32, &[4099, 3])),
        Case::new("rows gradient layer_norm".into(), Level::Sample, |trial| norm_gradient(trial, true, [5, 203])),
        Case::new("rows gradient rms_norm".into(), Level::Broad, |trial| norm_gradient(trial, false, [5, 203])),
        Case::new("rows gradient long".into(), Level::Broad, |trial| norm_gradient(trial, true, [2, 70_001])),
    ];
    for sweep in &SWEEPS {
        // Bools and ints become f32 by a cast that is checked elsewhere, so two of them stand for the rest.
        let is_new =
            |&dtype: &DType| !is_whole(dtype) || (sweep.output)(dtype) != Some(F32) || matches!(dtype, U8 | I32);
        for dtype in dtypes().filter(|&dtype| (sweep.output)(dtype).is_some()).filter(is_new) {
            let is_thorough = matches!((sweep.name, dtype), ("cumsum" | "softmax", F16 | F32) | ("layer_norm", F32));
            for (extent, is_own) in extents_for(sweep.name, dtype, &EXTENTS[..ONE_AXIS], is_thorough) {
                let is_sample = dtype == F32 && (is_own || matches!(extent.name, "rows" | "long rows"));
                let name = format!("rows {} {dtype} {}", sweep.name, extent.name);
                let build = move |trial: &mut Trial| {
                    let draw = match sweep.name {
                        "cumprod" => samples::factors,
                        "cumsum" => samples::terms,
                        _ => samples::everyday,
                    };
                    let array = draw(&mut trial.rng, dtype, extent.shape);
                    along(trial, sweep, array, extent)
                };
                let is_broad = matches!(dtype, F32 | F64)
                    || (sweep.name == "cumsum" && matches!(dtype, DType::C64 | DType::C128) && is_own);
                cases.push(Case::new(name, level(is_sample, is_broad), build));
            }
        }
    }
    cases
}

fn along(trial: &mut Trial, sweep: &'static Sweep, array: Array, extent: Extent) -> Result<()> {
    let (axis, dtype) = (extent.axes[0], (sweep.output)(array.dtype).unwrap_or(array.dtype));
    let result = (sweep.call)(&extent.layout.upload(trial, &array)?, axis)?;
    trial.expect(sweep.name, result, (dtype, extent.shape), move || {
        let lanes: Vec<_> = array.lanes(&[axis]).iter().map(|lane| (sweep.wants)(lane, dtype)).collect();
        let (len, inner) = (extent.shape[axis], extent.shape[axis + 1..].iter().product::<usize>());
        (0..array.elements.len()).map(|at| lanes[at / (len * inner) * inner + at % inner][at / inner % len]).collect()
    });
    Ok(())
}

/// Rows past the range of `exp` on each side, a masked one, one that is all masked, and one with an infinity.
fn infinite_and_large(trial: &mut Trial) -> Result<()> {
    let extent = EXTENTS[1];
    let array = Array::from_fn(F32, extent.shape, |index| {
        let offset = match index {
            [0, _] => 500.0,
            [1, _] => -500.0,
            [2, 0..300] | [3, _] => f64::NEG_INFINITY,
            [4, 77] => f64::INFINITY,
            _ => 0.0,
        };
        Element::from_float(F32, offset + 8.0 * trial.rng.f64())
    });
    let mut softmaxes = SWEEPS.iter().filter(|sweep| sweep.name.ends_with("softmax"));
    softmaxes.try_for_each(|sweep| along(trial, sweep, array.clone(), extent))
}

fn softmax_of(trial: &mut Trial, dtype: DType, shape: &'static [usize]) -> Result<()> {
    let array = samples::everyday(&mut trial.rng, dtype, shape);
    let mut softmax = SWEEPS.iter().filter(|sweep| sweep.name == "softmax");
    softmax.try_for_each(|sweep| along(trial, sweep, array.clone(), Extent { shape, ..EXTENTS[0] }))
}

/// Enough of them that a software adapter gives each to one thread. They are all alike, which spares the reference.
fn many_long_rows(trial: &mut Trial) -> Result<()> {
    let (rows, cols) = (512, 4100);
    let row = samples::everyday(&mut trial.rng, F32, &[cols]);
    let last = trial.upload(&row)?.broadcast_to([rows, cols])?.softmax(1)?.slice(s![-1])?;
    let softmax = SWEEPS.iter().filter(|sweep| sweep.name == "softmax");
    trial.expect("softmax", last, (F32, &[cols]), move || {
        softmax.flat_map(|sweep| (sweep.wants)(&row.elements, F32)).collect()
    });
    Ok(())
}

fn norm_gradient(trial: &mut Trial, is_centred: bool, shape: [usize; 2]) -> Result<()> {
    const EPS: f64 = 0.125;
    let arrays =
        [3.0, 0.0].map(|offset| Array::from_fn(F32, &shape, |_| Element::from_float(F32, offset + trial.rng.f64())));
    let norm = |x: &[Tensor]| if is_centred { x[0].layer_norm(1, EPS) } else { x[0].rms_norm(1, EPS) };
    let gradient = wgtensor::vjp(norm, &[trial.upload(&arrays[0])?])?.1.apply(trial.upload(&arrays[1])?)?.remove(0);
    trial.expect("gradient", gradient, (F32, &shape), move || {
        let mean = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / shape[1] as f64;
        let centred = |row: &[Element]| {
            let row = Vec::from_iter(row.iter().map(|element| element.parts()[0]));
            let centre = if is_centred { row.iter().sum::<f64>() / shape[1] as f64 } else { 0.0 };
            Vec::from_iter(row.iter().map(|value| value - centre))
        };
        let [xs, gs] = arrays.each_ref().map(|array| array.elements.chunks(shape[1]).map(centred));
        let wants = xs.zip(gs).flat_map(|(x, g)| {
            let (spread, along) = (mean(&x, &x) + EPS, mean(&x, &g));
            let slope = move |(x, g): (f64, f64)| (g - x * along / spread) / spread.sqrt();
            x.into_iter().zip(g).map(move |pair| Want::within(16.0, Real::Double(slope(pair)), spread.sqrt().recip()))
        });
        wants.collect()
    });
    Ok(())
}

fn refusals(trial: &mut Trial) -> Result<()> {
    for sweep in &SWEEPS {
        for dtype in dtypes().filter(|&dtype| (sweep.output)(dtype).is_none()) {
            trial.expect_refusal((sweep.call)(&Tensor::ones(&trial.gpu, [2], dtype)?, 0), &[&sweep.name, &dtype]);
        }
        trial.expect_refusal((sweep.call)(&Tensor::ones(&trial.gpu, [2], F32)?, 7), &[&sweep.name, &7]);
    }
    Ok(())
}
