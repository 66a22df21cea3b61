//! Functions of several operands, with NumPy's promotion.

use wgtensor::binding::{op, renamed};
use wgtensor::prelude::*;
use wgtensor::{Kind, Result};

use crate::promotion::{int_range, promote, result_type};
use crate::value::cast;
use crate::{Casting, Number, Ufunc, Value};

/// Tensors of one dtype: that given, or else the common one of the arrays that `values` make alone.
pub fn alike(device: &Device, values: &[Value], dtype: Option<DType>, casting: Casting) -> Result<Vec<Tensor>> {
    in_one_dtype(values.iter().map(|value| value.tensor(device)).collect::<Result<_>>()?, dtype, casting)
}

/// `alike`, for tensors.
pub fn in_one_dtype(mut parts: Vec<Tensor>, dtype: Option<DType>, casting: Casting) -> Result<Vec<Tensor>> {
    let dtype = dtype.unwrap_or_else(|| result_type(parts.iter().map(Tensor::dtype), Kind::Bool));
    for part in parts.iter_mut().filter(|part| part.dtype() != dtype) {
        casting.check("an operand", part.dtype(), dtype)?;
        *part = part.cast(dtype)?;
    }
    Ok(parts)
}

/// NumPy's `where`.
pub fn select(condition: &Tensor, if_true: &Value, if_false: &Value) -> Result<Tensor> {
    renamed("where", || {
        let (device, dtype) = (condition.device(), Value::common_dtype([if_true, if_false]));
        let first = if if_false.number().is_some() {
            if_true.cast(device, dtype)?.into()
        } else {
            if_true.operand(device, dtype)?
        };
        cast(condition.clone(), DType::Bool)?.select(first, if_false.operand(device, dtype)?)
    })
}

/// `minimum(maximum(x, low), high)`, without a bound that is `None`.
pub fn clip(device: &Device, x: &Value, mut low: Option<Value>, mut high: Option<Value>) -> Result<Tensor> {
    renamed("clip", || {
        let own = Value::from(x.tensor(device)?);
        if own.dtype().kind() == Kind::Int {
            // A plain int beyond the dtype's range is no bound at all.
            let (least, greatest) = int_range(own.dtype());
            let int = |bound: &Value| match bound {
                Value::Weak(Number::Int(int)) => Some(*int),
                Value::Weak(Number::Huge(real)) => Some(*real as i128),
                _ => None,
            };
            low.take_if(|low| int(low).is_some_and(|low| low <= least));
            high.take_if(|high| int(high).is_some_and(|high| high >= greatest));
        } else if own.dtype().is_float() && low.is_some() != high.is_some() {
            // At its bound `clamp` passes the whole gradient, where `maximum` shares it.
            low.get_or_insert(Number::Float(f64::NEG_INFINITY).into());
            high.get_or_insert(Number::Float(f64::INFINITY).into());
        }
        match (low, high) {
            (None, None) => own.tensor(device).contiguous(),
            (Some(low), None) => Ufunc::of(&op::maximum)?.apply(device, &[own, low]),
            (None, Some(high)) => Ufunc::of(&op::minimum)?.apply(device, &[own, high]),
            (Some(low), Some(high)) => {
                let dtype = Value::common_dtype([&own, &low, &high]);
                own.cast(device, dtype)?.clamp(low.operand(device, dtype)?, high.operand(device, dtype)?)
            }
        }
    })
}

/// Whether `abs(a - b) <= atol + rtol * abs(b)`.
pub fn is_close(device: &Device, [a, b, rtol, atol]: &[Value; 4], equal_nan: bool) -> Result<Tensor> {
    renamed("isclose", || {
        let common = Value::common_dtype([a, b]);
        let dtype = if common.kind() > Kind::Int { common } else { DType::F64 };
        let (a, b) = (a.cast(device, dtype)?, b.cast(device, dtype)?);
        let is_close = match (rtol.number(), atol.number()) {
            (Some(rtol), Some(atol)) => a.is_close(&b, rtol.real(), atol.real())?,
            _ => {
                let room = b.abs().mul(rtol.cast(device, DType::F64)).add(atol.cast(device, DType::F64));
                a.sub(&b).abs().le(room).bitwise_and(b.is_finite()).bitwise_or(a.eq(&b))?
            }
        };
        if equal_nan { is_close.bitwise_or(a.is_nan().bitwise_and(b.is_nan())) } else { Ok(is_close) }
    })
}

/// `a @ b`, computed in `dtype`. Narrow floats for `f32`, and narrow ints for `i32`, are read as they are.
pub fn matmul(a: Tensor, b: Tensor, dtype: Option<DType>, casting: Casting) -> Result<Tensor> {
    renamed("matmul", || {
        let common = promote(a.dtype(), b.dtype());
        let wanted = dtype.unwrap_or(common);
        [&a, &b].iter().try_for_each(|operand| casting.check("an operand", operand.dtype(), wanted))?;
        let is_widening = common.size_in_bytes() < 4 && common.kind() == wanted.kind();
        match wanted {
            DType::Bool => cast(a, wanted).cast(DType::U8).matmul_as(cast(b, wanted), wanted),
            // The tensor crate promotes floats as NumPy does, and reads the narrower as it is, where a cast would be stored.
            _ if wanted == common && a.dtype().is_float() && b.dtype().is_float() => a.matmul(b),
            DType::F32 | DType::I32 if is_widening => cast(a, common).matmul_as(cast(b, common), wanted),
            _ => cast(a, wanted).matmul(cast(b, wanted)),
        }
    })
}
