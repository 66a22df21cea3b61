//! Kernels that test the device itself. They are none of the program's work, so they do not count as its dispatches.

use std::sync::Arc;

use super::{Binding, Dispatch, Pipeline, Runtime};
use crate::error::Result;

const WORD_BYTES: usize = size_of::<u32>();

impl Runtime {
    /// Runs `groups` workgroups of `source`, and returns what they leave in the `N` words at binding 1. Those start as
    /// zeros, and binding 0 is a uniform of four zeros. On native it blocks until the queue gets that far.
    pub async fn self_check<const N: usize>(&self, label: &str, source: &str, groups: u32) -> Result<[u32; N]> {
        let read = self.run_check(&self.compile_check(label, source)?, [groups, 1], N).await?;
        let mut read = read.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        Ok([(); N].map(|()| read.next().unwrap_or(0)))
    }

    pub(super) fn compile_check(&self, label: &str, source: &str) -> Result<Arc<Pipeline>> {
        Pipeline::compile(self.gpu(), label, source, &[true], super::KernelGuarantees::default()).map(Arc::new)
    }

    pub(super) async fn run_check(&self, pipeline: &Arc<Pipeline>, grid: [u32; 2], words: usize) -> Result<Vec<u8>> {
        let (pipeline, bytes) = (Arc::clone(pipeline), 0..(words * WORD_BYTES) as u64);
        let mut words = self.upload(&vec![0; words * WORD_BYTES], bytes.end)?;
        words.status.add(&pipeline.compiled);
        let bindings = [Binding::Bytes(Arc::clone(&words.buffer.allocation), bytes.clone())].into_iter().collect();
        let dispatch = Dispatch { pipeline, params: vec![0; 4], bindings, grid, work: 0, bytes_moved: 0 };
        self.record_uncounted(dispatch, &mut words.status);

        let readback = self.read(&words, bytes, |_, only_piece, _| Ok(only_piece.to_vec()));
        #[cfg(not(target_family = "wasm"))]
        return self.wait_for(readback?);
        #[cfg(target_family = "wasm")]
        self.future_of(readback).await
    }
}
