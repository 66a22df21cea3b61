//! The ops along an axis: how to call each one, and what it has to give for one lane of elements.

use std::cmp::Ordering;

use wgtensor::{Axes, DType, Result, Tensor};

use crate::reference::dtypes::{Kind, accumulated, float_valued, is_whole, kind, part};
use crate::reference::{Complex, Element, Near, Real, Want};

const BOUND: f64 = 64.0;
const CORRECTION: usize = 1;
const EPS: f64 = 0.01;

/// An op that gives one value for each lane.
pub struct Fold {
    pub name: &'static str,
    pub call: fn(&Tensor, Axes) -> Result<Tensor>,
    /// Nothing for a dtype that it refuses.
    pub output: fn(DType) -> Option<DType>,
    /// Takes the output's dtype.
    pub want: fn(&[Element], DType) -> Want,
}

/// An op that gives one value for each element.
pub struct Sweep {
    pub name: &'static str,
    pub call: fn(&Tensor, usize) -> Result<Tensor>,
    pub output: fn(DType) -> Option<DType>,
    pub wants: fn(&[Element], DType) -> Vec<Want>,
}

macro_rules! fold {
    ($name:ident($($setting:expr)?), $output:expr, $want:expr) => {
        Fold { name: stringify!($name), call: |x, axes| x.$name(axes $(, $setting)?), output: $output, want: $want }
    };
}

macro_rules! sweep {
    ($name:ident($($setting:expr)?), $output:expr, $wants:expr) => {
        Sweep { name: stringify!($name), call: |x, axis| x.$name(axis $(, $setting)?), output: $output, wants: $wants }
    };
}

pub static FOLDS: [Fold; 12] = [
    fold!(sum(), widened, |lane, dtype| running_sums(lane, dtype)[lane.len() - 1]),
    fold!(prod(), widened, |lane, dtype| running_products(lane, dtype)[lane.len() - 1]),
    fold!(mean(), |dtype| Some(float_valued(dtype)), mean),
    fold!(var(CORRECTION), |dtype| Some(part(float_valued(dtype))), |lane, _| spread(lane, false)),
    fold!(std(CORRECTION), |dtype| Some(part(float_valued(dtype))), |lane, _| spread(lane, true)),
    fold!(logsumexp(), real_valued, |lane, _| Want::within(BOUND, logsumexp(&reals(lane)), 1.0)),
    fold!(max(), Some, |lane, _| extreme(lane, Ordering::Greater)),
    fold!(min(), Some, |lane, _| extreme(lane, Ordering::Less)),
    fold!(argmax(), |_| Some(DType::I64), |lane, dtype| int(dtype, first_extreme(lane, Ordering::Greater) as i128)),
    fold!(argmin(), |_| Some(DType::I64), |lane, dtype| int(dtype, first_extreme(lane, Ordering::Less) as i128)),
    fold!(all(), |_| Some(DType::Bool), |lane, dtype| int(dtype, lane.iter().all(|x| !x.double().is_zero()).into())),
    fold!(any(), |_| Some(DType::Bool), |lane, dtype| int(dtype, lane.iter().any(|x| !x.double().is_zero()).into())),
];

pub static SWEEPS: [Sweep; 6] = [
    sweep!(cumsum(), widened, running_sums),
    sweep!(cumprod(), widened, running_products),
    sweep!(softmax(), real_valued, softmax),
    sweep!(log_softmax(), real_valued, log_softmax),
    sweep!(layer_norm(EPS), real_valued, |lane, _| normalised(&centred(&reals(lane)))),
    sweep!(rms_norm(EPS), real_valued, |lane, _| normalised(&reals(lane))),
];

fn widened(dtype: DType) -> Option<DType> {
    Some(accumulated(dtype))
}

fn real_valued(dtype: DType) -> Option<DType> {
    (kind(dtype) != Kind::Complex).then(|| float_valued(dtype))
}

fn int(dtype: DType, value: i128) -> Want {
    Want::Bits(Element::from_int(dtype, value))
}

fn reals(lane: &[Element]) -> Vec<Real> {
    lane.iter().map(|x| x.precise().re).collect()
}

fn total(terms: impl Iterator<Item = Real>) -> Real {
    terms.fold(Real::ZERO, |sum, term| sum + term)
}

