//! Derives from the sources what would otherwise be lists that are kept by hand.

mod forwarding;
mod methods;
mod shaders;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders\ncargo::rerun-if-changed=src");
    println!("cargo::rustc-check-cfg=cfg(vulkan, opengl)");
    let os = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    let has_vulkan = ["windows", "linux", "android", "freebsd"].contains(&&*os);
    if has_vulkan {
        println!("cargo::rustc-cfg=vulkan");
    }
    if has_vulkan || os == "netbsd" {
        println!("cargo::rustc-cfg=opengl");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo did not set OUT_DIR"))?);
    shaders::gather(&out)?;

    let mut methods = Vec::new();
    for path in files(Path::new("src"), "rs")? {
        methods.extend(methods::declared_in(&fs::read_to_string(path)?));
    }
    fs::write(out.join("prelude.rs"), forwarding::on_results(&methods))?;
    fs::write(out.join("binding.rs"), forwarding::by_name(&methods) + &forwarding::aliases(&methods))
}

/// All beneath `folder` that have this extension, in order.
fn files(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path, extension)?);
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}
