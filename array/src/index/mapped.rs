//! `x[i]` for an int that differs between the examples of a `vmap`. No strides reach it, so it is a copy that is kept in step.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use wgtensor::binding::Combine;
use wgtensor::{Result, Tensor};

use super::{Places, Selection, Write};
use crate::Array;
use crate::base::Base;

/// What a base is such a copy of.
pub(crate) struct Original {
    selection: Selection,
    /// That of the original's base when the two were last alike.
    version: AtomicU64,
}

impl Original {
    /// An array that acts as the view which `selection` picks by its ints.
    pub fn view(selection: Selection) -> Result<Array> {
        let (tensor, is_writeable) = (picked(&selection)?, selection.view.is_writeable);
        let (version, array) = (selection.view.base.current().1.into(), Array::new(tensor.clone()));
        Ok(Array { base: Arc::new(Base::copy_of(Self { selection, version }, tensor)), is_writeable, ..array })
    }

    /// Its values, if it has been written to since they were last taken.
    pub fn changed(&self) -> Result<Option<Tensor>> {
        let base = &self.selection.view.base;
        base.catch_up()?;
        let version = base.current().1;
        (self.version.swap(version, Ordering::Relaxed) != version).then(|| picked(&self.selection)).transpose()
    }

    /// Takes all the values of its copy.
    pub fn write(&self, values: &Tensor) -> Result<()> {
        let values = values.reshape(&self.selection.moved().shape()[self.selection.picks.len()..])?;
        Write::combining("assignment", Places::new(&self.selection, true)?, values, Combine::Replace)?.apply()
    }
}

fn picked(selection: &Selection) -> Result<Tensor> {
    selection.moved().tensor()?.gather(&Vec::from_iter(selection.picks.iter().map(|pick| &pick.indices)))
}
