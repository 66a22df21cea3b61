//! The template language of the files under `shaders/`.
//!
//! | Line | Meaning |
//! |---|---|
//! | `#for T in I8, I16` | repeats the lines up to `#end` for each value |
//! | `#for C, F in C64 F32, C128 F64` | the same, with several variables |
//! | `#for I in 0..LANES` | the same, for each number |
//! | `#if FLAG`, `#if !FLAG`, `#if T == I8`, `#if T != I8` | keeps the lines up to `#else` or `#end`; `true` is true |
//! | `#let INTS = I8, I16` | defines a variable up to the end of the block or file |
//!
//! A variable replaces each `_`-separated part of an identifier that equals it: with `T` = `I8`, `T_add(a: T)`
//! becomes `I8_add(a: I8)`.

/// A template variable and its text.
pub type Variable = (String, String);

/// Appends the expansion of `template` to `out`, without comment lines.
pub fn expand(template: &str, variables: &[(&str, &dyn ToString)], out: &mut String) {
    let lines: Vec<&str> = template.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut scope = variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    expand_block(&lines, &mut scope, out);
}

fn expand_block<'a>(mut lines: &'a [&'a str], scope: &mut Vec<Variable>, out: &mut String) {
    let outer_variables = scope.len();
    while let [line, rest @ ..] = lines {
        lines = rest;
        match line.trim().split_once(' ') {
            Some(("#let", definition)) => {
                let (name, value) = definition.split_once(" = ").unwrap_or((definition, ""));
                scope.push((name.to_owned(), substituted(value, scope)));
            }
            Some(("#if", condition)) => {
                let block = take_block(&mut lines);
                let taken = if holds(&substituted(condition, scope)) { block.body } else { block.otherwise };
                expand_block(taken, scope, out);
            }
            Some(("#for", header)) => {
                let body = take_block(&mut lines).body;
                let (names, rows) = header.split_once(" in ").unwrap_or((header, ""));
                for row in loop_rows(&substituted(rows, scope)) {
                    let before = scope.len();
                    let bound = names.split(", ").zip(row.split_whitespace());
                    scope.extend(bound.map(|(name, value)| (name.to_owned(), value.to_owned())));
                    expand_block(body, scope, out);
                    scope.truncate(before);
                }
            }
            _ => {
                substitute(line, scope, out);
                out.push('\n');
            }
        }
    }
    scope.truncate(outer_variables);
}

struct Block<'a> {
    body: &'a [&'a str],
    otherwise: &'a [&'a str],
}

/// Removes the lines up to the matching `#end` from `lines`.
fn take_block<'a>(lines: &mut &'a [&'a str]) -> Block<'a> {
    let (mut depth, mut else_at, mut end) = (0, None, lines.len());
    for (at, line) in lines.iter().enumerate() {
        match line.split_whitespace().next() {
            Some("#if" | "#for") => depth += 1,
            Some("#else") if depth == 0 => else_at = Some(at),
            Some("#end") if depth == 0 => {
                end = at;
                break;
            }
            Some("#end") => depth -= 1,
            _ => {}
        }
    }
    let block = match else_at {
        Some(at) => Block { body: &lines[..at], otherwise: &lines[at + 1..end] },
        None => Block { body: &lines[..end], otherwise: &[] },
    };
    *lines = lines.get(end + 1..).unwrap_or_default();
    block
}

fn holds(condition: &str) -> bool {
    if let Some((left, right)) = condition.split_once(" == ") {
        left == right
    } else if let Some((left, right)) = condition.split_once(" != ") {
        left != right
    } else {
        condition == "true" || condition == "!false"
    }
}

fn loop_rows(rows: &str) -> Vec<String> {
    match rows.split_once("..").map(|(start, end)| (start.parse::<u32>(), end.parse::<u32>())) {
        Some((Ok(start), Ok(end))) => (start..end).map(|number| number.to_string()).collect(),
        _ => rows.split_terminator(',').map(str::to_owned).collect(),
    }
}

fn substituted(text: &str, scope: &[Variable]) -> String {
    let mut out = String::new();
    substitute(text, scope, &mut out);
    out
}

fn substitute(text: &str, scope: &[Variable], out: &mut String) {
    let is_separator = |c: char| !c.is_ascii_alphanumeric();
    for piece in text.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        out.push_str(scope.iter().rev().find(|(name, _)| name == word).map_or(word, |(_, value)| value));
        out.push_str(&piece[word.len()..]);
    }
}

#[cfg(test)]
mod tests {
    fn expanded(template: &str) -> String {
        let mut out = String::new();
        super::expand(template, &[("N", &2), ("WIDE", &false)], &mut out);
        out
    }

    #[test]
    fn variables_replace_whole_parts_of_identifiers() {
        assert_eq!(expanded("#for C, F in C64 F32\nC_abs(z: C) -> F // CF\n#end"), "C64_abs(z: C64) -> F32 // CF\n");
    }

    #[test]
    fn blocks_nest() {
        let template = "#for I in 0..N\n#if I == 0\nfirst\n#else\n#if !WIDE\nx_I\n#end\n#end\n#end\nI";
        assert_eq!(expanded(template), "first\nx_1\nI\n");
    }

    #[test]
    fn a_list_can_be_named() {
        assert_eq!(expanded("#let INTS = I8, U8\n#for T in BOOL, INTS\nT\n#end"), "BOOL\nI8\nU8\n");
    }
}
