//! Borrowed devices, and copies to and from a program's own buffers.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use wgpu::BufferUsages as Uses;
use wgpu::util::DeviceExt;
use wgtensor::{DType, Device, ErrorKind, Result, Tensor, Testing, s};

use crate::support::borrowed::{SMALL_BYTES, assert_refused, gpu_within, open, small_gpu};
use crate::support::common::{block_on_anywhere, fresh_gpu};

const BOTH_WAYS: Uses = Uses::COPY_SRC.union(Uses::COPY_DST);

fn buffer(gpu: &Device, contents: &[u8], usage: Uses) -> wgpu::Buffer {
    gpu.wgpu_device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn blank_buffer(gpu: &Device, size: u64, usage: Uses, mapped_at_creation: bool) -> wgpu::Buffer {
    gpu.wgpu_device().create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation })
}

/// Reads with wgpu alone, so it sees only what has been submitted.
fn contents(gpu: &Device, buffer: &wgpu::Buffer) -> Vec<u8> {
    let (sender, receiver) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(gpu.wgpu_device(), gpu.wgpu_queue(), &buffer.slice(..), move |bytes| {
        sender.send(bytes.unwrap().to_vec()).unwrap();
    });
    gpu.wgpu_device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap()
}

#[test]
fn copies_reach_any_byte_and_leave_its_neighbours() -> Result<()> {
    let gpu = small_gpu();
    let (ours, theirs): (Vec<u8>, Vec<u8>) = ((1..=64).collect(), (101..=164).collect());
    for dtype in [DType::U8, DType::F16, DType::F32, DType::C128] {
        let size = dtype.size_in_bytes();
        let x = Tensor::from_bytes(gpu, &ours, [64 / size], dtype)?;
        for (offset, len, first) in (0..6).flat_map(|offset| [0, 1, 2, 3, 5].map(|len| (offset, len, offset % 2))) {
            let (len, target) = (len.min(48 / size), buffer(gpu, &theirs, BOTH_WAYS));
            let bytes = offset..offset + len * size;
            let copy = Tensor::copy_from_buffer(gpu, &target, offset as u64, [len], dtype)?;
            x.slice(s![first..first + len])?.copy_to_buffer(&target, offset as u64)?;

            let mut expected = theirs.clone();
            expected[bytes.clone()].copy_from_slice(&ours[first * size..][..len * size]);
            assert_eq!(contents(gpu, &target), expected, "{len} {dtype} to {offset}");
            assert_eq!(copy.to_bytes()?, theirs[bytes], "{len} {dtype} from {offset}");
        }
    }
    Ok(())
}

#[test]
fn a_lazy_view_is_delivered_in_row_major_order_to_a_write_only_buffer() -> Result<()> {
    let gpu = small_gpu();
    let target = blank_buffer(gpu, 8, Uses::COPY_DST | Uses::MAP_READ, false);
    Tensor::arange(gpu, 0..8, DType::U8)?.reshape([2, 4])?.transpose(0, 1)?.copy_to_buffer(&target, 0)?;
    target.map_async(wgpu::MapMode::Read, .., |mapped| mapped.unwrap());
    gpu.synchronize()?;
    assert_eq!(target.get_mapped_range(..).unwrap()[..], [0, 4, 1, 5, 2, 6, 3, 7]);
    Ok(())
}

#[test]
fn any_nonzero_byte_is_true() -> Result<()> {
    let source = buffer(small_gpu(), &[0, 2, 255, 0, 128, 1, 0, 0], BOTH_WAYS);
    let flags = Tensor::copy_from_buffer(small_gpu(), &source, 0, [6], DType::Bool)?;
    assert_eq!(flags.to_bytes()?, [0, 1, 1, 0, 1, 1]);
    Ok(())
}

#[test]
fn a_copy_does_not_overtake_queued_work_on_a_recycled_buffer() -> Result<()> {
    let gpu = fresh_gpu();
    let source = buffer(&gpu, &[9; 4], BOTH_WAYS);
    let queued = Tensor::from_slice(&gpu, &[1_u32], [1])?.add(1)?.eval()?;
    let copy = Tensor::copy_from_buffer(&gpu, &source, 0, [4], DType::U8)?;
    assert_eq!((queued.to_scalar::<u32>()?, copy.to_bytes()?), (2, vec![9; 4]));
    Ok(())
}

