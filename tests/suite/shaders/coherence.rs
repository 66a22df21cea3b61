//! naga marks no storage buffer as coherent. On a GPU, a thread may then read a stale value where another has written in the
//! same dispatch, whatever barrier lies between them. A software driver never shows that, so the templates are read instead.

use std::fs;
use std::path::{Path, PathBuf};

/// Each buffer that a template both writes and reads without atomics, and why no thread reads what another has written.
const READ_AND_WRITTEN: &[(&str, &str, &str)] = &[
    ("attention/sums", "partials", "the kernel that merges them writes none"),
    ("linalg/balance", "state", "a lane keeps its rows"),
    ("linalg/block_offsets", "halvings", "a lane keeps its rows"),
    ("linalg/eigenvectors", "vectors", "a thread keeps its column"),
    ("linalg/eliminate", "order", "only a matrix's first lane touches it"),
    ("linalg/merge", "state", "no stage reads a row that it writes"),
    ("linalg/merge", "children", "no stage writes it"),
    ("linalg/merge", "mixes", "one stage writes it, and the next reads it"),
    ("linalg/panel", "work", "a thread keeps its rows"),
    ("linalg/qr_panel", "work", "a thread keeps a row of two columns, and a lane its entries of the others"),
    ("linalg/reduction_step", "work", "it writes the line that is cleared, and reads later ones"),
    ("linalg/reduction_step", "near", "it reads the earlier terms and `x`, and writes a new term and the other `x`"),
    ("linalg/reduction_step", "far", "the same"),
    ("linalg/reflect", "work", "a thread keeps its column"),
    ("linalg/schur", "work", "an entry belongs to the lane `row + col`"),
    ("linalg/substitute", "work", "a thread keeps its column, and none writes the triangle"),
    ("linalg/tall_panel", "work", "a thread keeps its row, and none writes the pivot's"),
    ("linalg/tall_panel", "swaps", "a launch reads those of earlier launches"),
    ("linalg/tall_panel", "candidates", "a launch reads one half and writes the other"),
    ("linalg/update", "work", "a thread keeps its entry, and none writes the factors"),
    ("parts/buffer", "$Name", "ports read an element that they write only in the thread that writes it"),
    ("parts/buffer", "$Name_rest", "the same"),
    ("reduce/totals", "partials", "a pass either writes it or binds it for reading"),
    ("scan/carries", "partials", "a pass either writes it or binds it for reading"),
    ("scan/groups", "partials", "a thread keeps its group, and writes to a level that the next launch reads"),
    ("scatter", "partials", "a launch reads the totals of narrower spans, from earlier launches"),
    ("sort/scan", "counts", "a thread keeps its segments"),
];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The storage buffers that `code` declares as writable, other than those of atomics.
fn written(code: &str) -> impl Iterator<Item = &str> {
    let declarations = code.split("read_write>").skip(1).filter_map(|rest| rest.split_once(';')?.0.split_once(':'));
    declarations.filter(|(_, kind)| !kind.contains("atomic")).map(|(name, _)| name.trim())
}

/// Whether `code` does anything to an element of `buffer` other than assign to it.
fn reads(code: &str, buffer: &str) -> bool {
    code.match_indices(&format!("{buffer}[")).any(|(at, _)| {
        let (before, rest) = (&code[..at], &code[at + buffer.len()..]);
        let mut depth = 0;
        let end = rest.find(|letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            depth == 0
        });
        let is_whole_name = !before.ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        is_whole_name && !rest[end.unwrap()..].starts_with("] = ")
    })
}

/// What is wrong with the template `name`. Those that are joined to it may use its buffers, and are among its `neighbours`.
fn faults(name: &str, code: &str, neighbours: &[&str]) -> Vec<String> {
    let is_known = |buffer| READ_AND_WRITTEN.iter().any(|&(file, known, _)| (file, known) == (name, buffer));
    let borrows = |other: &str, buffer| !other.contains(&format!("> {buffer}:")) && reads(other, buffer);
    let is_read = |buffer| reads(code, buffer) || neighbours.iter().any(|other| borrows(other, buffer));
    let unknown = written(code).filter(|&buffer| is_read(buffer) && !is_known(buffer));
    let faults = unknown.map(|buffer| format!("{name} reads and writes `{buffer}`: say which thread owns an element"));
    faults.chain(code.contains("storageBarrier").then(|| format!("{name} relies on a storage barrier"))).collect()
}

#[test]
fn no_template_passes_data_between_threads_through_storage() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders/kernels");
    let without_comments = |text: String| text.lines().filter_map(|line| line.split("//").next()).collect::<String>();
    let with_code = |path| (without_comments(fs::read_to_string(&path).unwrap()), path);
    let (templates, mut found) = (Vec::from_iter(files_under(&root).into_iter().map(with_code)), Vec::new());
    assert!(templates.iter().any(|(code, _)| written(code).next().is_some()));
    for (code, path) in &templates {
        let name = path.strip_prefix(&root).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
        let neighbours = templates.iter().filter(|(_, other)| other.parent() == path.parent());
        found.extend(faults(&name, code, &Vec::from_iter(neighbours.map(|(code, _)| code.as_str()))));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_template_that_does_is_found() {
    let declared = "var<storage, read_write> sums: array<f32>;";
    let count = |code: &str, neighbour| faults("new", &format!("{declared} {code}"), &[neighbour]).len();
    assert_eq!(count("sums[order[a]] = own_sums[b];", ""), 0);
    assert_eq!(count("sums[a] = 1.0; workgroupBarrier(); let x = sums[b];", ""), 1);
    assert_eq!(count("sums[a] += 1.0;", ""), 1);
    assert_eq!(count("sums[a] = 1.0;", "let x = sums[b];"), 1);
    assert_eq!(count("storageBarrier();", ""), 1);
}
