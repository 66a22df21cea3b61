//! Many rows that are each too long for one chain of merges, in the kernels for software adapters.

use wgtensor::{DType, Device, Result, Tensor, Testing, s};

use crate::support::borrowed::gpu_within;
use crate::support::common::gpu_with;

pub type Body = fn(&Tensor, isize) -> Result<Tensor>;

pub fn software_tuning() -> Testing {
    Testing { gpu_tuning: Some(false), ..Testing::default() }
}

fn software_tuned() -> Device {
    gpu_with(software_tuning())
}

fn value(at: usize) -> u32 {
    (at as u32).wrapping_mul(0x9e37_79b9) >> 20
}

/// Stored f32 of [`value`] times `scale`.
pub fn scattered(gpu: &Device, [rows, cols]: [usize; 2], scale: f64) -> Result<Tensor> {
    let values = Tensor::arange(gpu, 0..rows * cols, DType::U32)?.mul(0x9e37_79b9_u32)?.shift_right(20)?;
    values.cast(DType::F32)?.mul(scale)?.reshape([rows, cols])?.eval()
}

pub fn dispatches(gpu: &Device, work: impl FnOnce() -> Result<Tensor>) -> Result<(Tensor, u64)> {
    let before = gpu.stats().dispatches;
    Ok((work()?.eval()?, gpu.stats().dispatches - before))
}

/// A producer with loops can turn one pass into two, and a lazy tensor has to give the same bits as a stored one.
#[test]
fn one_pass_gives_the_same_bits_as_two() -> Result<()> {
    let gpu = software_tuned();
    let (softmax, layer_norm): (Body, Body) = (|x, axis| x.softmax(axis), |x, axis| x.layer_norm(axis, 1e-5));
    for (body, cols) in [(softmax, 4100), (softmax, 9 * 2048), (layer_norm, 8200)] {
        let x = scattered(&gpu, [512, cols], 1.0 / 512.0)?;
        let (all, passes) = dispatches(&gpu, || body(&x, 1))?;
        // One row fewer no longer keeps the device busy.
        let (fewer, more_passes) = dispatches(&gpu, || body(&x.slice(s![..511])?, 1))?;
        assert_eq!([passes, more_passes], [1, 2]);
        assert!(all.slice(s![..511])?.to_bytes()? == fewer.to_bytes()?, "with {cols} columns");
    }
    Ok(())
}

#[test]
fn softmax_is_right_along_either_axis() -> Result<()> {
    let gpu = software_tuned();
    for (axis, shape) in [(1, [515, 4099]), (1, [70, 4100]), (0, [1030, 2052])] {
        let weights = scattered(&gpu, shape, 1.0 / 512.0)?.softmax(axis as isize)?.to_vec::<f32>()?;
        let (strides, last) = ([shape[1], 1], shape[1 - axis] - 1);
        for line in [0, last / 2, last] {
            let places = (0..shape[axis]).map(|at| line * strides[1 - axis] + at * strides[axis]);
            let power = |at: usize| (f64::from(value(at)) / 512.0).exp();
            let total: f64 = places.clone().map(power).sum();
            let worst = places.map(|at| (f64::from(weights[at]) * total / power(at) - 1.0).abs());
            assert!(worst.into_iter().all(|error| error < 2e-6), "line {line} of {shape:?}");
        }
    }
    Ok(())
}

#[test]
fn columns_are_summed_and_searched_exactly() -> Result<()> {
    let (gpu, [rows, cols]) = (software_tuned(), [1100, 520]);
    let x = scattered(&gpu, [rows, cols], 1.0)?;
    let column = |col: usize| (0..rows).map(move |row| value(row * cols + col));
    assert!(x.sum(0)?.to_vec::<f32>()?.into_iter().eq((0..cols).map(|col| column(col).sum::<u32>() as f32)));
    let first_least = |col: usize| column(col).zip(0..).min().unwrap().1;
    assert!(x.argmin(0)?.to_vec::<i64>()?.into_iter().eq((0..cols).map(first_least)));
    Ok(())
}

#[test]
fn a_lazy_tensor_whose_loops_force_two_passes_gives_the_bits_of_a_stored_one() -> Result<()> {
    let gpu = software_tuned();
    let x = scattered(&gpu, [512, 4100], 1.0 / 4096.0)?.cast(DType::F64)?.eval()?;
    let (lazy, stored) = (x.expm1()?, x.expm1()?.eval()?);
    let (from_lazy, more_passes) = dispatches(&gpu, || lazy.layer_norm(1, 1e-5))?;
    let (from_stored, passes) = dispatches(&gpu, || stored.layer_norm(1, 1e-5))?;
    assert_eq!([passes, more_passes], [1, 2]);
    assert!(from_lazy.to_bytes()? == from_stored.to_bytes()?);
    Ok(())
}

#[test]
fn partial_results_stay_within_a_buffer_that_is_smaller_than_a_binding() -> Result<()> {
    let gpu = gpu_within(wgpu::Limits { max_buffer_size: 64 << 10, ..Default::default() }, software_tuning());
    let x = scattered(&gpu, [1, 4096], 1.0)?.broadcast_to([4096, 4096])?;
    assert!(x.sum(0)?.to_vec::<f32>()?.into_iter().eq((0..4096).map(|at| (4096 * value(at)) as f32)));
    Ok(())
}
