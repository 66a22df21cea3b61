//! What most programs need, in one import. With it, a chain of ops takes one `?`.
//!
//! ```
//! use wgtensor::prelude::*;
//!
//! let gpu = Device::new()?;
//! let x = Tensor::arange(&gpu, 0..6, DType::F32).reshape([2, 3])?;
//! let y = x.matmul(&x.t()?).add(1).sqrt().floor().sum(keepdims(-1))?;
//! assert_eq!(y.slice(s![.., 0]).to_vec::<f32>()?, [5.0, 10.0]);
//! # Ok::<(), wgtensor::Error>(())
//! ```

use std::borrow::Borrow;

#[doc(no_inline)]
pub use crate::{Attention, Conv, CrossEntropy, Interpolate, Interpolation, Pool, Reduction};
use crate::{Axes, Bins, Element, FftOptions, Int, IntList, Operand, Result, Unique};
#[doc(no_inline)]
pub use crate::{DType, Device, Pad, Rope, Side, Slice, Tensor, keepdims, s};

/// Methods that call `Tensor`'s of the same name. A row is a signature, then every method that has it. The signature
/// leaves out `&self`, and the `Result` around what it returns.
macro_rules! forward {
    ($($kind:ident $(<$($generic:ident: $bound:path),+>)? ($($parameters:tt)*) -> $output:ty: $($name:ident)+;)*) => {$(
        forward!(@row $kind [$($($generic: $bound),+)?] ($($parameters)*) $output: $($name)+);
    )*};
    (@row $kind:ident $generics:tt $parameters:tt $output:ty: $($name:ident)+) => {$(
        forward!(@method $kind $name $generics $parameters $output, concat!("As [`Tensor::", stringify!($name), "`]."));
    )+};
    (@method fallible $name:ident [$($generics:tt)*] ($($parameter:ident: $type:ty),*) $output:ty, $doc:expr) => {
        #[doc = $doc]
        fn $name<$($generics)*>(&self, $($parameter: $type),*) -> Result<$output> {
            Tensor::$name(tensor(self)?, $($parameter),*)
        }
    };
    (@method infallible $name:ident [] () $output:ty, $doc:expr) => {
        #[doc = $doc]
        fn $name(&self) -> Result<$output> {
            tensor(self).map(Tensor::$name)
        }
    };
    (@method future $name:ident [$($generic:ident: $bound:path),*] ($($parameter:ident: $type:ty),*) $output:ty, $doc:expr) => {
        #[doc = $doc]
        fn $name<$($generic: $bound),*>(
            &self,
            $($parameter: $type),*
        ) -> impl Future<Output = Result<$output>> + use<Self, $($generic),*> {
            let started = tensor(self).map(|tensor| Tensor::$name::<$($generic),*>(tensor, $($parameter),*));
            async { started?.await }
        }
    };
}

