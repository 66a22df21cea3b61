//! What errors and debuggers say.

use std::sync::Arc;

use wgtensor::ErrorKind::{self, Axis, DType as Type, Index, Overflow, Shape, Value};
use wgtensor::{DType, Result, Tensor, Testing, s};

use crate::support::borrowed::assert_refused;
use crate::support::common::{fresh_gpu, gpu, gpu_with};

#[test]
fn an_error_names_the_op_and_what_is_at_fault() -> Result<()> {
    let of = |dtype| Tensor::ones(gpu(), [2, 3], dtype).unwrap();
    let (x, row) = (of(DType::F32), Tensor::ones(gpu(), [4], DType::F32)?);
    let cases: [(Result<Tensor>, ErrorKind, &[&str]); _] = [
        (&x + &row, Shape, &["add: ", "[2, 3]", "[4]"]),
        (x.mul(x.add(&row)), Shape, &["add: "]),
        (x.scale_add(&row, 2), Shape, &["scale_add: ", "[2, 3]", "[4]"]),
        (x.matmul(&x), Shape, &["matmul: ", "[2, 3]", "3 and 2"]),
        (x.reshape([4, -1]), Shape, &["reshape: ", "[2, 3]", "[4, -1]"]),
        (x.permute([0, 0]), Shape, &["permute: ", "[0, 0]", "[2, 3]"]),
        (x.squeeze(1), Shape, &["squeeze: ", "axis 1", "[2, 3]"]),
        (x.broadcast_to([3, 3]), Shape, &["broadcast_to: ", "[2, 3]", "[3, 3]"]),
        (x.sum(-3), Axis, &["sum: ", "axis -3", "[2, 3]"]),
        (x.softmax(2), Axis, &["softmax: ", "axis 2", "[2, 3]"]),
        (x.slice(s![..0])?.argmax(0), Shape, &["argmax: ", "axis 0", "[0, 3]"]),
        (Tensor::concat(&[&x, &row], 0), Shape, &["concat: ", "[2, 3]", "[4]"]),
        (x.slice_assign(s![0], &row), Shape, &["slice_assign: ", "[4]", "[3]"]),
        (Tensor::from_slice(gpu(), &[1, 2], [3]), Shape, &["from_slice: ", "[3]", "2 were given"]),
        (x.slice(s![.., 3]), Index, &["slice: ", "index 3", "axis 1", "[2, 3]"]),
        (x.slice(s![..;0]), Value, &["slice: ", "step", "axis 0"]),
        (of(DType::U8).add(256), Overflow, &["add: ", "256", "u8"]),
        (Tensor::full(gpu(), [1], -1, DType::U16), Overflow, &["full: ", "-1", "u16"]),
        (&x << 1, Type, &["shift_left: ", "f32"]),
        (of(DType::U64).add(of(DType::I8)), Type, &["add: ", "u64", "i8", "cast"]),
        (of(DType::C64).cast(DType::F32), Type, &["cast: ", "c64", "`real`", "`abs`"]),
        (x.bitcast(DType::U8), Type, &["bitcast: ", "f32", "u8"]),
        (x.select(1, 0), Type, &["select: ", "f32", "bool"]),
        (x.take(&row, 0), Type, &["take: ", "f32"]),
    ];
    for (result, kind, parts) in cases {
        assert!(result.clone().unwrap_err().to_string().starts_with(parts[0]), "{result:?}");
        assert_refused(result, kind, parts);
    }
    assert_refused(x.to_vec::<i32>(), Type, &["to_vec: ", "f32", "i32"]);
    assert_refused(pollster::block_on(x.to_scalar_async::<f32>()), Shape, &["to_scalar_async: ", "[2, 3]"]);
    assert_refused(x.dims::<3>(), Shape, &["dims: ", "[2, 3]", "rank 3"]);
    Ok(())
}

#[test]
fn a_refused_kernel_is_an_error_that_shows_its_label_and_spoils_nothing_else() -> Result<()> {
    let spoil = |source: &str| source.replace("fn F32_tanh", "fn ?");
    let gpu = gpu_with(Testing { rewrite: Some(Arc::new(spoil)), ..Testing::default() });
    let x = Tensor::from_slice(&gpu, &[1.0_f32], [1])?.add(1)?;
    let y = x.tanh()?.cast(DType::BF16)?;
    assert_refused(y.to_bytes(), ErrorKind::Driver, &["to_bytes: ", "wgtensor map/", ": add tanh cast -> bf16"]);
    assert_eq!(x.to_scalar::<f32>()?, 2.0);
    Ok(())
}

#[test]
fn buffers_carry_labels() -> Result<()> {
    let gpu = fresh_gpu();
    let x = Tensor::from_slice(&gpu, &[1_u8], [1])?;
    x.to_bytes()?;
    // Only Vulkan and DirectX 12 give such a report.
    let report = gpu.wgpu_device().generate_allocator_report();
    assert!(report.is_some() || gpu.info().backend != "vulkan");
    for (report, label) in
        report.iter().flat_map(|report| ["tensor", "readback", "parameters"].map(|label| (report, label)))
    {
        assert!(report.allocations.iter().any(|held| held.name == format!("wgtensor {label}")), "{label}: {report:?}");
    }
    Ok(())
}

#[test]
fn source_shows_the_fused_kernel_and_runs_nothing() -> Result<()> {
    let gpu = fresh_gpu();
    let source = Tensor::from_slice(&gpu, &[1.0_f32], [1])?.add(1)?.tanh()?.source()?;
    assert!(source.contains("F32_tanh(") && !source.contains("F32_sin") && source.matches("@compute").count() == 1);
    assert_eq!((gpu.stats().dispatches, gpu.stats().pipelines), (0, 0));
    Ok(())
}
