//! Prints the type stub of the native module at the path given, from the signatures of its Rust.

use anyhow::{Context, Result};
use pyo3_introspection::{introspect_cdylib, module_stub_files};

fn main() -> Result<()> {
    let library = std::env::args_os().nth(1).context("usage: stub PATH_OF_THE_BUILT_MODULE")?;
    let mut module = introspect_cdylib(library, "_native")?;
    module.incomplete = false;
    module_stub_files(&module).values().for_each(|text| println!("{}", corrected(text)));
    Ok(())
}

fn corrected(stub: &str) -> String {
    let corrections = [
        // PyO3 takes no annotation on a getter.
        ("-> tuple:", "-> tuple[int, ...]:"),
        ("-> dict:", "-> dict[str, Any]:"),
        ("*_arguments, **_keywords", "*_arguments: Any, **_keywords: Any"),
        ("*_arguments)", "*_arguments: Any)"),
        // The package gives it these.
        ("class Array:", "class Array(Methods):"),
        // Python 3.10 lacks it.
        (
            "from types import CapsuleType",
            "from typing_extensions import CapsuleType\nfrom wgtensor._methods import Methods",
        ),
    ];
    corrections.iter().fold(stub.to_owned(), |stub, (from, to)| stub.replace(from, to))
}
