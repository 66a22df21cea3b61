//! Tensors made on the device, and bytes that only pass through it.

use wgtensor::DType::{self, Bool, F32, I64};
use wgtensor::{Result, Tensor};

use super::{ONE_OF_EACH_SIZE, dtypes, level};
use crate::case::{Case, Level};
use crate::reference::dtypes::{Kind, kind};
use crate::reference::{Array, Element};
use crate::samples;
use crate::trial::Trial;

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for dtype in dtypes() {
        cases.push(Case::new(format!("creation round trip {dtype}"), Level::Sample, move |trial| {
            round_trip(trial, dtype)
        }));
        if ONE_OF_EACH_SIZE.contains(&dtype) {
            let name = format!("creation zeros ones full eye arange linspace {dtype}");
            cases.push(Case::new(name, level(dtype == F32, dtype == I64), move |trial| generated(trial, dtype)));
        }
    }
    cases
}

fn round_trip(trial: &mut Trial, dtype: DType) -> Result<()> {
    for len in [0, 1, 2, 3, 5, 16, 1027] {
        let array = samples::any_bits(&mut trial.rng, dtype, &[len]);
        trial.expect_bits("from_bytes", trial.upload(&array)?.eval()?, array);
    }
    if dtype == Bool {
        let bools = Tensor::from_bytes(&trial.gpu, &[0, 1, 2, 255], [4], Bool)?;
        trial.expect_bits("nonzero bytes", bools, Array::from_floats(Bool, &[0.0, 1.0, 1.0, 1.0]));
    }
    Ok(())
}

fn generated(trial: &mut Trial, dtype: DType) -> Result<()> {
    let gpu = &trial.gpu.clone();
    let ints = |shape: &[usize], value: fn(&[usize]) -> usize| {
        Array::from_fn(dtype, shape, |index| Element::from_int(dtype, value(index) as i128))
    };
    trial.expect_values("zeros", Tensor::zeros(gpu, [3, 5], dtype)?, ints(&[3, 5], |_| 0));
    trial.expect_values("ones", Tensor::ones(gpu, [3, 5], dtype)?, ints(&[3, 5], |_| 1));
    trial.expect_values("full", Tensor::full(gpu, [3, 5], 7, dtype)?, ints(&[3, 5], |_| 7));
    trial.expect_values("eye", Tensor::eye(gpu, 7, dtype)?, ints(&[7, 7], |index| (index[0] == index[1]).into()));
    trial.expect_values("arange", Tensor::arange(gpu, 5..250, dtype)?, ints(&[245], |index| index[0] + 5));
    if kind(dtype) == Kind::Float {
        trial.expect_values(
            "linspace",
            Tensor::linspace(gpu, 2.0, 34.0, 17, dtype)?,
            ints(&[17], |index| 2 * index[0] + 2),
        );
    }
    Ok(())
}
