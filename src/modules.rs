//! The WGSL that only some ops need. `shaders/modules/special/gamma.wgsl` is the static `special_gamma` here.

#![allow(non_upper_case_globals)]

use std::fmt;
use std::hash::{Hash, Hasher};

pub struct Module {
    /// Its place among the files, which is below [`COUNT`].
    pub number: usize,
    pub text: &'static str,
    /// Those that it calls, beside the common library.
    pub imports: &'static [&'static Module],
}

include!(concat!(env!("OUT_DIR"), "/modules.rs"));

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Module {}

impl Hash for Module {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number.fmt(f)
    }
}
