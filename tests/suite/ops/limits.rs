//! Each op family works at a limit, and refuses just past it before it allocates.
//!
//! A tensor at the limit in bytes takes two bindings, so these also cover segmented inputs and outputs.

use wgtensor::{DType, Device, ErrorKind, Result, Tensor, Testing, s};

use crate::support::borrowed::{SMALL_BYTES, assert_refused, gpu_within, small_gpu, small_limits};
use crate::support::common::{gpu, gpu_with};

/// The `i32` that fill a tensor on the small device.
const FULL: usize = SMALL_BYTES / 4;
const MOST_ELEMENTS: usize = 1 << 31;

/// Values that differ between the two segments of a buffer, and whose sums are exact in `f32`.
fn value(at: usize) -> i32 {
    (at % 251) as i32 - 100
}

fn stored(gpu: &Device, shape: &[usize]) -> Result<Tensor> {
    Tensor::from_slice(gpu, &(0..shape.iter().product()).map(value).collect::<Vec<_>>(), shape)
}

#[track_caller]
fn assert_holds(x: Result<Tensor>, len: usize, expected: impl FnMut(usize) -> i32) {
    let values = x.and_then(|x| x.eval()?.cast(DType::I32)?.to_vec::<i32>()).unwrap();
    assert_eq!(values.len(), len);
    assert_eq!(values.into_iter().zip((0..).map(expected)).position(|(value, expected)| value != expected), None);
}

/// The small device, with the kernels for software adapters and with those for GPUs.
fn both_tunings() -> impl Iterator<Item = Device> {
    [false, true]
        .map(|tuning| gpu_within(small_limits(), Testing { gpu_tuning: Some(tuning), ..Testing::default() }))
        .into_iter()
}

#[test]
fn elementwise_ops_casts_and_views_fill_the_largest_tensor() -> Result<()> {
    both_tunings().try_for_each(|gpu| fill_elementwise(&gpu))
}

fn fill_elementwise(gpu: &Device) -> Result<()> {
    // Both sides of the binding limit, and of the buffer's last word.
    for len in [FULL / 2, FULL / 2 + 1, FULL - 1, FULL] {
        let x = stored(gpu, &[len])?;
        assert_holds((&x * &x)? + 1, len, |at| value(at) * value(at) + 1);
        assert_holds(x.slice(s![len / 2 - 1..]), len - len / 2 + 1, |at| value(len / 2 - 1 + at));
    }
    let x = stored(gpu, &[FULL])?;
    let inputs: Vec<_> = (0..6).map(|_| stored(gpu, &[FULL])).collect::<Result<_>>()?;
    assert_holds(inputs.iter().try_fold(x.clone(), |sum, x| sum.mul_add(1, x)), FULL, |at| 7 * value(at));
    assert_holds(inputs[0].clamp(&inputs[1], &inputs[2]), FULL, value);
    assert_holds(x.cast(DType::F32), FULL, value);
    assert_holds(x.flip(0)?.add(0), FULL, |at| value(FULL - 1 - at));
    assert_holds(x.reshape([128, 128])?.transpose(0, 1)?.reshape([FULL]), FULL, |at| value(at % 128 * 128 + at / 128));

    let bytes: Vec<_> = (0..SMALL_BYTES).map(|at| value(at) as u8).collect();
    let narrow = Tensor::from_slice(gpu, &bytes, [SMALL_BYTES])?;
    assert!(narrow.flip(0)?.to_bytes()?.iter().eq(bytes.iter().rev()));
    let ragged = narrow.slice(s![..255 * 257])?.reshape([255, 257])?.bitwise_not()?.to_bytes()?;
    assert!(ragged.into_iter().eq(bytes[..255 * 257].iter().map(|byte| !byte)));
    let wide = Tensor::from_bytes(gpu, &bytes, [SMALL_BYTES / 16], DType::C128)?;
    assert!(wide.flip(0)?.to_bytes()?.chunks(16).eq(bytes.rchunks(16)));
    Ok(())
}

