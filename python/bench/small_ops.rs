//! The Rust side of `overhead.py`: prints the microseconds that each of its small ops takes to record.

use std::hint::black_box;
use std::time::Instant;

use wgtensor::Result;
use wgtensor::prelude::*;

const CALLS: u32 = 200;
const ROUNDS: usize = 1000;

fn main() -> Result<()> {
    let gpu = Device::new()?;
    let x = Tensor::from_slice(&gpu, &[1.0_f32; 16], [4, 4])?;
    let (i, mask) = (Tensor::from_slice(&gpu, &[1_i32; 16], [4, 4])?, Tensor::from_slice(&gpu, &[true; 16], [4, 4])?);
    let ops: [(&str, &dyn Fn() -> Result<Tensor>); 20] = [
        ("x + x", &|| x.add(&x)),
        ("x * 2.0", &|| x.mul(2.0)),
        ("1.0 - x", &|| 1.0 - &x),
        ("x * i", &|| x.cast(DType::F64).mul(i.cast(DType::F64))),
        ("i > 0", &|| i.gt(0)),
        ("xp.exp(x)", &|| x.exp()),
        ("xp.sum(x, axis=0)", &|| x.sum(0)),
        ("x.mean(-1, keepdims=True)", &|| x.mean(keepdims(-1))),
        ("x @ x", &|| x.matmul(&x)),
        ("x[1:, 2]", &|| x.slice(s![1.., 2])),
        ("x[i]", &|| x.take(&i, 0)),
        ("x.reshape(2, -1)", &|| x.reshape([2, -1])),
        ("x.T", &|| x.t()),
        ("x.astype(xp.float16)", &|| x.cast(DType::F16)),
        ("xp.where(mask, x, 0.0)", &|| mask.select(&x, 0.0)),
        ("xp.concat([x, x])", &|| Tensor::concat(&[&x, &x], 0)),
        ("xp.clip(x, 0, 1)", &|| x.clamp(0, 1)),
        ("xp.pad(x, 1)", &|| x.pad([(1, 1)], 0)),
        ("xp.einsum('ij,jk', x, x)", &|| Tensor::einsum("ij,jk", &[&x, &x])),
        ("xp.zeros((4, 4))", &|| Tensor::zeros(&gpu, [4, 4], DType::F64)),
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
