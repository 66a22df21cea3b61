//! What a header says of one tensor.

use safetensors::Dtype as Stored;

use crate::DType;
use crate::error::{CAST, Result, error, named};
use crate::layout::{Shape, sizes};

const TYPES: [(DType, Stored); 17] = [
    (DType::Bool, Stored::BOOL),
    (DType::I8, Stored::I8),
    (DType::I16, Stored::I16),
    (DType::I32, Stored::I32),
    (DType::I64, Stored::I64),
    (DType::U8, Stored::U8),
    (DType::U16, Stored::U16),
    (DType::U32, Stored::U32),
    (DType::U64, Stored::U64),
    (DType::F8E4M3, Stored::F8_E4M3),
    (DType::F8E4M3Fnuz, Stored::F8_E4M3FNUZ),
    (DType::F8E5M2, Stored::F8_E5M2),
    (DType::F16, Stored::F16),
    (DType::BF16, Stored::BF16),
    (DType::F32, Stored::F32),
    (DType::F64, Stored::F64),
    (DType::C64, Stored::C64),
];

/// The name, shape and dtype of a tensor in a file. It need not fit any device.
///
/// ```
/// # use wgtensor::{DType, safetensors::Entry};
/// let entry = Entry::new("bias", [384], DType::BF16)?;
/// assert_eq!((entry.name(), entry.shape(), entry.dtype()), ("bias", &[384][..], Some(DType::BF16)));
/// assert_eq!(entry.size_in_bytes(), 768);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(super) name: String,
    pub(super) shape: Vec<usize>,
    pub(super) stored: Stored,
    pub(super) bytes: u64,
}

impl Entry {
    /// An entry for a file that is to be written.
    ///
    /// # Errors
    ///
    /// If `dtype` is c128, which the format lacks, or the size overflows.
    pub fn new(name: impl Into<String>, shape: impl Shape, dtype: DType) -> Result<Self> {
        let shape = &sizes("safetensors::Entry::new", shape)?[..];
        named("safetensors::Entry::new", || Self::checked(name.into(), shape, dtype))
    }

    /// `new`, for use within another call.
    pub(super) fn checked(name: String, shape: &[usize], dtype: DType) -> Result<Self> {
        let &(_, stored) = TYPES.iter().find(|(known, _)| *known == dtype).ok_or_else(|| {
            error!(
                DType,
                "tensor {name:?}: safetensors has no {dtype}; use `{CAST}` to make it {}, or save it as .npy",
                DType::C64
            )
        })?;
        let bytes = shape.iter().try_fold(dtype.bytes_for(1), |bytes, &size| bytes.checked_mul(size as u64));
        let bytes = bytes.ok_or_else(|| error!(TooLarge, "tensor {name:?}: the size of shape {shape:?} overflows"))?;
        Ok(Self { name, shape: shape.to_vec(), stored, bytes })
    }

    /// Its key in the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Its dtype, or `None` for one that the format has and tensors lack, such as `F4` or `F8_E8M0`.
    pub fn dtype(&self) -> Option<DType> {
        TYPES.iter().find(|(_, known)| *known == self.stored).map(|&(dtype, _)| dtype)
    }

    /// The bytes that it takes in the file.
    pub fn size_in_bytes(&self) -> u64 {
        self.bytes
    }
}