#[test]
fn the_largest_tensor_is_copied_both_ways() -> Result<()> {
    let (gpu, len) = (small_gpu(), SMALL_BYTES / 4);
    let shared = blank_buffer(gpu, SMALL_BYTES as u64, BOTH_WAYS, false);
    Tensor::arange(gpu, 0..len, DType::U32)?.copy_to_buffer(&shared, 0)?;
    assert!(
        Tensor::copy_from_buffer(gpu, &shared, 0, [len], DType::U32)?.to_vec::<u32>()?.into_iter().eq(0..len as u32)
    );
    assert_refused(Tensor::copy_from_buffer(gpu, &shared, 0, [len + 1], DType::U32), ErrorKind::TooLarge, &["65540"]);
    Ok(())
}

#[test]
fn an_unusable_buffer_is_an_error_that_spoils_nothing_else() -> Result<()> {
    let gpu = small_gpu();
    let destroyed = blank_buffer(gpu, 8, BOTH_WAYS, false);
    destroyed.destroy();
    for (buffer, offset, cause) in [
        (blank_buffer(gpu, 8, Uses::STORAGE, false), 0, "but has STORAGE"),
        (blank_buffer(gpu, 8, BOTH_WAYS, false), 8, "takes 4 bytes from offset 8, but the buffer has 8"),
        (blank_buffer(gpu, 8, BOTH_WAYS, false), u64::MAX, "offset 18446744073709551615"),
        (blank_buffer(gpu, 6, BOTH_WAYS, false), 1, "the last 2 of the buffer's 6 bytes"),
        (blank_buffer(gpu, 8, BOTH_WAYS, true), 0, "still mapped"),
        (blank_buffer(gpu, 8, BOTH_WAYS, true), 1, "still mapped"),
        (blank_buffer(&fresh_gpu(), 8, BOTH_WAYS, false), 0, "doesn't match"),
        (destroyed, 0, "has been destroyed"),
    ] {
        let queued = Tensor::from_slice(gpu, &[1_u32], [1])?.add(1)?.eval()?;
        assert_refused(queued.copy_to_buffer(&buffer, offset), ErrorKind::Value, &["copy_to_buffer: ", cause]);
        let copy = Tensor::copy_from_buffer(gpu, &buffer, offset, [1], DType::U32);
        assert_refused(copy, ErrorKind::Value, &["copy_from_buffer: ", cause]);
        assert_eq!(queued.to_scalar::<u32>()?, 2);
    }
    let write_only = blank_buffer(gpu, 8, Uses::COPY_DST, false);
    let ragged = Tensor::ones(gpu, [3], DType::U8)?.copy_to_buffer(&write_only, 0);
    assert_refused(ragged, ErrorKind::Value, &["COPY_SRC", "bytes 0..3"]);
    Ok(())
}

#[test]
fn a_spoiled_tensor_is_reported_and_not_written_by_a_copy_that_gives_no_future() -> Result<()> {
    let gpu = small_gpu();
    let table = Tensor::from_slice(gpu, &[7_u32, 8], [2])?;
    let take = |index: i32| table.take(&Tensor::from_slice(gpu, &[index], [1])?, 0);
    let (spoiled, target) = (take(2)?, buffer(gpu, &[0; 4], BOTH_WAYS));
    assert_refused(pollster::block_on(spoiled.copy_to_buffer_async(&target, 0)), ErrorKind::Index, &["take: index 2"]);

    block_on_anywhere(take(1)?.copy_to_buffer_async(&target, 0))?;
    assert_refused(spoiled.add(1)?.copy_to_buffer(&target, 0), ErrorKind::Index, &["take: index 2"]);
    assert_refused(take(3)?.copy_to_buffer(&target, 0), ErrorKind::Index, &["take: index 3"]);
    assert_eq!(contents(gpu, &target), [8, 0, 0, 0]);
    take(0)?.copy_to_buffer(&target, 0)?;
    assert_eq!(contents(gpu, &target), [7, 0, 0, 0]);
    Ok(())
}

