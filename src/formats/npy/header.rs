//! The header of a `.npy` file. npyz parses and writes it, and this checks what npyz takes on trust.

use std::io::Read;

use npyz::{Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

use crate::error::{Result, ensure, error};
use crate::formats::causes::io_error;
use crate::formats::parts::read_part;
use crate::{DType, Tensor};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit. A header of rank 32 needs under a tenth of it.
const MAX_TEXT_BYTES: u64 = 10_000;

/// NumPy's type strings, without their byte order.
const TYPES: [(DType, &str); 14] = [
    (DType::Bool, "b1"),
    (DType::I8, "i1"),
    (DType::I16, "i2"),
    (DType::I32, "i4"),
    (DType::I64, "i8"),
    (DType::U8, "u1"),
    (DType::U16, "u2"),
    (DType::U32, "u4"),
    (DType::U64, "u8"),
    (DType::F16, "f2"),
    (DType::F32, "f4"),
    (DType::F64, "f8"),
    (DType::C64, "c8"),
    (DType::C128, "c16"),
];

pub(super) struct Header {
    pub dtype: DType,
    pub shape: Vec<usize>,
    pub big_endian: bool,
    pub fortran_order: bool,
    /// The bytes of the header itself.
    pub len: u64,
}

impl Header {
    pub fn read(mut source: impl Read) -> Result<Self> {
        let mut bytes = read_part(&mut source, "the magic number", 8)?;
        ensure!(!bytes.starts_with(b"PK"), Format, "this is a zip archive, not a .npy file; load an .npz with `npz`");
        ensure!(
            bytes.starts_with(MAGIC),
            Format,
            "this is not a .npy file: it starts with \"{}\"",
            bytes.escape_ascii()
        );
        let major_version = bytes[MAGIC.len()];
        let text_len = read_part(&mut source, "the header's length", if major_version == 1 { 2 } else { 4 })?;
        bytes.extend(&text_len);
        let text_len = text_len.iter().rev().fold(0, |len, &byte| len << 8 | u64::from(byte));
        ensure!(
            text_len <= MAX_TEXT_BYTES,
            Format,
            "the header claims {text_len} bytes; the limit is {MAX_TEXT_BYTES}"
        );
        let text = read_part(&mut source, "the header", text_len)?;
        check_text(String::from_utf8_lossy(&text).trim_end())?;
        bytes.extend(text);

        let header = NpyHeader::from_reader(&bytes[..]).map_err(io_error)?;
        let (dtype, big_endian) = dtype_of(&header.dtype())?;
        let shape = header.shape().iter().map(|&size| usize::try_from(size)).collect::<Result<_, _>>();
        let shape = shape.map_err(|_| error!(Limit, "shape {:?} is past this target's sizes", header.shape()))?;
        Ok(Self { dtype, shape, big_endian, fortran_order: header.order() == Order::Fortran, len: bytes.len() as u64 })
    }
}

/// npyz takes exponential time over nested brackets, and multiplies the sizes without checking for overflow.
fn check_text(text: &str) -> Result<()> {
    // The dict, the shape, and the unit of a date type.
    let is_flat = text.matches(['{', '(', '[']).count() <= 3;
    ensure!(is_flat, DType, "a tensor cannot have a structured dtype, which this header describes: {text:.200}");
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_+-".contains(letter));
    let mut numbers = words.filter(|word| word.starts_with(|first: char| first.is_numeric() || "+-".contains(first)));
    let product = numbers.try_fold(1_u64, |product, number| product.checked_mul(number.parse::<u64>().ok()?.max(1)));
    ensure!(product.is_some(), Format, "the header's shape is not one that a file can hold: {text:.200}");
    Ok(())
}

/// The dtype, and whether it is stored big-endian.
fn dtype_of(descr: &npyz::DType) -> Result<(DType, bool)> {
    let lacking = |hint| error!(DType, "a tensor cannot have NumPy's dtype {}{hint}", descr.descr());
    let npyz::DType::Plain(plain) = descr else { return Err(lacking("")) };
    let name = format!("{}{}", plain.type_char(), plain.size_field());
    match TYPES.iter().find(|(_, known)| *known == name) {
        Some(&(dtype, _)) => Ok((dtype, plain.endianness() == Endianness::Big)),
        None if name == "V1" || name == "V2" => {
            Err(lacking("; NumPy saves bfloat16 and float8 so, without their type: save a uint view and `bitcast` it"))
        }
        None => Err(lacking("")),
    }
}

/// The header for the bytes that `tensor` reads as.
pub(in crate::formats) fn header_of(tensor: &Tensor) -> Result<Vec<u8>> {
    let dtype = tensor.dtype();
    let (_, name) = TYPES.iter().find(|(known, _)| *known == dtype).ok_or_else(|| {
        error!(DType, "NumPy's files have no {dtype}; `cast` the tensor to f32, or save it as safetensors")
    })?;
    let byte_order = if dtype.size_in_bytes() == 1 { '|' } else { '<' };
    let plain = format!("{byte_order}{name}").parse().map_err(|error| error!(DType, "{dtype}: {error}"))?;
    let shape: Vec<_> = tensor.shape().iter().map(|&size| size as u64).collect();
    let options = WriteOptions::new_header_only().dtype(npyz::DType::Plain(plain)).shape(&shape);
    options.writer(Vec::new()).write_header_only().map_err(io_error)
}
