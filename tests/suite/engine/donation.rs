//! An update happens in its base's buffer where nothing else holds that, and that never shows.

use std::sync::Arc;
use std::thread;

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Testing};

use super::programs::cost;
use crate::support::borrowed::assert_refused;
use crate::support::common::{fresh_gpu, gpu, gpu_with};

fn counting(gpu: &Device) -> Result<Tensor> {
    Tensor::from_slice(gpu, &[0, 1, 2, 3, 4, 5], [3, 2])
}

/// With its first row 9, evaluated once the caller's handle is gone.
fn updated(x: Tensor) -> Result<Tensor> {
    let new = x.slice_assign(s![0], 9)?;
    drop(x);
    assert_eq!(new.to_vec::<i32>()?, [9, 9, 2, 3, 4, 5]);
    Ok(new)
}

#[test]
fn a_row_costs_its_bytes_twice() -> Result<()> {
    let gpu = fresh_gpu();
    let (mut cache, row) =
        (Tensor::zeros(&gpu, [12, 512, 64], DType::F16).eval()?, Tensor::ones(&gpu, [12, 64], DType::F16).eval()?);
    let [dispatches, bytes] = cost(&gpu, || {
        for step in 0..20 {
            cache = cache.slice_assign(s![.., step], &row)?;
            if step % 3 == 0 {
                _ = cache.eval()?;
            }
        }
        Ok(())
    })?;
    assert_eq!([dispatches, bytes], [20, 20 * 2 * 12 * 64 * 2]);
    assert_eq!(cache.cast(DType::F32).sum(..).to_scalar::<f32>()?, 20.0 * 12.0 * 64.0);
    Ok(())
}

#[test]
fn a_value_that_is_read_from_the_base_is_read_first() -> Result<()> {
    let gpu = fresh_gpu();
    let mut x = Tensor::arange(&gpu, 0..100_000, DType::I32).eval()?;
    let shift_and_turn = || {
        x = x.slice_assign(s![1..1001], x.slice(s![..1000]))?;
        x = x.slice_assign(s![..1000], x.slice(s![..1000]).flip(0).mul(2))?;
        Ok(())
    };
    assert_eq!(cost(&gpu, shift_and_turn)?, [4, 8 * 4000]);
    let want = (0..999).rev().chain([0]).map(|at| 2 * at).chain([999]).chain(1001..100_000);
    assert!(x.to_vec::<i32>()?.into_iter().eq(want));
    Ok(())
}

#[test]
fn clones_views_and_lazy_users_keep_the_old_values() -> Result<()> {
    let holders: [fn(&Tensor) -> Result<Tensor>; 6] = [
        |x| Ok(x.clone()),
        |x| x.t().t(),
        |x| x.add(0),
        |x| x.unsqueeze(0).max(0),
        |x| x.slice_assign(s![2], x.slice(s![2])),
        |x| Tensor::concat(&[x.slice(s![..1])?, x.slice(s![1..])?], 0),
    ];
    for hold in holders {
        for is_planned_together in [false, true] {
            let x = counting(gpu())?;
            let (new, old) = (x.slice_assign(s![0], 9)?, hold(&x)?);
            drop(x);
            Tensor::eval_all(if is_planned_together { vec![new.clone(), old.clone()] } else { vec![new.clone()] })?;
            assert_eq!((old.to_vec::<i32>()?, new.to_vec::<i32>()?), (vec![0, 1, 2, 3, 4, 5], vec![9, 9, 2, 3, 4, 5]));
        }
    }
    Ok(())
}

#[test]
fn a_pending_read_gets_the_old_values() -> Result<()> {
    let x = counting(gpu())?;
    let read = x.to_vec_async::<i32>();
    _ = updated(x)?;
    assert_eq!(pollster::block_on(read)?, [0, 1, 2, 3, 4, 5]);
    Ok(())
}

#[test]
fn buffers_that_were_copied_from_and_to_keep_the_old_values() -> Result<()> {
    let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let buffer = gpu().wgpu_device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 24,
        usage,
        mapped_at_creation: false,
    });
    let imported = || Tensor::copy_from_buffer(gpu(), &buffer, 0, [3, 2], DType::I32);
    let x = counting(gpu())?;
    x.copy_to_buffer(&buffer, 0)?;
    _ = updated(x)?;
    _ = updated(imported()?)?;
    assert_eq!(imported().to_vec::<i32>()?, [0, 1, 2, 3, 4, 5]);
    Ok(())
}

#[test]
fn threads_that_share_a_chain_of_updates_each_see_their_own_link() -> Result<()> {
    for _ in 0..40 {
        let mut links = vec![Tensor::from_slice(gpu(), &[0; 12], [12])?];
        for at in 0..12 {
            let last = if at % 4 == 0 { links[links.len() - 1].clone() } else { links.pop().unwrap() };
            links.push(last.slice_assign(s![at], last.sum(..).add(1))?);
        }
        thread::scope(|scope| {
            for (link, len) in links.iter().cloned().zip([0, 4, 8, 12]).cycle().take(8) {
                let want = (0..12).map(move |at| if at < len { 1 << at } else { 0 });
                scope.spawn(move || assert!(link.to_vec::<i32>().unwrap().into_iter().eq(want)));
            }
        });
    }
    Ok(())
}

#[test]
fn an_update_that_fails_loses_nothing() -> Result<()> {
    let failed = Arc::new(std::sync::atomic::AtomicBool::new(false));
    let fail_once = move |source: &str| match source.contains("I32_count_ones")
        && !failed.swap(true, std::sync::atomic::Ordering::Relaxed)
    {
        true => "not WGSL".to_owned(),
        false => source.to_owned(),
    };
    let gpu = gpu_with(Testing { rewrite: Some(Arc::new(fail_once)), ..Testing::default() });
    let new = counting(&gpu).slice_assign(s![0], counting(&gpu).slice(s![1]).count_ones())?;
    assert_refused(new.to_bytes(), ErrorKind::Driver, &["slice_assign: "]);
    assert_eq!(new.to_vec::<i32>()?, [1, 2, 2, 3, 4, 5]);

    // A value that turns out to be spoiled spoils the update, and not what was read from the base before.
    let x = counting(&gpu)?;
    let earlier = x.sum(0)?;
    let spoiled = x.slice_assign(s![0], x.take(&Tensor::full(&gpu, [], 7, DType::I32)?, 0))?;
    drop(x);
    let [earlier, spoiled] = Tensor::eval_all([earlier, spoiled])?;
    assert_refused(spoiled.to_bytes(), ErrorKind::Index, &["take: ", "index 7"]);
    assert_eq!(earlier.to_vec::<i64>()?, [6, 9]);
    Ok(())
}
