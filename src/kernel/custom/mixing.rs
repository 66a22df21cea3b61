//! WGSL wants parentheses in `a << 1 | b` and the like. naga does not mind, so without this check such an op would
//! fail only in a browser.

use super::UserWgsl;
use super::tokens::Token;
use crate::error::Result;

/// The binary operators so far in one expression.
#[derive(Clone, Copy, Default)]
struct SeenOperators<'a> {
    in_template: bool,
    last: Option<&'a str>,
    comparison: Option<&'a str>,
    logical: Option<&'a str>,
}

impl<'a> SeenOperators<'a> {
    /// Notes `operator`, and returns an earlier one that it cannot be mixed with.
    fn add(&mut self, operator: &'a str) -> Option<&'a str> {
        let is_bitwise = |operator: &str| matches!(operator, "&" | "|" | "^");
        let is_shift = |operator: &str| matches!(operator, "<<" | ">>");
        let binds_tightly = |operator: &str| is_shift(operator) || matches!(operator, "+" | "-" | "*" | "/" | "%");
        let neighbour = self.last.replace(operator).filter(|&last| match is_bitwise(last) || is_bitwise(operator) {
            true => last != operator,
            false => (is_shift(last) || is_shift(operator)) && binds_tightly(last) && binds_tightly(operator),
        });
        neighbour.or(match operator {
            "&&" | "||" => {
                self.comparison = None;
                self.logical.replace(operator).filter(|&other| other != operator)
            }
            "<" | ">" | "<=" | ">=" | "==" | "!=" => self.comparison.replace(operator),
            _ => None,
        })
    }
}

/// Refuses operators that are mixed without parentheses, in `tokens` that naga has accepted.
pub fn check(source: UserWgsl, tokens: &[Token]) -> Result<()> {
    let (mut outer, mut seen, mut follows_operand) = (Vec::new(), SeenOperators::default(), false);
    for pair in tokens.windows(2) {
        let (before, text) = (pair[0].text, pair[1].text);
        let mut ends_operand = false;
        match text {
            "(" | "[" => outer.push(std::mem::take(&mut seen)),
            "<" if takes_template(before) => {
                outer.push(std::mem::replace(
                    &mut seen,
                    SeenOperators { in_template: true, ..SeenOperators::default() },
                ));
            }
            ">" | ">>" | ">=" if seen.in_template => text.chars().for_each(|symbol| {
                seen = if symbol == '>' { outer.pop().unwrap_or_default() } else { SeenOperators::default() };
            }),
            ")" | "]" => (seen, ends_operand) = (outer.pop().unwrap_or_default(), true),
            "," => seen = SeenOperators { in_template: seen.in_template, ..SeenOperators::default() },
            ";" | "{" | "}" | ":" | "=" => seen = SeenOperators::default(),
            "return" | "if" | "while" | "switch" | "case" | "const_assert" | "." | "!" | "~" | "@" | "->" => {}
            _ if pair[1].is_word() => ends_operand = true,
            _ if follows_operand => {
                if let Some(other) = seen.add(text) {
                    let why = format!("WGSL needs parentheses to mix `{other}` with `{text}`");
                    return Err(source.refusal(pair[1].span(), &why));
                }
            }
            _ => {}
        }
        follows_operand = ends_operand;
    }
    Ok(())
}

fn takes_template(name: &str) -> bool {
    matches!(name, "array" | "atomic" | "bitcast" | "ptr" | "var" | "vec2" | "vec3" | "vec4")
        || matches!(name.as_bytes(), [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_accepted(statement: &str) -> bool {
        let text = &format!("{{ {statement} }}");
        check(UserWgsl { name: "f", text }, &super::super::tokens::split(text)).is_ok()
    }

    #[test]
    fn only_what_the_grammar_forbids_is_refused() {
        for valid in [
            "return -a & ~b & bitcast<u32>(c * 2.0);",
            "x <<= (a << 1) | b; y &= *p + 1; i++;",
            "if a + 1 < b << 2 && c >= 1e-3 && !d { return -1 << 2; }",
            "let v: array<vec2<u32>, 2>= f(a & b, c | d)[i + 1].x >> 2;",
            "for (var i = 0; i < n; i += 1) { let mat = a < b || c > d; }",
        ] {
            assert!(is_accepted(valid), "{valid}");
        }
        for mix in
            ["a << 1 | b", "a & b == c", "a & b ^ c", "a + b << 1", "a >> 1 >> 2", "a && b < c || d", "a < b == c"]
        {
            assert!(!is_accepted(&format!("return {mix};")), "{mix}");
        }
    }
}
