//! Attention: the edges, the errors and the costs. The conformance cases have the rest.

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result};

use crate::common::{fresh_gpu, gpu};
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
