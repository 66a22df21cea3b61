//! Failures that a browser reports only after the call that caused them has returned.
//!
//! The devices have the adapter's own limits, which `spy.js` needs to have an allocation refused.

use std::sync::Arc;

use wasm_bindgen::prelude::*;
use wgtensor::{DType, Device, ErrorKind, Result, Tensor, Testing, s};

use crate::{Outcome, destroy_devices, forget_limit, gpu_with, refuse_next_buffer, refuse_next_device};

/// The elements of a tensor whose allocation the library expects to be refused at times.
const LARGE: usize = 4 << 20;

fn filled(gpu: &Device, len: usize, value: i32) -> Result<Tensor> {
    Tensor::full(gpu, [len], value, DType::I32)?.eval()
}

async fn first(tensor: &Tensor) -> Result<i32> {
    tensor.slice(s![0])?.to_scalar_async().await
}

async fn assert_fails(tensor: &Tensor, kind: ErrorKind) {
    let read = tensor.to_bytes_async().await.map(|bytes| bytes.len());
    assert_eq!(read.as_ref().map_err(|error| error.kind()), Err(kind), "{read:?}");
}

#[wasm_bindgen]
pub async fn a_refused_allocation_fails_each_read_that_depends_on_it() -> Outcome {
    let gpu = Device::request().await?;
    let before = filled(&gpu, 100, 1)?;
    refuse_next_buffer();
    let refused = filled(&gpu, LARGE, 2)?;
    let early_total = refused.sum(..)?.eval()?;
    let after = filled(&gpu, 100, 3)?;
    assert_eq!((first(&before).await?, first(&after).await?), (1, 3));

    // By now the refusal is known. These share a batch, and the pool offers each a buffer with old values.
    drop((before, after));
    let late_part = (refused.slice(s![..100])? + 1)?.eval()?;
    let unrelated = filled(&gpu, 100, 4)?;
    for affected in [&late_part, &early_total, &refused, &refused] {
        assert_fails(affected, ErrorKind::OutOfMemory).await;
    }
    assert_eq!(first(&unrelated).await?, 4);

    drop(refused);
    assert_eq!(first(&filled(&gpu, LARGE, 5)?).await?, 5);
    Ok(())
}

#[wasm_bindgen]
pub async fn a_dropped_batch_never_gives_stale_data() -> Outcome {
    let gpu = Device::request().await?;
    assert_eq!(first(&filled(&gpu, 100, 1)?).await?, 1);
    // This takes the buffer that holds ones, and the browser drops its kernel along with the next.
    let bystander = filled(&gpu, 100, 2)?;
    refuse_next_buffer();
    let refused = filled(&gpu, 1000, 3)?;
    assert_fails(&refused, ErrorKind::OutOfMemory).await;
    assert_fails(&bystander, ErrorKind::Driver).await;
    assert_fails(&(&bystander + 1)?, ErrorKind::Driver).await;

    drop((bystander, refused));
    assert_eq!((first(&filled(&gpu, 100, 4)?).await?, first(&filled(&gpu, 1000, 5)?).await?), (4, 5));
    Ok(())
}

#[wasm_bindgen]
pub async fn a_refused_upload_fails_the_end_of_a_long_chain() -> Outcome {
    let gpu = Device::request().await?;
    refuse_next_buffer();
    let mut total = Tensor::from_slice(&gpu, &[0], [1])?;
    for step in 0..200 {
        total = (total + Tensor::from_slice(&gpu, &[step], [1])?)?.eval()?;
    }
    assert_fails(&total, ErrorKind::OutOfMemory).await;
    Ok(())
}

#[wasm_bindgen]
pub async fn a_read_whose_own_buffer_is_refused_can_be_repeated() -> Outcome {
    let gpu = Device::request().await?;
    let large = filled(&gpu, LARGE, 1)?;
    let waiting = filled(&gpu, 100, 2)?;
    refuse_next_buffer();
    assert_fails(&large, ErrorKind::OutOfMemory).await;
    assert!(large.to_vec_async::<i32>().await? == vec![1; LARGE]);
    assert_eq!(first(&waiting).await?, 2);
    Ok(())
}

#[wasm_bindgen]
pub async fn a_refused_kernel_fails_its_results() -> Outcome {
    let spoil = |source: &str| source.replace("fn I32_mul(", "fn misspelt(");
    let gpu = gpu_with(Testing { rewrite: Some(Arc::new(spoil)), ..Testing::default() }).await?;
    let x = Tensor::from_slice(&gpu, &[3], [1])?;
    assert_fails(&(&x * 2)?, ErrorKind::Driver).await;
    let (again, unrelated) = ((&x * 4)?.eval(), (&x + 1)?.eval()?);
    assert_eq!(first(&unrelated).await?, 4);
    assert!(async { first(&again?).await }.await.is_err());
    Ok(())
}

#[wasm_bindgen]
pub async fn a_lost_device_fails_every_read() -> Outcome {
    let gpu = Device::request().await?;
    let x = filled(&gpu, 100, 1)?;
    let under_way = x.to_vec_async::<i32>();
    destroy_devices();
    assert_eq!(under_way.await.map_err(|error| error.kind()), Err(ErrorKind::DeviceLost));
    assert_fails(&x, ErrorKind::DeviceLost).await;
    assert_eq!(gpu.synchronize_async().await.map_err(|error| error.kind()), Err(ErrorKind::DeviceLost));
    assert_eq!(first(&filled(&Device::request().await?, 100, 2)?).await?, 2);
    Ok(())
}

#[wasm_bindgen]
pub async fn a_device_opens_after_a_refusal_and_a_browser_that_lacks_a_limit_is_told_to_update() -> Outcome {
    refuse_next_device();
    assert_eq!(first(&filled(&Device::request().await?, 100, 1)?).await?, 1);
    forget_limit("maxBindGroupsPlusVertexBuffers");
    let refusal = Device::request().await.unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::NoAdapter);
    assert!(refusal.to_string().contains("update yours"), "{refusal}");
    Ok(())
}