/// Every method of [`Tensor`], on `Result<Tensor>`. This trait is sealed.
///
/// `result.op(..)` gives what `result?.op(..)` would, and an `Err` passes down the chain unchanged, so the error still
/// names the call that made the mistake. Like a tensor's methods, these only borrow.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::ones(&gpu, [2, 3], DType::F32)?;
/// assert_eq!((&x * 2).add(1).sum(..).to_scalar::<f32>()?, 18.0);
///
/// let error = x.matmul(&x).relu().shape().unwrap_err();
/// assert!(error.to_string().starts_with("matmul: shapes [2, 3] and [2, 3]"));
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// A parameter that is a `&Tensor`, as in `matmul`, `take` and `concat`, takes no `Result`: write
/// `x.matmul(&w.t()?)`. For `+` and the like, see [operators](Tensor#operators).
pub trait TensorResult: Borrow<Result<Tensor>> + sealed::Sealed {
    forward! {
        infallible() -> &[usize]: shape;
        infallible() -> DType: dtype;
        infallible() -> usize: rank len;
        infallible() -> bool: is_empty;
        infallible() -> &Device: device;

        fallible() -> Tensor: neg square recip abs sign floor ceil trunc round bitwise_not count_ones;
        fallible() -> Tensor: logical_not is_nan is_inf is_finite signbit conj real imag angle norm_sqr;
        fallible() -> Tensor: sqrt rsqrt exp exp2 expm1 log log2 log10 log1p erf;
        fallible() -> Tensor: sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh;
        fallible() -> Tensor: complex_sign complex_round complex_expm1 complex_log1p complex_log2 complex_log10;
        fallible() -> Tensor: complex_asin complex_acos complex_atan complex_asinh complex_acosh complex_atanh;
        fallible() -> Tensor: relu sigmoid softplus silu gelu fast_gelu hardswish;
        fallible(other: impl Into<Operand>) -> Tensor: add sub mul div remainder fmod floor_div pow copysign;
        fallible(other: impl Into<Operand>) -> Tensor: logaddexp atan2 hypot nextafter maximum minimum fmax fmin;
        fallible(other: impl Into<Operand>) -> Tensor: eq ne lt le gt ge nan_eq logical_and logical_or logical_xor;
        fallible(other: impl Into<Operand>) -> Tensor: bitwise_and bitwise_or bitwise_xor;
        fallible(count: impl Into<Operand>) -> Tensor: shift_left shift_right rotate_left rotate_right;
        fallible(factor: impl Into<Operand>, addend: impl Into<Operand>) -> Tensor: mul_add;
        fallible(low: impl Into<Operand>, high: impl Into<Operand>) -> Tensor: clamp;
        fallible(if_true: impl Into<Operand>, if_false: impl Into<Operand>) -> Tensor: select;
        fallible(other: impl Into<Operand>, rtol: f64, atol: f64) -> Tensor: is_close;
        fallible(dtype: DType) -> Tensor: cast saturating_cast bitcast;

        fallible(other: impl Into<Operand>) -> Tensor: add_relu add_silu add_hardswish add_fast_gelu mul_fast_gelu;
        fallible(other: impl Into<Operand>, low: impl Into<Operand>, high: impl Into<Operand>) -> Tensor: add_clamp;
        fallible(other: impl Into<Operand>, scale: impl Into<Operand>) -> Tensor: scale_add;
        fallible(other: impl Into<Operand>, alpha: impl Into<Operand>, beta: impl Into<Operand>) -> Tensor: bilinear;
        fallible(
            addend: impl Into<Operand>,
            scale_in: impl Into<Operand>,
            scale_wei: impl Into<Operand>,
            scale_out: impl Into<Operand>,
            dtype: DType
        ) -> Tensor: conv_scale_add;

        fallible() -> Tensor: standard_sign;
        fallible(divisor: impl Into<Operand>) -> Tensor: floor_divide;
        fallible(low: impl Into<Operand>, high: impl Into<Operand>) -> Tensor: clip;
        fallible(other: impl Into<Operand>, rtol: f64, atol: f64) -> Tensor: nan_close;
        fallible(other: &Tensor) -> Tensor: compare_ints;
        fallible(axes: impl Into<Axes>, correction: f64) -> Tensor: var_with std_with;
        fallible(axis: impl Int) -> Tensor: cumsum_with_initial cumprod_with_initial;
        fallible(beta: f64, threshold: f64) -> Tensor: softplus_with;
        fallible(shape: impl AsRef<[usize]>, weight: Option<&Tensor>, eps: f64) -> Tensor: rms_norm_with;
        fallible(
            shape: impl AsRef<[usize]>,
            weight: Option<&Tensor>,
            bias: Option<&Tensor>,
            eps: f64
        ) -> Tensor: layer_norm_with;
        fallible(positions: &Tensor, options: Rope) -> Tensor: rope;
        fallible(groups: usize, weight: Option<&Tensor>, bias: Option<&Tensor>, eps: f64) -> Tensor: group_norm;
        fallible(weight: &Tensor, bias: Option<&Tensor>, options: Conv) -> Tensor: conv1d conv2d conv3d;
        fallible(weight: &Tensor, bias: Option<&Tensor>, options: Conv) -> Tensor: conv_transpose1d conv_transpose2d;
        fallible(kernel: impl IntList, options: Pool) -> Tensor: max_pool1d max_pool2d avg_pool1d avg_pool2d;
        fallible(size: impl IntList) -> Tensor: adaptive_avg_pool2d;
        fallible(options: Interpolate) -> Tensor: interpolate;
        fallible(target: &Tensor, options: CrossEntropy) -> Tensor: cross_entropy;

        fallible() -> Tensor: zeros_like ones_like;
        fallible(value: impl Into<Operand>) -> Tensor: full_like;

        fallible() -> Tensor: contiguous t;
        fallible(shape: impl IntList) -> Tensor: reshape;
        fallible(first: impl Int, last: impl Int) -> Tensor: flatten;
        fallible(axes: impl IntList) -> Tensor: permute;
        fallible(a: impl Int, b: impl Int) -> Tensor: transpose;
        fallible(source: impl IntList, destination: impl IntList) -> Tensor: moveaxis;
        fallible(axes: impl Into<Axes>) -> Tensor: squeeze flip;
        fallible(axis: impl Int) -> Tensor: unsqueeze;
        fallible(shape: impl AsRef<[usize]>) -> Tensor: broadcast_to;

        fallible(slices: impl AsRef<[Slice]>) -> Tensor: slice;
        fallible(axis: impl Int, start: impl Int, len: usize) -> Tensor: narrow;
        fallible(sizes: impl IntList, axis: impl Int) -> Vec<Tensor>: split;
        fallible(count: usize, axis: impl Int) -> Vec<Tensor>: chunk;
        fallible(axis: impl Int) -> Vec<Tensor>: unstack;
        fallible(offset: impl Int, rows: impl Int, columns: impl Int) -> Tensor: diagonal;
        fallible(sizes: impl IntList, axes: impl Into<Axes>) -> Tensor: sliding_window;

        fallible(widths: impl AsRef<[(usize, usize)]>, mode: impl Into<Pad>) -> Tensor: pad;
        fallible(shifts: impl IntList, axes: impl Into<Axes>) -> Tensor: roll;
        fallible(counts: impl IntList) -> Tensor: tile;
        fallible(count: usize, axis: impl Int) -> Tensor: repeat;
        fallible(offset: impl Int) -> Tensor: tril triu;
        fallible(classes: usize) -> Tensor: one_hot;
        fallible(order: usize, axis: impl Int) -> Tensor: diff;

        fallible(indices: &Tensor, axis: impl Int) -> Tensor: take take_along_axis;
        fallible(slices: impl AsRef<[Slice]>, value: impl Into<Operand>) -> Tensor: slice_assign;
        fallible(indices: &[impl Borrow<Tensor>]) -> Tensor: gather;
        fallible(indices: &[impl Borrow<Tensor>], values: impl Into<Operand>) -> Tensor: scatter scatter_add scatter_mul;
        fallible(indices: &[impl Borrow<Tensor>], values: impl Into<Operand>) -> Tensor: scatter_max scatter_min;
        fallible(indices: &Tensor, values: impl Into<Operand>, axis: impl Int) -> Tensor: put_along_axis index_add;

        fallible(axis: impl Int, descending: bool) -> Tensor: sort argsort;
        fallible(k: usize, axis: impl Int) -> (Tensor, Tensor): top_k bottom_k;
        fallible(axes: impl Into<Axes>) -> Tensor: median nansum nanmean nanmax nanmin count_nonzero;
        fallible(q: impl Into<Operand>, axes: impl Into<Axes>) -> Tensor: quantile;
        fallible(values: &Tensor, side: Side) -> Tensor: searchsorted;
        fallible(set: &Tensor) -> Tensor: isin;
        fallible(points: &Tensor, values: &Tensor) -> Tensor: interp;
        fallible(bins: impl Into<Bins>, weights: Option<&Tensor>) -> (Tensor, Tensor): histogram;
        future(weights: Option<&Tensor>, min_len: usize) -> Tensor: bincount_async;
        future() -> Vec<Tensor>: nonzero_async;
        future(mask: &Tensor) -> Tensor: mask_select_async;
        future(equal_nan: bool) -> Unique: unique_async;
        future<A: Int>(counts: &Tensor, axis: A) -> Tensor: repeat_by_async;

        fallible(axes: impl Into<Axes>) -> Tensor: sum prod mean logsumexp max min argmax argmin all any;
        fallible(axes: impl Into<Axes>, correction: usize) -> Tensor: var std;
        fallible(other: &Tensor, axes: impl Into<Axes>) -> Tensor: hamming_distance;
        fallible(axis: impl Int) -> Tensor: cumsum cumprod cummax cummin softmax log_softmax;
        fallible(axis: impl Int, eps: f64) -> Tensor: layer_norm rms_norm;
        fallible(other: &Tensor) -> Tensor: matmul outer kron;
        fallible(other: &Tensor, axes: impl IntList, other_axes: impl IntList) -> Tensor: tensordot;
        fallible(other: &Tensor, axis: impl Int) -> Tensor: vecdot;
        fallible(offset: impl Int, rows: impl Int, columns: impl Int) -> Tensor: trace;
        fallible(other: &Tensor, dtype: DType) -> Tensor: matmul_as;
        fallible(weights: &(impl crate::Weights + ?Sized)) -> Tensor: linear;
        fallible(keys: &Tensor, values: &Tensor, options: Attention) -> Tensor: scaled_dot_product_attention;

        fallible(options: impl Into<FftOptions>) -> Tensor: fft ifft rfft irfft hfft ihfft;
        fallible(options: impl Into<FftOptions>) -> Tensor: fft2 ifft2 rfft2 irfft2 hfft2 ihfft2;
        fallible(options: impl Into<FftOptions>) -> Tensor: fftn ifftn rfftn irfftn hfftn ihfftn;
        fallible(axes: impl Into<Axes>) -> Tensor: fftshift ifftshift;
        fallible() -> Tensor: inv det cholesky cholesky_upper eigvals eigvalsh svdvals pinv matrix_rank;
        fallible() -> (Tensor, Tensor): slogdet qr qr_complete eig eigh;
        fallible() -> (Tensor, Tensor, Tensor): lu svd svd_reduced;
        fallible(b: &Tensor) -> Tensor: solve;
        fallible(b: &Tensor, triangle: crate::Triangle) -> Tensor: solve_triangular;
        fallible(b: &Tensor) -> crate::LeastSquares: lstsq;
        fallible(b: &Tensor, rtol: impl Into<Operand>) -> crate::LeastSquares: lstsq_with;
        fallible(rtol: impl Into<Operand>) -> Tensor: pinv_with matrix_rank_with;
        fallible(exponent: impl Int) -> Tensor: matrix_power;
        fallible(other: &Tensor, axis: impl Int) -> Tensor: cross;
        fallible(order: f64, axes: impl Into<Axes>) -> Tensor: vector_norm;
        fallible(norm: crate::MatrixNorm) -> Tensor: matrix_norm;

        fallible() -> Tensor: eval stop_gradient;
        future<T: Element>() -> Vec<T>: to_vec_async;
        future<T: Element>() -> T: to_scalar_async;
        future() -> Vec<u8>: to_bytes_async;
    }

