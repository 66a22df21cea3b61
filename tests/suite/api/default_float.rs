//! A device whose default float is f64.

use num_complex::Complex64;
use wgtensor::DType::{self, BF16, Bool, C64, C128, F32, F64, I64, U8};
use wgtensor::{Device, ErrorKind, Result, Tensor};

const I: Complex64 = Complex64::I;

fn f64_gpu() -> Result<Device> {
    Device::builder().default_float(F64).build()
}

fn float_results(x: &Tensor) -> Result<Vec<DType>> {
    let elementwise = [x / 3, x * 0.5, x.sqrt(), x.atan2(x), x.gelu(), x.clamp(0, 0.5), x.pow(0.5), x.pow(2.0)];
    let epilogues = [x.add_silu(x), x.add_relu(0.5), x.scale_add(x, 2), x.bilinear(x, 1, 2)];
    let reductions = [x.mean(..), x.var(0, 0), x.std(0, 1), x.logsumexp(0)];
    let rows = [x.softmax(0), x.log_softmax(0), x.layer_norm(0, 1e-5), x.rms_norm(0, 1e-5)];
    [&elementwise[..], &epilogues, &reductions, &rows].concat().into_iter().map(|y| Ok(y?.dtype())).collect()
}

#[test]
fn ints_and_bare_scalars_widen_and_floats_keep_their_width() -> Result<()> {
    let gpu = f64_gpu()?;
    for (dtype, float, complex) in
        [(Bool, F64, C128), (U8, F64, C128), (I64, F64, C128), (BF16, BF16, C64), (F32, F32, C64)]
    {
        // No rows, so that nothing has to be compiled.
        let x = Tensor::ones(&gpu, [2, 0], dtype)?;
        let results = float_results(&x)?;
        assert!(results.iter().all(|&result| result == float), "{dtype} gives {results:?}");
        assert_eq!([(&x * I)?.dtype(), Tensor::complex(&x, 1)?.dtype()], [complex; 2], "{dtype}");
    }
    let mask = Tensor::ones(&gpu, [2], Bool)?;
    assert_eq!([mask.select(1, 2)?, mask.select(1, 0.5)?, mask.select(I, 0.5)?].map(|y| y.dtype()), [I64, F64, C128]);
    Ok(())
}

#[test]
fn results_have_the_digits_of_f64() -> Result<()> {
    let gpu = f64_gpu()?;
    let x = Tensor::from_slice(&gpu, &[1_i32, 16_777_217, 4], [3])?;
    assert_eq!((&x / 3)?.to_vec::<f64>()?, [1.0 / 3.0, 16_777_217.0 / 3.0, 4.0 / 3.0]);
    assert_eq!(x.scale_add(0, 0.1)?.to_vec::<f64>()?, [0.1, 16_777_217.0 * 0.1, 0.4]);
    assert_eq!(x.gt(16_777_216.5)?.to_vec::<bool>()?, [false, true, false]);
    assert!((x.mean(..)?.to_scalar::<f64>()? - 16_777_222.0 / 3.0).abs() < 1e-8);
    let small = Tensor::from_slice(&gpu, &[1_i8, 2, 4], [3])?;
    assert!((small.var(.., 0)?.to_scalar::<f64>()? - 14.0 / 9.0).abs() < 1e-14);
    Ok(())
}

#[test]
fn other_dtypes_are_refused() {
    for dtype in [BF16, I64, C128] {
        let error = Device::builder().default_float(dtype).build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::DType);
        assert!(error.to_string().contains(&format!("`default_float` has to be f32 or f64, not {dtype}")), "{error}");
    }
}
