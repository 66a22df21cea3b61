//! Any call with any arguments gives a tensor or an error, never a panic.

use std::collections::BTreeMap;

use wgtensor::QuantizedFormat::Q4_0;
use wgtensor::{
    Attention, Axes, Conv, CustomOp, DType, Device, ErrorKind, Operand, Pad, Pool, Quantized, Result, Side, Slice,
    Tensor, Testing, keepdims,
};
use wgtensor_conformance::Rng;

use crate::support::borrowed::{gpu_within, small_limits};
use crate::support::common::rng;

const SIZES: [usize; 12] = [
    0,
    33,
    257,
    1 << 14,
    46_341,
    1 << 16,
    1 << 30,
    1 << 31,
    (1 << 31) + 1,
    isize::MAX as usize,
    usize::MAX - 1,
    usize::MAX,
];
const INTS: [isize; 8] = [31, 32, -33, 1 << 20, i32::MIN as isize, isize::MIN, isize::MIN + 1, isize::MAX];
const FLOATS: [f64; 7] = [0.0, -0.0, 0.5, -1e300, 5e-324, f64::INFINITY, f64::NAN];

/// Draws arguments that are mostly plausible and often extreme. Results become later calls' operands.
struct Caller {
    rng: Rng,
    gpu: Device,
    tensors: Vec<Tensor>,
    custom: CustomOp,
    buffer: wgpu::Buffer,
}

impl Caller {
    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn rarely(&mut self) -> bool {
        self.rng.u8(..6) == 0
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        let len = if self.rng.u8(..30) == 0 { self.rng.usize(30..35) } else { self.rng.usize(..4) };
        (0..len).map(|_| item(self)).collect()
    }

    fn size(&mut self) -> usize {
        if self.rarely() { self.one_of(&SIZES) } else { self.rng.usize(1..4) }
    }

    fn shape(&mut self) -> Vec<usize> {
        let mut shape = self.list(Self::size);
        shape.iter_mut().skip(6).for_each(|size| *size = 1);
        shape
    }

    fn int(&mut self) -> isize {
        if self.rarely() { self.one_of(&INTS) } else { self.rng.isize(-2..3) }
    }

    fn float(&mut self) -> f64 {
        self.one_of(&FLOATS)
    }

    fn dtype(&mut self) -> DType {
        self.one_of(DType::ALL)
    }

    fn axes(&mut self) -> Axes {
        let axes = match self.rng.u8(..4) {
            0 => Axes::from(..),
            1 => self.size().into(),
            _ => self.list(Self::int).into(),
        };
        if self.rng.bool() { keepdims(axes) } else { axes }
    }

    fn slice(&mut self) -> Slice {
        match self.rng.u8(..6) {
            5 => self.one_of(&[Slice::ELLIPSIS, Slice::NEW_AXIS]),
            0 => self.int().into(),
            1 => Slice::from(self.size()..=self.size()).with_step(self.size()),
            _ => Slice::new(self.rng.bool().then(|| self.int()), self.rng.bool().then(|| self.int()), self.int()),
        }
    }

    fn tensor(&mut self) -> Tensor {
        self.tensors[self.rng.usize(..self.tensors.len())].clone()
    }

    fn operand(&mut self) -> Operand {
        match self.rng.u8(..10) {
            0 => self.int().into(),
            1 => self.float().into(),
            2 => self.one_of(&[
                true.into(),
                u128::MAX.into(),
                i128::MIN.into(),
                num_complex::Complex::new(1.0, f64::NAN).into(),
            ]),
            _ => self.tensor().into(),
        }
    }

    fn pad(&mut self) -> Pad {
        let constant = self.operand().into();
        let computed = [Pad::OddReflect, Pad::OddSymmetric, Pad::LinearRamp(self.operand()), Pad::Mean(self.size())];
        let computed = self.one_of(&computed);
        self.one_of(&[constant, Pad::Edge, Pad::Reflect, Pad::Symmetric, Pad::Wrap, computed])
    }

