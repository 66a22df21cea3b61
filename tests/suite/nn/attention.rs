//! Attention: the edges, the errors and the costs. The conformance cases have the rest.

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result};

use crate::engine::programs::cost;
use crate::support::common::{fresh_gpu, gpu, rng};
use crate::support::literals::{assert_holds, assert_refused, vector};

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
        zeros([1, 1]).scaled_dot_product_attention(zeros([0, 1]), zeros([0, 2]), Attention::default()),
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

/// Heads of `len` rows of 8 numbers, which every float dtype but the 8-bit ones holds.
fn drawn(gpu: &Device, stream: u64, [heads, len]: [usize; 2]) -> Tensor {
    let mut rng = rng(stream);
    let numbers = Vec::from_iter((0..heads * len * 8).map(|_| f64::from(rng.i8(-16..16)) / 8.0));
    Tensor::from_slice(gpu, &numbers, [heads, len, 8]).unwrap()
}

/// The rows of 8 numbers in each head.
fn rows_of(x: &Tensor) -> Result<Vec<Vec<f64>>> {
    Ok(x.eval().cast(DType::F64).to_vec::<f64>()?.chunks(8).map(<[f64]>::to_vec).collect())
}

/// The result for order 0, the gradients by the three operands for 1, and those of their squares for 2.
fn derivatives(order: u32, x: &[Tensor], options: &Attention) -> Result<Vec<Tensor>> {
    if order == 0 {
        return Ok(vec![x[0].scaled_dot_product_attention(&x[1], &x[2], options.clone())?]);
    }
    let (results, pullback) = wgtensor::vjp(|x: &[Tensor]| derivatives(order - 1, x, options), x)?;
    pullback.apply(results)
}

/// Nobody sees key 0. The last query sees keys 1 and 2 and no others, and nobody else sees those. So whatever lies in keys 0 and
/// 1 may change only what belongs to that query and its two keys.
pub fn assert_hidden_keys_change_nothing(
    gpu: &Device,
    dtype: DType,
    [rows, keys]: [usize; 2],
    mask: DType,
    order: u32,
) {
    let sees = |row: usize, key: usize| key > 0 && (row + 1 == rows) == (key < 3);
    let seen = Vec::from_iter((0..rows * keys).map(|at| sees(at / keys, at % keys)));
    let run = || -> Result<()> {
        let seen = Tensor::from_slice(gpu, &seen, [rows, keys])?;
        let mask = if mask == DType::Bool { seen } else { seen.select(0.0, f64::NEG_INFINITY).cast(mask).eval()? };
        let options = Attention::default().mask(&mask);
        let is_bad = Tensor::arange(gpu, 0..keys, DType::I32).lt(2).reshape([keys, 1]).eval()?;
        let with = |bad: [f64; 2]| {
            let spoilt = |at: usize| is_bad.select(bad[at], drawn(gpu, 2 + at as u64, [2, keys]));
            let x = [Ok(drawn(gpu, 1, [4, rows])), spoilt(0), spoilt(1)].map(|x| x.cast(dtype).eval());
            derivatives(order, &x.into_iter().collect::<Result<Vec<_>>>()?, &options)?.iter().map(rows_of).collect()
        };
        let clean: Result<Vec<_>> = with([1.0; 2]);
        let (nan, inf) = (f64::NAN, f64::INFINITY);
        for bad in [[nan, nan], [nan, 1.0], [1.0, nan], [inf, -inf], [1.0, inf], [3e38, 3e38]] {
            for (result, (got, want)) in with(bad)?.iter().zip(clean.as_ref().unwrap()).enumerate() {
                let len = if result == 0 { rows } else { keys };
                for (at, (got, want)) in got.iter().zip(want).enumerate() {
                    let context =
                        format!("{dtype} [{rows}, {keys}], order {order}, result {result}, row {at}, {bad:?}");
                    if (result == 0 && at % len + 1 < rows) || (result > 0 && !(1..3).contains(&(at % len))) {
                        assert!(got == want && got.iter().all(|x| x.is_finite()), "{context}: {got:?} for {want:?}");
                    } else if bad.iter().any(|x| x.is_nan()) {
                        assert!(got.iter().all(|x| x.is_nan()), "{context}: {got:?} hides a NaN");
                    } else if order == 0 && bad == [1.0, inf] {
                        assert_eq!(got, &[inf; 8], "{context}");
                    }
                }
            }
        }
        Ok(())
    };
    run().unwrap();
}

#[test]
fn what_a_mask_hides_never_reaches_the_result() {
    assert_hidden_keys_change_nothing(gpu(), DType::F32, [70, 70], DType::Bool, 0);
    assert_hidden_keys_change_nothing(gpu(), DType::BF16, [2, 600], DType::F32, 0);
    assert_hidden_keys_change_nothing(gpu(), DType::F64, [2, 5], DType::F64, 0);
}

#[test]
fn what_a_mask_hides_never_reaches_a_gradient() {
    assert_hidden_keys_change_nothing(gpu(), DType::F32, [70, 70], DType::Bool, 1);
    // These are composed of other ops.
    assert_hidden_keys_change_nothing(gpu(), DType::F32, [3, 6], DType::F32, 2);
}

#[test]
fn a_later_key_never_reaches_a_causal_query() -> Result<()> {
    let [queries, keys] = [1, 2].map(|stream| drawn(gpu(), stream, [1, 70]).cast(DType::F32).eval().unwrap());
    let spoilt = keys.slice_assign(s![.., 66, 5], f32::NAN).eval()?;
    let attended = |keys, values| {
        rows_of(&queries.scaled_dot_product_attention(keys, values, Attention::default().causal(true))?)
    };
    let [clean, by_key, by_value] = [attended(&keys, &keys)?, attended(&spoilt, &keys)?, attended(&keys, &spoilt)?];
    assert!(by_key[..66] == clean[..66] && by_value[..66] == clean[..66]);
    for row in 66..70 {
        assert!(by_key[row].iter().all(|x| x.is_nan()) && by_value[row][5].is_nan());
        assert_eq!(by_value[row][..5], clean[row][..5]);
    }
    Ok(())
}

#[test]
fn a_sum_overflows_only_where_its_result_does() -> Result<()> {
    for (dtype, rows, root, largest) in [(DType::F32, 8, 64, 127), (DType::F32, 1, 64, 127), (DType::F64, 1, 512, 1023)]
    {
        let full = |rows: usize, exponent: i32| Tensor::full(gpu(), [rows, 8], 2_f64.powi(exponent), dtype).eval();
        let options = Attention::default().scale(2_f64.powi(-20));
        let mean =
            full(rows, root)?.scaled_dot_product_attention(&full(1024, root)?, &full(1024, largest)?, options)?;
        assert_eq!(rows_of(&mean)?, vec![[2_f64.powi(largest); 8]; rows]);
    }
    Ok(())
}
