//! The array crate's declarations, for `build/` to write the package's functions and their types from.

use wasm_bindgen::prelude::*;
use wgtensor::DType;
use wgtensor::binding::dtype_name;
use wgtensor_array::Ufunc;
use wgtensor_array::namespace::{MODULES, Parameter, Returned, Type};

use crate::values::value;

fn text(text: impl Into<String>) -> Returned {
    Returned::Text(text.into())
}

fn list<T>(items: impl IntoIterator<Item = T>, each: impl Fn(T) -> Returned) -> Returned {
    Returned::List(items.into_iter().map(each).collect())
}

/// A list of the variant's name and what it holds.
fn described(of_type: &Type) -> Returned {
    let (name, parts) = match *of_type {
        Type::Choice(names) => ("Choice", Vec::from_iter(names.iter().copied().map(text))),
        Type::Record(names) => ("Record", Vec::from_iter(names.iter().copied().map(text))),
        Type::Fields(fields) => {
            ("Fields", fields.iter().map(|(name, own)| Returned::List(vec![text(*name), described(own)])).collect())
        }
        Type::List(item) => ("List", vec![described(item)]),
        Type::Rest(item) => ("Rest", vec![described(item)]),
        Type::Later(result) => ("Later", vec![described(result)]),
        Type::Either(one, other) => ("Either", vec![described(one), described(other)]),
        plain => return Returned::List(vec![text(format!("{plain:?}"))]),
    };
    Returned::List([text(name)].into_iter().chain(parts).collect())
}

fn parameters(all: &[Parameter]) -> Returned {
    list(all, |own| Returned::List(vec![text(own.name()), described(own.of_type), text(own.default)]))
}

/// `build/declarations.js` names the parts of these lists.
#[wasm_bindgen]
pub fn declarations() -> JsValue {
    let groups = list(MODULES, |(module, functions)| {
        let functions = list(*functions, |own| {
            let (positional, keywords) = (parameters(own.positional), parameters(own.keywords));
            Returned::List(vec![list(own.names(), text), text(own.docs), positional, keywords, described(&own.output)])
        });
        Returned::List(vec![text(*module), functions])
    });
    let ufuncs = list(Ufunc::with_the_crates(), |ufunc| {
        let (own, names) = (ufunc.declared(), list(ufunc.names(), text));
        let (module, operands) =
            (text(if own.is_special { "special" } else { "" }), list(own.operands.iter().copied(), text));
        Returned::List(vec![module, names, text(own.op.name), operands, text(own.docs.join("\n"))])
    });
    value(Returned::List(vec![groups, ufuncs, list(DType::ALL, |&dtype| text(dtype_name(dtype)))]))
}
