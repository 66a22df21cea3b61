//! Opens devices.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::{Device, DeviceInfo, MatrixUnits, Shared, limits};
use crate::DType;
use crate::error::{Result, ensure};
use crate::graph::{Delegate, Engine};
use crate::runtime::adapter::{self, AdapterOptions};
use crate::runtime::{Budgets, Gpu, Runtime, SerialCheck};
#[cfg(feature = "unstable-testing")]
use crate::testing::Testing;

/// Options for opening a [`Device`]. What is set here wins over the environment.
///
/// ```
/// # use wgtensor::Device;
/// let gpu = Device::builder().baseline(true).low_power(true).pool_limit(64 << 20).build()?;
/// assert!(!gpu.info().hardware_f64);
/// assert!(Device::builder().adapter_name("no such card").build().is_err());
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct DeviceBuilder {
    options: AdapterOptions,
    default_float: Option<DType>,
    pool_limit: Option<u64>,
    memory_limit: Option<u64>,
    pub(super) delegate: Option<Delegate>,
    #[cfg(feature = "unstable-testing")]
    testing: Testing,
}

impl DeviceBuilder {
    /// Takes only an adapter whose name contains `name`, in any case. A browser offers no such choice, and ignores it.
    pub fn adapter_name(mut self, name: impl Into<String>) -> Self {
        self.options.name = Some(name.into());
        self
    }

    /// Takes the adapter at this place in the list that bindings show.
    #[cfg(all(feature = "unstable-binding", not(target_family = "wasm")))]
    #[doc(hidden)]
    pub fn adapter_index(mut self, index: usize) -> Self {
        self.options.index = Some(index);
        self
    }

    /// Prefers an integrated GPU to a discrete one.
    pub fn low_power(mut self, low_power: bool) -> Self {
        self.options.low_power = Some(low_power);
        self
    }

    /// Asks for no optional feature and only WebGPU's default limits, so that every emulation runs even on capable
    /// hardware. What works in this mode works in a browser.
    pub fn baseline(mut self, baseline: bool) -> Self {
        self.options.baseline = Some(baseline);
        self
    }

    /// Whether `f16` products, convolutions and attention may use the GPU's [matrix units](crate::MatrixUnits). By default they
    /// do, unless the driver is known only to emulate them; `true` takes those too. `WGTENSOR_MATRIX_UNITS=0` or `1` does
    /// the same.
    ///
    /// ```
    /// # use wgtensor::Device;
    /// let gpu = Device::builder().matrix_units(false).build()?;
    /// assert_eq!(gpu.info().matrix_units.to_string(), "off: they were turned off");
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    pub fn matrix_units(mut self, matrix_units: bool) -> Self {
        self.options.matrix_units = Some(matrix_units);
        self
    }

    /// The dtype that bool, ints and bare scalars take where an op needs a float: `f32`, the default, or `f64` as in
    /// NumPy. With `f64` they take `c128` where it needs a complex number. Float tensors keep their width.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// let gpu = Device::builder().default_float(DType::F64).build()?;
    /// assert_eq!(Tensor::arange(&gpu, 1..3, DType::I32).div(3).to_vec::<f64>()?, [1.0 / 3.0, 2.0 / 3.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// Any other dtype is an error when the device is opened.
    pub fn default_float(mut self, dtype: DType) -> Self {
        self.default_float = Some(dtype);
        self
    }

    /// The most bytes of unused buffers that are kept for reuse. With or without it, a device holds no more than one and a
    /// half times the peak of [`bytes_live`](crate::Stats::bytes_live), plus 16 MiB, for their sake.
    pub fn pool_limit(mut self, bytes: u64) -> Self {
        self.pool_limit = Some(bytes);
        self
    }

    /// The most [`bytes_allocated`](crate::Stats::bytes_allocated). A call that needs more, even once the pool is emptied
    /// and all work is done, fails as on a full device.
    ///
    /// ```
    /// # use wgtensor::{Device, ErrorKind, Tensor};
    /// let gpu = Device::builder().memory_limit(1 << 20).build()?;
    /// let error = Tensor::from_slice(&gpu, &vec![0_u8; 2 << 20], [2 << 20]).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    #[cfg(feature = "unstable-testing")]
    #[doc(hidden)]
    pub fn testing(mut self, testing: Testing) -> Self {
        self.testing = testing;
        self
    }