    /// One of the parts that `cut` makes of `x`, unless it might list millions of them.
    fn part(&mut self, x: &Tensor, cut: fn(&mut Self, &Tensor) -> Result<Vec<Tensor>>) -> Result<Tensor> {
        let is_long = x.shape().iter().any(|size| (1 << 10..1 << 60).contains(size));
        let parts = if is_long { Vec::new() } else { cut(self, x)? };
        Ok(if parts.is_empty() { x.clone() } else { self.one_of(&parts) })
    }

    fn generator(&mut self) -> wgtensor::Rng {
        wgtensor::Rng::new(&self.gpu, self.rng.i128(..))
    }

    fn indices(&mut self) -> Result<Tensor> {
        let dtype = self.one_of(&[DType::I8, DType::U32, DType::I64, DType::F32]);
        self.tensor().cast(dtype)
    }
}

type Call = fn(&mut Caller, &Tensor) -> Result<Tensor>;

macro_rules! calls {
    (|$c:ident, $x:ident| $($call:expr;)*) => {
        &[$((stringify!($call), |#[allow(unused)] $c, #[allow(unused)] $x| $call)),*]
    };
}

macro_rules! any_method {
    ($c:ident, $x:ident, $($method:ident)+, $arguments:tt) => {{
        let methods: &[Call] = &[$(|#[allow(unused)] $c, $x| $x.$method $arguments),+];
        $c.one_of(methods)($c, $x)
    }};
}

const CALLS: &[(&str, Call)] = calls! { |c, x|
    Tensor::zeros(x.device(), c.shape(), c.dtype());
    Tensor::ones(x.device(), c.shape(), c.dtype());
    Tensor::full(x.device(), c.shape(), c.operand(), c.dtype());
    Tensor::arange(x.device(), c.int()..c.int(), c.dtype());
    Tensor::arange(x.device(), c.size()..c.size(), c.dtype());
    Tensor::linspace(x.device(), c.float(), c.float(), c.size(), c.dtype());
    Tensor::logspace(x.device(), x, c.operand(), c.size(), c.operand(), c.dtype());
    Tensor::geomspace(x.device(), c.operand(), c.operand(), c.size(), c.dtype());
    Tensor::window(x.device(), wgtensor::Window::Blackman, c.size(), c.dtype());
    Tensor::eye(x.device(), c.size(), c.dtype());
    c.generator().random(c.shape(), c.dtype());
    c.generator().uniform(c.operand(), c.operand(), x.shape(), c.dtype());
    c.generator().normal(x, c.operand(), x.shape(), c.dtype());
    c.generator().integers(c.int(), c.operand(), x.shape(), c.dtype());
    c.generator().bernoulli(c.operand(), x.shape());
    c.generator().categorical(x, c.int());
    c.generator().choice(x, c.shape(), c.rng.bool(), c.rng.bool().then_some(x));
    c.generator().permutation(c.size());
    c.generator().permuted(x, c.int());
    c.generator().bytes(c.size());
    c.generator().gamma(c.operand(), x, x.shape(), c.dtype());
    c.generator().triangular(c.operand(), x, c.operand(), x.shape(), c.dtype());
    c.generator().binomial(c.int(), c.operand(), x.shape());
    c.generator().dirichlet(x, c.shape(), c.dtype());
    c.generator().multinomial(c.int(), x, c.shape());
    c.generator().multivariate_hypergeometric(c.indices(), c.int(), c.shape());
    c.generator().multivariate_normal(x, x.unsqueeze(-1)?.mul(x), Default::default(), c.shape(), DType::F32);
    Tensor::from_slice(x.device(), &[1.0_f32; 6][..c.rng.usize(..=6)], c.shape());
    Tensor::from_bytes(x.device(), &[2; 8][..c.rng.usize(..=8)], c.shape(), c.dtype());
    Tensor::copy_from_buffer(x.device(), &c.buffer.clone(), c.size() as u64, c.shape(), c.dtype());
    x.copy_to_buffer(&c.buffer.clone(), c.size() as u64).map(|()| x.clone());
    x.to_bytes().map(|_| x.clone());
    x.source().map(|_| x.clone());
    x.eval();
    x.reshape(c.list(Caller::int));
    x.reshape(c.shape());
    x.reshape((c.size(), -1));
    x.permute(c.list(Caller::int));
    x.transpose(c.int(), c.size());
    x.broadcast_to([c.shape(), x.shape().to_vec()].concat());
    x.broadcast_to(c.shape());
    x.slice(c.list(Caller::slice));
    any_method!(c, x, contiguous t zeros_like ones_like, ());
    x.full_like(c.operand());
    x.flatten(c.int(), c.int());
    x.moveaxis(c.list(Caller::int), c.list(Caller::int));
    x.narrow(c.int(), c.int(), c.size());
    c.part(x, |c, x| x.split(c.size(), c.int()));
    c.part(x, |c, x| x.split(c.list(Caller::size), c.int()));
    c.part(x, |c, x| x.chunk(c.one_of(&[0, 1, 3, 257, usize::MAX]), c.int()));
    c.part(x, |c, x| x.unstack(c.int()));
    x.diagonal(c.int(), c.int(), c.int());
    x.sliding_window(c.list(Caller::size), c.axes());
    x.pad(c.list(|c| (c.size(), c.size())), c.pad());
    x.roll(c.list(Caller::int), c.axes());
    x.tile(c.shape());
    x.repeat(c.size(), c.int());
    any_method!(c, x, tril triu, (c.int()));
    c.indices()?.one_hot(c.size());
    x.diff(c.one_of(&[0, 1, 3, usize::MAX]), c.int());
    x.is_close(c.operand(), c.float(), c.float());
    Tensor::arange_by(x.device(), c.int(), c.size(), c.operand(), c.dtype());
    Tensor::shifted_eye(x.device(), c.size(), c.size(), c.int(), c.dtype());
    any_method!(c, x, var std, (c.axes(), c.float()));
    x.mt();
    x.softplus_with(c.float(), c.float());
    x.layer_norm_with(c.shape(), Some(x), None, c.float());
    any_method!(c, x, cast saturating_cast bitcast, (c.dtype()));
    any_method!(c, x, neg square abs sign floor round relu sqrt recip exp log tanh erf gelu signbit conj real imag angle
        norm_sqr is_nan logical_not bitwise_not count_ones atanh exp2, ());
    any_method!(c, x, add sub mul div remainder fmod floor_div pow maximum fmin eq lt nan_eq logical_xor bitwise_and
        shift_left rotate_right copysign atan2 nextafter logaddexp add_relu add_silu mul_fast_gelu, (c.operand()));
    any_method!(c, x, select clamp mul_add scale_add, (c.operand(), c.operand()));
    any_method!(c, x, add_clamp bilinear, (c.operand(), c.operand(), c.operand()));
    x.conv_scale_add(c.operand(), c.operand(), c.operand(), c.operand(), c.dtype());
    Tensor::complex(x, c.operand());
    c.custom.clone().apply(c.list(Caller::operand));
    any_method!(c, x, squeeze flip, (c.axes()));
    any_method!(c, x, sum prod mean max min argmax argmin all any logsumexp, (c.axes()));
    x.weighted_logsumexp(c.operand(), c.axes()).map(|(size, _)| size);
    any_method!(c, x, var std, (c.axes(), c.size()));
    any_method!(c, x, unsqueeze cumsum cumprod softmax log_softmax, (c.int()));
    any_method!(c, x, layer_norm rms_norm, (c.int(), c.float()));
    any_method!(c, x, take take_along_axis, (&c.indices()?, c.int()));
    any_method!(c, x, fft rfft irfft fft2 ihfftn hfftn fftshift, (c.axes()));
    any_method!(c, x, ifftn rfftn irfftn, (wgtensor::FftOptions::default().lengths(c.shape())));
    Tensor::fftfreq(x.device(), c.size(), c.float(), c.dtype());
    x.hamming_distance(&c.tensor().cast(x.dtype())?, c.axes());
    x.matmul(c.tensor());
    any_method!(c, x, outer kron, (&c.tensor()));
    x.vecdot(c.tensor(), c.int());
    x.tensordot(c.tensor(), c.list(Caller::int), c.list(Caller::int));
    x.trace(c.int(), c.int(), c.int());
    Tensor::einsum(c.one_of(&["...i,...j,j...", "i...,...k,...->k...", "...ii,a...,...a"]), &[x, &c.tensor(), x]);
    x.matmul(&x.transpose(-1, -2)?);
    Tensor::concat(&c.list(Caller::tensor), c.int());
    Tensor::concat(&[x; 3], c.int());
    Tensor::stack(&vec![x; c.rng.usize(..3)], c.int());
    x.slice_assign(c.list(Caller::slice), c.operand());
    any_method!(c, x, sort argsort, (c.int(), c.rng.bool()));
    x.top_k(c.size(), c.int()).map(|(values, _)| values);
    any_method!(c, x, median nansum nanmean nanmax count_nonzero, (c.axes()));
    x.quantile(c.operand(), c.axes());
    x.nanquantile_with(c.operand(), c.axes(), c.one_of(&["lower", "hazen", "averaged_inverted_cdf"]).parse()?);
    x.quantile_with(0.5, c.axes(), wgtensor::QuantileMethod::Weighted(x.clone()));
    any_method!(c, x, nanmedian nanargmax ptp, (c.axes()));
    x.nanstd(c.axes(), c.float());
    x.average(c.tensor(), c.axes()).map(|(mean, _)| mean);
    x.cov_with(c.float(), c.rng.bool().then_some(&c.tensor()), None);
    x.corrcoef();
    any_method!(c, x, convolve correlate, (c.tensor().reshape(-1), c.one_of(&["full", "same", "valid"]).parse()?));
    any_method!(c, x, partition argpartition, (c.list(Caller::int), c.int()));
    Tensor::lexsort(&[x, &c.tensor()], c.int());
    x.digitize(c.tensor().reshape(-1), c.rng.bool());
    x.interp_with(x.reshape(-1), x.reshape(-1), c.float());
    Tensor::histogramdd(&[x, x], &[c.size().into(), c.size().into()], None, c.rng.bool()).map(|(counts, _)| counts);
    x.gradient(c.operand(), c.int(), c.one_of(&[0, 1, 2]));
    x.trapezoid(c.operand(), c.int());
    x.unwrap_phase_with(c.int(), c.operand(), c.rng.bool().then_some(c.float()));
    x.cummax(c.int());
    x.reshape(-1)?.searchsorted(c.tensor(), Side::Right);
    x.isin(c.tensor());
    x.interp(&c.tensor().reshape(-1)?, &c.tensor().reshape(-1)?);
    x.histogram(c.size(), c.rng.bool().then_some(x)).map(|(counts, _)| counts);
    x.histogram((c.size(), c.float()..=c.float()), None).map(|(_, edges)| edges);
    x.histogram(c.tensor(), None).map(|(counts, _)| counts);
    x.gather(&c.list(Caller::indices).into_iter().collect::<Result<Vec<_>>>()?);
    any_method!(c, x, scatter scatter_add scatter_mul scatter_min, (&[c.indices()?], c.operand()));
    any_method!(c, x, put_along_axis index_add, (&c.indices()?, c.operand(), c.int()));
    x.solve(c.tensor());
    any_method!(c, x, spacing sinc bitwise_count polyder poly, ());
    any_method!(c, x, ldexp lcm float_power heaviside polyint, (c.operand()));
    x.round_to(c.int());
    any_method!(c, x, packbits unpackbits, (c.int(), c.rng.bool()));
    any_method!(c, x, dct idct, (c.size(), c.int()));
    x.vander(c.size(), c.rng.bool());
    x.narrow(0, 0, 1)?.polyval(c.tensor());
    Tensor::multi_dot(&[x, &x.t()?, &c.tensor()]);
    x.scaled_dot_product_attention(c.tensor(), x, Attention::default().causal(c.rng.bool()).scale(c.float()));
    x.scaled_dot_product_attention(x, x, Attention::default().mask(&c.tensor()));
    x.linear(c.tensor());
    x.unsqueeze(-1)?.repeat(32, -1)?.linear(&Quantized::new(&Tensor::ones(x.device(), [c.size(), 32], c.dtype())?, Q4_0)?);
    Quantized::from_bytes(x.device(), &[0; 18], [c.size(), 32], Q4_0)?.take(&c.indices()?);
    any_method!(c, x, conv1d conv_transpose1d, (x, None, Conv::default().stride(c.size()).padding(c.size()).dilation(c.size())));
    any_method!(c, x, max_pool1d avg_pool1d max_pool2d, (c.size(), Pool::default().stride(c.size()).ceil_mode(c.rng.bool())));
    x.group_norm(c.size(), None, None, c.float());
};

/// Makes `call` within `vjp`. Its gradient may be missing or too large, but a rule makes no mistake of its own.
fn differentiated(caller: &mut Caller, (text, call): (&str, Call), x: &Tensor) -> Result<Tensor> {
    let (result, pullback) = wgtensor::vjp(|x| call(caller, &x[0]), &[x])?;
    match pullback.apply(&result).and_then(|gradients| gradients[0].eval()) {
        Ok(gradient) => assert_eq!((gradient.shape(), gradient.dtype()), (x.shape(), x.dtype()), "{text}"),
        Err(error)
            if matches!(error.kind(), ErrorKind::Limit | ErrorKind::TooLarge)
                || error.to_string().contains("has no gradient") => {}
        Err(error) => panic!("the gradient of {text} on {x:?}, which gave {result:?}: {error}"),
    }
    Ok(result)
}

#[test]
fn no_call_panics() -> Result<()> {
    // Everything is planned and generated, but nothing compiled, which makes room for thousands of calls.
    let gpu = gpu_within(small_limits(), Testing { dry_run: true, ..Testing::default() });
    let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let buffer = wgpu::BufferDescriptor { label: None, size: 302, usage, mapped_at_creation: false };
    let mut caller = Caller {
        rng: rng(90),
        tensors: vec![Tensor::from_slice(&gpu, &[1, 2], [2])?; 40],
        custom: CustomOp::new("op", "fn op(a: f32, b: f32) -> u32 { return u32(a * b); }")?,
        buffer: gpu.wgpu_device().create_buffer(&buffer),
        gpu,
    };
    let mut successes = BTreeMap::from_iter(CALLS.iter().map(|(text, _)| (*text, 0)));
    for _ in 0..16_000 {
        let ((text, call), x) = (caller.one_of(CALLS), caller.tensor());
        let is_traced = x.dtype().is_float() && caller.rng.bool();
        match if is_traced { differentiated(&mut caller, (text, call), &x) } else { call(&mut caller, &x) } {
            Ok(result) => {
                assert!(result.rank() <= 32 && result.len() <= 1 << 31, "{text} on {x:?} gave {result:?}");
                *successes.entry(text).or_default() += 1;
                let replaced = caller.rng.usize(..caller.tensors.len());
                caller.tensors[replaced] = result;
            }
            Err(error) => assert!(error.kind() != ErrorKind::Driver, "{text} on {x:?}: {error}"),
        }
    }
    assert!(successes.values().all(|&count| count > 0), "{successes:#?}");
    caller.gpu.synchronize()
}
