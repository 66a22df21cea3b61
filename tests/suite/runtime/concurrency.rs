//! Threads, executors, two devices, and a device that is destroyed under them.

use std::pin::{Pin, pin};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Barrier, Condvar, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::thread;
use std::time::Duration;

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result, Testing};

use crate::support::borrowed::{assert_refused, gpu_within};
use crate::support::common::{fresh_gpu, gpu, gpu_with, rng};

/// Runs `body`, and fails rather than hang the whole suite.
fn without_hanging(body: impl FnOnce() -> Result<()> + Send + 'static) -> Result<()> {
    let (sender, receiver) = channel();
    thread::spawn(move || sender.send(body()));
    match receiver.recv_timeout(Duration::from_secs(240)) {
        Ok(result) => result,
        Err(RecvTimeoutError::Timeout) => panic!("deadlock"),
        Err(RecvTimeoutError::Disconnected) => panic!("the test's thread panicked"),
    }
}

/// An executor of nothing but the standard library, which polls only when it is woken.
fn run<T>(future: impl Future<Output = T>) -> T {
    struct Signal(Sender<()>);
    impl Wake for Signal {
        fn wake(self: Arc<Self>) {
            let _ = self.0.send(());
        }
    }
    let ((sender, woken), mut future) = (channel(), pin!(future));
    let waker = Waker::from(Arc::new(Signal(sender)));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => woken.recv().unwrap(),
        }
    }
}

