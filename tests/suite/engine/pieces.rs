//! A software adapter cuts large work into pieces.

use wgtensor::{DType, Device, Result, Tensor};

use crate::ops::long_rows::{Body, dispatches, scattered, software_tuning};
use crate::support::borrowed::gpu_within;
use crate::support::common::{gpu, rng};

fn gpu_with_bindings_of(bytes: usize) -> Device {
    let limits = wgpu::Limits { max_storage_buffer_binding_size: bytes as u64 / 4 * 4, ..Default::default() };
    gpu_within(limits, software_tuning())
}

/// The dispatches that `body` takes on each device, once it has given the same bytes on both.
fn assert_agree(
    devices: [&Device; 2],
    shape: &[usize],
    dtype: DType,
    body: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<[u64; 2]> {
    let bytes = scattered(gpu(), [1, shape.iter().product()], 1.0 / 511.0)?.cast(dtype)?.to_bytes()?;
    let run = |device| {
        let x = Tensor::from_bytes(device, &bytes, shape, dtype)?;
        dispatches(device, || body(&x))
    };
    let (whole, cut) = (run(devices[0])?, run(devices[1])?);
    assert!(whole.0.to_bytes()? == cut.0.to_bytes()?, "{dtype} {shape:?}");
    Ok([whole.1, cut.1])
}

#[test]
fn each_pass_over_long_rows_is_cut() -> Result<()> {
    let [softmax, sum, argmax_flipped, cumsum]: [Body; 4] =
        [|x, axis| x.softmax(axis), |x, axis| x.sum(axis), |x, axis| x.flip(0)?.argmax(axis), |x, axis| x.cumsum(axis)];
    // With the dispatches of the whole, and of the pieces.
    let cases = [
        (softmax, &[513, 4100][..], DType::F32, [1, 3]),
        (softmax, &[513, 4100], DType::F16, [1, 3]),
        (softmax, &[301, 4100], DType::F32, [2, 6]),
        (softmax, &[301, 4101], DType::F16, [2, 6]),
        (sum, &[5, 1030, 260], DType::F32, [2, 6]),
        (argmax_flipped, &[5, 1030, 260], DType::F32, [2, 6]),
        (cumsum, &[1001, 61], DType::F16, [1, 3]),
        (cumsum, &[101, 1000], DType::F32, [3, 9]),
        (cumsum, &[7, 300, 33], DType::F16, [3, 9]),
    ];
    let roomy = gpu_with_bindings_of(128 << 20);
    for (body, shape, dtype, counts) in cases {
        let tight = gpu_with_bindings_of(shape.iter().product::<usize>() * dtype.size_in_bytes() * 2 / 3);
        assert_eq!(assert_agree([&roomy, &tight], shape, dtype, |x| body(x, 1))?, counts, "{dtype} {shape:?}");
    }
    Ok(())
}

#[test]
fn any_shape_and_view_gives_the_same_bits() -> Result<()> {
    const BINDING: usize = 64 << 10;
    let (roomy, tight, mut rng) = (gpu_with_bindings_of(128 << 20), gpu_with_bindings_of(BINDING), rng(0x71ec));
    let bodies: [Body; 4] =
        [|x, axis| x.cumsum(axis), |x, axis| x.softmax(axis), |x, axis| x.sum(axis), |x, _| x.tanh()];
    for body in bodies.iter().cycle().take(16) {
        let dtype = [DType::F8E5M2, DType::F16, DType::F32, DType::F64][rng.usize(..4)];
        let len = rng.usize(BINDING + 2048..2 * BINDING) / dtype.size_in_bytes();
        let mut shape = [rng.usize(1..8), rng.usize(1..33), 0];
        shape[2] = len / (shape[0] * shape[1]);
        let mut order = [0, 1, 2];
        rng.shuffle(&mut shape);
        rng.shuffle(&mut order);
        let (flipped, axis) = (rng.bool().then(|| rng.isize(0..3)), rng.isize(0..3));
        assert_agree([&roomy, &tight], &shape, dtype, |x| body(&x.permute(order)?.flip(flipped.as_slice())?, axis))?;
    }
    Ok(())
}
