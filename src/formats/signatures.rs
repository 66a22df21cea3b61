//! Tells from its first bytes what a file is, so that an error can say what was given in place of a format.

use std::fmt::{self, Display};
use std::io::Read;

use super::causes::read_error;
use crate::error::{Error, Result, error};

pub(super) const NPY_MAGIC: &[u8] = b"\x93NUMPY";
/// The format's own limit.
pub(super) const MAX_SAFETENSORS_HEADER_BYTES: u64 = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileFormat {
    Npy,
    Npz,
    Safetensors,
}

impl Display for FileFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Npy => "a .npy file",
            Self::Npz => "an .npz file",
            Self::Safetensors => "a safetensors file",
        })
    }
}

/// How other files that are taken for arrays start, and what to say of them.
const OTHERS: [(&[&[u8]], &str); 6] = [
    (
        &[b"version https://git-lfs"],
        "it is a Git LFS pointer, which stands in for the data; fetch that with `git lfs pull`",
    ),
    (&[b"\x1f\x8b"], "it is compressed with gzip; unpack it first"),
    (
        &[b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"],
        "it is a pickle, as in a PyTorch checkpoint, and nothing is unpickled; convert it with the library that wrote it",
    ),
    (&[b"\x89HDF"], "it is an HDF5 file"),
    (&[b"GGUF"], "it is a GGUF file"),
    (&[b"\xc2\x93NUMPY", b"\xef\xbf\xbdNUMPY"], "it was one, but has been converted as if it were text"),
];

/// The first bytes of a file.
pub(super) struct Signature(Vec<u8>);

impl Signature {
    pub fn read(source: impl Read) -> Result<Self> {
        let mut start = Vec::new();
        source.take(512).read_to_end(&mut start).map_err(read_error)?;
        Ok(Self(start))
    }

    pub fn format(&self) -> Option<FileFormat> {
        // This comes first, since the length of a header can begin as any short magic number does.
        if let Some((len, text)) = self.0.split_first_chunk()
            && u64::from_le_bytes(*len) <= MAX_SAFETENSORS_HEADER_BYTES
            && text.trim_ascii_start().starts_with(b"{")
        {
            Some(FileFormat::Safetensors)
        } else if self.starts_with_any(&[b"PK\x03\x04", b"PK\x05\x06"]) {
            Some(FileFormat::Npz)
        } else {
            self.0.starts_with(NPY_MAGIC).then_some(FileFormat::Npy)
        }
    }

    /// The error for a file that is not the `expected` one.
    pub fn mismatch(&self, expected: impl Display) -> Error {
        let cause = match self.format() {
            Some(FileFormat::Npy) => "it is a .npy file; load it with `npy`",
            Some(FileFormat::Npz) => "it is a zip archive; load an .npz with `npz`",
            Some(FileFormat::Safetensors) => "it is a safetensors file; load it with `safetensors`",
            None => &self.description(),
        };
        error!(Format, "this is not {expected}: {cause}")
    }

    fn starts_with_any(&self, starts: &[&[u8]]) -> bool {
        starts.iter().any(|start| self.0.starts_with(start))
    }

    fn description(&self) -> String {
        if let Some((_, known)) = OTHERS.iter().find(|(starts, _)| self.starts_with_any(starts)) {
            return (*known).to_owned();
        }
        let text = String::from_utf8_lossy(&self.0);
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let is_text = !text.contains(|letter: char| letter.is_ascii_control() && !letter.is_whitespace());
        let lowercase = text.to_lowercase();
        match self.0.len() {
            0 => "it is empty".into(),
            _ if self.0.iter().all(|&byte| byte == 0) => {
                "it starts with nothing but zeros, as a download or a copy does that never finished".into()
            }
            _ if text.starts_with('{') && (text.contains("\"weight_map\"") || text.contains("\"total_size\"")) => {
                "it is the index of a model in shards; load each file that its \"weight_map\" names".into()
            }
            _ if lowercase.starts_with("<!doctype html") || lowercase.starts_with("<html") => {
                "it is a web page, which a download may have saved in place of the file".into()
            }
            _ if self.starts_with_any(&[b"\xff\xfe", b"\xfe\xff"]) => "it is text, in UTF-16".into(),
            len @ ..8 if !is_text || text.contains('\u{fffd}') => format!("it is truncated after {len} bytes"),
            _ if is_text => format!("it is text, which starts with {:?}", String::from_iter(text.chars().take(24))),
            _ => format!("it starts with \"{}\"", self.0[..8].escape_ascii()),
        }
    }
}
