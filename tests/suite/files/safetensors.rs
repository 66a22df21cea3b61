use std::io::{Cursor, Read};

use wgtensor::safetensors::{self, Entry, Metadata, Reader, Writer};
use wgtensor::{DType, ErrorKind, Tensor};

use super::{
    assert_counts, assert_has_every_dtype, assert_refused, assert_refused_cheaply, assert_survives_damage, fixture,
    fixture_bytes,
};
use crate::support::common::gpu;

/// A file of 8 bytes of data with a header of one tensor.
fn claiming(dtype: &str, shape: &str, end: u64) -> Vec<u8> {
    headed(&format!(r#"{{"x":{{"dtype":"{dtype}","shape":{shape},"data_offsets":[0,{end}]}}}}"#))
}

/// A file of 8 bytes of data.
fn headed(text: &str) -> Vec<u8> {
    [&(text.len() as u64).to_le_bytes(), text.as_bytes(), &[0; 8]].concat()
}

#[test]
fn pythons_files_load_with_their_metadata() {
    assert_has_every_dtype(&safetensors::load(gpu(), fixture("dtypes.safetensors")).unwrap(), &[DType::C128]);
    assert_eq!(Reader::open(fixture("dtypes.safetensors")).unwrap().metadata()["author"], "Zoë");
}

#[test]
fn every_dtype_makes_the_round_trip_to_the_same_aligned_bytes() {
    let tensors = safetensors::load(gpu(), fixture("dtypes.safetensors")).unwrap();
    let metadata: Metadata = (0..9).map(|n| (format!("key {n}"), "\"quoted\"\n".to_owned())).collect();
    let bytes = safetensors::to_bytes(&tensors, &metadata).unwrap();
    assert_has_every_dtype(&safetensors::from_bytes(gpu(), &bytes).unwrap(), &[DType::C128]);

    // The future outlives what it was made from, and can move to another thread.
    let read = safetensors::to_bytes_async(&tensors, &metadata.clone());
    drop(tensors);
    assert_eq!(std::thread::spawn(|| pollster::block_on(read)).join().unwrap().unwrap(), bytes);

    let (file, mut end) = (Reader::new(Cursor::new(&bytes)).unwrap(), bytes.len());
    assert_eq!(file.metadata(), &metadata);
    let mut narrowest_first = Vec::from_iter(file.entries().iter().rev());
    narrowest_first.sort_by_key(|entry| entry.dtype().unwrap().size_in_bytes());
    for entry in narrowest_first {
        end -= entry.size_in_bytes() as usize;
        assert_eq!(end % entry.dtype().unwrap().size_in_bytes(), 0, "{entry:?}");
    }
}

#[test]
fn a_dtype_that_tensors_lack_is_named_and_can_be_copied() {
    let path = fixture("model.safetensors");
    assert_refused(safetensors::load(gpu(), &path), ErrorKind::DType, "\"scales\": a tensor cannot have dtype F8_E8M0");

    let (mut source, folder) = (Reader::open(&path).unwrap(), tempfile::tempdir().unwrap());
    let (entries, path) = (source.entries().to_vec(), folder.path().join("copy"));
    let mut writer = Writer::create(&path, entries.clone(), source.metadata()).unwrap();
    for entry in entries.iter().rev() {
        for byte in std::io::BufReader::new(source.bytes(entry.name()).unwrap()).bytes() {
            writer.write(entry.name(), &[byte.unwrap()]).unwrap();
        }
    }
    writer.finish().unwrap();

    let (mut copy, mut scales) = (Reader::open(&path).unwrap(), Vec::new());
    assert_eq!((copy.entries(), copy.entry("scales").unwrap().dtype()), (&entries[..], None));
    copy.bytes("scales").unwrap().read_to_end(&mut scales).unwrap();
    assert_eq!(scales, [126, 127, 128]);
    assert_counts(&copy.load(gpu(), "half").unwrap(), DType::F16, &[2, 3]);
    assert_refused(copy.load(gpu(), "other"), ErrorKind::Value, "no tensor \"other\"");
}

#[test]
fn the_writer_holds_its_caller_to_the_entries() {
    let folder = tempfile::tempdir().unwrap();
    let entries = [Entry::new("x", [2], DType::F16).unwrap()];
    let mut writer = Writer::create(folder.path().join("x"), entries, &Metadata::new()).unwrap();
    writer.write("x", &[0; 3]).unwrap();
    assert_refused(writer.write("x", &[0; 2]), ErrorKind::Shape, "room for 1 more");
    assert_refused(writer.write("y", &[]), ErrorKind::Value, "\"y\"");
    assert_refused(writer.finish(), ErrorKind::Shape, "\"x\" still lacks 1 bytes");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn what_the_format_cannot_hold_is_not_saved() {
    let [x, z] = [DType::U8, DType::C128].map(|dtype| Tensor::zeros(gpu(), [0], dtype).unwrap());
    let save = |tensors: &[(&str, &Tensor)]| safetensors::to_bytes(tensors.iter().copied(), &Metadata::new());
    assert_refused(save(&[("z", &z)]), ErrorKind::DType, "\"z\": safetensors has no c128");
    assert_refused(save(&[("x", &x), ("x", &x)]), ErrorKind::Value, "named \"x\"");
    assert_refused(save(&[("__metadata__", &x)]), ErrorKind::Value, "reserves");
    assert_refused(Entry::new("x", [usize::MAX, 2], DType::U8), ErrorKind::TooLarge, "overflows");
    assert!(safetensors::from_bytes(gpu(), &save(&[]).unwrap()).unwrap().is_empty());
}

#[test]
fn the_bytes_of_a_saved_file_stay_as_they_are() {
    let tensors = [("b", DType::U8), ("A", DType::I16), ("c", DType::U8)];
    let tensors = tensors.map(|(name, dtype)| (name, Tensor::zeros(gpu(), [2], dtype).unwrap()));
    let text = concat!(
        r#"{"__metadata__":{"key":"value"},"b":{"data_offsets":[4,6],"dtype":"U8","shape":[2]},"#,
        r#""A":{"data_offsets":[0,4],"dtype":"I16","shape":[2]},"c":{"data_offsets":[6,8],"dtype":"U8","shape":[2]}}"#,
    );
    let saved = safetensors::to_bytes(tensors, &Metadata::from([("key".into(), "value".into())])).unwrap();
    assert_eq!(saved, headed(&format!("{text:192}")));
}

#[test]
fn a_name_or_a_byte_belongs_to_one_tensor() {
    let load = |fields: &[&str]| safetensors::from_bytes(gpu(), &headed(&format!("{{{}}}", fields.join(","))));
    let tensor = |name: &str, dtype: &str, [start, end]: [u8; 2]| {
        format!(r#""{name}":{{"dtype":"{dtype}","shape":[{}],"data_offsets":[{start},{end}]}}"#, end - start)
    };
    let (whole, front) = (tensor("x", "U8", [0, 8]), tensor("x", "U8", [0, 4]));
    assert_eq!(load(&[&tensor("y", "I8", [4, 8]), &front, r#""__metadata__":null"#]).unwrap().len(), 2);
    let cases: [(&[&str], _); 8] = [
        (&[&whole, &tensor("x", "I8", [0, 8])], "\"x\" appears twice"),
        (&[&whole, &tensor("\\u0078", "U8", [0, 8])], "\"x\" appears twice"),
        (&[&front, &tensor("x", "U8", [4, 8])], "\"x\" appears twice"),
        (&[&whole, r#""__metadata__":{"a":"1","a":"2"}"#], "\"a\" appears twice"),
        (&[&whole, r#""__metadata__":{}"#, r#""__metadata__":{}"#], "duplicate field `__metadata__`"),
        (&[&front, &tensor("y", "U8", [3, 8])], "\"y\": the file is damaged: its data starts at 3 instead of 4"),
        (&[&front, &tensor("y", "U8", [5, 8])], "starts at 5 instead of 4"),
        (&[&whole, r#""y":{"dtype":"U8","shape":[0],"data_offsets":[8,0]}"#], "in bytes 8 to 0"),
    ];
    for (fields, words) in cases {
        assert_refused(load(fields), ErrorKind::Format, words);
    }
}

#[test]
fn a_header_that_does_not_fit_its_file_is_refused() {
    assert_eq!(safetensors::from_bytes(gpu(), &claiming("F32", "[2]", 8)).unwrap()["x"].shape(), [2]);
    let cases = [
        (claiming("U8", "[1000000000000]", 1_000_000_000_000), "takes 1000000000000 bytes, but 8 are left"),
        (claiming("F32", "[1]", 4), "4 bytes follow"),
        (claiming("F32", "[1000000000]", 8), "invalid shape"),
        (claiming("F32", "[4294967296,4294967296]", 8), "overflow"),
        (claiming("F128", "[]", 8), "F128"),
        ([&99_000_000_u64.to_le_bytes()[..], b"{}"].concat(), "header takes 99000000 bytes, but 2 are left"),
        (b"<!DOCTYPE html>".to_vec(), "not a safetensors file: it is a web page"),
    ];
    for (bytes, words) in cases {
        assert_refused_cheaply(|gpu| safetensors::from_bytes(gpu, &bytes), ErrorKind::Format, words);
    }
    assert_survives_damage(&fixture_bytes("model.safetensors"), |bytes| {
        Reader::new(Cursor::new(bytes)).map(|file| file.entries().len())
    });
}