#[test]
fn operands_that_lie_in_different_orders_fill_the_largest_tensor() -> Result<()> {
    for gpu in both_tunings() {
        for (dtype, side) in
            [(DType::I32, 128), (DType::I32, 127), (DType::I16, 181), (DType::I16, 176), (DType::I64, 90)]
        {
            let values = (0..side * side)
                .flat_map(|at| i64::from(value(at)).to_le_bytes().into_iter().take(dtype.size_in_bytes()));
            let x = Tensor::from_bytes(&gpu, &values.collect::<Vec<_>>(), [side, side], dtype)?;
            let differences = x.sub(x.transpose(0, 1)?)?.eval()?.reshape([side * side])?;
            for first in [0, side * side / 2] {
                let expected = |at: usize| value(at) - value(at % side * side + at / side);
                let len = side * side / 2 + first.min(side % 2);
                assert_holds(differences.slice(s![first..first + len]), len, |at| expected(first + at));
            }
        }
        let cube = stored(&gpu, &[25, 25, 25])?;
        let turned = |at: usize| at % 25 * 625 + at / 25;
        let sum = cube.add(cube.permute([1, 2, 0])?)?.add(cube.permute([2, 0, 1])?.flip(..)?);
        assert_holds(sum, 15_625, |at| value(at) + value(turned(at)) + value(turned(turned(15_624 - at))));
    }
    Ok(())
}

#[test]
fn reductions_scans_and_softmax_fill_the_largest_tensor() -> Result<()> {
    for gpu in both_tunings() {
        let x = stored(&gpu, &[FULL])?.cast(DType::F32)?.eval()?;
        assert_holds(x.sum(..), 1, |_| (0..FULL).map(value).sum());
        assert_holds(x.reshape([128, 128])?.max(0), 128, |col| (col..FULL).step_by(128).map(value).max().unwrap());
        assert_holds(x.reshape([128, 128])?.sum(1), 128, |row| (128 * row..128 * (row + 1)).map(value).sum());
        let rows = x.reshape([128, 128])?.softmax(1)?;
        assert_holds(rows.argmax(1), 128, |row| (0..128).max_by_key(|col| value(128 * row + col)).unwrap() as i32);
        assert_holds(x.broadcast_to([3, FULL])?.sum(0), FULL, |at| 3 * value(at));
        let mut total = 0;
        assert_holds(x.cumsum(0), FULL, |at| {
            total += value(at);
            total
        });
        let weights = x.mul(0.01)?.softmax(0)?.to_vec::<f32>()?;
        let total: f64 = (0..FULL).map(|at| (f64::from(value(at)) * 0.01).exp()).sum();
        let error = |at: usize| f64::from(weights[at]) * total / (f64::from(value(at)) * 0.01).exp() - 1.0;
        assert!((0..FULL).all(|at| error(at).abs() < 1e-5));
    }
    Ok(())
}

#[test]
fn matmul_fills_the_largest_tensor() -> Result<()> {
    for gpu in both_tunings() {
        let (a, b) = (stored(&gpu, &[128, 128])?, stored(&gpu, &[128, 128])?);
        let product = |at: usize| (0..128).map(|k| value(at / 128 * 128 + k) * value(k * 128 + at % 128)).sum::<i32>();
        assert_holds(a.matmul(&b)?.add(stored(&gpu, &[128, 128])), FULL, |at| product(at) + value(at));
        assert_holds(a.reshape([FULL])?.matmul(&b.reshape([FULL])?), 1, |_| (0..FULL).map(|at| value(at).pow(2)).sum());
    }
    Ok(())
}

#[test]
fn indexing_and_joining_fill_the_largest_tensor() -> Result<()> {
    let gpu = small_gpu();
    let x = stored(gpu, &[FULL])?;
    let from_end = Tensor::from_slice(gpu, &(1..=FULL as i32).map(|at| -at).collect::<Vec<_>>(), [FULL])?;
    assert_holds(x.take(&from_end, 0), FULL, |at| value(FULL - 1 - at));
    assert_holds(x.take_along_axis(&from_end, 0), FULL, |at| value(FULL - 1 - at));
    assert_holds(Tensor::concat(&[x.slice(s![5..])?, x.slice(s![..5])?], 0), FULL, |at| value((at + 5) % FULL));
    assert_holds(x.slice_assign(s![1..;2], -1), FULL, |at| if at % 2 == 1 { -1 } else { value(at) });
    let bytes = Tensor::zeros(gpu, [SMALL_BYTES], DType::U8)?.slice_assign(s![2..;3], 1)?.to_bytes()?;
    assert!(bytes.into_iter().eq((0..SMALL_BYTES).map(|at| u8::from(at % 3 == 2))));
    Ok(())
}

