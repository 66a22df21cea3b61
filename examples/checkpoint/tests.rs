use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use half::bf16;
use tempfile::TempDir;
use wgtensor::Element;
use wgtensor::safetensors::{self, Metadata};

use super::*;

static GPU: LazyLock<Device> = LazyLock::new(|| Device::new().expect("the tests need an adapter"));

/// A folder of models, in which commands run.
struct Folder(TempDir);

impl Folder {
    /// It starts with `in`, which Python wrote: f32 `weight`, f16 `half`, i64 `steps`, and `scales` in F8_E8M0.
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        let model = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/model.safetensors");
        fs::write(folder.path("in"), fs::read(model).unwrap()).unwrap();
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn save<T: Element>(&self, file: &str, tensors: &[(&str, &[T])]) {
        let tensors = tensors.iter().map(|(name, data)| (name, Tensor::from_slice(&GPU, data, [data.len()]).unwrap()));
        safetensors::save(self.path(file), tensors, &Metadata::new()).unwrap();
    }

    fn load<T: Element>(&self, file: &str, name: &str) -> Vec<T> {
        Reader::open(self.path(file)).unwrap().load(&GPU, name).unwrap().to_vec().unwrap()
    }

    fn run_on(&self, gpu: &Device, command: &str, piece_len: usize) -> Result<Report> {
        let mut options = parse(command)?;
        for path in [&mut options.input, &mut options.output].into_iter().chain(&mut options.merge) {
            *path = self.path(&path);
        }
        run(gpu, &options, piece_len)
    }

    fn run(&self, command: &str) -> Report {
        self.run_on(&GPU, command, 4).unwrap()
    }

    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    /// The command fails with these words and changes no file, whether OUT exists or not.
    #[track_caller]
    fn assert_fails_on(&self, gpu: &Device, command: &str, words: &str) {
        fs::write(self.path("old"), "an older model").unwrap();
        let before = self.contents();
        for output in ["old", "new"] {
            let error = self.run_on(gpu, &format!("{command} -o {output}"), PIECE_LEN).unwrap_err();
            assert!(format!("{error:#}").contains(words), "expected {words:?}: {error:#}");
            assert!(self.contents() == before, "{command} changed the folder");
        }
    }
}

fn parse(command: &str) -> Result<Options, clap::Error> {
    Options::try_parse_from(["checkpoint"].into_iter().chain(command.split(' ')))
}

#[test]
fn floats_are_converted_and_all_else_is_copied() {
    let folder = Folder::new();
    assert_eq!(folder.run("in --to bf16 -o out"), Report { converted: 2, copied: 2 });
    for name in ["weight", "half"] {
        assert_eq!(folder.load::<bf16>("out", name), [0_u8, 1, 2, 3, 4, 5].map(bf16::from));
    }
    assert_eq!(folder.load::<i64>("out", "steps"), [0, 1, 2, 3, 4, 5]);
    let mut output = Reader::open(folder.path("out")).unwrap();
    assert_eq!((output.entry("weight").unwrap().shape(), &output.metadata()["format"][..]), (&[2, 3][..], "pt"));
    assert_eq!(read_piece(output.bytes("scales").unwrap(), 3).unwrap(), [126, 127, 128]);
}

#[test]
fn out_may_be_in() {
    let folder = Folder::new();
    folder.run("in --to bf16 -o out");
    folder.run("in --to bf16 -o in");
    assert_eq!(fs::read(folder.path("in")).unwrap(), fs::read(folder.path("out")).unwrap());
    assert_eq!(folder.contents().len(), 2);
}

#[test]
fn a_merge_weighs_the_second_model_by_alpha_and_keeps_what_is_shared() {
    let folder = Folder::new();
    folder.save("a", &[("w", &[0.0, 8.0, -4.0, 0.5, f32::NEG_INFINITY]), ("none", &[])]);
    folder.save("b", &[("none", &[]), ("w", &[4.0, 0.0, 4.0, 0.5, f32::NEG_INFINITY].map(bf16::from_f32))]);
    folder.run("a --merge b --alpha 0.25 -o out");
    assert_eq!(folder.load::<f32>("out", "w"), [1.0, 6.0, -2.0, 0.5, f32::NEG_INFINITY]);
    folder.run("a --merge b --alpha 1 -o out");
    assert_eq!(folder.load::<f32>("out", "w"), [4.0, 0.0, 4.0, 0.5, f32::NEG_INFINITY]);
}

#[test]
fn values_that_would_overflow_are_an_error() {
    let folder = Folder::new();
    folder.save("a", &[("large", &[1e5, 1.0, f32::INFINITY, f32::NAN, -1e5]), ("small", &[1.0])]);
    folder.assert_fails_on(&GPU, "a --to f16", "tensor \"large\": it has values that are too large for f16");
    folder.run("a --to bf16 -o out");
}

#[test]
fn a_tensor_that_the_device_cannot_hold_goes_in_pieces() {
    let folder = Folder::new();
    let values: Vec<f32> = (0..1_000_003).map(|n| n as f32).collect();
    folder.save("a", &[("w", &values)]);
    let small = Device::builder().memory_limit(2 << 20).build().unwrap();
    // In one piece it fails, and only after the output has been begun.
    folder.assert_fails_on(&small, "a --to bf16", "tensor \"w\"");
    folder.run_on(&small, "a --to bf16 -o out", 1 << 16).unwrap();
    assert!(folder.load::<bf16>("out", "w").into_iter().eq(values.into_iter().map(bf16::from_f32)));
}

#[test]
fn a_missing_truncated_or_foreign_file_is_named() {
    let folder = Folder::new();
    let model = fs::read(folder.path("in")).unwrap();
    fs::write(folder.path("short"), &model[..model.len() - 1]).unwrap();
    fs::write(folder.path("text"), "version 1 of a pointer to a large file").unwrap();
    let causes =
        [("absent", "absent: "), ("short", "short: the file is truncated"), ("text", "not a safetensors file")];
    for (file, words) in causes {
        folder.assert_fails_on(&GPU, &format!("{file} --to f16"), words);
        folder.assert_fails_on(&GPU, &format!("in --merge {file}"), words);
    }
}

#[test]
fn models_that_do_not_match_are_not_merged() {
    let folder = Folder::new();
    folder.save("a", &[("w", &[1.0_f32, 2.0])]);
    folder.save("more", &[("w", &[1.0_f32, 2.0]), ("v", &[3.0])]);
    folder.save("shorter", &[("w", &[1.0_f32])]);
    folder.save("ints", &[("w", &[1, 2])]);
    folder.assert_fails_on(&GPU, "a --merge more", "only the second has a tensor \"v\"");
    folder.assert_fails_on(&GPU, "more --merge a", "only the first has a tensor \"v\"");
    folder.assert_fails_on(&GPU, "a --merge shorter", "tensor \"w\" has shapes [2] and [1]");
    folder.assert_fails_on(&GPU, "a --merge ints", "float dtype in only one");
}

#[test]
fn options_are_checked() {
    let refusal = |command: &str| parse(command).unwrap_err().to_string();
    for alpha in ["-0.1", "1.5", "nan", "inf", "0,5"] {
        assert!(refusal(&format!("a -o c --merge b --alpha {alpha}")).contains("from 0 to 1"), "{alpha}");
    }
    assert!(refusal("a -o c --to f16 --alpha 0.5").contains("--merge"));
    assert!(refusal("a -o c").contains("--to"));
    assert!(refusal("a -o c --to i8").contains("bf16"));
    assert_eq!(parse("a -o c --merge b").unwrap().alpha, 0.5);
}
