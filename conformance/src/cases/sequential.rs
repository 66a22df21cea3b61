//! What a sequential loop keeps, and a parallel kernel easily loses. Each runs along rows, across them and in several passes.

use wgtensor::DType::{self, *};
use wgtensor::{Result, Tensor, s};

use super::level;
use crate::case::Case;
use crate::reference::{Array, Complex, Element, Real, Want};
use crate::trial::Trial;

/// Two equal rows of some length, and whether they lie side by side.
#[derive(Clone, Copy)]
struct Rows {
    len: usize,
    are_columns: bool,
}

type Check = fn(&mut Trial, DType, Rows) -> Result<()>;

const ARRANGEMENTS: [(&str, Rows); 3] = [
    ("rows", Rows { len: 450, are_columns: false }),
    ("long rows", Rows { len: 40_002, are_columns: false }),
    ("columns", Rows { len: 4502, are_columns: true }),
];

pub fn cases() -> Vec<Case> {
    let checks: [(&str, Check, &[DType]); 7] = [
        ("cumsum never falls", never_falls, &[F32, F64]),
        ("prod of huge factors", huge_factors, &[F32, F64, C64]),
        ("prod near one", near_one, &[F32, F64, C64]),
        ("std of large ints", large_ints, &[I32, U64]),
        ("mean std of extremes", extreme_moments, &[F32, F64]),
        ("norms of extremes", extreme_norms, &[F32]),
        ("logsumexp near zero", dominant_element, &[F32]),
    ];
    let mut cases = Vec::new();
    for (name, check, dtypes) in checks {
        for (&dtype, (arrangement, rows)) in dtypes.iter().flat_map(|dtype| ARRANGEMENTS.map(|each| (dtype, each))) {
            let level = level(dtype == F32 && arrangement == "rows", dtype == F32 && arrangement == "long rows");
            let name = format!("sequential {name} {dtype} {arrangement}");
            cases.push(Case::new(name, level, move |trial| check(trial, dtype, rows)));
        }
    }
    cases
}

impl Rows {
    /// A tensor of shape `[2, len]` whose rows are `row`.
    fn upload(self, trial: &Trial, row: &Array) -> Result<Tensor> {
        let both = row.broadcast_to(&[2, self.len]);
        if self.are_columns { trial.upload(&both.permute(&[1, 0]))?.transpose(0, 1) } else { trial.upload(&both) }
    }

    fn of(self, trial: &Trial, dtype: DType, value: impl Fn(usize) -> f64) -> Result<Tensor> {
        self.upload(trial, &Array::from_floats(dtype, &(0..self.len).map(value).collect::<Vec<_>>()))
    }
}

/// Each of `result` within 64 ULP of `value`.
fn expect_near(trial: &mut Trial, label: &str, result: Tensor, value: f64) {
    let (dtype, shape, len) = (result.dtype(), result.shape().to_vec(), result.len());
    trial.expect(label, result, (dtype, &shape), move || vec![Want::within(64.0, Real::Double(value), 0.0); len]);
}

/// A power of two whose square, and whose reciprocal's, is out of range.
fn far(dtype: DType) -> f64 {
    2.0_f64.powi(if dtype == F64 { 900 } else { 100 })
}

fn never_falls(trial: &mut Trial, dtype: DType, rows: Rows) -> Result<()> {
    let values: Vec<f64> = (0..rows.len).map(|_| f64::from(trial.rng.u8(..3) / 2) * trial.rng.f64()).collect();
    let sums = rows.of(trial, dtype, |at| values[at])?.cumsum(1)?.slice(s![1])?;
    trial.inspect(sums, move |got, outcome| {
        let rise = |at: usize| got[at].parts()[0] - got[at.saturating_sub(1)].parts()[0];
        let holds = |at: usize| rise(at) == 0.0 || (rise(at) > 0.0 && values[at] != 0.0);
        outcome.compare(
            "cumsum",
            got,
            |at| holds(at).then_some(0.0),
            |at| format!("{} after {}", rise(at), values[at]),
        );
    });
    Ok(())
}

