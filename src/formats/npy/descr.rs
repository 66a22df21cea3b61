//! NumPy's ways to spell a dtype.

use super::literal::Literal;
use crate::DType;
use crate::error::{CAST, Result, error};

/// Each dtype's kind and size, its one-letter codes, and its names. C's `long` is that of 64-bit Linux and macOS.
const SPELLINGS: [(DType, &str, &str, &[&str]); 14] = [
    (DType::Bool, "b1", "?", &["bool", "bool_"]),
    (DType::I8, "i1", "b", &["int8", "byte"]),
    (DType::I16, "i2", "h", &["int16", "short"]),
    (DType::I32, "i4", "i", &["int32", "intc"]),
    (DType::I64, "i8", "lnpq", &["int64", "int", "int_", "intp", "long", "longlong"]),
    (DType::U8, "u1", "B", &["uint8", "ubyte"]),
    (DType::U16, "u2", "H", &["uint16", "ushort"]),
    (DType::U32, "u4", "I", &["uint32", "uintc"]),
    (DType::U64, "u8", "LNPQ", &["uint64", "uint", "uintp", "ulong", "ulonglong"]),
    (DType::F16, "f2", "e", &["float16", "half"]),
    (DType::F32, "f4", "f", &["float32", "single"]),
    (DType::F64, "f8", "d", &["float64", "double", "float"]),
    (DType::C64, "c8", "F", &["complex64", "csingle"]),
    (DType::C128, "c16", "D", &["complex128", "cdouble", "complex"]),
];

const BYTE_ORDERS: [char; 4] = ['<', '>', '=', '|'];

/// How NumPy itself spells `dtype`.
pub(super) fn descr_of(dtype: DType) -> Result<String> {
    let (_, sized, ..) = SPELLINGS.iter().find(|(known, ..)| *known == dtype).ok_or_else(|| {
        error!(
            DType,
            "NumPy's files have no {dtype}; use `{CAST}` to make it {}, or save it as safetensors",
            DType::F32
        )
    })?;
    Ok(format!("{}{sized}", if dtype.size_in_bytes() == 1 { '|' } else { '<' }))
}

/// The dtype, and whether it is stored big-endian. `None` for a structured one.
pub(super) fn dtype_of(descr: &Literal) -> Result<Option<(DType, bool)>> {
    match descr {
        Literal::Text(text) => spelled(text).map(Some),
        Literal::Tuple(parts) => match &parts[..] {
            [element, shape] if holds_one(shape) => dtype_of(element),
            _ => Ok(None),
        },
        Literal::List(_) => Ok(None),
        _ => Err(error!(Format, "the file is damaged: its header's 'descr' is no dtype")),
    }
}

/// NumPy takes a subarray of one element for that element, be it `('<f4', (1,))` or `'(1,)<f4'`.
fn holds_one(shape: &Literal) -> bool {
    match shape {
        Literal::Tuple(sizes) => sizes.iter().all(|size| *size == Literal::Int(1)),
        size => *size == Literal::Int(1),
    }
}

fn spelled(text: &str) -> Result<(DType, bool)> {
    let unordered = text.replace(BYTE_ORDERS, "");
    let name = unordered.trim_start_matches(|letter| "(1, )".contains(letter));
    let subarray = &unordered[..unordered.len() - name.len()];
    let is_plain = subarray.is_empty() || Literal::parse(subarray).is_some_and(|shape| holds_one(&shape));
    let sized = name.split_at_checked(1).and_then(|(kind, size)| Some((kind, size.trim_start().parse::<u32>().ok()?)));
    let name = sized.map_or(name.to_owned(), |(kind, size)| format!("{kind}{size}"));
    let name = name.as_str();
    let known = SPELLINGS.iter().find(|(_, sized, codes, names)| {
        name == *sized || (name.len() == 1 && codes.contains(name)) || names.contains(&name)
    });
    let advice = match (known, name) {
        (Some(&(dtype, ..)), _) if is_plain => return Ok((dtype, text.contains('>'))),
        (_, "O" | "O4" | "O8" | "object" | "object_") => {
            "; this is an object array, and nothing is unpickled: make it numeric with `astype` and save it again"
        }
        (_, "V1" | "V2" | "f1") => {
            "; NumPy saves bfloat16 and float8 so, without their type: save its bits as uints, and view those as floats after loading"
        }
        _ => "",
    };
    Err(error!(DType, "a tensor cannot have NumPy's dtype '{:.200}'{advice}", text.escape_debug().to_string()))
}
