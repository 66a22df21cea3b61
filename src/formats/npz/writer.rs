//! Writes an archive, one array at a time.

use std::collections::HashMap;
use std::io::{Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Compression, SUFFIX, zip_error};
use crate::Tensor;
use crate::error::{Result, ensure};
use crate::formats::causes::{about_tensor, io_error};
use crate::formats::named_tensors::check_unique;
use crate::formats::npy;

/// An archive that is being written.
pub struct Packer<W: Write + Seek> {
    archive: ZipWriter<W>,
    options: SimpleFileOptions,
    headers: HashMap<String, Vec<u8>>,
}

impl<W: Write + Seek> Packer<W> {
    pub fn new(sink: W, tensors: &[(String, Tensor)], compression: Compression) -> Result<Self> {
        check_unique(tensors.iter().map(|(name, _)| name.as_str()))?;
        let mut headers = HashMap::new();
        for (name, tensor) in tensors {
            let fits = name.len() + SUFFIX.len() <= u16::MAX.into();
            ensure!(fits, Value, "a name of {} bytes is too long for a zip archive", name.len());
            headers.insert(name.clone(), about_tensor(name, || npy::header_of(tensor))?);
        }
        let method = match compression {
            Compression::None => CompressionMethod::Stored,
            Compression::Deflate => CompressionMethod::Deflated,
        };
        // NumPy too gives every member 64-bit sizes.
        let options = SimpleFileOptions::default().compression_method(method).large_file(true);
        Ok(Self { archive: ZipWriter::new(sink), options, headers })
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.archive.start_file(format!("{name}{SUFFIX}"), self.options).map_err(zip_error)?;
        [&self.headers[name], bytes].iter().try_for_each(|part| self.archive.write_all(part)).map_err(io_error)
    }

    pub fn finish(self) -> Result<W> {
        self.archive.finish().map_err(zip_error)
    }
}
