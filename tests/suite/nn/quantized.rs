//! Quantised weights: their bytes, errors and costs. The conformance cases have their products.

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Quantized, QuantizedFormat, Result};

use crate::engine::programs::cost;
use crate::support::common::{block_on_anywhere, fresh_gpu, gpu};
use crate::support::literals::{assert_refused, vector};

#[test]
fn weights_are_rounded_as_ggml_does() -> Result<()> {
    // The first block has a step of 1, so these lie on ties. The second is of zeros.
    let weights = |first: f32| vector([first, 0.5, -0.5, 2.5, 0.499_999_97]).pad([(0, 59)], 0).reshape([2, 32]);
    let bytes = Quantized::new(&weights(127.0)?, QuantizedFormat::Q8_0)?.to_bytes()?;
    assert_eq!((&bytes[..8], &bytes[34..]), (&[0, 0x3c, 127, 1, 255, 3, 0, 0][..], &[0; 34][..]));
    let bytes = block_on_anywhere(Quantized::new(&weights(-8.0)?, QuantizedFormat::Q4_0)?.to_bytes_async())?;
    assert_eq!(&bytes[..8], [0, 0x3c, 0x80, 0x89, 0x88, 0x8b, 0x89, 0x88]);
    assert_eq!((&bytes[18..20], &bytes[20..]), (&[0, 0x80][..], &[0x88; 16][..]));
    Ok(())
}

#[test]
fn quantised_weights_are_read_once_and_never_stored_decoded() -> Result<()> {
    let gpu = fresh_gpu();
    let weights = Quantized::from_bytes(&gpu, &[0; 64 * 8 * 18], [64, 256], QuantizedFormat::Q4_0)?;
    let x = Tensor::from_slice(&gpu, &[1.0_f32; 256], [256])?;
    assert_eq!(
        cost(&gpu, || {
            let y = x.linear(&weights).silu()?;
            y.eval()
        })?,
        [1, 64 * 8 * 18 + 4 * (256 + 64)]
    );
    Ok(())
}

#[test]
fn quantised_weights_name_what_does_not_fit() -> Result<()> {
    let format = QuantizedFormat::Q8_0;
    assert_refused(
        Quantized::new(&Tensor::zeros(gpu(), [2, 33], DType::F32)?, format),
        ErrorKind::Shape,
        &["Quantized::new: ", "[2, 33]", "32"],
    );
    assert_refused(Quantized::from_bytes(gpu(), &[0; 33], [1, 32], format), ErrorKind::Shape, &["34", "33"]);
    assert_refused(Quantized::from_bytes(gpu(), &[0; 34], vec![32], format), ErrorKind::Shape, &["[32]", "matrix"]);
    let weights = Quantized::from_bytes(gpu(), &[0; 34], [1, 32], format)?;
    assert_refused(
        Tensor::zeros(gpu(), [2, 64], DType::F32).linear(&weights),
        ErrorKind::Shape,
        &["linear: ", "[1, 32]", "[2, 64]"],
    );
    assert_refused(weights.take(vector([1])).to_bytes(), ErrorKind::Index, &["take: ", "index 1"]);
    assert_refused("q5_k".parse::<QuantizedFormat>(), ErrorKind::Value, &["q5_k"]);
    Ok(())
}
