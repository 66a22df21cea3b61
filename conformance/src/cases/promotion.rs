//! The dtype that mixed operands meet in.

use fastrand::Rng;
use wgtensor::DType::{self, *};
use wgtensor::{Operand, Result, Tensor};

use super::{dtypes, level};
use crate::case::{Case, Level};
use crate::ops;
use crate::probe::{Probe, pack};
use crate::reference::dtypes::{Kind, kind, promoted};
use crate::reference::{Array, Element, Want};
use crate::samples;
use crate::trial::Trial;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![
        Case::new("promotion dtypes".into(), Level::Sample, result_dtypes),
        Case::new("promotion scalars".into(), Level::Broad, scalar_values),
    ];
    for output in dtypes() {
        let pairs = dtypes().enumerate().flat_map(|(at, a)| dtypes().skip(at + 1).map(move |b| (a, b)));
        let sums = pairs.filter(|&(a, b)| promoted(a, b) == Some(output)).map(|(a, b)| MixedSum { a, b, output });
        cases.extend(pack(&format!("promotion to {output} of"), level(output == I16, false), sums));
    }
    cases
}

struct MixedSum {
    a: DType,
    b: DType,
    output: DType,
}

impl Probe for MixedSum {
    fn name(&self) -> String {
        format!("{}+{}", self.a, self.b)
    }

    fn output(&self) -> DType {
        self.output
    }

    fn cost(&self) -> u32 {
        if self.output.size_in_bytes() > 4 { 3 } else { 2 }
    }

    fn operands(&self, rng: &mut Rng) -> Vec<Array> {
        [self.a, self.b].map(|dtype| samples::terms(rng, dtype, &[301])).into()
    }

    fn call(&self, operands: &[Tensor]) -> Result<Tensor> {
        operands[0].add(&operands[1])
    }

    fn want(&self, operands: &[Element], flushes: bool) -> Want {
        ops::named("add").want(&[operands[0].cast(self.output), operands[1].cast(self.output)], flushes)
    }
}

fn result_dtypes(trial: &mut Trial) -> Result<()> {
    for a in dtypes() {
        let x = trial.upload(&Array::from_floats(a, &[1.0]))?;
        for b in dtypes() {
            let sum = x.add(trial.upload(&Array::from_floats(b, &[1.0]))?);
            match promoted(a, b) {
                Some(dtype) => drop(trial.expect_type(&format!("{a} + {b}"), &sum?, dtype, &[1])),
                None => trial.expect_refusal(sum, &[&a, &b, &"cast"]),
            }
        }
        let complex = if a == F64 { C128 } else { C64 };
        let imaginary = num_complex::Complex::new(0.0, 1.0);
        let scalars: [(Operand, DType); 4] =
            [(true.into(), Bool), (1.into(), I64), (0.5.into(), F32), (imaginary.into(), complex)];
        for (scalar, own) in scalars {
            let dtype = if kind(own) <= kind(a) { a } else { own };
            trial.expect_type(&format!("{a} + a scalar of {own}'s kind"), &x.add(scalar)?, dtype, &[1]);
        }
        if kind(a) == Kind::Int && a != U64 {
            trial.expect_refusal(x.add(u64::MAX), &[&u64::MAX, &a]);
        }
    }
    Ok(())
}

fn scalar_values(trial: &mut Trial) -> Result<()> {
    let mut check = |label, dtype, values: &[f64], call: fn(&Tensor) -> Result<Tensor>, want: Array| {
        let result = call(&trial.upload(&Array::from_floats(dtype, values))?)?;
        trial.expect_values(label, result, want);
        Result::Ok(())
    };
    let floats = Array::from_floats;
    let int = |dtype, value| Array::vector(dtype, [Element::from_int(dtype, value)]);
    check("u64 keeps 64 bits", U64, &[0.0], |x| x.add(u64::MAX), int(U64, u64::MAX.into()))?;
    check("i64 keeps 64 bits", I64, &[2.0], |x| x.add(i64::MIN + 1), int(I64, i128::from(i64::MIN) + 3))?;
    check("f64 keeps 53 bits", F64, &[1.0], |x| x.add(0.1), floats(F64, &[1.1]))?;
    check("an int beside a float", I32, &[3.0], |x| x.mul(0.5), floats(F32, &[1.5]))?;
    check("a float-valued op takes any int", U8, &[150.0], |x| x.div(300), floats(F32, &[0.5]))?;
    check("f16 holds it as f32", F16, &[0.0, 1.0], |x| x.mul(-1e9), floats(F16, &[-0.0, f64::NEG_INFINITY]))?;
    check("a comparison rounds it", F16, &[0.1, 1.0], |x| x.eq(0.1), floats(Bool, &[1.0, 0.0]))
}
