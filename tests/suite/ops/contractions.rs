//! `einsum` and the other products, against plain loops and NumPy's values.

use std::collections::BTreeMap;

use half::f16;
use num_complex::c32;
use wgtensor::DType::{Bool, F16, F32, I8, I32, U8, U64};
use wgtensor::ErrorKind::{Axis, DType as WrongDType, DeviceMismatch, Limit, Shape, TooLarge, Value};
use wgtensor::prelude::*;
use wgtensor::{Result, Testing};

use crate::support::common::{fresh_gpu, gpu, gpu_with, rng};
use crate::support::literals::{assert_holds, assert_refused, vector};

fn counting(shape: &[usize]) -> Result<Tensor> {
    Tensor::from_slice(gpu(), &Vec::from_iter(0..shape.iter().product::<usize>() as i32), shape)
}

/// `einsum` of lazy zeros, which compiles nothing.
fn on_zeros(formula: &str, shapes: &[&[usize]]) -> Result<Tensor> {
    let operands = shapes.iter().map(|shape| Tensor::zeros(gpu(), shape, U8));
    Tensor::einsum(formula, &operands.collect::<Result<Vec<_>>>()?)
}

/// The definition: a loop over every value of every label.
fn summed_by_loops(operands: &[(String, Vec<usize>, Vec<i32>)], result: &str) -> Vec<i32> {
    let axes = operands.iter().flat_map(|(labels, shape, _)| labels.chars().zip(shape.iter().copied()));
    let mut sizes = BTreeMap::new();
    axes.for_each(|(label, size)| *sizes.entry(label).or_insert(1) = size.max(*sizes.get(&label).unwrap_or(&1)));
    let result_shape: Vec<usize> = result.chars().map(|label| sizes[&label]).collect();
    let mut sums = vec![0; result_shape.iter().product()];
    for mut rest in 0..sizes.values().product() {
        let digit = |(&label, &size): (&char, &usize)| {
            let digit = rest % size;
            rest /= size;
            (label, digit)
        };
        let index: BTreeMap<char, usize> = sizes.iter().map(digit).collect();
        let place = |labels: &str, shape: &[usize]| {
            labels.chars().zip(shape).fold(0, |place, (label, size)| place * size + index[&label] % size)
        };
        let factors = operands.iter().map(|(labels, shape, values)| values[place(labels, shape)]);
        sums[place(result, &result_shape)] += factors.product::<i32>();
    }
    sums
}

#[test]
fn random_formulas_give_what_loops_do() -> Result<()> {
    let mut rng = rng(160);
    for count in [1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 10] {
        let sizes: BTreeMap<char, usize> = "abcdE".chars().map(|label| (label, rng.usize(2..5))).collect();
        let (mut operands, mut tensors) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let labels: String = (0..rng.usize(..5)).map(|_| *rng.choice(sizes.keys()).unwrap()).collect();
            let broadcast = char::from(*rng.choice(b"abcdEvwxyz").unwrap());
            let size = |label| if label == broadcast { 1 } else { sizes[&label] };
            let shape: Vec<usize> = labels.chars().map(size).collect();
            let values: Vec<i32> = (0..shape.iter().product()).map(|_| rng.choice([-2, -1, 1, 3]).unwrap()).collect();
            let backwards: Vec<i32> = values.iter().rev().copied().collect();
            tensors.push(match rng.u8(..4) {
                0 => Tensor::from_slice(gpu(), &backwards, &shape).flip(..)?,
                _ => Tensor::from_slice(gpu(), &values, &shape)?,
            });
            operands.push((labels, shape, values));
        }
        let left = operands.iter().map(|(labels, ..)| &labels[..]).collect::<Vec<_>>().join(",");
        let mut result: Vec<char> = sizes.keys().copied().filter(|&label| left.contains(label) && rng.bool()).collect();
        rng.shuffle(&mut result);
        let result = String::from_iter(result);
        let formula = format!("{left}->{result}");
        let got = Tensor::einsum(&formula, &tensors).to_vec::<i32>()?;
        assert_eq!(got, summed_by_loops(&operands, &result), "{formula} on {tensors:?}");
    }
    Ok(())
}

#[test]
fn ellipses_and_implicit_results_have_numpys_shapes() -> Result<()> {
    assert_eq!(on_zeros("ba,Cc", &[&[2, 3], &[4, 5]]).shape()?, [4, 3, 2, 5]);
    assert_eq!(on_zeros("i...j,j...", &[&[2, 7, 1, 3], &[3, 5]]).shape()?, [7, 5, 2]);
    assert_eq!(on_zeros(" i ... , ...-> ... i", &[&[2], &[3, 1]]).shape()?, [3, 1, 2]);
    assert_eq!(on_zeros("iij,->j...", &[&[2, 2, 1], &[]]).shape()?, [1]);
    assert_eq!(on_zeros("...i->", &[&[4]]).rank()?, 0);
    assert_eq!(on_zeros("...,...", &[&[1; 32], &[2]]).rank()?, 32);
    assert_eq!(on_zeros("ij,jk", &[&[0, 1], &[3, 2]]).shape()?, [0, 2]);
    Ok(())
}

