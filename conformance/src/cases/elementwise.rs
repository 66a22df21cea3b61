//! Every op and epilogue in every dtype.

use fastrand::Rng;
use wgtensor::DType::{self, Bool, C64, C128, F16, F32, F64, I32, I64};
use wgtensor::{Result, Tensor};

use super::{dtypes, is_narrow, level};
use crate::case::{Case, Level};
use crate::ops::{self, Op};
use crate::probe::{BUDGET, Probe, pack};
use crate::reference::dtypes::{Kind, computed, kind};
use crate::reference::{Array, Element, Want};
use crate::samples;
use crate::trial::Trial;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![Case::new("op refusals".into(), Level::Sample, refusals)];
    for dtype in dtypes() {
        for wanted in [Level::Sample, Level::Broad, Level::Full] {
            let probes = ops::all().iter().filter_map(|op| Some(OpProbe { op, dtype, output: op.output(dtype)? }));
            cases.extend(pack(&format!("op {dtype}"), wanted, probes.filter(|probe| probe.level() == wanted)));
        }
        cases.extend(pack(&format!("op {dtype}"), level(dtype == F32, false), [Select(dtype)]));
        if kind(dtype) == Kind::Float {
            let level = level(dtype == F32, [F64, F16, DType::F8E4M3Fnuz].contains(&dtype));
            cases.extend(pack(&format!("op {dtype}"), level, [NextAfter(dtype)]));
        }
    }
    cases
}

struct OpProbe {
    op: &'static Op,
    dtype: DType,
    output: DType,
}

impl OpProbe {
    fn is_composed(&self) -> bool {
        self.op.is_composed && kind(self.dtype) == Kind::Complex
    }

    fn level(&self) -> Level {
        if self.is_composed() {
            return level(false, self.dtype == C64);
        }
        let is_one_of = |names: &[&str]| names.contains(&self.op.name);
        let is_sample = match self.dtype {
            F32 | C64 => true,
            I32 | I64 => self.op.operand_dtype(self.dtype) == self.dtype,
            F64 => is_one_of(&["add", "sub", "mul", "div", "sqrt", "lt", "exp", "sin"]),
            C128 => is_one_of(&["mul"]),
            F16 => is_one_of(&["add", "mul", "div", "sqrt", "exp"]),
            dtype => is_narrow(dtype) && is_one_of(&["add", "mul"]),
        };
        level(is_sample, !is_narrow(self.dtype) && self.op.operand_dtype(self.dtype) == self.dtype)
    }
}

impl Probe for OpProbe {
    fn name(&self) -> String {
        self.op.name.to_owned()
    }

    fn output(&self) -> DType {
        self.output
    }

    fn cost(&self) -> u32 {
        let formula =
            if self.op.is_long || self.is_composed() { 4 } else { 1 + u32::from(self.op.bound(self.dtype) > 0.0) };
        let parts = if kind(self.dtype) == Kind::Complex { 2 } else { 1 };
        let is_f64_arithmetic = computed(self.dtype) == F64 && !self.keeps_subnormals();
        (formula * parts * if is_f64_arithmetic { 4 } else { 1 }).min(BUDGET)
    }

    fn operands(&self, rng: &mut Rng) -> Vec<Array> {
        samples::operands(rng, self.dtype, self.op.arity)
    }

    fn call(&self, operands: &[Tensor]) -> Result<Tensor> {
        self.op.call(operands)
    }

    fn want(&self, operands: &[Element], flushes: bool) -> Want {
        self.op.want(operands, flushes)
    }

    fn keeps_subnormals(&self) -> bool {
        self.op.keeps_subnormals(self.dtype)
    }

    fn bound(&self) -> Option<f64> {
        Some(self.op.bound(self.dtype))
    }

    fn allows(&self, result: Element) -> bool {
        let value = result.parts()[0];
        !self.op.gives_whole_numbers || value.is_nan() || value == value.floor()
    }
}

struct Select(DType);

impl Probe for Select {
    fn name(&self) -> String {
        "select".into()
    }

    fn output(&self) -> DType {
        self.0
    }

    fn cost(&self) -> u32 {
        1
    }

    fn operands(&self, rng: &mut Rng) -> Vec<Array> {
        [Bool, self.0, self.0].map(|dtype| samples::any_bits(rng, dtype, &[4099])).into()
    }

    fn call(&self, operands: &[Tensor]) -> Result<Tensor> {
        operands[0].select(&operands[1], &operands[2])
    }

    fn want(&self, operands: &[Element], _: bool) -> Want {
        Want::exactly(operands[if operands[0].int() == 1 { 1 } else { 2 }])
    }
}

struct NextAfter(DType);

impl Probe for NextAfter {
    fn name(&self) -> String {
        "nextafter".into()
    }

    fn output(&self) -> DType {
        self.0
    }

    fn cost(&self) -> u32 {
        1
    }

    fn operands(&self, rng: &mut Rng) -> Vec<Array> {
        samples::operands(rng, self.0, 2)
    }

    fn call(&self, operands: &[Tensor]) -> Result<Tensor> {
        operands[0].nextafter(&operands[1])
    }

    fn want(&self, operands: &[Element], _: bool) -> Want {
        let value = |element: &Element| element.parts()[0];
        let (start, target) = (value(&operands[0]), value(&operands[1]));
        if start.is_nan() || target.is_nan() || start == target {
            return Want::exactly(operands[usize::from(!start.is_nan())]);
        }
        // The nearest float on that side is among those whose bits are adjacent, and those around zero.
        let (bits, sign_bit) = (operands[0].bits, 1 << (8 * self.0.size_in_bytes() - 1));
        let candidates = [bits + 1, bits.saturating_sub(1), 0, 1, sign_bit + 1].map(|bits| bits % (2 * sign_bit));
        let ahead = |element: &Element| value(element) * if target > start { 1.0 } else { -1.0 };
        let beyond = candidates.map(|bits| Element { bits, ..operands[0] }).into_iter();
        let beyond = beyond.filter(|candidate| ahead(candidate) > ahead(&operands[0]));
        let nearest = beyond.reduce(|best, other| if ahead(&other) < ahead(&best) { other } else { best });
        Want::exactly(nearest.expect("the target lies on that side"))
    }

    fn keeps_subnormals(&self) -> bool {
        true
    }
}

fn refusals(trial: &mut Trial) -> Result<()> {
    for dtype in dtypes() {
        let x = trial.upload(&Array::from_floats(dtype, &[1.0, 0.0]))?;
        for op in ops::all().iter().filter(|op| op.output(dtype).is_none()) {
            trial.expect_refusal(op.call(&vec![x.clone(); op.arity]), &[&op.name, &dtype]);
        }
        if dtype != Bool {
            trial.expect_refusal(x.select(&x, &x), &[&"select", &dtype]);
        }
    }
    Ok(())
}
