//! The calls that the conformance cases do not make.

use wasm_bindgen::prelude::*;
use wgtensor::{CustomOp, DType, Device, Tensor, safetensors, wgpu};

use crate::{Outcome, gpu};

#[wasm_bindgen]
pub async fn a_custom_op_fuses_and_its_mistakes_are_reported_at_once() -> Outcome {
    let gpu = gpu().await?;
    let leaky = CustomOp::new("leaky", "fn leaky(x: f32, k: f32) -> f32 { return select(x * k, x, x > 0.0); }")?;
    let x = Tensor::from_slice(&gpu, &[-4.0_f32, 3.0], [2])?;
    assert_eq!((leaky.apply((&x, 0.25))? + 1.0)?.to_vec_async::<f32>().await?, [0.0, 4.0]);
    assert_eq!(gpu.stats().dispatches, 1);
    assert!(CustomOp::new("f", "fn f(x: f32) -> f32 { return y; }").is_err());
    Ok(())
}

#[wasm_bindgen]
pub async fn a_device_and_buffers_can_be_shared_with_wgpu() -> Outcome {
    let owner = gpu().await?;
    let borrower = Device::from_wgpu(owner.wgpu_device().clone(), owner.wgpu_queue().clone())?;
    let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size: 8, usage, mapped_at_creation: false };
    let buffer = owner.wgpu_device().create_buffer(&descriptor);
    Tensor::arange(&owner, 1..4, DType::U8)?.copy_to_buffer_async(&buffer, 2).await?;
    let copy = Tensor::copy_from_buffer(&borrower, &buffer, 1, [5], DType::U8)?;
    assert_eq!(copy.to_vec_async::<u8>().await?, [0, 1, 2, 3, 0]);

    let words = Tensor::from_slice(&owner, &[1_u32, 9], 2)?;
    words.add(1)?.copy_to_buffer(&buffer, 0)?;
    let refusal = words.take(&words, 0)?.copy_to_buffer(&buffer, 0).unwrap_err();
    assert!(refusal.to_string().contains("copy_to_buffer_async"), "{refusal}");
    Ok(())
}

#[wasm_bindgen]
pub async fn a_safetensors_file_may_hold_more_bits_than_a_usize_counts() -> Outcome {
    const LEN: i32 = 1 << 27;
    let gpu = Device::request().await?;
    let tensors =
        [("large", Tensor::arange(&gpu, 0..LEN, DType::I32)?), ("small", Tensor::ones(&gpu, [2], DType::U8)?)];
    let file = safetensors::to_bytes_async(tensors, &safetensors::Metadata::new()).await?;
    assert!(file.len() > 512 << 20);
    let loaded = safetensors::from_bytes(&gpu, &file)?;
    let ends = loaded["large"].take(&Tensor::from_slice(&gpu, &[1, -1], [2])?, 0)?;
    assert_eq!(ends.to_vec_async::<i32>().await?, [1, LEN - 1]);
    assert_eq!(loaded["small"].to_vec_async::<u8>().await?, [1, 1]);
    Ok(())
}

#[wasm_bindgen]
pub async fn shapes_that_depend_on_values_need_no_blocking() -> Outcome {
    let gpu = gpu().await?;
    let x = Tensor::from_slice(&gpu, &[2_u32, 0, 2], [3])?;
    assert_eq!(x.mask_select_async(&x.gt(0)?).await?.to_vec_async::<u32>().await?, [2, 2]);
    assert_eq!(x.bincount_async(None, 0).await?.to_vec_async::<i64>().await?, [1, 0, 2]);
    assert_eq!(x.unique_async(true).await?.inverse.to_vec_async::<i64>().await?, [1, 0, 1]);
    Ok(())
}

#[wasm_bindgen]
pub async fn printing_needs_no_read() -> Outcome {
    let gpu = gpu().await?;
    let text = Tensor::arange(&gpu, 0..7, DType::BF16)?.to_string();
    assert!(text.contains("[7]") && text.contains("bf16"), "{text}");
    assert_eq!((gpu.stats().dispatches, gpu.info().backend.as_str()), (0, "webgpu"));
    Ok(())
}
