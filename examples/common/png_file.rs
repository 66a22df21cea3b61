//! Where the examples that draw save their pictures.

use std::error::Error;
use std::fs;
use std::path::Path;

pub struct PngFile<'a>(&'a Path);

impl<'a> PngFile<'a> {
    /// A missing folder shows here, before any time is spent on the picture.
    pub fn new(path: &'a Path) -> Result<Self, String> {
        match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            Some(folder) => Err(format!("cannot write {}: there is no folder {}", path.display(), folder.display())),
            None => Ok(Self(path)),
        }
    }

    /// Each pixel is three bytes of red, green and blue, or four with its opacity.
    pub fn write(&self, pixels: &[u8], [height, width, channels]: [usize; 3]) -> Result<(), Box<dyn Error>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width.try_into()?, height.try_into()?);
        encoder.set_color(if channels == 4 { png::ColorType::Rgba } else { png::ColorType::Rgb });
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels)?;
        writer.finish()?;
        Ok(fs::write(self.0, file).map_err(|error| format!("cannot write {}: {error}", self.0.display()))?)
    }
}
