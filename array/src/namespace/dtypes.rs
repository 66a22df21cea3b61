//! Questions about dtypes.

use super::prelude::*;
use super::{Output, Returned, Type};
use crate::promotion::{int_range, is_unsigned, part_of};

pub struct FloatInfo(DType, [f64; 2]);

pub struct IntInfo(DType);

/// A dtype, or an array that has it.
type Typed = Either<DType, Destination>;

fn dtype_of(given: Typed) -> DType {
    match given {
        Either::First(dtype) => dtype,
        Either::Second(array) => array.0.dtype(),
    }
}

/// The largest finite value and the smallest normal one, of a float dtype or of a complex one's parts.
fn limits(dtype: DType) -> Option<[f64; 2]> {
    Some(match part_of(dtype).unwrap_or(dtype) {
        DType::F8E4M3 => [448.0, 2_f64.powi(-6)],
        DType::F8E4M3Fnuz => [240.0, 2_f64.powi(-7)],
        DType::F8E5M2 => [57344.0, 2_f64.powi(-14)],
        DType::F16 => [wgtensor::half::f16::MAX, wgtensor::half::f16::MIN_POSITIVE].map(f64::from),
        DType::BF16 => [wgtensor::half::bf16::MAX, wgtensor::half::bf16::MIN_POSITIVE].map(f64::from),
        DType::F32 => [f32::MAX, f32::MIN_POSITIVE].map(f64::from),
        DType::F64 => [f64::MAX, f64::MIN_POSITIVE],
        _ => return None,
    })
}

/// Whether `dtype` is of the array API standard's kind with this name, if there is one.
pub fn is_of_kind(dtype: DType, kind: &str) -> Option<bool> {
    let own = dtype.kind();
    Some(match kind {
        "bool" => own == Kind::Bool,
        "signed integer" => own == Kind::Int && !is_unsigned(dtype),
        "unsigned integer" => own == Kind::Int && is_unsigned(dtype),
        "integral" => own == Kind::Int,
        "real floating" => own == Kind::Float,
        "complex floating" => own == Kind::Complex,
        "numeric" => own != Kind::Bool,
        _ => return None,
    })
}

pub(super) fn largest(dtype: DType) -> Option<f64> {
    limits(dtype).map(|[largest, _]| largest)
}

fn fields(described: Type, dtype: DType, numbers: &[Number]) -> Returned {
    let Type::Fields(fields) = described else { return Returned::Nothing };
    let common = [dtype.returned(), (8 * dtype.size_in_bytes()).returned()];
    let values = common.into_iter().chain(numbers.iter().copied().map(Returned::Number));
    Returned::Fields(fields.iter().map(|field| field.0).zip(values).collect())
}

outputs! {
    FloatInfo: Type::Fields(&[
        ("dtype", Type::DType), ("bits", Type::Int), ("eps", Type::Float), ("max", Type::Float), ("min", Type::Float),
        ("smallest_normal", Type::Float), ("tiny", Type::Float),
    ]), |FloatInfo(dtype, [largest, smallest])| {
        let numbers = [dtype.eps().unwrap_or_default(), largest, -largest, smallest, smallest];
        fields(Self::TYPE, dtype, &numbers.map(Number::Float))
    };
    IntInfo: Type::Fields(&[
        ("dtype", Type::DType), ("bits", Type::Int), ("min", Type::Element), ("max", Type::Element),
    ]), |IntInfo(dtype)| {
        let element = |int: i128| if dtype.size_in_bytes() == 8 { Number::Int(int) } else { Number::Float(int as f64) };
        fields(Self::TYPE, dtype, &<[i128; 2]>::from(int_range(dtype)).map(element))
    };
}

functions! { device;
    /// The dtype that these arrays, dtypes and numbers promote to.
    fn result_type(arrays_and_dtypes: Rest<Either<DType, Argument>>) -> DType {
        ensure!(!arrays_and_dtypes.0.is_empty(), Value, "there has to be at least one array or dtype");
        let value = |given| match given {
            Either::First(dtype) => Ok(Value::Typed(Number::Int(0), dtype)),
            Either::Second(operand) => Argument::value(&operand, device),
        };
        Ok(Value::common_dtype(&arrays_and_dtypes.0.into_iter().map(value).collect::<Result<Vec<_>>>()?))
    }

    /// The dtype that two dtypes promote to.
    fn promote_types(type1: DType, type2: DType) -> DType {
        Ok(promote(type1, type2))
    }

    /// Whether `casting` allows a cast from one dtype to the other. By default, whether every value is kept.
    fn can_cast(from: Typed, to: DType, casting: Casting = "safe") -> bool {
        Ok(casting.allows(dtype_of(from), to))
    }

    /// Whether `dtype` is a given dtype, is of a kind such as "integral" or "real floating", or matches one of several.
    fn isdtype(dtype: DType, kind: Vec<String>) -> bool {
        kind.into_iter().try_fold(false, |has_matched, kind| {
            Ok(has_matched | match is_of_kind(dtype, &kind) {
                Some(is_of_kind) => is_of_kind,
                None => super::Input::convert(&Argument::Text(kind), device)? == Some(dtype),
            })
        })
    }

    /// The limits of a float dtype, or of the parts of a complex one.
    fn finfo(dtype: Typed) -> FloatInfo {
        let dtype = dtype_of(dtype);
        let limits = limits(dtype).ok_or_else(|| error!(DType, "{dtype} is no float"))?;
        Ok(FloatInfo(part_of(dtype).unwrap_or(dtype), limits))
    }

    /// The limits of an int dtype.
    fn iinfo(dtype: Typed) -> IntInfo {
        let dtype = dtype_of(dtype);
        ensure!(dtype.kind() == Kind::Int, DType, "{dtype} is no int");
        Ok(IntInfo(dtype))
    }
}
