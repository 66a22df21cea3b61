//! Functions in `f64` and `c128` that between them use every op that has a gradient.

use std::collections::BTreeSet;

use wgtensor::num_complex::Complex64;
use wgtensor::prelude::*;
use wgtensor::{Kind, Result, Shape};
use wgtensor_conformance::{Rng, ops};

use super::common::gpu;

#[derive(Clone, Copy)]
pub struct Check {
    /// The primitives that it stands for.
    pub covers: &'static str,
    pub text: &'static str,
    pub dtype: DType,
    pub shapes: &'static [&'static [usize]],
    pub body: &'static dyn Fn(&[Tensor]) -> Result<Tensor>,
}

/// Each row has the primitives that it covers, the inputs with their shapes, and a function of them. The parts of each input's
/// elements lie between 0.1 and 0.9.
macro_rules! checks {
    ($dtype:ident: $($covers:expr, |$($x:ident $shape:tt),+| $body:expr;)+) => {
        [$(Check {
            covers: $covers,
            text: stringify!($body),
            dtype: DType::$dtype,
            shapes: &[$(&$shape),+],
            body: &|inputs| {
                let [$($x),+] = inputs else { unreachable!() };
                $body
            },
        }),+].to_vec()
    };
}

/// Every op of the reference that gives floats. Those whose operands have to lie elsewhere have a row.
pub fn elementwise() -> Vec<Check> {
    let mut checks = checks!(F64:
        "acosh", |x [6]| x.add(1).acosh();
        "abs relu", |x [9]| x.sub(0.5).abs().add(x.sub(0.5).relu());
        "hardswish", |x [30]| x.sub(0.5).mul(12).hardswish();
        "copysign", |a [9], b [9]| a.sub(0.5).copysign(b.sub(0.5));
        "select", |a [9], b [9]| a.gt(b).select(a.square(), b);
        "clamp", |x [30], low [30], high [30]| x.clamp(low, high);
        "mul_add", |a [3], b [2, 1], c [2, 3]| a.mul_add(b, c);
        "complex", |a [3], b [2, 1]| Tensor::complex(a, b);
        "sign floor ceil trunc round floor_div", |x [6]| x.sign().add(x.floor()).add(x.ceil()).add(x.trunc()).add(x.round()).add(x.floor_div(0.3)).mul(x);
        "", |x [6]| x.cast(DType::C128).mul(Complex64::I).mul(x).exp();
        "", |x [6]| x.saturating_cast(DType::F64).nextafter(1).softplus_with(2.0, 1.0).clamp(0.7, 2).sign().mul(x);
    );
    let has_row = BTreeSet::from_iter(checks.iter().flat_map(|check| check.covers.split(' ')));
    for op in ops::all().iter().filter(|op| !has_row.contains(op.name)) {
        let gives_floats = |dtype: &DType| op.output(*dtype).is_some_and(|output| output.kind() >= Kind::Float);
        static SHAPES: [&[usize]; 5] = [&[2, 1], &[3], &[3], &[3], &[3]];
        let shapes: &[&[usize]] = if op.arity == 1 { &[&[6]] } else { &SHAPES[..op.arity] };
        let body = Box::leak(Box::new(|operands: &[Tensor]| op.call(operands)));
        let dtype = [DType::C128, DType::F64].into_iter().skip(op.is_composed.into()).find(gives_floats);
        checks.extend(dtype.map(|dtype| Check { covers: "", text: op.name, dtype, shapes, body }));
    }
    checks.extend(checks!(C128: "", |z [6]| z.abs().add(z.sign()); "", |z [6]| z.log1p(); "", |z [6]| z.acosh();));
    checks
}

fn along_axes() -> Vec<Check> {
    let real = checks!(F64:
        "MAX MIN", |x [3, 4]| x.max(1).mul(x.min(..));
        "VAR STD", |x [3, 4]| x.var(0, 1).add(x.std(keepdims(1), 0));
        "LOGSUMEXP", |x [3, 4]| x.logsumexp(1);
        "SOFTMAX LOG_SOFTMAX", |x [3, 4]| x.softmax(1).add(x.log_softmax(1));
        "LAYER_NORM RMS_NORM", |x [3, 4]| x.layer_norm(1, 0.01).add(x.rms_norm(1, 0.01));
        "", |x [3, 4]| x.cummax(1).add(x.cummin(1));
        "", |x [3, 4]| x.vector_norm(3.0, 1);
    );
    let complex = checks!(C128:
        "SUM MEAN PROD Reduce", |x [2, 3]| x.sum(0).mul(x.mean(..)).add(x.prod(keepdims(1)));
        "Cumulative", |x [2, 3]| x.cumsum(1).cumprod(1);
        "Fourier", |x [3, 5]| x.fft(FftOptions::from(1).lengths([6]));
        "", |x [2, 3]| x.vector_norm(2.0, 1);
    );
    [real, complex].concat()
}

fn ints(values: &[i32], shape: impl Shape) -> Tensor {
    Tensor::from_slice(gpu(), values, shape).unwrap()
}

