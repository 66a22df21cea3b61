//! Files that are not what their names say.

use wgtensor::safetensors::Metadata;
use wgtensor::{DType, ErrorKind, Tensor, npy, npz, safetensors};

use super::{assert_refused, fixture_bytes};
use crate::support::common::gpu;

#[test]
fn every_loader_says_what_it_was_given() {
    let cases: [(&[u8], &str); 12] = [
        (b"", "it is empty"),
        (b"\x93NU", "truncated after 3 bytes"),
        (b"1.0 2.0\n3.0 4.0\n", "it is text, which starts with \"1.0 2.0\\n"),
        (b"\xef\xbb\xbfa;b\r\n", "it is text, which starts with \"a;b"),
        (b"\xff\xfe1\0,\x002\0", "UTF-16"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "`git lfs pull`"),
        (b"{\n  \"metadata\": {\"total_size\": 8},\n  \"weight_map\": {}\n}", "index of a model in shards"),
        (b"\n<!DOCTYPE html>", "a web page"),
        (b"\x1f\x8b\x08\0\0\0\0\0\x02\xff", "gzip"),
        (b"\x80\x02}q\0.", "a pickle"),
        (&[0; 600], "nothing but zeros"),
        (b"\x01\x02\x03\x04\x05\x06\x07\x08\x09", "it starts with \"\\x01\\x02"),
    ];
    for (bytes, words) in cases {
        assert_refused(npy::from_bytes(gpu(), bytes), ErrorKind::Format, words);
        assert_refused(npz::from_bytes(gpu(), bytes), ErrorKind::Format, words);
        assert_refused(safetensors::from_bytes(gpu(), bytes), ErrorKind::Format, words);
    }
    assert_refused(safetensors::from_bytes(gpu(), &fixture_bytes("stored.npz")), ErrorKind::Format, "with `npz`");
    assert_refused(npz::from_bytes(gpu(), &fixture_bytes("stored.npz")[..99]), ErrorKind::Format, "truncated");
}

#[test]
fn a_header_whose_length_starts_like_a_pickle_loads() {
    let x = Tensor::zeros(gpu(), [1], DType::U8).unwrap();
    let bytes = safetensors::to_bytes([("x".repeat(584), x)], &Metadata::new()).unwrap();
    assert_eq!(bytes[..2], *b"\x80\x02");
    assert_eq!(safetensors::from_bytes(gpu(), &bytes).unwrap().len(), 1);
}

#[test]
fn converted_line_endings_do_not_shift_the_elements() {
    let mut bytes = fixture_bytes("version_3.npy");
    bytes.insert(bytes.iter().position(|&byte| byte == b'\n').unwrap(), b'\r');
    assert_refused(npy::from_bytes(gpu(), &bytes), ErrorKind::Format, "line endings");
}