/// What `want` makes of each state that `step` passes through.
fn running<S: Copy>(lane: &[Element], mut state: S, step: fn(S, Element) -> S, want: impl Fn(S) -> Want) -> Vec<Want> {
    let advance = |&x: &Element| {
        state = step(state, x);
        want(state)
    };
    lane.iter().map(advance).collect()
}

fn running_sums(lane: &[Element], dtype: DType) -> Vec<Want> {
    if is_whole(dtype) {
        return running(lane, 0, |sum, x| sum + x.int(), |sum| int(dtype, sum));
    }
    let step = |(sum, size): (Complex, f64), x: Element| (sum + x.precise(), size + x.double().size());
    running(lane, (Complex::ZERO, 0.0), step, |(sum, size)| Want::within(BOUND, sum, size))
}

fn running_products(lane: &[Element], dtype: DType) -> Vec<Want> {
    if is_whole(dtype) {
        return running(lane, 1, |product: i128, x| product.wrapping_mul(x.int()), |product| int(dtype, product));
    }
    let bound = BOUND + 2.0 * lane.len() as f64;
    running(lane, Complex::ONE, |product, x| product * x.precise(), |product| Want::within(bound, product, 0.0))
}

fn mean(lane: &[Element], _: DType) -> Want {
    let sum = lane.iter().fold(Complex::ZERO, |sum, x| sum + x.precise());
    let (size, count) = (lane.iter().map(|x| x.double().size()).sum::<f64>(), lane.len() as f64);
    Want::within(BOUND, sum.scaled_down(count.into()), size / count)
}

fn average(values: &[Real]) -> Real {
    total(values.iter().copied()) / values.len() as f64
}

fn centred(values: &[Real]) -> Vec<Real> {
    let mean = average(values);
    values.iter().map(|&x| x - mean).collect()
}

fn spread(lane: &[Element], is_root: bool) -> Want {
    let parts = [reals(lane), lane.iter().map(|x| x.precise().im).collect()];
    let variance =
        total(parts.iter().flat_map(|values| centred(values)).map(|x| x * x)) / (lane.len() - CORRECTION) as f64;
    let (deviation, mean) = (variance.sqrt(), average(&parts[0]).hypot(average(&parts[1])).to_f64());
    let size = deviation.to_f64() + mean;
    if is_root {
        Want::within(BOUND, deviation, size)
    } else {
        Want::within(BOUND, variance, size * deviation.to_f64())
    }
}

fn normalised(values: &[Real]) -> Vec<Want> {
    let root = (total(values.iter().map(|&x| x * x)) / values.len() as f64 + EPS).sqrt();
    values.iter().map(|&x| Want::within(BOUND, x / root, 1.0)).collect()
}

/// No case has values so large that `exp` overflows the reference.
fn logsumexp(values: &[Real]) -> Real {
    total(values.iter().map(|x| x.exp())).log()
}

fn softmax(lane: &[Element], _: DType) -> Vec<Want> {
    let weights: Vec<Real> = reals(lane).into_iter().map(Real::exp).collect();
    let sum = total(weights.iter().copied());
    let share = |weight: &Real| if sum.is_finite() { *weight / sum } else { Real::NAN };
    let want = |share: Real| Want::Near(Near { flushes: true, ..Near::new(share.into(), 2.0 * BOUND, 0.0) });
    weights.iter().map(share).map(want).collect()
}

fn log_softmax(lane: &[Element], _: DType) -> Vec<Want> {
    let values = reals(lane);
    let shift = logsumexp(&values);
    let want = |&x: &Real| Want::within(BOUND, x - shift, shift.to_f64().abs().max(1.0));
    values.iter().map(|x| if shift.is_finite() { want(x) } else { Want::Anything }).collect()
}

fn first_extreme(lane: &[Element], side: Ordering) -> usize {
    let beats = |x: Element, best: Element| match is_whole(x.dtype) {
        true => x.int().cmp(&best.int()) == side,
        false => !best.double().is_nan() && x.double().order(best.double()).is_none_or(|order| order == side),
    };
    (1..lane.len()).fold(0, |best, at| if beats(lane[at], lane[best]) { at } else { best })
}

fn extreme(lane: &[Element], side: Ordering) -> Want {
    let best = lane[first_extreme(lane, side)];
    if is_whole(best.dtype) { Want::Bits(best) } else { Want::within(0.0, best.double(), 0.0) }
}
