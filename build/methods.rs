//! Finds the public methods of `Tensor` in source that rustfmt has laid out. A parser of Rust would lengthen every user's
//! build, and could not see into `elementwise!`.

pub struct Method {
    pub name: String,
    /// Its `#[cfg]` attributes, with those of its `impl` block.
    pub conditions: String,
    /// The name in its first `#[doc(alias)]`, which is the Python package's.
    pub alias: Option<String>,
    pub takes_self: bool,
    /// Each with its bounds.
    pub generics: Vec<String>,
    /// The name and type of each but `self`.
    pub parameters: Vec<(String, String)>,
    pub output: String,
}

pub fn declared_in(source: &str) -> Vec<Method> {
    let (mut methods, mut attributes, mut block) = (Vec::new(), Vec::<&str>::new(), None);
    let mut lines = source.lines();
    while let Some(line) = lines.next() {
        let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
        let conditions = || attributes.iter().copied().filter(|line| line.starts_with("#[cfg(")).collect::<String>();
        match &block {
            _ if code.starts_with("///") => continue,
            _ if code.starts_with("#[") => {
                attributes.push(code);
                continue;
            }
            None if code == "impl Tensor {" => block = Some((indent, conditions())),
            Some((opened, _)) if code == "}" && indent == *opened => block = None,
            Some((opened, outer)) if code.starts_with("pub fn ") && !attributes.contains(&"#[doc(hidden)]") => {
                let mut signature = code["pub fn ".len()..].to_owned();
                while let Some(next) = (!signature.ends_with('{')).then(|| lines.next()).flatten() {
                    signature += next.trim();
                }
                let alias = attributes.iter().find_map(|line| line.strip_prefix("#[doc(alias = \"")?.split('"').next());
                // Only a macro indents its block.
                let method = parsed(&signature.replace("Self", "Tensor"), *opened > 0);
                methods.push(Method {
                    conditions: outer.clone() + &conditions(),
                    alias: alias.map(Into::into),
                    ..method
                });
            }
            _ => {}
        }
        attributes.clear();
    }
    methods
}

/// A row of `elementwise!` names only its further operands.
fn parsed(signature: &str, is_row: bool) -> Method {
    let (name, rest) = signature.split_at(signature.find(['<', '(']).unwrap_or(0));
    let (generics, rest) = if rest.starts_with('<') { list(rest) } else { (Vec::new(), rest) };
    let (parameters, rest) = list(rest);
    let typed = |parameter: &String| match parameter.split_once(": ") {
        Some((name, of_type)) => Some((name.to_owned(), of_type.to_owned())),
        None => is_row.then(|| (parameter.clone(), "impl Into<Operand>".into())),
    };
    Method {
        name: name.into(),
        conditions: String::new(),
        alias: None,
        takes_self: is_row || parameters.first().is_some_and(|first| first == "&self"),
        generics,
        parameters: parameters.iter().filter_map(typed).collect(),
        output: if is_row { "Result<Tensor>" } else { rest.trim_start_matches(" -> ").trim_end_matches([' ', '{']) }
            .into(),
    }
}

/// The items within the bracket that `text` starts with, and what follows that.
fn list(text: &str) -> (Vec<String>, &str) {
    let (mut items, mut depth, mut start) = (Vec::new(), 0, 1);
    for (at, character) in text.char_indices() {
        depth += i32::from("<([".contains(character)) - i32::from(">)]".contains(character));
        if depth == 0 || (depth == 1 && character == ',') {
            items.extend(Some(text[start..at].trim().to_owned()).filter(|item| !item.is_empty()));
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    (items, &text[start..])
}
