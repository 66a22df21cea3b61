//! Where a program's time goes.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::Device;
use crate::error::{Result, named};
use crate::runtime::Recording;

/// # Profiling
impl Device {
    /// Runs `work`, waits for the kernels that were queued meanwhile, and returns a table of them.
    ///
    /// Lazy tensors stay lazy, so `work` has to [`eval`](crate::Tensor::eval) or read what it makes. Kernels of other
    /// threads on this device are counted too. To be timed, each kernel runs in a pass of its own, which slows the host.
    ///
    /// ```
    /// # use wgtensor::{Device, Tensor};
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[1.0_f32; 1024], [1024])?;
    /// let profile = gpu.profile(|| (&x * &x)?.eval())?;
    /// println!("{profile}");
    /// assert_eq!(profile.kernels()[0].calls, 1);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `work` fails, the device is lost, or it is being profiled already.
    #[cfg(not(target_family = "wasm"))]
    pub fn profile<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Profile> {
        let profiler = self.start_profile()?;
        let _result = work()?;
        profiler.finish()
    }

    /// [`profile`](Self::profile) without blocking, on every target. `work` runs in this call; for work that awaits, see
    /// [`start_profile`](Self::start_profile).
    ///
    /// ```
    /// # use wgtensor::{DType, Device, Tensor};
    /// # pollster::block_on(async {
    /// # let gpu = Device::request().await?;
    /// let profile = gpu.profile_async(|| Tensor::ones(&gpu, [8], DType::F32)?.eval()).await?;
    /// assert_eq!(profile.kernels().len(), 1);
    /// # Ok::<(), wgtensor::Error>(()) })?;
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As its blocking twin.
    pub fn profile_async<T, W: FnOnce() -> Result<T>>(
        &self,
        work: W,
    ) -> impl Future<Output = Result<Profile>> + use<T, W> {
        let finished = self.start_profile().and_then(|profiler| work().map(|_result| profiler.finish_async()));
        async { finished?.await }
    }

    /// Starts a profile of work that does not fit in a closure. [`Profiler`] has an example.
    ///
    /// # Errors
    ///
    /// If the device is lost, or is being profiled already.
    pub fn start_profile(&self) -> Result<Profiler> {
        self.engine().catch_up(None);
        let recording = named("profile", || self.engine().runtime.start_recording())?;
        Ok(Profiler { device: self.clone(), recording })
    }
}

/// A profile that is being taken. Dropping it ends the profile with no result.
///
/// ```
/// # use wgtensor::{DType, Device, Tensor};
/// # pollster::block_on(async {
/// # let gpu = Device::request().await?;
/// let profiler = gpu.start_profile()?;
/// let ones = Tensor::ones(&gpu, [8], DType::F32)?.to_vec_async::<f32>().await?;
/// println!("{}", profiler.finish_async().await?);
/// # Ok::<(), wgtensor::Error>(()) })?;
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[must_use]
pub struct Profiler {
    device: Device,
    recording: Arc<Recording>,
}

impl Profiler {
    /// Ends the profile, and waits for its kernels.
    ///
    /// # Errors
    ///
    /// If the device is lost.
    #[cfg(not(target_family = "wasm"))]
    pub fn finish(self) -> Result<Profile> {
        let (device, recording) = self.stop();
        let runtime = &device.engine().runtime;
        named("profile", || {
            runtime.wait_for(runtime.fence()?)?;
            pollster::block_on(Profile::of(&recording))
        })
    }

    /// `finish` without blocking, on every target. The profile ends with this call.
    ///
    /// # Errors
    ///
    /// If the device is lost.
    pub fn finish_async(self) -> impl Future<Output = Result<Profile>> + use<> {
        let (device, recording) = self.stop();
        let runtime = &device.engine().runtime;
        let done = runtime.future_of(runtime.fence());
        let profile = async move {
            done.await?;
            Profile::of(&recording).await
        };
        async { profile.await.map_err(|error| error.during("profile")) }
    }

    fn stop(self) -> (Device, Arc<Recording>) {
        self.device.engine().catch_up(None);
        (self.device.clone(), Arc::clone(&self.recording))
    }
}

impl Drop for Profiler {
    fn drop(&mut self) {
        self.device.engine().runtime.stop_recording();
    }
}

