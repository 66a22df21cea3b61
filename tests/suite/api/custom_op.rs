//! Ops that users write in WGSL.

use wgtensor::{CustomOp, DType, ErrorKind, Result, Tensor};

use crate::support::borrowed::assert_refused;
use crate::support::common::{fresh_gpu, gpu, rng};

fn unary(body: &str) -> Result<CustomOp> {
    CustomOp::new("op", &format!("fn op(x: f32) -> f32 {{ {body} }}"))
}

#[test]
fn an_op_broadcasts_converts_takes_scalars_and_fuses() -> Result<()> {
    let gpu = fresh_gpu();
    let wgsl = "fn pick(a: f32, b: i32, c: u32, first: bool) -> f32 { return select(f32(b) + f32(c), a, first); }";
    let pick = CustomOp::new("pick", wgsl)?;
    let a = Tensor::from_slice(&gpu, &[1.5, 2.5].map(half::f16::from_f32), [2])?;
    let b = Tensor::from_slice(&gpu, &[-3_i8, 4], [2, 1])?;
    for (c, expected) in [(10, [3.0, 14.0, 3.0, 28.0]), (20, [3.0, 34.0, 3.0, 48.0])] {
        let y = pick.apply((&a, &b, c, a.lt(2)))?.mul(2)?;
        assert_eq!((y.shape(), y.to_vec::<f32>()?), (&[2, 2][..], expected.to_vec()));
    }
    assert_eq!((gpu.stats().dispatches, gpu.stats().pipelines), (2, 1));
    assert_eq!(format!("{pick:?}"), "CustomOp(pick(f32, i32, u32, bool) -> f32)");

    let is_odd = CustomOp::new("is_odd", "fn is_odd(n: u32) -> bool { return (n & 1u) == 1u; }")?;
    assert_eq!(is_odd.apply(Tensor::arange(&gpu, 0..7, DType::U8))?.sum(..)?.to_scalar::<i64>()?, 3);
    assert_eq!(gpu.stats().dispatches, 3);
    Ok(())
}

#[test]
fn unfit_operands_are_refused() -> Result<()> {
    let op = CustomOp::new("shift", "fn shift(x: f32, by: u32) -> f32 { return x + f32(by); }")?;
    let of = |dtype| Tensor::ones(gpu(), [2], dtype);
    assert_refused(op.apply(of(DType::F32)), ErrorKind::Value, &["shift: takes 2 operands, not 1"]);
    assert_refused(op.apply((1.0, 1)), ErrorKind::Value, &["shift: ", "tensor"]);
    assert_refused(op.apply((of(DType::F64), 1)), ErrorKind::DType, &["shift: operand 1 is f64", "f32", "cast"]);
    assert_refused(op.apply((1.0, of(DType::I32))), ErrorKind::DType, &["operand 2 is i32", "u32"]);
    assert_refused(op.apply((of(DType::F32), 0.5)), ErrorKind::DType, &["operand 2", "0.5"]);
    assert_refused(op.apply((of(DType::F32), -1)), ErrorKind::Overflow, &["-1 does not fit u32"]);
    assert_refused(op.apply((of(DType::F32), Tensor::ones(gpu(), [3], DType::U8))), ErrorKind::Shape, &["[2] and [3]"]);
    Ok(())
}

#[test]
fn an_op_takes_as_many_tensors_as_a_kernel_binds() -> Result<()> {
    let total = |count: u32| {
        let names: Vec<_> = (0..count).map(|at| format!("x{at}")).collect();
        let wgsl = format!("fn total({}: u32) -> u32 {{ return {}; }}", names.join(": u32, "), names.join(" + "));
        let operands: Vec<_> = (0..count).map(|at| Tensor::from_slice(gpu(), &[at], [1])).collect();
        CustomOp::new("total", &wgsl)?.apply(operands)
    };
    assert_eq!(total(7)?.to_scalar::<u32>()?, 21);
    assert_refused(total(8), ErrorKind::Limit, &["total: ", "8 storage bindings", "limit of 7"]);
    Ok(())
}

#[test]
fn no_name_collides_with_the_kernel_the_library_or_a_built_in() -> Result<()> {
    let wgsl = "
        /* fn hidden /* nested */ var<private> */
        struct Params { zero: f32, main: f32 }
        alias F32 = f32;
        const params = Params(0.0, 100.0);
        const x = vec2(10.0, 0.0);
        fn F32_add(a: F32, b: F32) -> F32 { let f64 = a - b; return f64; }
        fn min(größe: f32) -> f32 { return größe * x.x; }
        fn bitcast(begin: f32) -> f32 { return begin; }
        fn main(opaque_zero: f32) -> f32 { return F32_add(min(bitcast(opaque_zero)), params.main); } // no line break";
    let x = Tensor::from_slice(gpu(), &[1.0_f32, 2.0, 3.0], [3])?;
    assert_eq!(CustomOp::new("main", wgsl)?.apply(&x + 1.0)?.add(&x)?.to_vec::<f32>()?, [-79.0, -68.0, -57.0]);
    Ok(())
}

