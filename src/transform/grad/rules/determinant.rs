//! The derivatives of `det`, at any rank. None of them divides by a pivot or a singular value that may be 0.

use super::linalg::{identity, sides};
use super::range::{log_size, size, times_power};
use super::{Backward, Shares, adjoint, conjugated, over};
use crate::error::Result;
use crate::plan::families::linalg::Triangle;
use crate::prelude::*;

pub fn det(call: &Backward) -> Result<Shares> {
    let factor = conjugated(&call.cotangent(0).unsqueeze(-1).unsqueeze(-1)?)?;
    call.each(|_| conjugated(&cofactors(&[call.inputs[0].clone(), factor.clone()])?))
}

/// Of a matrix, a number and any directions: that number times the derivative of the cofactors in all of the directions.
/// Derivatives are symmetric in their directions, so the gradient is this again, with the cotangent as one of them.
fn cofactors(inputs: &[Tensor]) -> Result<Tensor> {
    let rule = |call: &Backward| {
        let direction = conjugated(&call.cotangent(0)?)?;
        call.each(|at| {
            let mut inputs = call.inputs.clone();
            match at {
                0 => inputs.push(direction.clone()),
                1 => inputs[1] = inputs[1].ones_like()?,
                _ => inputs[at] = direction.clone(),
            }
            conjugated(&if at == 1 { cofactors(&inputs).mul(&direction) } else { cofactors(&inputs) }?)
        })
    };
    Tensor::by_rule(&Vec::from_iter(inputs), rule, |inputs| {
        let (a, factor, directions) = (inputs[0], inputs[1], &inputs[2..]);
        match directions.len() {
            0 => plain_cofactors(a, factor),
            order if order >= sides(a)[0] => a.zeros_like(),
            _ => by_singular_values(a, directions).mul(factor),
        }
    })
}

fn plain_cofactors(a: &Tensor, factor: &Tensor) -> Result<Tensor> {
    // The rows, and then the columns, are brought to the size of 1.
    let logs = log_size(&size(a)?)?;
    let rows = whole(&logs.max(keepdims(-1))?)?;
    let cols = whole(&logs.sub(&rows).max(keepdims(-2))?)?;
    let a = times_power(a, &rows.add(&cols).neg()?)?;
    let mut total = rows.sum(keepdims(-2)).add(cols.sum(keepdims(-1)))?;
    let cofactors = match sides(&a)[0] {
        2 => identity(&a).select(a.flip([-2, -1]), a.flip([-2, -1]).neg())?,
        3 => a.roll(-1, -2)?.cross(&a.roll(1, -2)?, -1)?,
        side => {
            let (p, l, u) = a.lu()?;
            let [adjugate, _, exponent] = adjugate(&u.reshape([a.len() / (side * side), side, side])?)?;
            let of_u = adjugate.transpose(1, 2).reshape(a.shape())?;
            total = total.add(exponent.reshape(total.shape()))?;
            let permuted = l.transpose(-2, -1).solve_triangular(&of_u, Triangle::UnitUpper)?;
            p.matmul(&permuted).mul(p.det().reshape(total.shape()))?
        }
    };
    times_power(&cofactors.mul(factor)?, &total.sub(rows).sub(cols)?)
}

fn whole(logs: &Tensor) -> Result<Tensor> {
    logs.is_finite().select(logs.round(), 0)
}

