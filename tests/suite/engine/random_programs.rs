//! Random programs of every family give the same bits planned as a whole as they do one op at a time.

use wgtensor::prelude::*;
use wgtensor::{Result, Testing};
use wgtensor_conformance::{Level, Rng};

use crate::support::common::{gpu, gpu_with, level_or, rng};

/// Matrices that are all `side` x `side`, so that any op takes any of them.
struct Program {
    rng: Rng,
    side: usize,
    evaluates_each_op: bool,
    values: Vec<Tensor>,
    log: Vec<u8>,
}

impl Program {
    /// The results that it still holds in the end. The same `number` gives the same program.
    fn run(gpu: &Device, number: u64, evaluates_each_op: bool) -> Result<(Vec<Vec<u8>>, Vec<u8>)> {
        let mut rng = rng(0x5c4e_d000 + number);
        let side = [5, 16, 36, 70][rng.usize(..4)];
        let mut input =
            || Tensor::from_slice(gpu, &(0..side * side).map(|_| rng.f32() - 0.5).collect::<Vec<_>>(), [side, side]);
        let values = vec![input()?, input()?];
        let mut program = Self { rng, side, evaluates_each_op, values, log: Vec::new() };
        for _ in 0..12 {
            let result = program.next()?;
            program.values.push(result);
            // What is dropped, and what is evaluated on the way, changes what fuses and what is updated in place.
            let at = program.rng.usize(..program.values.len() - 1);
            match program.rng.u8(..8) {
                0..6 => drop(program.values.remove(at)),
                6 => drop(program.values[at].eval()?),
                _ => {}
            }
        }
        let results = Tensor::eval_all(program.values)?;
        // A NaN's bits are free.
        let bytes = results.iter().map(|result| result.is_nan().select(0, result).to_bytes());
        Ok((bytes.collect::<Result<_>>()?, program.log))
    }

    fn step(&self, result: Result<Tensor>) -> Result<Tensor> {
        if self.evaluates_each_op { result.eval() } else { result }
    }

    fn next(&mut self) -> Result<Tensor> {
        let (x, y) =
            (self.values[self.values.len() - 1].clone(), self.values[self.rng.usize(..self.values.len())].clone());
        let (choice, axis, at, side) =
            (self.rng.u8(..18), self.rng.usize(..2), self.rng.usize(1..self.side), self.side);
        self.log.push(choice);
        let result = match choice {
            0 => x.add(&y),
            1 => self.step(x.mul(y.t())).sub(0.25),
            2 => x.tanh(),
            3 => self.step(x.cast(DType::F16)).cast(DType::F32),
            4 => x.flip(axis).t(),
            5 => x.matmul(&y),
            6 => self.step(y.t().matmul(&x)).mul(0.125),
            7 => x.softmax(axis),
            8 => x.layer_norm(axis, 1e-3),
            9 => y.sub(self.step(self.step(x.mean(keepdims(axis))).abs())),
            10 => x.cumsum(axis),
            11 => x.slice_assign(s![at], self.step(y.slice(s![.., at]).neg())),
            12 => Tensor::concat(&[x.narrow(axis, at, side - at)?, y.narrow(axis, 0, at)?], axis),
            13 => x.take(&self.step(y.argmax(axis))?, 1 - axis),
            14 => x.roll(at, axis),
            15 => y.mul(self.step(x.slice(s![at.., 1..]).sum(..))),
            16 => self.step(x.slice(s![1.., ..at]).pad([(1, 0), (0, side - at)], Pad::Edge)).maximum(&y),
            _ => y.add(self.step(x.matmul(&y.slice(s![at])?))),
        };
        self.step(result)
    }
}

#[test]
fn a_schedule_gives_the_bits_of_one_op_at_a_time() -> Result<()> {
    let count = if level_or(Level::Broad) == Level::Full { 100 } else { 8 };
    let other_tuning = Testing { gpu_tuning: Some(gpu().info().tuning != wgtensor::Tuning::Gpu), ..Testing::default() };
    for (gpu, first) in [(gpu().clone(), 0), (gpu_with(other_tuning), count)] {
        for number in first..first + count {
            let ((planned, log), (stepwise, _)) =
                (Program::run(&gpu, number, false)?, Program::run(&gpu, number, true)?);
            assert!(planned == stepwise, "program {number}, of the ops {log:?}, on {}", gpu.info());
        }
    }
    Ok(())
}
