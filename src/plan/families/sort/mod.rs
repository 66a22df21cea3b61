//! Stable sorts along the last axis.

mod bitonic;
mod radix;

use crate::dtype::DType;
use crate::error::Result;
use crate::layout::PerAxis;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Family, Plan, Routine};

/// Sorts the rows of its operand. Of a row that [is short](Sort::longest_short_row), the result may keep just the start.
#[derive(Hash)]
pub struct Sort {
    pub name: &'static str,
    pub gives: Sorted,
    pub is_descending: bool,
    /// The lowest bytes of a key, beyond which none differs.
    pub key_bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sorted {
    Values,
    Indices,
    /// For `u32` in ascending order: a `u64` with the value in its low word, and its index in the high one.
    Pairs,
}

impl Sorted {
    pub fn dtype(self, values: DType) -> DType {
        match self {
            Self::Values => values,
            Self::Indices => DType::I64,
            Self::Pairs => DType::U64,
        }
    }

    /// Its name in the templates.
    fn name(self) -> &'static str {
        match self {
            Self::Values => "Values",
            Self::Indices => "Indices",
            Self::Pairs => "Pairs",
        }
    }
}

impl Sort {
    /// Rows up to this length are sorted in one dispatch.
    pub fn longest_short_row(device: &Capabilities) -> usize {
        bitonic::threads(device) * bitonic::SLOTS
    }

    /// What turns a key into one that ascends.
    fn flip(&self) -> usize {
        if self.is_descending { u32::MAX as usize } else { 0 }
    }
}

impl Routine for Sort {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Sort(self)
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let x = &operands[0].values;
        let axes: PerAxis<usize> = (0..x.shape.len()).collect();
        let (rows, cols) = axes.split_at(axes.len() - 1);
        let window = Window { groups: [&[], rows, cols], block: [1, 1] };
        if x.shape[rows.len()] <= Self::longest_short_row(plan.device) {
            plan.sort_in_workgroups(self, x, &targets[0], window);
            return Ok(());
        }
        plan.sort_by_digits(self, x, &targets[0], window)
    }
}
