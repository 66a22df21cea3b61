//! Finds out, once for each device, whether kernels may convert `f16` with the hardware's instructions.

use super::Engine;
use crate::error::Result;
use crate::kernel::{self, Conversions, Narrowing};
use crate::plan::Launch;

impl Engine {
    /// The WGSL of `launch`. On native, the first that converts `f16` or an 8-bit float waits for the check.
    ///
    /// Plans never depend on the outcome, so it is no part of a kernel's key.
    pub(super) fn source(&self, launch: &Launch) -> Result<String> {
        let portable = launch.source(self.capabilities.library())?;
        match Conversions::matter_to(&portable).then(|| self.conversions()) {
            Some(chosen) if chosen != Conversions::default() => {
                launch.source(kernel::library(self.capabilities.hardware_f64, chosen))
            }
            _ => Ok(portable),
        }
    }

    fn conversions(&self) -> Conversions {
        #[cfg(not(target_family = "wasm"))]
        pollster::block_on(self.choose_conversions());
        self.conversions.get().copied().unwrap_or_default()
    }

    /// Nothing may block on the web, so there this has to be awaited before the first kernel, or never.
    ///
    /// It holds no lock, since wgpu runs callbacks while it waits, and they may need the outcome too.
    pub async fn choose_conversions(&self) {
        if self.conversions.get().is_some() {
            return;
        }
        let mut chosen = Conversions::default();
        for &candidate in self.capabilities.conversions {
            // A check that cannot run leaves the way that is right everywhere.
            if let Ok(counts) = self.check(candidate).await {
                chosen = chosen.improved_by(candidate, counts);
            }
            if chosen.narrowing != Narrowing::Bits {
                break;
            }
        }
        self.conversions.get_or_init(|| chosen);
    }

    async fn check(&self, candidate: Conversions) -> Result<[u32; 3]> {
        let source = Conversions::check_source(kernel::library(self.capabilities.hardware_f64, candidate))?;
        #[cfg(feature = "unstable-testing")]
        let source = self.testing.rewritten(source);
        self.runtime.self_check("wgtensor check: f16 conversions", &source, Conversions::CHECK_GROUPS).await
    }
}
