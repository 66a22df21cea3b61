//! How work reaches the device and comes back: uploads, fault reports, long reads and serial numbers.

use wgtensor::num_complex::Complex;
use wgtensor::{DType, Device, ErrorKind, Result, Tensor, Testing, s};

use crate::support::borrowed::{SMALL_BYTES, assert_refused, gpu_within, small_limits};
use crate::support::common::{block_on_anywhere, fresh_gpu, gpu_with, rng};

const MIB: usize = 1 << 20;

/// Checks serial numbers as on Metal, and abandons the compute pass of this number.
fn abandoning(pass: u32) -> Testing {
    Testing { abandoned_pass: Some(pass), ..Testing::default() }
}

fn random_bytes(len: usize) -> Vec<u8> {
    // A period that shares no factor with any piece's size.
    let mut period = vec![0; 65_521];
    rng(90).fill(&mut period);
    let mut bytes = period.repeat(len.div_ceil(period.len()));
    bytes.truncate(len);
    bytes
}

#[test]
fn a_loop_that_uploads_settles_and_does_not_submit_each_turn() -> Result<()> {
    let gpu = fresh_gpu();
    let mut total = Tensor::from_slice(&gpu, &[0_u32; 7], [7])?;
    let mut settled = gpu.stats();
    for turn in 0..600_u32 {
        total = (total + Tensor::from_slice(&gpu, &[turn; 7], [7])?)?.eval()?;
        if turn == 1 {
            settled = gpu.stats();
        }
    }
    assert!(gpu.stats().submits <= 4 && gpu.stats().bytes_allocated == settled.bytes_allocated, "{:?}", gpu.stats());
    assert_eq!(total.to_vec::<u32>()?, [(0..600).sum::<u32>(); 7]);
    Ok(())
}

#[test]
fn an_upload_of_any_size_into_a_recycled_buffer_comes_after_the_work_on_its_old_values() -> Result<()> {
    let gpu = fresh_gpu();
    for len in [1, 6, 4099, 2 * MIB - 1, 2 * MIB + 1] {
        let copies = (1..=5_u8).map(|value| Tensor::from_slice(&gpu, &vec![value; len], [len])?.add(10)?.eval());
        let copies: Vec<_> = copies.collect::<Result<_>>()?;
        // This one stays in its buffer, so the upload that was queued for it before must not land on it.
        drop(Tensor::from_slice(&gpu, &vec![98_u8; len], [len])?);
        let last = Tensor::from_slice(&gpu, &vec![99_u8; len], [len])?;
        for (tensor, value) in copies.iter().zip(11..).chain([(&last, 99)]) {
            assert!(tensor.to_bytes()? == vec![value; len], "{len} bytes of {value}");
        }
    }
    Ok(())
}

#[test]
fn the_device_gets_work_soon_after_a_read_unless_that_is_tiny() -> Result<()> {
    let gpu = gpu_with(Testing { gpu_tuning: Some(true), ..Testing::default() });
    let ops_before_submits = |len: usize| {
        let mut x = Tensor::from_slice(&gpu, &vec![0_u32; len], [len])?;
        gpu.synchronize()?;
        let mut submitted_at = Vec::new();
        for op in 1..=70 {
            let before = gpu.stats().submits;
            x = x.add(1)?.eval()?;
            submitted_at.extend((gpu.stats().submits > before).then_some(op));
        }
        assert!(x.to_vec::<u32>()? == vec![70; len]);
        Result::<_>::Ok(submitted_at)
    };
    assert_eq!(ops_before_submits(100)?, [0; 0]);
    assert_eq!([ops_before_submits(40_000)?, ops_before_submits(40_000)?], [[16, 32, 64]; 2]);
    Ok(())
}

#[test]
fn many_takes_share_a_pass_and_each_keeps_its_own_fault() -> Result<()> {
    let gpu = gpu_with(abandoning(2));
    let (table, indices) = (Tensor::from_slice(&gpu, &[5, 6], [2])?, Tensor::from_slice(&gpu, &[1, 7, 0, 9], [4, 1])?);
    let takes = (0..20).map(|at| table.take(&indices.slice(s![at % 4])?, 0)?.eval()).collect::<Result<Vec<_>>>()?;
    assert_eq!(takes[18].to_vec::<i32>()?, [5]);
    assert_eq!(gpu.stats().submits, 1);

    let gpu = fresh_gpu();
    let table = Tensor::from_slice(&gpu, &[5, 6], [2])?;
    let index = |at: i32| if at % 97 == 3 { at } else { at % 2 };
    let take = |at| table.take(&Tensor::from_slice(&gpu, &[index(at)], [1])?, 0)?.eval();
    for (taken, at) in (0..600).map(take).collect::<Result<Vec<_>>>()?.iter().zip(0..) {
        match index(at) {
            index @ 0..2 => assert_eq!(taken.to_vec::<i32>()?, [5 + index]),
            index => assert_refused(taken.to_bytes(), ErrorKind::Index, &[&format!("index {index} ")]),
        }
    }
    Ok(())
}

