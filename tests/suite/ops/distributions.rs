//! The laws that are composed of others: their values, extremes, gradients, costs and errors.

use std::f64::consts::PI;

use wgtensor::DType::{F16, F32, F64, I64};
use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Factoring, Result, Rng, Testing};

use crate::support::common::{gpu, gpu_with, seed};
use crate::support::literals::{assert_holds, assert_refused, vector};

const LEN: usize = 20_000;

fn read(drawn: Result<Tensor>) -> Vec<f64> {
    let drawn = drawn.unwrap();
    match drawn.dtype() {
        F32 => drawn.to_vec::<f32>().unwrap().into_iter().map(f64::from).collect(),
        I64 => drawn.to_vec::<i64>().unwrap().into_iter().map(|count| count as f64).collect(),
        _ => drawn.to_vec().unwrap(),
    }
}

/// Kolmogorov's test, which right draws fail with a probability under 10⁻⁷.
#[track_caller]
fn assert_follows(drawn: Result<Tensor>, distribution: impl Fn(f64) -> f64) {
    let mut values = read(drawn);
    values.sort_by(f64::total_cmp);
    for &x in values.iter().step_by(50).chain(values.last()) {
        let share = values.partition_point(|&other| other <= x) as f64 / values.len() as f64;
        assert!((share - distribution(x)).abs() < 3.0 / (values.len() as f64).sqrt(), "{share} are at most {x}");
    }
}

/// To six standard errors.
#[track_caller]
fn assert_mean(values: impl IntoIterator<Item = f64>, expected: f64) {
    let values = Vec::from_iter(values);
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let error = values.iter().map(|x| (x - mean).powi(2)).sum::<f64>().sqrt() / values.len() as f64;
    assert!((mean - expected).abs() <= 6.0 * error, "the mean is {mean}, not {expected}");
}

#[track_caller]
fn assert_moments(values: &[f64], mean: f64, variance: f64) {
    assert_mean(values.iter().copied(), mean);
    assert_mean(values.iter().map(|x| (x - mean).powi(2)), variance);
}

fn column(values: &[f64], at: usize, width: usize) -> Vec<f64> {
    values.iter().skip(at).step_by(width).copied().collect()
}

#[test]
fn formulas_follow_their_laws() {
    let mut rng = Rng::new(gpu(), seed());
    assert_follows(rng.standard_exponential(LEN, F32), |x| 1.0 - (-x).exp());
    assert_follows(rng.laplace(1, 2, LEN, F32), |x| 0.5 - (x - 1.0).signum() * (-(x - 1.0).abs() / 2.0).exp_m1() / 2.0);
    assert_follows(rng.logistic(1, 2, LEN, F32), |x| 1.0 / (1.0 + ((1.0 - x) / 2.0).exp()));
    assert_follows(rng.gumbel(1, 2, LEN, F32), |x| (-((1.0 - x) / 2.0).exp()).exp());
    assert_follows(rng.standard_cauchy(LEN, F32), |x| 0.5 + x.atan() / PI);
    assert_follows(rng.rayleigh(3, LEN, F32), |x| 1.0 - (-x * x / 18.0).exp());
    assert_follows(rng.weibull(1.5, LEN, F32), |x| 1.0 - (-x.powf(1.5)).exp());
    assert_follows(rng.pareto(0.7, LEN, F32), |x| 1.0 - (1.0 + x).powf(-0.7));
    assert_follows(rng.power(0.3, LEN, F32), |x| x.powf(0.3));
    let triangle = |x: f64| if x < 2.0 { (x - 1.0).powi(2) / 5.0 } else { 1.0 - (6.0 - x).powi(2) / 20.0 };
    assert_follows(rng.triangular(1, 2, 6, LEN, F32), triangle);
    assert_follows(rng.triangular(-3e38, 3e38, 3e38, LEN, F32), |x| (x / 6e38 + 0.5).powi(2));
    assert_moments(&Vec::from_iter(read(rng.lognormal(1, 0.5, LEN, F32)).into_iter().map(f64::ln)), 1.0, 0.25);
    assert_moments(&read(rng.wald(2, 3, LEN, F32)), 2.0, 8.0 / 3.0);
    assert_mean(read(rng.wald(1e9, 2, LEN, F32)).into_iter().map(f64::recip), 0.5);
    let angles = read(rng.vonmises(3.0 + 4.0 * PI, 1, LEN, F32));
    assert!(angles.iter().all(|angle| angle.abs() < PI + 1e-6));
    // The ratio of the Bessel functions I1 and I0 at 1.
    assert_mean(angles.into_iter().map(|angle| (angle - 3.0).cos()), 0.446_39);
}

