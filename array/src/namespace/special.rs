//! The functions of `scipy.special` that are no ufuncs.

use super::prelude::*;

functions! { device;
    /// The derivative of `digamma` of the order `n`, which is a whole number up to 100,000.
    fn polygamma(n: Argument, x: Argument) -> Array {
        Ufunc::of(&op::polygamma)?.plainly(device, &operands(device, &[x, n])?)
    }

    /// The sum of `(q + k) ** -x` from `k = 0` on, for `x` above 1. Without `q` it is Riemann's, on the whole line.
    fn zeta(x: Argument, q: Option<Argument> = null) -> Array {
        let ufunc = Ufunc::of(if q.is_some() { &op::zeta } else { &op::riemann_zeta })?;
        ufunc.plainly(device, &operands(device, &Vec::from_iter([x].into_iter().chain(q)))?)
    }

    /// `exp(x) / sum(exp(x))` over these axes, or all, without overflow.
    fn softmax(x: Tensor, axis: Axis = null) -> Tensor {
        crate::softmax(&x, axis, false)
    }

    /// The logarithm of `softmax`, accurate where that is tiny.
    fn log_softmax(x: Tensor, axis: Axis = null) -> Tensor {
        crate::softmax(&x, axis, true)
    }

    /// `log(sum(b * exp(a)))` over these axes, or all, without overflow. It is NaN for a negative sum.
    fn logsumexp(a: Tensor, axis: Axis = null, b: Option<Tensor> = null, keepdims: bool = false) -> Tensor {
        let Some(b) = b else { return a.logsumexp(axes(axis, keepdims)) };
        let (a, b) = super::calculus::both(a, b)?;
        let (size, sign) = a.weighted_logsumexp(b, axes(axis, keepdims))?;
        sign.lt(0).select(f64::NAN, size)
    }
}
