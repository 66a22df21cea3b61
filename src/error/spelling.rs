//! Names in a message that differ between Rust and NumPy, to which `u8` and `f16` would count bytes.
//!
//! For a binding, each message is formatted twice as its error is made, so that nobody has to reword it later.

use std::fmt;

/// A name as Rust's users know it, and as NumPy's do.
pub struct Spelled<'a>(pub &'a str, #[cfg_attr(not(feature = "unstable-binding"), expect(dead_code))] pub &'a str);

/// The method that changes a dtype.
pub const CAST: Spelled = Spelled("cast", "astype");

impl fmt::Display for Spelled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "unstable-binding")]
        if IS_FOR_NUMPY.get() {
            return f.pad(self.1);
        }
        f.pad(self.0)
    }
}

#[cfg(feature = "unstable-binding")]
thread_local! {
    static IS_FOR_NUMPY: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

#[cfg(feature = "unstable-binding")]
pub fn for_numpy(message: fmt::Arguments) -> String {
    let outer = IS_FOR_NUMPY.replace(true);
    let text = message.to_string();
    IS_FOR_NUMPY.set(outer);
    text
}
