//! Writes the parts of the docs that many methods have alike.

/// A doc example that makes `x` of some data, with an optional shape, and checks what a call on it gives: the
/// elements as the given type, or with `about` as `f32` to four digits.
macro_rules! example {
    ($data:tt $(in $shape:tt)?, $call:literal, about $expected:tt) => {
        example!(@block $data $($shape)?, concat!(
            "let y = x.", $call, ".to_vec::<f32>()?; // about ", stringify!($expected), "\n",
            "# let expected = ", stringify!($expected), ";\n",
            "# assert!(y.len() == expected.len() && y.iter().zip(expected).all(|(y, e): (_, f32)| (y - e).abs() < 1e-4), \"{y:?}\");"
        ))
    };
    ($data:tt $(in $shape:tt)?, $call:literal, $type:ty: $expected:tt) => {
        example!(@block $data $($shape)?, concat!(
            "assert_eq!(x.", $call, ".to_vec::<", stringify!($type), ">()?, ", stringify!($expected), ");"
        ))
    };
    (@block [$($element:expr),*], $check:expr) => {
        example!(@text concat!(stringify!([$($element),*]), ", [", example!(@count $($element),*), "]"), $check)
    };
    (@block $data:tt $shape:tt, $check:expr) => {
        example!(@text concat!(stringify!($data), ", ", stringify!($shape)), $check)
    };
    (@count $a:expr) => { 1 };
    (@count $a:expr, $b:expr) => { 2 };
    (@count $a:expr, $b:expr, $c:expr) => { 3 };
    (@count $a:expr, $b:expr, $c:expr, $d:expr) => { 4 };
    (@text $arguments:expr, $check:expr) => {
        concat!(
            "\n```\n",
            "# use num_complex::Complex32;\n",
            "# use wgtensor::{Error, prelude::*};\n",
            "# let gpu = Device::new()?;\n",
            "let x = Tensor::from_slice(&gpu, &", $arguments, ")?;\n",
            $check,
            "\n# Ok::<(), Error>(())\n```"
        )
    };
}

/// The docs of the `_async` twin of a blocking method.
macro_rules! twin {
    ($name:literal) => {
        concat!(
            "[`",
            $name,
            "`](Self::",
            $name,
            ") without blocking, on every target.\n\n",
            "The read starts with this call, and its kernels compile on a thread of the device's. The future borrows nothing, and completes on any executor.\n\n",
            "# Errors\n\nAs its blocking twin."
        )
    };
}

/// What the docs of every op along axes end with.
macro_rules! axis_errors {
    ($($further:literal)?) => {
        concat!("# Errors\n\nIf an axis is out of range or named twice, or the op does not accept the dtype." $(, " ", $further)?)
    };
}
