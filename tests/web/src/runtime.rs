//! Memory, reads and limits, where a browser differs from a native driver and `usize` has 32 bits.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::Promise;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use wgtensor::{DType, Device, ErrorKind, Tensor, s};

use crate::{Outcome, forget_feature, gpu, live_bytes, maps, pose_as_gpu};

const MIB: f64 = (1 << 20) as f64;

#[wasm_bindgen]
pub async fn a_long_loop_holds_constant_memory() -> Outcome {
    const LEN: usize = 1 << 20;
    let gpu = gpu().await?;
    let mut x = Tensor::zeros(&gpu, [LEN], DType::I32)?;
    let mut held = Vec::new();
    for round in 1..=4 {
        for _ in 0..15 {
            x = (x.flip(0)? + 1)?.eval()?;
        }
        assert!(x.to_vec_async::<i32>().await? == vec![15 * round; LEN]);
        held.push(live_bytes());
    }
    assert!(held.iter().all(|&bytes| bytes == held[0] && bytes <= 64.0 * MIB), "{held:?}");
    Ok(())
}

#[wasm_bindgen]
pub async fn memory_is_freed_without_the_garbage_collector() -> Outcome {
    let gpu = Device::builder().pool_limit(2 << 20).build_async().await?;
    for step in 1..=40 {
        let len = 10_000 * step;
        assert_eq!(Tensor::arange(&gpu, 0..len, DType::I32)?.to_vec_async::<i32>().await?.last(), Some(&(len - 1)));
        assert!(live_bytes() < 3.0 * MIB, "{} bytes at step {step}", live_bytes());
    }
    drop(gpu);
    assert!(live_bytes() < 0.1 * MIB, "{} bytes outlive the device", live_bytes());
    Ok(())
}

#[wasm_bindgen]
pub async fn a_loop_that_never_yields_gives_its_result() -> Outcome {
    let gpu = gpu().await?;
    let mut total = Tensor::zeros(&gpu, [1], DType::I32)?;
    for step in 0..2000 {
        total = (total + Tensor::from_slice(&gpu, &[step], [1])?)?;
    }
    assert_eq!(total.to_scalar_async::<i32>().await?, (0..2000).sum::<i32>());
    Ok(())
}

#[wasm_bindgen]
pub async fn a_long_read_takes_few_round_trips_unless_memory_is_limited() -> Outcome {
    const LEN: i32 = 12 << 20;
    for (builder, pieces) in [(Device::builder(), 4), (Device::builder().memory_limit(57 << 20), 12)] {
        let gpu = builder.build_async().await?;
        let (x, before) = (Tensor::arange(&gpu, 0..LEN, DType::I32)?, maps());
        assert!(x.to_vec_async::<i32>().await?.into_iter().eq(0..LEN));
        let stats = gpu.stats();
        assert!(stats.bytes_allocated <= stats.bytes_live * 3 / 2 + (16 << 20), "{stats:?}");
        assert_eq!(maps() - before, pieces);
    }
    Ok(())
}

#[wasm_bindgen]
pub async fn a_gpu_is_measured_when_it_is_opened() -> Outcome {
    assert_eq!(gpu().await?.stats().submits, 0);
    pose_as_gpu();
    let gpu = gpu().await?;
    let stats = gpu.stats();
    assert!(stats.submits >= 2 && [stats.dispatches, stats.pipelines, stats.bytes_live] == [0; 3], "{stats:?}");
    assert_eq!((Tensor::from_slice(&gpu, &[1], [1])? + 1)?.to_scalar_async::<i32>().await?, 2);
    Ok(())
}

/// Whether a sum uses subgroups, before and after the browser loses `feature`.
async fn assert_subgroups_need(feature: &str) -> Outcome {
    pose_as_gpu();
    for has_feature in [true, false] {
        let sum = Tensor::arange(&Device::request().await?, 0..3000, DType::I32)?.eval()?.sum(0)?;
        assert_eq!(sum.source()?.contains("enable subgroups;"), has_feature);
        assert_eq!(sum.to_scalar_async::<i64>().await?, (0..3000).sum::<i64>());
        forget_feature(feature);
    }
    Ok(())
}

#[wasm_bindgen]
pub async fn a_browser_without_subgroups_gets_kernels_without_them() -> Outcome {
    assert_subgroups_need("subgroups").await
}

#[wasm_bindgen]
pub async fn so_does_one_that_cannot_number_them() -> Outcome {
    assert_subgroups_need("subgroup_id").await
}

