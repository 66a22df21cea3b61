//! Gathers the WGSL library and copies the kernels' templates, so that a new shader file needs no registration and comments
//! stay out of binaries.

use std::path::Path;
use std::{fs, io};

use crate::files;

pub fn gather(out: &Path) -> io::Result<()> {
    let (lists, mut library) = (fs::read_to_string("shaders/lists.wgsl")?, Vec::new());
    for folder in ["shaders/math", "shaders/ops", "shaders/types"] {
        for path in files(Path::new(folder), "wgsl")? {
            library.push(without_comments(&(lists.clone() + &fs::read_to_string(path)?)));
        }
    }
    for path in files(Path::new("shaders/kernels"), "wgsl")? {
        let copy = out.join(path.strip_prefix("shaders").map_err(io::Error::other)?);
        copy.parent().map(fs::create_dir_all).transpose()?;
        fs::write(copy, without_comments(&fs::read_to_string(path)?))?;
    }
    fs::write(out.join("library.rs"), format!("&{library:?}"))
}

fn without_comments(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}
