//! The lines of a text file, however an editor saved it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub fn read(path: &Path) -> Result<Vec<String>> {
    fs::read(path).map_err(Into::into).and_then(|bytes| split(&bytes)).with_context(|| path.display().to_string())
}

/// The lines that hold any text, without the white space around it.
fn split(bytes: &[u8]) -> Result<Vec<String>> {
    // This drops a byte order mark, and follows one that says UTF-16.
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed && !text.contains('\0'), "this is not {} text; save it as UTF-8", encoding.name());
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.map(String::from).collect();
    ensure!(!lines.is_empty(), "there is no line of text");
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use super::split;

    const CLEAN: [&str; 2] = ["one café", "two"];

    #[test]
    fn line_ends_a_bom_and_empty_lines_make_no_difference() {
        let files = [
            "one café\ntwo\n",
            "one café\ntwo",
            "one café\r\ntwo\r\n",
            "one café\rtwo\r",
            "\u{feff}one café\ntwo\n",
            "\u{feff}\r\n\r\n one café\t\r\n \r\n\ntwo\n\n",
        ];
        for file in files {
            assert_eq!(split(file.as_bytes()).unwrap(), CLEAN, "{file:?}");
        }
    }

    #[test]
    fn utf_16_needs_its_bom() {
        let bytes: Vec<_> = "\u{feff}one café\r\ntwo".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(split(&bytes).unwrap(), CLEAN);
        assert!(split(b"t\0w\0o\0").unwrap_err().to_string().contains("save it as UTF-8"));
    }

    #[test]
    fn another_encoding_and_a_file_without_text_are_errors() {
        assert!(split(b"caf\xe9").unwrap_err().to_string().contains("save it as UTF-8"));
        assert!(split("\u{feff} \r\n\n".as_bytes()).unwrap_err().to_string().contains("no line"));
    }
}