#[test]
fn one_element_past_the_largest_tensor_is_refused_before_anything_is_allocated() -> Result<()> {
    let gpu = gpu_within(small_limits(), Testing::default());
    let ones = |shape: &[usize]| Tensor::ones(&gpu, shape, DType::F32);
    let (over, one) = (ones(&[FULL + 1])?, ones(&[1])?);
    for (op, result) in [
        ("from_slice", stored(&gpu, &[FULL + 1])),
        ("from_bytes", Tensor::from_bytes(&gpu, &[0; SMALL_BYTES + 4], [FULL + 1], DType::F32)),
        ("eval", over.exp()?.eval()),
        ("eval", Tensor::ones(&gpu, [FULL + 1], DType::U8)?.cast(DType::I32)?.eval()),
        ("to_bytes", one.broadcast_to([FULL + 1])?.to_bytes().map(|_| one.clone())),
        ("eval", ones(&[FULL + 1, 2])?.sum(1)?.eval()),
        ("eval", over.cumsum(0)?.add(1)?.eval()),
        ("softmax", over.softmax(0)?.slice(s![..9])?.add(1)?.eval()),
        ("sum", over.layer_norm(0, 1e-5)?.sum(..)),
        ("eval", ones(&[113, 1])?.matmul(&ones(&[1, 145])?)?.eval()),
        ("matmul", over.matmul(&over)),
        ("eval", one.take(&Tensor::zeros(&gpu, [FULL + 1], DType::U8)?, 0)?.eval()),
        ("concat", Tensor::concat(&[&ones(&[FULL])?, &one], 0)),
        ("stack", Tensor::stack(&vec![ones(&[113])?; 145], 0)),
        ("slice_assign", over.slice_assign(s![0], 2)),
    ] {
        assert_refused(result, ErrorKind::TooLarge, &[op, "65540 bytes", "limit of 65536"]);
    }
    // No epilogue could make this fit.
    assert_refused(ones(&[SMALL_BYTES + 1])?.cumsum(0), ErrorKind::TooLarge, &["cumsum", "262148 bytes"]);
    assert_eq!(gpu.stats(), wgtensor::Stats::default());
    Ok(())
}

#[test]
fn an_intermediate_that_fuses_away_may_be_any_size() -> Result<()> {
    let x = stored(small_gpu(), &[1000])?;
    let gaps = (x.unsqueeze(1)? - &x)?.abs()?;
    assert_holds(gaps.max(1), 1000, |at| (value(at) + 100).max(150 - value(at)));
    assert_holds(gaps.slice(s![-1]), 1000, |at| (value(999) - value(at)).abs());
    assert_holds(gaps.take(&Tensor::full(small_gpu(), [], 7, DType::I32)?, 0), 1000, |at| (value(7) - value(at)).abs());
    Ok(())
}

#[test]
fn a_wide_result_that_an_epilogue_narrows_may_be_any_size() -> Result<()> {
    type Program = fn(&Tensor) -> Result<Tensor>;
    let programs: [Program; 12] = [
        |x| x.cumsum(0)?.cast(DType::I8),
        |x| x.bitwise_or(1)?.cumprod(0)?.cast(DType::I16),
        |x| x.reshape([-1, 100])?.cumsum(0)?.gt(0),
        |x| x.reshape([-1, 100])?.cumsum(1)?.bitwise_and(7)?.cast(DType::U8)?.max(0),
        |x| x.gt(0)?.pad([(1, 0)], false)?.cumsum(0)?.cast(DType::U16)?.slice(s![-3..]),
        |x| x.broadcast_to([2, x.len()])?.sum(0)?.cast(DType::I8),
        |x| Tensor::stack(&[x.clone(), x.flip(0)?], 1)?.argmax(1)?.cast(DType::U8),
        |x| x.reshape([-1, 100])?.softmax(1)?.cast(DType::F16),
        |x| x.slice(s![..200])?.sort(0, false)?.searchsorted(x, wgtensor::Side::Left)?.cast(DType::U8),
        |x| x.isin(&x.slice(s![..50])?),
        |x| x.slice(s![..128])?.cast(DType::F64)?.take(x, 0)?.cast(DType::F16),
        |x| {
            let column = x.slice(s![..170, None])?.cast(DType::F32)?;
            column.matmul(&column.transpose(0, 1)?)?.cast(DType::BF16)
        },
    ];
    let values: Vec<i8> = (0..30_000).map(|at| (value(at) / 2) as i8).collect();
    for (small, gpu_tuning) in both_tunings().zip([false, true]) {
        let large = gpu_with(Testing { gpu_tuning: Some(gpu_tuning), ..Testing::default() });
        for (number, program) in programs.iter().enumerate() {
            let [got, want] = [&small, &large].map(|gpu| {
                let result = program(&Tensor::from_slice(gpu, &values, [values.len()])?)?;
                gpu.synchronize()?;
                result.to_bytes()
            });
            assert!(got? == want?, "program {number}");
        }
        let wide = Tensor::from_slice(&small, &values, [values.len()])?.cumsum(0)?;
        let sums = values.iter().scan(0_i8, |total, &value| {
            *total = total.wrapping_add(value);
            Some(*total)
        });
        assert!(wide.cast(DType::I8)?.to_vec::<i8>()?.into_iter().eq(sums));
    }
    Ok(())
}

