//! Does what `wasm-bindgen --target web --remove-name-section --out-name wasm --out-dir FOLDER FILE` does.
//!
//! The generator must be of the very version that the wasm file was built with. In one workspace it always is.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [file, folder] = &arguments[..] else { bail!("usage: wgtensor-bindgen FILE.wasm FOLDER") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(file).out_name("wasm").web(true)?.omit_default_module_path(false).typescript(true);
    bindgen.demangle(false).remove_name_section(true).generate(folder)
}
