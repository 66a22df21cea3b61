//! The check that a device's matrix units pass before they are used. wgpu's support of them is experimental.

use std::sync::Arc;

use half::f16;
use smallvec::smallvec;

use super::{Argument, Engine, View};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::Layout;
use crate::plan::{Matmul, Orientation};
use crate::primitive::Primitive;

/// The rows, the inner size and the columns: more than one patch and one stage each, and none of them whole.
const SIZES: [usize; 3] = [136, 72, 144];

impl Engine {
    /// Whether the units get a small product right whose operands lie so. The first call for each way waits for it.
    pub(super) fn trusts_matrix_units(&self, orientation: Orientation) -> bool {
        let verdict = &self.matrix_unit_verdicts[2 * usize::from(orientation[0]) + usize::from(orientation[1])];
        // Not under the cell's lock: waiting runs callbacks, which may multiply too.
        verdict.get().copied().unwrap_or_else(|| {
            let is_right = self.testing.dry_run || self.product_is_right(orientation).unwrap_or(false);
            *verdict.get_or_init(|| is_right)
        })
    }

    fn product_is_right(&self, orientation: Orientation) -> Result<bool> {
        let [height, inner, width] = SIZES;
        let operand = |value: fn(usize, usize) -> f32, lines: usize, along_inner: bool| {
            let at =
                |at: usize| if along_inner { value(at / inner, at % inner) } else { value(at % lines, at / lines) };
            let halves: Vec<f16> = (0..lines * inner).map(|place| f16::from_f32(at(place))).collect();
            let strides = if along_inner { [inner, 1] } else { [1, lines] };
            let layout = Layout::new([(lines, strides[0] as i64), (inner, strides[1] as i64)], 0);
            Result::<_>::Ok(
                self.upload(bytemuck::cast_slice(&halves), DType::F16, &[halves.len()])?.with_layout(layout),
            )
        };
        let (a, b) = (operand(left, height, orientation[0])?, operand(right, width, orientation[1])?);
        let operands = smallvec![Argument::View(a), Argument::View(b.with_layout(b.layout.pick([1, 0])))];
        let matmul = Primitive::Routine(Arc::new(Matmul { promoted: DType::F16, checks_units: true }));
        let product = View::lazy(matmul, operands, DType::F32, &[height, width]);
        let sums = self.read(&product, |so_far, bytes, _| Ok([so_far.unwrap_or_default(), bytes.to_vec()].concat()))?;
        let sums = self.runtime.wait_for(sums)?;
        Ok(sums.chunks_exact(4).enumerate().all(|(at, bytes)| {
            let got: f32 = bytemuck::pod_read_unaligned(bytes);
            let want: f32 = (0..inner).map(|k| left(at / width, k) * right(at % width, k)).sum();
            got == want || (got.is_nan() && want.is_nan())
        }))
    }
}

/// Small whole numbers, so that every sum is exact. Three rows hold subnormals, an infinity and a NaN.
fn left(row: usize, k: usize) -> f32 {
    let whole = ((row * 31 + k * k * 7) % 61) as f32 - 30.0;
    match (row, k) {
        (1, _) => whole * f16::MIN_POSITIVE_SUBNORMAL.to_f32(),
        (2, 3) => f32::INFINITY,
        (3, 40) => f32::NAN,
        _ => whole,
    }
}

/// Large enough that sums in f16 would round.
fn right(col: usize, k: usize) -> f32 {
    ((col * col * 13 + k * 29) % 509) as f32 - 254.0
}
