//! Stands in for Metal and DirectX, which do not run on Linux: naga has to translate every kernel for them.

use std::fmt::Debug;

use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::support::kernels::{self, Kernel};

/// Only Vulkan offers f64.
const F64: &str = "enable wgpu_f64";
/// OpenGL does not offer f16.
const F16: &str = "enable f16";

/// A back end never sees a kernel with a directive that it `lacks`.
fn assert_translates<T, E: Debug>(lacks: &[&str], translate: impl Fn(&Kernel) -> Result<T, E>) {
    for kernel in kernels::all().iter().filter(|kernel| !lacks.iter().any(|lacked| kernel.source.contains(lacked))) {
        if let Err(error) = translate(kernel) {
            panic!("{error:?} in\n{}", kernel.source);
        }
    }
}

#[test]
fn to_spir_v() {
    let options = spv::Options { lang_version: (1, 3), ..Default::default() };
    assert_translates(&[], |kernel| spv::write_vec(&kernel.module, &kernel.info, &options, None));
}

#[test]
fn to_msl() {
    let options = msl::Options { lang_version: (2, 2), ..Default::default() };
    assert_translates(&[F64], |kernel| {
        let (_, info) = msl::write_string(&kernel.module, &kernel.info, &options, &Default::default())?;
        let entry_points: Result<Vec<_>, _> = info.entry_point_names.into_iter().collect();
        Ok::<_, Box<dyn std::error::Error>>(entry_points?)
    });
}

/// Without DXC, wgpu falls back to FXC and shader model 5.1, and then offers no subgroups and no types but those of 32 bits.
#[test]
fn to_hlsl() {
    assert_translates(&[F64], |kernel| {
        let suits_fxc =
            Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&kernel.module).is_ok();
        let shader_model = if suits_fxc { hlsl::ShaderModel::V5_1 } else { hlsl::ShaderModel::V6_0 };
        let options = hlsl::Options { shader_model, ..Default::default() };
        let info = hlsl::Writer::new(String::new(), &options, &Default::default()).write(
            &kernel.module,
            &kernel.info,
            None,
        )?;
        let entry_points: Result<Vec<_>, _> = info.entry_point_names.into_iter().collect();
        Ok::<_, Box<dyn std::error::Error>>(entry_points?)
    });
}

#[test]
fn to_glsl() {
    let options = glsl::Options { version: glsl::Version::new_gles(310), ..Default::default() };
    let entry =
        glsl::PipelineOptions { shader_stage: naga::ShaderStage::Compute, entry_point: "main".into(), multiview: None };
    assert_translates(&[F64, F16], |kernel| {
        glsl::Writer::new(String::new(), &kernel.module, &kernel.info, &options, &entry, Default::default())?.write()
    });
}