fn huge_factors(trial: &mut Trial, dtype: DType, rows: Rows) -> Result<()> {
    let far = far(dtype);
    let with_zero = rows.of(trial, dtype, |at| if at == 5 { 0.0 } else { far })?;
    let there_and_back = rows.of(trial, dtype, |at| if at < rows.len / 2 { far } else { 1.0 / far })?;
    for (x, want) in [(with_zero, 0.0), (there_and_back, 1.0)] {
        expect_near(trial, "prod", x.prod(1)?, want);
        expect_near(trial, "cumprod", x.cumprod(1)?.slice(s![.., -1])?, want);
    }
    Ok(())
}

/// Where a plain product rounds down at every tie.
fn near_one(trial: &mut Trial, dtype: DType, rows: Rows) -> Result<()> {
    let spread = if dtype == F64 { 1e-13 } else { 1e-5 };
    let factor = |_| {
        let [re, im] = [0; 2].map(|_| (trial.rng.f64() - 0.5) * spread);
        Element::from_parts(dtype, 1.0 + re, if dtype == C64 { im } else { 0.0 })
    };
    let row = Array::vector(dtype, (0..rows.len).map(factor));
    let product = rows.upload(trial, &row)?.prod(1)?;
    trial.expect("prod", product, (dtype, &[2]), move || {
        let exact = row.elements.iter().fold(Complex::ONE, |product, factor| product * factor.precise());
        vec![Want::within(64.0, exact, 0.0); 2]
    });
    Ok(())
}

fn large_ints(trial: &mut Trial, dtype: DType, rows: Rows) -> Result<()> {
    let top = if dtype == I32 { i128::from(i32::MAX) } else { i128::from(u64::MAX) };
    let bottom = if dtype == I32 { i128::from(i32::MIN) } else { 0 };
    // The second has its outlier first, from where no float can tell the others apart.
    for first in [top, bottom] {
        let ints: Vec<i128> = (0..rows.len as i128).map(|at| if at == 0 { first } else { top - at % 3 }).collect();
        let x = rows.upload(trial, &Array::vector(dtype, ints.iter().map(|&int| Element::from_int(dtype, int))))?;
        let below = || ints.iter().map(|int| (top - int) as f64);
        let mean = below().sum::<f64>() / rows.len as f64;
        let variance = below().map(|gap| (gap - mean).powi(2)).sum::<f64>() / rows.len as f64;
        expect_near(trial, "std", x.std(1, 0)?, variance.sqrt());
    }
    Ok(())
}

fn extreme_moments(trial: &mut Trial, dtype: DType, rows: Rows) -> Result<()> {
    let largest = if dtype == F64 { f64::MAX } else { f32::MAX.into() };
    for size in [largest / 4.0, 1.0 / far(dtype)] {
        // Even the sum of two neighbours overflows.
        let x = rows.of(trial, dtype, |at| [2.0 * size, 4.0 * size][at % 2])?;
        expect_near(trial, "mean", x.mean(1)?, 3.0 * size);
        expect_near(trial, "std", x.std(1, 0)?, size);
    }
    Ok(())
}

fn extreme_norms(trial: &mut Trial, dtype: DType, rows: Rows) -> Result<()> {
    let far = far(dtype);
    for (size, eps, want) in [(far, 1e-5, 1.0), (1.0 / far, 0.0, 1.0), (1.0 / far, 0.25, 2.0 / far)] {
        let x = rows.of(trial, dtype, |at| [size, -size][at % 2])?;
        expect_near(trial, "layer_norm", x.layer_norm(1, eps)?.slice(s![.., -2])?, want);
        expect_near(trial, "rms_norm", x.rms_norm(1, eps)?.slice(s![.., -2])?, want);
    }
    let equal = rows.of(trial, dtype, |_| 0.1 * far)?;
    expect_near(trial, "layer_norm of equal values", equal.layer_norm(1, 1e-5)?.slice(s![.., -2])?, 0.0);
    Ok(())
}

fn dominant_element(trial: &mut Trial, dtype: DType, rows: Rows) -> Result<()> {
    let x = rows.of(trial, dtype, |at| if at == 7 { 0.0 } else { -40.0 })?;
    let small = ((rows.len - 1) as f64 * (-40.0_f64).exp()).ln_1p();
    expect_near(trial, "logsumexp", x.logsumexp(1)?, small);
    expect_near(trial, "log_softmax", x.log_softmax(1)?.slice(s![.., 7])?, -small);
    Ok(())
}