#[test]
fn sums_and_ratios_of_gamma_draws_follow_their_laws() {
    let mut rng = Rng::new(gpu(), seed());
    assert_moments(&read(rng.gamma(0.3, 2, LEN, F32)), 0.6, 1.2);
    assert_follows(rng.beta(0.5, 0.5, LEN, F32), |x| x.sqrt().asin() * 2.0 / PI);
    assert_follows(rng.beta(0.3, 1, LEN, F32), |x| x.powf(0.3));
    assert_follows(rng.chisquare(2, LEN, F32), |x| 1.0 - (-x / 2.0).exp());
    assert_follows(rng.f(2, 1.5, LEN, F32), |x| 1.0 - (1.0 + x / 0.75).powf(-0.75));
    assert_follows(rng.standard_t(1, LEN, F32), |x| 0.5 + x.atan() / PI);
    assert_moments(&read(rng.standard_t(f64::INFINITY, LEN, F32)), 0.0, 1.0);
    for (df, nonc) in [(0.5, 0.0), (0.5, 1.5), (0.5, 1e6)] {
        assert_moments(&read(rng.noncentral_chisquare(df, nonc, LEN, F32)), df + nonc, 2.0 * df + 4.0 * nonc);
    }
    assert_mean(read(rng.noncentral_f(5, 12, 5, LEN, F32)), 2.4);
    let shares = read(rng.dirichlet(vector([0.5_f32, 0.0, 2.0, 1.5]), LEN, F32));
    assert!(shares.chunks(4).all(|row| row[1] == 0.0 && (row.iter().sum::<f64>() - 1.0).abs() < 1e-6));
    assert_moments(&column(&shares, 0, 4), 0.125, 0.125 * 0.875 / 5.0);
}

/// Every gamma draw underflows here.
#[test]
fn tiny_shapes_keep_their_proportions() {
    let mut rng = Rng::new(gpu(), seed());
    assert_mean(read(rng.beta(2e-38, 6e-38, LEN, F32)), 0.25);
    assert_mean(read(rng.beta(1e-320, 3e-320, LEN, F64)), 0.25);
    assert_mean(column(&read(rng.dirichlet(vector([2e-38_f32, 0.0, 2e-38, 4e-38]), LEN, F32)), 3, 4), 0.5);
    assert_mean(read(rng.f(1e-30, 3e-30, LEN, F32)).into_iter().map(|x| if x.is_infinite() { 1.0 } else { x }), 0.25);
    assert!(read(rng.standard_t(2e-38, LEN, F32)).iter().all(|x| x.is_infinite()));
    assert_holds(
        rng.standard_gamma(vector([0.0, -0.0, f32::INFINITY, f32::NAN]), 4, F32),
        [0.0, 0.0, f32::INFINITY, f32::NAN],
    );
}

#[test]
fn counts_follow_their_laws() {
    let mut rng = Rng::new(gpu(), seed());
    for p in [1.0_f64, 0.2, 1e-15] {
        assert_follows(rng.geometric(p, LEN), |k| -(k * (-p).ln_1p()).exp_m1());
    }
    assert_holds(rng.geometric(1e-300, 2), [i64::MAX; 2]);
    let series = |k: f64| (1..=k as i32).map(|k| 0.9_f64.powi(k) / f64::from(k)).sum::<f64>() / 10_f64.ln();
    assert_follows(rng.logseries(0.9, LEN), series);
    assert_holds(rng.logseries(0, 2), [1_i64; 2]);
    assert_moments(&read(rng.negative_binomial(2.5, 0.25, LEN)), 7.5, 30.0);
}

#[test]
fn categories_share_their_total() -> Result<()> {
    let (mut rng, chances) = (Rng::new(gpu(), seed()), [0.1, 0.0, 0.4, 0.2, 0.3, 0.0]);
    let counts = read(rng.multinomial(50, vector(chances), LEN));
    assert!(counts.chunks(6).all(|row| row.iter().sum::<f64>() == 50.0));
    for (at, p) in chances.into_iter().enumerate() {
        assert_moments(&column(&counts, at, 6), 50.0 * p, 50.0 * p * (1.0 - p));
    }
    let huge = rng.multinomial(i64::MAX, vector(chances), 100).to_vec::<i64>()?;
    assert!(huge.chunks(6).all(|row| row.iter().sum::<i64>() == i64::MAX && row[1] == 0 && row[5] == 0));
    // The last takes the rest.
    let pvals = vector([0.0, 0.5, 1.0, 1.0]).reshape([2, 2])?;
    assert_holds(rng.multinomial(vector([3, 4]), &pvals, 2), [0, 3, 4, 0_i64]);

    let counts = read(rng.multivariate_hypergeometric(vector([16, 0, 4]), 15, LEN));
    assert!(counts.chunks(3).all(|row| row[0] + row[2] == 15.0 && row[1] == 0.0 && row[2] <= 4.0));
    assert_moments(&column(&counts, 0, 3), 12.0, 15.0 * 0.16 * 5.0 / 19.0);
    Ok(())
}

