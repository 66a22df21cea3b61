//! How a kernel reads and writes tensors of any layout.
//!
//! A template sees each tensor as three indices, (outer, row, col), each standing for any number of axes, and moves a
//! small block of rows and columns at a time. A port is the generated WGSL behind that:
//!
//! - `{port}_block(outer, row, col)` returns a block of a fused expression's values, row by row.
//! - `{port}_store(outer, row, col, products..)` passes blocks, if any, through a fused expression and writes its results.
//! - `{port}_touch(outer, row, col)` loads a word of each tensor that lies along the rows, to bring it into the cache.
//!
//! The block's first element has to be in range and aligned to the block's size. Past an edge, reads return other
//! values and writes are dropped.

use std::fmt::{self, Write};

use super::{Access, Field, Lanes, Program};
use crate::text::Joined;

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
    /// One for each of its lookups.
    pub tables: Vec<Access>,
    /// One for each of its results, in a port that stores them.
    pub writes: Vec<Access>,
    /// For each of its draws, how many elements in a row share a block of Philox.
    pub drawn_together: Vec<usize>,
}

const COORDINATES: &str = "outer: u32, row: u32, col: u32";

impl Port {
    pub(super) fn write(&self, out: &mut String) -> fmt::Result {
        for (number, access) in self.reads.iter().chain(&self.writes).enumerate() {
            self.write_index(number, access, out)?;
        }
        self.program.write(self.name, &self.tables, out)?;

        let (name, len) = (self.name, self.block[0] * self.block[1]);
        let mut parameters = COORDINATES.to_owned();
        for (number, dtype) in self.program.products().enumerate() {
            write!(parameters, ", products{number}: array<{}, {len}>", dtype.wgsl())?;
        }
        let block_type = format!("array<{}, {len}>", self.program.result_type(name));
        match self.writes.is_empty() {
            false => writeln!(out, "\nfn {name}_store({parameters}) {{")?,
            true => writeln!(out, "\nfn {name}_block({parameters}) -> {block_type} {{")?,
        }
        self.write_loads(out)?;
        self.write_drawing(out)?;
        writeln!(out, "    let values = {block_type}(")?;
        for (at, element) in self.elements().enumerate() {
            let mut operands: Vec<_> = (0..self.reads.len()).map(|input| self.operand(input, element)).collect();
            operands.extend((0..self.program.products().count()).map(|number| format!("products{number}[{at}]")));
            operands.extend(self.program.draws().map(|draw| format!("drawn{}[{at}]", draw.at)));
            writeln!(out, "        {name}_value({}),", operands.joined(", "))?;
        }
        writeln!(out, "    );")?;
        (0..self.writes.len()).try_for_each(|result| self.write_stores(result, out))?;
        writeln!(out, "{}}}", if self.writes.is_empty() { "    return values;\n" } else { "" })
    }

    /// Writes `{port}_touch`. `unit_words` gives the words in one element of a buffer's array.
    pub(super) fn write_touch(&self, unit_words: impl Fn(usize) -> usize, out: &mut String) -> fmt::Result {
        writeln!(out, "\nfn {}_touch({COORDINATES}) -> u32 {{\n    var touched = 0u;", self.name)?;
        for (number, access) in self.reads.iter().chain(&self.writes).enumerate() {
            let along_rows = access.lanes[0] == Lanes::Apart && access.lanes[1] != Lanes::Same;
            if let Some(buffer) = access.buffer.filter(|_| along_rows) {
                let index = format!("{}{number}_index(outer, row, col)", self.name);
                let per_unit = (4 * unit_words(buffer) / access.dtype.size_in_bytes()).max(1);
                writeln!(out, "    touched ^= buffer{buffer}_touch({index} / {per_unit}u);")?;
            }
        }
        writeln!(out, "    return touched;\n}}")
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = [usize; 2]> {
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
        writeln!(out, "    return {};\n}}", terms.joined(" + "))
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
                let (index, name) = (format!("{}{input}_index", self.name), loaded_name(input, start));
                writeln!(out, "    let {name} = {};", access.load(&format!("{index}(outer, {row}, {col})")))?;
                if access.straddles {
                    let run = access.ranks[Group::Col as usize] - 1;
                    let size = Field::Size { port: self.name, access: input, group: Group::Col, run };
                    // As if the next run reached back to the block's start, so that each element keeps its lane.
                    let back = match access.lanes[1] {
                        Lanes::Shifted(_) => format!(" - {name}_head"),
                        Lanes::Reversed(_) => format!(" + {name}_head"),
                        _ => String::new(),
                    };
                    let next =
                        format!("{index}(outer, {row}, min({col} + {name}_head, params.{})){back}", self.last(1));
                    let covered = if access.is_shifted() { access.width() } else { self.block[1] };
                    writeln!(out, "    let {name}_head = params.{size} - {col} % params.{size};")?;
                    writeln!(out, "    var {name}_next = {name};\n    if {name}_head < {covered}u {{")?;
                    writeln!(out, "        {name}_next = {};\n    }}", access.load(&next))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn operand(&self, input: usize, element: [usize; 2]) -> String {
        let access = &self.reads[input];
        let (start, lane) = access.locate(element);
        let name = loaded_name(input, start);
        let mut bits = access.unpack(&name, lane);
        if access.straddles && element[1] > start[1] {
            let next = access.unpack(&format!("{name}_next"), lane);
            bits = format!("select({bits}, {next}, {name}_head <= {}u)", element[1] - start[1]);
        }
        format!("{}_from_bits({bits})", access.dtype.wgsl())
    }

    fn write_stores(&self, result: usize, out: &mut String) -> fmt::Result {
        let access = &self.writes[result];
        let field = if self.writes.len() > 1 { format!(".result{result}") } else { String::new() };
        for start @ [row, col] in self.starts(access) {
            let lanes = self.elements().enumerate().filter(|(_, element)| access.locate(*element).0 == start);
            let lanes = lanes.map(|(at, _)| format!("{}_to_bits(values[{at}]{field})", access.dtype.wgsl()));
            let bits = access.pack(&lanes.collect::<Vec<_>>());
            let index = format!("{}{}_index(outer, row + {row}u, col + {col}u)", self.name, self.reads.len() + result);
            let buffer = access.buffer.unwrap_or_default();
            let store = match access.bytes() {
                bytes @ ..4 => format!("buffer{buffer}_write_bits({index}, {}u, {bits});", 8 * bytes),
                bytes if access.is_shifted() => {
                    let side = usize::from(access.lanes[1].width() > 1);
                    let left = format!("params.{} + 1u - {} - {}u", self.last(side), Group::ALL[side + 1], start[side]);
                    let (words, size) = (bytes / 4, access.dtype.size_in_bytes());
                    format!("buffer{buffer}_write_shifted_{words}({index}, {size}u, {left}, {bits});")
                }
                bytes => format!("buffer{buffer}_write_{}({index} / {}u, {bits});", bytes / 4, access.width()),
            };
            let guards: Vec<_> = (0..2)
                .filter(|&side| start[side] > 0)
                .map(|side| format!("{} + {}u <= params.{}", Group::ALL[side + 1], start[side], self.last(side)))
                .collect();
            match guards.is_empty() {
                true => writeln!(out, "    {store}")?,
                false => writeln!(out, "    if {} {{\n        {store}\n    }}", guards.joined(" && "))?,
            }
        }
        Ok(())
    }
}

fn loaded_name(input: usize, [row, col]: [usize; 2]) -> String {
    format!("input{input}_{row}_{col}")
}
