//! Named tensors, and handing them to the writer of a format.

use std::collections::HashSet;
use std::hash::RandomState;

use indexmap::IndexMap;

use super::causes::about_tensor;
use crate::Tensor;
use crate::error::{Result, ensure};
use crate::tensor::AsTensor;

/// The tensors of a file by name, in the file's order: an `IndexMap` of the crate indexmap 2.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let mut tensors = wgtensor::NamedTensors::default();
/// tensors.insert("x".into(), Tensor::zeros(&gpu, [4, 2], DType::F32)?);
/// tensors.insert("labels".into(), Tensor::zeros(&gpu, [4], DType::U8)?);
/// assert!(tensors.keys().eq(["x", "labels"]));
/// assert_eq!(tensors["labels"].shape(), [4]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub type NamedTensors = IndexMap<String, Tensor, RandomState>;

pub(super) fn check_unique<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        ensure!(seen.insert(name), Value, "two tensors are named {name:?}");
    }
    Ok(())
}

/// A caller's tensors, in a form that borrows nothing.
pub(super) fn owned(
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl AsTensor)>,
) -> Result<Vec<(String, Tensor)>> {
    tensors.into_iter().map(|(name, tensor)| Ok((name.as_ref().to_owned(), tensor.listed_tensor()?.clone()))).collect()
}

/// Starts reading every tensor. The future hands each one's name and bytes to `write`, in order, and gives `file` back.
pub(super) fn write_all_async<F>(
    mut file: F,
    tensors: &[(String, Tensor)],
    write: fn(&mut F, &str, &[u8]) -> Result<()>,
) -> impl Future<Output = Result<F>> + use<F> {
    let reads: Vec<_> =
        tensors.iter().map(|(name, tensor)| (name.clone(), tensor.future_of(Tensor::collect_bytes))).collect();
    async move {
        for (name, read) in reads {
            let bytes = read.await;
            write(&mut file, &name, &about_tensor(&name, || bytes)?)?;
        }
        Ok(file)
    }
}

/// [`write_all_async`], blocking, and holding one tensor's bytes at a time.
#[cfg(not(target_family = "wasm"))]
pub(super) fn write_all<F>(
    mut file: F,
    tensors: &[(String, Tensor)],
    write: fn(&mut F, &str, &[u8]) -> Result<()>,
) -> Result<F> {
    for (name, tensor) in tensors {
        write(&mut file, name, &about_tensor(name, || tensor.wait_for(Tensor::collect_bytes))?)?;
    }
    Ok(file)
}
