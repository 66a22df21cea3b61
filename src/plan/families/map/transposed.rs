//! Operands that lie across the result, turned in tiles of workgroup memory.

use crate::kernel::{Hole, ProgramValue, Strategy, strategy};
use crate::layout::PerAxis;
use crate::plan::budgets::UNROLLED_CODE;
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Expression, GPU_THREADS, Place, Plan, count};

static TRANSPOSED: Strategy = strategy!("map/transposed");

/// A port for each operand that is staged. Any further ones are read through the cache, which holds their tiles.
const STAGED: [&str; 2] = ["staged0", "staged1"];
/// Along a shorter side most of a tile would be idle, and the cache serves an operand as well.
const SHORTEST_SIDE: usize = 16;

/// The axis among `leading` along which an operand of `x` lies, where that is worth tiles.
pub fn axis(x: &Expression, leading: &[usize], cols: &[usize]) -> Option<usize> {
    let is_worthwhile = count(&x.shape, cols) >= SHORTEST_SIDE && x.code() <= UNROLLED_CODE;
    let mut long = leading.iter().copied().filter(|&axis| is_worthwhile && x.shape[axis] >= SHORTEST_SIDE);
    long.rfind(|&axis| x.inputs.iter().any(|input| lies_along(input, axis, cols)))
}

fn lies_along(input: &Place, axis: usize, cols: &[usize]) -> bool {
    let stride = |axis: usize| input.layout.strides()[axis].abs();
    input.slot.is_some() && stride(axis) == 1 && cols.last().is_some_and(|&last| stride(last) > 1)
}

impl Plan<'_> {
    pub(super) fn map_transposed(
        &mut self,
        x: &Expression,
        target: &Place,
        leading: &[usize],
        axis: usize,
        cols: &[usize],
    ) {
        let (staged, rest) = without_staged(x, |input| lies_along(input, axis, cols));
        let sizes = || staged.iter().map(|input| input.dtype.size_in_bytes());
        // In a tile a narrow element takes a whole word.
        let element_bytes: usize = sizes().map(|size| size.max(4)).sum();
        let fits = |&[height, width]: &[usize; 2]| {
            height * (width + 1) * element_bytes <= self.device.workgroup_bytes.min(17 << 10)
        };
        let [height, width] = [[64, 64], [32, 64], [32, 32]].into_iter().find(fits).unwrap_or([16, 16]);
        let (rows, lanes) = (16 / sizes().max().unwrap_or(1), x.stored_lanes(cols, target));

        let outer: PerAxis<usize> = leading.iter().copied().filter(|&other| other != axis).collect();
        let groups = [&outer[..], &[axis], cols];
        let [down, across] = [x.shape[axis].div_ceil(height), count(&x.shape, cols).div_ceil(width)];
        let mut draft = Draft::new(self, &TRANSPOSED)
            .barriers(true)
            .block([rows, lanes])
            .number("Height", height)
            .number("Width", width)
            .hole("Staged", Hole::Types(staged[0].dtype, staged.get(1).map(|second| second.dtype)))
            .param("tiles_down", down)
            .param("tiles_across", across)
            .reaching(x.places().chain([target]));
        for (name, input) in STAGED.into_iter().zip(staged) {
            draft = draft.reads(name, &Expression::of(input), Window { groups, block: [rows, 1] });
        }
        draft
            .writes(&rest, target, Window { groups, block: [1, lanes] })
            .finish(count(&x.shape, &outer) * down * across, x.work() * (height * width / GPU_THREADS) as u64);
    }
}

/// The inputs of `x` that are staged, and `x` with those as its products.
fn without_staged(x: &Expression, is_transposed: impl Fn(&Place) -> bool) -> (Vec<Place>, Expression) {
    let (mut staged, mut rest) = (Vec::new(), Expression { inputs: Vec::new(), ..x.clone() });
    let values = rest.program.values.iter_mut().filter(|value| matches!(value, ProgramValue::Input(_)));
    for (value, input) in values.zip(&x.inputs) {
        if is_transposed(input) && staged.len() < STAGED.len() {
            *value = ProgramValue::Product(input.dtype);
            staged.push(input.clone());
        } else {
            rest.inputs.push(input.clone());
        }
    }
    (staged, rest)
}
