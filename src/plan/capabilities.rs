//! What a device can do.

use super::PADDING;
use super::budgets::{LIGHT_CODE, lanes_within};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernel::{self, Conversions, Library};

/// The set of kernels that a device runs. `WGTENSOR_TUNING=gpu` or `software` forces one on any adapter.
///
/// ```
/// # let gpu = wgtensor::Device::new()?;
/// if gpu.info().tuning == wgtensor::Tuning::Software {
///     println!("these kernels are shaped for a CPU");
/// }
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tuning {
    /// For GPUs, which pay for bytes, registers and launches.
    Gpu,
    /// For software adapters, which pay for instructions, barriers and cache misses.
    Software,
}

impl std::fmt::Display for Tuning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(if *self == Self::Gpu { "gpu" } else { "software" })
    }
}

/// All that planning knows of a device.
#[derive(Clone, Debug)]
pub struct Capabilities {
    pub hardware_f64: bool,
    pub subgroups: bool,
    /// The hardware's conversions of `f16` that kernels may use once they have passed a check.
    pub conversions: &'static [Conversions],
    /// The side of the f16 matrices that its matrix units multiply into f32.
    pub matrix_size: Option<usize>,
    /// The most threads that a driver may put in a subgroup.
    pub widest_subgroup: usize,
    pub workgroup_bytes: usize,
    /// Whether a thread that takes 128 registers would spill them.
    pub has_few_registers: bool,
    /// SwiftShader takes minutes and gigabytes for a kernel with long arrays in registers.
    pub compiles_slowly: bool,
    /// The threads in a workgroup of a kernel that all adapters share.
    pub most_threads: usize,
    /// Whether a thread works on its own copy of the parameters, for the reasons in `prelude.wgsl`.
    pub hoists_params: bool,
    /// Whether kernels gain from moving 32 bytes at once, as a vector of 64-bit ints.
    pub pairs_words: bool,
    /// The most storage bindings in one kernel.
    pub bindings: usize,
    /// The most bytes in one binding. A tensor may take two.
    pub binding_bytes: u64,
    /// What the offset of a binding has to be a multiple of.
    pub binding_alignment: u64,
    pub max_tensor_bytes: u64,
    /// The estimated instructions in one submit, which has to end well before a driver's 2 s watchdog. The runtime
    /// replaces this by a measure on a GPU, on which no plan may depend.
    pub submit_work: u64,
    pub tuning: Tuning,
}

impl Capabilities {
    pub fn library(&self) -> &'static Library {
        kernel::library(self.hardware_f64, Conversions::default())
    }

    /// The threads in a workgroup.
    pub fn threads(&self) -> usize {
        match self.tuning {
            Tuning::Gpu => super::GPU_THREADS,
            Tuning::Software => super::SOFTWARE_THREADS,
        }
    }

    /// Whether a kernel with barriers should have few threads and little workgroup memory. SwiftShader starts a
    /// coroutine for every four threads, and in a browser each of those clears all that memory.
    pub fn wants_small_workgroups(&self) -> bool {
        self.compiles_slowly && self.tuning == Tuning::Software
    }

    /// How many times the usual 16 bytes one load or store may move.
    pub fn widening(&self) -> usize {
        if self.pairs_words { 2 } else { 1 }
    }

    /// `lanes` that fill 16 bytes, or as many as fill the device's vectors if that many copies of `code` stay in `budget`.
    pub fn widened(&self, lanes: usize, code: u32, budget: u32) -> usize {
        lanes_within(lanes * self.widening(), lanes, code, budget)
    }

    /// The same for light code, where rows of `len` are a whole number of the wider vectors.
    pub fn widened_for_rows(&self, lanes: usize, code: u32, len: usize) -> usize {
        Some(self.widened(lanes, code, LIGHT_CODE)).filter(|&wide| len.is_multiple_of(wide)).unwrap_or(lanes)
    }

    /// The bindings that a buffer of this size takes.
    pub fn bindings_for(&self, bytes: u64) -> usize {
        if bytes.next_multiple_of(PADDING) > self.binding_bytes { 2 } else { 1 }
    }

    /// The most bytes in a buffer that a template declares itself, which has just one binding.
    pub fn max_partial_bytes(&self) -> u64 {
        self.binding_bytes.min(self.max_tensor_bytes)
    }

    /// The fewest bytes that an epilogue can make of a routine's result, which have to fit the device.
    pub fn narrowest_bytes(&self, dtype: DType, shape: &[usize]) -> Result<u64> {
        self.stored_bytes(DType::U8, shape).or_else(|_| self.stored_bytes(dtype, shape))
    }

    /// The bytes of a tensor that is about to be stored, which have to fit the device.
    pub fn stored_bytes(&self, dtype: DType, shape: &[usize]) -> Result<u64> {
        let bytes = dtype.bytes_for(crate::layout::checked_len(shape)?);
        let limit = self.max_tensor_bytes;
        ensure!(bytes <= limit, TooLarge, "{dtype} {shape:?} takes {bytes} bytes, past this device's limit of {limit}");
        Ok(bytes)
    }
}
