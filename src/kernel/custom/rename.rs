//! Gives a user's declarations names that nothing else in a kernel has.

use std::collections::HashSet;

use super::tokens::Token;

/// `source` with `prefix` before each name that it declares at module scope.
///
/// A local of the same name is renamed with it, which keeps every scope as it was.
pub fn with_prefix(source: &str, tokens: &[Token], prefix: &str) -> String {
    let declares = |token: &Token| token.depth == 0 && matches!(token.text, "fn" | "const" | "struct" | "alias");
    let declared: HashSet<_> = tokens.windows(2).filter(|pair| declares(&pair[0])).map(|pair| pair[1].text).collect();
    let (mut renamed, mut copied, mut in_struct) = (String::new(), 0, false);
    for (at, pair) in tokens.windows(2).enumerate() {
        let (before, token, after) = (pair[0], pair[1], tokens.get(at + 2));
        if declares(&before) {
            in_struct = before.text == "struct";
        }
        // Members, swizzles and attributes have names of their own.
        let is_member = before.text == "." || (in_struct && after.is_some_and(|after| after.text == ":"));
        if declared.contains(token.text) && !is_member && before.text != "@" {
            renamed.extend([&source[copied..token.start], prefix]);
            copied = token.start;
        }
    }
    renamed + &source[copied..]
}

#[cfg(test)]
mod tests {
    fn renamed(source: &str) -> String {
        super::with_prefix(source, &super::super::tokens::split(source), "P")
    }

    #[test]
    fn members_swizzles_attributes_and_comments_stay() {
        assert_eq!(
            renamed("const x = 1; const size = 4; struct S { @size(size) x: u32 } /* x /* x */ x */ // x"),
            "const Px = 1; const Psize = 4; struct PS { @size(Psize) x: u32 } /* x /* x */ x */ // x"
        );
        assert_eq!(
            renamed("fn f(f: S) { let é = f.f * 1.f; } alias é = S;"),
            "fn Pf(Pf: S) { let Pé = Pf.f * 1.f; } alias Pé = S;"
        );
    }
}
