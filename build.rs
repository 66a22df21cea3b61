//! Gathers the WGSL library and copies the kernels' templates, so that a new shader file needs no registration and comments stay out of binaries.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rustc-check-cfg=cfg(vulkan, opengl)");
    let os = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    let has_vulkan = ["windows", "linux", "android", "freebsd"].contains(&&*os);
    if has_vulkan {
        println!("cargo::rustc-cfg=vulkan");
    }
    if has_vulkan || os == "netbsd" {
        println!("cargo::rustc-cfg=opengl");
    }
    let mut paths = Vec::new();
    for folder in ["shaders/types", "shaders/math", "shaders/ops"] {
        find_shaders(Path::new(folder), &mut paths)?;
    }
    paths.sort();
    let (lists, mut files) = (fs::read_to_string("shaders/lists.wgsl")?, Vec::new());
    for path in paths {
        files.push(without_comments(&(lists.clone() + &fs::read_to_string(path)?)));
    }
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo did not set OUT_DIR"))?;
    let mut kernels = Vec::new();
    find_shaders(Path::new("shaders/kernels"), &mut kernels)?;
    for path in kernels {
        let copy = Path::new(&out).join(path.strip_prefix("shaders").map_err(io::Error::other)?);
        copy.parent().map(fs::create_dir_all).transpose()?;
        fs::write(copy, without_comments(&fs::read_to_string(path)?))?;
    }
    fs::write(Path::new(&out).join("library.rs"), format!("&{files:?}"))
}

fn without_comments(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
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
