//! The header of a file. The safetensors crate's own keeps one of two equal names, and counts bits in a `usize`, which
//! on the web overflows at 512 MiB.

use std::fmt;
use std::hash::RandomState;
use std::io::Read;
use std::ops::Range;

use indexmap::IndexMap;
use safetensors::Dtype as Stored;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::{Value, json};

use super::{Entry, Metadata};
use crate::error::{Result, ensure, error};
use crate::formats::causes::about_tensor;
use crate::formats::parts::{check_room, read_part};
use crate::formats::signatures::MAX_SAFETENSORS_HEADER_BYTES as MAX_TEXT_BYTES;

const METADATA_KEY: &str = "__metadata__";

pub(super) struct SafetensorsHeader {
    pub metadata: Metadata,
    /// Each tensor and where it starts in the file, in the order of the header.
    pub tensors: Vec<(Entry, u64)>,
}

impl SafetensorsHeader {
    /// Reads the header of a file of `len` bytes that has the signature of one, and checks that its tensors fill the rest.
    pub fn read(mut source: impl Read, len: u64) -> Result<Self> {
        let start = read_part(&mut source, "the header's length", 8)?;
        let text_len = u64::from_le(bytemuck::pod_read_unaligned(&start));
        check_room("the header", text_len, len.saturating_sub(8))?;
        let json = serde_json::from_slice(&read_part(source, "the header", text_len)?);
        let Json { metadata, tensors } = json.map_err(|error| error!(Format, "the header is not valid: {error}"))?;

        let mut claims: Vec<_> = tensors.0.iter().collect();
        claims.sort_by_key(|(_, claim)| claim.data_offsets);
        let needed = claims.iter().try_fold(0, |start, (name, claim)| about_tensor(name, || claim.end_from(start)))?;
        let data_start = 8 + text_len;
        let left = len.saturating_sub(data_start);
        check_room("its tensors' data", needed, left)?;
        ensure!(needed == left, Format, "the file is damaged: {} bytes follow its last tensor", left - needed);

        let tensors =
            tensors.0.into_iter().map(|(name, UncheckedEntry { dtype, shape, data_offsets: (start, end) })| {
                (Entry { name, shape, stored: dtype, bytes: end - start }, data_start + start)
            });
        let metadata = metadata.into_iter().flat_map(|metadata| metadata.0).collect();
        Ok(Self { metadata, tensors: tensors.collect() })
    }
}

/// All that comes before the tensors' bytes, which lie at `places` from there on.
pub(super) fn header_of(entries: &[Entry], places: &[Range<u64>], metadata: &Metadata) -> Result<Vec<u8>> {
    // serde_json's objects are sorted or not, as other crates ask, so the outer one is joined here and the rest are sorted.
    let field = |name: &str, value: Value| format!("{}:{value}", Value::from(name));
    let mut fields = Vec::from_iter((!metadata.is_empty()).then(|| field(METADATA_KEY, json!(metadata))));
    for (Entry { name, shape, stored, .. }, Range { start, end }) in entries.iter().zip(places) {
        ensure!(name != METADATA_KEY, Value, "the format reserves the name {METADATA_KEY:?}");
        fields.push(field(name, json!({ "data_offsets": [start, end], "dtype": stored, "shape": shape })));
    }
    let mut text = format!("{{{}}}", fields.join(",")).into_bytes();
    text.resize(text.len().next_multiple_of(8), b' ');
    let len = text.len() as u64;
    ensure!(len <= MAX_TEXT_BYTES, TooLarge, "a header of {len} bytes is past the format's limit of {MAX_TEXT_BYTES}");
    Ok([&len.to_le_bytes()[..], &text].concat())
}

#[derive(Deserialize)]
struct Json {
    #[serde(rename = "__metadata__")]
    metadata: Option<DistinctKeys<String>>,
    #[serde(flatten)]
    tensors: DistinctKeys<UncheckedEntry>,
}

/// What the header says of a tensor, before it is checked.
#[derive(Deserialize)]
struct UncheckedEntry {
    dtype: Stored,
    shape: Vec<usize>,
    data_offsets: (u64, u64),
}

impl UncheckedEntry {
    /// Where the tensor ends. It has to start at `expected`, as the format allows no gaps or overlaps.
    fn end_from(&self, expected: u64) -> Result<u64> {
        let Self { dtype, shape, data_offsets: (start, end) } = self;
        ensure!(*start == expected, Format, "the file is damaged: its data starts at {start} instead of {expected}");
        let len = shape.iter().try_fold(1_u64, |len, &size| len.checked_mul(size as u64));
        let len = len.ok_or_else(|| error!(Format, "the file is damaged: the size of shape {shape:?} overflows"))?;
        let bits = u128::from(len) * dtype.bitsize() as u128;
        ensure!(
            end.checked_sub(*start).is_some_and(|bytes| u128::from(bytes) * 8 == bits),
            Format,
            "the file is damaged: {shape:?} is an invalid shape for {dtype} in bytes {start} to {end}"
        );
        Ok(*end)
    }
}

/// A JSON object in which no key may appear twice.
struct DistinctKeys<V>(IndexMap<String, V, RandomState>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for DistinctKeys<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(IndexMap::default()))
    }
}

impl<'de, V: Deserialize<'de>> Visitor<'de> for DistinctKeys<V> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = object.next_entry()? {
            if self.0.contains_key(&key) {
                return Err(de::Error::custom(format_args!(
                    "the name {key:?} appears twice, which the format forbids"
                )));
            }
            self.0.insert(key, value);
        }
        Ok(self)
    }
}
