//! Formulas in `math!`. That they compile is part of each test.

use num_complex::{c32, c64};
use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result};

use crate::engine::programs::cost;
use crate::support::common::fresh_gpu;
use crate::support::literals::{assert_holds, assert_refused, vector};

#[test]
fn operators_bind_as_in_rust() {
    let [a, b, c, d] = [8.0_f32, 2.0, 5.0, 3.0].map(|value| vector([value]));
    assert_holds(math!((a - b) / (c - d)), [3.0_f32]);
    assert_holds(math!(&a * 2.0 + 1.0 - -b * -(c - d) % 3), [16.0_f32]);
    assert_holds(math!(1 - a / b / 2 - (a * b).sqrt().max(..)), [-5.0_f32]);
    assert_holds(math!(a), [8.0_f32]);
    let bits = vector([0b1100_u8]);
    assert_holds(math!(!bits & 15 | bits << 1 + 1 ^ 1 >> (bits - 12)), [0b11_0011_u8]);
    assert_holds(math!(true ^ a.gt(&b) & (c - d).lt(0)), [true]);
}

#[test]
fn any_number_stands_on_either_side() {
    let (x, beta, count, steps) = (vector([4.0_f32]), 0.75_f32, 2_usize, [1.0, 9.0]);
    assert_holds(math!((1.0 - beta).sqrt() * x / count + beta.powi(2) * 16.0 * x - steps[1]), [28.0_f32]);
    assert_holds(math!(count * x + x.len() as f64 * x), [12.0_f32]);
    assert_holds(math!(c64(0, 1) * x + c32(1.0, 0.0)), [c32(1.0, 4.0)]);
}

#[test]
fn numbers_mix_and_divide_as_in_maths() {
    fn scaled<T: Element>(x: &Tensor, factor: T) -> Result<Tensor> {
        math!(x * (factor + 1))
    }
    let (x, zero, beta) = (vector([4.0_f32]), 0_usize, &0.5_f64);
    assert_holds(math!(1 / 2 * x + 2.0 * 3_u64 * x / (1 - beta.powi(2))), [34.0_f32]);
    assert_holds(math!(x * (-7 % 3) + (-0.5 % 2) - (1 << 2) + (beta * 8).sqrt()), [7.5_f32]);
    assert_holds(math!(1 / zero * x), [f32::INFINITY]);
    assert_holds(math!(x * usize::MAX), [4.0 * usize::MAX as f32]);
    assert_holds(math!(x * (usize::MAX * usize::MAX * 4 / 2_f64.powi(130))), [4.0_f32]);
    assert_holds(scaled(&x, c32(0.0, 1.0)), [c32(4.0, 4.0)]);
    assert_refused(math!(x * (1 + (0.5 & 1))), ErrorKind::Value, &["0.5 & 1"]);
}

#[test]
fn the_first_error_is_the_result() {
    let (x, mut y) = (vector([1, 2]), vector([1, 2, 3]));
    let borrowed = &mut y;
    assert_refused(math!((x * 2 + *borrowed).exp() / x.sum(9)), ErrorKind::Shape, &["add: ", "[2]", "[3]"]);
}

#[test]
fn a_step_of_adam_is_one_kernel() -> Result<()> {
    let gpu = fresh_gpu();
    let [p, m, v, g] = [1.0_f32, 0.0, 0.0, 2.0].map(|value| Tensor::from_slice(&gpu, &[value], 1));
    let (first, second, rate) = (0.9, 0.999, 0.5);
    let [dispatches, _] = cost(&gpu, || {
        let m = math!(first * m + (1.0 - first) * g)?;
        let v = math!(second * v + (1.0 - second) * g * g)?;
        let p = math!(p - rate * (m / (1.0 - first)) / ((v / (1.0 - second)).sqrt() + 1e-8))?;
        let (p, ..) = Tensor::eval_all((p, m, v))?;
        assert!((p.to_scalar::<f32>()? - 0.5).abs() < 1e-5);
        Ok(p)
    })?;
    assert_eq!(dispatches, 1);
    Ok(())
}
