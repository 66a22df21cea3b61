//! `concat`, `stack` and `slice_assign`, which write their operands to parts of one tensor.

use crate::error::Result;
use crate::layout::Layout;
use crate::plan::budgets::LIGHT_CODE;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Room, Routine};

#[derive(Hash)]
pub struct Assemble {
    pub name: &'static str,
    /// Whether the first operand is the whole, parts of which the others replace.
    pub has_base: bool,
    /// Where each of the others goes.
    pub parts: Vec<Layout>,
}

impl Assemble {
    /// The name of those that put a gradient together from its parts.
    pub const GRADIENT: &str = "grad";
}

impl Routine for Assemble {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Assemble(self)
    }

    /// Each operand may have a launch of its own.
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
        let places = self.parts.iter().map(|part| Place { layout: part.clone(), ..targets[0] });
        let pieces = pieces.iter().map(|piece| &piece.values).zip(places);
        // A gradient's parts are the same in each step. Elsewhere, each new count of equal ones would compile anew.
        if self.name == Self::GRADIENT {
            plan.map_together(pieces.map(|(x, place)| (x.clone(), place)));
        } else {
            pieces.for_each(|(x, place)| plan.map(x, &place));
        }
        Ok(())
    }
}

/// Values, and where they go.
type PlacedValues = (Expression, Place);

impl Plan<'_> {
    /// Stores each piece, and neighbours in one launch where they can be.
    fn map_together(&mut self, pieces: impl Iterator<Item = PlacedValues>) {
        let mut pieces = pieces.peekable();
        while let Some(mut piece) = pieces.next() {
            while let Some(both) = pieces.peek().and_then(|next| self.in_one_launch(&piece, next)) {
                piece = both;
                pieces.next();
            }
            self.map(&piece.0, &piece.1);
        }
    }

    /// Two pieces as one with several results, if their places lie alike and it stays light.
    fn in_one_launch(&self, (x, place): &PlacedValues, (next, next_place): &PlacedValues) -> Option<PlacedValues> {
        if !place.layout.axes().eq(next_place.layout.axes()) {
            return None;
        }
        let mut both = x.clone();
        both.program.side_results.push(x.program.values.len() - 1);
        both.side_targets.push(place.clone());
        both.append(next);
        let is_bound = |slot: &usize| both.places().any(|place| place.slot == Some(*slot));
        let bindings: usize =
            (0..self.slots.len()).filter(is_bound).map(|slot| self.device.bindings_for(self.slots[slot])).sum();
        let is_light = both.code() <= LIGHT_CODE && both.weight.trips == 0 && bindings <= self.device.bindings;
        is_light.then(|| (both, next_place.clone()))
    }
}
