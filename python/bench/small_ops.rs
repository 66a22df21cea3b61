//! The Rust side of `overhead.py`: prints the microseconds that each of its small ops takes to record.

use std::hint::black_box;
use std::time::Instant;

use wgtensor::Result;
use wgtensor::prelude::*;

const CALLS: u32 = 200;
const ROUNDS: usize = 200;

fn main() -> Result<()> {
    let gpu = Device::new()?;
    let x = Tensor::from_slice(&gpu, &[1.0_f32; 16], [4, 4])?;
    let ops: [(&str, &dyn Fn() -> Result<Tensor>); 6] = [
        ("x + x", &|| x.add(&x)),
        ("x * 2.0", &|| x.mul(2.0)),
        ("xp.exp(x)", &|| x.exp()),
        ("xp.sum(x, axis=0)", &|| x.sum(0)),
        ("x @ x", &|| x.matmul(&x)),
        ("x[1:, 2]", &|| x.slice(s![1.., 2])),
    ];
    for (name, op) in ops {
        let mut best = f64::INFINITY;
        for _ in 0..ROUNDS {
            let start = Instant::now();
            (0..CALLS).try_for_each(|_| black_box(op()).map(drop))?;
            best = best.min(start.elapsed().as_secs_f64());
        }
        println!("{name}\t{}", best * 1e6 / f64::from(CALLS));
    }
    Ok(())
}
