//! The elements that an array and its views share.

use std::sync::{Mutex, MutexGuard, PoisonError};

use wgtensor::binding::{self, Layout};
use wgtensor::{DType, Device, Result, Tensor};

use crate::index::Original;

/// A tensor that each write replaces. Only the row-major order of its elements counts, not its shape.
///
/// No op runs under its lock, since an op may wait, and let go of a lock of the host's meanwhile.
pub struct Base {
    pub device: Device,
    pub dtype: DType,
    pub len: usize,
    /// The moment of its making.
    made: u64,
    original: Option<Box<Original>>,
    state: Mutex<State>,
}

struct State {
    tensor: Tensor,
    /// The number of writes so far.
    version: u64,
    /// Its one element, if that has been read as an index.
    index: Option<isize>,
}

impl Base {
    pub fn new(tensor: Tensor) -> Self {
        let (device, dtype, len) = (tensor.device().clone(), tensor.dtype(), tensor.len());
        Self {
            device,
            dtype,
            len,
            made: binding::moment(),
            original: None,
            state: Mutex::new(State { tensor, version: 0, index: None }),
        }
    }

    pub(crate) fn copy_of(original: Original, tensor: Tensor) -> Self {
        Self { original: Some(Box::new(original)), ..Self::new(tensor) }
    }

    /// Takes over any change to what it is a copy of.
    pub fn catch_up(&self) -> Result<()> {
        if let Some(tensor) = self.original.as_ref().map(|original| original.changed()).transpose()?.flatten() {
            let mut state = self.state();
            *state = State { tensor, version: state.version + 1, index: None };
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Its tensor and version. Whatever keeps that tensor keeps the next write from happening in place.
    pub fn current(&self) -> (Tensor, u64) {
        let state = self.state();
        (state.tensor.clone(), state.version)
    }

    /// Takes a better tensor of the values that it had at `version`, unless they have changed since.
    pub fn refresh(&self, version: u64, mut tensor: Tensor) {
        let mut state = self.state();
        if state.version == version {
            std::mem::swap(&mut state.tensor, &mut tensor);
        }
    }

    /// Replaces its tensor with what `change` makes of that. If another thread was quicker, it starts again from that
    /// one's result, so neither write is lost.
    pub fn update(&self, change: impl Fn(&Tensor) -> Result<Tensor>) -> Result<()> {
        binding::check_write(self.made)?;
        if let Some(original) = &self.original {
            self.catch_up()?;
            return original.write(&change(&self.current().0)?);
        }
        loop {
            let (old, version) = self.current();
            let tensor = change(&old)?;
            let mut state = self.state();
            if state.version == version {
                *state = State { tensor, version: version + 1, index: None };
                return Ok(());
            }
        }
    }

    /// The view `layout` of its elements.
    pub fn strided(&self, layout: &Layout) -> Result<Tensor> {
        let (tensor, version) = self.current();
        if let Some(view) = binding::strided(&tensor, layout)? {
            return Ok(view);
        }
        // The copy stays, or each use of this view would make another.
        let copy = tensor.contiguous()?;
        self.refresh(version, copy.clone());
        strided(&copy, layout)
    }

    pub fn known_index(&self) -> Option<isize> {
        self.state().index
    }

    /// Reads its one int, once.
    pub async fn index(&self) -> Result<isize> {
        if let Some(index) = self.known_index() {
            return Ok(index);
        }
        let (tensor, version) = self.current();
        let int = if self.dtype == DType::I64 { tensor } else { tensor.saturating_cast(DType::I64)? };
        let index = int.to_scalar_async::<i64>().await?.clamp(isize::MIN as i64, isize::MAX as i64) as isize;
        let mut state = self.state();
        if state.version == version {
            state.index = Some(index);
        }
        Ok(index)
    }
}

/// The view `layout` of the elements of `x` in row-major order.
pub fn strided(x: &Tensor, layout: &Layout) -> Result<Tensor> {
    match binding::strided(x, layout)? {
        Some(view) => Ok(view),
        None => binding::strided(&x.contiguous()?, layout)?.ok_or_else(|| error!(Driver, "a copy has no strides")),
    }
}
