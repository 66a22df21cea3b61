//! The check that each kernel for matrix units passes on a device before it is used. wgpu's support of them is experimental.
//!
//! A check is a small problem with more than one tile and stage along each axis, none of them whole. It is solved many times
//! over in one dispatch, which fills the GPU as real work does, so that a race between threads can show.

use std::sync::{Arc, OnceLock};

use half::f16;

use super::{Argument, Engine, View};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::Layout;
use crate::plan::{Attend, ConvAxis, Convolution, Matmul, OnUnits, Orientation, Routine, UnitKernel};
use crate::primitive::Primitive;

/// That makes about 200 workgroups. An adapter that runs one or two at a time gets by with two.
const COPIES: usize = 96;
/// The rows and the columns of a product. The columns are also the pixels of a square image.
const HEIGHT: usize = 136;
const SIDE: usize = 12;
const WIDTH: usize = SIDE * SIDE;

/// For each kernel that has been checked, what it got wrong.
#[derive(Default, PartialEq, Eq)]
pub struct KernelVerdicts {
    matmul: [[KernelVerdict; 2]; 2],
    convolution: [[KernelVerdict; 2]; 2],
    attention: KernelVerdict,
}

type KernelVerdict = OnceLock<Result<(), String>>;

impl KernelVerdicts {
    fn of(&self, kernel: UnitKernel) -> &KernelVerdict {
        match kernel {
            UnitKernel::Matmul([a, b]) => &self.matmul[usize::from(a)][usize::from(b)],
            UnitKernel::Convolution([a, b]) => &self.convolution[usize::from(a)][usize::from(b)],
            UnitKernel::Attention => &self.attention,
        }
    }

    /// Each with the name of its op.
    pub fn so_far(&self) -> impl Iterator<Item = (&'static str, &Result<(), String>)> {
        let ops = [
            ("matmul", self.matmul.as_flattened()),
            ("convolution", self.convolution.as_flattened()),
            ("attention", std::slice::from_ref(&self.attention)),
        ];
        ops.into_iter().flat_map(|(op, cells)| cells.iter().filter_map(move |cell| Some((op, cell.get()?))))
    }
}

/// A true result, and how far from it the op's error bound lets one lie. Units need not be exact even on whole numbers.
struct Expected {
    value: f64,
    slack: f64,
}

impl Expected {
    /// A sum, within so many ULP of the sum of the magnitudes.
    fn sum(terms: impl Iterator<Item = f64>, ulp: f64) -> Self {
        let (value, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
        Self { value, slack: ulp * size * f64::from(f32::EPSILON) }
    }

    fn admits(&self, got: f64) -> bool {
        match self.value.is_finite() {
            true => (got - self.value).abs() <= self.slack,
            false => got == self.value || (got.is_nan() && self.value.is_nan()),
        }
    }
}

impl Engine {
    /// Whether the units get `kernel` right. The first call for each waits for its check.
    pub(super) fn trusts_matrix_units(&self, kernel: UnitKernel) -> bool {
        let verdict = self.matrix_unit_verdicts.of(kernel);
        // Not under the cell's lock: waiting runs callbacks, which may multiply too.
        let known = verdict.get().unwrap_or_else(|| {
            let outcome = match kernel {
                _ if hook!(self.testing.dry_run, false) => Ok(()),
                UnitKernel::Matmul(orientation) => self.check_matmul(orientation),
                UnitKernel::Convolution(orientation) => self.check_convolution(orientation),
                UnitKernel::Attention => self.check_attention(),
            };
            verdict.get_or_init(|| outcome.map_err(|error| error.to_string()))
        });
        known.is_ok()
    }

    fn check_matmul(&self, [a_along_inner, b_along_inner]: Orientation) -> Result<()> {
        let inner = 328;
        let (a, b) = (table(HEIGHT, inner, left), table(WIDTH, inner, right));
        let order = |along_inner| if along_inner { [0, 1] } else { [1, 0] };
        let b_by_rows = self.halves(&b, [WIDTH, inner], order(b_along_inner))?;
        let operands = [
            self.repeated(&self.halves(&a, [HEIGHT, inner], order(a_along_inner))?),
            b_by_rows.with_layout(b_by_rows.layout.pick([1, 0])),
        ];
        self.compare(OnUnits(Matmul { promoted: DType::F16 }), operands, &[HEIGHT, WIDTH], &products(&a, &b, inner))
    }

    fn check_convolution(&self, [weights_along_inner, by_channels]: Orientation) -> Result<()> {
        // An input with a multiple of 8 channels is always read by them.
        let channels = if by_channels { 32 } else { 31 };
        let (inner, image) = (9 * channels, table(channels, WIDTH, |channel, pixel| right(pixel, channel)));
        let weights = table(HEIGHT, inner, left);
        let windows = table(WIDTH, inner, |pixel, k| {
            let [y, x] = [pixel / SIDE + k / 3 % 3, pixel % SIDE + k % 3].map(|padded| padded.wrapping_sub(1));
            if y < SIDE && x < SIDE { image[k / 9 * WIDTH + y * SIDE + x] } else { 0.0 }
        });
        let [a, b, c] = if by_channels { [3, 4, 2] } else { [2, 3, 4] }; // The inner axes, the slowest first.
        let weights_order = if weights_along_inner { [0, 1, a, b, c] } else { [0, a, b, c, 1] };
        let operands = [
            self.repeated(&self.halves(&image, [1, channels, SIDE, SIDE], [0, a - 1, b - 1, c - 1])?),
            self.halves(&weights, [1, HEIGHT, channels, 3, 3], weights_order)?,
        ];
        let axes = [ConvAxis { stride: 1, dilation: 1, padding: 1 }; 2].into_iter().collect();
        let convolution = Convolution { name: "conv2d", axes, is_transposed: false, dtype: DType::F32 };
        self.compare(OnUnits(convolution), operands, &[1, HEIGHT, SIDE, SIDE], &products(&weights, &windows, inner))
    }