#[test]
fn valid_wgsl_of_every_kind_is_accepted() -> Result<()> {
    let wgsl = "
        const_assert 1 < 2;
        const TABLE = array<f32, 2>(0.5, 0x1.8p1f);
        fn halve(x: ptr<function, f32>) { *x *= TABLE[0]; }
        @must_use fn op(x: f32, n: u32) -> f32 {
            var y = unpack2x16float(pack2x16float(vec2(x, 0.0))).x;
            switch n & 1u { case 0u: { halve(&y); } default: { y = frexp(y).fract * TABLE[n]; } }
            return (mat2x2<f32>(0.0, 1.0, 1.0, 0.0) * vec2<f32>(y, 0.0)).y;
        }";
    let n = Tensor::from_slice(gpu(), &[0_u32, 1], [2])?;
    assert_eq!(CustomOp::new("op", wgsl)?.apply((6.0, n))?.to_vec::<f32>()?, [3.0, 2.25]);
    Ok(())
}

#[test]
fn ops_share_a_pipeline_only_if_their_code_is_the_same() -> Result<()> {
    let gpu = fresh_gpu();
    let x = Tensor::from_slice(&gpu, &[3.0_f32], [1])?;
    let [double, negate] = ["return x * 2.0;", "return -x;"];
    for (body, expected, pipelines) in [(double, 6.0, 1), (negate, -3.0, 2), (double, 6.0, 2)] {
        assert_eq!((unary(body)?.apply(&x)?.to_scalar::<f32>()?, gpu.stats().pipelines), (expected, pipelines));
    }
    let nested = unary(double)?.apply(unary(negate)?.apply(unary(double)?.apply(&x)))?;
    assert_eq!(nested.to_scalar::<f32>()?, -12.0);
    Ok(())
}

#[test]
fn fusion_changes_no_bit() -> Result<()> {
    let add = CustomOp::new("add", "fn add(a: f32, b: f32) -> f32 { return a + b; }")?;
    let sub = CustomOp::new("sub", "fn sub(a: f32, b: f32) -> f32 { return a - b; }")?;
    let mut rng = rng(60);
    let [a, b] = [1e8, 1.0].map(|scale| (0..64).map(|_| rng.f32() * scale).collect::<Vec<_>>());
    let expected: Vec<_> = a.iter().zip(&b).map(|(a, b)| (a + b) - a).collect();
    let (a, b) = (Tensor::from_slice(gpu(), &a, [64])?, Tensor::from_slice(gpu(), &b, [64])?);
    assert_eq!(sub.apply((add.apply((&a, &b)), &a))?.to_vec::<f32>()?, expected);
    Ok(())
}

#[test]
fn a_short_loop_fuses_and_a_long_one_runs_to_its_end() -> Result<()> {
    let gpu = fresh_gpu();
    let x = Tensor::from_slice(&gpu, &[20_000.0_f32; 64], [64])?;
    let short = unary("var y = x; for (var i = 0; i < 4; i++) { y += 1.0; } return y;")?;
    assert_eq!(short.apply(short.apply(&x))?.to_vec::<f32>()?, [20_008.0; 64]);
    let nested =
        unary("var y = x; for (var i = 1; i <= 2; i++) { for (var j = 0u; j < 6u; j += 2u) { y += 1.0; } } return y;")?;
    assert_eq!(nested.apply(nested.apply(&x))?.to_vec::<f32>()?, [20_012.0; 64]);
    assert_eq!(gpu.stats().dispatches, 2);

    // lavapipe 22 cuts a thread's loops short after 65,535 trips in all, which four elements or calls would pass.
    let long = unary("var y = 0.0; while y < x { y += 1.0; } return y;")?;
    assert_eq!((0..4).try_fold(x.clone(), |x, _| long.apply(x))?.to_vec::<f32>()?, [20_000.0; 64]);
    assert_eq!(long.apply(&x)?.cumsum(0)?.to_vec::<f32>()?[63], 64.0 * 20_000.0);
    let vast = long.apply(x.broadcast_to([1 << 24, 64]));
    if gpu.info().name.contains("llvmpipe") {
        // Its loops could not be checked.
        assert_refused(vast, ErrorKind::TooLarge, &["op: "]);
    } else {
        assert_eq!(vast?.slice(wgtensor::s![0])?.cumsum(0)?.to_vec::<f32>()?[63], 64.0 * 20_000.0);
    }
    Ok(())
}

