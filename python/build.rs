//! Lets plain cargo link the module on macOS, as `scripts/test` has it do. maturin needs no help.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
