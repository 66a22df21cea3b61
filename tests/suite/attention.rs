//! Attention and quantised weights: the edges, the errors and the costs. The conformance cases have the rest.

use wgtensor::prelude::*;
use wgtensor::{Attention, ErrorKind, Quantized, QuantizedFormat, Result};

use crate::common::{block_on_anywhere, fresh_gpu, gpu};
use crate::literals::{assert_holds, assert_refused, vector};
use crate::programs::cost;

fn zeros<const N: usize>(shape: [usize; N]) -> Tensor {
    Tensor::zeros(gpu(), shape, DType::F32).unwrap()
}

#[test]
fn a_score_of_nan_or_infinity_spoils_its_query_alone() -> Result<()> {
    let values = vector([1.0_f32, 3.0]).reshape([2, 1])?;
    let mask = vector([0.0, f32::NAN, f32::INFINITY, 0.0, 0.0, 0.0]).reshape([3, 2])?;
    for copies in [1, 3] {
        let options = Attention::default().mask(&mask.tile([copies, 1])?);
        let result = zeros([3 * copies, 1]).scaled_dot_product_attention(&values, &values, options);
        assert_holds(result.slice(s![..3]), [f32::NAN, f32::NAN, 2.0]);
    }
    assert_holds(
        zeros([1, 1]).scaled_dot_product_attention(&zeros([0, 1]), &zeros([0, 2]), Attention::default()),
        [0.0_f32; 2],
    );
    Ok(())
}

#[test]
fn attention_names_what_does_not_fit() {
    let attend = |keys: &Tensor, options| zeros([6, 2, 4]).scaled_dot_product_attention(keys, keys, options);
    assert_refused(
        attend(&zeros([4, 3, 4]), Attention::default()),
        ErrorKind::Shape,
        &["attention: ", "[6, 2, 4]", "[4, 3, 4]"],
    );
    assert_refused(
        attend(&zeros([3, 4]), Attention::default().mask(&zeros([2]))),
        ErrorKind::Shape,
        &["[2]", "[6, 2, 3]"],
    );
    assert_refused(attend(&zeros([3, 4]), Attention::default().mask(&vector([1]))), ErrorKind::DType, &["i32"]);
    let wide = zeros([1, 257]);
    assert_refused(wide.scaled_dot_product_attention(&wide, &wide, Attention::default()), ErrorKind::Limit, &["257"]);
}

#[test]
fn attention_and_what_follows_it_store_no_score() -> Result<()> {
    let gpu = fresh_gpu();
    let x = Tensor::from_slice(&gpu, &[0.5_f32; 512 * 8], [2, 256, 8])?;
    let joined =
        || x.scaled_dot_product_attention(&x, &x, Attention::default()).relu().transpose(0, 1).reshape([256, 16]);
    assert_eq!(
        cost(&gpu, || {
            let y = joined()?;
            y.eval()
        })?,
        [1, 4 * 4 * 512 * 8]
    );
    Ok(())
}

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
    assert_refused(Quantized::new(&zeros([2, 33]), format), ErrorKind::Shape, &["Quantized::new: ", "[2, 33]", "32"]);
    assert_refused(Quantized::from_bytes(gpu(), &[0; 33], [1, 32], format), ErrorKind::Shape, &["34", "33"]);
    let weights = Quantized::from_bytes(gpu(), &[0; 34], [1, 32], format)?;
    assert_refused(zeros([2, 64]).linear(&weights), ErrorKind::Shape, &["linear: ", "[1, 32]", "[2, 64]"]);
    assert_refused(weights.take(&vector([1])).to_bytes(), ErrorKind::Index, &["take: ", "index 1"]);
    assert_refused("q5_k".parse::<QuantizedFormat>(), ErrorKind::Value, &["q5_k"]);
    Ok(())
}
