//! A device's counters and profiles.

use wgtensor::{Device, ErrorKind, Result, Stats, Tensor};

use crate::support::borrowed::assert_refused;
use crate::support::common::{block_on_anywhere, fresh_gpu};

const LEN: usize = 4096;
const BYTES: u64 = 4 * LEN as u64;

fn vector(gpu: &Device) -> Result<Tensor> {
    Tensor::from_slice(gpu, &[1_u32; LEN], [LEN])
}

#[test]
fn stats_count_what_is_live_moved_and_submitted() -> Result<()> {
    let gpu = fresh_gpu();
    let counts = || {
        let Stats { dispatches, submits, bytes_live, bytes_moved, bytes_allocated, .. } = gpu.stats();
        [dispatches, submits, bytes_live, bytes_moved, bytes_allocated]
    };
    gpu.synchronize()?;
    assert_eq!(counts(), [0, 1, 0, 0, 0]);
    let (a, b) = (vector(&gpu)?, vector(&gpu)?);
    let sum = (&a + &b)?.eval()?;
    assert_eq!(counts(), [1, 1, 3 * BYTES, 3 * BYTES, 3 * BYTES]);
    drop((a, b));
    sum.to_bytes()?;
    assert_eq!(counts(), [1, 2, BYTES, 3 * BYTES, 4 * BYTES]);

    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
    let descriptor = wgpu::BufferDescriptor { label: None, size: BYTES, usage, mapped_at_creation: false };
    let buffer = gpu.wgpu_device().create_buffer(&descriptor);
    sum.copy_to_buffer(&buffer, 0)?;
    let _copy = Tensor::copy_from_buffer(&gpu, &buffer, 0, [LEN], sum.dtype())?;
    assert_eq!(counts(), [1, 4, 2 * BYTES, 7 * BYTES, 4 * BYTES]);
    Ok(())
}

#[test]
fn a_profile_has_each_kernel_of_its_own_stretch_and_times_it_where_the_device_can() -> Result<()> {
    for baseline in [false, true] {
        let gpu = Device::builder().baseline(baseline).build()?;
        let x = vector(&gpu)?;
        _ = x.add(1)?.eval()?;
        let start = std::time::Instant::now();
        let profile = gpu.profile(|| {
            (0..300).try_for_each(|at| x.add(at)?.eval().map(drop))?;
            assert_eq!(x.mul(3)?.to_vec::<u32>()?, [3; LEN]);
            x.mul(4)?.eval()
        })?;
        let elapsed = start.elapsed();
        let row = |op: &str| profile.kernels().iter().find(|kernel| kernel.name.contains(op)).unwrap();
        let rows = [row("add"), row("mul")];
        assert_eq!(rows.map(|row| (row.calls, row.bytes_moved)), [(300, 600 * BYTES), (2, 4 * BYTES)], "{profile}");
        assert_eq!(profile.to_string().lines().count(), 4, "{profile}");

        let has_timestamps = gpu.wgpu_device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
        assert_eq!(rows.map(|row| row.time.is_some()), [has_timestamps; 2]);
        assert!(rows[0].time.is_none_or(|time| !time.is_zero() && time < elapsed), "{profile}");
    }
    Ok(())
}

#[test]
fn a_profile_ends_however_its_work_does_and_never_nests() -> Result<()> {
    let gpu = fresh_gpu();
    let x = vector(&gpu)?;
    assert_refused(gpu.profile(|| x.add(1)?.eval()?.reshape([3])), ErrorKind::Shape, &["reshape"]);
    assert_refused(gpu.profile(|| gpu.profile(|| Ok(()))), ErrorKind::Value, &["profile: ", "already"]);
    assert!(gpu.profile(|| Ok(()))?.kernels().is_empty());

    let profiler = gpu.start_profile()?;
    _ = x.add(1)?.eval()?;
    let finished = profiler.finish_async();
    _ = x.add(2)?.eval()?;
    drop((x, gpu));
    assert_eq!(block_on_anywhere(finished)?.kernels().iter().map(|kernel| kernel.calls).collect::<Vec<_>>(), [1]);
    Ok(())
}
