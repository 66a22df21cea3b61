//! Memory stays flat under load, and running out of it is an error.

use wgtensor::{DType, Device, ErrorKind, Result, Tensor};

use crate::support::borrowed::assert_refused;
use crate::support::common::{fresh_gpu, rng};
use crate::support::heap;

const MIB: usize = 1 << 20;

/// The host's and the device's bytes once all work is done.
fn held(gpu: &Device) -> Result<(isize, u64)> {
    gpu.synchronize()?;
    Ok((heap::held(), gpu.stats().bytes_allocated))
}

#[test]
fn memory_is_flat_over_100000_cycles_of_mixed_sizes() -> Result<()> {
    let gpu = Device::builder().pool_limit(MIB as u64).build()?;
    let (mut rng, data) = (rng(70), vec![1_u32; 1 << 14]);
    let stored = Tensor::from_slice(&gpu, &data, [data.len()])?;
    let mut cycles = |count: u32| {
        for cycle in 0..count {
            let len = rng.usize(4..=4 << rng.clone().u32(..=12));
            match cycle % 100 {
                0 => assert_eq!(
                    Tensor::from_slice(&gpu, &data[..len], [len])?.add(cycle)?.to_vec::<u32>()?[0],
                    cycle + 1
                ),
                1 => drop(stored.take(&Tensor::zeros(&gpu, [len], DType::I32)?, 0)?),
                2..10 => drop(Tensor::from_slice(&gpu, &data[..len], [len])?.add(cycle)?),
                _ => drop(stored.slice(wgtensor::s![..len])?.add(cycle)?.eval()?),
            }
        }
        held(&gpu)
    };
    let ((host_before, _), (host, device)) = (cycles(5000)?, cycles(95_000)?);
    assert!(
        host - host_before < 512 << 10 && device < 2 * MIB as u64,
        "host: {host_before} to {host}, device: {device}"
    );
    Ok(())
}

#[test]
fn a_loop_over_4_mib_tensors_holds_at_most_64_mib_without_eval() -> Result<()> {
    let (gpu, data) = (fresh_gpu(), vec![1_u32; MIB]);
    let mut total = Tensor::zeros(&gpu, [MIB], DType::U32)?;
    for _ in 0..60 {
        total = (total + Tensor::from_slice(&gpu, &data, [MIB]))?;
        assert!(gpu.stats().bytes_allocated <= 64 * MIB as u64, "{:?}", gpu.stats());
    }
    assert!(total.to_vec::<u32>()? == vec![60; MIB]);
    Ok(())
}

#[test]
fn tensors_of_ever_other_sizes_hold_at_most_half_again_their_peak_and_16_mib() -> Result<()> {
    let gpu = fresh_gpu();
    let (one, mut peak) = (Tensor::from_slice(&gpu, &[1_u8], [1])?, 0);
    for len in (1..40).map(|step| step * MIB / 3).chain((1..20).rev().map(|step| step * MIB / 2)) {
        // The queued kernel holds each buffer after its tensor has gone.
        let stored = one.add(Tensor::zeros(&gpu, [len], DType::U8)?)?.eval()?;
        let stats = gpu.stats();
        peak = stats.bytes_live.max(peak);
        assert!(stats.bytes_allocated <= peak * 3 / 2 + 16 * MIB as u64, "{stats:?} at {}", stored.len());
    }
    assert!(peak >= 13 * MIB as u64);
    Ok(())
}

#[test]
fn a_growing_concat_holds_little() -> Result<()> {
    let gpu = fresh_gpu();
    let row = Tensor::from_slice(&gpu, &[7_u32; 7680], [1, 7680])?;
    let grown = (1..100).try_fold(row.clone(), |grown, _| Tensor::concat(&[&grown, &row], 0)?.eval())?;
    assert!(held(&gpu)?.1 <= 18 * MIB as u64, "{:?}", gpu.stats());
    assert!(grown.to_vec::<u32>()? == vec![7; 768_000]);
    Ok(())
}

#[test]
fn a_dropped_read_leaks_nothing() -> Result<()> {
    let gpu = Device::builder().pool_limit(0).build()?;
    let x = Tensor::from_slice(&gpu, &[7_u8; 1000], [1000])?;
    let before = gpu.stats().bytes_allocated;
    for _ in 0..200 {
        drop(x.to_bytes_async());
        let mut polled = Box::pin(x.to_bytes_async());
        let _ = polled.as_mut().poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));
    }
    // The polling thread may still be letting go of the last ones.
    let freed = (0..10_000).any(|_| gpu.synchronize().is_ok() && gpu.stats().bytes_allocated == before);
    assert!(freed, "{:?}", gpu.stats());
    assert_eq!(x.to_bytes()?, [7; 1000]);
    Ok(())
}

fn gpu_of(bytes: usize) -> Device {
    Device::builder().memory_limit(bytes as u64).build().unwrap()
}

#[test]
fn a_refused_allocation_empties_the_pool_and_tries_again() -> Result<()> {
    let gpu = gpu_of(MIB);
    // Each goes to the pool while its kernel is still queued, and no two can share a buffer.
    for kib in [500, 400, 900, 300, 700] {
        _ = Tensor::ones(&gpu, [kib << 8], DType::U32)?.eval()?;
    }
    assert!(Tensor::ones(&gpu, [MIB / 8], DType::U32)?.to_vec::<u32>()? == vec![1; MIB / 8]);
    Ok(())
}

#[test]
fn out_of_memory_is_an_error_for_every_family_and_the_device_goes_on() -> Result<()> {
    let gpu = gpu_of(MIB);
    let x = Tensor::from_slice(&gpu, &vec![1.0_f32; 1 << 16], [256, 256])?;
    let (indices, lazy) = (Tensor::zeros(&gpu, [256], DType::I32)?, x.add(1)?);
    let ballast = Tensor::from_slice(&gpu, &vec![0_u8; 3 * MIB / 4], [3 * MIB / 4])?;
    for (op, result) in [
        ("from_slice", Tensor::from_slice(&gpu, &[1_u8], [1])),
        ("eval", lazy.eval()),
        ("sum", lazy.sum(0)),
        ("cumsum", x.cumsum(0)),
        ("softmax", x.softmax(0)),
        ("matmul", x.matmul(&x)),
        ("take", x.take(&indices, 0)),
        ("concat", Tensor::concat(&[&x], 0)),
        ("slice_assign", x.slice_assign(wgtensor::s![0], 0)),
        ("to_bytes", x.to_bytes().map(|_| x.clone())),
    ] {
        assert_refused(result.and_then(|result| result.eval()), ErrorKind::OutOfMemory, &[op, "1048576 in use"]);
    }
    drop(ballast);
    assert!(lazy.to_vec::<f32>()? == vec![2.0; 1 << 16]);
    Ok(())
}