    #[cfg(not(target_family = "wasm"))]
    forward! {
        fallible<T: Element>() -> Vec<T>: to_vec;
        fallible<T: Element>() -> T: to_scalar;
        fallible() -> Vec<u8>: to_bytes;
        fallible(weights: Option<&Tensor>, min_len: usize) -> Tensor: bincount;
        fallible() -> Vec<Tensor>: nonzero;
        fallible(mask: &Tensor) -> Tensor: mask_select;
        fallible(equal_nan: bool) -> Unique: unique;
        fallible(counts: &Tensor, axis: impl Int) -> Tensor: repeat_by;
    }

    #[cfg(feature = "source")]
    forward! {
        fallible() -> String: source;
    }

    #[cfg(feature = "wgpu-31")]
    forward! {
        fallible(buffer: &wgpu::Buffer, offset: u64) -> (): copy_to_buffer;
        future(buffer: &wgpu::Buffer, offset: u64) -> (): copy_to_buffer_async;
    }

    #[cfg(feature = "ndarray")]
    forward! {
        future<T: Element, D: ndarray::Dimension>() -> ndarray::Array<T, D>: to_ndarray_async;
    }

    #[cfg(all(feature = "ndarray", not(target_family = "wasm")))]
    forward! {
        fallible<T: Element, D: ndarray::Dimension>() -> ndarray::Array<T, D>: to_ndarray;
    }

    /// As [`Tensor::dims`].
    fn dims<const N: usize>(&self) -> Result<[usize; N]> {
        tensor(self)?.dims()
    }
}

// Borrowing also keeps `add` and its kin from being ambiguous beside those of `std::ops`, which take `self`.
impl TensorResult for Result<Tensor> {}

fn tensor(result: &(impl Borrow<Result<Tensor>> + ?Sized)) -> Result<&Tensor> {
    result.borrow().as_ref().map_err(Clone::clone)
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for crate::Result<crate::Tensor> {}
}