    fn check_attention(&self) -> Result<()> {
        let (rows, len, size, scale) = (72, 200, 72, 0.25_f32);
        let queries = table(rows, size, |row, k| left(row + 4, k) / 32.0);
        let keys = table(len, size, |key, k| right(key, k) / 256.0);
        // The first column holds subnormals.
        let values = table(len, size, |key, col| right(col, key) * if col == 0 { SUBNORMAL } else { 1.0 });
        let mut wants = Vec::new();
        for scores in products(&queries, &keys, size).chunks(len) {
            let weights = Vec::from_iter(scores.iter().map(|score| (score.value * f64::from(scale)).exp()));
            let total: f64 = weights.iter().sum();
            let terms = |col| weights.iter().zip(values[col..].iter().step_by(size)).map(move |(w, v)| w / total * v);
            wants.extend((0..size).map(|col| Expected::sum(terms(col), 64.0)));
        }
        let operand = |all: &[f64]| self.halves(all, [all.len() / size, size], [0, 1]).map(|x| self.repeated(&x));
        let attend = Attend { computed_in: DType::F32, scale: [scale.to_bits(), 0], is_causal: false };
        self.compare(OnUnits(attend), [operand(&queries)?, operand(&keys)?, operand(&values)?], &[rows, size], &wants)
    }

    /// `values` in f16, with the axes of their `shape` in this `order` in memory.
    fn halves<const N: usize>(&self, values: &[f64], shape: [usize; N], order: [usize; N]) -> Result<View> {
        let back = (0..N).filter_map(|axis| order.iter().position(|&moved| moved == axis));
        let layout = Layout::contiguous(&order.map(|axis| shape[axis])).pick(back);
        let mut stored = vec![f16::ZERO; values.len()];
        for (number, &value) in values.iter().enumerate() {
            let step = |(rest, at), (size, stride): (usize, i64)| (rest / size, at + rest % size * stride as usize);
            let (_, at) = (0..N).rev().map(|axis| (shape[axis], layout.strides()[axis])).fold((number, 0), step);
            stored[at] = f16::from_f64(value);
        }
        Ok(self.upload(bytemuck::cast_slice(&stored), DType::F16, &[stored.len()])?.with_layout(layout))
    }

    fn copies(&self) -> usize {
        if self.runtime.gpu().device.adapter_info().device_type == wgpu::DeviceType::Cpu { 2 } else { COPIES }
    }

    /// With a first axis of copies.
    fn repeated(&self, view: &View) -> View {
        view.with_layout(view.layout.repeat_at(0, &[self.copies()]))
    }

    /// Runs `routine` for copies of a result of this `shape`, in f32.
    fn compare<const N: usize>(
        &self,
        routine: impl Routine + 'static,
        operands: [View; N],
        shape: &[usize],
        wants: &[Expected],
    ) -> Result<()> {
        let (operands, shape) =
            (operands.into_iter().map(Argument::View).collect(), [&[self.copies()], shape].concat());
        let results = View::lazy(Primitive::Routine(Arc::new(routine)), operands, DType::F32, &shape);
        let read = self.read(&results, |so_far, bytes, _| Ok([so_far.unwrap_or_default(), bytes.to_vec()].concat()))?;
        for (&bytes, want) in self.runtime.wait_for(read)?.as_chunks().0.iter().zip(wants.iter().cycle()) {
            let got = f32::from_le_bytes(bytes);
            ensure!(want.admits(got.into()), Driver, "it gave {got} for {}", want.value as f32);
        }
        Ok(())
    }
}

const SUBNORMAL: f64 = f16::MIN_POSITIVE_SUBNORMAL.to_f64_const();

fn table(rows: usize, cols: usize, entry: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    (0..rows * cols).map(|at| entry(at / cols, at % cols)).collect()
}

/// Of each row of `a` with each row of `b`.
fn products(a: &[f64], b: &[f64], inner: usize) -> Vec<Expected> {
    let dot = |a: &[f64], b: &[f64]| Expected::sum(a.iter().zip(b).map(|(a, b)| a * b), 8.0 + (inner as f64).sqrt());
    a.chunks(inner).flat_map(|row| b.chunks(inner).map(move |other| dot(row, other))).collect()
}

/// Small whole numbers. Three rows hold subnormals, an infinity and a NaN.
fn left(row: usize, k: usize) -> f64 {
    let whole = ((row * 31 + k * k * 7) % 61) as f64 - 30.0;
    match (row, k) {
        (1, _) => whole * SUBNORMAL,
        (2, 3) => f64::INFINITY,
        (3, 40) => f64::NAN,
        _ => whole,
    }
}

/// Large enough that sums in f16 would round.
fn right(col: usize, k: usize) -> f64 {
    ((col * col * 13 + k * 29) % 509) as f64 - 254.0
}