fn in_threads(count: u32, body: impl Fn(u32) -> Result<()> + Sync) -> Result<()> {
    let (body, start) = (&body, &Barrier::new(count as usize));
    thread::scope(|scope| {
        let run = |number| {
            scope.spawn(move || {
                start.wait();
                body(number)
            })
        };
        (0..count).map(run).collect::<Vec<_>>().into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
fn sixteen_threads_share_a_device_and_keep_their_errors_to_themselves() -> Result<()> {
    without_hanging(|| {
        let gpu = fresh_gpu();
        let shared = Tensor::from_slice(&gpu, &[20_u32], [1])?.add(1)?;
        in_threads(16, |number| {
            let mut rng = rng(80 + u64::from(number));
            for round in 0..50 {
                // Few sizes, so that the threads keep recycling each other's buffers.
                let (len, own) = (64 << rng.u32(..3), number * 1000 + round);
                let x = Tensor::from_slice(&gpu, &vec![own; len], [len])?.add(shared.eval())?.eval()?;
                let is_faulty = number % 4 == 0 && round % 2 == 0;
                let index = Tensor::from_slice(&gpu, &[if is_faulty { own + 256 } else { 0 }], [1])?;
                let y = x.take(&index, 0)?.add(&x)?;
                match if rng.bool() { y.to_vec::<u32>() } else { run(y.to_vec_async()) } {
                    spoiled if is_faulty => {
                        assert_refused(spoiled, ErrorKind::Index, &[&format!("index {} ", own + 256)])
                    }
                    values => assert_eq!(values?, vec![2 * (own + 21); len]),
                }
                if rng.u8(..4) == 0 {
                    assert_eq!(x.to_vec::<u32>()?, vec![own + 21; len]);
                }
            }
            gpu.synchronize()
        })
    })
}

#[test]
fn two_devices_work_side_by_side_but_never_in_one_op() -> Result<()> {
    let devices = [gpu().clone(), fresh_gpu()];
    in_threads(2, |number| {
        let start = Tensor::from_slice(&devices[number as usize], &[number], [1])?;
        assert_eq!((0..200).try_fold(start, |x, _| x.add(2)?.eval())?.to_scalar::<u32>()?, number + 400);
        Ok(())
    })?;
    let [a, b] = devices.each_ref().map(|gpu| Tensor::zeros(gpu, [1], DType::I32).unwrap());
    for (op, result) in [
        ("add", a.add(&b)),
        ("select", a.eq(0)?.select(1, &b)),
        ("scale_add", a.scale_add(1, &b)),
        ("hamming_distance", a.hamming_distance(&b, ..)),
        ("matmul", a.matmul(&b)),
        ("take", a.take(&b, 0)),
        ("take_along_axis", a.take_along_axis(&b, 0)),
        ("concat", Tensor::concat(&[&a, &b], 0)),
        ("slice_assign", a.slice_assign(s![..], &b)),
        ("full", Tensor::full(a.device(), [1], &b, DType::I32)),
    ] {
        assert_refused(result, ErrorKind::DeviceMismatch, &[op, "two devices"]);
    }
    let [one, other] = devices.each_ref().map(|gpu| format!("{gpu:?}").split(['(', ' ']).nth(1).unwrap().to_owned());
    assert_ne!(one, other);
    assert_refused(a.add(&b), ErrorKind::DeviceMismatch, &[&format!("{one} and {other}, each opened by itself")]);
    Ok(())
}

#[test]
fn a_read_completes_on_a_bare_executor_in_any_order_and_outlives_its_device() -> Result<()> {
    without_hanging(|| {
        let gpu = fresh_gpu();
        let x = Tensor::from_slice(&gpu, &[1_u32], [1])?;
        let mut reads: Vec<_> = (0..20).map(|at| x.add(at).unwrap().to_scalar_async::<u32>()).collect();
        assert_eq!(run(reads.remove(19))?, 20);
        assert_eq!(gpu.stats().dispatches, 20);
        run(gpu.synchronize_async())?;
        drop((x, gpu));
        let values = thread::spawn(|| reads.into_iter().rev().map(run).collect::<Result<Vec<_>>>()).join().unwrap()?;
        assert!(values.into_iter().eq((1..20).rev()));
        Ok(())
    })
}

#[test]
fn an_async_read_returns_its_future_before_its_kernels_compile() -> Result<()> {
    without_hanging(|| {
        let returned = Arc::new(Barrier::new(2));
        let awaited = Arc::clone(&returned);
        let wait = move |source: &str| (awaited.wait(), source.to_owned()).1;
        let gpu = gpu_with(Testing { rewrite: Some(Arc::new(wait)), ..Testing::default() });
        let x = Tensor::from_slice(&gpu, &[1_u32, 2], [2])?;
        let read = x.add(1)?.to_vec_async::<u32>();
        // Its kernel would come to the barrier alone.
        drop(x.mul(3)?.to_vec_async::<u32>());
        returned.wait();
        gpu.synchronize()?;
        assert_eq!((gpu.stats().dispatches, run(read)?), (1, vec![2, 3]));
        Ok(())
    })
}

#[test]
fn the_new_kernels_of_a_schedule_compile_side_by_side_and_once_each() -> Result<()> {
    let compilers = Arc::new((Mutex::new(Vec::new()), Condvar::new()));
    let is_parallel =
        gpu().info().backend != "gl" && thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
    let seen = Arc::clone(&compilers);
    // The first compile goes on only once a second has begun.
    let meet = move |source: &str| {
        let mut threads = seen.0.lock().unwrap();
        threads.push(thread::current().id());
        seen.1.notify_all();
        drop(seen.1.wait_timeout_while(threads, Duration::from_secs(60), |threads| is_parallel && threads.len() < 2));
        source.to_owned()
    };
    let gpu = gpu_with(Testing { rewrite: Some(Arc::new(meet)), ..Testing::default() });
    let x = Tensor::from_slice(&gpu, &[1_u32, 2, 3, 4, 5, 6], [6])?;
    let part = |len: usize| x.slice(s![..len]);
    let [sum, other_sum, product, _] = Tensor::eval_all([part(2).add(1)?, part(3).add(2)?, part(5).mul(3)?, x.neg()?])?;
    assert_eq!(
        [sum.to_vec::<u32>()?, other_sum.to_vec()?, product.to_vec()?].concat(),
        [2, 3, 3, 4, 5, 3, 6, 9, 12, 15]
    );
    let threads = compilers.0.lock().unwrap();
    assert_eq!((gpu.stats().pipelines, threads.len(), threads[0] != threads[1]), (3, 3, is_parallel));
    Ok(())
}

/// A task that is polled on whichever thread wakes it.
struct Inline(Mutex<Option<Pin<Box<dyn Future<Output = ()> + Send>>>>);

impl Wake for Inline {
    fn wake(self: Arc<Self>) {
        // A wake during a poll comes back here, and finds the task taken.
        thread_local!(static POLLING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
        if POLLING.replace(true) {
            return drop(thread::spawn(|| self.wake()));
        }
        let waker = Waker::from(Arc::clone(&self));
        self.0.lock().unwrap().take_if(|task| task.as_mut().poll(&mut Context::from_waker(&waker)).is_ready());
        POLLING.set(false);
    }
}

#[test]
fn a_task_that_is_woken_inside_a_submit_may_use_the_device() -> Result<()> {
    without_hanging(|| {
        let (gpu, (sender, finished)) = (fresh_gpu(), channel());
        let mut x = Tensor::from_slice(&gpu, &[0_u32], [1])?;
        let task = async move {
            for _ in 0..300 {
                let next = x.to_scalar_async::<u32>().await? + 1;
                x = Tensor::from_slice(x.device(), &[next], [1])?;
            }
            x.to_scalar_async::<u32>().await
        };
        Arc::new(Inline(Mutex::new(Some(Box::pin(async move { sender.send(task.await).unwrap() }))))).wake();
        loop {
            drop(gpu.synchronize_async());
            if let Ok(total) = finished.recv_timeout(Duration::from_micros(100)) {
                assert_eq!(total?, 300);
                return Ok(());
            }
        }
    })
}

#[test]
fn a_wgpu_callback_that_runs_inside_a_submit_may_use_the_device() -> Result<()> {
    without_hanging(|| {
        let (gpu, (sender, made)) = (fresh_gpu(), channel());
        let x = Tensor::from_slice(&gpu, &[1_u32], [1])?;
        gpu.synchronize()?;
        let (inner, queued) = (x.clone(), x.add(1)?.eval()?);
        gpu.wgpu_queue()
            .on_submitted_work_done(move || sender.send(inner.add(2).and_then(|y| y.to_scalar::<u32>())).unwrap());
        assert_eq!((queued.to_scalar::<u32>()?, made.recv().unwrap()?), (2, 3));
        Ok(())
    })
}

#[test]
fn a_wgpu_callback_may_copy_a_result_of_the_submit_that_runs_it() -> Result<()> {
    without_hanging(|| {
        let (gpu, (sender, copied)) = (fresh_gpu(), channel());
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
        let descriptor = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        let (buffer, x) = (gpu.wgpu_device().create_buffer(&descriptor), Tensor::from_slice(&gpu, &[1_u32], [1])?);
        gpu.synchronize()?;
        let (queued, target) = (x.add(1)?.eval()?, buffer.clone());
        gpu.wgpu_queue().on_submitted_work_done(move || sender.send(queued.copy_to_buffer(&target, 0)).unwrap());
        gpu.synchronize()?;
        copied.recv().unwrap()?;
        assert_eq!(Tensor::copy_from_buffer(&gpu, &buffer, 0, [1], DType::U32)?.to_scalar::<u32>()?, 2);
        Ok(())
    })
}

fn owned_and_borrowed() -> [Device; 2] {
    [fresh_gpu(), gpu_within(wgpu::Limits::default(), Testing::default())]
}

#[test]
fn every_pending_and_later_read_of_a_destroyed_device_is_an_error() -> Result<()> {
    without_hanging(|| {
        for gpu in owned_and_borrowed() {
            let x = Tensor::from_slice(&gpu, &vec![1_u32; 1 << 20], [1 << 20])?;
            let taken = x.take(&Tensor::zeros(&gpu, [1], DType::I32)?, 0)?;
            let reads: Vec<_> = [&taken, &x, &x, &x, &x, &x].map(Tensor::to_vec_async::<u32>).into();
            // Some reads have arrived but not been asked for, and others are on their way.
            assert_eq!(run(taken.to_scalar_async::<u32>())?, 1);
            let late: Vec<_> = (0..4).map(|_| x.to_vec_async::<u32>()).collect();
            let (queued, lazy) = (x.add(1)?.eval()?, x.add(2)?);
            gpu.wgpu_device().destroy();

            reads
                .into_iter()
                .chain(late)
                .for_each(|read| assert_refused(run(read), ErrorKind::DeviceLost, &["to_vec_async"]));
            for tensor in [x.clone(), queued, lazy, taken, x.slice(s![..0])?] {
                assert_refused(tensor.to_bytes(), ErrorKind::DeviceLost, &["to_bytes: ", "lost"]);
                assert_refused(run(tensor.to_bytes_async()), ErrorKind::DeviceLost, &["lost"]);
            }
            assert_refused(gpu.synchronize(), ErrorKind::DeviceLost, &["synchronize"]);
            assert_refused(x.sum(..)?.eval(), ErrorKind::DeviceLost, &["sum"]);
            assert_refused(Tensor::from_slice(&gpu, &[1], [1]), ErrorKind::DeviceLost, &["from_slice"]);
        }
        Ok(())
    })
}
