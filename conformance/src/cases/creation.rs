//! Tensors made on the device, and bytes that only pass through it.

use wgtensor::DType::{self, Bool, F32, F64, I64};
use wgtensor::{Result, Tensor};

use super::{ONE_OF_EACH_SIZE, dtypes, level};
use crate::case::{Case, Level};
use crate::reference::dtypes::{Kind, kind};
use crate::reference::{Array, Element};
use crate::samples;
use crate::trial::Trial;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![Case::new("creation linspace edges f64".into(), Level::Sample, linspace_edges)];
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

fn linspace_edges(trial: &mut Trial) -> Result<()> {
    const INFINITY: f64 = f64::INFINITY;
    let (least, normal, huge) = (f64::from_bits(1), f64::MIN_POSITIVE, libm::scalbn(1.0, 1023));
    let sequences: [(&str, &[f64]); 12] = [
        ("equal infinite ends", &[INFINITY; 4]),
        ("an infinite last end", &[1.0, INFINITY, INFINITY, INFINITY]),
        ("an infinite first end", &[-INFINITY, -INFINITY, -INFINITY, 2.0]),
        ("opposed infinite ends", &[-INFINITY, f64::NAN, f64::NAN, INFINITY]),
        ("one value", &[-INFINITY]),
        ("equal subnormal ends", &[least; 4]),
        ("equal huge ends", &[f64::MAX; 4]),
        ("a step that underflows", &[0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 4.0].map(|units| units * least)),
        ("a step that rounds up", &[0.0, 2.0, 3.0, 5.0, 6.0, 8.0].map(|units| units * least)),
        ("normal ends around subnormals", &[1.5 * normal, 0.25 * normal, -normal]),
        ("a subnormal first end", &[least, 1.0, 2.0]),
        ("a span that overflows", &[-1.5 * huge, -0.75 * huge, 0.0, 0.75 * huge, 1.5 * huge]),
    ];
    for (name, values) in sequences {
        let spaced = Tensor::linspace(&trial.gpu, values[0], values[values.len() - 1], values.len(), F64)?;
        trial.expect_values(name, spaced, Array::from_floats(F64, values));
    }
    Ok(())
}
