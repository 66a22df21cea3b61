//! Writing through a key.

use wgtensor::Result;
use wgtensor::binding::{Combine, renamed};
use wgtensor::prelude::*;

use super::{Index, Places, Selection};
use crate::array::fitted;
use crate::{Array, Value};

/// Makes a new table of the old one.
#[cfg(not(target_family = "wasm"))]
type Scatter = Box<dyn Fn(&Places, Tensor) -> Result<Tensor> + Send>;
#[cfg(target_family = "wasm")]
type Scatter = Box<dyn Fn(&Places, Tensor) -> Result<Tensor>>;

/// A write that has all that it had to wait for.
#[must_use = "nothing is written until it is applied"]
pub struct Write {
    op: &'static str,
    change: Change,
}

enum Change {
    None,
    Dense { view: Array, values: Tensor, mask: Option<Tensor> },
    Scattered(Places, Scatter),
}

impl Write {
    pub(crate) fn scattered(op: &'static str, places: Places, scatter: Scatter) -> Self {
        Self { op, change: Change::Scattered(places, scatter) }
    }

    pub(crate) fn combining(op: &'static str, places: Places, values: Tensor, combine: Combine) -> Result<Self> {
        let values = renamed(op, || places.arranged(values))?;
        let scatter = move |places: &Places, table: Tensor| places.scatter(&table, &places.rows, &values, combine);
        Ok(Self::scattered(op, places, Box::new(scatter)))
    }

    /// Writes. If an index on the device is out of range, nothing changes, and the next read of the array is an error.
    pub fn apply(self) -> Result<()> {
        renamed(self.op, || match self.change {
            Change::None => Ok(()),
            Change::Dense { view, values, mask } => view.write(values, mask.as_ref()),
            Change::Scattered(places, scatter) => {
                places.view.check_writeable()?;
                let change = |base: &Tensor| places.changed(base, |table| scatter(&places, table));
                if places.is_empty() { Ok(()) } else { places.view.base.update(change) }
            }
        })
    }
}

impl Array {
    /// `x[key] = value`. It waits for the count of a mask, unless that gets one value.
    pub async fn assignment(self, key: Vec<Index>, value: Value) -> Result<Write> {
        let op = "assignment";
        let selection = renamed(op, || self.check_writeable().and_then(|()| Selection::new(&self, &key)))?;
        // This is how `x[key] += y` ends, when the view has been changed already.
        if selection.picks.is_empty() && matches!(&value, Value::Array(given) if given.is_same_view(&selection.view)) {
            return Ok(Write { op, change: Change::None });
        }
        let values = renamed(op, || value.assigned(self.device(), self.dtype))?;
        let change = match selection.only_mask() {
            _ if selection.picks.is_empty() => {
                let values = renamed(op, || fitted(values, selection.view.shape()))?;
                Change::Dense { view: selection.view, values, mask: None }
            }
            Some(mask) if values.len() == 1 => {
                let view = selection.moved();
                let mask = mask.reshape([mask.shape(), &vec![1; view.rank() - mask.rank()]].concat())?;
                Change::Dense { view, values: values.reshape(())?, mask: Some(mask) }
            }
            _ => {
                let selection = selection.without_masks().await?;
                return Write::combining(op, renamed(op, || Places::new(&selection, true))?, values, Combine::Replace);
            }
        };
        Ok(Write { op, change })
    }
}