#[test]
fn an_empty_sum_is_zero_whatever_it_would_have_multiplied() -> Result<()> {
    let nothing = Tensor::zeros(gpu(), [0], F32)?;
    assert_holds(Tensor::einsum("i,j->i", &[vector([f32::INFINITY]), nothing]), [0.0_f32]);
    Ok(())
}

#[test]
fn a_mistake_names_the_label_and_the_shapes() {
    let refused = |formula, shapes: &[&[usize]], kind, words: &[&str]| {
        assert_refused(on_zeros(formula, shapes), kind, &[&["einsum: "], words].concat());
    };
    refused("ij,jk", &[&[2, 3], &[4, 5]], Shape, &["label j", "3 in shape [2, 3]", "4 in [4, 5]"]);
    refused("...i,...i", &[&[2, 3], &[4, 3]], Shape, &["`...`", "[2, 3]", "[4, 3]"]);
    refused("ii", &[&[1, 3]], Shape, &["label i", "[1, 3]"]);
    refused("ij", &[&[2]], Shape, &["\"ij\"", "2 axes", "[2]"]);
    refused("i", &[&[2, 3]], Shape, &["\"i\"", "[2, 3]"]);
    refused("...i->i", &[&[2, 3]], Shape, &["needs `...`"]);
    refused("i,j", &[&[2]], Value, &["2 operands, not 1"]);
    refused("", &[], Value, &["not 0"]);
    refused("i->j", &[&[2]], Value, &["label j"]);
    refused("i->ii", &[&[2]], Value, &["i twice"]);
    refused("i->i->i", &[&[2]], Value, &["'-'"]);
    refused("é", &[&[2]], Value, &["'é'"]);
    refused("...i...", &[&[2]], Value, &["dot"]);
    refused("i,j", &[&[1 << 16], &[1 << 16]], TooLarge, &["[65536, 65536]"]);
    refused("...,i", &[&[1; 32], &[1]], Limit, &["rank of 33"]);
    refused(&",".repeat(64), &[&[][..]; 65], Limit, &["65 operands", "64"]);

    let signs = [vector([1_u64]), vector([1_i8])];
    assert_refused(Tensor::einsum("i,i", &signs), WrongDType, &["einsum: ", "u64", "i8"]);
    let elsewhere = Tensor::zeros(&fresh_gpu(), [0], U64).unwrap();
    assert_refused(Tensor::einsum("i,j", &[&signs[0], &elsewhere]), DeviceMismatch, &["einsum: "]);
    assert_refused(signs[0].kron(&elsewhere), DeviceMismatch, &["kron: "]);
}

#[test]
fn bools_are_logical_and_ints_wrap() -> Result<()> {
    // 256 products that are true would wrap to 0 in a byte.
    let all = Tensor::from_slice(gpu(), &[true; 256], [256])?;
    let rows = Tensor::from_slice(gpu(), &[[true; 256], [false; 256]].concat(), [2, 256])?;
    assert_holds(Tensor::einsum("ij,j", &[&rows, &all]), [true, false]);
    assert_holds(Tensor::einsum("ij,ij->i", &[&rows, &rows]), [true, false]);
    assert_holds(Tensor::einsum("i->", &[vector([100_i8, 100])]), [-56_i8]);
    assert_eq!(Tensor::einsum("i,i", &[all.cast(U8)?, all.cast(I8)?]).dtype()?, DType::I16);
    assert_eq!((all.outer(&all).dtype()?, rows.trace(0, 0, 1).dtype()?), (Bool, DType::I64));
    Ok(())
}

#[test]
fn narrow_floats_are_rounded_only_at_the_end() -> Result<()> {
    let halves = |value: f32, shape: &[usize]| {
        Tensor::from_slice(gpu(), &vec![f16::from_f32(value); shape.iter().product()], shape)
    };
    // The product of the first two is 2^21, which is past the largest f16.
    let operands = [halves(1024.0, &[2])?, halves(1024.0, &[2, 2])?, halves(1.0 / 1024.0, &[2, 9])?];
    let product = Tensor::einsum("i,ij,jk", &operands)?;
    assert_eq!(product.dtype(), F16);
    assert_holds(Ok(product), [f16::from_f32(4096.0); 9]);
    Ok(())
}

