//! The work that both libraries do.

use burn::tensor::activation::{silu, softmax};
use burn::tensor::{FloatDType, TensorData};
use wgtensor::{DType, Device, Tensor};

pub type Theirs = burn::tensor::Tensor<2>;

/// One piece of work on two matrices.
pub struct Work {
    pub name: &'static str,
    pub shapes: [[usize; 2]; 2],
    pub half: bool,
    /// Whether it is part of the geometric mean.
    pub averaged: bool,
    pub ours: fn(&Tensor, &Tensor) -> wgtensor::Result<Vec<Tensor>>,
    pub theirs: fn(Theirs, Theirs) -> Vec<Theirs>,
}

macro_rules! work {
    ($name:literal, $shapes:expr, |$a:pat_param, $b:pat_param| $ours:expr, $theirs:expr) => {
        Work {
            name: $name,
            shapes: $shapes,
            half: false,
            averaged: true,
            ours: |$a, $b| Ok(vec![$ours?.eval()?]),
            theirs: |$a, $b| vec![$theirs],
        }
    };
}

/// Every work, with `scale` times the usual elements.
pub fn all(scale: f64, matmul_side: usize) -> Vec<Work> {
    let side = |usual: usize| ((usual as f64 * scale.sqrt()) as usize).next_multiple_of(16);
    let (n, long) = (side(2048), (16_384.0 * scale) as usize);
    let (squares, alone) = ([[n, n]; 2], [[n, n], [1, 1]]);
    vec![
        work!("add", squares, |a, b| (a + b), a + b),
        work!(
            "8 fused ops",
            squares,
            |a, b| (((((a * b + a)? * 0.5)? - b)?.abs()? + 1.0) * a - b),
            (((a.clone() * b.clone() + a.clone()) * 0.5 - b.clone()).abs() + 1.0) * a - b
        ),
        work!("row broadcast", [[n, n], [1, n]], |a, b| (a + b), a + b),
        work!("one side transposed", squares, |a, b| (a + b.transpose(0, 1)), a + b.transpose()),
        work!("exp", alone, |a, _| a.exp(), a.exp()),
        work!("tanh", alone, |a, _| a.tanh(), a.tanh()),
        Work { half: true, ..work!("f16 add", squares, |a, b| (a + b), a + b) },
        work!("row sum", alone, |a, _| a.sum(1), a.sum_dim(1)),
        work!("softmax", alone, |a, _| a.softmax(1), softmax(a, 1)),
        work!("matmul", [[side(matmul_side); 2]; 2], |a, b| a.matmul(b), a.matmul(b)),
        work!("sum of all", alone, |a, _| a.sum(..), a.sum().unsqueeze()),
        work!("add + silu", squares, |a, b| (a + b)?.silu(), silu(a + b)),
        Work {
            name: "1,000 small adds",
            shapes: [[1, 256]; 2],
            half: false,
            averaged: true,
            // Every result is kept, so that neither library can skip one.
            ours: |a, b| (0..1000).map(|_| (a + b)?.eval()).collect(),
            theirs: |a, b| (0..1000).map(|_| a.clone() + b.clone()).collect(),
        },
        Work { averaged: false, ..work!("cumsum", [[1, long], [1, 1]], |a, _| a.cumsum(1), a.cumsum(1)) },
    ]
}

impl Work {
    /// Fixed values between -2 and 2.
    fn values(&self, operand: usize) -> Vec<f32> {
        let scrambled = |at: usize| ((2 * at + operand) as u32).wrapping_mul(0x9e37_79b9) >> 8;
        (0..self.shapes[operand].iter().product()).map(|at| scrambled(at) as f32 / (1 << 22) as f32 - 2.0).collect()
    }

    pub fn our_input(&self, gpu: &Device, operand: usize) -> wgtensor::Result<Tensor> {
        let input = Tensor::from_slice(gpu, &self.values(operand), self.shapes[operand])?;
        input.cast(if self.half { DType::F16 } else { DType::F32 })?.eval()
    }

    pub fn their_input(&self, device: &burn::tensor::Device, operand: usize) -> Theirs {
        let input = Theirs::from_data(TensorData::new(self.values(operand), self.shapes[operand]), device);
        if self.half { input.cast(FloatDType::F16) } else { input }
    }
}
