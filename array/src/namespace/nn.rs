//! The layers of neural networks, under the names and arguments of `torch.nn.functional`.

use super::prelude::*;

type Ints = Vec<i64>;

/// Some widths, or whether the size is kept.
type Padding = Either<Same, Ints>;

pub struct Same(bool);

pub struct Approximate(bool);

/// With the rank that it is for, if only for one.
pub struct Resizing(Interpolation, Option<usize>);

choices! {
    Same { "same" => Same(true), "valid" => Same(false) }
    Approximate { "none" => Approximate(false), "tanh" => Approximate(true) }
    Reduction { "mean" => Reduction::Mean, "sum" => Reduction::Sum, "none" => Reduction::None }
    Resizing {
        "nearest" => Resizing(Interpolation::Nearest, None),
        "nearest-exact" => Resizing(Interpolation::NearestExact, None),
        "linear" => Resizing(Interpolation::Linear, Some(3)),
        "bilinear" => Resizing(Interpolation::Linear, Some(4)),
        "bicubic" => Resizing(Interpolation::Cubic, Some(4)),
        "trilinear" => Resizing(Interpolation::Linear, Some(5)),
    }
}

fn conv(stride: Ints, padding: Padding, dilation: Ints, groups: usize) -> Conv {
    let options = Conv::default().stride(stride).dilation(dilation).groups(groups);
    match padding {
        Either::First(Same(true)) => options.same_padding(),
        Either::First(Same(false)) => options,
        Either::Second(widths) => options.padding(widths),
    }
}

fn pool(kernel: &Ints, stride: Option<Ints>, padding: Ints, ceil_mode: bool) -> Pool {
    Pool::default()
        .stride(stride.as_ref().filter(|steps| !steps.is_empty()).unwrap_or(kernel))
        .padding(padding)
        .ceil_mode(ceil_mode)
}

