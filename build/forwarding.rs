//! Writes the Rust that forwards to `Tensor`'s methods.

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
    } else if output.starts_with("BoxedFuture<") {
        (
            output.clone(),
            format!("tensor(self).map_or_else(|error| Box::pin(async {{ Err(error) }}) as {output}, |tensor| {call})"),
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

/// The table `ALIASES`, of each method that has another name in Python.
pub fn aliases(methods: &[Method]) -> String {
    let pairs: Vec<_> = methods.iter().filter_map(|method| Some((&method.name, method.alias.as_ref()?))).collect();
    format!("const ALIASES: &[(&str, &str)] = &{pairs:?};\n")
}
