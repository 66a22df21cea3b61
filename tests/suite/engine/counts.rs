//! How many dispatches and pipelines work takes.

use wgtensor::{DType, Device, Result, Tensor};

use crate::support::common::fresh_gpu;

fn filled(gpu: &Device, value: f32, shape: &[usize]) -> Result<Tensor> {
    Tensor::from_slice(gpu, &vec![value; shape.iter().product()], shape)
}

#[test]
fn a_dozen_ops_on_four_inputs_are_one_dispatch_whatever_the_sizes_and_scalars() -> Result<()> {
    let gpu = fresh_gpu();
    for (dispatches, (len, k)) in (1..).zip([(8, 1.0), (1001, 2.0), (70_000, -3.0)]) {
        let [a, b, c, d] = [1.0, 2.0, 3.0, 4.0].map(|value| filled(&gpu, value, &[len]).unwrap());
        let y = ((&a * &b + &c - &d)? * (&a + &d)? / &b + (&c * k)? - (&d - &a)?.square()? + &b)?;
        assert_eq!(y.to_vec::<f32>()?, vec![3.0 * k - 4.5; len]);
        assert_eq!((gpu.stats().dispatches, gpu.stats().pipelines), (dispatches, 1));
    }
    Ok(())
}

#[test]
fn a_short_axis_reduction_and_its_producer_are_one_dispatch() -> Result<()> {
    let gpu = fresh_gpu();
    let (a, b) = (filled(&gpu, 5.0, &[1000, 16])?, filled(&gpu, 2.0, &[16])?);
    assert_eq!((a - b)?.square()?.sum(-1)?.to_vec::<f32>()?, [144.0; 1000]);
    assert_eq!(gpu.stats().dispatches, 1);
    Ok(())
}

#[test]
fn adding_100_inputs_takes_at_most_25_dispatches() -> Result<()> {
    let gpu = fresh_gpu();
    let total = (1..100).try_fold(filled(&gpu, 0.0, &[9])?, |total, at| total + filled(&gpu, at as f32, &[9]))?;
    assert_eq!(total.to_vec::<f32>()?, [4950.0; 9]);
    assert!(gpu.stats().dispatches <= 25, "{:?}", gpu.stats());
    Ok(())
}

#[test]
fn a_chain_of_100000_steps_takes_at_most_20_pipelines() -> Result<()> {
    let gpu = fresh_gpu();
    let chain = (0..50_000).try_fold(Tensor::zeros(&gpu, [5], DType::U32)?, |x, at| x.mul(3)?.add(at))?;
    let expected = (0..50_000).fold(0_u32, |x, at| x.wrapping_mul(3).wrapping_add(at));
    assert_eq!(chain.to_vec::<u32>()?, [expected; 5]);
    assert!(gpu.stats().pipelines <= 20, "{:?}", gpu.stats());
    Ok(())
}

#[test]
fn a_value_that_is_used_twice_at_each_step_is_not_computed_exponentially_often() -> Result<()> {
    let gpu = fresh_gpu();
    let x = (0..100).try_fold(filled(&gpu, 3.0, &[4, 4])?, |x, _| (&x + x.transpose(0, 1))? * 0.5)?;
    assert_eq!(x.to_vec::<f32>()?, [3.0; 16]);
    assert!(gpu.stats().dispatches <= 100 && gpu.stats().pipelines <= 5, "{:?}", gpu.stats());
    Ok(())
}

#[test]
fn thousands_of_tensors_join_with_a_few_pipelines() -> Result<()> {
    let gpu = fresh_gpu();
    let pieces: Vec<_> = (0..3000_u16).map(|at| Tensor::from_slice(&gpu, &[at], [])).collect::<Result<_>>()?;
    assert!(Tensor::stack(&pieces, 0)?.to_vec::<u16>()?.into_iter().eq(0..3000));
    assert!(gpu.stats().pipelines <= 3, "{:?}", gpu.stats());
    Ok(())
}
