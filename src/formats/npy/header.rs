//! The header of a `.npy` file.

use std::io::Read;

use super::descr::{descr_of, dtype_of};
use super::literal::Literal;
use crate::error::{Result, ensure, error};
use crate::formats::causes::read_error;
use crate::formats::parts::read_part;
use crate::formats::signatures::{FileFormat, NPY_MAGIC as MAGIC, Signature};
use crate::{DType, Tensor};

/// NumPy's own limit. A header of rank 32 needs under a tenth of it.
const MAX_TEXT_BYTES: u64 = 10_000;
/// The data starts at a multiple of this.
const ALIGNMENT: usize = 64;

pub(super) struct NpyHeader {
    pub dtype: DType,
    pub shape: Vec<usize>,
    pub big_endian: bool,
    pub fortran_order: bool,
    /// The bytes of the header itself.
    pub len: u64,
}

impl NpyHeader {
    pub fn read(mut source: impl Read) -> Result<Self> {
        let length_bytes = read_version(&mut source)?;
        let text_len = read_part(&mut source, "the header's length", length_bytes)?;
        let text_len = text_len.iter().rev().fold(0, |len, &byte| len << 8 | u64::from(byte));
        ensure!(
            text_len <= MAX_TEXT_BYTES,
            Format,
            "the header claims {text_len} bytes; the limit is {MAX_TEXT_BYTES}"
        );
        let text = read_part(&mut source, "the header", text_len)?;
        // The data would be read from the line feed on, one byte early.
        ensure!(
            !text.ends_with(b"\r"),
            Format,
            "the file is damaged: its line endings were converted as if it were text"
        );
        Self::parse(&String::from_utf8_lossy(&text), MAGIC.len() as u64 + 2 + length_bytes + text_len)
    }

    fn parse(text: &str, len: u64) -> Result<Self> {
        let shown = text.trim_end();
        let lacks = |what: &str| error!(Format, "the file is damaged: its header has no valid {what}: {shown:.200}");
        let Some(Literal::Dict(fields)) = Literal::parse(text) else {
            return Err(lacks("dict of 'descr', 'fortran_order' and 'shape'"));
        };
        let field = |name: &str| {
            let last = fields.iter().rfind(|(key, _)| matches!(key, Literal::Text(key) if key == name));
            last.map(|(_, value)| value)
        };
        let (dtype, big_endian) = dtype_of(field("descr").ok_or_else(|| lacks("'descr'"))?)?.ok_or_else(|| {
            error!(DType, "a tensor cannot have a structured dtype, which this header describes: {shown:.200}")
        })?;
        let Some(&Literal::Bool(fortran_order)) = field("fortran_order") else { return Err(lacks("'fortran_order'")) };
        let sizes = field("shape").and_then(sizes_of).ok_or_else(|| lacks("'shape'"))?;
        let shape = sizes.iter().map(|&size| usize::try_from(size)).collect::<Result<_, _>>();
        let shape = shape.map_err(|_| error!(Limit, "shape {sizes:?} is past this target's sizes"))?;
        Ok(Self { dtype, shape, big_endian, fortran_order, len })
    }
}

/// Reads the magic number and the version, and gives how many bytes hold the header's length.
fn read_version(mut source: impl Read) -> Result<u64> {
    let mut start = Vec::new();
    source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start).map_err(read_error)?;
    if start != MAGIC {
        return Err(Signature::read(start.chain(source))?.mismatch(FileFormat::Npy));
    }
    let version = read_part(source, "the version", 2)?;
    match (version[0], version[1]) {
        (1, 0) => Ok(2),
        (2 | 3, 0) => Ok(4),
        (major, minor) => Err(error!(Format, "this is version {major}.{minor} of .npy; only 1.0, 2.0 and 3.0 load")),
    }
}

/// The sizes, if `shape` is one that a file can hold.
fn sizes_of(shape: &Literal) -> Option<Vec<u64>> {
    let (Literal::Tuple(sizes) | Literal::List(sizes)) = shape else { return None };
    let size_of = |size: &Literal| if let &Literal::Int(size) = size { u64::try_from(size).ok() } else { None };
    let sizes: Vec<_> = sizes.iter().map(size_of).collect::<Option<_>>()?;
    sizes.iter().try_fold(1_u64, |product, &size| product.checked_mul(size.max(1))).and(Some(sizes))
}

/// The header for the bytes that `tensor` reads as.
pub(in crate::formats) fn header_of(tensor: &Tensor) -> Result<Vec<u8>> {
    let descr = descr_of(tensor.dtype())?;
    let sizes: String = tensor.shape().iter().map(|size| format!("{size}, ")).collect();
    let dict = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({sizes}), }}");
    let before_text = MAGIC.len() + 4;
    let text_len = (before_text + dict.len() + 1).next_multiple_of(ALIGNMENT) - before_text;
    let text = format!("{dict:0$}\n", text_len - 1);
    Ok([MAGIC, &[1, 0], &(text_len as u16).to_le_bytes(), text.as_bytes()].concat())
}
