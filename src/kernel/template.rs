//! The template language of the files under `shaders/`.
//!
//! | Text | Meaning |
//! |---|---|
//! | `$T` | the variable `T`. A name ends at `_`, so with `T` = `I8`, `$T_add(a: $T)` becomes `I8_add(a: I8)` |
//! | `$($Rows * $Cols - 1)` | the value of an expression |
//! | `#for T in I8, I16` | repeats the lines up to `#end` for each value |
//! | `#for C, F in C64 F32, C128 F64` | the same, with several variables |
//! | `#for I in 0..$Lanes / 2` | the same, for each number |
//! | `#if $Flag && $T != I8` | keeps the lines up to `#else` or `#end` |
//! | `#let INTS = I8, I16` | defines a variable up to the end of the block or file |
//!
//! An expression has whole numbers, words, `!` and the operators in [`OPERATORS`], with spaces around them. An unknown
//! name or directive, a condition that is neither true nor false, and a block without its `#end` are errors.

use crate::error::{Result, ensure, error};
use crate::text::Joined;

/// From those that bind least to those that bind most.
const OPERATORS: [&[&str]; 5] = [&["||"], &["&&"], &["==", "!=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

/// Each variable and its text, the innermost last.
type Scope = Vec<(String, String)>;

/// Appends the expansion of `template` to `out`.
pub fn expand(template: &str, variables: &[(&str, &dyn ToString)], out: &mut String) -> Result<()> {
    let lines: Vec<&str> = template.lines().collect();
    let mut scope = variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    expand_block(&lines, &mut scope, out)
}

fn expand_block<'a>(mut lines: &'a [&'a str], scope: &mut Scope, out: &mut String) -> Result<()> {
    let outer_variables = scope.len();
    while let [line, rest @ ..] = lines {
        lines = rest;
        let malformed = || error!(Shader, "a template cannot have the line `{line}`");
        match line.trim().split_once(' ') {
            Some(("#let", definition)) => {
                let (name, value) = definition.split_once(" = ").ok_or_else(malformed)?;
                scope.push((name.to_owned(), substituted(value, scope)?));
            }
            Some(("#if", condition)) => {
                let [body, otherwise] = take_block(line, &mut lines)?;
                let holds = parsed(&evaluate(&substituted(condition, scope)?)?)?;
                expand_block(if holds { body } else { otherwise }, scope, out)?;
            }
            Some(("#for", header)) => {
                let [body, []] = take_block(line, &mut lines)? else { return Err(malformed()) };
                let (names, rows) = header.split_once(" in ").ok_or_else(malformed)?;
                for row in loop_rows(&substituted(rows, scope)?)? {
                    let (before, names, values) = (scope.len(), names.split(", "), row.split_whitespace());
                    ensure!(names.clone().count() == values.clone().count(), Shader, "`{row}` does not fit `{line}`");
                    scope.extend(names.zip(values).map(|(name, value)| (name.to_owned(), value.to_owned())));
                    expand_block(body, scope, out)?;
                    scope.truncate(before);
                }
            }
            _ if line.trim_start().starts_with('#') => return Err(malformed()),
            _ => {
                substitute(line, scope, out)?;
                out.push('\n');
            }
        }
    }
    scope.truncate(outer_variables);
    Ok(())
}

/// Removes the lines up to the `#end` of `opening` from `lines`. Returns those before and after its `#else`.
fn take_block<'a>(opening: &str, lines: &mut &'a [&'a str]) -> Result<[&'a [&'a str]; 2]> {
    let (mut depth, mut else_at, all) = (0, None, *lines);
    for (at, line) in all.iter().enumerate() {
        match line.split_whitespace().next() {
            Some("#if" | "#for") => depth += 1,
            Some("#else") if depth == 0 && else_at.is_none() => else_at = Some(at),
            Some("#end") if depth == 0 => {
                *lines = &all[at + 1..];
                return Ok(else_at.map_or([&all[..at], &[]], |middle| [&all[..middle], &all[middle + 1..at]]));
            }
            Some("#end") => depth -= 1,
            _ => {}
        }
    }
    Err(error!(Shader, "a template's `{opening}` has no `#end`"))
}

fn loop_rows(rows: &str) -> Result<Vec<String>> {
    let Some((start, end)) = rows.split_once("..") else {
        return Ok(rows.split_terminator(',').map(str::to_owned).collect());
    };
    let numbers = parsed::<u32>(&evaluate(start)?)?..parsed(&evaluate(end)?)?;
    Ok(numbers.map(|number| number.to_string()).collect())
}

fn evaluate(expression: &str) -> Result<String> {
    evaluate_words(&expression.split_whitespace().collect::<Vec<_>>())
}

fn evaluate_words(words: &[&str]) -> Result<String> {
    let Some(at) = OPERATORS.iter().find_map(|level| words.iter().rposition(|word| level.contains(word))) else {
        let [word] = words else { return Err(error!(Shader, "a template's `{}` is no expression", words.joined(" "))) };
        return Ok(match word.strip_prefix('!') {
            Some(flag) => (!parsed::<bool>(flag)?).to_string(),
            None => (*word).to_owned(),
        });
    };
    let (left, right) = (evaluate_words(&words[..at])?, evaluate_words(&words[at + 1..])?);
    let number = |operation: fn(u32, u32) -> Option<u32>| {
        let value = operation(parsed(&left)?, parsed(&right)?).map(|value| value.to_string());
        value.ok_or_else(|| error!(Shader, "a template's `{}` has no value", words.joined(" ")))
    };
    let truth = match words[at] {
        "||" => parsed::<bool>(&left)? | parsed::<bool>(&right)?,
        "&&" => parsed::<bool>(&left)? & parsed::<bool>(&right)?,
        "==" => left == right,
        "!=" => left != right,
        "<" => parsed::<u32>(&left)? < parsed(&right)?,
        ">" => parsed::<u32>(&left)? > parsed(&right)?,
        "+" => return number(u32::checked_add),
        "-" => return number(u32::checked_sub),
        "*" => return number(u32::checked_mul),
        "/" => return number(u32::checked_div),
        _ => return number(u32::checked_rem),
    };
    Ok(truth.to_string())
}

fn parsed<T: std::str::FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| error!(Shader, "a template has `{word}` where a {} belongs", std::any::type_name::<T>()))
}

fn substituted(text: &str, scope: &Scope) -> Result<String> {
    let mut out = String::new();
    substitute(text, scope, &mut out)?;
    Ok(out)
}

fn substitute(line: &str, scope: &Scope, out: &mut String) -> Result<()> {
    let mut text = line;
    while let Some((before, hole)) = text.split_once('$') {
        out.push_str(before);
        if let Some((expression, rest)) = hole.strip_prefix('(').and_then(|inside| inside.split_once(')')) {
            out.push_str(&evaluate(&substituted(expression, scope)?)?);
            text = rest;
        } else {
            let (name, rest) = hole.split_at(hole.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(hole.len()));
            let found = scope.iter().rev().find(|(known, _)| known == name);
            out.push_str(&found.ok_or_else(|| error!(Shader, "a template has no `${name}` for `{}`", line.trim()))?.1);
            text = rest;
        }
    }
    out.push_str(text);
    Ok(())
}

#[cfg(test)]
mod tests {
    fn expanded(template: &str) -> crate::Result<String> {
        let mut out = String::new();
        super::expand(template, &[("N", &2), ("Wide", &false)], &mut out).map(|()| out)
    }

    #[test]
    fn only_holes_are_filled() {
        let text = expanded("#for C, F in C64 F32\n$C_abs(z: $C) -> $F // C F\n#end").unwrap();
        assert_eq!(text, "C64_abs(z: C64) -> F32 // C F\n");
    }

    #[test]
    fn blocks_nest() {
        let template = "#for I in 0..$N\n#if $I == 0\nfirst\n#else\n#if !$Wide && $I > 0\nx_$I\n#end\n#end\n#end\nI";
        assert_eq!(expanded(template).unwrap(), "first\nx_1\nI\n");
    }

    #[test]
    fn a_list_can_be_named() {
        assert_eq!(expanded("#let INTS = I8, U8\n#for T in BOOL, $INTS\n$T\n#end").unwrap(), "BOOL\nI8\nU8\n");
    }

    #[test]
    fn expressions_bind_as_in_rust() {
        assert_eq!(expanded("x_$(9 - $N - 1 + 7 / $N * 10 % 7)u").unwrap(), "x_8u\n");
    }

    #[test]
    fn mistakes_are_errors_that_quote_them() {
        for (template, quoted) in [
            ("let x = $Missing;", "$Missing"),
            ("#if Wide\n#end", "Wide"),
            ("#if $N\n#end", "`2`"),
            ("#if $Wide\nx", "#end"),
            ("#end", "#end"),
            ("#iff $Wide", "#iff"),
            ("#for A, B in 1 2, 3\n#end", "3"),
            ("#for I in 0..N\n#end", "`N`"),
            ("$(1 - $N)", "1 - 2"),
            ("#for I in 0..1\n#end\n$I", "$I"),
        ] {
            assert!(expanded(template).unwrap_err().to_string().contains(quoted), "{template}");
        }
    }
}