    /// Opens the device. Native only; [`build_async`](Self::build_async) works everywhere.
    ///
    /// # Errors
    ///
    /// If there is no such adapter, or none that opens. The error says which there are, or what to install.
    #[cfg(not(target_family = "wasm"))]
    pub fn build(self) -> Result<Device> {
        pollster::block_on(self.build_async())
    }

    /// Opens the device without blocking. [`Device::synchronize_async`] has an example.
    ///
    /// # Errors
    ///
    /// If there is no such adapter, or the browser has no WebGPU.
    pub async fn build_async(self) -> Result<Device> {
        let opened = async {
            // A wrong option is no adapter's fault.
            self.checked_default_float()?;
            adapter::open(&self.options, |gpu| self.clone().build_on(gpu)).await
        };
        let (device, failures) = opened.await.map_err(|error| error.during("opening a device"))?;
        if let Some(failures) = failures {
            device.warn_of(&failures);
        }
        if cfg!(target_family = "wasm") {
            device.engine().choose_conversions().await;
        }
        #[cfg(target_family = "wasm")]
        device.engine().runtime.expect_any_work().await;
        Ok(device)
    }

    fn checked_default_float(&self) -> Result<DType> {
        let default_float = self.default_float.unwrap_or(DType::F32);
        let is_full_width = matches!(default_float, DType::F32 | DType::F64);
        ensure!(is_full_width, DType, "`default_float` has to be f32 or f64, not {default_float}");
        Ok(default_float)
    }

    pub(crate) fn build_on(self, gpu: Gpu) -> Result<Device> {
        let default_float = self.checked_default_float()?;
        limits::check(&gpu.device.limits())?;
        let adapter = gpu.device.adapter_info();
        let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
        let device = limits::capabilities(
            &gpu,
            self.options.baseline(),
            #[cfg(feature = "unstable-testing")]
            &self.testing,
        )?;
        let budgets = Budgets {
            pool_bytes: self.pool_limit.unwrap_or(u64::MAX),
            memory_bytes: self.memory_limit,
            submit_work: device.submit_work,
            measures_speed: !is_software && !hook!(self.testing.dry_run, false),
        };
        let why_off = gpu.matrix_size.err().unwrap_or("the tuning for software has no use for them");
        let matrix_units = MatrixUnits::new(device.matrix_size.is_none().then_some(why_off));
        let info = DeviceInfo {
            name: Some(gpu.adapter_name()).filter(|name| !name.is_empty()).unwrap_or_else(|| "unnamed adapter".into()),
            backend: adapter.backend.to_string(),
            driver: format!("{} {}", adapter.driver, adapter.driver_info).trim().into(),
            is_software,
            tuning: device.tuning,
            hardware_f64: device.hardware_f64,
            matrix_units,
            baseline: self.options.baseline(),
            max_tensor_bytes: device.max_tensor_bytes,
        };
        let checks_serials =
            adapter.backend == wgpu::Backend::Metal || hook!(self.testing.abandoned_pass.is_some(), false);
        let serial_check = checks_serials.then_some(SerialCheck {
            #[cfg(feature = "unstable-testing")]
            abandoned_pass: self.testing.abandoned_pass,
        });
        let mut engine = Engine::new(
            Runtime::new(Arc::new(gpu), &budgets, serial_check)?,
            device,
            #[cfg(feature = "unstable-testing")]
            self.testing,
        );
        engine.delegate = self.delegate;
        #[cfg(not(target_family = "wasm"))]
        engine.matrix_unit_verdicts.clone_from(&info.matrix_units.verdicts);
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let number = OPENED.fetch_add(1, Ordering::Relaxed) + 1;
        Ok(Device(Arc::new(Shared {
            #[cfg(not(target_family = "wasm"))]
            reader: Default::default(),
            engine: Arc::new(engine),
            info,
            number,
            default_float,
            warning: OnceLock::new(),
        })))
    }
}

impl fmt::Debug for DeviceBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DeviceBuilder");
        #[cfg(all(feature = "unstable-binding", not(target_family = "wasm")))]
        fields.field("adapter_index", &self.options.index);
        fields
            .field("adapter_name", &self.options.name)
            .field("low_power", &self.options.low_power)
            .field("baseline", &self.options.baseline)
            .field("matrix_units", &self.options.matrix_units)
            .field("default_float", &self.default_float)
            .field("pool_limit", &self.pool_limit)
            .field("memory_limit", &self.memory_limit)
            .finish()
    }
}
