//! The complex forms of the functions whose own methods take only real numbers, composed of other ops.

use std::f64::consts::{LN_2, LOG2_E, LOG10_E, PI};

use crate::error::{Result, composed};
use crate::op::Kinds;
use crate::prelude::*;

/// Beside 1, the square of anything smaller is lost even in `f64`, while its own square is still a normal `f32`.
const TINY: f64 = 1e-18;

macro_rules! functions {
    ($(#[$section:meta])* impl Tensor { $($(#[$doc:meta])* fn $name:ident = $formula:expr, { $z:tt gives $parts:tt })* }) => {
        $(#[$section])*
        impl Tensor {$(
            $(#[$doc])*
            #[doc = concat!(
                "\n```\n# use wgtensor::prelude::*;\n# let gpu = Device::new()?;\n",
                "let z = Tensor::from_slice(&gpu, &[num_complex::Complex32::new", stringify!($z), "], [])?;\n",
                "let w: num_complex::Complex32 = z.", stringify!($name), "().to_scalar()?;\n",
                "let (re, im) = ", stringify!($parts), ";\n",
                "assert!((w.re - re).abs() < 1e-4 && (w.im - im).abs() < 1e-4);\n",
                "# Ok::<(), wgtensor::Error>(())\n```"
            )]
            #[doc = "# Errors\n\nIf the tensor is not complex; and [as any op](Self#errors)."]
            pub fn $name(&self) -> Result<Self> {
                let formula: fn(&Self) -> Result<Self> = $formula;
                composed(stringify!($name), || {
                    self.admitted(Kinds("C"))?;
                    // A branch that is not taken may have no finite slope.
                    Self::like_op(&stringify!($name)["complex_".len()..], &[self], |z| formula(z[0]))
                })
            }
        )*}
    };
}

functions! {
    /// # More functions of complex numbers
    ///
    /// `asin` and its like refuse complex numbers, and these take nothing else. Each part is within 8 ULP of the result's
    /// magnitude (for `log2` and `log10`, of at least 1). A zero's sign picks the side of a branch cut, and infinities and
    /// NaN give what the array API standard lists.
    impl Tensor {
        /// `self / abs(self)`, and 0 for 0.
        fn complex_sign = sign, { (3.0, -4.0) gives (0.6, -0.8) }
        /// Rounds each part to the nearest whole number, and halves to the even one. It is exact.
        fn complex_round = |z| each_part(z, Tensor::round), { (2.5, -0.7) gives (2.0, -1.0) }
        /// `exp(self) - 1`, accurate near zero.
        fn complex_expm1 = expm1, { (1.0, 2.0) gives (-2.1312, 2.4717) }
        /// `log(1 + self)`, accurate near zero.
        fn complex_log1p = log1p, { (1.0, 2.0) gives (1.0397, 0.7854) }
        /// The logarithm to base 2.
        fn complex_log2 = |z| each_part(&z.log()?, |part| part.mul(LOG2_E)), { (1.0, 2.0) gives (1.161, 1.5973) }
        /// The logarithm to base 10.
        fn complex_log10 = |z| each_part(&z.log()?, |part| part.mul(LOG10_E)), { (1.0, 2.0) gives (0.3495, 0.4808) }
        /// The inverse sine.
        fn complex_asin = asin, { (1.0, 2.0) gives (0.4271, 1.5286) }
        /// The inverse cosine.
        fn complex_acos = acos, { (1.0, 2.0) gives (1.1437, -1.5286) }
        /// The inverse tangent.
        fn complex_atan = |z| swapped(&atanh(&swapped(z)?)?), { (1.0, 2.0) gives (1.339, 0.4024) }
        /// The inverse hyperbolic sine.
        fn complex_asinh = |z| swapped(&asin(&swapped(z)?)?), { (1.0, 2.0) gives (1.4694, 1.0634) }
        /// The inverse hyperbolic cosine.
        fn complex_acosh = acosh, { (1.0, 2.0) gives (1.5286, 1.1437) }
        /// The inverse hyperbolic tangent.
        fn complex_atanh = atanh, { (1.0, 2.0) gives (0.1733, 1.1781) }
    }
}

fn each_part(z: &Tensor, function: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    Tensor::complex(function(&z.real()?), function(&z.imag()?))
}

/// `i * conj(z)`, which turns an odd circular function into its hyperbolic twin, and back.
fn swapped(z: &Tensor) -> Result<Tensor> {
    Tensor::complex(z.imag(), z.real())
}

/// Some `f32` ops take a subnormal for zero and others do not. Where the two would meet, all have to see a zero.
fn flushed(part: Tensor) -> Result<Tensor> {
    if part.dtype() == DType::F32 { part.abs().lt(f32::MIN_POSITIVE).select(part.mul(0), &part) } else { Ok(part) }
}

fn sign(z: &Tensor) -> Result<Tensor> {
    let (x, y) = (flushed(z.real()?)?, flushed(z.imag()?)?);
    // Dividing by the larger part first keeps the magnitude in range, and gives an infinite part a direction.
    let larger = x.abs().maximum(y.abs())?;
    let scaled = |part: &Tensor, other: &Tensor| part.abs().gt(other.abs()).select(part.sign(), part.div(&larger));
    let (x, y) = (scaled(&x, &y)?, scaled(&y, &x)?);
    let size = x.mul_add(&x, y.square()).sqrt()?;
    larger.eq(0).select(0, Tensor::complex(x.div(&size), y.div(&size)))
}

fn expm1(z: &Tensor) -> Result<Tensor> {
    let (x, exp) = (z.real()?, z.exp()?);
    let versine = z.imag().mul(0.5).sin().square().mul(2)?;
    let is_near_one = x.abs().lt(1).bitwise_and(versine.lt(0.5))?;
    let growth = x.expm1()?;
    // Adding 0 makes the result at -0 the +0 that the standard lists.
    let near_one = growth.sub(versine.mul(growth.add(1))).add(0);
    Tensor::complex(is_near_one.select(near_one, exp.real().sub(1)), exp.imag())
}

fn log1p(z: &Tensor) -> Result<Tensor> {
    let (x, y) = (z.real()?, z.imag()?);
    let log = Tensor::complex(x.add(1), &y).log()?;
    let near_zero = x.mul_add(x.add(2), y.square()).log1p().mul(0.5);
    Tensor::complex(x.abs().maximum(y.abs()).lt(0.5).select(near_zero, log.real()), log.imag())
}

/// What the inverse sine and cosine share: `asin(z)` is `atan2(sine, cosine) ± i height`.
struct Arc {
    sine: Tensor,
    cosine: Tensor,
    height: Tensor,
}

impl Arc {
    /// Kahan's products of `sqrt(1 - z)` and `sqrt(1 + z)`, in the first quadrant, where no term cancels.
    fn of(z: &Tensor) -> Result<Self> {
        let larger = z.real().abs().maximum(z.imag().abs())?;
        // Far out, a quarter of z has the same angle and a height that is less by log 4, and nothing overflows.
        let is_huge = larger.gt(1.0 / TINY)?;
        let shrunk = |part: Tensor| is_huge.select(part.mul(0.25), part);
        let (sine, y) = (shrunk(z.real()?)?, shrunk(z.imag().abs()?)?);
        let x = sine.abs()?;
        let (left, right) = (Tensor::complex(x.neg().add(1), &y).sqrt()?, Tensor::complex(x.add(1), &y).sqrt()?);
        let [a, b, c, d] = [left.real()?, left.imag()?, right.real()?, right.imag()?];
        let height = a.mul_add(&d, b.mul(&c)).asinh()?;
        let height = is_huge.select(height.add(2.0 * LN_2), larger.lt(TINY).select(&y, &height));
        let is_infinite = z.is_inf()?;
        Ok(Self {
            cosine: x.eq(0).select(1, is_infinite.select(&y, a.mul_add(&c, b.mul(&d))))?,
            height: is_infinite.select(f64::INFINITY, height)?,
            sine,
        })
    }
}

fn asin(z: &Tensor) -> Result<Tensor> {
    let Arc { sine, cosine, height } = Arc::of(z)?;
    Tensor::complex(sine.atan2(cosine), height.copysign(z.imag()))
}

fn acos(z: &Tensor) -> Result<Tensor> {
    let Arc { sine, cosine, height } = Arc::of(z)?;
    Tensor::complex(cosine.atan2(sine), height.copysign(z.imag().neg()))
}

fn acosh(z: &Tensor) -> Result<Tensor> {
    let Arc { sine, cosine, height } = Arc::of(z)?;
    Tensor::complex(height, cosine.atan2(sine).copysign(z.imag()))
}

fn atanh(z: &Tensor) -> Result<Tensor> {
    let (x, y) = (z.real().abs()?, flushed(z.imag().abs()?)?);
    let gap = x.neg().add(1)?;
    let to_pole = gap.hypot(&y)?;
    let beside_pole = to_pole.log().neg().add(LN_2).mul(0.5);
    let elsewhere = x.div(&to_pole).div(&to_pole).mul(4).log1p().mul(0.25);
    let re = x.eq(0).bitwise_or(z.is_inf()).select(0, to_pole.lt(TINY).select(beside_pole, elsewhere));
    let angle = y.is_inf().select(PI, y.atan2(gap.mul(x.add(1)).sub(y.square()).mul(0.5)));
    Tensor::complex(re.copysign(z.real()), angle.mul(0.5).copysign(z.imag()))
}