functions! { device;
    /// GELU in its exact form, or in the approximate one with "tanh".
    fn gelu(input: Tensor, approximate: Approximate = "none") -> Tensor {
        if approximate.0 { input.fast_gelu() } else { input.gelu() }
    }

    /// `log(1 + exp(beta * input)) / beta`, and `input` itself where `beta * input` is past `threshold`.
    fn softplus(input: Tensor, beta: f64 = 1, threshold: f64 = 20) -> Tensor {
        input.softplus_with(beta, threshold)
    }

    /// `exp(input)` over its sum along an axis, without overflow.
    fn softmax(input: Tensor, dim: isize = -1) -> Tensor {
        input.softmax(dim)
    }

    /// The logarithm of `softmax`, accurate where that is tiny.
    fn log_softmax(input: Tensor, dim: isize = -1) -> Tensor {
        input.log_softmax(dim)
    }

    /// `(input - mean) / sqrt(var + eps) * weight + bias`, over the last axes, which have `normalized_shape`.
    fn layer_norm(
        input: Tensor, normalized_shape: Vec<usize>, weight: Option<Tensor> = null, bias: Option<Tensor> = null,
        eps: f64 = 1e-5,
    ) -> Tensor {
        input.layer_norm_with(normalized_shape, weight.as_ref(), bias.as_ref(), eps)
    }

    /// `input / sqrt(mean(input ** 2) + eps) * weight`, over the same. By default `eps` is that of the type computed in.
    fn rms_norm(
        input: Tensor, normalized_shape: Vec<usize>, weight: Option<Tensor> = null, eps: Option<f64> = null,
    ) -> Tensor {
        let is_single = input.dtype().is_float() && input.dtype() != DType::F64;
        let eps = eps.unwrap_or(if is_single { f32::EPSILON.into() } else { f64::EPSILON });
        input.rms_norm_with(normalized_shape, weight.as_ref(), eps)
    }

    /// `layer_norm` over each group of the channels of `[N, C, ...]`, with a `weight` and a `bias` for each channel.
    fn group_norm(
        input: Tensor, num_groups: usize, weight: Option<Tensor> = null, bias: Option<Tensor> = null, eps: f64 = 1e-5,
    ) -> Tensor {
        input.group_norm(num_groups, weight.as_ref(), bias.as_ref(), eps)
    }

    /// The cross entropy of logits `[N, C, ...]` or `[C]` with a class for each sample, or with probabilities. A class that
    /// is out of range, and not `ignore_index`, is an error when the result is read.
    fn cross_entropy(
        input: Tensor, target: Whole, weight: Option<Tensor> = null;
        ignore_index: i64 = -100, reduction: Reduction = "mean", label_smoothing: f64 = 0,
    ) -> Tensor {
        let options = CrossEntropy::default().ignore_index(ignore_index).reduction(reduction).weight(weight.as_ref());
        input.cross_entropy(target.0.tensor(device), options.label_smoothing(label_smoothing))
    }

    /// `softmax(matmul(query, key.mT) * scale + attn_mask)` times `value`, without storing the scores. A bool mask says what
    /// is seen.
    fn scaled_dot_product_attention(
        query: Tensor, key: Tensor, value: Tensor, attn_mask: Option<Tensor> = null;
        is_causal: bool = false, scale: Option<f64> = null, enable_gqa: bool = false,
    ) -> Tensor {
        let heads = [&query, &key, &value].map(|x| x.shape().iter().rev().nth(2).copied().filter(|&count| count != 1));
        let (fewest, most) = (heads.iter().flatten().min(), heads.iter().flatten().max());
        if let (Some(fewest), Some(most)) = (fewest, most) {
            ensure!(enable_gqa || fewest == most, Shape, "heads of sizes [{fewest}, {most}] need `enable_gqa`");
        }
        let options = scale.into_iter().fold(Attention::default().causal(is_causal), Attention::scale);
        query.scaled_dot_product_attention(key, value, options.mask(attn_mask.as_ref()))
    }

    /// Rotary position embedding, with `positions` along axis -2. A pair is an element from each half of the last axis, or
    /// with `interleaved` two neighbours.
    fn rope(x: Tensor, positions: Whole, base: f64 = 10000, interleaved: bool = false) -> Tensor {
        x.rope(positions.0.tensor(device), Rope::default().base(base).interleaved(interleaved))
    }

    /// `matmul(input, weight.T) + bias`. Quantised weights are decoded within the product.
    fn linear(input: Tensor, weight: Either<Quantized, Tensor>, bias: Option<Tensor> = null) -> Tensor {
        let product = match weight {
            Either::First(blocks) => input.linear(&blocks),
            Either::Second(matrix) => input.linear(&matrix),
        }?;
        bias.map_or(Ok(product.clone()), |bias| crate::biased(product, bias))
    }

    /// A matrix whose rows are a multiple of 32 long, rounded to ggml's blocks.
    fn quantize(weight: Tensor, format: QuantizedFormat) -> Quantized {
        Quantized::new(weight, format)
    }

    /// Quantised weights as `float32`: all, or the rows at `indices`.
    fn dequantize(weight: Quantized, indices: Option<Whole> = null) -> Tensor {
        indices.map_or_else(|| weight.dequantize(), |indices| weight.take(indices.0.tensor(device)))
    }

    /// The cross-correlation of `[N, C, L]` with filters `[F, C / groups, kL]`. `N` may be left out.
    fn conv1d(
        input: Tensor, weight: Tensor, bias: Option<Tensor> = null, stride: Ints = 1, padding: Padding = 0,
        dilation: Ints = 1, groups: usize = 1,
    ) -> Tensor {
        input.conv1d(weight, bias.as_ref(), conv(stride, padding, dilation, groups))
    }

    /// The cross-correlation of `[N, C, H, W]` with filters `[F, C / groups, kH, kW]`. `N` may be left out.
    fn conv2d(
        input: Tensor, weight: Tensor, bias: Option<Tensor> = null, stride: Ints = 1, padding: Padding = 0,
        dilation: Ints = 1, groups: usize = 1,
    ) -> Tensor {
        input.conv2d(weight, bias.as_ref(), conv(stride, padding, dilation, groups))
    }

    /// The cross-correlation of `[N, C, D, H, W]` with filters `[F, C / groups, kD, kH, kW]`. `N` may be left out.
    fn conv3d(
        input: Tensor, weight: Tensor, bias: Option<Tensor> = null, stride: Ints = 1, padding: Padding = 0,
        dilation: Ints = 1, groups: usize = 1,
    ) -> Tensor {
        input.conv3d(weight, bias.as_ref(), conv(stride, padding, dilation, groups))
    }

    /// The adjoint of `conv1d`, with filters `[C, F / groups, kL]`.
    fn conv_transpose1d(
        input: Tensor, weight: Tensor, bias: Option<Tensor> = null, stride: Ints = 1, padding: Ints = 0,
        output_padding: Ints = 0, groups: usize = 1, dilation: Ints = 1,
    ) -> Tensor {
        let options = conv(stride, Either::Second(padding), dilation, groups);
        input.conv_transpose1d(weight, bias.as_ref(), options.output_padding(output_padding))
    }

    /// The adjoint of `conv2d`, with filters `[C, F / groups, kH, kW]`.
    fn conv_transpose2d(
        input: Tensor, weight: Tensor, bias: Option<Tensor> = null, stride: Ints = 1, padding: Ints = 0,
        output_padding: Ints = 0, groups: usize = 1, dilation: Ints = 1,
    ) -> Tensor {
        let options = conv(stride, Either::Second(padding), dilation, groups);
        input.conv_transpose2d(weight, bias.as_ref(), options.output_padding(output_padding))
    }

    /// The maximum of each window of `[N, C, L]`. NaN wins, and `stride` is `kernel_size` by default.
    fn max_pool1d(
        input: Tensor, kernel_size: Ints, stride: Option<Ints> = null, padding: Ints = 0, dilation: Ints = 1,
        ceil_mode: bool = false,
    ) -> Tensor {
        input.max_pool1d(&kernel_size, pool(&kernel_size, stride, padding, ceil_mode).dilation(dilation))
    }

    /// The maximum of each window of `[N, C, H, W]`. NaN wins, and `stride` is `kernel_size` by default.
    fn max_pool2d(
        input: Tensor, kernel_size: Ints, stride: Option<Ints> = null, padding: Ints = 0, dilation: Ints = 1,
        ceil_mode: bool = false,
    ) -> Tensor {
        input.max_pool2d(&kernel_size, pool(&kernel_size, stride, padding, ceil_mode).dilation(dilation))
    }

    /// The average of each window of `[N, C, L]`. `stride` is `kernel_size` by default.
    fn avg_pool1d(
        input: Tensor, kernel_size: Ints, stride: Option<Ints> = null, padding: Ints = 0, ceil_mode: bool = false,
        count_include_pad: bool = true,
    ) -> Tensor {
        let options = pool(&kernel_size, stride, padding, ceil_mode);
        input.avg_pool1d(&kernel_size, options.count_include_pad(count_include_pad))
    }

    /// The average of each window of `[N, C, H, W]`. `stride` is `kernel_size` by default.
    fn avg_pool2d(
        input: Tensor, kernel_size: Ints, stride: Option<Ints> = null, padding: Ints = 0, ceil_mode: bool = false,
        count_include_pad: bool = true,
    ) -> Tensor {
        let options = pool(&kernel_size, stride, padding, ceil_mode);
        input.avg_pool2d(&kernel_size, options.count_include_pad(count_include_pad))
    }

    /// The averages that bring `[N, C, H, W]` to `output_size`.
    fn adaptive_avg_pool2d(input: Tensor, output_size: Ints) -> Tensor {
        input.adaptive_avg_pool2d(output_size)
    }

    /// `[N, C, ...]` with its other axes resized, to `size` or by `scale_factor`.
    fn interpolate(
        input: Tensor, size: Option<Ints> = null, scale_factor: Option<Vec<f64>> = null, mode: Resizing = "nearest",
        align_corners: bool = false, recompute_scale_factor: bool = false, antialias: bool = false,
    ) -> Tensor {
        let rank = mode.1.unwrap_or(input.rank());
        ensure!(rank == input.rank(), Shape, "this `mode` is for rank {rank}, not for shape {}", Sizes(input.shape()));
        let options = Interpolate::default().mode(mode.0).align_corners(align_corners).antialias(antialias);
        let options = size.into_iter().fold(options, Interpolate::size);
        let options = scale_factor.into_iter().fold(options, Interpolate::scale_factors);
        input.interpolate(options.recompute_scale_factor(recompute_scale_factor))
    }
}
