//! Matrix products.

use smallvec::smallvec;

use super::draft::Draft;
use super::tuning::{KERNEL_CODE, Tuning, UNROLLED_CODE, stored_lanes};
use super::window::Window;
use super::{Expression, Place, Plan, Reducer, Reduction, count};
use crate::dtype::{DType, Kind};
use crate::error::{Result, error};
use crate::kernel::{Family, Function, Step, Value};
use crate::layout::PerAxis;
use crate::op;

/// The longest inner stretch that one thread sums, which bounds its loop trips and its time.
const MAX_SPLIT: usize = 1 << 15;
/// An inner stretch shorter than this is not worth a second pass.
const MIN_SPLIT: usize = 1 << 10;
/// A staged workgroup is this many threads wide and high.
const STAGED_SIDE: usize = 16;
const _: () = assert!(Tuning::GPU.threads == STAGED_SIDE * STAGED_SIDE, "matmul.wgsl is written for this shape");
/// A thread here does the work of many, so this many times fewer than usual keep a device busy.
const THREAD_WORTH: usize = 8;

/// The shape of one thread's work.
#[derive(Clone, Copy)]
struct Tile {
    rows: usize,
    cols: usize,
    /// Inner indices in one step.
    depth: usize,
    staged: bool,
}

impl Tile {
    /// The results of one unit of work: a thread, or a staged workgroup.
    fn span(self) -> [usize; 2] {
        [self.rows, self.cols].map(|side| if self.staged { side * STAGED_SIDE } else { side })
    }
}

/// The dtype in which products of `dtype` are summed. Ints wrap, so unsigned words serve for every sign and width.
fn accumulated_in(dtype: DType) -> DType {
    match (dtype.kind(), dtype.size_in_bytes()) {
        (Kind::Int, 8) => DType::U64,
        (Kind::Int, _) => DType::U32,
        _ => dtype.computed_in(),
    }
}