#[test]
fn partial_results_that_outgrow_a_binding_are_no_wrong_answer() -> Result<()> {
    let gpu = gpu_within(small_limits(), Testing { gpu_tuning: Some(true), ..Testing::default() });
    let x = stored(&gpu, &[4096])?.cast(DType::F32)?.eval()?;
    match x.broadcast_to([400, 4096])?.sum(0).and_then(|sums| sums.to_vec::<f32>()) {
        Ok(sums) => assert!(sums.into_iter().eq((0..4096).map(|at| 400.0 * value(at) as f32))),
        refusal => assert_refused(refusal, ErrorKind::TooLarge, &["sum: ", "limit of 32768"]),
    }
    Ok(())
}

#[test]
fn webgpus_default_limits_hold_256_mib() -> Result<()> {
    let (gpu, len) = (gpu_within(wgpu::Limits::default(), Testing::default()), 64 << 20);
    let x = Tensor::arange(&gpu, 0..len, DType::U32)?.eval()?;
    assert_holds(x.add(1)?.eval()?.slice(s![..;(1 << 20) + 1]), 64, |at| (at * ((1 << 20) + 1) + 1) as i32);
    assert_holds(x.take(&Tensor::from_slice(&gpu, &[-1], [1])?, 0), 1, |_| len - 1);
    assert_holds(x.max(..), 1, |_| len - 1);
    let over = Tensor::zeros(&gpu, [len as usize + 1], DType::U32)?.eval();
    assert_refused(over, ErrorKind::TooLarge, &["268435460 bytes", "limit of 268435456"]);
    Ok(())
}

#[test]
fn a_dispatch_may_have_more_than_65535_workgroups() -> Result<()> {
    let gpu = gpu_with(Testing { gpu_tuning: Some(false), ..Testing::default() });
    // An element for each thread, and 64 threads in a workgroup.
    let len = 65_536 * 64 + 3;
    let indices = Tensor::arange(&gpu, 0..len, DType::U32)?.bitwise_and(255)?;
    assert_holds(stored(&gpu, &[256])?.take(&indices, 0), len, |at| value(at % 256));
    Ok(())
}

#[test]
fn a_tensor_has_up_to_2_to_the_31_elements() -> Result<()> {
    let all = Tensor::arange(gpu(), 0..MOST_ELEMENTS, DType::U32)?;
    assert_holds(all.slice(s![-2..]), 2, |at| i32::MAX - 1 + at as i32);
    assert_holds(all.reshape([1 << 16, 1 << 15])?.flip(..)?.slice(s![0, ..2]), 2, |at| i32::MAX - at as i32);
    let ends = Tensor::from_slice(gpu(), &[-1, i32::MIN], [2])?;
    assert_holds(all.take(&ends, 0), 2, |at| [i32::MAX, 0][at]);

    let one = Tensor::ones(gpu(), [1], DType::U8)?;
    let (column, row) = (one.broadcast_to([3, 1])?, one.broadcast_to([1, 715_827_883])?);
    for (op, result) in [
        ("zeros", Tensor::zeros(gpu(), [MOST_ELEMENTS + 1], DType::U8)),
        ("arange", Tensor::arange(gpu(), 0..MOST_ELEMENTS + 1, DType::U32)),
        ("linspace", Tensor::linspace(gpu(), 0, 1, MOST_ELEMENTS + 1, DType::F32)),
        ("broadcast_to", one.broadcast_to([MOST_ELEMENTS + 1])),
        ("add", column.add(&row)),
        ("matmul", column.matmul(&row)),
        ("take", column.take(&row, 1)),
        ("concat", Tensor::concat(&[&all, &one], 0)),
        ("sum", one.broadcast_to([0, MOST_ELEMENTS + 1])?.sum(0)),
    ] {
        assert_refused(result, ErrorKind::TooLarge, &[op, "2147483649", "2147483648"]);
    }
    Ok(())
}

