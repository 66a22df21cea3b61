//! Random numbers: the generator and its state. Each file beside this has a family of draws.

/// A doc example that checks a draw from the seed 0.
macro_rules! draw_example {
    ($($line:literal),+) => {
        concat!(
            "\n```\n# use wgtensor::{Rng, prelude::*};\n# let gpu = Device::new()?;\n# let mut rng = Rng::new(&gpu, 0);\n",
            $($line, "\n",)+
            "# Ok::<(), wgtensor::Error>(())\n```"
        )
    };
}

/// The example and the errors of a law: the mean of 10,000 draws is within a tenth of what it should be.
macro_rules! law_example {
    ($call:literal, mean $mean:literal) => {
        concat!(
            "\n```\n# use wgtensor::{Rng, prelude::*};\n# let gpu = Device::new()?;\n# let mut rng = Rng::new(&gpu, 0);\n",
            "let mean = rng.", $call, ".mean(..).to_scalar::<f32>()?;\n",
            "let expected: f32 = ", $mean, ";\n",
            "assert!((mean - expected).abs() < 0.1 * expected);\n",
            "# Ok::<(), wgtensor::Error>(())\n```\n# Errors\n\n[As any draw](Self#errors)."
        )
    };
}

mod categories;
mod counts;
mod draw;
mod gamma;
mod integers;
mod inversion;
mod normal;
mod parameter;
mod picks;
mod stream;
mod uniform;

pub use normal::Factoring;
pub use stream::RngState;
use stream::Stream;

use crate::error::{Result, composed, ensure};
use crate::tensor::operand::Value;
use crate::tensor::{Operand, Tensor};
use crate::transform::trace::check_draw;
use crate::{DType, Device};

/// A generator of random tensors, named after NumPy's `Generator`.
///
/// Draws are lazy. Those that are a formula of uniform or normal ones fuse like elementwise ops, so they take no memory if they
/// feed a reduction; the others are by rejection, in a kernel of their own. A call fixes its values, whenever they are computed,
/// and one that fails leaves the generator as it was. A clone repeats the same draws. A narrow float is computed in `f32`.
///
/// A draw has a [gradient](crate::grad) by its location and scale, and by the parameters of `weibull`, `pareto`, `power` and
/// `triangular`. Any other parameter of a law needs a [`stop_gradient`](Tensor::stop_gradient), but for that of `bernoulli`.
///
/// The generator is Philox4x64-10, with the seed as its key. Each draw starts at a fresh block of 256 bits. The values of
/// [`random`](Self::random), [`uniform`](Self::uniform) and [`integers`](Self::integers) are the same on every GPU and
/// in every later release, except where a step of `uniform` is subnormal. It is not for cryptography.
///
/// ```
/// use wgtensor::Rng;
/// use wgtensor::prelude::*;
///
/// let gpu = Device::new()?;
/// let mut rng = Rng::new(&gpu, 42);
/// let (x, y) = (rng.random([100_000], DType::F32)?, rng.random([100_000], DType::F32)?);
/// let pi = x.square().add(y.square()).lt(1).mean(..).mul(4).to_scalar::<f32>()?; // neither x nor y is stored
/// assert!((pi - std::f32::consts::PI).abs() < 0.02);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// A parameter such as `low` or `std` is a real scalar, or a real tensor that broadcasts to the shape of the draw. Beside
/// the errors that it lists, a draw refuses any other, a value outside the range that it states, a dtype of the wrong kind, and a
/// shape past the limits. A bad value in a tensor is an error when the draw is read. As in NumPy, a parameter that is NaN makes
/// a float NaN, and is an error for an int.
#[derive(Clone, Debug)]
pub struct Rng(Stream);

impl Rng {
    /// A generator on `device`. The seed's 128 bits, in two's complement, are the key.
    #[doc = draw_example!(
        "let first = Rng::new(&gpu, 7).random([4], DType::F32).to_vec::<f32>()?;",
        "assert_eq!(Rng::new(&gpu, 7).random([4], DType::F32).to_vec::<f32>()?, first);"
    )]
    pub fn new(device: &Device, seed: impl Into<i128>) -> Self {
        Self::from_state(device, RngState { key: seed.into().cast_unsigned(), blocks: 0, children: 0 })
    }

    /// A new generator that is independent of this one and of all others spawned from either. It follows from the seed
    /// and the number of earlier calls, and changes none of this one's draws.
    #[doc = draw_example!(
        "let (mut a, mut b) = (rng.spawn(), rng.spawn());",
        "assert!(a.random([4], DType::F32).ne(b.random([4], DType::F32)).all(..).to_scalar::<bool>()?);"
    )]
    #[must_use]
    pub fn spawn(&mut self) -> Self {
        Self::new(&self.0.device.clone(), self.0.child_key().cast_signed())
    }

    /// Where it is in its stream.
    #[doc = draw_example!(
        "let saved = rng.state();",
        "let next = rng.random([4], DType::F32).to_vec::<f32>()?;",
        "assert_eq!(Rng::from_state(&gpu, saved).random([4], DType::F32).to_vec::<f32>()?, next);"
    )]
    #[must_use]
    pub fn state(&self) -> RngState {
        self.0.state
    }

    /// A generator on `device` that goes on from `state`, in its draws and in what it [spawns](Self::spawn).
    #[doc = draw_example!("assert_eq!(Rng::from_state(&gpu, rng.state()).spawn().state(), rng.spawn().state());")]
    #[must_use]
    pub fn from_state(device: &Device, state: RngState) -> Self {
        Self(Stream { device: device.clone(), state })
    }

    /// Runs the body of the draw `op`, which moves the generator on only if it succeeds.
    fn drawing(
        &mut self,
        op: &'static str,
        operands: &[&Operand],
        body: impl FnOnce(&mut Stream) -> Result<Tensor>,
    ) -> Result<Tensor> {
        operands.iter().try_for_each(|operand| operand.check(op))?;
        let mut stream = self.0.clone();
        let drawn = composed(op, || check_draw().and_then(|()| body(&mut stream)))?;
        self.0 = stream;
        Ok(drawn)
    }
}

/// The float in which those of `dtype` are drawn.
fn computed_in(dtype: DType) -> Result<DType> {
    ensure!(dtype.is_float(), DType, "not defined for {dtype}, only for float dtypes");
    Ok(dtype.computed_in())
}
