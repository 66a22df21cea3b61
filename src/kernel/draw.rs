//! Random draws in a fused expression.
//!
//! A draw is a step on an element's index, the two halves of a key, a first counter, and any parameters of its law. One
//! block of Philox serves several elements, so a port computes the random words for all of its own block ahead of them.

use std::fmt::{self, Write};

use super::{Field, Function, Port, Program, ProgramValue, Step, Weight, strategy, template};
use crate::error::Result;
use crate::modules::Module;
use crate::text::Joined;

/// The operands of a draw that name its random words. The rest are its law's.
pub const STREAM_OPERANDS: usize = 4;
/// An element's share of the one copy of Philox in a port, and of the loop that may be around it. It is the same with and
/// without 64-bit ints, so that the same draws fuse on every adapter.
pub const SHARED_WEIGHT: Weight = Weight { code: 80, trips: 2 };
const BLOCK_WORDS: usize = 8;

/// A distribution. In dtype `T` it is the WGSL function `T_draw_<name>` of this many random words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Law {
    pub name: &'static str,
    pub words: usize,
    /// Where its WGSL is, if not in the common library.
    pub module: Option<&'static Module>,
}

impl Law {
    /// The elements that one block of Philox serves.
    pub fn per_block(self) -> usize {
        BLOCK_WORDS / self.words
    }

    /// The words of one element whose index is computed, as in padding, so that it shares no block.
    pub(super) fn lone_words(self, operands: &[usize]) -> String {
        let [index, key_low, key_high, first] = std::array::from_fn::<_, STREAM_OPERANDS, _>(|at| operands[at]);
        let block = format!("Philox_block(v{index} / {}u, v{key_low}, v{key_high}, v{first})", self.per_block());
        format!("Philox_part_{}({block}, v{index})", self.words)
    }
}

/// A draw whose index is an input of its program.
pub struct Draw<'a> {
    /// Its position among the program's values.
    pub at: usize,
    pub law: Law,
    pub input: usize,
    operands: &'a [usize],
}

impl Program {
    pub fn draws(&self) -> impl Iterator<Item = Draw<'_>> {
        self.values.iter().enumerate().filter_map(|(at, value)| match value {
            ProgramValue::Step(Step { function: Function::Draw(law), .. }, operands) => {
                let is_input = |value: &&ProgramValue| matches!(value, ProgramValue::Input(_));
                let input = self.values[..operands[0]].iter().filter(is_input).count();
                is_input(&&self.values[operands[0]]).then_some(Draw { at, law: *law, input, operands })
            }
            _ => None,
        })
    }
}

impl Port {
    /// Writes the function that gives each draw's words for a block.
    pub(super) fn write_draws(&self, out: &mut String) -> Result<()> {
        for (draw, together) in self.program.draws().zip(&self.drawn_together) {
            let variables: [(&str, &dyn ToString); 4] = [
                ("Name", &format!("{}_draw{}", self.name, draw.at)),
                ("Len", &(self.block[0] * self.block[1])),
                ("Words", &draw.law.words),
                ("Together", together),
            ];
            template::expand(strategy!(@text "parts/draws"), &variables, out)?;
        }
        Ok(())
    }

    /// Writes the calls of those, once the inputs are loaded.
    pub(super) fn write_drawing(&self, out: &mut String) -> fmt::Result {
        let port = self.name;
        for Draw { at, input, operands, .. } in self.program.draws() {
            let indices: Vec<_> = self.elements().map(|element| self.operand(input, element)).collect();
            write!(out, "    let drawn{at} = {port}_draw{at}(array<u32, {}>({})", indices.len(), indices.joined(", "))?;
            for &operand in &operands[1..STREAM_OPERANDS] {
                let earlier = &self.program.values[..operand];
                let scalar = earlier.iter().filter(|value| matches!(value, ProgramValue::Scalar(_))).count();
                let [low, high] = [0, 1].map(|word| Field::Scalar { port, scalar, word });
                write!(out, ", U64(params.{low}, params.{high})")?;
            }
            writeln!(out, ");")?;
        }
        Ok(())
    }
}
