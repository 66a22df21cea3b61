//! Splits WGSL into words and symbols.

const PAIRS: [&str; 9] = ["&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "->"];

/// A word, a number, or one or two characters of punctuation.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// How many braces are open around it.
    pub depth: usize,
}

impl Token<'_> {
    /// Whether it is a name, keyword or number.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_in_word)
    }

    pub fn span(&self) -> naga::Span {
        (self.start..self.start + self.text.len()).into()
    }
}

/// The tokens of `source`, without its comments.
pub fn split(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut depth) = (Vec::new(), source, 0_usize);
    while let Some(first) = rest.chars().next() {
        let end_of = |belongs: &dyn Fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let (len, counts) = match first {
            _ if is_blank(first) => (end_of(&is_blank), false),
            '/' if rest.starts_with("//") => (end_of(&|c| !is_line_break(c)), false),
            '/' if rest.starts_with("/*") => (block_comment_len(rest), false),
            '0'..='9' => (end_of(&|c| is_in_word(c) || c == '.'), true),
            _ if is_in_word(first) => (end_of(&is_in_word), true),
            _ => (1 + usize::from(PAIRS.iter().any(|pair| rest.starts_with(pair))), true),
        };
        depth = depth.saturating_sub(usize::from(first == '}'));
        tokens.extend(counts.then(|| Token { text: &rest[..len], start: source.len() - rest.len(), depth }));
        depth += usize::from(first == '{');
        rest = &rest[len..];
    }
    tokens
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    is_line_break(c) || matches!(c, ' ' | '\t' | '\u{200e}' | '\u{200f}')
}

/// In valid WGSL, whatever is neither ASCII nor blank is part of a name.
fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}

/// Block comments nest.
fn block_comment_len(text: &str) -> usize {
    let (mut open, mut at) = (1, 2);
    while open > 0 && at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (open, at) = (open + 1, at + 2),
            [b'*', b'/', ..] => (open, at) = (open - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}