#[test]
fn a_borrowed_device_keeps_its_handlers() -> Result<()> {
    let (device, queue) = open(wgpu::Limits::default());
    let [errors, losses] = [(); 2].map(|()| Arc::new(AtomicUsize::new(0)));
    let (on_error, on_loss) = (Arc::clone(&errors), Arc::clone(&losses));
    device.on_uncaptured_error(Arc::new(move |_| _ = on_error.fetch_add(1, Ordering::Relaxed)));
    device.set_device_lost_callback(move |_, _| _ = on_loss.fetch_add(1, Ordering::Relaxed));
    let gpu = Device::from_wgpu(device.clone(), queue)?;
    let x = Tensor::from_slice(&gpu, &[1_u32], [1])?;
    assert!(x.copy_to_buffer(&blank_buffer(&gpu, 4, BOTH_WAYS, true), 0).is_err());
    assert_eq!(errors.load(Ordering::Relaxed), 0);

    blank_buffer(&gpu, 4, Uses::empty(), false);
    assert_eq!((errors.load(Ordering::Relaxed), x.to_scalar::<u32>()?), (1, 1));
    let target = blank_buffer(&gpu, 4, BOTH_WAYS, false);
    device.destroy();
    assert_refused(x.copy_to_buffer(&target, 0), ErrorKind::DeviceLost, &["copy_to_buffer"]);
    assert!(x.to_bytes().is_err());
    drop((x, gpu));
    assert_eq!((errors.load(Ordering::Relaxed), losses.load(Ordering::Relaxed)), (1, 1));
    Ok(())
}

#[test]
fn options_apply_to_a_borrowed_device() -> Result<()> {
    let owner = fresh_gpu();
    let builder = Device::builder().pool_limit(0).baseline(true);
    let gpu = builder.build_from_wgpu(owner.wgpu_device().clone(), owner.wgpu_queue().clone())?;
    assert!(!gpu.info().hardware_f64 && gpu.info().max_tensor_bytes <= 256 << 20);
    assert_eq!(Tensor::from_slice(&gpu, &[3_u8], [1])?.to_bytes()?, [3]);
    assert_eq!(gpu.stats().bytes_allocated, 0);
    Ok(())
}

#[test]
fn an_unfit_device_or_a_foreign_queue_is_refused() {
    let standard = wgpu::Limits::default;
    for (limits, name) in [
        (wgpu::Limits::downlevel_webgl2_defaults(), "is 0"),
        (
            wgpu::Limits {
                max_storage_buffers_per_shader_stage: 3,
                max_storage_buffers_in_vertex_stage: 3,
                max_storage_buffers_in_fragment_stage: 3,
                ..standard()
            },
            "max_storage_buffers_per_shader_stage is 3",
        ),
        (
            wgpu::Limits { max_compute_workgroups_per_dimension: 9, ..standard() },
            "max_compute_workgroups_per_dimension",
        ),
        (wgpu::Limits { max_buffer_size: 1024, ..standard() }, "max_buffer_size is 1024"),
    ] {
        let (device, queue) = open(limits);
        assert_refused(Device::from_wgpu(device, queue), ErrorKind::Limit, &["from_wgpu", name]);
    }
    let (one, other) = (small_gpu().wgpu_device().clone(), fresh_gpu().wgpu_queue().clone());
    assert_refused(Device::from_wgpu(one, other), ErrorKind::DeviceMismatch, &["queue"]);
}

#[test]
fn every_family_works_within_the_downlevel_limits() -> Result<()> {
    let bytes = crate::support::borrowed::small_limits().max_storage_buffer_binding_size;
    let limits = wgpu::Limits { max_storage_buffer_binding_size: bytes, ..wgpu::Limits::downlevel_defaults() };
    let gpu = gpu_within(limits, Testing::default());
    // The largest tensors, which are the ones to run out of the four bindings.
    let len = gpu.info().max_tensor_bytes as usize / 4;
    let filled = |value: f32| Tensor::from_slice(&gpu, &vec![value; len], [len]);
    let last = |x: Result<Tensor>| Result::<f32>::Ok(*x?.to_vec()?.last().unwrap());
    let (a, b, c, d) = (filled(1.0)?, filled(2.0)?, filled(3.0)?, filled(4.0)?);
    let sum = (&a + &b + &c + &d)?;

    assert_eq!(last(a.mul_add(&b, &c)?.mul_add(&d, &a))?, 21.0);
    assert_eq!(last((&a + &b + &c).and_then(|x| x.sum(..)))?, 6.0 * len as f32);
    assert_eq!(last((&a + &b + &c).and_then(|x| x.cumsum(0)))?, 6.0 * len as f32);
    assert_eq!(last(sum.softmax(0))?, 1.0 / len as f32);
    assert_eq!(last((&a + &b)?.take(&(&c + &d)?.cast(DType::I32)?, 0))?, 3.0);
    assert_eq!(
        last(a.reshape([2, len / 2])?.matmul(&b.reshape([len / 2, 2])?)?.add(c.slice(s![..2])))?,
        len as f32 + 3.0
    );
    assert_eq!(last(a.slice_assign(s![1..], (&b + &c + &d)?.slice(s![1..])))?, 9.0);
    Ok(())
}
