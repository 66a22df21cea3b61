//! A place in a stream of Philox blocks, and the nodes that draw from there.

use smallvec::smallvec;

use crate::dtype::Scalar;
use crate::error::Result;
use crate::graph::{Argument, Arguments};
use crate::kernel::{Function, Law, Step};
use crate::layout::{Layout, checked_len};
use crate::{DType, Device, Tensor};

#[derive(Clone, Debug)]
pub struct Stream {
    pub device: Device,
    key: [u64; 2],
    /// The counter of the next block.
    counter: u64,
    children: u64,
}

impl Stream {
    pub fn new(device: &Device, key: [u64; 2]) -> Self {
        // NumPy counts before each block, so it never uses the counter 0.
        Self { device: device.clone(), key, counter: 1, children: 0 }
    }

    /// A stream whose key comes from a block that no draw reaches, since those leave the last word of the counter 0.
    pub fn child(&mut self) -> Self {
        let [low, high, ..] = philox([self.children, 0, 0, 1], self.key);
        self.children = self.children.wrapping_add(1);
        Self::new(&self.device, [low, high])
    }

    /// The next values of `law`, from a fresh block on. A `parameter` has their shape.
    pub fn draw(&mut self, law: Law, shape: &[usize], dtype: DType, parameter: Option<Argument>) -> Result<Tensor> {
        let len = checked_len(shape)?;
        let indices = Tensor::indices(&self.device, len)?.with_layout(Layout::contiguous(shape));
        let mut arguments: Arguments = smallvec![Argument::View(indices.view)];
        for word in [self.key[0], self.key[1], self.counter] {
            arguments.push(Argument::Constant(Scalar::Int(word.into()).to(DType::U64)?));
        }
        arguments.extend(parameter);
        let step = Step { function: Function::Draw(law), computed_in: dtype, dtype };
        let view = self.device.engine().elementwise(step, arguments, shape)?;
        self.counter = self.counter.wrapping_add(len.div_ceil(law.per_block()) as u64);
        Ok(Tensor::on(&self.device, view))
    }

    /// The same for a law of `f32` or `f64` that takes this many random bits for each of the dtype's.
    pub fn floats(&mut self, name: &'static str, times: usize, shape: &[usize], dtype: DType) -> Result<Tensor> {
        self.draw(Law { name, words: times * dtype.size_in_bytes() / 4, module: None }, shape, dtype, None)
    }
}

/// One block, as `shaders/math/philox.wgsl` computes it.
fn philox(mut state: [u64; 4], mut key: [u64; 2]) -> [u64; 4] {
    for _ in 0..10 {
        let first = u128::from(state[0]) * 0xd2e7_470e_e14c_6c93;
        let second = u128::from(state[2]) * 0xca5a_8263_9512_1157;
        let [first_high, second_high] = [first, second].map(|product| (product >> 64) as u64);
        state = [second_high ^ state[1] ^ key[0], second as u64, first_high ^ state[3] ^ key[1], first as u64];
        key = [key[0].wrapping_add(0x9e37_79b9_7f4a_7c15), key[1].wrapping_add(0xbb67_ae85_84ca_a73b)];
    }
    state
}
