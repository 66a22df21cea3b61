//! The layout class of a tensor in a port, and the WGSL that moves its elements in and out of words.

use super::program::vector_of;
use crate::dtype::DType;
use crate::text::Joined;

/// The layout class of one tensor in a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// Its position among the kernel's buffers. With `None`, an element's value is its own index.
    pub buffer: Option<usize>,
    pub dtype: DType,
    /// For each [`Group`](super::Group), how many strided runs its index is split into.
    pub ranks: [usize; 3],
    /// How a block's rows, and its columns, lie in the buffer. At most one has several side by side.
    pub lanes: [Lanes; 2],
    /// Whether the columns that lie so may end within a block. The rest are then read from the start of the next run.
    pub straddles: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    /// Anywhere: each is found and moved alone.
    Apart,
    /// All are one element, which is read once.
    Same,
    /// Side by side and aligned, so that this many move at once.
    Vector(usize),
    /// Side by side at any alignment, so that this many are shifted out of two aligned vectors, or into whole words.
    Shifted(usize),
    /// The same, from the last to the first.
    Reversed(usize),
}

impl Lanes {
    /// The elements that lie side by side.
    pub fn width(self) -> usize {
        match self {
            Self::Apart | Self::Same => 1,
            Self::Vector(width) | Self::Shifted(width) | Self::Reversed(width) => width,
        }
    }
}

impl Access {
    /// The elements that one load or store moves.
    pub(super) fn width(&self) -> usize {
        self.lanes.iter().map(|lanes| lanes.width()).product()
    }

    /// The bytes that one load or store moves.
    pub(super) fn bytes(&self) -> usize {
        self.width() * self.dtype.size_in_bytes()
    }

    pub(super) fn is_shifted(&self) -> bool {
        self.lanes.iter().any(|lanes| matches!(lanes, Lanes::Shifted(_) | Lanes::Reversed(_)))
    }

    /// The block element where the load or store that covers `element` starts, and `element`'s lane in it.
    pub(super) fn locate(&self, element: [usize; 2]) -> ([usize; 2], usize) {
        let mut lane = 0;
        let start = [0, 1].map(|side| match self.lanes[side] {
            Lanes::Apart => element[side],
            Lanes::Same => 0,
            lanes => {
                let within = element[side] % lanes.width();
                lane = if let Lanes::Reversed(width) = lanes { width - 1 - within } else { within };
                element[side] - within
            }
        });
        (start, lane)
    }

    /// The load of the elements that start at `index`.
    pub(super) fn load(&self, index: &str) -> String {
        let (words, size) = (self.bytes() / 4, self.dtype.size_in_bytes());
        match self.buffer {
            None => index.to_owned(),
            Some(buffer) if words == 0 => format!("buffer{buffer}_read_bits({index}, {}u)", 8 * self.bytes()),
            Some(buffer) if self.is_shifted() => {
                let is_reversed = self.lanes.iter().any(|lanes| matches!(lanes, Lanes::Reversed(_)));
                let before = if is_reversed { self.width() - 1 } else { 0 };
                format!("buffer{buffer}_read_shifted_{words}({index} - {before}u, {size}u)")
            }
            Some(buffer) => format!("buffer{buffer}_read_{words}({index} / {}u)", self.width()),
        }
    }

    /// The bits of one lane of the loaded value `loaded`.
    pub(super) fn unpack(&self, loaded: &str, lane: usize) -> String {
        let (size, first_byte) = (self.dtype.size_in_bytes(), lane * self.dtype.size_in_bytes());
        let components = &"xyzw"[first_byte % 16 / 4..][..size.div_ceil(4)];
        let words = match self.bytes() {
            17.. => format!("{loaded}[{}].{components}", first_byte / 16),
            bytes if bytes > size.max(4) => format!("{loaded}.{components}"),
            _ => loaded.to_owned(),
        };
        match size < 4 && self.width() > 1 {
            true => format!("({words} >> {}u) & {:#x}u", first_byte % 4 * 8, (1 << (8 * size)) - 1),
            false => words,
        }
    }

    /// The value that stores `lanes`, given as their bits.
    pub(super) fn pack(&self, lanes: &[String]) -> String {
        let size = self.dtype.size_in_bytes();
        if lanes.len() * size > 16 {
            let (low, high) = lanes.split_at(lanes.len() / 2);
            return format!("Words_8({}, {})", self.pack(low), self.pack(high));
        }
        if lanes.len() == 1 || size == 4 {
            return vector_of(lanes.to_vec());
        }
        if size > 4 {
            return format!("vec4<u32>({})", lanes.joined(", "));
        }
        let word = |lanes: &[String]| {
            let shifted = lanes.iter().enumerate().map(|(lane, bits)| format!("({bits} << {}u)", 8 * size * lane));
            shifted.collect::<Vec<_>>().joined(" | ")
        };
        vector_of(lanes.chunks(4 / size).map(word).collect())
    }
}
