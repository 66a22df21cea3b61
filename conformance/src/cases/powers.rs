//! The scalar exponents that `pow` turns into cheaper ops, against its own reference.

use fastrand::Rng;
use wgtensor::DType::{self, BF16, C64, C128, F8E4M3, F16, F32, F64, I8, I64, U32};
use wgtensor::{Result, Tensor};

use super::level;
use crate::case::Case;
use crate::ops;
use crate::probe::{Probe, pack};
use crate::reference::dtypes::{computed, is_whole, part};
use crate::reference::{Array, Element, Want};
use crate::samples;

const EXPONENTS: [f64; 6] = [2.0, 3.0, 0.5, -0.5, -1.0, -2.0];

pub fn cases() -> Vec<Case> {
    let family = |dtype: DType| {
        let fits = |&exponent: &f64| !is_whole(dtype) || (exponent.fract() == 0.0 && (dtype != U32 || exponent > 0.0));
        let probes = EXPONENTS.into_iter().filter(fits).map(|exponent| Power { dtype, exponent });
        pack(&format!("op {dtype}"), level(dtype == F32, matches!(dtype, F64 | C64)), probes)
    };
    [I8, U32, I64, F8E4M3, F16, BF16, F32, F64, C64, C128].into_iter().flat_map(family).collect()
}

struct Power {
    dtype: DType,
    exponent: f64,
}

impl Probe for Power {
    fn name(&self) -> String {
        format!("pow({})", self.exponent)
    }

    fn output(&self) -> DType {
        self.dtype
    }

    fn cost(&self) -> u32 {
        if computed(part(self.dtype)) == F64 { 8 } else { 2 }
    }

    fn operands(&self, rng: &mut Rng) -> Vec<Array> {
        samples::operands(rng, self.dtype, 1)
    }

    fn call(&self, operands: &[Tensor]) -> Result<Tensor> {
        if is_whole(self.dtype) { operands[0].pow(self.exponent as i64) } else { operands[0].pow(self.exponent) }
    }

    fn want(&self, operands: &[Element], flushes: bool) -> Want {
        ops::named("pow").want(&[operands[0], Element::from_float(self.dtype, self.exponent)], flushes)
    }

    fn keeps_subnormals(&self) -> bool {
        false
    }
}
