//! Sets the elements' words in brackets and lines.

/// How many entries a summarised axis shows at each end.
pub const EDGE: usize = 3;
const LINE_WIDTH: usize = 75;
const GAP: &str = "...";

/// What is shown of one axis.
pub struct Axis {
    shown: usize,
    /// Whether entries between its ends are left out.
    pub has_gap: bool,
}

impl Axis {
    pub fn new(size: usize, summarise: bool) -> Self {
        let has_gap = summarise && size > 2 * EDGE;
        Self { shown: if has_gap { 2 * EDGE } else { size }, has_gap }
    }
}

/// The words, padded on the left to one width.
pub fn right_aligned(words: Vec<String>) -> Vec<String> {
    let width = words.iter().map(String::len).max().unwrap_or(0);
    words.into_iter().map(|word| format!("{word:>width$}")).collect()
}

/// The text of a tensor that is not empty, from a word for each shown element in row-major order.
pub fn nested(words: &[String], axes: &[Axis]) -> String {
    block(words, axes, 1)
}

/// The part whose opening bracket is the `depth`th.
fn block(words: &[String], axes: &[Axis], depth: usize) -> String {
    let Some((axis, inner)) = axes.split_first() else { return words.concat() };
    let mut entries: Vec<_> =
        words.chunks(words.len() / axis.shown).map(|part| block(part, inner, depth + 1)).collect();
    if axis.has_gap {
        entries.insert(EDGE, GAP.into());
    }
    let line_break = "\n".repeat(inner.len().max(1)) + &" ".repeat(depth);
    // A row leaves room for every bracket that may open before it or close after it.
    let lines = if inner.is_empty() { wrapped(&entries, LINE_WIDTH.saturating_sub(2 * depth)) } else { entries };
    format!("[{}]", lines.join(&line_break))
}

/// Lines of at most `width` characters, or of one word.
fn wrapped(words: &[String], width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= width => line.extend([" ", word]),
            full => {
                if let Some(line) = full {
                    line.truncate(line.trim_end().len());
                }
                lines.push(word.clone());
            }
        }
    }
    lines
}
