//! The Python literal that a header is written in. Parsers on crates.io lack Python 2's spellings and line breaks.

/// Python's own limit.
const MAX_DEPTH: usize = 200;

#[derive(Debug, PartialEq)]
pub(super) enum Literal {
    Bool(bool),
    Int(i128),
    Text(String),
    Tuple(Vec<Literal>),
    List(Vec<Literal>),
    Dict(Vec<(Literal, Literal)>),
    /// Such as `None` or a float.
    Other,
}

impl Literal {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser { rest: text };
        let literal = parser.literal(0)?;
        parser.skip_blanks();
        parser.rest.is_empty().then_some(literal)
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn literal(&mut self, depth: usize) -> Option<Literal> {
        let inner = |parser: &mut Self| (depth < MAX_DEPTH).then(|| parser.literal(depth + 1))?;
        if self.token("{") {
            let pair = |parser: &mut Self| Some((inner(parser)?, parser.token(":").then(|| inner(parser))??));
            Some(Literal::Dict(self.items("}", pair)?.0))
        } else if self.token("[") {
            Some(Literal::List(self.items("]", inner)?.0))
        } else if self.token("(") {
            match self.items(")", inner)? {
                (mut items, false) if items.len() == 1 => items.pop(),
                (items, _) => Some(Literal::Tuple(items)),
            }
        } else if self.is_at_string() {
            let mut text = String::new();
            while self.is_at_string() {
                self.string(&mut text)?;
            }
            Some(Literal::Text(text))
        } else {
            self.word()
        }
    }

    /// The items up to `end`, and whether a comma followed the last.
    fn items<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<(Vec<T>, bool)> {
        let mut items = Vec::new();
        while !self.token(end) {
            items.push(item(self)?);
            if !self.token(",") {
                return self.token(end).then_some((items, false));
            }
        }
        Some((items, true))
    }

    fn is_at_string(&mut self) -> bool {
        self.skip_blanks();
        self.rest.trim_start_matches(['b', 'B', 'r', 'R', 'u', 'U']).starts_with(['\'', '"'])
    }

    fn string(&mut self, text: &mut String) -> Option<()> {
        let is_raw = self.take_while(char::is_alphabetic).contains(['r', 'R']);
        let quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| self.take(quote))?;
        while !self.take(quote) {
            match self.letter()? {
                '\\' if is_raw => text.extend(['\\', self.letter()?]),
                '\\' if self.take("\n") => {}
                '\\' => text.push(self.escaped()?),
                letter => text.push(letter),
            }
        }
        Some(())
    }

    /// No key or dtype holds a control character, so `\n` and its like only have to be passed over.
    fn escaped(&mut self) -> Option<char> {
        let hex_digits = [("x", 2), ("u", 4), ("U", 8)].into_iter().find(|(letter, _)| self.take(letter));
        let octal_digits = self.rest.chars().take(3).take_while(|digit| digit.is_digit(8)).count();
        let (digits, radix) = match hex_digits {
            Some((_, digits)) => (digits, 16),
            None if octal_digits > 0 => (octal_digits, 8),
            None => return self.letter().and(Some(char::REPLACEMENT_CHARACTER)),
        };
        let (code, rest) = self.rest.split_at_checked(digits)?;
        self.rest = rest;
        Some(char::from_u32(u32::from_str_radix(code, radix).ok()?).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn word(&mut self) -> Option<Literal> {
        let is_negative = !self.token("+") && self.token("-");
        self.skip_blanks();
        let word = self.take_while(|letter| letter.is_alphanumeric() || "_.".contains(letter));
        // Python 2 marked its long integers so.
        self.token("L");
        let number = word.trim_end_matches('L').replace('_', "").to_lowercase();
        let prefixed = |(prefix, radix)| Some((number.strip_prefix(prefix)?, radix));
        let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)].into_iter().find_map(prefixed)?;
        Some(match (word, i128::from_str_radix(digits, radix)) {
            ("", _) => return None,
            ("True" | "False", _) => Literal::Bool(word == "True"),
            (_, Ok(int)) => Literal::Int(if is_negative { -int } else { int }),
            _ => Literal::Other,
        })
    }

    fn token(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.take(token)
    }

    fn skip_blanks(&mut self) {
        loop {
            self.take_while(|letter| letter.is_ascii_whitespace());
            if self.take("#") {
                self.take_while(|letter| !"\r\n".contains(letter));
            } else if !self.take("\\\n") && !self.take("\\\r") {
                return;
            }
        }
    }

    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()));
        taken
    }

    fn letter(&mut self) -> Option<char> {
        let mut letters = self.rest.chars();
        let letter = letters.next();
        self.rest = letters.as_str();
        letter
    }
}
