//! The draws by rejection, each against its law, from tiny parameters to huge ones.

use std::f64::consts::{PI, SQRT_2};

use wgtensor::DType::{self, F32, F64, I64};
use wgtensor::{Result, Rng, Tensor};

use super::level;
use crate::case::{Case, Level};
use crate::reference::{Array, Element};
use crate::trial::Trial;

/// The draws for each row of parameters.
const LEN: usize = 3000;

/// The probability of a draw that is at most this.
type Distribution = Box<dyn Fn(f64) -> f64>;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![
        Case::new("sampling poisson".into(), Level::Sample, poisson),
        Case::new("sampling binomial".into(), Level::Broad, binomial),
        Case::new("sampling hypergeometric".into(), Level::Broad, hypergeometric),
        Case::new("sampling zipf".into(), Level::Sample, zipf),
    ];
    for dtype in [F32, F64] {
        cases.push(Case::new(format!("sampling gamma {dtype}"), level(dtype == F32, true), move |trial| {
            gamma(trial, dtype)
        }));
        cases.push(Case::new(format!("sampling vonmises {dtype}"), level(dtype == F32, false), move |trial| {
            vonmises(trial, dtype)
        }));
    }
    cases
}

fn generator(trial: &mut Trial) -> Rng {
    Rng::new(&trial.gpu, trial.rng.i128(..))
}

/// One parameter for each row.
fn reals(trial: &Trial, dtype: DType, values: &[f64]) -> Result<Tensor> {
    trial.upload(&Array::from_floats(dtype, values).reshape(&[values.len(), 1]))
}

fn counts(trial: &Trial, values: &[i64]) -> Result<Tensor> {
    Tensor::from_slice(&trial.gpu, values, [values.len(), 1])
}

/// Kolmogorov's test of each row, which a right one fails with a probability under 10⁻⁷. A draw outside the law's support
/// fails it at once, and so does a large count whose lowest bit is not random.
fn expect_laws(trial: &mut Trial, drawn: Tensor, laws: Vec<Distribution>) {
    let is_count = drawn.dtype() == I64;
    let value = move |element: &Element| if is_count { element.bits as i64 as f64 } else { element.parts()[0] };
    trial.inspect(drawn, move |got, outcome| {
        for (row, (elements, law)) in got.chunks(LEN).zip(laws).enumerate() {
            let mut values: Vec<f64> = elements.iter().map(value).collect();
            values.sort_by(f64::total_cmp);
            let share_up_to = |x: f64| values.partition_point(|&other| other <= x) as f64 / LEN as f64;
            let below = |x: f64| if is_count && x < 1e15 { x - 1.0 } else { x.next_down() };
            let points = values.iter().flat_map(|&x| [below(x), x]).step_by(5);
            let distance = points.map(|x| (share_up_to(x) - law(x)).abs()).fold(0.0, f64::max);
            let is_supported = law(values[0]) > 0.0 && law(below(values[LEN - 1])) < 1.0;
            let large = elements.iter().filter(|element| is_count && value(element) > 1e17);
            let (len, odd) = large.fold((0.0, 0.0), |(len, odd), element| (len + 1.0, odd + (element.bits & 1) as f64));
            if distance > 3.0 / (LEN as f64).sqrt() || !is_supported || (odd - len / 2.0).abs() > 3.0 * f64::sqrt(len) {
                let (least, most) = (values[0], values[LEN - 1]);
                outcome.failures.push(format!(
                    "row {row} is {distance} from its law, from {least} to {most}, with {odd} of {len} large ones odd"
                ));
            }
        }
        outcome.compared += got.len();
    });
}

fn normal(mean: f64, variance: f64) -> Distribution {
    Box::new(move |x| libm::erfc((mean - x) / (SQRT_2 * variance.sqrt())) / 2.0)
}

/// The law on `first..=last` whose probabilities are in proportion to the exponential of `log_weight`.
fn listed(first: i64, last: i64, log_weight: impl Fn(f64) -> f64) -> Distribution {
    let logs: Vec<f64> = (first..=last).map(|count| log_weight(count as f64)).collect();
    let peak = logs.iter().copied().fold(f64::MIN, f64::max);
    let mut sums = vec![0.0];
    logs.iter().for_each(|log| sums.push(sums[sums.len() - 1] + (log - peak).exp()));
    Box::new(move |x| sums[((x + 1.0 - first as f64) as usize).min(logs.len())] / sums[logs.len()])
}

fn certain(count: i64) -> Distribution {
    listed(count, count, |_| 0.0)
}

fn log_factorial(count: f64) -> f64 {
    libm::lgamma(count + 1.0)
}

fn poisson_law(mean: f64) -> Distribution {
    match mean {
        0.0 => certain(0),
        1e6.. => normal(mean, mean),
        _ => listed(0, 2 * mean as i64 + 40, |count| count * mean.ln() - log_factorial(count)),
    }
}

