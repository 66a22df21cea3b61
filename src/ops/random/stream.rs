//! A place in a stream of Philox blocks, and the nodes that draw from there.

use smallvec::smallvec;

use crate::dtype::Scalar;
use crate::error::Result;
use crate::graph::{Argument, Arguments};
use crate::kernel::{Function, Law, Step};
use crate::layout::{Layout, checked_len};
use crate::plan::families::random::{Rejection, Sampler};
use crate::{DType, Device, Tensor};

/// All that an [`Rng`](super::Rng) remembers. Save its three numbers to resume a run, on any device.
#[doc = draw_example!(
    "_ = rng.random([16], DType::F32)?;",
    "assert_eq!(rng.state(), wgtensor::RngState { key: 0, blocks: 2, children: 0 });"
)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RngState {
    /// The seed.
    pub key: u128,
    /// How many blocks of Philox its draws have taken.
    pub blocks: u64,
    /// How many generators it has spawned.
    pub children: u64,
}

#[derive(Clone, Debug)]
pub struct Stream {
    pub device: Device,
    pub state: RngState,
}

impl Stream {
    /// A key from a block that no draw reaches, since those leave the last word of the counter 0.
    pub fn child_key(&mut self) -> u128 {
        let ([key_low, key_high, _], children) = (self.advance(0), &mut self.state.children);
        let [low, high, ..] = philox([*children, 0, 0, 1], [key_low, key_high]);
        *children = children.wrapping_add(1);
        u128::from(high) << 64 | u128::from(low)
    }

    /// Takes `count` blocks. Gives the two halves of the key, and the counter of the first block.
    fn advance(&mut self, count: u64) -> [u64; 3] {
        let RngState { key, blocks, .. } = self.state;
        self.state.blocks = blocks.wrapping_add(count);
        // NumPy counts before each block, so it never uses the counter 0.
        [key as u64, (key >> 64) as u64, blocks.wrapping_add(1)]
    }

    /// The next values of `law`, from a fresh block on. A `parameter` has their shape.
    pub fn draw(&mut self, law: Law, shape: &[usize], dtype: DType, parameter: Option<Argument>) -> Result<Tensor> {
        let len = checked_len(shape)?;
        let indices = Tensor::indices(&self.device, len)?.with_layout(Layout::contiguous(shape));
        let mut arguments: Arguments = smallvec![Argument::View(indices.view)];
        for word in self.advance(len.div_ceil(law.per_block()) as u64) {
            arguments.push(Argument::Constant(Scalar::Int(word.into()).to(DType::U64)?));
        }
        arguments.extend(parameter);
        let step = Step { function: Function::Draw(law), computed_in: dtype, dtype };
        Ok(Tensor::on(&self.device, self.device.engine().elementwise(step, arguments, shape)?))
    }

    /// The same for a law of `f32` or `f64` that takes this many random bits for each of the dtype's.
    pub fn floats(&mut self, name: &'static str, times: usize, shape: &[usize], dtype: DType) -> Result<Tensor> {
        self.draw(Law { name, words: times * dtype.size_in_bytes() / 4, module: None }, shape, dtype, None)
    }

    /// Exponential values whose small ones keep all their digits, for where the least of many counts.
    pub fn waits(&mut self, shape: &[usize], dtype: DType) -> Result<Tensor> {
        self.floats("open", 1, shape, dtype)?.neg()?.log1p()?.neg()
    }

    /// The next values of `sampler`. Each of its `parameters` has their shape, and says whether it is a constant.
    pub fn sample(
        &mut self,
        name: &'static str,
        sampler: &'static Sampler,
        parameters: &[(Tensor, bool)],
        shape: &[usize],
        dtype: DType,
    ) -> Result<Tensor> {
        let words = self.advance(checked_len(shape)? as u64 * sampler.blocks as u64);
        let [low, high, counter] = words.map(|word| Tensor::filled(&self.device, &[], word.into(), DType::U64));
        let (high, counter) = (high?, counter?);
        let is_constant = std::array::from_fn(|at| parameters.get(at).is_some_and(|parameter| parameter.1));
        let others = [&high, &counter].into_iter().chain(parameters.iter().map(|parameter| &parameter.0));
        let [drawn] = low?.apply(Rejection { name, sampler, is_constant }, others, [(dtype, shape)])?;
        Ok(drawn)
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
