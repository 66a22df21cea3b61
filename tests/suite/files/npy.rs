use std::io::Cursor;

use wgtensor::npz::Compression;
use wgtensor::{DType, Device, ErrorKind, NamedTensors, Tensor, npy, npz};

use super::{
    assert_counts, assert_has_every_dtype, assert_refused, assert_refused_cheaply, assert_survives_damage, fixture,
    fixture_bytes,
};
use crate::support::common::gpu;

const LACKING: [DType; 4] = [DType::BF16, DType::F8E4M3, DType::F8E4M3Fnuz, DType::F8E5M2];

/// A file of 64 bytes of data whose header claims `shape`.
fn claiming(shape: &str) -> Vec<u8> {
    let text = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(text.len() as u16).to_le_bytes()[..], text.as_bytes(), &[0; 64]].concat()
}

#[test]
fn numpys_archives_load_in_either_byte_order() {
    for name in ["stored.npz", "big_endian_compressed.npz"] {
        assert_has_every_dtype(&npz::load(gpu(), fixture(name)).unwrap(), &LACKING);
        assert_has_every_dtype(&npz::from_bytes(gpu(), &fixture_bytes(name)).unwrap(), &LACKING);
    }
}

#[test]
fn fortran_order_and_later_versions_load() {
    assert_counts(&npy::load(gpu(), fixture("fortran.npy")).unwrap(), DType::I16, &[2, 3, 4]);
    assert_counts(&npy::from_bytes(gpu(), &fixture_bytes("version_3.npy")).unwrap(), DType::F32, &[2, 3]);
}

#[test]
fn every_dtype_and_shape_makes_the_round_trip() {
    let tensors = npz::load(gpu(), fixture("stored.npz")).unwrap();
    let through_npy = tensors.iter().map(|(name, tensor)| {
        let bytes = npy::to_bytes(tensor).unwrap();
        assert_eq!(pollster::block_on(npy::to_bytes_async(tensor)).unwrap(), bytes);
        (name.clone(), npy::from_bytes(gpu(), &bytes).unwrap())
    });
    assert_has_every_dtype(&through_npy.collect(), &LACKING);

    let [stored, deflated] = [Compression::None, Compression::Deflate].map(|compression| {
        let bytes = npz::to_bytes(&tensors, compression).unwrap();
        assert_eq!(pollster::block_on(npz::to_bytes_async(&tensors, compression)).unwrap(), bytes);
        assert_has_every_dtype(&npz::from_bytes(gpu(), &bytes).unwrap(), &LACKING);
        bytes.len()
    });
    assert!(deflated < stored);
}

#[test]
fn a_dtype_that_tensors_lack_is_named_and_spoils_no_other_array() {
    let mut file = npz::Reader::new(Cursor::new(fixture_bytes("foreign.npz"))).unwrap();
    assert_eq!(file.names().collect::<Vec<_>>(), ["i32", "text", "objects", "dates", "records", "bfloat16"]);
    let causes = [
        ("text", "<U2"),
        ("objects", "|O"),
        ("dates", "<M8[D]"),
        ("records", "structured"),
        ("bfloat16", "view those"),
    ];
    for (name, words) in causes {
        assert_refused(file.load(gpu(), name), ErrorKind::DType, words);
    }
    assert_counts(&file.load(gpu(), "i32").unwrap(), DType::I32, &[2, 3]);
    assert_refused(file.load(gpu(), "other"), ErrorKind::Value, "no tensor \"other\"");
    assert_refused(npz::load(gpu(), fixture("foreign.npz")), ErrorKind::DType, "foreign.npz: tensor \"text\"");
}

#[test]
fn another_packing_than_deflate_is_named_with_what_to_do() {
    let mut file = npz::Reader::open(fixture("packed.npz")).unwrap();
    for name in ["bzip2", "LZMA"] {
        assert_refused(file.load(gpu(), name), ErrorKind::Format, &format!("packed with {name},"));
    }
    assert_counts(&file.load(gpu(), "deflate").unwrap(), DType::I32, &[2, 3]);
    assert_refused(npz::load(gpu(), fixture("packed.npz")), ErrorKind::Format, "np.savez_compressed(");
}

#[test]
fn names_that_collide_give_the_arrays_that_numpy_gives() {
    let values = |tensors: NamedTensors| {
        tensors.iter().map(|(name, x)| format!("{name}={}", x.to_scalar::<i32>().unwrap())).collect::<Vec<_>>()
    };
    let loaded = npz::load(gpu(), fixture("repeated.npz")).unwrap();
    assert_eq!(values(loaded), ["x=1", "y=2", "y.npy=3", "z.npy=4", "z=5"]);

    let names = ["x.npy.npy", "x", "x.npy", "", "x/"];
    let tensors = names.iter().zip(0..).map(|(name, n)| (name, Tensor::from_slice(gpu(), &[n], [1]).unwrap()));
    let saved = npz::to_bytes(tensors, Compression::None).unwrap();
    assert_eq!(values(npz::from_bytes(gpu(), &saved).unwrap()), ["x.npy.npy=0", "x=1", "x.npy=2", "=3", "x/=4"]);
}

#[test]
fn a_member_has_one_name() {
    let x = Tensor::zeros(gpu(), [1], DType::U8).unwrap();
    let saved = npz::to_bytes([("other", &x), ("width", &x)], Compression::None).unwrap();
    let places = Vec::from_iter((0..saved.len()).filter(|&at| saved[at..].starts_with(b"width.npy")));
    assert_eq!(places.len(), 2);
    // The last two would hide a member: behind a folder's name, and behind its neighbour's.
    for name in ["depth.npy", "width.np/", "other.npy"] {
        for &at in &places {
            let mut bytes = saved.clone();
            bytes[at..at + name.len()].copy_from_slice(name.as_bytes());
            assert_refused(npz::from_bytes(gpu(), &bytes), ErrorKind::Format, "in the archive's directory, but");
        }
    }
}

