//! A first look: broadcasting, fusion, complex numbers and bits.
//!
//! `cargo run --release --example quickstart`

use wgtensor::prelude::*;

fn main() -> wgtensor::Result<()> {
    let gpu = Device::new()?;
    println!("Running on {}\n", gpu.info());

    // Shapes broadcast as in NumPy: [3, 4] with [3, 1].
    let x = Tensor::arange(&gpu, 0..12, DType::F32).reshape([3, 4])?;
    let shares = math!(x / x.sum(keepdims(-1)))?;
    println!("Each row over its sum:\n{shares:.3}\n");

    // Nothing runs until a value is read. Then the bias, the activation and the cast are one kernel.
    let bias = Tensor::from_slice(&gpu, &[0.5_f32, -1.0, -4.0, 2.0], [4])?;
    let before = gpu.stats().dispatches;
    let y = math!(x + bias).silu().cast(DType::BF16).eval()?;
    println!("silu(x + bias) as bf16, in {} dispatch:\n{y}\n", gpu.stats().dispatches - before);

    // Complex numbers are a dtype like any other.
    let angles = Tensor::linspace(&gpu, 0.5, 1.5, 3, DType::F32)?;
    let z = Tensor::complex(0.0, &angles).exp()?;
    println!("z = exp(it):  {z:.3}");
    println!("angle(z * z): {:.3}\n", (&z * &z).angle()?);

    // Ints work at their own width.
    let bytes = Tensor::from_slice(&gpu, &[0b0111_0000_u8, 0b1000_0001], [2])?;
    let rotated = bytes.rotate_left(2)?;
    for (from, to) in bytes.to_vec::<u8>()?.into_iter().zip(rotated.to_vec::<u8>()?) {
        println!("{from:08b} rotated left by 2 is {to:08b}");
    }
    println!("They differ in {} bits", bytes.hamming_distance(&rotated, ..)?);
    Ok(())
}
