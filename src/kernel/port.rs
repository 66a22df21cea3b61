//! How a kernel reads and writes tensors of any layout.
//!
//! A template sees each tensor as three indices, (outer, row, col), each standing for any number of axes, and moves a
//! small block of rows and columns at a time. A port is the generated WGSL behind that:
//!
//! - `{port}_block(outer, row, col)` returns a block of a fused expression's values, row by row.
//! - `{port}_store(outer, row, col, products)` passes a block through a fused expression and writes it.
//! - `{port}_touch(outer, row, col)` loads a word of each tensor that lies along the rows, to bring it into the cache.
//!
//! The block's first element has to be in range and aligned to the block's size. Past an edge, reads return other
//! values and writes are dropped.

use std::fmt::{self, Write};

use super::program::vector_of;
use super::{Field, Program};
use crate::dtype::DType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Outer,
    Row,
    Col,
}

impl Group {
    pub const ALL: [Self; 3] = [Self::Outer, Self::Row, Self::Col];
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["outer", "row", "col"][*self as usize])
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    pub name: &'static str,
    /// The rows and columns of a block.
    pub block: [usize; 2],
    pub program: Program,
    /// One for each input of the program.
    pub reads: Vec<Access>,
    pub write: Option<Access>,
}

/// The layout class of one tensor in a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// Its position among the kernel's buffers. With `None`, an element's value is its own index.
    pub buffer: Option<usize>,
    pub dtype: DType,
    /// For each [`Group`], how many strided runs its index is split into.
    pub ranks: [usize; 3],
    /// How a block's rows, and its columns, lie in the buffer. At most one is a vector.
    pub lanes: [Lanes; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    /// Anywhere: each is found and moved alone.
    Apart,
    /// All are one element, which is read once.
    Same,
    /// Side by side and aligned, so that this many move at once.
    Vector(usize),
}

impl Access {
    /// The elements that one load or store moves.
    fn width(&self) -> usize {
        self.lanes.iter().map(|lanes| if let Lanes::Vector(width) = lanes { *width } else { 1 }).product()
    }

    /// The bytes that one load or store moves.
    pub(super) fn bytes(&self) -> usize {
        self.width() * self.dtype.size_in_bytes()
    }

    /// The block element where the load or store that covers `element` starts, and `element`'s lane in it.
    fn locate(&self, element: [usize; 2]) -> ([usize; 2], usize) {
        let mut lane = 0;
        let start = [0, 1].map(|side| match self.lanes[side] {
            Lanes::Apart => element[side],
            Lanes::Same => 0,
            Lanes::Vector(width) => {
                lane = element[side] % width;
                element[side] - lane
            }
        });
        (start, lane)
    }

    /// The bits of one lane of the loaded value `loaded`.
    fn unpack(&self, loaded: &str, lane: usize) -> String {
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
    fn pack(&self, lanes: &[String]) -> String {
        let size = self.dtype.size_in_bytes();
        if lanes.len() * size > 16 {
            let (low, high) = lanes.split_at(lanes.len() / 2);
            return format!("Words_8({}, {})", self.pack(low), self.pack(high));
        }
        if lanes.len() == 1 || size == 4 {
            return vector_of(lanes.to_vec());
        }
        if size > 4 {
            return format!("vec4<u32>({})", lanes.join(", "));
        }
        let word = |lanes: &[String]| {
            let shifted = lanes.iter().enumerate().map(|(lane, bits)| format!("({bits} << {}u)", 8 * size * lane));
            shifted.collect::<Vec<_>>().join(" | ")
        };
        vector_of(lanes.chunks(4 / size).map(word).collect())
    }
}

const COORDINATES: &str = "outer: u32, row: u32, col: u32";

impl Port {
    pub(super) fn write(&self, out: &mut String) -> fmt::Result {
        for (number, access) in self.reads.iter().chain(&self.write).enumerate() {
            self.write_index(number, access, out)?;
        }
        self.program.write(self.name, out)?;

        let (name, len) = (self.name, self.block[0] * self.block[1]);
        let products = self.program.product().map(|dtype| format!(", products: array<{}, {len}>", dtype.wgsl()));
        let parameters = format!("{COORDINATES}{}", products.unwrap_or_default());
        let block_type = format!("array<{}, {len}>", self.program.dtype().wgsl());
        match self.write {
            Some(_) => writeln!(out, "\nfn {name}_store({parameters}) {{")?,
            None => writeln!(out, "\nfn {name}_block({parameters}) -> {block_type} {{")?,
        }
        self.write_loads(out)?;
        writeln!(out, "    let values = {block_type}(")?;
        for (at, element) in self.elements().enumerate() {
            let mut operands: Vec<_> = (0..self.reads.len()).map(|input| self.operand(input, element)).collect();
            operands.extend(self.program.product().map(|_| format!("products[{at}]")));
            writeln!(out, "        {name}_value({}),", operands.join(", "))?;
        }
        writeln!(out, "    );")?;
        match &self.write {
            Some(access) => self.write_stores(access, out)?,
            None => writeln!(out, "    return values;")?,
        }
        writeln!(out, "}}")
    }

