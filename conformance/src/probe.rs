//! Elementwise checks, packed several to a kernel.
//!
//! Compiling a kernel takes far longer than running it, and much of that time does not depend on its size. So the
//! operands of several probes are laid end to end, one fused expression computes every probe, and `select` keeps for
//! each element the result of the probe that it belongs to.

use std::sync::Arc;

use fastrand::Rng;
use wgtensor::{DType, Result, Tensor};

use crate::case::{Accuracy, Case, Level, Outcome};
use crate::reference::dtypes::{computed, width};
use crate::reference::{Array, Element, Format, Want};
use crate::trial::Trial;

/// The most that the probes of one case may cost together.
pub const BUDGET: u32 = 16;

/// One elementwise function, on operands of fixed dtypes.
pub trait Probe: Send + Sync {
    /// One word.
    fn name(&self) -> String;

    fn output(&self) -> DType;

    /// Its share of a kernel, where a few instructions are 1.
    fn cost(&self) -> u32;

    /// Vectors of one length.
    fn operands(&self, rng: &mut Rng) -> Vec<Array>;

    fn call(&self, operands: &[Tensor]) -> Result<Tensor>;

    /// `flushes` says that the device's arithmetic may treat subnormals of the operands' type as zero.
    fn want(&self, operands: &[Element], flushes: bool) -> Want;

    /// Whether subnormal operands count even on such a device.
    fn keeps_subnormals(&self) -> bool {
        true
    }

    /// The promised error in ULP, for a probe that the report lists.
    fn bound(&self) -> Option<f64> {
        None
    }

    /// A demand on each result beyond its value.
    fn allows(&self, _result: Element) -> bool {
        true
    }
}

/// Cases named `family` and then their probes.
pub fn pack<P: Probe + 'static>(family: &str, level: Level, probes: impl IntoIterator<Item = P>) -> Vec<Case> {
    let mut groups: Vec<Vec<P>> = Vec::new();
    for probe in probes {
        let has_room = |group: &&mut Vec<P>| {
            group[0].output() == probe.output() && group.iter().map(P::cost).sum::<u32>() + probe.cost() <= BUDGET
        };
        match groups.iter_mut().find(has_room) {
            Some(group) => group.push(probe),
            None => groups.push(vec![probe]),
        }
    }
    let case = |group: Vec<P>| {
        let name = format!("{family} {}", group.iter().map(P::name).collect::<Vec<_>>().join(" "));
        let group: Vec<Arc<dyn Probe>> = group.into_iter().map(|probe| Arc::new(probe) as _).collect();
        Case::new(name, level, move |trial| run_together(trial, &group))
    };
    groups.into_iter().map(case).collect()
}

fn run_together(trial: &mut Trial, probes: &[Arc<dyn Probe>]) -> Result<()> {
    let operands: Vec<Vec<Array>> = probes.iter().map(|probe| probe.operands(&mut trial.rng)).collect();
    let owner = |(index, own): (usize, &Vec<Array>)| vec![index as u32; own[0].elements.len()];
    let owners: Vec<u32> = operands.iter().enumerate().flat_map(owner).collect();
    let selector = Tensor::from_slice(&trial.gpu, &owners, [owners.len()])?;

    let mut merged: Option<Tensor> = None;
    for (index, (probe, inputs)) in probes.iter().zip(upload_end_to_end(trial, &operands)?).enumerate() {
        let result = probe.call(&inputs)?;
        trial.expect_type(&probe.name(), &result, probe.output(), selector.shape());
        merged = Some(match merged {
            Some(earlier) => selector.eq(index as u32)?.select(result, earlier)?,
            None => result,
        });
    }
    let (probes, hardware_f64) = (probes.to_vec(), trial.gpu.info().hardware_f64);
    if let Some(merged) = merged.filter(|_| trial.outcome.failures.is_empty()) {
        trial.inspect(merged, move |mut got, outcome| {
            for (probe, operands) in probes.iter().zip(&operands) {
                let (own, rest) = got.split_at(operands[0].elements.len());
                verify(&**probe, operands, own, hardware_f64, outcome);
                got = rest;
            }
        });
    }
    Ok(())
}

/// The inputs of each probe. Operands of one position and width share a buffer, since a kernel can bind only a few.
fn upload_end_to_end(trial: &Trial, operands: &[Vec<Array>]) -> Result<Vec<Vec<Tensor>>> {
    let mut buffers: Vec<(usize, Tensor)> = Vec::new();
    let mut input = |position: usize, dtype: DType| {
        let fits = |at: usize, other: DType| at == position && width(other) == width(dtype);
        if let Some((_, buffer)) = buffers.iter().find(|(at, buffer)| fits(*at, buffer.dtype())) {
            return if buffer.dtype() == dtype { Ok(buffer.clone()) } else { buffer.bitcast(dtype) };
        }
        let elements = operands.iter().flat_map(|own| {
            let array = own.get(position).filter(|array| fits(position, array.dtype));
            (0..own[0].elements.len()).map(move |at| Element { dtype, bits: array.map_or(0, |a| a.elements[at].bits) })
        });
        let buffer = trial.upload(&Array::vector(dtype, elements))?;
        buffers.push((position, buffer.clone()));
        Ok(buffer)
    };
    operands.iter().map(|own| own.iter().enumerate().map(|(at, array)| input(at, array.dtype)).collect()).collect()
}

fn verify(probe: &dyn Probe, operands: &[Array], got: &[Element], hardware_f64: bool, outcome: &mut Outcome) {
    let dtype = operands[0].dtype;
    let flushes = !probe.keeps_subnormals() && (hardware_f64 || computed(dtype) == DType::F32);
    let row = |at: usize| operands.iter().map(|array| array.elements[at]).collect::<Vec<_>>();
    let error = |at: usize| {
        let admits = |row: &[Element]| probe.want(row, flushes).admits(got[at]).filter(|_| probe.allows(got[at]));
        let row = row(at);
        if flushes && row.iter().any(|&element| subnormal_parts(element).next().is_some()) {
            return with_subnormals_flushed(row).iter().filter_map(|row| admits(row)).reduce(f64::min);
        }
        admits(&row)
    };
    let explain = |at: usize| format!("want {} for {:?}", probe.want(&row(at), flushes), row(at));
    let earlier_failures = outcome.failures.len();
    let worst = outcome.compare(&probe.name(), got, error, explain);
    let has_failed = outcome.failures.len() > earlier_failures;
    outcome.accuracy.extend(probe.bound().map(|bound| Accuracy { op: probe.name(), dtype, bound, worst, has_failed }));
}

fn subnormal_parts(element: Element) -> impl Iterator<Item = usize> {
    let (parts, smallest_normal) = (element.parts(), Format::of(computed(element.dtype)).smallest_normal());
    (0..2).filter(move |&part| parts[part] != 0.0 && parts[part].abs() < smallest_normal)
}

/// The row with each subset of its subnormal parts made zero.
fn with_subnormals_flushed(row: Vec<Element>) -> Vec<Vec<Element>> {
    let mut variants = vec![row.clone()];
    for (at, element) in row.into_iter().enumerate() {
        for part in subnormal_parts(element) {
            for mut variant in variants.clone() {
                let mut parts = variant[at].parts();
                parts[part] = 0.0_f64.copysign(parts[part]);
                variant[at] = Element::from_parts(element.dtype, parts[0], parts[1]);
                variants.push(variant);
            }
        }
    }
    variants
}
