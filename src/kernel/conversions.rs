//! The ways to convert between `f16` and `f32`, and the check that finds which of them a device gets right.

use super::{Library, template};
use crate::error::Result;

/// How kernels convert between `f16` and `f32`. All ways that a device is given agree, but for the bits of a NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conversions {
    /// From `f16`, and by way of it from the 8-bit floats.
    pub widening: Widening,
    /// To `f16`.
    pub narrowing: Narrowing,
}

/// A way from `f16` to `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Widening {
    /// A dozen operations on the bits, which are right everywhere.
    #[default]
    Bits,
    /// `unpack2x16float`, which may flush subnormals.
    Unpack,
    /// The same, with the sign put back for hardware that drops a NaN's.
    UnpackAndSign,
}

/// A way from `f32` to `f16`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Narrowing {
    /// A dozen operations on the bits, which are right everywhere.
    #[default]
    Bits,
    /// `pack2x16float`, which on AMD's GPUs rounds toward zero.
    Pack,
    /// A cast to WGSL's optional type `f16`.
    Cast,
}

/// The check has a thread for each `f16`.
const HALVES: u32 = 1 << 16;

impl Conversions {
    /// The workgroups of the check.
    pub(crate) const CHECK_GROUPS: u32 = HALVES / 64;

    /// The hardware's ways that are worth a check, the one that needs no optional feature first.
    pub(crate) fn candidates(has_f16: bool) -> &'static [Self] {
        const ALL: &[Conversions] = &[
            Conversions { widening: Widening::Unpack, narrowing: Narrowing::Pack },
            Conversions { widening: Widening::Unpack, narrowing: Narrowing::Cast },
        ];
        &ALL[..1 + usize::from(has_f16)]
    }

    /// Whether the choice makes a difference to the kernel with this WGSL.
    pub(crate) fn matter_to(source: &str) -> bool {
        source.contains("fn F16_from_F32(") || source.contains("fn F32_from_F16(") || source.contains("fn F32_from_F8")
    }

    /// The WGSL that checks the conversions of `library`.
    pub(crate) fn check_source(library: &Library) -> Result<String> {
        let mut text = String::new();
        template::expand(include_str!("../../shaders/checks/conversions.wgsl"), &[], &mut text)?;
        library.link(&text, &[])
    }

    /// These, with each direction of `candidate` that its check found right.
    pub(crate) fn improved_by(self, candidate: Self, counts: [u32; 3]) -> Self {
        let [widens, keeps_signs, narrows] = counts.map(|count| count == HALVES);
        let widening = match (widens, keeps_signs) {
            (true, true) => candidate.widening,
            (true, false) => Widening::UnpackAndSign,
            (false, _) => self.widening,
        };
        Self { widening, narrowing: if narrows { candidate.narrowing } else { self.narrowing } }
    }
}
