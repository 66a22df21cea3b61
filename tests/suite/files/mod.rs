//! Files and arrays of other libraries. scripts/file_fixtures.py wrote those in tests/data.

mod ndarray;
mod npy;
mod npy_headers;
mod safetensors;
mod saving;
mod signatures;

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use wgtensor::{DType, Device, ErrorKind, NamedTensors, Result, Tensor};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn fixture_bytes(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

/// The bytes of the fixtures' element `n`, worked out without a device.
fn counted(n: u8, dtype: DType) -> Vec<u8> {
    let f8 = |codes: [u8; 6]| vec![codes[usize::from(n)]];
    match dtype {
        DType::Bool => vec![n.min(1)],
        DType::F8E4M3 => f8([0, 0x38, 0x40, 0x44, 0x48, 0x4a]),
        DType::F8E4M3Fnuz => f8([0, 0x40, 0x48, 0x4c, 0x50, 0x52]),
        DType::F8E5M2 => f8([0, 0x3c, 0x40, 0x42, 0x44, 0x45]),
        DType::F16 => f16::from(n).to_le_bytes().into(),
        DType::BF16 => bf16::from(n).to_le_bytes().into(),
        DType::F32 => f32::from(n).to_le_bytes().into(),
        DType::F64 => f64::from(n).to_le_bytes().into(),
        DType::C64 => [counted(n, DType::F32), counted(2 * n, DType::F32)].concat(),
        DType::C128 => [counted(n, DType::F64), counted(2 * n, DType::F64)].concat(),
        int => u64::from(n).to_le_bytes()[..int.size_in_bytes()].into(),
    }
}

#[track_caller]
fn assert_counts(tensor: &Tensor, dtype: DType, shape: &[usize]) {
    assert_eq!((tensor.dtype(), tensor.shape()), (dtype, shape));
    let expected: Vec<u8> = (0..tensor.len() as u8).flat_map(|n| counted(n, dtype)).collect();
    assert_eq!(tensor.to_bytes().unwrap(), expected, "{dtype}");
}

/// Checks a fixture that has a tensor named after each dtype but those `lacking`, a scalar and an empty one.
#[track_caller]
fn assert_has_every_dtype(tensors: &NamedTensors, lacking: &[DType]) {
    for &dtype in DType::ALL.iter().filter(|dtype| !lacking.contains(dtype)) {
        assert_counts(&tensors[&dtype.to_string()], dtype, &[2, 3]);
    }
    assert_counts(&tensors["empty"], DType::I16, &[2, 0, 3]);
    assert_eq!((tensors["scalar"].rank(), tensors["scalar"].to_scalar::<f32>().unwrap()), (0, 2.5));
    assert_eq!(tensors.len(), DType::ALL.len() - lacking.len() + 2);
}

#[track_caller]
fn assert_refused(result: Result<impl Debug>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "expected {kind:?} with {words:?}: {error:?}");
}

/// As [`assert_refused`], for a file whose claims must not be allocated.
#[track_caller]
fn assert_refused_cheaply<T: Debug>(load: impl FnOnce(&Device) -> Result<T>, kind: ErrorKind, words: &str) {
    let gpu = crate::support::common::gpu();
    let (result, peak) = crate::support::heap::with_peak(|| load(gpu));
    assert_refused(result, kind, words);
    assert!(peak < 1 << 20, "{words}: {peak} bytes");
}

/// Every proper prefix of `bytes` is a format error, and no changed byte makes `load` panic.
fn assert_survives_damage<T: Debug>(bytes: &[u8], load: impl Fn(&[u8]) -> Result<T>) {
    for at in 0..bytes.len() {
        assert_eq!(load(&bytes[..at]).unwrap_err().kind(), ErrorKind::Format, "cut at {at}");
        for byte in [0, b'9', 0xff] {
            let mut damaged = bytes.to_vec();
            damaged[at] = byte;
            if let Err(error) = load(&damaged) {
                assert!(matches!(error.kind(), ErrorKind::Format | ErrorKind::DType), "{byte} at {at}: {error:?}");
            }
        }
    }
}
