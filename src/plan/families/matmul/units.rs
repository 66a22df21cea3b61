//! How every strategy divides a product into units, as `matmul/units.wgsl` describes it.

use super::{FactorSource, Product};
use crate::error::{Result, error};
use crate::kernel::Strategy;
use crate::layout::{Layout, PerAxis};
use crate::plan::budgets::{SHORT_AXIS, stored_lanes};
use crate::plan::draft::Draft;
use crate::plan::families::reduce::Rows;
use crate::plan::window::Window;
use crate::plan::{Expression, Place, Plan, Reduce};

/// The most inner indices that one thread sums, which bounds its loop trips and its time.
pub const MAX_SPLIT: usize = 1 << 15;
/// An inner stretch shorter than this is not worth a second pass.
const MIN_SPLIT: usize = 1 << 9;

/// The patches of the result that a strategy computes, and how it reads for them.
pub struct Units<'a> {
    pub strategy: &'static Strategy,
    /// The rows and columns of a patch.
    pub span: [usize; 2],
    pub per_workgroup: usize,
    /// How many keep the device busy.
    pub enough: usize,
    /// The columns that are finished before the next are begun.
    pub band_cols: usize,
    /// The inner indices in one step of a thread, and how many threads take steps in turns.
    pub depth: usize,
    pub team: usize,
    /// The most inner indices for one thread.
    pub longest_split: usize,
    /// What the ports `a` and `b` give, and in what blocks.
    pub reads: [(&'a Expression, [usize; 2]); 2],
    /// The results of one thread.
    pub tile: [usize; 2],
}

impl Plan<'_> {
    /// Launches `units` with the variables and parameters that `describe` adds, and then sums any splits.
    pub(super) fn in_units(
        &mut self,
        product: &Product,
        units: &Units,
        describe: impl for<'p, 'd> FnOnce(Draft<'p, 'd>) -> Draft<'p, 'd>,
    ) -> Result<()> {
        let Product { dtype, batches, inner, groups: [batch, rows, cols], target, .. } = *product;
        let (down, across) = (product.height.div_ceil(units.span[0]), product.width.div_ceil(units.span[1]));
        let room = (self.device.max_partial_bytes() / dtype.bytes_for(target.layout.len())) as usize;
        let useful =
            (units.enough / (batches * down * across)).min(inner / MIN_SPLIT.max(units.depth * units.team)).min(room);
        let splits = inner.div_ceil(units.longest_split * units.team).max(if inner > SHORT_AXIS { useful } else { 1 });
        let split_len = inner.div_ceil(splits).next_multiple_of(units.depth.max(8));
        let splits = inner.div_ceil(split_len);

        // The splits are the partial sums' first axis. Dropping axes of size 1 leaves room for it at any rank.
        let long: PerAxis<usize> = (0..target.layout.rank()).filter(|&axis| target.layout.shape()[axis] != 1).collect();
        let partial_shape = [&[splits], target.layout.pick(long.clone()).shape()].concat();
        let partials = (splits > 1).then(|| self.add_tensor(dtype, &partial_shape)).transpose();
        let partials =
            partials.map_err(|cause| error!(TooLarge, "the partial sums of {inner} terms do not fit: {cause}"))?;
        let mut partial_groups = product.groups.map(|axes| {
            axes.iter().filter_map(|axis| Some(1 + long.iter().position(|kept| kept == axis)?)).collect::<PerAxis<_>>()
        });
        partial_groups[0].insert(0, 0);
        let unchanged = Expression::product(dtype);
        let (epilogue, results, groups) = match &partials {
            Some(partials) => (&unchanged, partials, partial_groups.each_ref().map(|axes| &axes[..])),
            None => (product.epilogue, target, product.groups),
        };

        let lanes = stored_lanes(4, results.dtype.size_in_bytes(), epilogue.weight.compiled()).min(units.tile[1]);
        let each = (split_len / units.team) as u64 * u64::from(product.step_code(self)) + epilogue.work();
        let [(a, a_block), (b, b_block)] = units.reads;
        let draft = describe(Draft::new(self, units.strategy))
            .computing_in(dtype)
            .block(units.tile)
            .number("Depth", units.depth)
            .number("Lanes", lanes)
            .param("batches", batches)
            .param("layers", splits * batches)
            .param("units_down", down)
            .param("units_across", across)
            .param("band_units", across.min(units.band_cols.div_ceil(units.span[1])))
            .param("split_len", split_len)
            .param("chain_steps", (2 * split_len.isqrt()).div_ceil(units.depth));
        let draft = match product.a.source {
            FactorSource::Windows(windows) => windows.unfold(draft, "a", a, a_block).param("a_last_col", inner - 1),
            _ => draft.reads("a", a, Window { groups: [batch, rows, product.a.inner_axes], block: a_block }),
        };
        let draft = match product.b.source {
            FactorSource::Blocks(blocks) => blocks.decode(draft, b_block),
            FactorSource::Windows(windows) => windows.unfold(draft, "b", b, [b_block[1], b_block[0]]).number("Bits", 0),
            FactorSource::Matrices => {
                let window = Window { groups: [batch, product.b.inner_axes, cols], block: b_block };
                draft.reads("b", b, window).number("Bits", 0)
            }
        };
        let unfolds = [product.a, product.b].iter().any(|operand| matches!(operand.source, FactorSource::Windows(_)));
        let draft = if unfolds { draft } else { draft.number("Axes", 0) };
        draft.writes(epilogue, results, Window { groups, block: [1, lanes] }).finish(
            (splits * batches * down * across).div_ceil(units.per_workgroup),
            (units.tile[0] * units.tile[1]) as u64 * each,
        );

        if let Some(partials) = partials {
            let stride = target.layout.len() as i64;
            let whole = Layout::contiguous(target.layout.shape());
            let layout = Layout::new(whole.axes().chain([(splits, stride)]), 0);
            let terms = Expression::of(Place { layout, ..partials });
            self.reduce(&Rows::new(&Reduce::of_last_axis(&terms), [&terms; 2], product.epilogue, target));
        }
        Ok(())
    }
}
