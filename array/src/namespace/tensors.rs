//! The tensor crate's own functions, which NumPy has no name for. They promote as they do there.

use super::prelude::*;

type Scatter = fn(&Tensor, &[Tensor], Operand) -> Result<Tensor>;

fn each(device: &Device, indices: Rest<Whole>) -> Result<Vec<Tensor>> {
    indices.0.iter().map(|whole| whole.0.tensor(device)).collect()
}

fn scattered(x: &Tensor, indices: Vec<Whole>, values: Operand, scatter: Scatter) -> Result<Tensor> {
    scatter(x, &each(x.device(), Rest(indices))?, values)
}

functions! { device;
    /// A cast in which overflow and infinities become the largest finite value of their sign.
    fn saturating_cast(x: Tensor, dtype: DType) -> Tensor {
        x.saturating_cast(dtype)
    }

    /// A copy of the same bits as another dtype of that size.
    fn bitcast(x: Tensor, dtype: DType) -> Tensor {
        x.bitcast(dtype)
    }

    /// A view of `length` entries of an axis, from `start` on.
    fn narrow(x: Array, axis: isize, start: isize, length: usize) -> Array {
        x.through(|x| x.narrow(axis, start, length))
    }

    /// A new last axis of `int64`, with 1 at each class and 0 elsewhere.
    fn one_hot(x: Whole, num_classes: usize) -> Tensor {
        x.0.tensor(device)?.one_hot(num_classes)
    }

    /// The entries of the first axes where `mask` is true.
    fn mask_select(x: Tensor, mask: Tensor) -> Later<Tensor> {
        later(x.mask_select_async(mask))
    }

    /// The elements at a list of indices, with an array of them for each of the first axes.
    fn gather(x: Tensor, indices: Vec<Whole>) -> Tensor {
        x.gather(&each(device, Rest(indices))?)
    }

    /// A copy with `values` at the places that `gather` would read. Of several for one place, the last stays.
    fn scatter(x: Tensor, indices: Vec<Whole>, values: Operand) -> Tensor {
        scattered(&x, indices, values, |x, indices, values| x.scatter(indices, values))
    }

    /// As `scatter`, but every value is added.
    fn scatter_add(x: Tensor, indices: Vec<Whole>, values: Operand) -> Tensor {
        scattered(&x, indices, values, |x, indices, values| x.scatter_add(indices, values))
    }

    /// As `scatter`, but every value is a factor.
    fn scatter_mul(x: Tensor, indices: Vec<Whole>, values: Operand) -> Tensor {
        scattered(&x, indices, values, |x, indices, values| x.scatter_mul(indices, values))
    }

    /// As `scatter`, but the largest value stays.
    fn scatter_max(x: Tensor, indices: Vec<Whole>, values: Operand) -> Tensor {
        scattered(&x, indices, values, |x, indices, values| x.scatter_max(indices, values))
    }

    /// As `scatter`, but the smallest value stays.
    fn scatter_min(x: Tensor, indices: Vec<Whole>, values: Operand) -> Tensor {
        scattered(&x, indices, values, |x, indices, values| x.scatter_min(indices, values))
    }

    /// A copy with `values` added to the entries of an axis that `take` would read, as often as each is named.
    fn index_add(x: Tensor, indices: Whole, values: Operand, axis: isize = 0) -> Tensor {
        x.index_add(indices.0.tensor(device), values, axis)
    }

    /// The number of bits that differ, over these axes or over all.
    fn hamming_distance(a: Tensor, b: Tensor, axis: Axis = null; keepdims: bool = false) -> Tensor {
        a.hamming_distance(b, axes(axis, keepdims))
    }

    /// `log(sum(exp(x)))` over these axes, or all, without overflow.
    fn logsumexp(x: Tensor, axis: Axis = null; keepdims: bool = false) -> Tensor {
        x.logsumexp(axes(axis, keepdims))
    }

    /// `exp(x)` over its sum along an axis, without overflow.
    fn softmax(x: Tensor, axis: isize = -1) -> Tensor {
        x.softmax(axis)
    }

    /// The logarithm of `softmax`, accurate where that is tiny.
    fn log_softmax(x: Tensor, axis: isize = -1) -> Tensor {
        x.log_softmax(axis)
    }

    /// `(x - mean) / sqrt(var + eps)` along an axis.
    fn layer_norm(x: Tensor, axis: isize = -1, eps: f64 = 1e-5) -> Tensor {
        x.layer_norm(axis, eps)
    }

    /// `x / sqrt(mean(x ** 2) + eps)` along an axis.
    fn rms_norm(x: Tensor, axis: isize = -1, eps: f64 = 1e-5) -> Tensor {
        x.rms_norm(axis, eps)
    }

    /// `scale * a + b`, rounded once.
    fn scale_add(a: Tensor, b: Operand, scale: Operand) -> Tensor {
        a.scale_add(b, scale)
    }

    /// `alpha * a + beta * b`, rounded once.
    fn bilinear(a: Tensor, b: Operand, alpha: Operand, beta: Operand) -> Tensor {
        a.bilinear(b, alpha, beta)
    }

    /// `relu(a + b)`, rounded once.
    fn add_relu(a: Tensor, b: Operand) -> Tensor {
        a.add_relu(b)
    }

    /// `clip(a + b, low, high)`, rounded once.
    fn add_clamp(a: Tensor, b: Operand, low: Operand, high: Operand) -> Tensor {
        a.add_clamp(b, low, high)
    }

    /// `silu(a + b)`, rounded once.
    fn add_silu(a: Tensor, b: Operand) -> Tensor {
        a.add_silu(b)
    }

    /// `hardswish(a + b)`, rounded once.
    fn add_hardswish(a: Tensor, b: Operand) -> Tensor {
        a.add_hardswish(b)
    }

    /// `fast_gelu(a + b)`, rounded once.
    fn add_fast_gelu(a: Tensor, b: Operand) -> Tensor {
        a.add_fast_gelu(b)
    }

    /// `fast_gelu(a * b)`, rounded once.
    fn mul_fast_gelu(a: Tensor, b: Operand) -> Tensor {
        a.mul_fast_gelu(b)
    }

    /// `(c * scale_in * scale_wei + d) * scale_out`, with a saturating cast to `dtype`.
    fn conv_scale_add(
        c: Tensor, d: Operand, scale_in: Operand, scale_wei: Operand, scale_out: Operand, dtype: DType,
    ) -> Tensor {
        c.conv_scale_add(d, scale_in, scale_wei, scale_out, dtype)
    }
}