#[wasm_bindgen]
pub async fn reads_complete_under_spawn_local() -> Outcome {
    let gpu = gpu().await?;
    let x = Tensor::from_slice(&gpu, &[1, 2, 3], [3])?;
    let (results, mut finished) = (Rc::new(RefCell::new(vec![Vec::new(); 20])), Vec::new());
    for factor in 0..20 {
        drop((&x + factor)?.to_vec_async::<i32>());
        let (read, results) = ((&x * factor)?.to_vec_async::<i32>(), Rc::clone(&results));
        let mut resolve = None;
        finished.push(JsFuture::from(Promise::new(&mut |given, _| resolve = Some(given))));
        spawn_local(async move {
            let values = read.await.unwrap();
            results.borrow_mut()[factor as usize] = values;
            resolve.unwrap().call0(&JsValue::NULL).unwrap();
        });
    }
    // The reads have started, and need neither their tensors nor the device.
    drop((x, gpu));
    for task in finished {
        task.await.unwrap();
    }
    assert_eq!(results.take(), (0..20).map(|factor| [factor, 2 * factor, 3 * factor]).collect::<Vec<_>>());
    Ok(())
}

#[wasm_bindgen]
pub async fn a_tensor_may_be_larger_than_a_binding() -> Outcome {
    const LEN: i64 = 17 << 20;
    let gpu = gpu().await?;
    assert_eq!(gpu.info().max_tensor_bytes, 256 << 20);
    let x = Tensor::arange(&gpu, 0..LEN, DType::I64)?.eval()?;
    let ends = x.take(&Tensor::from_slice(&gpu, &[1, -1], [2])?, 0)?;
    assert_eq!(ends.to_vec_async::<i64>().await?, [1, LEN - 1]);
    assert_eq!(x.slice(s![-2..])?.to_vec_async::<i64>().await?, [LEN - 2, LEN - 1]);
    Ok(())
}

#[wasm_bindgen]
pub async fn sizes_past_32_bits_do_not_wrap() -> Outcome {
    let gpu = gpu().await?;
    let kind = |result: wgtensor::Result<Tensor>| result.map(drop).map_err(|error| error.kind());
    assert_eq!(kind(Tensor::zeros(&gpu, [1 << 16, 1 << 16], DType::U8)), Err(ErrorKind::TooLarge));
    assert_eq!(kind(Tensor::arange(&gpu, 0..(1_i64 << 32) + 1, DType::I64)), Err(ErrorKind::TooLarge));
    assert_eq!(kind(Tensor::zeros(&gpu, [1 << 30], DType::F32)?.eval()), Err(ErrorKind::TooLarge));
    assert!(Tensor::from_bytes(&gpu, &[], [1 << 30], DType::F32).is_err());

    let most = Tensor::arange(&gpu, 0..1_i64 << 31, DType::U32)?;
    assert_eq!(kind(Tensor::concat(&[&most, &most], 0)), Err(ErrorKind::TooLarge));
    assert!(most.slice(s![1_i64 << 32]).is_err() && most.reshape([(1_i64 << 32) + 2, -1].as_slice()).is_err());
    let last = (1 << 31) - 1;
    assert_eq!(most.slice(s![-2..])?.to_vec_async::<u32>().await?, [last - 1, last]);
    assert_eq!(most.flip(0)?.slice(s![..2])?.to_vec_async::<u32>().await?, [last, last - 1]);
    assert_eq!(most.reshape((2, -1))?.slice(s![.., -1])?.to_vec_async::<u32>().await?, [last / 2, last]);
    Ok(())
}

#[wasm_bindgen]
pub async fn each_take_of_a_batch_keeps_its_own_fault() -> Outcome {
    let gpu = gpu().await?;
    let table = Tensor::from_slice(&gpu, &[5, 6], [2])?;
    let take = |index: i32| table.take(&Tensor::from_slice(&gpu, &[index], [1])?, 0)?.eval();
    let (first, faulty, last) = (take(1)?, take(2)?, take(0)?);
    assert_eq!(faulty.to_bytes_async().await.map_err(|error| error.kind()), Err(ErrorKind::Index));
    assert_eq!((first.to_scalar_async::<i32>().await?, last.to_scalar_async::<i32>().await?), (6, 5));
    Ok(())
}

#[wasm_bindgen]
pub async fn a_profile_spans_awaits() -> Outcome {
    let gpu = Device::request().await?;
    let x = Tensor::from_slice(&gpu, &[1; 64], [64])?;
    let profiler = gpu.start_profile()?;
    for step in 0..3 {
        assert_eq!((&x + step)?.to_vec_async::<i32>().await?, [1 + step; 64]);
    }
    let profile = profiler.finish_async().await?;
    let has_timestamps = gpu.wgpu_device().features().contains(wgtensor::wgpu::Features::TIMESTAMP_QUERY);
    let rows = profile.kernels().iter().map(|kernel| (kernel.calls, kernel.bytes_moved, kernel.time.is_some()));
    assert_eq!(rows.collect::<Vec<_>>(), [(3, 3 * 512, has_timestamps)]);
    Ok(())
}
