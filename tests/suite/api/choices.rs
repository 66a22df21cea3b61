//! `select` of two scalars is `f32`, but loses no digits where it next meets an `f64`.

use wgtensor::Result;
use wgtensor::num_complex::Complex64;
use wgtensor::prelude::*;

use crate::support::common::gpu;
use crate::support::literals::{assert_holds, vector};

/// A choice of scalars, and the same in `f64`.
fn choices(mask: &Tensor) -> Result<[Tensor; 2]> {
    Ok([mask.select(0.1, 0.7)?, mask.select(Tensor::full(gpu(), (), 0.1, DType::F64), 0.7)?])
}

macro_rules! cases {
    (|$x:ident, $c:ident| $($case:expr),+ $(,)?) => {
        [$((stringify!($case), (|$x, $c| $case) as fn(&Tensor, &Tensor) -> Result<Tensor>)),+]
    };
}

#[test]
fn a_cast_or_an_op_in_f32_sees_the_rounded_values() -> Result<()> {
    let choice = vector([true, false]).select(0.1, 1e-60)?;
    assert_holds(choice.cast(DType::F64), [0.1_f32.into(), 0.0_f64]);
    assert_holds(choice.mul(1), [0.1_f32, 0.0]);
    assert_holds(vector([1.0_f64]) * choice.cast(DType::F32), [0.1_f32.into(), 0.0_f64]);
    assert_holds(vector([1.0_f64]) * vector([false]).select(0.3, &choice), [0.1, 1e-60]);
    Ok(())
}

#[test]
fn every_op_that_promotes_gets_the_digits() -> Result<()> {
    let x = vector([0.1, 0.7, 0.3, -1.1, 0.9, 0.1, 1.3, 0.2, 0.7_f64]).reshape((3, 3))?;
    let both = choices(&Tensor::eye(gpu(), 3, DType::Bool)?)?;
    let cases = cases! { |x, c|
        c * x,
        x.clamp(c, 1),
        x.scale_add(1, c),
        x.is_close(c, 0.0, 0.0),
        x.gt(0).select(c, x),
        Tensor::complex(x, c),
        Tensor::concat(&[c, x], 0),
        Tensor::stack(&[x, c], 0),
        x.slice_assign(s![0], c.slice(s![1])),
        x.scatter(&[vector([1])], c.slice(s![0])),
        x.index_add(vector([1, 0, 1]), c, 0),
        x.slice(s![0, ..1]).pad([(1, 1)], c.slice(s![0])),
        c.matmul(x),
        x.linear(c),
        Tensor::einsum("ij,jk", &[x, c]),
        c.vecdot(x, 0),
        c.gt(0.5).select(Complex64::new(0.1, 0.2), c).vecdot(x, 0),
        x.kron(c),
        c.cross(x, 0),
        c.solve(x),
        x.solve(c),
        c.slice(s![0]).polyval(x),
        x.slice(s![0]).polyval(c),
        c.isin(x),
        c.slice(s![0]).searchsorted(x, Side::Right),
        x.histogram(c.slice(s![0, ..2]), None).map(|both| both.0),
        x.interp(c.slice(s![0, ..2]), c.slice(s![1, ..2])),
        x.conv1d(c.unsqueeze(0), Some(&c.slice(s![0, ..1])?), Conv::default()),
        x.rms_norm_with(3, Some(&c.slice(s![0])?), 0.0),
        c.scaled_dot_product_attention(x, c, Attention::default().mask(c)),
    };
    for (name, case) in cases {
        assert_eq!(case(&x, &both[0]).to_bytes()?, case(&x, &both[1]).to_bytes()?, "{name}");
    }
    Ok(())
}

#[test]
fn a_view_of_it_keeps_them() -> Result<()> {
    // Large enough that a part is copied out.
    let mask = Tensor::arange(gpu(), 0..1 << 16, DType::I32).remainder(3).eq(0).reshape((256, 256)).eval()?;
    let (one, both) = (vector([1.0_f64]), choices(&mask)?);
    let cases = cases! { |x, c|
        x * c.t().reshape(-1).slice(s![..9]),
        x * c.slice(s![3..6, ..;-50]).t().slice(s![1..]).flip(0),
        x * c.slice(s![..100;-2]).eval().slice(s![2, ..9]),
        x * Tensor::eval_all([c.slice(s![5.., ..;-1])?])?[0].diagonal(0, 0, 1).contiguous().unsqueeze(0),
        x * c.unstack(1)?[7].tile(2).broadcast_to((2, 512)).stop_gradient().t(),
    };
    for (name, case) in cases {
        assert_eq!(case(&one, &both[0]).to_vec::<f64>()?, case(&one, &both[1]).to_vec::<f64>()?, "{name}");
    }
    Ok(())
}