#[test]
fn what_a_mac_adds_to_an_archive_is_passed_over() {
    let mut writer = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in [("größe.npy", claiming("(16,)")), ("__MACOSX/._größe.npy", vec![0]), (".DS_Store", vec![0])]
    {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut writer, &bytes).unwrap();
    }
    assert!(npz::from_bytes(gpu(), &writer.finish().unwrap().into_inner()).unwrap().keys().eq(["größe"]));
}

#[test]
fn what_the_format_cannot_hold_is_not_saved() {
    for dtype in LACKING {
        let tensor = Tensor::zeros(gpu(), [2], dtype).unwrap();
        assert_refused(npy::to_bytes(&tensor), ErrorKind::DType, &format!("no {dtype}"));
    }
    let x = Tensor::zeros(gpu(), [0], DType::U8).unwrap();
    assert_refused(npz::to_bytes([("x", &x), ("x", &x)], Compression::None), ErrorKind::Value, "named \"x\"");
    assert_refused(npz::to_bytes([("x".repeat(70_000), &x)], Compression::None), ErrorKind::Value, "too long");
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    assert_eq!(npy::from_bytes(gpu(), &claiming("(4, 4)")).unwrap().shape(), [4, 4]);
    let nested = "(".repeat(2000) + &")".repeat(2000);
    let cases = [
        ("(17,)", ErrorKind::Format, "f32 [17] takes 68 bytes, but 64 are left"),
        ("(1000000, 1000000)", ErrorKind::Format, "takes 4000000000000 bytes"),
        ("(4294967296, 4294967296, 0)", ErrorKind::Format, "shape"),
        ("(0xffffffffff, 0xffffffffff)", ErrorKind::Format, "shape"),
        ("(4294967296 + 1, 1 + 4294967296)", ErrorKind::Format, "shape"),
        ("(-1,)", ErrorKind::Format, "shape"),
        (&format!("({})", "1, ".repeat(33)), ErrorKind::Limit, "rank of 33"),
        (&nested, ErrorKind::Format, "shape"),
    ];
    for (shape, kind, words) in cases {
        assert_refused_cheaply(|gpu| npy::from_bytes(gpu, &claiming(shape)), kind, words);
    }
    let endless_header = b"\x93NUMPY\x02\x00\xff\xff\xff\xff{";
    assert_refused_cheaply(|gpu| npy::from_bytes(gpu, endless_header), ErrorKind::Format, "4294967295");
}

#[test]
fn an_archive_that_lies_about_a_size_is_refused() {
    let archive = |member: &[u8], claimed: u32| {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        writer.start_file("x.npy", zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut writer, member).unwrap();
        let mut bytes = writer.finish().unwrap().into_inner();
        for (signature, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
            let at = bytes.windows(4).position(|window| window == signature).unwrap() + offset;
            bytes[at..at + 4].copy_from_slice(&claimed.to_le_bytes());
        }
        move |gpu: &Device| npz::from_bytes(gpu, &bytes)
    };
    assert_refused_cheaply(archive(&claiming("(25000000,)"), 4_000_000_000), ErrorKind::Format, "tensor \"x\"");
    let bomb = [claiming("(16,)"), vec![0; 2 << 20]].concat();
    assert_refused_cheaply(archive(&bomb, bomb.len() as u32), ErrorKind::Format, "more follows");
    assert_refused_cheaply(archive(&bomb, claiming("(16,)").len() as u32), ErrorKind::Format, "damaged");
}

#[test]
fn a_changed_element_fails_the_archives_checksum() {
    let mut bytes = fixture_bytes("stored.npz");
    let at = bytes.windows(6).position(|window| window == [0, 1, 2, 3, 4, 5]).unwrap();
    bytes[at] = 9;
    assert_refused(npz::from_bytes(gpu(), &bytes), ErrorKind::Format, "checksum");
}

#[test]
fn damaged_files_and_other_formats_are_errors() {
    assert_survives_damage(&fixture_bytes("version_3.npy"), |bytes| npy::from_bytes(gpu(), bytes));
    let x = npy::load(gpu(), fixture("version_3.npy")).unwrap();
    let archive = npz::to_bytes([("x", x)], Compression::Deflate).unwrap();
    assert_survives_damage(&archive, |bytes| npz::from_bytes(gpu(), bytes));
    assert_refused(npy::from_bytes(gpu(), &archive), ErrorKind::Format, "load an .npz with `npz`");
    assert_refused(npz::load(gpu(), fixture("fortran.npy")), ErrorKind::Format, "not an .npz file");
    assert_refused(npy::load(gpu(), fixture("model.safetensors")), ErrorKind::Format, "not a .npy file");
    assert_refused(npy::load(gpu(), fixture("absent.npy")), ErrorKind::Io, "absent.npy");
}

#[test]
fn a_member_that_the_directory_hides_behind_another_is_damage() -> wgtensor::Result<()> {
    let x = Tensor::ones(gpu(), 2, DType::U8)?;
    let mut bytes = npz::to_bytes([("a", &x), ("b", &x)], Compression::None)?;
    let in_directory = bytes.windows(5).rposition(|name| name == b"a.npy").unwrap();
    bytes[in_directory] = b'b';
    assert_refused(npz::from_bytes(gpu(), &bytes), ErrorKind::Format, "but \"a.npy\" in its own header");
    Ok(())
}