fn poisson(trial: &mut Trial) -> Result<()> {
    let means = [0.0, 1e-300, 0.05, 1.0, 3.5, 15.5, 900.0, 1e9, 9.2e18];
    let drawn = generator(trial).poisson(reals(trial, F64, &means)?, [means.len(), LEN])?;
    expect_laws(trial, drawn, means.map(poisson_law).into());
    Ok(())
}

fn binomial(trial: &mut Trial) -> Result<()> {
    let rows = [(0, 0.3), (9, 0.0), (9, 1.0), (1, 0.5), (12, 0.3), (700, 0.9), (1 << 62, 1e-18), (i64::MAX, 0.7)];
    let (n, p) = (counts(trial, &rows.map(|row| row.0))?, reals(trial, F64, &rows.map(|row| row.1))?);
    let law = |(count, p): (i64, f64)| match (count as f64, p) {
        (_, 0.0 | 1.0) => certain(count * p as i64),
        (n @ 1e6.., ..1e-9) => poisson_law(n * p),
        (n @ 1e6.., _) => normal(n * p, n * p * (1.0 - p)),
        (n, _) => listed(0, count, |k| k * (p / (1.0 - p)).ln() - log_factorial(k) - log_factorial(n - k)),
    };
    let drawn = generator(trial).binomial(n, p, [rows.len(), LEN])?;
    expect_laws(trial, drawn, rows.map(law).into());
    Ok(())
}

fn hypergeometric(trial: &mut Trial) -> Result<()> {
    const HUGE: i64 = i64::MAX;
    let small = [[0, 0, 0], [5, 0, 3], [4, 7, 11], [1, 1, 1], [20, 30, 10], [30, 20, 10], [20, 30, 41], [900, 80, 700]];
    let rows = [&small[..], &[[HUGE, HUGE, HUGE], [1 << 32, 1 << 62, 1 << 31]]].concat();
    let [good, bad, taken] = [0, 1, 2].map(|at| counts(trial, &Vec::from_iter(rows.iter().map(|row| row[at]))));
    let law = |[good, bad, taken]: [i64; 3]| {
        let cells = |k: f64| [k, good as f64 - k, taken as f64 - k, (bad - taken) as f64 + k];
        listed((taken - bad).max(0), good.min(taken), |k| -cells(k).map(log_factorial).iter().sum::<f64>())
    };
    let laws = small.map(law).into_iter().chain([normal(HUGE as f64 / 2.0, HUGE as f64 / 8.0), poisson_law(2.0)]);
    let drawn = generator(trial).hypergeometric(good, bad, taken, [rows.len(), LEN])?;
    expect_laws(trial, drawn, laws.collect());
    Ok(())
}

fn zipf(trial: &mut Trial) -> Result<()> {
    let powers = [1.0 + 1e-12, 1.02, 1.5, 2.0, 6.0, 2000.0];
    let law = |power: f64| -> Distribution {
        // Past the first terms, the sum is an integral.
        let sum = move |last: f64| {
            let first: f64 = (1..=last.min(40.0) as i32).map(|count| f64::from(count).powf(-power)).sum();
            let growth = ((1.0 - power) * ((last.max(40.0) + 0.5) / 40.5).ln()).exp_m1();
            first + 40.5_f64.powf(1.0 - power) * growth / (1.0 - power)
        };
        Box::new(move |x| sum(x) / sum(i64::MAX as f64))
    };
    let drawn = generator(trial).zipf(reals(trial, F64, &powers)?, [powers.len(), LEN])?;
    expect_laws(trial, drawn, powers.map(law).into());
    Ok(())
}

fn gamma(trial: &mut Trial, dtype: DType) -> Result<()> {
    let shapes = [0.25, 0.999, 1.0, 2.5, 40.0, if dtype == F32 { 1e9 } else { 1e24 }];
    let law = |k: f64| -> Distribution {
        let terms = move |x: f64| {
            (0..300).map(move |n| ((k + f64::from(n)) * x.ln() - x - log_factorial(k + f64::from(n))).exp())
        };
        if k > 1e6 { normal(k, k) } else { Box::new(move |x| terms(x).sum()) }
    };
    let drawn = generator(trial).standard_gamma(reals(trial, dtype, &shapes)?, [shapes.len(), LEN], dtype)?;
    expect_laws(trial, drawn, shapes.map(law).into());
    Ok(())
}

fn vonmises(trial: &mut Trial, dtype: DType) -> Result<()> {
    const STEPS: f64 = 4000.0;
    let concentrations = [0.0, 0.4, 3.0, 80.0, 1e30];
    let law = |kappa: f64| -> Distribution {
        let steps = listed(0, STEPS as i64, |step| -kappa * (2.0 * PI * step / STEPS).cos());
        if kappa > 1e6 { normal(0.0, kappa.recip()) } else { Box::new(move |x| steps((x / PI + 1.0) * STEPS / 2.0)) }
    };
    let kappa = reals(trial, dtype, &concentrations)?;
    let drawn = generator(trial).vonmises(0, kappa, [concentrations.len(), LEN], dtype)?;
    expect_laws(trial, drawn, concentrations.map(law).into());
    Ok(())
}
