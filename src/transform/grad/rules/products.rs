//! The rules of ops that are linear in each operand.

use super::{Backward, Shares, adjoint};
use crate::error::Result;
use crate::layout::PerAxis;
use crate::nn::quantized::Quantized;
use crate::ops::fft::Transform;
use crate::plan::{ConvAxis, Convolution, Fourier, Matmul, QuantizedProduct};
use crate::prelude::*;

pub fn matmul(_: &Matmul, call: &Backward) -> Result<Shares> {
    let (a, b, g) = (&call.inputs[0], &call.inputs[1], call.cotangent(0)?);
    call.each(|at| {
        if at == 0 {
            return g.matmul(&adjoint(b)?);
        }
        // Where all batches share `b`, they are more terms of one product.
        let rows = |x: &Tensor| if b.rank() == 2 { x.flatten(0, -2) } else { Ok(x.clone()) };
        let (a, g) = (adjoint(&rows(a)?)?, rows(&g)?);
        // The gradient lies as `b` does, so that an update reads both in order.
        match b.layout().fastest_axis() == Some(b.rank() - 2) {
            true => g.transpose(-2, -1).matmul(&a.transpose(-2, -1)?).transpose(-2, -1),
            false => a.matmul(&g),
        }
    })
}

pub fn quantized(product: &QuantizedProduct, call: &Backward) -> Result<Shares> {
    let weights = Quantized::of(product, &call.inputs[1], &call.inputs[2]);
    call.each(|_| call.cotangent(0).matmul(&weights.dequantize()?))
}

/// The input's is the convolution the other way round. The weights' is one whose images are channels and whose channels are
/// images, with strides and dilations exchanged.
pub fn convolution(forward: &Convolution, call: &Backward) -> Result<Shares> {
    let (x, weights, g) = (&call.inputs[0], &call.inputs[1], call.cotangent(0)?);
    let convolved = |x: Tensor, weights: Tensor, axes: PerAxis<ConvAxis>, is_transposed, like: &Tensor| {
        let convolution = Convolution { name: "grad", axes, is_transposed, dtype: forward.dtype };
        let [sums] = x.apply(convolution, [&weights], [(like.dtype(), like.shape())])?;
        Result::<_>::Ok(sums)
    };
    call.each(|at| {
        if at == 0 {
            return convolved(g.clone(), weights.transpose(1, 2)?, forward.axes.clone(), !forward.is_transposed, x);
        }
        let exchanged =
            forward.axes.iter().map(|&axis| ConvAxis { stride: axis.dilation, dilation: axis.stride, ..axis });
        let (swept, taps, outer) = if forward.is_transposed { (&g, x, 1) } else { (x, &g, 2) };
        let like = weights.moveaxis(outer, 0)?;
        convolved(swept.transpose(0, 2)?, taps.moveaxis(0, 2)?, exchanged.collect(), false, &like).moveaxis(0, outer)
    })
}

pub fn fourier(fourier: &Fourier, call: &Backward) -> Result<Shares> {
    let &Fourier { name, axis, len, is_inverse, scale, .. } = fourier;
    let (kept, scale) = (call.inputs[0].shape()[axis], f64::from_bits(scale));
    call.each(|_| Transform { name, axis, len, kept, is_inverse: !is_inverse, scale }.of(&call.cotangent(0)?))
}
