//! Writes the Rust that forwards to `Tensor`'s methods.

use std::collections::BTreeMap;

use crate::methods::Method;

/// The macro `methods!`, which is the body of the prelude's trait.
pub fn on_results(methods: &[Method]) -> String {
    let forwarded: String = methods.iter().filter(|method| method.takes_self).map(on_result).collect();
    format!("macro_rules! methods {{ () => {{\n{forwarded}}} }}\n")
}

fn on_result(Method { name, conditions, generics, parameters, output, .. }: &Method) -> String {
    let generic_names: String = generics
        .iter()
        .flat_map(|generic| generic.rsplit("const ").next()?.split(':').next())
        .collect::<Vec<_>>()
        .join(", ");
    let arguments: String = parameters.iter().map(|(name, _)| format!(", {name}")).collect();
    let call = format!("Tensor::{name}::<{generic_names}>(tensor{arguments})");
    let (output, body) = if output.starts_with("impl Future") {
        (
            output.replace("use<", "use<Self, "),
            format!("let started = tensor(self).map(|tensor| {call}); async {{ started?.await }}"),
        )
    } else if output.starts_with("Result<") {
        (output.clone(), format!("let tensor = tensor(self)?; {call}"))
    } else {
        (format!("Result<{output}>"), format!("let tensor = tensor(self)?; Ok({call})"))
    };
    let parameters: String = parameters.iter().map(|(name, of_type)| format!(", {name}: {of_type}")).collect();
    let generics = generics.join(", ");
    format!(
        "/// As [`Tensor::{name}`].\n{conditions} fn {name}<{generics}>(&self{parameters}) -> {output} {{ {body} }}\n"
    )
}

/// The macro `method_by_name!`, with a table for each list of parameter types.
pub fn by_name(methods: &[Method]) -> String {
    let (mut tables, mut lists) = (BTreeMap::<String, String>::new(), String::new());
    for Method { name, parameters, output, .. } in
        methods.iter().filter(|method| method.takes_self && method.conditions.is_empty())
    {
        let results = match output.as_str() {
            "Result<Tensor>" => "x",
            "Result<(Tensor, Tensor)>" => "x, y",
            "Result<(Tensor, Tensor, Tensor)>" => "x, y, z",
            _ => continue,
        };
        if parameters.is_empty() {
            lists += &format!("{name:?} => Some($tensor.{name}().map(|({results})| vec![{results}])), ");
        }
        if results == "x" {
            let pattern: Vec<_> =
                (0..).zip(parameters).map(|(at, (_, of_type))| format!("$a{at}:expr => {of_type}")).collect();
            let arguments: Vec<_> = (0..parameters.len()).map(|at| format!("$a{at}")).collect();
            *tables.entry(format!("({})", pattern.join(", "))).or_default() +=
                &format!("{name:?} => Some($tensor.{name}({})), ", arguments.join(", "));
        }
    }
    tables.insert("() as list".into(), lists);
    let arm = |(call, rows)| format!("($tensor:ident.$name:ident{call}) => {{ match $name {{ {rows}_ => None }} }};\n");
    format!(
        "#[doc(hidden)] #[macro_export] macro_rules! method_by_name {{\n{}}}\n",
        tables.into_iter().map(arm).collect::<String>()
    )
}

/// The table `ALIASES`, of each method that has another name in Python.
pub fn aliases(methods: &[Method]) -> String {
    let pairs: Vec<_> = methods.iter().filter_map(|method| Some((&method.name, method.alias.as_ref()?))).collect();
    format!("const ALIASES: &[(&str, &str)] = &{pairs:?};\n")
}