    /// Writes `{port}_touch`. `unit_words` gives the words in one element of a buffer's array.
    pub(super) fn write_touch(&self, unit_words: impl Fn(usize) -> usize, out: &mut String) -> fmt::Result {
        writeln!(out, "\nfn {}_touch({COORDINATES}) -> u32 {{\n    var touched = 0u;", self.name)?;
        for (number, access) in self.reads.iter().chain(&self.write).enumerate() {
            let along_rows = access.lanes[0] == Lanes::Apart && access.lanes[1] != Lanes::Same;
            if let Some(buffer) = access.buffer.filter(|_| along_rows) {
                let index = format!("{}{number}_index(outer, row, col)", self.name);
                let per_unit = (4 * unit_words(buffer) / access.dtype.size_in_bytes()).max(1);
                writeln!(out, "    touched ^= buffer{buffer}_touch({index} / {per_unit}u);")?;
            }
        }
        writeln!(out, "    return touched;\n}}")
    }

    fn elements(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.block[0]).flat_map(|row| (0..self.block[1]).map(move |col| [row, col]))
    }

    /// The block elements at which a load or store of `access` starts.
    fn starts(&self, access: &Access) -> impl Iterator<Item = [usize; 2]> {
        self.elements().filter(|&element| access.locate(element).0 == element)
    }

    /// Writes the function that finds an element in its buffer. Negative strides work by wrapping.
    fn write_index(&self, access: usize, Access { ranks, .. }: &Access, out: &mut String) -> fmt::Result {
        let port = self.name;
        writeln!(out, "\nfn {port}{access}_index({COORDINATES}) -> u32 {{")?;
        let mut terms = vec![format!("params.{}", Field::Offset { port, access })];
        for (group, &rank) in Group::ALL.into_iter().zip(ranks) {
            let mut rest = group.to_string();
            for run in (0..rank).rev() {
                let stride = Field::Stride { port, access, group, run };
                if run == 0 {
                    terms.push(format!("{rest} * params.{stride}"));
                } else {
                    let size = Field::Size { port, access, group, run };
                    writeln!(out, "    let {group}{run} = {rest} / params.{size};")?;
                    terms.push(format!("({rest} - {group}{run} * params.{size}) * params.{stride}"));
                    rest = format!("{group}{run}");
                }
            }
        }
        writeln!(out, "    return {};\n}}", terms.join(" + "))
    }

    fn last(&self, side: usize) -> Field {
        Field::Last { port: self.name, group: Group::ALL[side + 1] }
    }

    fn write_loads(&self, out: &mut String) -> fmt::Result {
        for (input, access) in self.reads.iter().enumerate() {
            for start in self.starts(access) {
                let [row, col] = [0, 1].map(|side| match (Group::ALL[side + 1], start[side]) {
                    (group, 0) => group.to_string(),
                    (group, step) => format!("min({group} + {step}u, params.{})", self.last(side)),
                });
                let index = format!("{}{input}_index(outer, {row}, {col})", self.name);
                let load = match access.buffer {
                    None => index,
                    Some(buffer) if access.bytes() < 4 => {
                        format!("buffer{buffer}_read_bits({index}, {}u)", 8 * access.bytes())
                    }
                    Some(buffer) => {
                        format!("buffer{buffer}_read_{}({index} / {}u)", access.bytes() / 4, access.width())
                    }
                };
                writeln!(out, "    let {} = {load};", loaded_name(input, start))?;
            }
        }
        Ok(())
    }

    fn operand(&self, input: usize, element: [usize; 2]) -> String {
        let access = &self.reads[input];
        let (start, lane) = access.locate(element);
        format!("{}_from_bits({})", access.dtype.wgsl(), access.unpack(&loaded_name(input, start), lane))
    }

    fn write_stores(&self, access: &Access, out: &mut String) -> fmt::Result {
        for start @ [row, col] in self.starts(access) {
            let lanes = self.elements().enumerate().filter(|(_, element)| access.locate(*element).0 == start);
            let lanes: Vec<_> = lanes.map(|(at, _)| format!("{}_to_bits(values[{at}])", access.dtype.wgsl())).collect();
            let bits = access.pack(&lanes);
            let index = format!("{}{}_index(outer, row + {row}u, col + {col}u)", self.name, self.reads.len());
            let buffer = access.buffer.unwrap_or_default();
            let store = match access.bytes() {
                bytes @ ..4 => format!("buffer{buffer}_write_bits({index}, {}u, {bits});", 8 * bytes),
                _ => format!("buffer{buffer}_write({index} / {}u, {bits});", access.width()),
            };
            let guards: Vec<_> = (0..2)
                .filter(|&side| start[side] > 0)
                .map(|side| format!("{} + {}u <= params.{}", Group::ALL[side + 1], start[side], self.last(side)))
                .collect();
            match guards.is_empty() {
                true => writeln!(out, "    {store}")?,
                false => writeln!(out, "    if {} {{\n        {store}\n    }}", guards.join(" && "))?,
            }
        }
        Ok(())
    }
}

fn loaded_name(input: usize, [row, col]: [usize; 2]) -> String {
    format!("input{input}_{row}_{col}")
}
