//! The functions of `scipy.special` that are no ufuncs.

use super::prelude::*;

records! { SignedSum(logarithm, sign); }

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

    /// `log(sum(b * exp(a)))` over these axes, or all, without overflow. It is NaN for a negative sum, unless `return_sign`
    /// asks for the logarithm of the magnitude and the sign.
    fn logsumexp(
        a: Tensor, axis: Axis = null, b: Option<Tensor> = null, keepdims: bool = false, return_sign: bool = false,
    ) -> Either<Tensor, SignedSum> {
        let is_one = a.rank() == 0 && b.as_ref().is_none_or(|b| b.rank() == 0);
        let (a, over) = (if is_one { a.reshape(1)? } else { a }, axes(axis, keepdims));
        let (size, sign) = match b {
            Some(b) => super::calculus::both(a, b).and_then(|(a, b)| a.weighted_logsumexp(b, over))?,
            None if return_sign => a.weighted_logsumexp(1, over)?,
            None => return a.logsumexp(over).map(Either::First),
        };
        if return_sign {
            return Ok(Either::Second(SignedSum::of((size, sign))));
        }
        sign.lt(0).select(f64::NAN, size).map(Either::First)
    }
}