#[test]
fn normal_vectors_have_their_covariance() -> Result<()> {
    let (mut rng, mean) = (Rng::new(gpu(), seed()), vector([1.0_f32, -2.0]));
    let matrix = |elements: [f32; 4]| vector(elements).reshape([2, 2]);
    for (factoring, shared) in [(Factoring::Cholesky, 1.5), (Factoring::default(), 1.5), (Factoring::default(), -2.0)] {
        let points = read(rng.multivariate_normal(&mean, matrix([4.0, shared, shared, 1.0]), factoring, LEN, F32));
        assert_moments(&column(&points, 0, 2), 1.0, 4.0);
        assert_moments(&column(&points, 1, 2), -2.0, 1.0);
        assert_mean(points.chunks(2).map(|point| (point[0] - 1.0) * (point[1] + 2.0)), shared.into());
    }
    for bad in [[1.0, 2.0, 2.0, 1.0], [1.0, 0.5, 0.0, 1.0]] {
        let mut draw = |factoring| rng.multivariate_normal(&mean, matrix(bad), factoring, LEN, F32).to_bytes();
        assert_refused(draw(Factoring::default()), ErrorKind::Value, &["multivariate_normal: ", "semidefinite"]);
        draw(Factoring::Eigh { tolerance: f64::INFINITY })?;
    }
    Ok(())
}

#[test]
fn rows_are_permuted_apart_and_bytes_are_the_streams() -> Result<()> {
    let rows = Tensor::arange(gpu(), 0..3, I64).broadcast_to([3000, 3])?;
    let permuted = read(Rng::new(gpu(), seed()).permuted(&rows, -1));
    assert!(permuted.chunks(3).all(|row| [0.0, 1.0, 2.0].iter().all(|item| row.contains(item))));
    assert_moments(&column(&permuted, 0, 3), 1.0, 2.0 / 3.0);
    let words = Rng::new(gpu(), 5).integers(0, 1_u128 << 64, 1, DType::U64).to_bytes()?;
    // A draw of all of `u64` is the upper half of its 128 bits.
    assert_eq!(Rng::new(gpu(), 5).bytes(15).to_vec::<u8>()?[8..], words[..7]);
    Ok(())
}

#[test]
fn a_restored_generator_goes_on() -> Result<()> {
    let mut rng = Rng::new(gpu(), -7);
    _ = (rng.gamma(2, 1, 5, F32)?, rng.spawn());
    let mut restored = Rng::from_state(gpu(), rng.state());
    assert_eq!(read(rng.gamma(2, 1, 9, F32)), read(restored.gamma(2, 1, 9, F32)));
    assert_eq!(read(rng.spawn().random(4, F32)), read(restored.spawn().random(4, F32)));
    assert_ne!(read(rng.gamma(2, 1, 9, F32)), read(rng.gamma(2, 1, 9, F32)));
    Ok(())
}

#[test]
fn a_gradient_flows_or_is_refused() -> Result<()> {
    let (rng, two) = (Rng::new(gpu(), seed()), [vector([2.0_f32])]);
    let slope = |draw: &dyn Fn(&mut Rng, &Tensor) -> Result<Tensor>| {
        grad(|x| draw(&mut rng.clone(), &x[0]).cast(F32).mean(..), &two)?[0].to_scalar::<f32>()
    };
    assert!((slope(&|rng, scale| rng.gamma(3, scale, LEN, F32))? - 3.0).abs() < 0.1);
    assert!((slope(&|rng, mu| rng.vonmises(mu, 1e3, LEN, F32))? - 1.0).abs() < 1e-5);
    assert!((slope(&|rng, mode| rng.triangular(1, mode, 6, LEN, F32))? - 1.0 / 3.0).abs() < 0.01);
    for (op, refused) in [
        ("gamma: ", slope(&|rng, x| rng.gamma(x, 1, 4, F32))),
        ("standard_t: ", slope(&|rng, x| rng.standard_t(x, 4, F32))),
        ("noncentral_chisquare: ", slope(&|rng, x| rng.noncentral_chisquare(1, x, 4, F32))),
        ("wald: ", slope(&|rng, x| rng.wald(1, x, 4, F32))),
        ("poisson: ", slope(&|rng, x| rng.poisson(x, 4))),
        ("geometric: ", slope(&|rng, x| rng.geometric(x / 4, 4))),
        ("negative_binomial: ", slope(&|rng, x| rng.negative_binomial(3, x / 4, 4))),
        ("multinomial: ", slope(&|rng, x| rng.multinomial(3, x / 2, 4))),
    ] {
        assert_refused(refused, ErrorKind::Value, &[op, "no gradient"]);
    }
    Ok(())
}

