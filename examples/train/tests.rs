use std::fs;
use std::path::Path;

use clap::Parser;
use wgtensor::Device;

use crate::trainer::Trainer;
use crate::{Options, corpus, run};

fn train(gpu: &Device, folder: &Path, checkpoint: &str, steps: &str) -> anyhow::Result<String> {
    let [text, checkpoint, curve] = ["text", checkpoint, "curve"].map(|name| folder.join(name).display().to_string());
    let arguments = ["train", &text, "--checkpoint", &checkpoint, "--curve", &curve, "--steps", steps];
    run(gpu, &Options::parse_from(arguments.into_iter().chain(["--batch", "2", "--sample", "5", "--save-every", "5"])))
}

#[test]
fn the_loss_falls_and_a_resumed_run_is_as_an_unbroken_one() -> anyhow::Result<()> {
    let (gpu, folder) = (Device::new()?, tempfile::tempdir()?);
    let (folder, text) = (folder.path(), "the café is closed\n".repeat(9));
    fs::write(folder.join("text"), &text)?;
    let sample = train(&gpu, folder, "unbroken", "16")?;
    assert!(sample.chars().count() == 5 && sample.chars().all(|letter| text.contains(letter)), "{sample}");
    let losses = Trainer::load(&gpu, &folder.join("unbroken"))?.losses;
    assert!(losses[15] < losses[0] / 2.0, "{losses:?}");

    train(&gpu, folder, "resumed", "7")?;
    assert_eq!(train(&gpu, folder, "resumed", "9")?, sample);
    assert_eq!(fs::read(folder.join("resumed"))?, fs::read(folder.join("unbroken"))?);
    assert_eq!(fs::read_to_string(folder.join("curve"))?.split("points=").nth(1).unwrap().matches(',').count(), 16);

    fs::write(folder.join("text"), text + "!")?;
    assert!(format!("{:#}", train(&gpu, folder, "resumed", "1").unwrap_err()).contains("never seen the text's '!'"));
    assert!(train(&gpu, folder, "text", "1").unwrap_err().to_string().contains("cannot go on from"));
    assert!(train(&gpu, folder, "curve", "1").unwrap_err().to_string().contains("the curve would overwrite"));
    Ok(())
}

#[test]
fn a_text_reads_alike_however_it_was_saved() {
    let (file, clean) = (tempfile::NamedTempFile::new().unwrap(), "one café\n".repeat(9));
    let read = |bytes: &[u8]| fs::write(&file, bytes).map(|()| corpus::read(Some(file.path()))).unwrap();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes)), windows.into_bytes()] {
        assert_eq!(read(&bytes).unwrap(), clean);
    }
    assert!(format!("{:#}", read(b"caf\xe9").unwrap_err()).contains("save it as UTF-8"));
    assert!(format!("{:#}", read(b"short").unwrap_err()).contains("5 characters"));
}
