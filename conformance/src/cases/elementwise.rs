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
    }
    cases
}

struct OpProbe {
    op: &'static Op,
    dtype: DType,
    output: DType,
}

impl OpProbe {
    fn level(&self) -> Level {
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
        let formula = if self.op.is_long { 4 } else { 1 + u32::from(self.op.bound(self.dtype) > 0.0) };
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
