//! A file of any format, for the bindings.

use std::io::Read;

use super::signatures::{FileFormat, Signature};
use super::{NamedTensors, npy, npz, safetensors};
use crate::error::Result;
use crate::{Device, Tensor};

/// What a file of each format holds.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum FileContents {
    Npy(Tensor),
    Npz(NamedTensors),
    Safetensors(NamedTensors),
}

impl FileContents {
    /// Loads the bytes of a file of the format that the first of them show.
    pub fn from_bytes(device: &Device, bytes: &[u8]) -> Result<Self> {
        match format_of(bytes)? {
            FileFormat::Npy => npy::from_bytes(device, bytes).map(Self::Npy),
            FileFormat::Npz => npz::from_bytes(device, bytes).map(Self::Npz),
            FileFormat::Safetensors => safetensors::from_bytes(device, bytes).map(Self::Safetensors),
        }
    }
}

pub(super) fn format_of(file: impl Read) -> Result<FileFormat> {
    let signature = Signature::read(file)?;
    signature.format().ok_or_else(|| signature.mismatch("a .npy, .npz or safetensors file"))
}
