//! Gathers the WGSL library, so that a new shader file needs no registration and comments stay out of binaries.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let mut paths = Vec::new();
    for folder in ["shaders/types", "shaders/math", "shaders/ops"] {
        find_shaders(Path::new(folder), &mut paths)?;
    }
    paths.sort();
    let (lists, mut files) = (fs::read_to_string("shaders/lists.wgsl")?, Vec::new());
    for path in paths {
        let text = lists.clone() + &fs::read_to_string(path)?;
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        files.push(code.collect::<Vec<_>>().join("\n"));
    }
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo did not set OUT_DIR"))?;
    fs::write(Path::new(&out).join("library.rs"), format!("&{files:?}"))
}

fn find_shaders(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_shaders(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "wgsl") {
            found.push(path);
        }
    }
    Ok(())
}
