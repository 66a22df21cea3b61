//! Reading through a key.

use wgtensor::binding::renamed;
use wgtensor::{Kind, Result};

use super::{Index, Original, Selection};
use crate::Array;

impl Array {
    /// [`get`](Self::get), if the key is only an array of ints. That is common, never waits, and needs no taking apart.
    pub fn rows(&self, key: &[Index]) -> Option<Result<Self>> {
        let [Index::Array(rows)] = key else { return None };
        let fits = rows.dtype.kind() == Kind::Int && rows.rank() > 0 && self.rank() > 0;
        fits.then(|| renamed("indexing", || self.tensor()?.take(rows.tensor()?, 0)).map(Self::new))
    }

    /// `x[key]`: a scalar for an int in every axis, a copy if the key has an array, and else a view.
    ///
    /// It waits for the count of a mask, and for an int scalar that a view depends on.
    pub async fn get(self, key: Vec<Index>) -> Result<Self> {
        if let Some(rows) = self.rows(&key) {
            return rows;
        }
        let is_int = |part: &Index| matches!(part, Index::Int(_)) || part.int_scalar().is_some();
        let is_element = key.len() == self.rank() && key.iter().all(is_int);
        let is_view = !is_element && key.iter().all(|part| part.array().is_none() || is_int(part));
        if is_view {
            for scalar in key.iter().filter_map(Index::int_scalar).filter(|scalar| !scalar.is_placeholder()) {
                scalar.base.index().await?;
            }
        }
        let selection = renamed("indexing", || Selection::new(&self.as_array()?, &key))?;
        if selection.picks.is_empty() {
            return if is_element { selection.view.element() } else { Ok(selection.view) };
        }
        if is_view {
            return renamed("indexing", || Original::view(selection));
        }
        let (moved, place, indexed) = (selection.moved().tensor(), selection.place, selection.axes.len());
        let rest = selection.view.rank() - indexed;
        let picked = if let Some(mask) = selection.only_mask() {
            moved?.mask_select_async(mask).await?
        } else if let ([pick], true) = (&selection.picks[..], selection.axes == [place]) {
            let taken = renamed("indexing", || selection.view.tensor()?.take(&pick.indices, place))?;
            return Ok(copy_for(&key, taken));
        } else {
            let selection = selection.without_masks().await?;
            renamed("indexing", || {
                selection.joint_shape()?;
                moved?.gather(&Vec::from_iter(selection.picks.into_iter().map(|pick| pick.indices)))
            })?
        };
        let joint = 0..picked.rank() - rest;
        let places = Vec::from_iter(joint.clone().map(|axis| axis + place));
        Ok(copy_for(&key, picked.moveaxis(Vec::from_iter(joint), places)?))
    }
}

fn copy_for(key: &[Index], picked: wgtensor::Tensor) -> Array {
    if key.iter().any(|part| matches!(part, Index::Ellipsis)) { Array::new(picked) } else { Array::result(picked) }
}