impl Plan<'_> {
    /// Stores `epilogue` of `a` times `b` in `target`. `a` is `[batch.., m, k]`, `b` is `[batch.., k, n]`, and both
    /// have the dtype that the epilogue takes.
    pub fn matmul(&mut self, a: Expression, b: Expression, mut epilogue: Expression, target: &Place) -> Result<()> {
        let dtype = accumulated_in(a.program.dtype());
        let (a, b) = (self.cast(a, dtype), self.cast(b, dtype));
        epilogue.program.take_product_as(dtype);

        let shape = target.layout.shape();
        let (m, n) = (shape.len() - 2, shape.len() - 1);
        // Where every batch has the same right-hand matrix, the batches are simply more rows.
        let shared_b = b.inputs.iter().all(|input| input.layout.strides()[..m].iter().all(|&stride| stride == 0));
        let axes: PerAxis<usize> = (0..=m).collect();
        let (batch, rows) = axes.split_at(if shared_b { 0 } else { m });
        let (batches, height, width, inner) = (count(shape, batch), count(shape, rows), shape[n], a.shape[n]);
        if height == 1 || width == 1 {
            self.matvec(a, b, &epilogue, target);
            return Ok(());
        }

        let tuning = self.device.tuning;
        let step = self.device.library().weight(&format!("{}_accumulate", dtype.wgsl()));
        let tile = self.tile(dtype, step.code, [batches, height, width]);
        let (down, across) = (height.div_ceil(tile.span()[0]), width.div_ceil(tile.span()[1]));
        let units_per_group = if tile.staged { 1 } else { tuning.threads };
        let threads = (batches * down * across).saturating_mul(tuning.threads / units_per_group);
        let useful_splits = (tuning.enough_threads / THREAD_WORTH / threads).min(inner / MIN_SPLIT);
        // Splits also keep a large product's operands in a CPU's cache, as far as there is room for the partial sums.
        let room = self.device.max_partial_bytes() / dtype.bytes_for(batches * height * width);
        let is_large = height.min(width) >= tuning.band_depth;
        let cached_splits = if is_large { (inner.div_ceil(tuning.band_depth) as u64).min(room) as usize } else { 1 };
        let split_len = inner
            .div_ceil(inner.div_ceil(MAX_SPLIT).max(useful_splits).max(cached_splits))
            .next_multiple_of(tile.depth.max(8));
        let splits = inner.div_ceil(split_len);

        let partial_shape = [splits * batches, height, width];
        let partials = (splits > 1).then(|| self.add_tensor(dtype, &partial_shape)).transpose();
        let partials =
            partials.map_err(|cause| error!(Limit, "the partial sums of {inner} terms do not fit: {cause}"))?;
        let unchanged = Expression::product(dtype);
        let (tile_epilogue, tile_target, groups): (_, _, [&[usize]; 3]) = match &partials {
            Some(partials) => (&unchanged, partials, [&[0], &[1], &[2]]),
            None => (&epilogue, target, [batch, rows, &[n]]),
        };
        let lanes = stored_lanes(4, tile_target.dtype.size_in_bytes(), tile_epilogue.weight.compiled()).min(tile.cols);
        let blocks = if tile.staged { [[4, 4]; 2] } else { [[tile.rows, tile.depth], [tile.depth, tile.cols]] };
        let thread_work = (tile.rows * tile.cols) as u64 * (split_len as u64 * u64::from(step.code) + epilogue.work());
        Draft::new(self, Family::Matmul)
            .name("T", dtype.wgsl())
            .number("Rows", tile.rows)
            .number("Cols", tile.cols)
            .number("Depth", tile.depth)
            .number("Lanes", lanes)
            .number("Rest", tile.rows * tile.cols - lanes)
            .barrier_flag("Staged", tile.staged)
            .flag("Ragged", !tile.staged && !inner.is_multiple_of(tile.depth))
            .param("batches", batches)
            .param("units_down", down)
            .param("units_across", across)
            .param("band_units", across.min(tuning.band_cols / tile.span()[1]))
            .param("splits", splits)
            .param("split_len", split_len)
            .param("chain", (2 * split_len.isqrt()).next_multiple_of(tile.depth))
            .reads("a", &a, Window { groups: [batch, rows, &[n]], block: blocks[0] })
            .reads("b", &b, Window { groups: [batch, &[m], &[n]], block: blocks[1] })
            .writes(tile_epilogue, tile_target, Window { groups, block: [1, lanes] })
            .finish((splits * batches * down * across).div_ceil(units_per_group), thread_work);

        if let Some(partials) = partials {
            let layout = crate::layout::Layout::contiguous(&[&[splits], shape].concat());
            let splits_last = Place { layout: layout.pick((1..=shape.len()).chain([0])), ..partials };
            self.sum_last_axis(&Expression::of(splits_last), &epilogue, target);
        }
        Ok(())
    }

    fn tile(&self, dtype: DType, step_code: u32, [batches, height, width]: [usize; 3]) -> Tile {
        let tuning = self.device.tuning;
        let side = height.min(width);
        if dtype.size_in_bytes() == 4 && tuning.cooperates && side >= 2 * STAGED_SIDE {
            // Either slab has 128 blocks of 4 x 4, one for each thread of half a workgroup.
            let large = side >= 128 && batches * height * width >= 4 * tuning.enough_threads;
            let (side, depth) = if large { (8, 16) } else { (4, 32) };
            return Tile { rows: side, cols: side, depth, staged: true };
        }
        let largest = if dtype.size_in_bytes() == 4 && side >= 32 { 0 } else { 1 };
        let sizes =
            [(8, 8, 4), (4, 4, 4), (4, 4, 2), (2, 4, 2), (2, 2, 2), (2, 2, 1), (1, 2, 1)].into_iter().skip(largest);
        let fits = |&(rows, cols, depth): &(usize, usize, usize)| {
            // Each result also takes an add outside of the inner loop, which weighs about half a step.
            let code = (rows * cols * (2 * depth + 1) / 2) as u32 * step_code;
            code <= if depth == 1 { KERNEL_CODE / 2 } else { UNROLLED_CODE }
        };
        let (rows, cols, depth) = sizes.into_iter().find(fits).unwrap_or((1, 1, 1));
        Tile { rows, cols, depth, staged: false }
    }

    /// A product with one row or column has nothing to reuse in a tile. It is a sum over `[batch.., m, n, k]` with the
    /// multiplication fused in, which the reduction kernel reads at full speed in either orientation.
    fn matvec(&mut self, a: Expression, b: Expression, epilogue: &Expression, target: &Place) {
        let (dtype, shape) = (a.program.dtype(), target.layout.shape());
        let (m, n) = (shape.len() - 2, shape.len() - 1);
        let mut terms = a.viewed(|a| a.repeat_at(n, &shape[n..]));
        let b = b.viewed(|b| b.pick((0..m).chain([n, m])).repeat_at(m, &shape[m..n]));
        let operands = smallvec![terms.program.values.len() - 1, terms.program.append(&b.program)];
        let multiply = Step { function: Function::Op(op::mul), computed_in: dtype, dtype };
        terms.weight = terms.weight + b.weight + multiply.weight([dtype; 2].into_iter(), self.device.library());
        terms.program.push(Value::Step(multiply, operands));
        terms.inputs.extend(b.inputs);
        terms.scalars.extend(b.scalars);
        self.sum_last_axis(&terms, epilogue, target);
    }

    fn sum_last_axis(&mut self, terms: &Expression, epilogue: &Expression, target: &Place) {
        let sum = Reduction { reducer: Reducer::SUM, axes: &[terms.shape.len() - 1], setting: [0; 2] };
        self.reduce(&sum, [terms; 2], epilogue, target);
    }
}