fn moves() -> Vec<Check> {
    checks!(F64:
        "", |x [3, 4]| x.t().flip(0).reshape([2, 6]).slice(s![.., 1..;2]).add(x.diagonal(1, 0, 1));
        "", |x [7]| x.sliding_window(3, 0).mul(x.slice(s![..3]));
        "", |x [140]| x.sliding_window(70, 0).flip(1);
        "Assemble", |a [2, 3], b [2, 2]| Tensor::concat(&[a, b], 1).slice_assign(s![.., 2], b.slice(s![0]));
        "", |x [4, 2]| (1..4).try_fold(x.clone(), |x, row| x.slice_assign(s![row], x.slice(s![row - 1]).mul(x.slice(s![0])))).slice_assign(s![1..3, 0], 2);
        "", |x [2, 3]| x.pad([(1, 0), (2, 1)], Pad::Reflect).roll(1, 1).tril(2);
        "", |x [2, 3], fill [1]| x.pad([(1, 0), (2, 1)], 0.5).roll([1, -2], [0, 1]).mul(x.pad([(0, 1), (0, 3)], fill));
        "Gather", |x [3, 4]| x.take(ints(&[2, 0, -1], [3]), 0).take_along_axis(ints(&[1, 1, 3, 0, 2, 2], [3, 2]), 1);
        "", |x [3, 4]| x.gather(&[ints(&[0, 2, 0], [3]), ints(&[1, 3, 1], [3])]);
        "Scatter", |x [4, 2], v [3, 2]| x.scatter(&[ints(&[1, 3, 1], [3])], v).scatter_add(&[ints(&[0, 0, 3], [3])], v);
        "", |x [4, 2], v [3, 2]| x.scatter_mul(&[ints(&[1, 3, 1], [3])], v).add(x.scatter_max(&[ints(&[0, 0, 3], [3])], v));
        "Sort", |x [2, 5]| x.sort(1, true).narrow(1, 0, 2).mul(x.top_k(2, 1)?.0);
        "", |x [9]| x.mask_select(&x.gt(0.3)?).quantile(0.4, ..);
    )
}

fn statistics() -> Vec<Check> {
    fn holed(x: &Tensor) -> Result<Tensor> {
        x.gt(0.75).select(f64::NAN, x)
    }
    let mut checks = checks!(F64:
        "", |x [2, 12], q [3]| holed(x).nanquantile_with(q, 1, QuantileMethod::Hazen).add(holed(x).nanmedian(1));
        "", |x [2, 12]| holed(x).nanstd(1, 1).add(holed(x).nanprod(1));
        "", |x [2, 5], w [5]| x.average(w, 1)?.0.add(x.quantile_with(0.4, 1, QuantileMethod::Weighted(w.clone())));
        "", |x [3, 5], w [5]| x.cov_with(1, Some(&w.add(1)?), Some(w)).add(x.corrcoef());
        "", |x [2, 5], h [4]| x.gradient(h, 1, 2).add(x.trapezoid(h, 1).unsqueeze(1)).add(x.mul(20).unwrap_phase(1));
        "", |x [6], at [4], y [4]| x.mul(3).interp_with(at, y, 1.0);
        "", |x [9], w [9]| Ok(x.histogram_with(3, Some(w), true)?.0);
    );
    checks.extend(checks!(C128:
        "", |a [4], b [7]| a.correlate(b, ConvolveMode::Same).mul(b.convolve(a, ConvolveMode::Valid).sum(0));
    ));
    checks
}

fn layers() -> Vec<Check> {
    checks!(F64:
        "Matmul", |a [2, 3, 4], b [4, 2], c [2, 1, 3]| c.matmul(&a.matmul(b)?);
        "Convolution", |x [2, 4, 5, 6], w [6, 2, 2, 3], b [6]| x.conv2d(w, Some(b), Conv::default().stride([2, 1]).padding(1).dilation([1, 2]).groups(2));
        "", |x [1, 2, 4], w [2, 3, 3]| x.conv_transpose1d(w, None, Conv::default().stride(2).padding(1));
        "", |x [1, 2, 5, 5]| x.max_pool2d(3, Pool::default().stride(2).padding(1)).add(x.adaptive_avg_pool2d(3));
        "", |x [1, 1, 3, 3]| x.interpolate(Interpolate::default().size([4, 5]).mode(Interpolation::Linear));
        "", |x [3, 4]| x.rope(ints(&[0, 1, 5], [3]), Rope::default()).cross_entropy(ints(&[3, 0, 1], [3]), CrossEntropy::default());
        "", |x [3, 4], at [3]| x.rope(ints(&[0, 1, 5], [3]), Rope::default().interleaved(true)).rope(at, Rope::default());
        "Attend", |q [4, 3, 2], k [2, 5, 2], v [2, 5, 3], mask [4, 1, 5]| q.scaled_dot_product_attention(k, v, Attention::default().mask(mask).causal(true));
        "QuantizedProduct", |x [2, 32]| x.linear(&Quantized::new(&Tensor::arange(gpu(), 0..96, DType::F32)?.sin().reshape([3, 32])?, QuantizedFormat::Q8_0)?);
    )
}