#[test]
fn a_size_that_overflows_is_refused_with_the_size_asked_for() -> Result<()> {
    let hollow = Tensor::zeros(gpu(), [0, isize::MAX as usize], DType::U8)?;
    let beyond = (3 * isize::MAX as u128).to_string();
    assert_refused(Tensor::concat(&[&hollow; 3], 1), ErrorKind::TooLarge, &["concat", &beyond]);
    let largest = usize::MAX.to_string();
    assert_refused(Tensor::ones(gpu(), [usize::MAX, 2], DType::U8), ErrorKind::TooLarge, &[&largest, "2147483648"]);
    assert_refused(Tensor::eye(gpu(), usize::MAX, DType::U8), ErrorKind::TooLarge, &[&largest]);
    assert_refused(hollow.reshape([0, usize::MAX, 2]), ErrorKind::TooLarge, &[&largest]);
    assert!(Tensor::arange(gpu(), std::ops::Range { start: usize::MAX, end: 0 }, DType::U8)?.is_empty());
    Ok(())
}

#[test]
fn every_family_works_at_rank_32_and_none_goes_past_it() -> Result<()> {
    let mut shape = [1; 32];
    (shape[0], shape[31]) = (2, 2);
    let x = Tensor::from_slice(gpu(), &[1, 2, 3, 4], shape)?;
    let zero = Tensor::zeros(gpu(), [1], DType::I32)?;
    for (result, expected) in [
        (x.transpose(0, -1)?.add(&x), &[2, 5, 5, 8][..]),
        (x.sum(wgtensor::keepdims(0)), &[4, 6]),
        (x.cumsum(-1), &[1, 3, 3, 7]),
        (x.softmax(15), &[1; 4]),
        (x.matmul(&x.transpose(-1, -2)?), &[5, 25]),
        (x.take(&zero, -1), &[1, 3]),
        (Tensor::concat(&[&x, &x], 30), &[1, 2, 1, 2, 3, 4, 3, 4]),
        (x.slice_assign(s![0], 0), &[0, 0, 3, 4]),
    ] {
        assert_eq!(result.clone()?.rank(), 32);
        assert_holds(result, expected.len(), |at| expected[at]);
    }
    for (op, result) in [
        ("ones", Tensor::ones(gpu(), [1; 33], DType::U8)),
        ("from_slice", Tensor::from_slice(gpu(), &[1], [1; 33])),
        ("reshape", zero.reshape([1; 33])),
        ("broadcast_to", zero.broadcast_to([1; 33])),
        ("unsqueeze", x.unsqueeze(0)),
        ("stack", Tensor::stack(&[&x], 0)),
        ("take", x.take(&zero.unsqueeze(0)?, 0)),
    ] {
        assert_refused(result, ErrorKind::Limit, &[op, "rank of 33", "limit of 32"]);
    }
    Ok(())
}

#[test]
fn every_family_takes_rank_0_or_an_empty_axis() -> Result<()> {
    let (scalar, empty) = (stored(gpu(), &[])?, stored(gpu(), &[2, 0])?);
    let no_indices = Tensor::zeros(gpu(), [0], DType::I32)?;
    for (result, shape, filling) in [
        (scalar.abs()?.sum(..), &[][..], 100),
        (scalar.slice_assign(s![], 3), &[], 3),
        (Tensor::stack(&[&scalar, &scalar], 0), &[2], -100),
        (empty.add(&scalar)?.cast(DType::F16)?.transpose(0, 1), &[0, 2], 0),
        (empty.prod(1), &[2], 1),
        (empty.max(0), &[0], 0),
        (empty.cumsum(1)?.softmax(1), &[2, 0], 0),
        (empty.matmul(&stored(gpu(), &[0, 3])?), &[2, 3], 0),
        (empty.take(&no_indices, 1)?.slice_assign(s![1], 5), &[2, 0], 0),
        (Tensor::concat(&[&empty, &scalar.broadcast_to([2, 1])?], 1), &[2, 1], -100),
    ] {
        assert_eq!(result.clone()?.shape(), shape);
        assert_holds(result, shape.iter().product(), |_| filling);
    }
    Ok(())
}
