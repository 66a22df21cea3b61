//! How much work one submit may hold, from the GPU's measured speed.
//!
//! The speed is that of a kernel of our own, not of the program's work: a kernel that leaves early on one input would
//! make the GPU seem fast, and the next input would meet the watchdog. The host's clock times it, whose every delay
//! makes the GPU seem slower.

use std::sync::atomic::Ordering;

use super::Runtime;

/// The instructions in a submit are within these bounds. A program that has queued less than the least needs no measure.
pub const LEAST_WORK: u64 = 1 << 32;
const MOST_WORK: u64 = 1 << 40;
/// A GPU gets what it does in this time at its peak, which leaves kernels a factor of 32 to a watchdog of 2 s.
const SUBMIT_MICROS: u64 = 62_500;
/// A slow one gets up to four times as long for this much work, which takes a few of the longest workgroups.
const MODEST_WORK: u64 = 1 << 35;

/// The instructions in a row of workgroups of `speed.wgsl`.
const ROW_WORK: u64 = 1 << 26;
const GROUPS_IN_ROW: u32 = 64;
const FIRST_TRIAL: u64 = 1 << 28;
const LAST_TRIAL: u64 = 1 << 38;
/// A trial tells the speed once it takes this much longer than two that do nothing.
const TELLING_MICROS: u64 = 8_000;
/// Where doing nothing takes longer, a browser reports on a timer or the GPU is busy with something else.
const MOST_LATENCY_MICROS: u64 = 25_000;

impl Runtime {
    /// The estimated instructions that one dispatch may have, so that its submit ends well before a driver's watchdog.
    pub fn submit_work(&self) -> u64 {
        self.submit_work.load(Ordering::Relaxed)
    }

    /// Notes that `work` is about to be queued. The first time that there has been enough to matter, it measures the GPU.
    #[cfg(not(target_family = "wasm"))]
    pub fn expect_work(&self, work: impl FnOnce() -> u64) {
        if self.work_until_measure.load(Ordering::Relaxed) == 0 {
            return;
        }
        let work = work();
        let less = |left: u64| Some(left.saturating_sub(work));
        let before = self.work_until_measure.try_update(Ordering::Relaxed, Ordering::Relaxed, less);
        if before.is_ok_and(|left| (1..=work).contains(&left)) {
            pollster::block_on(self.measure_speed());
        }
    }

    /// Nothing may block on the web, so there this has to be awaited before the first kernel, or never.
    #[cfg(target_family = "wasm")]
    pub async fn expect_any_work(&self) {
        if self.work_until_measure.swap(0, Ordering::Relaxed) != 0 {
            self.measure_speed().await;
        }
    }

    /// A measure that fails leaves the budget as it is.
    async fn measure_speed(&self) {
        let Ok(pipeline) = &self.compile_check("wgtensor check: speed", include_str!("speed.wgsl")) else { return };
        let trial = |work: u64| async move {
            let grid = if work == 0 { [1, 1] } else { [GROUPS_IN_ROW, (work / ROW_WORK) as u32] };
            let elapsed_micros = stopwatch();
            self.run_check(pipeline, grid, 1).await.ok().map(|_| elapsed_micros())
        };
        if let Some(work) = measured_work(trial).await {
            self.submit_work.store(work, Ordering::Relaxed);
        }
    }
}

#[cfg(not(target_family = "wasm"))]
fn stopwatch() -> impl FnOnce() -> u64 {
    let start = std::time::Instant::now();
    move || start.elapsed().as_micros() as u64
}

#[cfg(target_family = "wasm")]
fn stopwatch() -> impl FnOnce() -> u64 {
    use wasm_bindgen_futures::js_sys::Date;
    let start = Date::now();
    move || ((Date::now() - start) * 1000.0) as u64
}

