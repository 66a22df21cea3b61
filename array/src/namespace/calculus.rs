//! Functions that are given by samples or by coefficients. Those of a polynomial run from the highest power down.

use super::prelude::*;

records! { Division(quotient, remainder); }

/// In 64 bits, as NumPy computes much.
pub(super) fn doubled(x: Tensor) -> Result<Tensor> {
    let dtype = promote(x.dtype(), DType::F64);
    cast(x, dtype)
}

pub(super) fn both(a: Tensor, b: Tensor) -> Result<(Tensor, Tensor)> {
    let dtype = promote(a.dtype(), b.dtype());
    Ok((cast(a, dtype)?, cast(b, dtype)?))
}

/// The steps between samples, from one step or from their coordinates.
fn steps(device: &Device, spacing: &Value, size: usize) -> Result<Operand> {
    let Value::Array(given) = spacing else { return spacing.plain(device) };
    let (given, shape) = (given.tensor()?, Sizes(given.shape()));
    ensure!(
        shape.0.is_empty() || shape.0 == [size],
        Shape,
        "a spacing is a number or {size} coordinates, not of shape {shape}"
    );
    let floats = if given.dtype().kind() < Kind::Float { doubled(given)? } else { given };
    Ok(if floats.rank() == 0 { floats } else { floats.diff(1, 0)? }.into())
}

functions! { device;
    /// Each entry of an axis less the one before it, `n` times over, once `prepend` and `append` are joined on.
    fn diff(
        a: Array, n: usize = 1, axis: isize = -1, prepend: Option<Tensor> = null, append: Option<Tensor> = null,
    ) -> Array {
        crate::diff(&a, n, axis, prepend, append)
    }

    /// The slopes of samples along these axes, or along each, by differences of the second order. Several give a list.
    /// `spacings` are the step for all axes, or for each its step or its coordinates. The ends have `edge_order`, 1 or 2.
    fn gradient(
        f: Tensor, spacings: Rest<Value>; axis: Axis = null, edge_order: usize = 1,
    ) -> Either<Tensor, Vec<Tensor>> {
        ensure!(f.dtype() != DType::Bool, DType, "not defined for {}", f.dtype());
        let chosen = axis.unwrap_or_else(|| (0..f.rank() as isize).collect());
        let spacings = match &spacings.0[..] {
            [] => vec![Number::Int(1).into(); chosen.len()],
            [step] if !matches!(step, Value::Array(x) if x.rank() > 0) => vec![step.clone(); chosen.len()],
            each => each.to_vec(),
        };
        ensure!(spacings.len() == chosen.len(), Value, "{} axes cannot have {} spacings", chosen.len(), spacings.len());
        let slope = |(&axis, spacing)| {
            f.gradient(steps(device, spacing, f.shape()[axis_of(f.shape(), axis)?])?, axis, edge_order)
        };
        let mut slopes = chosen.iter().zip(&spacings).map(slope).collect::<Result<Vec<_>>>()?;
        Ok(if slopes.len() == 1 { Either::First(slopes.remove(0)) } else { Either::Second(slopes) })
    }

    /// The integral of samples along an axis by the trapezoid rule. They lie at `x`, or else `dx` apart.
    fn trapezoid(y: Tensor, x: Option<Tensor> = null, dx: f64 = 1, axis: isize = -1) -> Tensor {
        let Some(x) = x else { return y.trapezoid(dx, axis) };
        let (y, steps) = both(y, x.diff(1, if x.rank() == 1 { 0 } else { axis })?)?;
        y.trapezoid(steps, axis)
    }

    /// The values plus whole periods, so that none jumps by more than half of one. Jumps below `discont` stay.
    fn unwrap(p: Tensor, discont: Option<f64> = null, axis: isize = -1; period: Operand = 6.283185307179586) -> Tensor {
        p.unwrap_phase_with(axis, period, discont)
    }

    /// At `x`, the function that is `fp` at the rising points `xp` and straight between. Beyond them it is constant, or
    /// `left` and `right`. With a `period` it repeats, and the points may be in any order.
    fn interp(
        x: Tensor, xp: Tensor, fp: Tensor, left: Option<Tensor> = null, right: Option<Tensor> = null,
        period: Option<f64> = null,
    ) -> Tensor {
        crate::interp(x, xp, fp, [left, right], period)
    }

    /// The value of the polynomial `p` at each of the points `x`.
    fn polyval(p: Tensor, x: Tensor) -> Tensor {
        let (p, x) = both(p, x)?;
        p.polyval(x)
    }

    /// The polynomial of degree `deg` that comes closest to `y` at `x` by least squares, or one for each column of `y`. The
    /// weights `w` multiply the residuals.
    fn polyfit(x: Tensor, y: Tensor, deg: usize, rcond: Option<f64> = null; w: Option<Tensor> = null) -> Tensor {
        let rcond = rcond.unwrap_or(x.len() as f64 * x.dtype().eps().unwrap_or(f64::EPSILON));
        Ok(doubled(x)?.polyfit(y, deg, w.as_ref(), Some(rcond))?.solution)
    }

    /// The derivative of order `m`.
    fn polyder(p: Tensor, m: usize = 1) -> Tensor {
        let (dtype, order) = (promote(p.dtype(), DType::I64), m.min(p.len() + 1));
        (0..order).try_fold(p, |p, _| cast(p, dtype).polyder())
    }

    /// The antiderivative of order `m`. Each integration adds the constant `k`.
    fn polyint(p: Tensor, m: usize = 1, k: f64 = 0) -> Tensor {
        (0..m).try_fold(p, |p, _| doubled(p).polyint(k))
    }

    /// The quotient and the remainder, which keeps its leading zeros.
    fn polydiv(u: Tensor, v: Tensor) -> Division {
        let (u, v) = both(u, v)?;
        u.polydiv(v).map(Division::of)
    }

    /// The complex roots, from the largest magnitude down. The first coefficient must not be 0.
    fn roots(p: Tensor) -> Tensor {
        p.roots()
    }

    /// The polynomial with these roots whose first coefficient is 1, or a square matrix's characteristic one.
    fn poly(seq_of_zeros: Tensor) -> Tensor {
        seq_of_zeros.poly()
    }

    /// A row for each element of a vector, with its powers from `N - 1` down to 0, or up. It has 64 bits.
    fn vander(x: Tensor, N: Option<usize> = null, increasing: bool = false) -> Tensor {
        cast(x.clone(), promote(x.dtype(), DType::I64)).vander(N.unwrap_or(x.len()), increasing)
    }
}
