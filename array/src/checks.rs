//! Writes through indices that are on the device, and so cannot be checked at the call.
//!
//! Such a write does nothing if an index is out of range, and leaves that index here. The next read reports it, whatever
//! it reads, since in NumPy the program would not have got so far.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use wgtensor::binding::{renamed, without_index_errors};
use wgtensor::prelude::*;
use wgtensor::{Operand, Result};

use crate::base::Base;

/// Past this many more than the last merge left, checks are merged, so that a loop without a read holds few.
const MOST_NEW: usize = 64;

/// The checks that no read has settled yet. A binding keeps one for its device, and settles it before each read.
#[derive(Default)]
pub struct Checks(Mutex<List>);

#[derive(Default)]
struct List {
    open: Vec<Check>,
    merged: usize,
}

/// An index that is out of range, or else 0, and the size of its axis.
#[derive(Clone)]
pub(crate) struct Witness {
    pub index: Tensor,
    pub size: Operand,
}

struct Check {
    base: Weak<Base>,
    witness: Witness,
}

impl Witness {
    /// The first of the two that has failed.
    fn or(self, later: Self) -> Result<Self> {
        let has_failed = self.index.ne(0)?;
        Ok(Self {
            index: has_failed.select(self.index, later.index)?,
            size: has_failed.select(self.size, later.size).into(),
        })
    }

    async fn outcome(&self) -> Result<()> {
        let index = self.index.to_scalar_async::<i64>().await?;
        if index == 0 {
            return Ok(());
        }
        let size =
            Tensor::full(self.index.device(), (), self.size.clone(), DType::I64)?.to_scalar_async::<i64>().await?;
        let refusal = error!(Index, "index {index} is out of range for an axis of size {size}, so nothing was written");
        renamed("assignment", || Err(refusal))
    }
}

impl Checks {
    fn list(&self) -> MutexGuard<'_, List> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether there is nothing to settle.
    pub fn is_empty(&self) -> bool {
        self.list().open.is_empty()
    }

    /// Forgets them all, as when their device is lost.
    pub fn clear(&self) {
        *self.list() = List::default();
    }

    pub(crate) fn add(&self, base: &Arc<Base>, witnesses: Vec<Witness>) -> Result<()> {
        let mut list = self.list();
        list.open.extend(witnesses.into_iter().map(|witness| Check { base: Arc::downgrade(base), witness }));
        if list.open.len() < 2 * list.merged + MOST_NEW {
            return Ok(());
        }
        let open = std::mem::take(&mut list.open);
        drop(list);
        let merged = one_for_each_base(open)?;
        let mut list = self.list();
        list.merged = merged.len();
        list.open.splice(0..0, merged);
        Ok(())
    }

    /// Waits for their outcome. Each failure is reported once, and leaves the array that was written to readable.
    pub async fn settle(&self) -> Result<()> {
        let open = std::mem::take(&mut *self.list()).open;
        let mut witnesses = open.iter().map(|check| check.witness.clone());
        let Some(first) = witnesses.next() else { return Ok(()) };
        let all = witnesses.try_fold(first, Witness::or)?;
        let Err(first_failure) = all.outcome().await else { return Ok(()) };
        for Check { base, witness } in open {
            if let Some(base) = base.upgrade()
                && witness.index.to_scalar_async::<i64>().await.is_ok_and(|index| index != 0)
            {
                // In `x[i] += 1` the values were read through the same indices, which spoiled them. None was written.
                let (tensor, version) = base.current();
                base.refresh(version, without_index_errors(&tensor).await?);
            }
        }
        Err(first_failure)
    }
}

/// Those of arrays that are gone become one.
fn one_for_each_base(checks: Vec<Check>) -> Result<Vec<Check>> {
    let (mut places, mut merged) = (HashMap::new(), Vec::<Check>::new());
    for Check { base, witness } in checks {
        let place = *places.entry((base.strong_count() > 0).then(|| base.as_ptr())).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(earlier) => earlier.witness = earlier.witness.clone().or(witness)?,
            None => merged.push(Check { base, witness }),
        }
    }
    Ok(merged)
}
