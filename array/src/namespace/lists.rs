//! Nested lists as tensors.

use wgtensor::half::{bf16, f16};

use super::prelude::*;
use crate::promotion::{default_of, int_range};

/// What nested lists hold.
#[derive(Default)]
struct Survey {
    has_arrays: bool,
    has_bools: bool,
    has_ints: bool,
    has_plain: bool,
    has_fractions: bool,
    least: i128,
    greatest: i128,
}

impl Survey {
    fn of(list: &Argument) -> Result<Self> {
        let mut survey = Self::default();
        visit(list, &mut |leaf| {
            match leaf {
                Argument::Array(_) => survey.has_arrays = true,
                Argument::Number(Number::Bool(_)) => survey.has_bools = true,
                Argument::Number(Number::Int(_)) => survey.has_ints = true,
                Argument::Number(Number::Float(_)) | Argument::Plain(_) => survey.has_plain = true,
                other => return Err(error!(Value, "a list has to hold numbers or arrays, not {other}")),
            }
            match (leaf.int(), leaf) {
                (Some(int), _) => (survey.least, survey.greatest) = (survey.least.min(int), survey.greatest.max(int)),
                (None, Argument::Number(Number::Float(_)) | Argument::Plain(_)) => survey.has_fractions = true,
                _ => {}
            }
            Ok(())
        })?;
        Ok(survey)
    }

    fn dtype(&self, prefers_ints: bool) -> DType {
        match self {
            _ if self.has_bools && !self.has_ints && !self.has_plain => DType::Bool,
            _ if self.has_fractions || !(self.has_ints || prefers_ints) => default_of(Kind::Float),
            _ if self.greatest > i64::MAX.into() => DType::U64,
            _ => default_of(Kind::Int),
        }
    }
}

fn visit(given: &Argument, leaf: &mut dyn FnMut(&Argument) -> Result<()>) -> Result<()> {
    match given {
        Argument::List(items) => items.iter().try_for_each(|item| visit(item, leaf)),
        Argument::Row(numbers) => numbers.iter().try_for_each(|&number| leaf(&Argument::Plain(number))),
        _ => leaf(given),
    }
}

fn shape_of(given: &Argument) -> Result<Vec<usize>> {
    match given {
        Argument::Row(numbers) => Ok(vec![numbers.len()]),
        Argument::List(items) => {
            let first = items.first().map(shape_of).transpose()?.unwrap_or_default();
            for (at, item) in items.iter().enumerate().skip(1) {
                let own = shape_of(item)?;
                let (first, own) = (Sizes(&first), Sizes(&own));
                ensure!(first.0 == own.0, Shape, "the list is ragged: entry 0 has shape {first}, and entry {at} {own}");
            }
            Ok([&[items.len()], &first[..]].concat())
        }
        Argument::Array(array) => Ok(array.shape().to_vec()),
        _ => Ok(Vec::new()),
    }
}

/// Appends a number as an element of `dtype`, which is no `f8`. It is rounded once, or for ints cut.
fn push(bytes: &mut Vec<u8>, leaf: &Argument, dtype: DType) -> Result<()> {
    let number = match *leaf {
        Argument::Plain(real) => Number::Float(real),
        _ => leaf.number().unwrap_or(Number::Int(0)),
    };
    let (real, end) = (number.real(), bytes.len() + dtype.size_in_bytes());
    match dtype {
        DType::Bool => bytes.push(number.is_nonzero().into()),
        DType::F16 => bytes.extend(f16::from_f64(real).to_le_bytes()),
        DType::BF16 => bytes.extend(bf16::from_f64(real).to_le_bytes()),
        DType::F32 | DType::C64 => bytes.extend((real as f32).to_le_bytes()),
        DType::F64 | DType::C128 => bytes.extend(real.to_le_bytes()),
        _ => {
            ensure!(!real.is_nan(), Value, "NaN cannot become {dtype}");
            let int = if let Number::Int(int) = number { int } else { real as i128 };
            let (least, greatest) = int_range(dtype);
            ensure!((least..=greatest).contains(&int), Overflow, "{leaf} does not fit {dtype}");
            bytes.extend(&int.to_le_bytes()[..dtype.size_in_bytes()]);
        }
    }
    // This is where the imaginary part comes from.
    bytes.resize(end, 0);
    Ok(())
}

fn converted(list: &Argument, device: &Device, dtype: Option<DType>, prefers_ints: bool) -> Result<(Tensor, Survey)> {
    let (survey, shape) = (Survey::of(list)?, shape_of(list)?);
    if let (true, Argument::List(items)) = (survey.has_arrays, list) {
        let part = |item: &Argument| match item {
            Argument::List(_) | Argument::Row(_) => Ok(converted(item, device, dtype, prefers_ints)?.0.into()),
            _ if prefers_ints => item.value(device),
            _ => item.array(device, dtype).map(Value::Array),
        };
        let parts = items.iter().map(part).collect::<Result<Vec<_>>>()?;
        return Ok((Tensor::stack(&alike(device, &parts, dtype, Casting::Unsafe)?, 0)?, survey));
    }
    let dtype = dtype.unwrap_or(survey.dtype(prefers_ints));
    let uploaded = if dtype.is_float() && dtype.size_in_bytes() == 1 { DType::F64 } else { dtype };
    let mut bytes = Vec::with_capacity(shape.iter().product::<usize>() * uploaded.size_in_bytes());
    visit(list, &mut |leaf| push(&mut bytes, leaf, uploaded))?;
    Ok((cast(Tensor::from_bytes(device, &bytes, shape, uploaded)?, dtype)?, survey))
}

pub fn tensor(list: &Argument, device: &Device, dtype: Option<DType>) -> Result<Tensor> {
    Ok(converted(list, device, dtype, false)?.0)
}

/// The same where whole numbers are ints, with the least and the greatest of them if the host knows all.
pub fn ints(list: &Argument, device: &Device) -> Result<(Tensor, Option<(i128, i128)>)> {
    let (tensor, survey) = converted(list, device, None, true)?;
    let are_known = !survey.has_arrays && tensor.dtype().kind() == Kind::Int;
    Ok((tensor, are_known.then_some((survey.least, survey.greatest))))
}