#[test]
fn a_long_read_needs_little_room_beside_its_tensor() -> Result<()> {
    let bytes = random_bytes(21 * MIB + 7);
    // There is room for two pieces, and then for one.
    for limit in [31 * MIB, 27 * MIB] {
        let gpu = Device::builder().memory_limit(limit as u64).build()?;
        let x = Tensor::from_slice(&gpu, &bytes, [bytes.len()])?;
        assert!(
            x.to_bytes()? == bytes
                && block_on_anywhere(x.slice(s![3..-2])?.to_bytes_async())? == bytes[3..bytes.len() - 2]
        );
    }
    Ok(())
}

#[test]
fn a_long_read_keeps_wide_elements_whole_and_outlives_its_tensor_and_device() -> Result<()> {
    let (gpu, len) = (fresh_gpu(), MIB + 3);
    let bytes = random_bytes(16 * len);
    let read = Tensor::from_bytes(&gpu, &bytes, [len], DType::C128)?.slice(s![1..])?.to_vec_async::<Complex<f64>>();
    // This would get the tensor's buffer if the read had let go of it.
    _ = Tensor::from_slice(&gpu, &vec![0_u8; 16 * len], [16 * len])?;
    drop(gpu);
    assert!(bytemuck::cast_slice::<_, u8>(&block_on_anywhere(read)?) == &bytes[16..]);
    Ok(())
}

#[test]
fn a_long_read_fails_if_the_device_is_destroyed_on_the_way() -> Result<()> {
    let gpu = fresh_gpu();
    let read = Tensor::from_slice(&gpu, &vec![1_u8; 13 * MIB], [13 * MIB])?.to_bytes_async();
    gpu.wgpu_device().destroy();
    assert_refused(block_on_anywhere(read), ErrorKind::DeviceLost, &["to_bytes_async"]);
    Ok(())
}

#[test]
fn work_that_the_gpu_abandons_without_a_word_never_reads_as_stale_data() -> Result<()> {
    let gpu = gpu_with(abandoning(2));
    let x = Tensor::from_slice(&gpu, &[1_u32], [1])?;
    assert_eq!(x.add(1)?.to_vec::<u32>()?, [2]);
    // This gets the buffer that holds 2, and goes off in a submit that nothing reads from.
    let stale = x.add(2)?.eval()?;
    let usage = wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
    x.copy_to_buffer(&gpu.wgpu_device().create_buffer(&descriptor), 0)?;
    assert_refused(stale.to_vec::<u32>(), ErrorKind::DeviceLost, &["to_vec", "abandoned"]);
    assert_refused(gpu.synchronize(), ErrorKind::DeviceLost, &["abandoned"]);
    Ok(())
}

#[test]
fn serial_numbers_raise_no_false_alarm() -> Result<()> {
    let gpu = gpu_within(small_limits(), abandoning(0));
    let bytes = random_bytes(SMALL_BYTES);
    let largest = Tensor::from_slice(&gpu, &bytes, [SMALL_BYTES])?;
    assert!(largest.to_bytes()? == bytes && block_on_anywhere(largest.to_bytes_async())? == bytes);

    let usage = wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: true };
    let mapped = gpu.wgpu_device().create_buffer(&descriptor);
    assert_refused(largest.slice(s![..4])?.copy_to_buffer(&mapped, 0), ErrorKind::Value, &["mapped"]);

    let (mut total, index) = (Tensor::from_slice(&gpu, &[0_u32], [1])?, Tensor::from_slice(&gpu, &[0], [1])?);
    gpu.profile(|| {
        (0..300_u32).try_for_each(|turn| {
            total = (total.take(&index, 0)?.eval() + Tensor::from_slice(&gpu, &[turn], [1])?)?.eval()?;
            Ok(())
        })
    })?;
    assert_eq!(total.to_scalar::<u32>()?, (0..300).sum::<u32>());
    gpu.synchronize()
}
