//! The WGSL functions that kernels call, and the linker that gives a kernel only those it needs.

use std::collections::{HashMap, HashSet};
use std::ops::{Add, Range};
use std::sync::OnceLock;

use super::{Conversions, template};
use crate::error::Result;
use crate::hash::Hashing;
use crate::modules::{self, Module};

/// What a piece of WGSL costs once the driver has inlined every call in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    /// Roughly its instructions. Compile time grows faster than this.
    pub code: u32,
    /// The most loop trips that one call makes, summed from `// trips: N` comments.
    pub trips: u32,
}

impl Weight {
    /// The code that a driver ends up compiling: Mesa unrolls short loops.
    pub fn compiled(self) -> u32 {
        self.code.saturating_add(self.trips.saturating_mul(16))
    }
}

impl Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { code: self.code.saturating_add(other.code), trips: self.trips.saturating_add(other.trips) }
    }
}

struct Item {
    text: Range<usize>,
    weight: OnceLock<Weight>,
}

/// Top-level WGSL declarations by name. A declaration starts at the left margin.
pub struct Library {
    source: String,
    items: HashMap<String, Item, Hashing>,
    /// The first mistake in its templates, which fails every kernel.
    expanded: Result<()>,
    hardware_f64: bool,
    /// Those whose declarations it may refer to.
    imports: Vec<&'static Library>,
}

impl Library {
    /// Expands the templates in `files` and indexes the result.
    pub fn new(files: &[&str], hardware_f64: bool, variables: &[(&str, &dyn ToString)]) -> Self {
        let (mut source, mut variables) = (String::new(), variables.to_vec());
        variables.push(("HardwareF64", &hardware_f64));
        let expanded = files.iter().try_for_each(|file| template::expand(file, &variables, &mut source));
        let mut starts = Vec::new();
        let mut at = 0;
        for line in source.split_inclusive('\n') {
            starts.extend(declared_name(line).map(|name| (name.to_owned(), at)));
            at += line.len();
        }
        let mut items = HashMap::default();
        for (name, start) in starts.into_iter().rev() {
            items.insert(name, Item { text: start..at, weight: OnceLock::new() });
            at = start;
        }
        Self { source, items, expanded, hardware_f64, imports: Vec::new() }
    }

    /// The library of `module` on the same adapter, which imports the common one. It is parsed on first use.
    pub fn with(&self, module: &Module) -> &'static Self {
        static PARSED: [[OnceLock<Library>; 2]; modules::COUNT] = [const { [const { OnceLock::new() }; 2] }; _];
        PARSED[module.number][usize::from(self.hardware_f64)].get_or_init(|| {
            let mut library = Self::new(&[module.text], self.hardware_f64, &[]);
            library.imports.push(super::library(self.hardware_f64, Conversions::default()));
            for import in module.imports.iter().map(|import| self.with(import)) {
                library.expanded = library.expanded.and(import.expanded.clone());
                library.imports.extend([import].iter().chain(&import.imports[1..]));
            }
            library
        })
    }

    /// The declaration of `name`, and the library that has it.
    fn find(&self, name: &str) -> Option<(&Self, &Item)> {
        [self].into_iter().chain(self.imports.iter().copied()).find_map(|owner| Some((owner, owner.items.get(name)?)))
    }

    /// `kernel`, then every declaration here or in `modules` that it refers to, directly or not, after the directives
    /// that they need.
    pub fn link(&self, kernel: &str, modules: &[&Self]) -> Result<String> {
        let libraries = || [self].into_iter().chain(modules.iter().copied());
        libraries().try_for_each(|library| library.expanded.clone())?;
        let mut linked = kernel.to_owned();
        let mut seen: HashSet<&str, Hashing> = kernel.lines().filter_map(declared_name).collect();
        let mut unscanned = vec![kernel];
        while let Some(text) = unscanned.pop() {
            for name in identifiers(text) {
                if let Some((owner, item)) = libraries().find_map(|library| library.find(name))
                    && seen.insert(name)
                {
                    let text = &owner.source[item.text.clone()];
                    linked.extend(["\n", text.trim_end(), "\n"]);
                    unscanned.push(text);
                }
            }
        }
        for (scalar, directive) in [("f64", "enable wgpu_f64;\n"), ("f16", "enable f16;\n")] {
            if identifiers(&linked).any(|word| word == scalar) {
                linked.insert_str(0, directive);
            }
        }
        Ok(linked)
    }

    /// The path to each scalar and vector in a value of the type `name`, such as `.re`. That of such a value is empty.
    /// A field's type has to be one word.
    pub fn leaves(&self, name: &str) -> Vec<String> {
        let words: Vec<_> =
            self.items.get(name).into_iter().flat_map(|item| identifiers(&self.source[item.text.clone()])).collect();
        match words[..] {
            ["alias", _, other] => self.leaves(other),
            ["struct", _, ref fields @ ..] => {
                let within = |field: &[&str]| {
                    self.leaves(field[1]).iter().map(|leaf| format!(".{}{leaf}", field[0])).collect::<Vec<_>>()
                };
                fields.chunks_exact(2).flat_map(within).collect()
            }
            _ => vec![String::new()],
        }
    }

    /// Its lines, and those of every module.
    #[cfg(any(test, feature = "unstable-testing"))]
    fn all_lines(&self) -> impl Iterator<Item = &str> {
        self.source.lines().chain(modules::ALL.iter().flat_map(|module| self.with(module).source.lines()))
    }

    /// The names of its functions, and of those of every module.
    #[cfg(feature = "unstable-testing")]
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.all_lines().filter(|line| line.starts_with("fn ")).filter_map(declared_name)
    }

    /// The weight of one call of `name`; nothing for what is not a function of the library.
    pub fn weight(&self, name: &str) -> Weight {
        let Some((owner, item)) = self.find(name) else { return Weight::default() };
        *item.weight.get_or_init(|| {
            let function = owner.source[item.text.clone()].strip_prefix("fn ");
            function.and_then(|text| text.split_once('{')).map_or_else(Weight::default, |(_, body)| owner.weigh(body))
        })
    }

    /// The weight of some WGSL statements: their operators and built-in calls, and all that they call.
    pub fn weigh(&self, body: &str) -> Weight {
        let mut total = Weight::default();
        for line in body.lines() {
            let (code, comment) = line.split_once("//").unwrap_or((line, ""));
            let trips = comment.trim().strip_prefix("trips: ").and_then(|count| count.parse().ok());
            let is_operator =
                |word: &&str| !matches!(*word, "=" | "") && word.bytes().all(|b| b"+-*/%&|^<>=!".contains(&b));
            let operators = code.split(' ').filter(is_operator).count() + code.matches("select(").count();
            total = total + Weight { code: operators as u32, trips: trips.unwrap_or(0) };
            total = identifiers(code).fold(total, |total, name| total + self.weight(name));
        }
        total
    }
}