/// The work for one submit, where `trial` gives the microseconds that so many instructions take.
async fn measured_work<F: Future<Output = Option<u64>>>(mut trial: impl FnMut(u64) -> F) -> Option<u64> {
    let (mut work, mut telling) = (0, 0);
    // A long trial is repeated, since something else may have delayed it. The first waits for the compiler and the queue.
    let mut earlier = None;
    loop {
        let micros = trial(work).await?;
        if micros >= telling && earlier.is_none() {
            earlier = Some(micros);
            continue;
        }
        let micros = earlier.take().map_or(micros, |earlier| micros.min(earlier));
        if work == 0 {
            if micros > MOST_LATENCY_MICROS {
                return None;
            }
            (work, telling) = (FIRST_TRIAL, TELLING_MICROS + 2 * micros);
        } else if micros < telling && work < LAST_TRIAL {
            work *= 4;
        } else {
            let at_peak = work * SUBMIT_MICROS / micros.max(1);
            return Some(at_peak.max((4 * at_peak).min(MODEST_WORK)).clamp(LEAST_WORK, MOST_WORK));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::ready;

    use super::*;
    use crate::{DType, Device, Result, Tensor};

    /// The budget of a GPU that does `speed` instructions a microsecond, and the microseconds of each trial.
    /// `delay` is what is added to the trial of that number.
    fn simulated(speed: u64, delay: impl Fn(usize) -> u64) -> (Option<u64>, Vec<u64>) {
        let mut times = Vec::new();
        let work = pollster::block_on(measured_work(|work| {
            times.push(work / speed);
            ready(Some(work.div_ceil(speed) + delay(times.len() - 1)))
        }));
        (work, times)
    }

    /// From a weak phone to the largest card: multiply-adds a microsecond, and cores.
    const GPUS: [(u64, u64); 6] =
        [(25_000, 1), (200_000, 3), (1_300_000, 8), (6_800_000, 38), (13_600_000, 76), (41_000_000, 128)];

    #[test]
    fn a_submit_fills_a_gpu_of_any_size_and_stays_far_from_its_watchdog() {
        // A workgroup of attention over 32,768 keys.
        const LONGEST_GROUP: u64 = (1 << 35) / 29;
        for (speed, cores) in GPUS {
            for latency in [0, 300, 3_000, 20_000] {
                let (work, times) = simulated(speed, |_| latency);
                let (work, case) = (work.unwrap(), format!("{speed} after {latency}: {work:?}, {times:?}"));
                assert!(work / speed <= if work > MODEST_WORK { 62_500 } else { 250_000 }, "{case}");
                assert!(work / LONGEST_GROUP >= 3 * cores, "{case}");
                assert!(times.iter().sum::<u64>() <= 10 * (TELLING_MICROS + latency), "{case}");
            }
        }
    }

    #[test]
    fn a_delay_never_raises_the_budget_past_the_gpu_s_speed_and_a_single_one_hardly_lowers_it() {
        for (speed, _) in GPUS {
            let undisturbed = simulated(speed, |_| 0).0.unwrap();
            for late in 0..10 {
                let work = simulated(speed, |trial| if trial == late { 500_000 } else { 200 }).0.unwrap();
                assert!((undisturbed / 10 * 9..=undisturbed).contains(&work), "{speed}, {late}: {work}");
            }
        }
    }

    #[test]
    fn a_timer_or_a_failure_gives_no_measure() {
        assert_eq!(simulated(6_800_000, |_| 100_000), (None, vec![0, 0]));
        assert_eq!(pollster::block_on(measured_work(|work| ready((work == 0).then_some(100)))), None);
    }

    #[test]
    fn the_budget_cuts_dispatches_and_changes_no_result() -> Result<()> {
        let gpu = Device::new()?;
        let runtime = &gpu.engine().runtime;
        let x = Tensor::linspace(&gpu, -3, 3, 512 * 256, DType::F32)?.reshape([512, 256])?.eval()?;
        let run = || {
            let before = runtime.dispatches();
            Result::<_>::Ok((x.matmul(&x.transpose(0, 1)?)?.sum(1)?.to_bytes()?, runtime.dispatches() - before))
        };
        let whole = run()?;
        runtime.submit_work.store(1 << 20, Ordering::Relaxed);
        let cut = run()?;
        assert!(cut.0 == whole.0 && cut.1 > whole.1, "{} dispatches for {}", cut.1, whole.1);
        Ok(())
    }

    #[test]
    fn only_a_gpu_is_measured_and_only_once_it_has_had_much_work() -> Result<()> {
        let gpu = Device::new()?;
        let runtime = &gpu.engine().runtime;
        assert_eq!(runtime.work_until_measure.swap(100, Ordering::Relaxed) == 0, gpu.info().is_software);
        let submits_after = |work| {
            runtime.expect_work(|| work);
            runtime.submits()
        };
        assert_eq!([60, 39].map(submits_after), [0, 0]);
        let measured = submits_after(1);
        assert!(measured >= 2 && submits_after(u64::MAX) == measured, "{measured}");
        assert!((LEAST_WORK..=MOST_WORK).contains(&runtime.submit_work()) && runtime.dispatches() == 0);
        Ok(())
    }
}
