//! Khronos's validators and a recent lavapipe, where `scripts/install-vulkan-tools` puts them.

use std::path::PathBuf;
use std::process::Command;
use std::{env, thread};

/// Set in the process that [`under_the_layer`] starts.
const IS_CHILD: &str = "WGTENSOR_TEST_UNDER_THE_LAYER";
/// That of the layouts which naga gives to types outside of buffers. docs/devices.md has more.
pub const STRAY_LAYOUTS: &str = "VUID-StandaloneSpirv-None-10684";

pub fn installed(file: &str) -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let path = cache.unwrap_or_default().join("wgtensor-vulkan").join(file);
    assert!(path.exists(), "this test needs {}: run scripts/install-vulkan-tools", path.display());
    path
}

/// Runs the calling test again in a process of its own, where `body` gets the installed lavapipe under the validation layer
/// with its synchronisation checks. The loader takes these only from the environment. Any finding but [`STRAY_LAYOUTS`] fails.
pub fn under_the_layer(body: impl FnOnce()) {
    if env::var_os(IS_CHILD).is_some() {
        return body();
    }
    let driver = installed(&format!("share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH));
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
        .env("VK_ICD_FILENAMES", &driver)
        .env("VK_DRIVER_FILES", &driver)
        .env("VK_LAYER_PATH", installed("share/vulkan/explicit_layer.d"))
        .env("LD_LIBRARY_PATH", installed("lib"))
        .env_remove("WGPU_ADAPTER_NAME")
        .env_remove("WGTENSOR_MATRIX_UNITS")
        .envs([
            (IS_CHILD, "1"),
            ("WGPU_BACKEND", "vulkan"),
            ("VK_LOADER_DEBUG", "layer"),
            ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
            ("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true"),
            ("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true"),
            ("VK_KHRONOS_VALIDATION_ENABLE_MESSAGE_LIMIT", "false"),
            ("VK_KHRONOS_VALIDATION_CHECK_SHADERS_CACHING", "false"),
        ])
        .output()
        .unwrap();
    let [findings, log] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let findings_in = |text: &str| {
        let others = text.split("Validation Error").skip(1).filter(|finding| !finding.contains(STRAY_LAYOUTS));
        others.take(5).collect::<Vec<_>>().join("\n")
    };
    let wrong = findings_in(&findings);
    assert!(wrong.is_empty(), "the validation layer found:\n{wrong}");
    let panic = log.find("panicked at").map_or(&*log, |at| &log[at..]);
    assert!(output.status.success() && findings.contains(" 1 passed"), "{}: {panic}", output.status);
    let is_layer = |line: &str| line.contains("Insert instance layer") && line.contains("validation");
    assert!(log.lines().any(is_layer), "the validation layer was not loaded:\n{log}");
}
