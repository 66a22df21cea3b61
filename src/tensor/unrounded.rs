//! A choice between scalars is `f32`, but keeps their digits for an op in `f64`: it has a lazy twin of that dtype.

use std::sync::Arc;

use super::Tensor;
use crate::dtype::DType;
use crate::error::Result;
use crate::graph::View;
use crate::layout::Layout;

impl Tensor {
    /// This tensor as an operand of an op whose others have `dtype`, or are promoted to it.
    pub(crate) fn beside(&self, dtype: DType) -> &Self {
        self.unrounded.as_deref().filter(|_| dtype.part() == DType::F64).unwrap_or(self)
    }

    /// Another view of the same elements.
    pub(crate) fn with_layout(&self, layout: Layout) -> Self {
        let unrounded = self.unrounded.as_ref().filter(|unrounded| unrounded.layout() == self.layout());
        let unrounded = unrounded.map(|unrounded| Arc::new(unrounded.with_layout(layout.clone())));
        Self { unrounded, ..self.with_view(self.view.with_layout(layout)) }
    }

    /// This tensor at `view`, which has the same values: where they were, or in a copy that is compact or row-major.
    ///
    /// The twin gets the same layout, so that further views apply to both.
    pub(crate) fn moved_to(&self, view: View) -> Result<Self> {
        let unrounded = match &self.unrounded {
            Some(twin) if *twin.layout() != view.layout && !self.is_empty() => {
                let is_compact = twin.layout().compacted() == view.layout;
                let elements = if is_compact { twin.layout().in_memory_order() } else { twin.layout().clone() };
                let copy = twin.with_layout(elements).copied()?;
                Some(Arc::new(if is_compact { copy.with_layout(view.layout.clone()) } else { copy }))
            }
            twin => twin.clone(),
        };
        Ok(Self { unrounded, ..self.with_view(view) })
    }
}