#[test]
fn a_loop_that_the_driver_cuts_short_is_an_error() -> Result<()> {
    let long = unary("var y = 0.0; while y < x { y += 1.0; } return y;")?;
    match long.apply(Tensor::from_slice(gpu(), &[5.0_f32, 70_000.0], [2])?)?.to_vec::<f32>() {
        Ok(counts) => assert_eq!(counts, [5.0, 70_000.0]),
        refusal => assert_refused(refusal, ErrorKind::Limit, &["op: ", "65,535 trips"]),
    }
    Ok(())
}

#[test]
fn a_loop_that_only_looks_short_runs_to_its_end() -> Result<()> {
    let x = Tensor::from_slice(gpu(), &vec![0.0_f32; 1 << 15], [1 << 15])?;
    for header in [
        "for (var i = -599; i < 1; i++) {",
        "for (var i = i32(x) - 599; i < 1; i++) {",
        "for (var i = 0; i < 1; i += i32(y == 600.0)) {",
        "for (var i = 0; i < 1; i++) { i -= i32(y < 599.0);",
    ] {
        let counted = unary(&format!("var y = x; {header} y += 1.0; }} return y;"))?.apply(&x)?;
        assert!(counted.to_vec::<f32>()?.iter().all(|&count| count == 600.0), "{header}");
    }
    Ok(())
}

#[test]
fn errors_point_at_the_users_line() {
    let function = |statement: &str| format!("fn op(x: f32) -> f32 {{\n{statement}\nreturn x; }}");
    let beside = |declaration: &str| format!("\n{declaration}\n{}", function(""));
    for (wgsl, cause) in [
        (function("let y = x +;"), "expected expression"),
        (function("let y = params.zero;"), "params"),
        (function("let y = F32_add(x, x);"), "F32_add"),
        (function("return 1u;"), "return"),
        (function("let y = x + 1u;"), "Add"),
        (function("let y = f64(x);"), "f64"),
        (function("let y = u32(x) << 1u | 1u;"), "parentheses to mix `<<` with `|`"),
        (function("workgroupBarrier();"), "barriers"),
        (function("if x > 0.0 { discard; }"), "discard"),
        (function("let y = subgroupAdd(x);"), "subgroup"),
        (function("loop { let y = dpdx(x); break; }"), "derivatives"),
        (beside("@group(0) @binding(1) var<storage> data: array<f32>;"), "a binding"),
        (beside("override scale: f32 = 1.0;"), "an override"),
        (beside("var<private> count: u32;"), "a variable"),
        (beside("var<workgroup> count: u32;"), "a variable"),
        (beside("@compute @workgroup_size(1) fn main() {}"), "an entry point"),
        (beside("enable f16;"), "a directive"),
        (beside("requires pointer_composite_access;"), "a directive"),
        (beside("diagnostic(off, derivative_uniformity);"), "a directive"),
        ("\nfn op(x: vec2<f32>) -> f32 { return x.x; }".into(), "the parameter `x`"),
        ("\nfn op(x: f32) {}".into(), "the result"),
    ] {
        assert_refused(CustomOp::new("op", &wgsl), ErrorKind::Shader, &["CustomOp::new: ", "op:2:", cause]);
    }
    assert_refused(CustomOp::new("other", &function("")), ErrorKind::Shader, &["\"other\"", "[\"op\"]"]);
    assert_refused(CustomOp::new("op", "fn op() -> f32 { return 1.0; }"), ErrorKind::Shader, &["one parameter"]);
}

#[test]
fn damaged_wgsl_is_an_op_or_an_error() {
    let whole: Vec<_> = "struct S { é: f32 } /* a */ const N = 3u; // b\n\
        fn op(x: f32) -> f32 { var y = S(x); for (var i = 0u; i < N; i++) { y.é *= bitcast<f32>(i << 1u); } return y.é; }"
        .chars()
        .collect();
    let mut rng = rng(61);
    let valid = (0..2000).filter(|_| {
        let (mut text, at) = (whole.clone(), rng.usize(..whole.len()));
        match rng.u8(..3) {
            0 => text.truncate(at),
            1 => _ = text.remove(at),
            _ => text.insert(at, whole[rng.usize(..whole.len())]),
        }
        CustomOp::new("op", &String::from_iter(text)).is_ok()
    });
    assert!((100..1900).contains(&valid.count()));
}
