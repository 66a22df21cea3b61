//! Turns a user's WGSL into a function that kernels can call.

mod check;
mod loops;
mod mixing;
mod rename;
mod tokens;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::Weight;
use crate::dtype::DType;
use crate::error::{Error, Result, ensure, error};

/// A user's function. Two are equal when they were made of the same name and text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Custom(Arc<CheckedFunction>);

#[derive(Debug, PartialEq, Eq)]
pub struct CheckedFunction {
    pub name: String,
    /// Its name in `code`, which holds a hash of that code.
    pub function: String,
    /// The user's text, with every declaration renamed.
    pub code: String,
    pub takes: Vec<DType>,
    pub gives: DType,
    pub weight: Weight,
}

impl Custom {
    /// The function `name` of `wgsl`.
    pub fn new(name: &str, wgsl: &str) -> Result<Self> {
        let source = UserWgsl { name, text: wgsl };
        let tokens = tokens::split(wgsl);
        check::declarations(source, &tokens)?;
        let module = naga::front::wgsl::parse_str(wgsl)
            .map_err(|refusal| error!(Shader, "{}", refusal.emit_to_string_with_path(wgsl, name).trim_end()))?;
        let weights = check::weigh_functions(source, &module)?;
        Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&module)
            .map_err(|refusal| source.innermost(&refusal))?;
        mixing::check(source, &tokens)?;

        let (handle, function) =
            module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name)).ok_or_else(|| {
                let names: Vec<_> = module.functions.iter().flat_map(|(_, function)| &function.name).collect();
                error!(Shader, "the WGSL has no function called {name:?}, only {names:?}")
            })?;
        let at = module.functions.get_span(handle);
        let refusal = |what: &str| source.refusal(at, &format!("{what} has to be f32, i32, u32 or bool"));
        let takes = function.arguments.iter().map(|parameter| {
            let name = parameter.name.as_deref().unwrap_or_default();
            dtype_of(&module.types[parameter.ty]).ok_or_else(|| refusal(&format!("the parameter `{name}`")))
        });
        let takes = takes.collect::<Result<Vec<_>>>()?;
        let gives = function.result.as_ref().and_then(|result| dtype_of(&module.types[result.ty]));
        let gives = gives.ok_or_else(|| refusal("the result"))?;
        ensure!(!takes.is_empty(), Shader, "the function `{name}` needs at least one parameter");

        let mut hasher = DefaultHasher::new();
        wgsl.hash(&mut hasher);
        let prefix = format!("custom_{:016x}_", hasher.finish());
        let (code, function) = (rename::with_prefix(wgsl, &tokens, &prefix), format!("{prefix}{name}"));
        Ok(Self(Arc::new(CheckedFunction {
            name: name.into(),
            function,
            code,
            takes,
            gives,
            weight: weights[handle.index()],
        })))
    }

    /// If its loops may be long: a function like it, that is not 0 where the driver has cut them short.
    ///
    /// Once a thread has used up its trips, llvmpipe leaves every loop after the first. So one more loop tells.
    pub fn loop_check(&self) -> Option<Self> {
        let own = Some(&self.function).filter(|_| self.weight.trips >= check::UNKNOWN_TRIPS)?;
        let parameters = Vec::from_iter(self.takes.iter().enumerate().map(|(at, dtype)| format!("a{at}: {dtype}")));
        let arguments = Vec::from_iter((0..self.takes.len()).map(|at| format!("a{at}")));
        let (code, gives, parameters, arguments) =
            (&self.code, self.gives, parameters.join(", "), arguments.join(", "));
        // The result decides the trips, so that neither the call nor the loop can be optimised away.
        let wgsl = format!(
            "{code}
            fn is_cut_short({parameters}) -> {gives} {{
                var trips = 0u;
                for (var left = 2u + u32({own}({arguments}) == {gives}()); left > 0u; left--) {{ trips++; }}
                return {gives}(trips < 2u);
            }}"
        );
        Self::new("is_cut_short", &wgsl).ok()
    }
}

impl Deref for Custom {
    type Target = CheckedFunction;

    fn deref(&self) -> &CheckedFunction {
        &self.0
    }
}

impl Hash for Custom {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.function.hash(state);
    }
}

fn dtype_of(ty: &naga::Type) -> Option<DType> {
    match ty.inner {
        naga::TypeInner::Scalar(naga::Scalar::F32) => Some(DType::F32),
        naga::TypeInner::Scalar(naga::Scalar::I32) => Some(DType::I32),
        naga::TypeInner::Scalar(naga::Scalar::U32) => Some(DType::U32),
        naga::TypeInner::Scalar(naga::Scalar::BOOL) => Some(DType::Bool),
        _ => None,
    }
}

/// A user's text, for errors to point into.
#[derive(Clone, Copy)]
struct UserWgsl<'a> {
    name: &'a str,
    text: &'a str,
}

impl UserWgsl<'_> {
    /// naga's own report of an invalid statement would lead with the line on which its function starts.
    fn innermost(self, refusal: &naga::WithSpan<naga::valid::ValidationError>) -> Error {
        let causes = std::iter::successors(Some(refusal.as_inner() as &dyn std::error::Error), |cause| cause.source());
        let at = refusal.spans().last().map(|(span, _)| *span).unwrap_or_default();
        self.refusal(at, &causes.last().map(ToString::to_string).unwrap_or_default())
    }

    /// An error that gives its place as naga's do, and quotes the line.
    fn refusal(self, at: naga::Span, why: &str) -> Error {
        let naga::SourceLocation { line_number, line_position, .. } = at.location(self.text);
        let line = self.text.lines().nth(line_number as usize - 1).unwrap_or_default().trim();
        error!(Shader, "{why}, at {}:{line_number}:{line_position}: {line}", self.name)
    }
}
