//! Functions that are given by samples or by coefficients. Those of a polynomial run from the highest power down.

use super::prelude::*;

records! {
    Division(quotient, remainder);
    PolynomialFit(coefficients, residuals, rank, singular_values, rcond);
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
    Ok(if given.rank() == 0 { given } else { floating(given).diff(1, 0)? }.into())
}

/// The dtype of `x` times a plain float.
fn float_dtype(x: &Tensor) -> DType {
    crate::result_type([x.dtype()], Kind::Float)
}

/// The coefficients. One number is a constant.
fn coefficients(p: Tensor) -> Result<Tensor> {
    if p.rank() == 0 { p.reshape(1) } else { Ok(p) }
}

/// A polynomial after `count` steps. After none it is the array itself.
fn stepped(p: Array, count: usize, step: impl FnMut(Tensor, usize) -> Result<Tensor>) -> Result<Kept> {
    if count == 0 && p.rank() > 0 {
        return Ok(Kept(p));
    }
    (0..count).try_fold(coefficients(p.tensor()?)?, step).map(|p| Kept(Array::new(p)))
}

functions! { device;
    /// Each entry of an axis less the one before it, `n` times over, once `prepend` and `append` are joined on.
    fn diff(
        a: Array, n: usize = 1, axis: isize = -1, prepend: Option<Tensor> = null, append: Option<Tensor> = null,
    ) -> Kept {
        crate::diff(&a, n, axis, prepend, append).map(Kept)
    }

    /// The slopes of samples along these axes, or along each, by differences of the second order. Several give a list.
    /// `spacings` are the step for all axes, or for each its step or its coordinates. The ends have `edge_order`, 1 or 2.
    fn gradient(
        f: Tensor, spacings: Rest<Value>; axis: Axis = null, edge_order: usize = 1,
    ) -> Either<Tensor, Vec<Tensor>> {
        let chosen = super::shapes::chosen_axes(f.shape(), axis)?;
        ensure!(f.dtype() != DType::Bool || chosen.is_empty(), DType, "not defined for {}", f.dtype());
        let spacings = match &spacings.0[..] {
            [] => vec![Number::Int(1).into(); chosen.len()],
            [step] if !matches!(step, Value::Array(x) if x.rank() > 0) => vec![step.clone(); chosen.len()],
            each => each.to_vec(),
        };
        ensure!(spacings.len() == chosen.len(), DType, "{} axes cannot have {} spacings", chosen.len(), spacings.len());
        let slope = |(&axis, spacing): (&usize, _)| f.gradient(steps(device, spacing, f.shape()[axis])?, axis, edge_order);
        let mut slopes = chosen.iter().zip(&spacings).map(slope).collect::<Result<Vec<_>>>()?;
        Ok(if slopes.len() == 1 { Either::First(slopes.remove(0)) } else { Either::Second(slopes) })
    }

    /// The integral of samples along an axis by the trapezoid rule. They lie at `x`, or else `dx` apart.
    fn trapezoid(y: Tensor, x: Option<Tensor> = null, dx: Value = 1, axis: isize = -1) -> Tensor {
        axis_of(y.shape(), axis)?;
        let steps = match (x, dx) {
            (Some(x), _) => x.diff(1, if x.rank() == 1 { 0 } else { axis })?,
            (None, dx @ Value::Weak(_)) => return y.trapezoid(dx.plain(device)?, axis),
            // A vector of `dx` broadcasts as any array does, and does not follow `axis`.
            (None, Value::Array(dx)) if dx.rank() == 1 && y.rank() > 1 => dx.tensor().unsqueeze(0)?,
            (None, dx) => dx.tensor(device)?,
        };
        let (y, steps) = both(y, steps)?;
        y.trapezoid(steps, axis)
    }

    /// The values plus whole periods, so that none jumps by more than half of one. Jumps below `discont` stay.
    fn unwrap(p: Tensor, discont: Option<f64> = null, axis: isize = -1; period: Value = 6.283185307179586) -> Tensor {
        if let Value::Weak(_) = period {
            return p.unwrap_phase_with(axis, period.plain(device)?, discont);
        }
        let (p, period) = both(p, period.tensor(device)?)?;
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
        ensure!(p.rank() > 0, DType, "one number is no sequence of coefficients");
        if p.shape()[0] == 0 {
            return x.zeros_like();
        }
        let (p, x) = both(p, x)?;
        p.polyval(x)
    }

    /// The polynomial of degree `deg` that comes closest to `y` at `x` by least squares, or one for each column of `y`. The
    /// weights `w` multiply the residuals. With `full` it also gives the other results of `lstsq`, and `rcond`.
    fn polyfit(
        x: Tensor, y: Tensor, deg: usize, rcond: Option<f64> = null, full: bool = false, w: Option<Tensor> = null,
    ) -> Either<Tensor, PolynomialFit> {
        let (points, values) = (Sizes(x.shape()), Sizes(y.shape()));
        let fit = matches!((points.0, values.0), ([len], [other] | [other, _]) if len == other && *len > 0);
        ensure!(fit, DType, "shapes {points} and {values} are not points and their values");
        if let Some(weights) = w.as_ref().map(|w| Sizes(w.shape())) {
            ensure!(weights.0 == points.0, DType, "weights of shape {weights} do not fit {} points", x.len());
        }
        let rcond = rcond.unwrap_or(x.len() as f64 * x.dtype().eps().unwrap_or(f64::EPSILON));
        let fit = doubled(x)?.polyfit(y, deg, w.as_ref(), Some(rcond))?;
        if !full {
            return Ok(Either::First(fit.solution));
        }
        let rcond = Tensor::full(device, (), rcond, DType::F64)?;
        Ok(Either::Second(PolynomialFit::of([fit.solution, fit.residuals, fit.rank, fit.singular_values, rcond])))
    }

    /// The derivative of order `m`.
    fn polyder(p: Array, m: usize = 1) -> Kept {
        let (dtype, order) = (promote(p.dtype(), DType::I64), m.min(p.shape().iter().product::<usize>() + 1));
        stepped(p, order, |p, _| cast(p, dtype).polyder())
    }

    /// The antiderivative of order `m`. Each integration adds the next of the constants `k`, or the only one.
    fn polyint(p: Array, m: usize = 1, k: Tensor = 0) -> Kept {
        let (dtype, constants) = (promote(promote(p.dtype(), k.dtype()), DType::F64), coefficients(k)?);
        let count = constants.shape()[0];
        ensure!(count >= m || count == 1, Value, "{count} constants are neither one nor enough for {m} integrations");
        stepped(p, m, |p, step| cast(p, dtype).polyint(constants.slice(s![step % count])))
    }

    /// The quotient and the remainder, which keeps its leading zeros.
    fn polydiv(u: Tensor, v: Tensor) -> Division {
        let dtype = promote(float_dtype(&u), float_dtype(&v));
        let [u, v] = [u, v].map(|p| cast(coefficients(p)?, promote(dtype, DType::F32)));
        let (quotient, rest) = u?.polydiv(v)?;
        Ok(Division::of((cast(quotient, dtype)?, cast(rest, dtype)?)))
    }

    /// The complex roots, from the largest magnitude down. The first coefficient must not be 0.
    fn roots(p: Tensor) -> Tensor {
        p.roots()
    }

    /// The polynomial with these roots whose first coefficient is 1, or a square matrix's characteristic one.
    fn poly(seq_of_zeros: Tensor) -> Tensor {
        let zeros = coefficients(seq_of_zeros)?;
        if matches!(zeros.dtype(), DType::F32 | DType::C64) { zeros } else { doubled(zeros)? }.poly()
    }

    /// A row for each element of a vector, with its powers from `N - 1` down to 0, or up. It has 64 bits.
    fn vander(x: Tensor, N: Option<usize> = null, increasing: bool = false) -> Tensor {
        cast(x.clone(), promote(x.dtype(), DType::I64)).vander(N.unwrap_or(x.len()), increasing)
    }
}
