//! Prints the type stub of the native module at the path given, from the signatures of its Rust.

use anyhow::{Context, Result};
use pyo3_introspection::{introspect_cdylib, module_stub_files};

/// PyO3 records nothing of an exception.
const EXCEPTION: &str = "LinAlgError";

fn main() -> Result<()> {
    let library = std::env::args_os().nth(1).context("usage: stub PATH_OF_THE_BUILT_MODULE")?;
    let mut module = introspect_cdylib(library, "_native")?;
    module.incomplete = false;
    module_stub_files(&module).values().for_each(|text| println!("{}", corrected(text)));
    println!("class {EXCEPTION}(ValueError): ...");

    let names = module.classes.iter().map(|class| &class.name);
    let names = names.chain(module.functions.iter().map(|function| &function.name));
    let names = names.chain(module.attributes.iter().map(|attribute| &attribute.name));
    println!("__all__ = {:?}", names.map(String::as_str).chain([EXCEPTION]).collect::<Vec<_>>());
    Ok(())
}

fn corrected(stub: &str) -> String {
    let corrections = [
        // PyO3 takes no annotation on a getter.
        ("-> tuple:", "-> tuple[int, ...]:"),
        ("-> dict:", "-> dict[str, Any]:"),
        // A method of this name hides the type.
        ("| slice", "| builtins.slice"),
        // Python 3.10 lacks it.
        (
            "from types import CapsuleType, ",
            "import builtins\nfrom typing_extensions import CapsuleType\nfrom types import ",
        ),
    ];
    corrections.iter().fold(stub.to_owned(), |stub, (from, to)| stub.replace(from, to))
}
