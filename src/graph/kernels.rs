//! The ops that are queued at once, with what is lazy beneath them fused in.

use super::budget::Budget;
use super::job::Job;
use super::{Engine, View};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::Layout;
use crate::plan::{Expression, Place, Reducer, Reduction};

impl Engine {
    /// `reduction` of `x` cast to `computed_in`, as `dtype`. Reduced axes stay, with size 1.
    pub fn reduce(&self, reduction: &Reduction, x: &View, computed_in: DType, dtype: DType) -> Result<View> {
        let stays = |axis: &usize| reduction.reducer.applies || !reduction.axes.contains(axis);
        let shape: Vec<_> =
            (0..).zip(x.layout.shape()).map(|(axis, &size)| if stays(&axis) { size } else { 1 }).collect();
        self.compute(dtype, &shape, |job, target, taken| {
            // This is never bound, so any slot stands in for the one that `x` does not have yet.
            let as_stored = Expression::of(Place { slot: target.slot, dtype: x.node.dtype, layout: x.layout.clone() });
            let len = reduction.axes.iter().map(|&axis| x.layout.shape()[axis]).product();
            let x = job.bind(self.fuse(x, Budget::along_rows(&self.capabilities, taken, computed_in, len))?);
            let x = job.plan.cast(x, computed_in);
            let epilogue = job.plan.cast(Expression::product(reduction.reducer.gives(computed_in)), dtype);
            job.plan.reduce(reduction, [&x, &as_stored], &epilogue, target);
            Ok(())
        })
    }

    /// The running `reducer` of `x` along `axis`, as `dtype`.
    pub fn scan(&self, reducer: Reducer, x: &View, axis: usize, dtype: DType) -> Result<View> {
        self.compute(dtype, x.layout.shape(), |job, target, taken| {
            let budget = Budget::along_rows(&self.capabilities, taken, dtype.computed_in(), x.layout.shape()[axis]);
            let as_stored = Expression::of(Place { slot: target.slot, dtype: x.node.dtype, layout: x.layout.clone() });
            let x = job.bind(self.fuse(x, budget)?);
            let x = job.plan.cast(x, dtype.computed_in());
            job.plan.scan(reducer, [&x, &as_stored], axis, target);
            Ok(())
        })
    }

    /// A tensor that is put together from `pieces`, each a view of `dtype` and where it goes. Later pieces cover
    /// earlier ones.
    pub fn assemble(&self, pieces: &[(View, Layout)], dtype: DType, shape: &[usize]) -> Result<View> {
        self.compute(dtype, shape, |job, target, taken| {
            for (piece, layout) in pieces {
                let mut budget = Budget::elementwise(&self.capabilities, taken);
                budget.takes_matmul = false;
                let piece = job.bind(self.fuse(piece, budget)?);
                job.plan.map(&piece, &Place { layout: layout.clone(), ..*target });
            }
            Ok(())
        })
    }

    /// `table[indices[at], at]` for each position `at` of `indices`, where `spread` gives the table that shape. An
    /// index out of range spoils the result with the error that `refusal` makes of it.
    pub fn gather(
        &self,
        table: &View,
        spread: impl Fn(&Layout) -> Layout,
        indices: &View,
        refusal: impl FnOnce(i128) -> crate::Error + Send + 'static,
    ) -> Result<View> {
        let (dtype, shape) = (table.node.dtype, indices.layout.shape());
        if indices.layout.len() == 0 {
            return Ok(View::empty(dtype, shape));
        }
        let mut job = Job::new(self);
        let target = job.plan.add_tensor(dtype, shape)?;
        // One more binding holds the fault.
        let taken = self.capabilities.bindings_for(dtype.bytes_for(indices.layout.len())) + 1;
        let signed = indices.node.dtype.is_signed_int();
        // The indices get a quarter of the bindings, which is enough for one tensor of any size.
        let indices = self.fuse(
            indices,
            Budget::producer(&self.capabilities, self.capabilities.bindings - self.capabilities.bindings / 4),
        )?;
        let table = self.fuse(table, Budget::producer(&self.capabilities, taken + indices.cost.bindings as usize))?;
        let (table, indices) = (job.bind(table).viewed(spread), job.bind(indices));
        let fault = job.plan.gather(&table, indices, &target);
        let verdict = move |bytes: &[u8]| match bytemuck::pod_read_unaligned::<[u32; 3]>(bytes) {
            [0, ..] => Ok(()),
            [_, low, high] => {
                let index = u64::from(high) << 32 | u64::from(low);
                Err(refusal(if signed { index.cast_signed().into() } else { index.into() }))
            }
        };
        Ok(View::stored(job.run_checked(&target, Some((fault, Box::new(verdict))))?, dtype, shape))
    }

    /// A new tensor, written by what `plan` adds to a job. `plan` is told where, and how many bindings that takes.
    fn compute(
        &self,
        dtype: DType,
        shape: &[usize],
        plan: impl FnOnce(&mut Job, &Place, usize) -> Result<()>,
    ) -> Result<View> {
        let mut job = Job::new(self);
        let target = job.plan.add_tensor(dtype, shape)?;
        if target.layout.len() == 0 {
            return Ok(View::empty(dtype, shape));
        }
        plan(&mut job, &target, self.capabilities.bindings_for(dtype.bytes_for(target.layout.len())))?;
        Ok(View::stored(job.run(&target)?, dtype, shape))
    }
}
