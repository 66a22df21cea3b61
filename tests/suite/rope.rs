//! What `rope` costs in decoding. Its values are among the conformance cases.

use wgtensor::Result;
use wgtensor::prelude::*;

use crate::common::fresh_gpu;

#[test]
fn a_step_of_decoding_fuses_it_and_uploads_and_compiles_nothing() -> Result<()> {
    let gpu = fresh_gpu();
    let keys = Tensor::ones(&gpu, [3, 1, 64], DType::BF16).eval()?;
    let mut cache = Tensor::zeros(&gpu, [3, 8, 64], DType::BF16).eval()?;
    for position in 0..5 {
        let before = gpu.stats();
        let turned = keys.rope(&Tensor::arange(&gpu, position..position + 1, DType::I32)?, Rope::default())?;
        let uploaded = gpu.stats().bytes_live > before.bytes_live;
        cache = cache.slice_assign(s![.., position..position + 1], turned)?;
        cache.eval()?;
        let after = gpu.stats();
        if position > 1 {
            assert_eq!((after.dispatches - before.dispatches, after.pipelines), (1, before.pipelines));
            assert!(!uploaded);
        }
    }
    Ok(())
}