impl fmt::Debug for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profiler").field("device", &self.device).finish_non_exhaustive()
    }
}

/// The kernels that ran during [`Device::start_profile`] or its kin. `Display` gives a table, with the total last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    kernels: Vec<KernelProfile>,
}

/// One row of a [`Profile`].
///
/// ```
/// # use wgtensor::{DType, Device, Tensor};
/// # let gpu = Device::new()?;
/// for kernel in gpu.profile(|| Tensor::ones(&gpu, [8], DType::F32)?.eval())?.kernels() {
///     println!("{}: {:?} at {:?} GB/s", kernel.name, kernel.time, kernel.gigabytes_per_second());
/// }
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelProfile {
    /// The kernel's family, first ops and dtype, such as `map: add tanh cast -> bf16`.
    pub name: String,
    /// Its dispatches.
    pub calls: u64,
    /// Their time on the GPU. There is none on a device without timestamps, such as one in baseline mode.
    pub time: Option<Duration>,
    /// The bytes that they read and wrote, counted from their shapes.
    pub bytes_moved: u64,
}

impl KernelProfile {
    /// The bytes moved over the time, where that is known and not zero.
    pub fn gigabytes_per_second(&self) -> Option<f64> {
        self.time.filter(|time| !time.is_zero()).map(|time| self.bytes_moved as f64 / time.as_nanos() as f64)
    }
}

impl Profile {
    /// The rows, from the longest time to the shortest, and else from the most bytes to the fewest.
    pub fn kernels(&self) -> &[KernelProfile] {
        &self.kernels
    }

    async fn of(recording: &Recording) -> Result<Self> {
        let rows = recording.totals().await?.into_iter().map(|(label, totals)| KernelProfile {
            name: label.strip_prefix("wgtensor ").unwrap_or(&label).to_owned(),
            calls: totals.calls,
            time: totals.nanoseconds.map(|nanoseconds| Duration::from_nanos(nanoseconds as u64)),
            bytes_moved: totals.bytes_moved,
        });
        let mut kernels: Vec<_> = rows.collect();
        kernels.sort_by(|a, b| (b.time, b.bytes_moved, &a.name).cmp(&(a.time, a.bytes_moved, &b.name)));
        Ok(Self { kernels })
    }

    fn total(&self) -> KernelProfile {
        KernelProfile {
            name: "total".into(),
            calls: self.kernels.iter().map(|kernel| kernel.calls).sum(),
            time: self.kernels.iter().map(|kernel| kernel.time).sum(),
            bytes_moved: self.kernels.iter().map(|kernel| kernel.bytes_moved).sum(),
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.kernels.iter().map(|kernel| kernel.name.chars().count()).fold("kernel".len(), usize::max);
        write!(f, "{:width$} {:>8} {:>11} {:>11} {:>8}", "kernel", "calls", "GPU ms", "MB", "GB/s")?;
        for row in self.kernels.iter().chain([&self.total()]) {
            let time = row.time.map_or("-".into(), |time| format!("{:.3}", time.as_secs_f64() * 1e3));
            let rate = row.gigabytes_per_second().map_or("-".into(), |rate| format!("{rate:.2}"));
            let megabytes = row.bytes_moved as f64 / 1e6;
            write!(f, "\n{:width$} {:>8} {time:>11} {megabytes:>11.3} {rate:>8}", row.name, row.calls)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_a_row_for_each_kernel_and_a_total() {
        let row = |name: &str, calls, micros: Option<u64>, bytes_moved| KernelProfile {
            name: name.into(),
            calls,
            time: micros.map(Duration::from_micros),
            bytes_moved,
        };
        let timed = vec![row("map: add -> f32", 10, Some(1500), 12_000_000), row("scan", 1, Some(0), 3000)];
        let lines = [
            "kernel             calls      GPU ms          MB     GB/s",
            "map: add -> f32       10       1.500      12.000     8.00",
            "scan                   1       0.000       0.003        -",
            "total                 11       1.500      12.003     8.00",
        ];
        assert_eq!(Profile { kernels: timed }.to_string(), lines.join("\n"));
        let untimed = Profile { kernels: vec![row("scan", 1, None, 3000)] }.to_string();
        assert!(untimed.ends_with("total         1           -       0.003        -"), "{untimed}");
    }
}
