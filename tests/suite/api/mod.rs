//! The public API as its users write it.

pub mod arbitrary_calls;
pub mod arguments;
pub mod calls;
mod choices;
pub mod custom_op;
pub mod default_float;
pub mod display;
pub mod errors;
pub mod formulas;
pub mod params;
pub mod porting;
pub mod prelude;
