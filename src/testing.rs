//! Hooks for this project's own tests, which are compiled only with the feature `unstable-testing`.

use std::sync::Arc;

use crate::kernel::Conversions;

/// Sees each kernel's WGSL, and returns what to compile in its place.
type Rewrite = Arc<dyn Fn(&str) -> String + Send + Sync>;

/// Sees each launch's strategy, variables and parameters.
type Observe = Arc<dyn Fn(&str) + Send + Sync>;

/// How a device deviates for a test. No part of the stable API.
#[derive(Clone, Default)]
pub struct Testing {
    /// Sees each kernel's WGSL, and returns what to compile in its place.
    pub rewrite: Option<Rewrite>,
    /// Sees each launch's strategy, variables and parameters, and `schedule` for each graph that is planned anew.
    pub observe: Option<Observe>,
    /// Claims matrix units for matrices of this side, which `rewrite` has to stand in for where the adapter has none such.
    pub matrix_size: Option<usize>,
    /// Plans for subgroups of up to so many threads.
    pub widest_subgroup: Option<usize>,
    /// Forces the tuning for GPUs, or the one for software adapters.
    pub gpu_tuning: Option<bool>,
    /// Plans kernels, but compiles and runs none. It writes them only for `rewrite` to see.
    pub dry_run: bool,
    /// Checks serial numbers as on Metal, and leaves out the compute pass of this number as a failing GPU would. They
    /// count from 1.
    pub abandoned_pass: Option<u32>,
    /// Converts `f16` in these ways, whatever the device and unchecked.
    pub conversions: Option<Conversions>,
}

impl Testing {
    pub(crate) fn rewritten(&self, source: String) -> String {
        self.rewrite.as_ref().map(|rewrite| rewrite(&source)).unwrap_or(source)
    }

    /// The conversions that take the place of a check, which a dry run cannot make.
    pub(crate) fn assumed_conversions(&self) -> Option<Conversions> {
        self.conversions.or(self.dry_run.then(Conversions::default))
    }

    /// The name of every function in the WGSL library for adapters without f64.
    pub fn library_functions() -> Vec<String> {
        crate::kernel::library(false, Conversions::default()).functions().map(str::to_owned).collect()
    }
}

#[cfg(vulkan)]
impl Testing {
    /// The module that a Vulkan driver gets of a kernel for matrix units.
    pub fn spirv_for_matrix_units(source: &str) -> crate::Result<Vec<u32>> {
        crate::runtime::spirv::translate(
            source,
            crate::runtime::KernelGuarantees { loops_end: true, stays_in_bounds: true },
        )
    }

    /// A module of naga's without the offsets and strides that Vulkan forbids outside of buffers.
    pub fn with_layouts_only_in_buffers(module: &[u32]) -> Vec<u32> {
        crate::runtime::spirv::with_layouts_only_in_buffers(module)
    }
}
