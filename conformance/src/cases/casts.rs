//! `cast`, `saturating_cast` and `bitcast` between every pair of dtypes.

use fastrand::Rng;
use wgtensor::DType::{self, BF16, Bool, F8E4M3, F16, F32, F64, I32, U8, U64};
use wgtensor::{Result, Tensor};

use super::{dtypes, level};
use crate::case::{Case, Level};
use crate::probe::{Probe, pack};
use crate::reference::dtypes::{Kind, kind, width};
use crate::reference::{Array, Element, Want};
use crate::samples;
use crate::trial::Trial;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![Case::new("cast refusals".into(), Level::Sample, refusals)];
    for how in [How::Plain, How::Saturating, How::Bits] {
        for target in dtypes() {
            let is_sample = match how {
                How::Plain => matches!(target, I32 | U64 | F8E4M3 | F16 | BF16 | F32 | F64),
                How::Saturating => matches!(target, U8 | F16),
                How::Bits => target == F32,
            };
            let casts = dtypes().map(|source| Cast { how, source, target }).filter(Cast::is_allowed);
            cases.extend(pack(&format!("{} to {target} from", how.name()), level(is_sample, how != How::Bits), casts));
        }
    }
    let quantise =
        |target| Case::new(format!("cast by conv_scale_add to {target}"), Level::Full, move |t| quantise(t, target));
    cases.extend(dtypes().filter(|&target| matches!(kind(target), Kind::Int | Kind::Float)).map(quantise));
    cases
}

#[derive(Clone, Copy, PartialEq)]
enum How {
    Plain,
    Saturating,
    Bits,
}

impl How {
    fn name(self) -> &'static str {
        ["cast", "saturating_cast", "bitcast"][self as usize]
    }
}

struct Cast {
    how: How,
    source: DType,
    target: DType,
}

impl Cast {
    fn is_allowed(&self) -> bool {
        let (source, target) = (kind(self.source), kind(self.target));
        match self.how {
            How::Plain => source != Kind::Complex || matches!(target, Kind::Bool | Kind::Complex),
            How::Saturating => source != Kind::Complex && target != Kind::Complex,
            How::Bits => self.source != Bool && width(self.source) == width(self.target),
        }
    }
}

impl Probe for Cast {
    fn name(&self) -> String {
        self.source.to_string()
    }

    fn output(&self) -> DType {
        self.target
    }

    fn cost(&self) -> u32 {
        1
    }

    fn operands(&self, rng: &mut Rng) -> Vec<Array> {
        let mut values = samples::operands(rng, self.source, 1).remove(0).elements;
        if width(self.source) > 16 && kind(self.source) != Kind::Complex && kind(self.target) >= Kind::Float {
            values.extend(samples::beside_ties(rng, self.source, self.target));
        }
        if kind(self.source) == Kind::Float && kind(self.target) == Kind::Int {
            let ends = [1, 0].map(|less| libm::scalbn(1.0, width(self.target) as i32 - less));
            let ends = ends.into_iter().flat_map(|end| [end, -end]).map(|end| Element::from_float(self.source, end));
            values.extend(ends.flat_map(samples::with_neighbours));
        }
        vec![Array::vector(self.source, values)]
    }

    fn call(&self, operands: &[Tensor]) -> Result<Tensor> {
        match self.how {
            How::Plain => operands[0].cast(self.target),
            How::Saturating => operands[0].saturating_cast(self.target),
            How::Bits => operands[0].bitcast(self.target),
        }
    }

    fn want(&self, operands: &[Element], _: bool) -> Want {
        match self.how {
            How::Plain => Want::exactly(operands[0].cast(self.target)),
            How::Saturating => Want::exactly(operands[0].saturating_cast(self.target)),
            How::Bits => Want::Bits(Element::from_bits(self.target, operands[0].bits)),
        }
    }
}

fn refusals(trial: &mut Trial) -> Result<()> {
    for source in dtypes() {
        let x = [trial.upload(&Array::from_floats(source, &[1.0]))?];
        for how in [How::Plain, How::Saturating, How::Bits] {
            for cast in dtypes().map(|target| Cast { how, source, target }).filter(|cast| !cast.is_allowed()) {
                match how {
                    How::Plain => trial.expect_refusal(cast.call(&x), &[&"cast", &"real", &"abs"]),
                    _ => trial.expect_refusal(cast.call(&x), &[&how.name()]),
                }
            }
        }
    }
    Ok(())
}

/// The scales are powers of two, so the only rounding is that to `target`.
fn quantise(trial: &mut Trial, target: DType) -> Result<()> {
    let sums: Vec<i32> = (0..2001).map(|_| trial.rng.i32(-1 << 22..1 << 22) >> trial.rng.u32(..22)).collect();
    let c = Tensor::from_slice(&trial.gpu, &sums, [sums.len()])?;
    let want =
        sums.iter().map(|&sum| Element::from_float(F32, (f64::from(sum) / 8.0 + 3.0) / 2.0).saturating_cast(target));
    trial.expect_values("conv_scale_add", c.conv_scale_add(3.0, 0.5, 0.25, 0.5, target)?, Array::vector(target, want));
    Ok(())
}
