//! Writes an archive, one array at a time.

use std::collections::HashMap;
use std::io::{Seek, Write};
use std::sync::{Arc, OnceLock};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::sink::QuietSink;
use super::{Compression, SUFFIX, zip_error};
use crate::Tensor;
use crate::error::{Error, Result, ensure};
use crate::formats::causes::{about_tensor, io_error};
use crate::formats::named_tensors::check_unique;
use crate::formats::npy;

/// An archive that is being written.
pub struct NpzPacker<W: Write + Seek> {
    archive: ZipWriter<QuietSink<W>>,
    failure: Arc<OnceLock<Error>>,
    options: SimpleFileOptions,
    headers: HashMap<String, Vec<u8>>,
}

impl<W: Write + Seek> NpzPacker<W> {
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
        let failure = Arc::default();
        Ok(Self { archive: ZipWriter::new(QuietSink::new(sink, Arc::clone(&failure))), failure, options, headers })
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.archive.start_file(format!("{name}{SUFFIX}"), self.options).map_err(zip_error)?;
        [&self.headers[name], bytes].iter().try_for_each(|part| self.archive.write_all(part)).map_err(io_error)?;
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    pub fn finish(self) -> Result<W> {
        let sink = self.archive.finish().map_err(zip_error)?;
        self.failure.get().cloned().map_or(Ok(sink.inner), Err)
    }
}
