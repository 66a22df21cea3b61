//! Gathers the WGSL library and copies the kernels' templates, so that a new shader file needs no registration and comments
//! stay out of binaries.

use std::path::Path;
use std::{fs, io};

use crate::sources::files;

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
    fs::write(out.join("modules.rs"), modules(&lists)?)?;
    fs::write(out.join("library.rs"), format!("&{library:?}"))
}

/// A static for each file under `shaders/modules/`, so that a program links only those that its ops name.
fn modules(lists: &str) -> io::Result<String> {
    let (folder, mut statics, mut names) = (Path::new("shaders/modules"), String::new(), Vec::new());
    let identifier = |path: &str| path.trim().replace(['/', '\\'], "_");
    for (number, path) in files(folder, "wgsl")?.iter().enumerate() {
        let name =
            identifier(&path.strip_prefix(folder).map_err(io::Error::other)?.with_extension("").to_string_lossy());
        let (mut imports, mut text) = (String::new(), lists.to_owned());
        for line in fs::read_to_string(path)?.split_inclusive('\n') {
            match line.strip_prefix("#import ") {
                Some(other) => imports += &format!("&{}, ", identifier(other)),
                None => text += line,
            }
        }
        let text = without_comments(&text);
        statics += &format!(
            "pub static {name}: Module = Module {{ number: {number}, text: {text:?}, imports: &[{imports}] }};\n"
        );
        names.push(format!("&{name}"));
    }
    let (count, names) = (names.len(), names.join(", "));
    let for_tests = "#[cfg(any(test, feature = \"unstable-testing\"))]";
    Ok(format!("{statics}pub const COUNT: usize = {count};\n{for_tests}\npub const ALL: &[&Module] = &[{names}];\n"))
}

fn without_comments(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}
