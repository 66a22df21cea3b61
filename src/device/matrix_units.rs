//! What a device reports of its matrix units.

use std::fmt;
#[cfg(not(target_family = "wasm"))]
use {crate::graph::KernelVerdicts, std::sync::Arc};

/// Whether `f16` products, convolutions and attention use the GPU's matrix units. `Display` says which do, and why the others do not.
///
/// Each kernel is checked on the device when an op first needs it, so this value and its clones change as the program runs. One
/// that fails gives way to the kernel for other GPUs. [`DeviceBuilder::matrix_units`](crate::DeviceBuilder::matrix_units) turns
/// them all off.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::ones(&gpu, [64, 64], DType::F16)?;
/// x.matmul(&x).eval()?;
/// let units = &gpu.info().matrix_units;
/// if !units.in_use() {
///     println!("the matrix units are {units}"); // off: the adapter offers none
/// }
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct MatrixUnits {
    why_off: Option<&'static str>,
    #[cfg(not(target_family = "wasm"))]
    pub(super) verdicts: Arc<KernelVerdicts>,
}

impl MatrixUnits {
    pub(super) fn new(why_off: Option<&'static str>) -> Self {
        Self {
            why_off,
            #[cfg(not(target_family = "wasm"))]
            verdicts: Arc::default(),
        }
    }

    /// Whether any kernel has passed its check so far. [`MatrixUnits`] has an example.
    pub fn in_use(&self) -> bool {
        self.verdicts().iter().any(|(_, verdict)| verdict.is_ok())
    }

    fn verdicts(&self) -> Vec<(&'static str, &Result<(), String>)> {
        #[cfg(target_family = "wasm")]
        return Vec::new();
        #[cfg(not(target_family = "wasm"))]
        self.verdicts.so_far().collect()
    }
}

impl fmt::Display for MatrixUnits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |(op, verdict): (&str, &Result<(), String>)| match verdict {
            Ok(()) => format!("in use for {op}"),
            Err(cause) => format!("off for a kernel of {op}, which failed its check: {cause}"),
        };
        let mut parts = Vec::from_iter(self.verdicts().into_iter().map(describe));
        parts.dedup();
        match self.why_off {
            Some(why) => write!(f, "off: {why}"),
            None if parts.is_empty() => f.write_str("not needed yet"),
            None => f.write_str(&parts.join("; ")),
        }
    }
}

impl fmt::Debug for MatrixUnits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MatrixUnits({self})")
    }
}
