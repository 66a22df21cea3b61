//! Derives from the sources what would otherwise be lists that are kept by hand.

mod forwarding;
mod methods;
mod shaders;
mod sources;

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
    for path in sources::files(Path::new("src"), "rs")? {
        methods.extend(methods::declared_in(&fs::read_to_string(path)?));
    }
    fs::write(out.join("prelude.rs"), forwarding::on_results(&methods))?;
    fs::write(out.join("aliases.rs"), forwarding::aliases(&methods))
}