/// Of a list of upper triangles: their adjugates and determinants over a power of 2, and its exponent.
///
/// The adjugate of `[[A, B], [0, D]]` is `[[det D adj A, -adj A B adj D], [0, det A adj D]]`.
fn adjugate(u: &Tensor) -> Result<[Tensor; 3]> {
    let [count, side, _] = u.dims()?;
    if side == 1 {
        return Ok([u.ones_like()?, u.clone(), Tensor::zeros(u.device(), u.shape(), DType::F32)?]);
    }
    let (half, mut even) = (side.div_ceil(2), u.clone());
    if side % 2 == 1 {
        even = u.pad([(0, 0), (0, 1), (0, 1)], 0)?;
        even = identity(&even).bitwise_and(even.indices_along(2).eq(side)).select(1, &even)?;
    }
    let block = |row: usize, col: usize| even.part(1, row * half, half).part(2, col * half, half);
    let [[adj_a, adj_d], [det_a, det_d], [first, second]] = adjugate(&Tensor::concat(&[block(0, 0), block(1, 1)], 0)?)?
        .map(|both| [both.part(0, 0, count), both.part(0, count, count)]);
    let top = Tensor::concat(&[adj_a.mul(&det_d)?, adj_a.matmul(block(0, 1)).matmul(&adj_d).neg()?], 2)?;
    let bottom = adj_d.mul(&det_a)?.preceded_by(half, 0, 2)?;
    let (all, det) = (Tensor::concat(&[top, bottom], 1)?.part(1, 0, side).part(2, 0, side), det_a.mul(det_d)?);
    let exponent = whole(&log_size(&size(&all).max(keepdims([1, 2])).maximum(size(&det))?)?)?;
    let back = exponent.neg()?;
    Ok([times_power(&all, &back)?, times_power(&det, &back)?, exponent.add(first).add(second)?])
}

/// The derivative in `m` directions, of which there are fewer than rows.
///
/// In the singular vectors' basis the matrix is diagonal, and the result is affine in each of its entries. So the smallest
/// `m` are interpolated between plus and minus the next one. Those matrices are regular, and no term in their derivatives is
/// larger than the product of the values above that one, which is the size of the result.
fn by_singular_values(a: &Tensor, directions: &[&Tensor]) -> Result<Tensor> {
    let ((u, s, vh), order) = (a.svd()?, directions.len());
    let (large, (u_h, v)) = (sides(a)[0] - order - 1, (adjoint(&u)?, adjoint(&vh)?));
    let (above, unit) = (s.narrow(-1, 0, large)?, s.narrow(-1, large, 1)?);
    // A new first axis has each choice of signs.
    let choices = Tensor::indices(a.device(), 1 << order).reshape([&[1 << order][..], &vec![1; s.rank()]].concat())?;
    let bits = choices.shift_right(Tensor::indices(a.device(), order)).bitwise_and(1);
    let signs = bits.cast(s.dtype()).mul_add(2, -1)?;
    let weights = over(&s.narrow(-1, large + 1, order)?, &unit).add(&signs).mul(0.5).prod(keepdims(-1))?;
    let regular =
        over(&unit, &above)?.pad(Vec::from_iter((1..=s.rank()).map(|axis| (0, usize::from(axis == s.rank())))), 1)?;
    let spread = |x: &Tensor| x.broadcast_to([&weights.shape()[..s.rank()], &x.shape()[x.rank() - 1..]].concat());
    let inverses = Tensor::concat(&[spread(&regular)?, spread(&signs)?], -1).unsqueeze(-2)?;

    // `adj A = det` is differentiated in each subset of the directions, with the determinant at the point as 1.
    let turned = directions.iter().map(|&each| u_h.matmul(each).matmul(&v)).collect::<Result<Vec<_>>>()?;
    let mut adjugates = vec![identity(a).select(&inverses, 0).cast(a.dtype())?];
    for subset in 1..1_usize << order {
        let members = (0..order).filter(|member| subset >> member & 1 == 1);
        let terms = members.map(|member| adjugates[subset - (1 << member)].matmul(&turned[member]));
        let terms = terms.collect::<Result<Vec<_>>>()?;
        let det = identity(a).select(terms[0].diagonal(0, -2, -1).sum(keepdims(-1)).unsqueeze(-1), 0)?;
        adjugates.push(terms.iter().try_fold(det, |rest, term| rest.sub(term)).mul(&inverses)?);
    }
    let diagonal_case = adjugates[(1 << order) - 1].mul(weights.unsqueeze(-1)).sum(0)?;
    let factor = u.det().mul(vh.det()).mul(above.prod(-1)).unsqueeze(-1).unsqueeze(-1);
    v.matmul(&diagonal_case).matmul(&u_h).transpose(-2, -1).mul(factor)
}