fn declared_name(line: &str) -> Option<&str> {
    let keywords = ["fn ", "const ", "struct ", "alias ", "var<private> "];
    keywords.iter().find_map(|keyword| line.strip_prefix(keyword)).and_then(|rest| identifiers(rest).next())
}

/// The words of some WGSL, outside its comments.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    code.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "const K = 3u;\nfn a(x: u32) -> u32 {\n  return x * K + 1u;\n}\nfn unused() {}\n\
                        fn b(x: u32) -> u32 {\n  loop { // trips: 7\n  }\n  return a(a(x));\n}";

    #[test]
    fn a_kernel_gets_only_what_it_calls() {
        let linked = Library::new(&[FILE], false, &[]).link("fn main() { b(1u); }", &[]).unwrap();
        assert!(["fn b", "fn a", "const K"].iter().all(|item| linked.matches(item).count() == 1));
        assert!(!linked.contains("unused"));
    }

    #[test]
    fn a_module_is_linked_and_weighed_only_where_it_is_named() {
        let (common, kernel) = (crate::kernel::library(false, Default::default()), "fn main() { F64_cbrt(x); }");
        let own = common.with(&modules::cbrt);
        assert!(!common.link(kernel, &[]).unwrap().contains("fn F64_cbrt"));
        let linked = common.link(kernel, &[own, own]).unwrap();
        assert!(["fn F64_cbrt(", "fn F80_exp2("].iter().all(|item| linked.matches(item).count() == 1));
        assert!(own.weight("F64_cbrt").code > common.weight("F80_exp2").code);
    }

    #[test]
    fn no_name_is_declared_twice() {
        for library in [false, true].map(|hardware_f64| crate::kernel::library(hardware_f64, Default::default())) {
            library.expanded.clone().unwrap();
            let mut seen = HashSet::new();
            assert_eq!(library.all_lines().filter_map(declared_name).find(|name| !seen.insert(*name)), None);
        }
    }

    #[test]
    fn leaves_are_found_through_aliases_and_structs() {
        let types = "alias W = vec2<u32>;\nstruct P {\n  re: W,\n  im: f32,\n}\nstruct Q {\n  z: P,\n}\nalias R = Q;";
        assert_eq!(Library::new(&[types], false, &[]).leaves("R"), [".z.re", ".z.im"]);
    }

    #[test]
    fn weight_counts_every_call_site() {
        assert_eq!(Library::new(&[FILE], false, &[]).weight("b"), Weight { code: 4, trips: 7 });
    }
}