/// A matrix that is far from singular.
fn regular(x: &Tensor) -> Result<Tensor> {
    x.add(Tensor::eye(gpu(), x.shape()[x.rank() - 1], x.dtype())?.flip(0).mul(2))
}

fn hermitian(x: &Tensor) -> Result<Tensor> {
    x.conj().t().matmul(x).add(Tensor::eye(gpu(), 3, x.dtype()))
}

/// The factors are multiplied in ways that do not depend on the phases of vectors.
fn linear_algebra() -> Vec<Check> {
    checks!(C128:
        "", |a [3, 3], b [3]| regular(a).solve(b);
        "", |a [3, 3], b [3, 1]| a.add(1).solve_triangular(b, wgtensor::Triangle::Lower);
        "", |a [3, 3]| regular(a).inv().mul(a.det());
        "", |a [3, 3]| regular(a).slogdet().and_then(|(sign, log)| sign.mul(log));
        "", |a [3, 3]| regular(a).lu().and_then(|(_, l, u)| l + u);
        "", |a [3, 3]| hermitian(a).cholesky();
        "", |a [3, 4]| a.qr().and_then(|(q, r)| q.norm_sqr().matmul(&r.norm_sqr()?));
        "", |a [3, 3]| hermitian(a).eigh().and_then(|(values, vectors)| vectors.norm_sqr().mul(values));
        "", |a [3, 3]| a.eig().and_then(|(values, vectors)| vectors.norm_sqr().mul(values).sum(1));
        "", |a [4, 3]| a.svd().and_then(|(u, s, vh)| u.slice(s![.., ..3]).mul(s.square()).matmul(&vh).add(u.slice(s![.., 3..]).norm_sqr()));
        "", |a [4, 3], b [4]| Ok(a.lstsq(b)?.solution);
    )
}

fn composed() -> Vec<Check> {
    let real = checks!(F64:
        "", |x [6]| x.frexp()?.0.add(x.mul(5).modf()?.0).ldexp(ints(&[3], [])).float_power(1.5).add(x.rint().mul(x.spacing()));
        "", |x [6], at_zero [6]| x.sub(0.5).relu().heaviside(at_zero).add(x.round_to(1)).nan_to_num(0, 0, 0);
        "", |first [2], last [2]| Tensor::linspace(gpu(), first, last, 4, DType::F64).add(Tensor::geomspace(gpu(), first, last, 4, DType::F64));
        "", |x [3], end []| x.pad([(5, 1)], Pad::OddReflect).pad([(1, 2)], Pad::LinearRamp(end.into())).pad([(1, 1)], Pad::Mean(4));
        "", |p [5], q [3]| p.polydiv(q.add(1)).and_then(|(quotient, rest)| quotient.polyder().mul(rest).polyint(2).poly());
        "", |a [2, 2]| a.mul(3).expm();
    );
    [real, checks!(C128: "", |z [12]| z.sub(Complex64::new(0.5, 0.5)).sinc();)].concat()
}

fn second_orders() -> Vec<Check> {
    fn slope(x: &Tensor, f: impl FnOnce(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
        Ok(wgtensor::grad(|x| f(&x[0]).square().sum(..), &[x])?.remove(0))
    }
    checks!(F64:
        "", |x [3, 4]| slope(x, |x| x.layer_norm(1, 0.01).softmax(1).matmul(&x.t()?));
        "", |x [4, 2]| slope(x, |x| x.take(ints(&[2, 0, 2], [3]), 0).slice(s![1..]).prod(0));
        "", |x [7]| slope(x, |x| x.convolve(x.slice(s![..3]), ConvolveMode::Valid));
        "", |x [2, 3]| slope(x, |x| x.cumprod(1).prod(..));
        "", |x [3, 2]| slope(x, |x| x.scaled_dot_product_attention(x, x, Attention::default()));
    )
}

pub fn all() -> Vec<Check> {
    [elementwise(), along_axes(), moves(), statistics(), layers(), linear_algebra(), composed(), second_orders()]
        .concat()
}

/// The real and imaginary parts, one after the other.
pub fn parts(x: &Tensor) -> Result<Vec<f64>> {
    Ok(x.to_bytes()?.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect())
}

pub fn tensor(parts: &[f64], shape: &[usize], dtype: DType) -> Result<Tensor> {
    Tensor::from_bytes(gpu(), &Vec::from_iter(parts.iter().flat_map(|part| part.to_le_bytes())), shape, dtype)
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The parts of the elements of such a tensor, at random.
pub fn draw(rng: &mut Rng, shape: &[usize], dtype: DType) -> Vec<f64> {
    Vec::from_iter((0..shape.iter().product::<usize>() * dtype.size_in_bytes() / 8).map(|_| 0.1 + 0.8 * rng.f64()))
}
