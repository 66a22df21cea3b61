//! RADV, Mesa's driver for AMD GPUs, as a compiler that reports what a kernel takes.

use std::ffi::CStr;

use anyhow::{Context, Result, anyhow};
use ash::khr::pipeline_executable_properties as reports;
use ash::vk;
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

const AMD: u32 = 0x1002;

/// What one thread of a kernel takes.
pub struct Usage {
    /// Vector registers.
    pub registers: u64,
    /// Vector registers that did not fit, and live in memory.
    pub spilled: u64,
    /// Memory for those, and for arrays that the compiler could not keep in registers.
    pub scratch_bytes: u64,
    pub workgroup_bytes: u64,
    /// How many subgroups fit on one SIMD unit at once.
    pub subgroups: u64,
    pub instructions: u64,
    /// The machine code.
    pub assembly: String,
}

impl Usage {
    pub fn spills(&self) -> bool {
        self.spilled > 0 || self.scratch_bytes > 0
    }
}

/// Lives until the process ends, as does all that it makes.
pub struct Compiler {
    /// The chip and the driver's version.
    pub name: String,
    device: ash::Device,
    reports: reports::Device,
    _loader: ash::Entry,
}

impl Compiler {
    pub fn open() -> Result<Self> {
        // SAFETY: this loads the system's Vulkan library, which `_loader` keeps loaded. Each structure that a call gets
        // outlives it, and each handle comes from the instance that it is passed to.
        unsafe {
            let loader = ash::Entry::load()?;
            let version = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance =
                loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&version), None)?;
            let mut chips = instance.enumerate_physical_devices()?.into_iter();
            let chip = chips.find(|&chip| instance.get_physical_device_properties(chip).vendor_id == AMD);
            let chip = chip.context("Vulkan lists no AMD device")?;

            let mut driver = vk::PhysicalDeviceDriverProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
            instance.get_physical_device_properties2(chip, &mut properties);
            let chip_name = properties.properties.device_name_as_c_str()?.to_string_lossy().into_owned();
            let name = format!("{chip_name}, {}", driver.driver_info_as_c_str()?.to_string_lossy());

            let queue = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[0.5])];
            let extension = [reports::NAME.as_ptr()];
            let mut feature =
                vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
            let request =
                vk::DeviceCreateInfo::default().queue_create_infos(&queue).enabled_extension_names(&extension);
            let device = instance.create_device(chip, &request.push_next(&mut feature), None)?;
            Ok(Self { name, reports: reports::Device::new(&instance, &device), device, _loader: loader })
        }
    }

    pub fn compile(&self, wgsl: &str) -> Result<Usage> {
        let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| anyhow!(error.emit_to_string(wgsl)))?;
        let executable = self.executable(&spir_v(&module)?, &bindings(&module))?;
        // SAFETY: the pipeline is this device's, and was made to capture statistics.
        let figures = unsafe { self.reports.get_pipeline_executable_statistics(&executable)? };
        let figure = |name: &CStr| {
            let found = figures.iter().find(|figure| figure.name_as_c_str() == Ok(name));
            // SAFETY: every variant of the union is plain bits, and RADV reports these figures as u64.
            found.map(|figure| unsafe { figure.value.u64 }).with_context(|| format!("the driver reports no {name:?}"))
        };
        Ok(Usage {
            registers: figure(c"VGPRs")?,
            spilled: figure(c"Spilled VGPRs")?,
            scratch_bytes: figure(c"Scratch size")?,
            workgroup_bytes: figure(c"LDS size")?,
            subgroups: figure(c"Subgroups per SIMD")?,
            instructions: figure(c"Instructions")?,
            assembly: self.assembly(&executable)?,
        })
    }

    fn assembly(&self, executable: &vk::PipelineExecutableInfoKHR) -> Result<String> {
        let fetch = self.reports.fp().get_pipeline_executable_internal_representations_khr;
        // SAFETY: the pipeline was made to capture its representations. The first call gives their sizes, and in the
        // second only one has a buffer, which is of its size.
        unsafe {
            let mut forms = self.reports.get_pipeline_executable_internal_representations(executable)?;
            let form = forms.iter_mut().find(|form| form.name_as_c_str() == Ok(c"Assembly"));
            let form = form.context("the driver shows no machine code")?;
            let mut text = vec![0_u8; form.data_size];
            form.p_data = text.as_mut_ptr().cast();
            fetch(self.device.handle(), executable, &mut (forms.len() as u32), forms.as_mut_ptr()).result()?;
            Ok(CStr::from_bytes_until_nul(&text)?.to_str()?.to_owned())
        }
    }

    fn executable(
        &self,
        code: &[u32],
        bindings: &[vk::DescriptorSetLayoutBinding],
    ) -> Result<vk::PipelineExecutableInfoKHR<'_>> {
        let device = &self.device;
        // SAFETY: naga has validated the code, the layout has each of its bindings, and all handles are this device's.
        unsafe {
            let shader = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
            let group = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            let groups = [device.create_descriptor_set_layout(&group, None)?];
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&groups);
            let entry = vk::PipelineShaderStageCreateInfo::default().module(shader).name(c"main");
            let request = vk::ComputePipelineCreateInfo::default()
                .stage(entry.stage(vk::ShaderStageFlags::COMPUTE))
                .layout(device.create_pipeline_layout(&layout, None)?)
                .flags(
                    vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
                        | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR,
                );
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &[request], None);
            Ok(vk::PipelineExecutableInfoKHR::default().pipeline(made.map_err(|(_, error)| error)?[0]))
        }
    }
}

/// Like the library, this neither guards against endless loops nor clears workgroup memory.
fn spir_v(module: &naga::Module) -> Result<Vec<u32>> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module)?;
    let options = spv::Options {
        force_loop_bounding: false,
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        lang_version: (1, 5),
        ..spv::Options::default()
    };
    Ok(spv::write_vec(module, &info, &options, None)?)
}

fn bindings(module: &naga::Module) -> Vec<vk::DescriptorSetLayoutBinding<'static>> {
    let bound = module.global_variables.iter().filter_map(|(_, variable)| Some((variable.binding?, variable.space)));
    let describe = |(place, space): (naga::ResourceBinding, _)| vk::DescriptorSetLayoutBinding {
        binding: place.binding,
        descriptor_type: match space {
            naga::AddressSpace::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            _ => vk::DescriptorType::STORAGE_BUFFER,
        },
        descriptor_count: 1,
        stage_flags: vk::ShaderStageFlags::COMPUTE,
        ..Default::default()
    };
    bound.map(describe).collect()
}