#[test]
fn dispatches_and_pipelines_do_not_grow_with_the_size() -> Result<()> {
    let gpu = gpu_with(Testing { dry_run: true, gpu_tuning: Some(true), ..Testing::default() });
    let (mut rng, chances) = (Rng::new(&gpu, 0), Tensor::full(&gpu, [8], 0.125, F64).eval()?);
    let mut cost = |len: usize| {
        let before = gpu.stats();
        _ = (rng.poisson(len, len).eval()?, rng.beta(0.5, len, len, F32).eval()?);
        _ = (rng.binomial(len, 0.3, len).eval()?, rng.multinomial(len, &chances, len).eval()?);
        Result::Ok((gpu.stats().dispatches - before.dispatches, gpu.stats().pipelines - before.pipelines))
    };
    let (few, many) = (cost(1 << 13)?, cost(1 << 16)?);
    assert_eq!(many, (few.0, 0));
    Ok(())
}

#[test]
fn bad_scalars_are_refused_at_the_call() {
    let mut rng = Rng::new(gpu(), 0);
    for (refused, words) in [
        (rng.gamma(-1, 1, 2, F32), ["gamma: ", "-1"]),
        (rng.beta(1, 0, 2, F16), ["beta: ", "`b`"]),
        (rng.beta(1e-50, 1, 2, F32), ["beta: ", "f32"]),
        (rng.triangular(1, 1, 1, 2, F32), ["triangular: ", "left < right"]),
        (rng.poisson(1e19, 2), ["poisson: ", "1e19"]),
        (rng.poisson(f64::NAN, 2), ["poisson: ", "NaN"]),
        (rng.binomial(-1, 0.5, 2), ["binomial: ", "-1"]),
        (rng.binomial(1, 1.5, 2), ["binomial: ", "1.5"]),
        (rng.negative_binomial(1e18, 0.01, 2), ["negative_binomial: ", "0.01"]),
        (rng.hypergeometric(2, 3, 6, 2), ["hypergeometric: ", "6"]),
        (rng.geometric(0, 2), ["geometric: ", "above 0"]),
        (rng.logseries(1, 2), ["logseries: ", "below 1"]),
        (rng.zipf(1, 2), ["zipf: ", "above 1"]),
    ] {
        assert_refused(refused, ErrorKind::Value, &words);
    }
    assert_refused(rng.binomial(2.5, 0.5, 2), ErrorKind::DType, &["binomial: ", "2.5"]);
    assert_refused(rng.poisson(vector([1, 2]), 3), ErrorKind::Shape, &["poisson: ", "[2]", "[3]"]);
    assert_refused(rng.dirichlet(vector([1]).reshape([0; 0]), 3, F32), ErrorKind::Shape, &["dirichlet: ", "rank 0"]);
    assert_eq!(rng.state(), Rng::new(gpu(), 0).state());
}

#[test]
fn bad_elements_are_refused_at_the_read() {
    let (mut rng, mixed) = (Rng::new(gpu(), seed()), vector([0.5_f32, -1.0]));
    for (refused, op) in [
        (rng.standard_gamma(&mixed, 2, F32), "standard_gamma: "),
        (rng.triangular(0, &mixed, 1, 2, F32), "triangular: "),
        (rng.negative_binomial(1e18, vector([0.5, 0.01]), 2), "negative_binomial: "),
        (rng.multinomial(3, vector([0.6, 0.6, 0.0]), 2), "multinomial: "),
        (rng.multivariate_hypergeometric(vector([1, 2]), 4, 2), "multivariate_hypergeometric: "),
        (rng.multivariate_hypergeometric(vector([i64::MAX; 3]), 4, 2), "multivariate_hypergeometric: "),
    ] {
        assert_refused(refused.unwrap().to_bytes(), ErrorKind::Value, &[op]);
    }
}
