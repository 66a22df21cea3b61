//! What every format's `save` does to the file system.

use std::fs;
use std::path::Path;

use wgtensor::safetensors::Metadata;
use wgtensor::{DType, ErrorKind, Result, Tensor, npy, npz, safetensors};

use super::assert_refused;
use crate::support::common::{block_on_anywhere, gpu};

type Save = fn(&Path, &Tensor) -> Result<()>;
type Load = fn(&Path) -> Tensor;

const FORMATS: [(Save, Load); 3] = [
    (|path, x| npy::save(path, x), |path| npy::load(gpu(), path).unwrap()),
    (
        |path, x| npz::save(path, [("x", x)], npz::Compression::None),
        |path| npz::load(gpu(), path).unwrap()["x"].clone(),
    ),
    (
        |path, x| safetensors::save(path, [("x", x)], &Metadata::new()),
        |path| safetensors::load(gpu(), path).unwrap()["x"].clone(),
    ),
];

fn vector(elements: &[i32]) -> Tensor {
    Tensor::from_slice(gpu(), elements, [elements.len()]).unwrap()
}

#[test]
fn a_file_is_replaced_only_by_a_complete_one() {
    // This fails only when it is read, by which time the new file is begun.
    let poisoned = vector(&[1, 2]).take(vector(&[7]), 0).unwrap();
    for (save, load) in FORMATS {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        for elements in [&[1, 2, 3][..], &[4]] {
            save(&path, &vector(elements)).unwrap();
            assert_refused(save(&path, &poisoned), ErrorKind::Index, "index 7");
            assert_eq!(load(&path).to_vec::<i32>().unwrap(), elements);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }
}

#[test]
fn tensors_load_in_the_order_in_which_they_were_saved() {
    let saved = [("x", DType::U8, 2), ("labels", DType::I64, 1), ("z", DType::F32, 0), ("arr_10", DType::U8, 0)];
    let tensors = saved.map(|(name, dtype, len)| (name, Tensor::arange(gpu(), 0..len, dtype).unwrap()));
    let archive = npz::to_bytes(tensors.clone(), npz::Compression::Deflate).unwrap();
    let model = safetensors::to_bytes(tensors, &Metadata::new()).unwrap();
    for loaded in [npz::from_bytes(gpu(), &archive).unwrap(), safetensors::from_bytes(gpu(), &model).unwrap()] {
        assert_eq!(Vec::from_iter(loaded.iter().map(|(name, x)| (&name[..], x.dtype(), x.len()))), saved);
    }
}

#[cfg(feature = "unstable-binding")]
#[test]
fn a_save_that_was_given_up_never_lands() {
    use wgtensor::NamedTensors;
    use wgtensor::binding::{FileContents, PendingSave};

    let named = || NamedTensors::from_iter([("x".to_owned(), vector(&[1]))]);
    for contents in [FileContents::Npy(vector(&[1])), FileContents::Npz(named()), FileContents::Safetensors(named())] {
        let folder = tempfile::tempdir().unwrap();
        let write = PendingSave::new(folder.path().join("file")).unwrap().writing(contents);
        assert_refused(write(), ErrorKind::Io, "given up");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_unfinished_file_has_no_name_for_a_killed_process_to_leave() {
    let folder = tempfile::tempdir().unwrap();
    let flags = rustix::fs::OFlags::TMPFILE | rustix::fs::OFlags::WRONLY;
    let has_unnamed_files = rustix::fs::open(folder.path(), flags, rustix::fs::Mode::RUSR).is_ok();
    let _writer = safetensors::Writer::create(folder.path().join("file"), [], &Metadata::new()).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), usize::from(!has_unnamed_files));
}

#[test]
fn a_tensor_that_cannot_be_read_is_an_error_of_the_call_that_saves_it() {
    let gpu = wgtensor::Device::builder().memory_limit(1 << 20).build().unwrap();
    let x = Tensor::zeros(&gpu, [1 << 20], DType::I32).unwrap();
    let (none, metadata) = (npz::Compression::None, Metadata::new());
    for (name, bytes) in [
        ("npy::to_bytes: ", npy::to_bytes(&x)),
        ("npy::to_bytes_async: ", block_on_anywhere(npy::to_bytes_async(&x))),
        ("npz::to_bytes: ", npz::to_bytes([("x", &x)], none)),
        ("npz::to_bytes_async: ", block_on_anywhere(npz::to_bytes_async([("x", &x)], none))),
        ("safetensors::to_bytes: ", safetensors::to_bytes([("x", &x)], &metadata)),
        ("safetensors::to_bytes_async: ", block_on_anywhere(safetensors::to_bytes_async([("x", &x)], &metadata))),
    ] {
        assert_refused(bytes, ErrorKind::OutOfMemory, name);
    }
}

#[test]
fn a_path_that_cannot_be_a_file_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for (save, _) in FORMATS {
        assert_refused(save(folder.path(), &vector(&[1])), ErrorKind::Io, "is a directory");
        assert_refused(save(&folder.path().join("absent/file"), &vector(&[1])), ErrorKind::Io, "absent");
        assert_refused(save(Path::new(""), &vector(&[1])), ErrorKind::Io, "save: the path is empty");
        assert_refused(save(&folder.path().join("a\0b"), &vector(&[1])), ErrorKind::Io, "a\0b");
    }
    for path in ["", "a\0b"] {
        let errors = [npy::load(gpu(), path).err(), npz::load(gpu(), path).err(), safetensors::load(gpu(), path).err()];
        assert_eq!(errors.map(|error| error.unwrap().kind()), [ErrorKind::Io; 3]);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_as_after_writing_in_place() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link, plain] = ["file", "link", "plain"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").unwrap();
    npy::save(&file, vector(&[1])).unwrap();
    assert_eq!(mode(&file), mode(&plain));

    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    npy::save(&link, vector(&[2])).unwrap();
    assert!(link.is_symlink());
    assert_eq!((npy::load(gpu(), &file).unwrap().to_vec::<i32>().unwrap(), mode(&file)), (vec![2], 0o640));

    fs::set_permissions(&file, PermissionsExt::from_mode(0o440)).unwrap();
    assert_refused(npy::save(&file, vector(&[3])), ErrorKind::Io, "read-only");

    fs::remove_file(&file).unwrap();
    npy::save(&link, vector(&[4])).unwrap();
    assert!(link.is_symlink() && file.is_file());

    fs::remove_file(&file).unwrap();
    symlink("link", &file).unwrap();
    assert_refused(npy::save(&link, vector(&[5])), ErrorKind::Io, "symbolic links");
}
