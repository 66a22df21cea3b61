//! The public methods for the rows of the op table.

/// Methods that are each one row of the op table: the tensor, then any further operands.
macro_rules! methods {
    ($(#[$section:meta])* impl Tensor { $($(#[$doc:meta])* fn $name:ident($($operand:ident),*) { $($example:tt)* })* }) => {
        $(#[$section])*
        impl $crate::Tensor {$(
            $(#[$doc])*
            #[doc = example!($($example)*)]
            #[doc = "# Errors\n\nIf the op does not accept the operands' dtypes, or they do not broadcast; and [as any op](Self#errors)."]
            pub fn $name(&self, $($operand: impl Into<$crate::Operand>),*) -> $crate::Result<Self> {
                $crate::tensor::promote::apply($crate::op::$name, [self.into(), $($operand.into()),*])
            }
        )*}
    };
}

mod arithmetic;
mod bitwise;
mod compare;
mod complex;
mod complex_functions;
mod math;
mod nextafter;
mod pow;
