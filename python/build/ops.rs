//! Writes the class `ops`, which has a static method for each of `Tensor`'s whose parameters Python can give.

use crate::methods::Method;

/// The Python parameters that stand for one of Rust's, the statement that converts them, and the argument.
struct Parameter {
    declared: String,
    converted: String,
    argument: String,
}

/// `parsed` are the types that have a `FromStr`, which Python gives as strings.
pub fn class(methods: &[Method], parsed: &[String]) -> String {
    let waits = |method: &Method| method.conditions.contains("not(target_family");
    let available = methods.iter().filter(|method| method.conditions.is_empty() || waits(method));
    let functions: String = available.filter_map(|method| function(method, waits(method), parsed)).collect();
    format!("#[pymethods]\nimpl Ops {{\n{functions}}}\n")
}

fn function(method: &Method, waits: bool, parsed: &[String]) -> Option<String> {
    let Method { name, takes_self, .. } = method;
    let own = takes_self.then(|| ("this".to_owned(), "&Tensor".to_owned()));
    let parameters = own.iter().chain(&method.parameters).map(|(own, of_type)| parameter(method, own, of_type, parsed));
    let parameters: Vec<Parameter> = parameters.collect::<Option<_>>()?;
    let declared: String = parameters.iter().map(|each| each.declared.as_str()).collect();
    let converted: String = parameters.iter().map(|each| each.converted.as_str()).collect();
    let arguments: Vec<&str> = parameters.iter().map(|each| each.argument.as_str()).collect();
    let (output, wrap) = match method.output.strip_prefix("Result<")?.strip_suffix('>')? {
        "Tensor" => ("Output", "Output"),
        "(Tensor, Tensor)" => ("(Output, Output)", "|(a, b)| (Output(a), Output(b))"),
        "(Tensor, Tensor, Tensor)" => ("(Output, Output, Output)", "|(a, b, c)| (Output(a), Output(b), Output(c))"),
        "Vec<Tensor>" => ("Vec<Output>", "|all| all.into_iter().map(Output).collect()"),
        _ => return None,
    };
    let call = format!("Tensor::{name}({})", arguments.join(", "));
    let result =
        if waits { format!("crate::process::wait(py, move || {call})") } else { format!("{call}.map_err(exception)") };
    Some(format!(
        "#[staticmethod] #[allow(unused_variables, clippy::all)]
        fn {name}(py: Python<'_>, {declared}) -> PyResult<{output}> {{ {converted} {result}.map({wrap}) }}\n"
    ))
}

fn parameter(method: &Method, name: &str, of_type: &str, parsed: &[String]) -> Option<Parameter> {
    // A generic parameter is as its bound.
    let bound = method.generics.iter().find_map(|generic| generic.strip_prefix(of_type)?.strip_prefix(": "));
    let of_type = bound.map_or(of_type.to_owned(), |bound| format!("impl {bound}"));
    let count = |given: &str| format!("arguments::count({:?}, {name:?}, {given})", method.name);
    let (python, conversion, argument) = match of_type.as_str() {
        "&Device" => {
            let converted = format!("let {name} = crate::device::device(py)?;");
            return Some(Parameter { declared: String::new(), converted, argument: name.into() });
        }
        "impl Into<Axes>" => {
            let (declared, converted) = (
                format!("{name}: Option<Ints>, keepdims: bool, "),
                format!("let {name} = arguments::axes({name}, keepdims);"),
            );
            return Some(Parameter { declared, converted, argument: name.into() });
        }
        "&Tensor" | "impl IntoTensor" => ("Input", format!("{name}.0"), format!("&{name}")),
        "Option<&Tensor>" => ("Option<Input>", format!("{name}.map(|given| given.0)"), format!("{name}.as_ref()")),
        "impl Into<Operand>" => ("Term", format!("{name}.0"), name.into()),
        "DType" => ("Code", format!("{name}.0"), name.into()),
        "impl IntList" => ("Ints", format!("{name}.0"), name.into()),
        "impl Shape" => ("Ints", format!("arguments::sizes({:?}, {name})?", method.name), name.into()),
        "usize" => ("isize", count(name) + "?", name.into()),
        "Option<usize>" => {
            ("Option<isize>", format!("{name}.map(|given| {}).transpose()?", count("given")), name.into())
        }
        "impl Int" => ("isize", name.into(), name.into()),
        "impl Correction" => ("f64", name.into(), name.into()),
        "&str" => ("String", name.into(), format!("&{name}")),
        "bool" => ("Flag", format!("{name}.0"), name.into()),
        plain @ ("f64" | "Option<f64>" | "isize" | "Option<isize>" | "i64" | "i32" | "u32") => {
            (plain, name.into(), name.into())
        }
        list if list.starts_with("&[") && (list.contains("Tensor") || list.contains("Borrow")) => {
            ("Vec<Input>", format!("operands::tensors({name})"), format!("&{name}"))
        }
        mode if parsed.iter().any(|known| known == mode) => {
            let named = format!("wgtensor::binding::renamed({:?}, || {name}.parse::<wgtensor::{mode}>())", method.name);
            ("&str", named + ".map_err(exception)?", name.into())
        }
        _ => return None,
    };
    Some(Parameter {
        declared: format!("{name}: {python}, "),
        converted: format!("let {name} = {conversion};"),
        argument,
    })
}
