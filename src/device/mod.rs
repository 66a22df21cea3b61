//! The GPU that tensors live on.

#[cfg(feature = "unstable-binding")]
mod backlog;
mod builder;
mod info;
mod limits;
mod matrix_units;
mod profile;
#[cfg(feature = "wgpu-31")]
mod sharing;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

pub use builder::DeviceBuilder;
pub use info::{DeviceInfo, Stats};
pub use matrix_units::MatrixUnits;
pub use profile::{KernelProfile, Profile, Profiler};

use crate::DType;
use crate::error::{Result, error};
use crate::graph::{Engine, View};
use crate::runtime::{Collect, Readback};

/// A GPU, or a software adapter in its place. Cloning is cheap and gives the same device.
///
/// Threads may share a device. Its work runs in the order in which it was queued. On native, dropping the last
/// handle to it, those in its tensors included, waits for the work that has been submitted.
///
/// ```
/// # use wgtensor::Device;
/// let gpu = Device::new()?;
/// println!("running on {}", gpu.info());
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    /// Starts the async reads that need kernels, since compiling those can take a second.
    #[cfg(not(target_family = "wasm"))]
    reader: crate::runtime::Worker,
    /// The reader's jobs hold this and no `Device`, so that dropping the last of those waits for them.
    engine: Arc<Engine>,
    info: DeviceInfo,
    /// Counts the devices that the program has opened, from 1.
    number: u64,
    default_float: DType,
    /// Why it is not on a better adapter.
    warning: OnceLock<String>,
}

impl Device {
    /// Opens the best adapter: a real GPU where there is one, else a software adapter. If it cannot be opened, the next
    /// best is tried. That a GPU was passed over is logged as a warning, once in a process.
    ///
    /// It honours `WGPU_BACKEND`, `WGPU_ADAPTER_NAME`, `WGPU_POWER_PREF`, `WGTENSOR_BASELINE`, `WGTENSOR_TUNING` and
    /// `WGTENSOR_MATRIX_UNITS`. Native only; [`request`](Self::request) works everywhere.
    ///
    /// # Errors
    ///
    /// If there is no adapter. The error says what to install.
    #[cfg(not(target_family = "wasm"))]
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// Opens the best adapter without blocking.
    ///
    /// ```
    /// # pollster::block_on(async {
    /// let gpu = wgtensor::Device::request().await?;
    /// assert_eq!(gpu.stats().dispatches, 0);
    /// # Ok::<(), wgtensor::Error>(()) })?;
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no adapter, or the browser has no WebGPU.
    pub async fn request() -> Result<Self> {
        Self::builder().build_async().await
    }

    /// Options for opening a device. [`DeviceBuilder`] has an example.
    pub fn builder() -> DeviceBuilder {
        DeviceBuilder::default()
    }

    /// The adapter and its limits. [`DeviceInfo`] has an example.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    /// What the device has done and holds. [`Stats`] has an example.
    pub fn stats(&self) -> Stats {
        let engine = self.engine();
        Stats {
            dispatches: engine.runtime.dispatches(),
            pipelines: engine.compiles.load(Ordering::Relaxed),
            submits: engine.runtime.submits(),
            reads: engine.reads.load(Ordering::Relaxed),
            bytes_allocated: engine.runtime.bytes_allocated(),
            bytes_live: engine.runtime.bytes_live(),
            bytes_moved: engine.runtime.bytes_moved(),
        }
    }

    /// Waits until all queued work is done, with every reduction, scan and copy that the program still holds. Elementwise
    /// ops and matrix products stay lazy, unless they are small and all that holds a large tensor:
    /// [`eval`](crate::Tensor::eval) queues them.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let start = std::time::Instant::now();
    /// Tensor::ones(&gpu, [1000], DType::F32).exp().eval()?;
    /// gpu.synchronize()?;
    /// println!("took {:?}", start.elapsed());
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the device is lost. A failure that spoils only some tensors is reported when those are read.
    #[cfg(not(target_family = "wasm"))]
    pub fn synchronize(&self) -> Result<()> {
        crate::error::named("synchronize", || {
            self.0.reader.catch_up()?;
            self.engine().runtime.wait_for(self.fence()?)
        })
    }

    /// [`synchronize`](Self::synchronize) without blocking. The work is submitted by this call.
    ///
    /// ```
    /// # pollster::block_on(async {
    /// let gpu = wgtensor::Device::builder().low_power(true).build_async().await?;
    /// gpu.synchronize_async().await
    /// # })?;
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the device is lost.
    pub fn synchronize_async(&self) -> impl Future<Output = Result<()>> + use<> {
        let done = self.engine().runtime.future_of(self.fence());
        async { done.await.map_err(|error| error.during("synchronize")) }
    }

    /// An empty read. It ends after all work before it, and unlike a poll it notices a lost device on every backend.
    fn fence(&self) -> Result<Readback<()>> {
        self.engine().catch_up(None);
        self.engine().runtime.fence()
    }

    /// Says that it was opened in place of GPUs that had these `failures`.
    fn warn_of(&self, failures: &str) {
        static HAS_WARNED: AtomicBool = AtomicBool::new(false);
        let warning = self.0.warning.get_or_init(|| format!("running on {}, since {failures}", self.info()));
        if !HAS_WARNED.swap(true, Ordering::Relaxed) {
            log::warn!("{warning}");
        }
    }

    /// What opening it logged, for a binding to pass on. It is no part of the public API.
    #[cfg(feature = "unstable-binding")]
    #[doc(hidden)]
    pub fn warning(&self) -> Option<&str> {
        self.0.warning.get().map(String::as_str)
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn read_async<T: Send + 'static>(
        &self,
        view: &View,
        collect: Collect<T>,
    ) -> impl Future<Output = Result<T>> + use<T> {
        enum Started<Here, Later> {
            Here(Here),
            OnTheReader(Later),
        }

        let (needs_kernels, engine, view) = (!view.is_readable(), Arc::clone(&self.0.engine), view.clone());
        let start = move || engine.runtime.future_of(engine.read(&view, collect));
        let started =
            if needs_kernels { Started::OnTheReader(self.0.reader.result_of(start)) } else { Started::Here(start()) };
        async {
            match started {
                Started::Here(read) => read.await,
                Started::OnTheReader(start) => start.await?.await,
            }
        }
    }

    /// A browser compiles in a process of its own.
    #[cfg(target_family = "wasm")]
    pub(crate) fn read_async<T: Send + 'static>(
        &self,
        view: &View,
        collect: Collect<T>,
    ) -> impl Future<Output = Result<T>> + use<T> {
        self.engine().runtime.future_of(self.engine().read(view, collect))
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    /// The dtype that bool, ints and bare scalars take where an op needs a float.
    pub(crate) fn default_float(&self) -> DType {
        self.0.default_float
    }

    pub(crate) fn check_same(&self, other: &Self) -> Result<()> {
        if self == other {
            return Ok(());
        }
        let ([one, two], info) = ([self, other].map(|device| device.0.number), self.info());
        let which = match info == other.info() {
            true => format!("#{one} and #{two}, each opened by itself on {info}. To share a device, clone it"),
            false => format!("#{one} on {info} and #{two} on {}", other.info()),
        };
        Err(error!(DeviceMismatch, "the tensors are on two devices, {which}"))
    }
}

/// Devices are equal when one is a clone of the other. Only then can their tensors meet in an op.
impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Device {}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device(#{} on {})", self.0.number, self.info())
    }
}
