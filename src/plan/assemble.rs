//! `concat`, `stack` and `slice_assign`, which write their operands to parts of one tensor.

use super::{Call, Capabilities, Place, Plan, Room, Routine};
use crate::error::Result;
use crate::layout::Layout;

#[derive(Hash)]
pub struct Assemble {
    pub name: &'static str,
    /// Whether the first operand is the whole, parts of which the others replace.
    pub has_base: bool,
    /// Where each of the others goes.
    pub parts: Vec<Layout>,
}

impl Routine for Assemble {
    fn name(&self) -> &'static str {
        self.name
    }

    /// Each operand has a launch of its own.
    fn operand_room(&self, _: usize, _: &Capabilities, bindings: usize) -> Option<Room> {
        Some(Room::elementwise(bindings))
    }

    fn updates(&self) -> bool {
        self.has_base
    }

    fn only_moves(&self) -> bool {
        true
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (base, pieces) = operands.split_at(usize::from(self.has_base));
        base.iter().for_each(|base| plan.start_from(&base.values, &targets[0]));
        for (piece, part) in pieces.iter().zip(&self.parts) {
            plan.map(&piece.values, &Place { layout: part.clone(), ..targets[0] });
        }
        Ok(())
    }
}
