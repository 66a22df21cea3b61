//! Finds operations that are right on software drivers by luck: WGSL promises too little of them.
//!
//! f32 `/`, `sqrt` and `inverseSqrt` may be used as estimates, because the hostile mode makes them as bad as WGSL allows.
//! The hardware may convert halves in the two functions that each device checks before any kernel has them.

use std::collections::BTreeSet;

use naga::valid::FunctionInfo;
use naga::{BinaryOperator, Expression, Function, Handle, MathFunction, Module, Scalar, ScalarKind};

use crate::support::kernels::{self, Kernel};

/// Why `expression` cannot be trusted, if it cannot.
fn weakness(
    module: &Module,
    info: &FunctionInfo,
    handle: Handle<Expression>,
    expression: &Expression,
) -> Option<String> {
    use MathFunction::*;
    let float =
        |of: Handle<Expression>| info[of].ty.inner_with(&module.types).scalar().filter(|s| s.kind == ScalarKind::Float);
    let reason = match *expression {
        _ if float(handle) == Some(Scalar::F16) => "f16 is optional, and its rounding is free",
        Expression::Binary { op, left, .. } => match (op, float(left)?) {
            (BinaryOperator::Modulo, _) => "float % is x - y * trunc(x / y), which is not exact",
            (BinaryOperator::Divide, Scalar::F64) => "f64 division need be no more precise than f32's",
            (BinaryOperator::Equal | BinaryOperator::NotEqual, _) => "float == and != may ignore NaN and subnormals",
            _ => return None,
        },
        Expression::Math { fun, arg, .. } => match (fun, float(arg).or(float(handle))?) {
            (Abs | Floor | Ceil | Trunc | Round, _) | (Sqrt | InverseSqrt, Scalar::F32) => return None,
            _ => return Some(format!("{fun:?} of floats has no useful bound, or ignores special values")),
        },
        Expression::As { expr, target } if float(expr)? == Scalar::F64 && target == Scalar::F32 => {
            "f64 to f32 may round either way"
        }
        Expression::Relational { argument, .. } if float(argument).is_some() => {
            "a driver may assume no NaN or infinity"
        }
        _ => return None,
    };
    Some(reason.to_owned())
}

/// Whether `expression` is a conversion, in the function whose every result the device has to get right.
fn is_checked_conversion(function: &Function, expression: &Expression) -> bool {
    matches!(
        (function.name.as_deref(), expression),
        (Some("F32_from_F16"), Expression::Math { fun: MathFunction::Unpack2x16float, .. })
            | (
                Some("F16_from_F32"),
                Expression::Math { fun: MathFunction::Pack2x16float, .. }
                    | Expression::As { .. }
                    | Expression::Literal(_)
                    | Expression::Compose { .. }
            )
    )
}

fn weaknesses(kernel: &Kernel) -> impl Iterator<Item = String> {
    kernel.functions().flat_map(|(function, info)| {
        let unchecked =
            function.expressions.iter().filter(|(_, expression)| !is_checked_conversion(function, expression));
        let reasons = unchecked.filter_map(|(at, expression)| weakness(&kernel.module, info, at, expression));
        reasons.map(|reason| format!("{}: {reason}", function.name.as_deref().unwrap_or_default()))
    })
}

#[test]
fn no_kernel_relies_on_a_weak_guarantee() {
    let found: BTreeSet<String> = kernels::all().iter().flat_map(weaknesses).collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn weak_operations_are_found() {
    let count = |expression: &str| {
        let source =
            format!("enable f16; enable wgpu_f64; fn f(x: f32, d: f64, n: u32) {{ let result = {expression}; }}");
        weaknesses(&Kernel::parse(&source)).count()
    };
    let functions =
        ["pow(x, x)", "sin(x)", "tanh(x)", "exp2(x)", "max(x, x)", "fma(x, x, x)", "ldexp(x, 3)", "sqrt(d)"];
    let others = ["pack2x16float(vec2(x))", "unpack2x16float(n)", "x % x", "vec2(x) % x", "x != x", "d / d", "f32(d)"];
    for weak in functions.into_iter().chain(others).chain(["f16(x)"]) {
        assert_eq!(count(weak), 1, "{weak}");
    }
    for sound in ["x * x + x", "floor(x)", "max(n, n) % n", "d * d"] {
        assert_eq!(count(sound), 0, "{sound}");
    }
}
