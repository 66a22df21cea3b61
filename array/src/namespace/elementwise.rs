//! The elementwise functions that are no ufuncs.

use super::dtypes::largest;
use super::prelude::*;
use super::shapes::along_some;

records! {
    Quotient(quotient, remainder);
    Scaled(mantissa, exponent);
    Fraction(fractional, integral);
}

pub struct LowestFirst(bool);

choices! { LowestFirst { "big" => LowestFirst(false), "little" => LowestFirst(true) } }

fn apply(ufunc: &'static wgtensor::binding::Op, device: &Device, values: &[Value]) -> Result<Tensor> {
    Ufunc::of(ufunc)?.apply(device, values)
}

/// Bools and ints in the narrowest float that holds them, as a ufunc takes them.
fn floats(x: Tensor) -> Result<Tensor> {
    let dtype = crate::promotion::float_valued(x.dtype());
    cast(x, dtype)
}

functions! { device;
    /// A view of the real parts.
    fn real(val: Array) -> Array {
        val.real()
    }

    /// A view of the imaginary parts. For real numbers it is read-only zeros.
    fn imag(val: Array) -> Array {
        val.imag()
    }

    /// Complex numbers of these parts: `complex64` of floats of 32 bits at most, and else `complex128`.
    fn complex(real: Value, imag: Value = 0) -> Tensor {
        let dtype = promote(Value::common_dtype([&real, &imag, &Number::Float(0.0).into()]), DType::F32);
        Tensor::complex(real.cast(device, dtype), imag.cast(device, dtype))
    }

    /// The angle in the complex plane, from -pi to pi, or with `deg` in degrees.
    fn angle(z: Tensor, deg: bool = false) -> Tensor {
        let radians = match z.dtype().kind() {
            Kind::Complex => z.angle(),
            _ => apply(&op::atan2, device, &[Number::Int(0).into(), z.into()]),
        };
        if deg { radians.rad2deg() } else { radians }
    }

    /// The modified Bessel function of the first kind, of order 0.
    fn i0(x: Tensor) -> Tensor {
        x.i0()
    }

    /// `minimum(maximum(a, min), max)`. A bound of null is left out.
    #[alias(clamp)]
    fn clip(a: Array, min: Option<Value> = null, max: Option<Value> = null) -> Tensor {
        crate::clip(device, &a.into(), min, max)
    }

    /// `x` where `condition` is nonzero, and `y` elsewhere. With neither it is `nonzero`, and has to be awaited.
    fn r#where(
        condition: Tensor, x: Option<Argument> = null, y: Option<Argument> = null,
    ) -> Either<Array, Later<Vec<Tensor>>> {
        match (x, y) {
            (Some(x), Some(y)) => {
                let values = operands(device, &[x, y])?;
                Ok(Either::First(Array::new(crate::select(&condition, &values[0], &values[1])?)))
            }
            (None, None) => later(condition.nonzero_async()).map(Either::Second),
            _ => Err(error!(Value, "give both `x` and `y`, or neither")),
        }
    }

    /// Whether `abs(a - b) <= atol + rtol * abs(b)`.
    fn isclose(a: Value, b: Value, rtol: Value = 1e-5, atol: Value = 1e-8, equal_nan: bool = false) -> Tensor {
        crate::is_close(device, &[a, b, rtol, atol], equal_nan)
    }

    /// Whether `isclose` holds everywhere.
    fn allclose(a: Value, b: Value, rtol: Value = 1e-5, atol: Value = 1e-8, equal_nan: bool = false) -> Truth {
        isclose(device, a, b, rtol, atol, equal_nan).all(..).map(Truth)
    }

    /// Whether the shapes and all elements are equal.
    fn array_equal(a1: Tensor, a2: Tensor, equal_nan: bool = false) -> Truth {
        if a1.shape() != a2.shape() {
            return Tensor::zeros(device, (), DType::Bool).map(Truth);
        }
        let same = apply(&op::eq, device, &[a1.clone().into(), a2.clone().into()]);
        let is_nan = |x: &Tensor| x.ne(x);
        if equal_nan { same.bitwise_or(is_nan(&a1).bitwise_and(is_nan(&a2))) } else { same }.all(..).map(Truth)
    }

    /// The nearest multiple of `10 ** -decimals`, and of two such the even one.
    #[alias(around)]
    fn round(a: Tensor, decimals: i64 = 0) -> Tensor {
        if a.dtype() == DType::Bool && decimals == 0 { floats(a) } else { a.round_to(decimals) }
    }

    /// `floor_divide` and `remainder`.
    fn divmod(x1: Argument, x2: Argument) -> Quotient {
        let values = operands(device, &[x1, x2])?;
        Ok(Quotient::of((apply(&op::floor_div, device, &values)?, apply(&op::remainder, device, &values)?)))
    }

    /// A mantissa of a magnitude from 0.5 up to 1, and the exponent of 2 that scales it to `x`.
    fn frexp(x: Tensor) -> Scaled {
        floats(x)?.frexp().map(Scaled::of)
    }

    /// The fractional part and the whole one, both with the sign of `x`.
    fn modf(x: Tensor) -> Fraction {
        floats(x)?.modf().map(Fraction::of)
    }

    /// With these values for NaN and the infinities, which by default become the largest floats.
    fn nan_to_num(
        x: Tensor; nan: Operand = 0, posinf: Option<Operand> = null, neginf: Option<Operand> = null,
    ) -> Tensor {
        let largest = largest(x.dtype()).unwrap_or(0.0);
        x.nan_to_num(nan, posinf.unwrap_or(largest.into()), neginf.unwrap_or((-largest).into()))
    }

    /// A byte for each eight bools or ints of an axis, or of the flattened array, with a bit for each that is nonzero.
    fn packbits(a: Whole, axis: Option<isize> = null, bitorder: LowestFirst = "big") -> Tensor {
        let (x, axis) = along_some(a.0.tensor(device)?, axis)?;
        x.packbits(axis, bitorder.0)
    }

    /// The bits of each `uint8` of an axis, or of the flattened array.
    fn unpackbits(a: Tensor, axis: Option<isize> = null; bitorder: LowestFirst = "big") -> Tensor {
        let (x, axis) = along_some(a, axis)?;
        x.unpackbits(axis, bitorder.0)
    }
}
