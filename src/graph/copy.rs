//! Copies to and from a caller's buffers at any byte, though wgpu copies only whole words.

use std::ops::Range;

use smallvec::smallvec;

use super::{Argument, Engine, View};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernel::Step;
use crate::layout::Layout;
use crate::plan::{Assemble, PADDING};
use crate::runtime::{Status, Storage, words_around};

impl Engine {
    /// `view` in `dtype`, as a node of its own.
    fn cast(&self, view: &View, dtype: DType) -> Result<View> {
        self.elementwise(
            Step::cast(view.node.dtype, dtype),
            smallvec![Argument::View(view.clone())],
            view.layout.shape(),
        )
    }

    /// A tensor of the `bytes` of `source`.
    pub fn copy_in(&self, source: &wgpu::Buffer, bytes: Range<u64>, dtype: DType, shape: &[usize]) -> Result<View> {
        let (skipped, len) = (bytes.start % 4, bytes.end - bytes.start);
        let mut storage = self.words_of(source, words_around(&bytes))?;
        self.backlog.note_stored(len);
        if dtype == DType::Bool || (skipped != 0 && len != 0) {
            let moved_as = if dtype == DType::Bool { dtype } else { DType::U8 };
            storage = self.store(&self.cast(&self.bytes_of(storage, skipped..skipped + len)?, moved_as)?.node)?;
        }
        Ok(View::stored(Storage { bytes: len, ..storage }, dtype, shape))
    }

    /// Writes the elements of `view` to `target` at `offset`. Returns them with the copy added to their status.
    ///
    /// `before_copy` may refuse them by that status.
    pub fn copy_out(
        &self,
        view: &View,
        target: &wgpu::Buffer,
        offset: u64,
        before_copy: impl FnOnce(&Status) -> Result<()>,
    ) -> Result<Storage> {
        let (mut storage, mut bytes) = self.contiguous(view)?;
        let len = bytes.end - bytes.start;
        let direct = if offset.is_multiple_of(4) { len / 4 * 4 } else { 0 };
        if !bytes.start.is_multiple_of(4) || (bytes.start != 0 && direct < len) {
            (storage, bytes) = self.contiguous(&self.cast(view, view.node.dtype)?)?;
        }
        let mut status = storage.status.clone();
        let mut stretches =
            vec![(&storage.buffer.allocation.buffer, bytes.start..bytes.start + direct, offset / 4 * 4)];
        let merged;
        if direct < len {
            // The words that are shared with the caller's other data are fetched, and go back with ours merged in.
            let words = words_around(&(offset + direct..offset + len));
            let theirs = self.bytes_of(self.words_of(target, words.clone())?, 0..words.end - words.start)?;
            let (whole, ours) = (theirs.layout.clone(), self.bytes_of(storage.clone(), direct..len)?);
            let part = whole.narrow(0, (offset % 4) as usize, ours.layout.len(), 1);
            let assemble = Assemble { name: "copy_to_buffer", has_base: true, parts: vec![part] };
            let [both] = self.call(assemble, [&theirs, &ours], [(DType::U8, whole.shape())])?;
            merged = self.store(&both.node)?;
            status.inherit(&merged.status);
            stretches.push((&merged.buffer.allocation.buffer, 0..merged.bytes, words.start));
        }
        before_copy(&status)?;
        self.runtime.copy_alone(&stretches, target, &mut status)?;
        Ok(Storage { status, ..storage })
    }

    fn words_of(&self, source: &wgpu::Buffer, words: Range<u64>) -> Result<Storage> {
        let (bytes, limit) = (words.end - words.start, self.capabilities.max_tensor_bytes);
        ensure!(
            bytes <= limit,
            TooLarge,
            "the whole words to copy take {bytes} bytes, past this device's limit of {limit}"
        );
        self.runtime.copy_in(source, words, bytes.next_multiple_of(PADDING))
    }

    /// Some `bytes` of `storage` as a row of `u8`.
    fn bytes_of(&self, storage: Storage, bytes: Range<u64>) -> Result<View> {
        let len = usize::try_from(bytes.end - bytes.start).unwrap_or(usize::MAX);
        self.capabilities.stored_bytes(DType::U8, &[len])?;
        Ok(View::stored(storage, DType::U8, &[len]).with_layout(Layout::new([(len, 1)], bytes.start as i64)))
    }
}
