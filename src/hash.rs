//! The hasher of the maps whose keys this crate makes itself.

#[cfg(not(target_family = "wasm"))]
pub use foldhash::fast::FixedState as Hashing;

#[cfg(target_family = "wasm")]
pub type Hashing = std::hash::BuildHasherDefault<OutOfLineHasher>;

/// The standard hasher behind calls. Inlined for each field of each key, a hasher adds kilobytes to a wasm program.
#[cfg(target_family = "wasm")]
#[derive(Default)]
pub struct OutOfLineHasher(std::hash::DefaultHasher);

#[cfg(target_family = "wasm")]
impl std::hash::Hasher for OutOfLineHasher {
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    #[inline(never)]
    fn write_u8(&mut self, value: u8) {
        self.write(&value.to_ne_bytes());
    }

    #[inline(never)]
    fn write_usize(&mut self, value: usize) {
        self.write(&value.to_ne_bytes());
    }

    #[inline(never)]
    fn finish(&self) -> u64 {
        self.0.finish()
    }
}
