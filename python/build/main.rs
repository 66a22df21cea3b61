//! Derives the class `ops` from the tensor crate's source.

#[expect(dead_code, reason = "aliases are for the tensor crate")]
#[path = "../../build/methods.rs"]
mod methods;
mod ops;
#[path = "../../build/sources.rs"]
mod sources;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // This lets plain cargo link the module on macOS, as `scripts/test` has it do. maturin needs no help.
    pyo3_build_config::add_extension_module_link_args();
    println!("cargo::rerun-if-changed=../src");
    let (mut methods, mut parsed) = (Vec::new(), Vec::new());
    for path in sources::files(Path::new("../src"), "rs")? {
        let source = fs::read_to_string(path)?;
        methods.extend(methods::declared_in(&source));
        let mode =
            |line: &str| Some(line.strip_prefix("impl ")?.split_once("FromStr for ")?.1.strip_suffix(" {")?.to_owned());
        parsed.extend(source.lines().filter_map(mode));
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo did not set OUT_DIR"))?);
    fs::write(out.join("ops.rs"), ops::class(&methods, &parsed))
}
