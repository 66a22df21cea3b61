//! Whether an adapter has matrix units that are worth using.

use wgpu::{AdapterInfo, Backend, DeviceType, Features};

use super::adapter::AdapterOptions;
use crate::error::{Result, error};

/// On Vulkan, `spirv.rs` writes their modules, and passes them through.
pub const FEATURES: Features = Features::EXPERIMENTAL_COOPERATIVE_MATRIX
    .union(Features::SHADER_F16)
    .union(Features::SUBGROUP)
    .union(Features::PASSTHROUGH_SHADERS);

/// Their kernels need nearly this much workgroup memory, and four subgroups among their 256 threads.
const WORKGROUP_BYTES: u32 = 32 << 10;
const WIDEST_SUBGROUP: u32 = 64;

const AMD: u32 = 0x1002;
const INTEL: u32 = 0x8086;

/// The side of the largest square f16 matrices that the units multiply into f32, or why they stay off.
pub fn size(adapter: &wgpu::Adapter, options: &AdapterOptions) -> Result<Result<usize, &'static str>> {
    use wgpu::CooperativeScalarType::{F16, F32};
    let (wanted, info) =
        (options.matrix_units.map_or_else(from_environment, |wanted| Ok(Some(wanted)))?, adapter.get_info());
    let is_offered = |&side: &usize| {
        adapter.cooperative_matrix_properties().iter().any(|shape| {
            [shape.m_size, shape.n_size, shape.k_size] == [side as u32; 3]
                && (shape.ab_type, shape.cr_type) == (F16, F32)
        })
    };
    Ok(if wanted == Some(false) {
        Err("they were turned off")
    } else if options.baseline() {
        Err("the device is in baseline mode")
    } else if !adapter.features().contains(FEATURES) {
        Err("the adapter offers none")
    } else if wanted.is_none() && are_emulated(&info) {
        Err("the driver only emulates them, or gains nothing by them")
    } else if info.backend == Backend::Vulkan && !has_vulkan_1_3(adapter) {
        Err("their kernels need Vulkan 1.3")
    } else if adapter.limits().max_compute_workgroup_storage_size < WORKGROUP_BYTES
        || info.subgroup_max_size > WIDEST_SUBGROUP
    {
        Err("their kernels need 32 KiB of workgroup memory, and subgroups of at most 64")
    } else {
        [16, 8].into_iter().find(is_offered).ok_or("they multiply no square f16 matrices into f32")
    })
}

fn from_environment() -> Result<Option<bool>> {
    match &*std::env::var_os("WGTENSOR_MATRIX_UNITS").unwrap_or_default().to_string_lossy() {
        "" => Ok(None),
        "0" => Ok(Some(false)),
        "1" => Ok(Some(true)),
        other => Err(error!(Value, "WGTENSOR_MATRIX_UNITS has to be 0 or 1, not {other:?}")),
    }
}

/// Whether the driver offers cooperative matrices on hardware that has no units for them, or none that gain.
fn are_emulated(info: &AdapterInfo) -> bool {
    match (info.device_type, info.backend, info.vendor) {
        (DeviceType::Cpu, ..) => true,
        (_, Backend::Metal, _) => !info.name.starts_with("Apple"),
        // AMD's own drivers offer them on every GPU, and RADV only from RDNA3 on. These are the PCI ids of those generations.
        (.., AMD) if info.driver != "radv" => {
            !matches!(info.device, 0x7440..=0x75ff | 0x1114 | 0x150e | 0x1586 | 0x15bf | 0x15c8 | 0x1900..=0x1902)
        }
        // Xe2 is the first that gains, and the first without subgroups of 8.
        (.., INTEL) => info.subgroup_min_size < 16,
        _ => false,
    }
}

#[cfg(vulkan)]
fn has_vulkan_1_3(adapter: &wgpu::Adapter) -> bool {
    // SAFETY: it only reads a property.
    let own = unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() };
    own.is_some_and(|own| own.physical_device_capabilities().properties().api_version >= (1 << 22 | 3 << 12))
}

#[cfg(not(vulkan))]
fn has_vulkan_1_3(_: &wgpu::Adapter) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_count_as_real_by_vendor_and_generation() {
        let (navi_21, navi_31, rembrandt, phoenix) = (0x73bf, 0x744c, 0x1681, 0x15bf);
        for (vendor, device, driver, subgroup_min_size, is_real) in [
            (AMD, navi_21, "AMD proprietary driver", 32, false),
            (AMD, rembrandt, "AMD open-source driver", 32, false),
            (AMD, navi_31, "AMD proprietary driver", 32, true),
            (AMD, phoenix, "AMD proprietary driver", 32, true),
            (AMD, 0, "radv", 32, true),
            (INTEL, 0, "", 8, false),
            (INTEL, 0, "", 16, true),
            (0x10de, 0, "NVIDIA", 32, true),
        ] {
            let any = AdapterInfo::new(DeviceType::DiscreteGpu, Backend::Vulkan);
            let info = AdapterInfo { vendor, device, driver: driver.into(), subgroup_min_size, ..any };
            assert_eq!(are_emulated(&info), !is_real, "{info:?}");
        }
        let on_metal =
            |name: &str| AdapterInfo { name: name.into(), ..AdapterInfo::new(DeviceType::Other, Backend::Metal) };
        assert!(are_emulated(&on_metal("AMD Radeon Pro 5500M")) && !are_emulated(&on_metal("Apple M2")));
    }
}