#[test]
fn a_contraction_moves_little_more_than_its_operands() -> Result<()> {
    let gpu = gpu_with(Testing { gpu_tuning: Some(true), ..Testing::default() });
    let ones = |shape: &[usize]| Tensor::from_slice(&gpu, &vec![1_f32; shape.iter().product()], shape);
    let cost = |formula, operands: &[&Tensor]| {
        let before = gpu.stats();
        _ = Tensor::einsum(formula, operands).add(1).eval()?;
        let bytes: usize = operands.iter().map(|operand| 4 * operand.len()).sum();
        let moved = (gpu.stats().bytes_moved - before.bytes_moved) as f64 / bytes as f64;
        assert!(moved < 1.1, "{formula} moved {moved} times its operands");
        Result::<_>::Ok(gpu.stats().dispatches - before.dispatches)
    };
    let (matrix, vector, cube) = (ones(&[64, 64])?, ones(&[64])?, ones(&[4, 64, 64])?);
    assert_eq!(cost("ij,jk,k->i", &[&matrix, &matrix, &vector])?, 2);
    assert_eq!(cost("ijk,j->ik", &[&cube, &vector])?, 1);
    assert_eq!(cost("j,ijk->ik", &[&vector, &cube])?, 1);
    assert_eq!(cost("ikj,kj->i", &[&cube, &matrix])?, 1);
    Ok(())
}

#[test]
fn tensordot_pairs_axes_in_the_order_given() -> Result<()> {
    let (a, b) = (counting(&[2, 3, 2])?, counting(&[3, 2])?);
    assert_holds(a.tensordot(&b, [1, 0], [0, -1]), [100, 115]);
    assert_eq!(a.tensordot(&b, [], []).shape()?, [2, 3, 2, 3, 2]);
    assert_refused(a.tensordot(&b, 0, 0), Shape, &["tensordot: ", "[2, 3, 2]", "[3, 2]"]);
    assert_refused(a.tensordot(&b, [1, 2], 0), Shape, &["tensordot: ", "axes [1, 2]", "axes [0]"]);
    assert_refused(a.tensordot(&counting(&[1])?, 0, 0), Shape, &["tensordot: ", "[1]"]);
    assert_refused(a.tensordot(&b, [0, 0], [1, 1]), Shape, &["tensordot: ", "twice"]);
    Ok(())
}

#[test]
fn vecdot_conjugates_its_first_operand_and_broadcasts_the_rest() -> Result<()> {
    let z = vector([c32(0.0, 1.0), c32(2.0, 1.0)]);
    assert_holds(z.vecdot(vector([c32(1.0, 0.0), c32(0.0, 3.0)]), 0), [c32(3.0, 5.0)]);
    let x = counting(&[2, 3])?;
    assert_holds(x.vecdot(vector([1, -1]), 0), [-3, -3, -3]);
    assert_holds(x.unsqueeze(1).vecdot(&x, -1), [5, 14, 14, 50]);
    assert_refused(x.vecdot(vector([1]), -1), Shape, &["vecdot: ", "3 and 1 elements"]);
    assert_refused(x.vecdot(&counting(&[3, 3])?, -1), Shape, &["vecdot: ", "[2, 3]", "[3, 3]", "broadcast"]);
    assert_refused(x.vecdot(&counting(&[])?, -1), Axis, &["vecdot: ", "axis -1", "[]"]);
    Ok(())
}

#[test]
fn outer_kron_and_trace() -> Result<()> {
    let x = counting(&[2, 2])?;
    assert_holds(x.t().outer(vector([1, -1])), [0, 0, 2, -2, 1, -1, 3, -3]);
    assert_holds(x.kron(vector([1, 10])), [0, 0, 1, 10, 2, 20, 3, 30]);
    assert_holds(vector([1, 10]).kron(&x.flip(0)?), [2, 3, 20, 30, 0, 1, 0, 10]);
    assert_eq!(x.kron(&counting(&[3, 0, 5])?).shape()?, [3, 0, 10]);
    let deep = Tensor::zeros(gpu(), [[1; 30].as_slice(), &[2, 3]].concat(), I32)?;
    assert_eq!(deep.kron(&deep).shape()?[29..], [1, 4, 9]);
    let long = Tensor::zeros(gpu(), [0, 1 << 40], I32)?;
    assert_refused(long.kron(&long), TooLarge, &["kron: ", "overflows"]);

    assert_holds(counting(&[2, 2, 3]).trace(1, -2, -1), [6_i64, 18]);
    assert_holds(x.trace(5, 0, 1), [0_i64]);
    assert_refused(vector([1]).trace(0, 0, 1), Axis, &["trace: ", "axis 1"]);
    Ok(())
}
